// Azure DevOps on loopback: the work item API of Microsoft's REST specification, with state and with its refusals.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { buffer } from "node:stream/consumers";
import { TestPlans } from "./test-plans.mjs";

export const TOKEN = "test-token-4f9c1e7a2b8d4c6e9a1b3d5f7e9c2a4b";
export const CRITERIA = "Microsoft.VSTS.Common.AcceptanceCriteria";
export const STEPS = "Microsoft.VSTS.TCM.Steps";
export const CHILD = "System.LinkTypes.Hierarchy-Forward";
export const TESTED_BY = "Microsoft.VSTS.Common.TestedBy-Forward";

const STORY_TYPES = { Agile: "User Story", Scrum: "Product Backlog Item", CMMI: "Requirement", Basic: "Issue" };
const PROJECT = "Web Shop";

// How Microsoft's client finds its routes.
const LOCATIONS = [
  ["e81700f7-3be2-46de-8624-2eb35882fcaa", "Location", "ResourceAreas", "_apis/{resource}/{areaId}"],
  ["72c7ddf8-2cdc-4f60-90cd-ab71c14a399b", "wit", "workItems", "{project}/_apis/{area}/{resource}/{id}"],
  ["e07b5fa4-1499-494d-a496-64b860fd64ff", "wit", "attachments", "{project}/_apis/{area}/{resource}/{id}"],
  ["cadb3810-d47d-4a3c-a234-fe5f3be50138", "test", "runs", "{project}/_apis/{area}/{resource}/{runId}"],
  ["4637d869-3a76-4468-8057-0bb02aa385cf", "test", "results", "{project}/_apis/{area}/Runs/{runId}/{resource}"],
  [
    "2bffebe9-2f0f-4639-9af8-56129e9fed2d",
    "test",
    "attachments",
    "{project}/_apis/{area}/Runs/{runId}/Results/{testCaseResultId}/{resource}/{attachmentId}",
  ],
].map(([id, area, resourceName, routeTemplate]) => {
  const versions = { resourceVersion: 3, minVersion: "1.0", maxVersion: "7.1", releasedVersion: "7.0" };
  return { id, area, resourceName, routeTemplate, ...versions };
});

class Refusal extends Error {
  constructor(status, message, typeKey = "VssServiceException") {
    super(message);
    this.reply = { status, body: { $id: "1", innerException: null, message, typeKey, errorCode: 0, eventId: 3000 } };
  }
}

const list = (value) => ({ count: value.length, value });
const lastSegment = (url) => url.split("?")[0].split("/").at(-1);
const opposite = (rel) => rel.replace(/Forward$|Reverse$/, (end) => (end === "Forward" ? "Reverse" : "Forward"));

export class AzureDevOps {
  items = new Map();
  blobs = new Map();
  plans = new TestPlans(this, (status, message) => {
    throw new Refusal(status, message);
  });
  /** Every request, as `{ method, route, query, headers, body, at }`. `route` is what follows `_apis/wit/` or `_apis/`. */
  requests = [];
  /** The most requests that were open at one time. */
  mostAtOnce = 0;
  #open = 0;
  #faults = [];

  /** `types` adds to the process's categories; `tls` has a key and a certificate. */
  static async start(t, { process = "Agile", collection = "/contoso", maxVersion = 7.1, types = {}, tls } = {}) {
    const service = new AzureDevOps();
    const handle = (request, response) => service.#serve(request, response);
    const server = tls ? https.createServer(tls, handle) : http.createServer(handle);
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => server.close().closeAllConnections());
    const categories = { Epic: "Epic", Requirement: STORY_TYPES[process], Task: "Task", TestCase: "Test Case" };
    const { port } = server.address();
    return Object.assign(service, {
      url: `${tls ? "https" : "http"}://127.0.0.1:${port}${collection}`,
      project: PROJECT,
      categories: { ...categories, ...(process !== "Basic" && { Feature: "Feature", Bug: "Bug" }), ...types },
      port,
      collection,
      maxVersion,
    });
  }

  /** Stores a work item, and returns its ID. */
  add(type, title, fields = {}, extra = {}) {
    const id = Math.max(0, ...this.items.keys()) + 1;
    const place = { "System.TeamProject": PROJECT, "System.AreaPath": PROJECT, "System.IterationPath": PROJECT };
    const stock = { ...place, "System.WorkItemType": type, "System.Title": title, "System.State": "New" };
    this.items.set(id, { id, rev: 1, fields: { ...stock, ...fields }, relations: [], ...extra });
    return id;
  }

  /** Links both ends. As on the service, neither revision rises. */
  link(from, rel, to) {
    this.items.get(from).relations.push({ rel, url: this.#itemUrl(to), attributes: { isLocked: false } });
    this.items.get(to)?.relations.push({ rel: opposite(rel), url: this.#itemUrl(from), attributes: {} });
    return to;
  }

  attach(id, name, text) {
    const { url } = this.#upload(name, Buffer.from(text));
    this.#addRelation(this.items.get(id), { rel: "AttachedFile", url, attributes: { comment: "By hand" } });
    this.items.get(id).rev++;
  }

  testCases(id) {
    const links = this.items.get(id).relations.filter(({ rel }) => rel === TESTED_BY);
    return links.map(({ url }) => this.items.get(Number(lastSegment(url))));
  }

  /** `[name, text]` for each attachment. */
  files(id) {
    const links = this.items.get(id).relations.filter(({ rel }) => rel === "AttachedFile");
    return links.map(({ url, attributes }) => [attributes.name, String(this.blobs.get(lastSegment(url)).bytes)]);
  }

  /** The requests that change something, or try to. */
  get writes() {
    return this.requests.filter(({ method, route }) => method !== "GET" && route !== "workitemsbatch");
  }

  /**
   * Lets `fault(answer)` reply to the next `times` requests whose "METHOD route" matches. `answer()` carries the
   * request out and gives the true reply. A reply is `{ status, headers, body }`; "drop" cuts the connection.
   */
  fail(pattern, fault, times = 1) {
    this.#faults.push({ pattern, fault, times });
  }

  async #serve(incoming, response) {
    this.mostAtOnce = Math.max(this.mostAtOnce, ++this.#open);
    const { pathname, searchParams: query } = new URL(incoming.url, this.url);
    const [scope, route = ""] = decodeURIComponent(pathname).split(/\/_apis\/(?:wit\/)?/);
    const { method, headers } = incoming;
    const request = { method, scope, route, query, headers, body: await buffer(incoming), at: Date.now() };
    this.requests.push(request);
    const planned = this.#faults.find(({ pattern, times }) => times > 0 && pattern.test(`${method} ${route}`));
    if (planned) planned.times--;
    const answer = () => this.#answer(request);
    const reply = await (planned ? planned.fault(answer) : answer());
    this.#open--;
    if (reply === "drop") return incoming.socket.destroy();
    const { status = 200, headers: extra, body = "" } = reply;
    const isRaw = typeof body === "string" || Buffer.isBuffer(body);
    response.writeHead(status, { "content-type": isRaw ? "application/octet-stream" : "application/json", ...extra });
    response.end(isRaw ? body : JSON.stringify(body));
  }

  #answer(request) {
    try {
      this.#admit(request);
      return this.#route(request);
    } catch (error) {
      return (error instanceof Refusal ? error : new Refusal(400, `malformed request: ${error.message}`)).reply;
    }
  }

  #admit({ method, scope, query, headers }) {
    const [scheme, credentials = ""] = (headers.authorization ?? "").split(" ");
    const token = scheme === "Basic" ? String(Buffer.from(credentials, "base64")).split(":")[1] : credentials;
    if (token !== TOKEN) throw new Refusal(401, "TF400813: The user is not authorized to access this resource.");
    if (![this.collection, `${this.collection}/${PROJECT}`].includes(scope)) {
      throw new Refusal(404, "TF200016: The project does not exist.", "ProjectDoesNotExistWithNameException");
    }
    const version = parseFloat(query.get("api-version") ?? headers.accept?.split("api-version=")[1]);
    if (method !== "OPTIONS" && !(version <= this.maxVersion)) {
      throw new Refusal(400, `The REST API version ${version} is out of range.`, "VssVersionOutOfRangeException");
    }
  }

  #route(request) {
    const { method, route, query, body } = request;
    const [resource, rest] = route.split("/");
    if (method !== "OPTIONS" && /^test(plan)?$/.test(resource)) return this.plans.answer(request);
    switch (method === "OPTIONS" ? method : `${method} ${resource.toLowerCase()}`) {
      case "OPTIONS":
        return { body: list(LOCATIONS) };
      case "GET resourceareas":
        return { body: { count: 0, value: null } };
      case "GET workitemtypecategories":
        return { body: list(Object.entries(this.categories).map(category)) };
      case "GET workitems":
        return { body: this.#view(this.#item(rest), Object.fromEntries(query)) };
      case "POST workitemsbatch":
        return { body: this.#batch(JSON.parse(body)) };
      case "POST workitems":
        return { body: this.#create(rest, patchOf(request)) };
      case "PATCH workitems":
        return { body: this.#update(this.#item(rest), patchOf(request)) };
      case "POST attachments":
        return { status: 201, body: this.#upload(query.get("fileName"), body) };
      case "GET attachments":
        return { body: this.blobs.get(rest).bytes };
      default:
        throw new Refusal(404, `No route for ${method} ${route}`);
    }
  }

  #item(id) {
    if (!this.items.has(Number(id))) throw new Refusal(404, `TF401232: Work item ${id} does not exist.`);
    return this.items.get(Number(id));
  }

  #itemUrl(id) {
    return `${this.url}/_apis/wit/workItems/${id}`;
  }

  #view({ relations, ...item }, { $expand = "none", fields }) {
    if (fields && $expand !== "none") throw new Refusal(400, "The expand parameter can not be used with fields.");
    // Microsoft's client sends the number of the enum's member.
    const isExpanded = /^(relations|all|1|4)$/i.test($expand) && relations.length > 0;
    return { ...item, ...(isExpanded && { relations }), url: this.#itemUrl(item.id) };
  }

  #batch({ ids, errorPolicy, ...options }) {
    if (ids.length > 200) throw new Refusal(400, "VS403474: You requested more than 200 work items.");
    const read = (id) => (errorPolicy === "omit" && !this.items.has(id) ? null : this.#view(this.#item(id), options));
    // The order of a reply is not promised.
    return list(ids.map(read).reverse());
  }

  #create(segment, patch) {
    const type = Object.values(this.categories).find((name) => `$${name}` === segment);
    if (!type) throw new Refusal(404, `VS402323: Work item type ${segment} does not exist.`);
    const title = patch.find(({ path }) => path === "/fields/System.Title")?.value;
    if (!title) throw new Refusal(400, "TF401320: Rule Error for field Title. Error code: Required.");
    if (title.length > 255) throw new Refusal(400, "TF401324: Value for the field 'Title' is too long.");
    const item = this.items.get(this.add(type, title, { "System.State": "Design" }, { rev: 0 }));
    return this.#update(item, patch);
  }

  #update(item, patch) {
    for (const { op, path, value } of patch) {
      const [, part, key] = path.split("/");
      if (op === "test" && part === "rev") {
        if (value !== item.rev) throw new Refusal(412, "VS403351: Test Operation for path /rev failed.");
      } else if (op === "add" && part === "fields") item.fields[key] = value;
      else if (op === "add" && path === "/relations/-") this.#addRelation(item, value);
      else if (op === "remove" && part === "relations" && item.relations[key]) item.relations.splice(key, 1);
      else throw new Refusal(400, `Cannot ${op} ${path}.`);
    }
    item.rev++;
    return this.#view(item, { $expand: "all" });
  }

  #addRelation(item, { rel, url, attributes = {} }) {
    const key = lastSegment(url);
    if (item.relations.some((other) => other.rel === rel && lastSegment(other.url) === key)) {
      throw new Refusal(400, "Relation already exists.");
    }
    if (rel !== "AttachedFile") return this.link(item.id, rel, this.#item(key).id);
    const { name, bytes } = this.blobs.get(key);
    const resourceSize = attributes.comment ? bytes.length : 0;
    item.relations.push({ rel, url: url.split("?")[0], attributes: { ...attributes, name, resourceSize } });
  }

  #upload(name, bytes) {
    const id = randomUUID();
    this.blobs.set(id, { name, bytes });
    return { id, url: `${this.url}/_apis/wit/attachments/${id}?fileName=${encodeURIComponent(name)}` };
  }
}

function category([key, name]) {
  return { referenceName: `Microsoft.${key}Category`, defaultWorkItemType: { name }, workItemTypes: [{ name }] };
}

function patchOf({ headers, body }) {
  const patch = JSON.parse(body);
  if (headers["content-type"] === "application/json-patch+json" && Array.isArray(patch)) return patch;
  throw new Refusal(400, "You must pass a valid patch document in the body of the request.");
}
