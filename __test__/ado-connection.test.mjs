// Reaching the service: tokens, proxies, certificates, and what can go wrong on the way.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { test } from "node:test";
import tls from "node:tls";
import { featureText, setUp, THREE } from "./support/ado.mjs";
import { CHILD, TOKEN } from "./support/azure-devops.mjs";
import { assertExit, Project, serve } from "./support/index.mjs";

const CREATE = /^POST workitems\//;
const YES = "--confirm test-cases";
const SIGN_IN = {
  status: 203,
  headers: { "content-type": "text/html" },
  body: "<!DOCTYPE html><title>Sign In</title>",
};
const lost = (answer) => (answer(), "drop");

test("the address comes from flags, the config or a pipeline, and is never assumed", async (t) => {
  const { service, project, env, story } = await setUp(t);
  const fetch = (more) => project.json(["ado", "fetch", String(story("cart"))], { ...env, ...more });
  assert.match(assertExit(await fetch(), 2).diagnostics[0].help, /--org/);
  const pipeline = { SYSTEM_COLLECTIONURI: `${service.url}/`, SYSTEM_TEAMPROJECT: service.project };
  assert.match(assertExit(await fetch({ ...pipeline, AZURE_DEVOPS_EXT_PAT: "" }), 2).diagnostics[0].help, /_PAT/);
  assert.deepEqual(service.requests, []);

  assertExit(await fetch({ ...pipeline, AZURE_DEVOPS_EXT_PAT: "", SYSTEM_ACCESSTOKEN: TOKEN }));
  assert.equal(service.requests[0].headers.authorization, `Bearer ${TOKEN}`);
  project.write("artk/autogen.config.yml", { azureDevops: { org: service.url, project: service.project } });
  assertExit(await fetch());
  assert.equal(service.requests.at(-1).headers["x-tfs-fedauthredirect"], "Suppress");
});

test("trap 9: an on-premises server is reached under its own folder, at a version that it has", async (t) => {
  for (const [maxVersion, versions] of [
    [7, ["7.0", "7.0"]],
    [5.1, ["7.0", "6.0", "5.0", "5.0"]],
  ]) {
    const { service, story, ado } = await setUp(t, { collection: "/tfs/Default Collection", maxVersion });
    assertExit(await ado(`fetch ${story("cart")}`));
    assert.deepEqual(
      service.requests.map(({ query }) => query.get("api-version")),
      versions,
    );
  }
});

test("trap 3: a sign-in page is a failure, whatever its status", async (t) => {
  const { service, story, ado } = await setUp(t);
  const id = story("cart");
  for (const [request, status] of [
    [/^GET/, 203],
    [/^GET/, 200],
    [CREATE, 203],
    [CREATE, 200],
  ]) {
    service.fail(request, () => ({ ...SIGN_IN, status }));
    const { diagnostics } = assertExit(await ado(`test-cases ${id} ${YES}`), 2);
    assert.equal(diagnostics[0].code, "ARTK_E_ADO_SIGN_IN");
  }
  assert.match(assertExit(await ado(`fetch ${id}`, { AZURE_DEVOPS_EXT_PAT: "expired" }), 2).output, /TF400813/);
  assert.deepEqual([service.writes.length, service.testCases(id)], [2, []]);
});

test("the token follows no redirect and no link to another host", async (t) => {
  const { service, story, ado } = await setUp(t);
  const visits = [];
  const other = await serve(t, (request, response) => response.end(String(visits.push(request.url))));
  const id = story(...THREE);
  service.fail(/^GET/, () => ({ status: 302, headers: { location: `${other.url}/signin` } }));
  assertExit(await ado(`fetch ${id}`), 2);

  service.link(id, CHILD, service.add("Task", "Build it"));
  service.attach(id, "old.feature", featureText(...THREE));
  for (const link of service.items.get(id).relations) link.url = link.url.replace(service.url, other.url);
  assert.equal((await ado(`fetch ${id}`)).children.length, 1);
  assert.equal((await ado(`gherkin ${id}`)).features[0].attachment.status, "up_to_date");
  assert.deepEqual(visits, []);
});

test("the token is in no output or file, even where the server or the user repeats it", async (t) => {
  const { service, project, env, story, ado, printed } = await setUp(t);
  const id = story([`The key is ${TOKEN}`]);
  const basic = Buffer.from(`:${TOKEN}`).toString("base64");
  service.fail(/^GET/, () => ({ status: 400, body: { message: `Bad header Basic ${basic} for ${TOKEN}` } }));
  const inUrl = ["ado", "fetch", "1", "--org", service.url.replace("//", `//me:${TOKEN}@`), "--project", "a"];
  const results = [
    assertExit(await printed(`fetch ${id}`), 1),
    assertExit(await ado(`import ${id} --confirm save`)),
    assertExit(await project.artk(inUrl, env), 2),
  ];
  const everything = JSON.stringify([results, project.files()]);
  assert.deepEqual([everything.includes(TOKEN), everything.includes(basic)], [false, false]);

  project.write("leak.feature", `# ${TOKEN}\n${featureText(...THREE)}`);
  assertExit(await ado(`attach ${id} leak.feature --confirm gherkin`), 2);
  assert.deepEqual(service.writes, []);
});

test("Retry-After is obeyed: after a 429 the call is sent again, after a 200 it is not", async (t) => {
  const { service, story, ado } = await setUp(t);
  const headers = { "retry-after": "1" };
  service.fail(CREATE, () => ({ status: 429, headers, body: { message: "TF400733" } }));
  service.fail(CREATE, (answer) => ({ ...answer(), headers }));
  const id = story("cart", "help");
  assertExit(await ado(`test-cases ${id} ${YES}`));
  const [refused, first, second] = service.writes.map(({ at }) => at);
  assert.deepEqual([service.writes.length, service.testCases(id).length], [3, 2]);
  assert.ok(first - refused >= 990 && second - first >= 990);

  service.fail(/^GET/, () => ({ status: 429, headers: { "retry-after": "86400" } }));
  assert.match(assertExit(await ado(`fetch ${id}`), 3).diagnostics[0].message, /86400 seconds/);
});

test("a create whose reply is lost is looked for before it is sent again", async (t) => {
  const { service, story, ado } = await setUp(t);
  service.fail(CREATE, lost);
  service.fail(CREATE, () => ({ status: 503 }));
  const id = story("cart", "help");
  const { testCases } = assertExit(await ado(`test-cases ${id} ${YES}`));
  assert.deepEqual(
    service.testCases(id).map((item) => item.id),
    testCases.map(({ createdId }) => createdId),
  );
  assert.equal(service.writes.length, 3);
});

test("after an outage, a rerun finishes the work and duplicates nothing", async (t) => {
  const { service, story, ado } = await setUp(t);
  service.fail(CREATE, (answer) => answer());
  service.fail(CREATE, (answer) => (service.fail(/./, () => "drop", 3), lost(answer)));
  const id = story(...THREE);
  const broken = assertExit(await ado(`test-cases ${id} ${YES}`), 3);
  assert.deepEqual([broken.status, broken.testCases.map(({ createdId }) => createdId)], ["failed", [2, null, null]]);
  assertExit(await ado(`test-cases ${id} ${YES}`));
  assert.deepEqual(
    service.testCases(id).map(({ fields }) => fields["System.Title"]),
    THREE,
  );
});

test("a link whose reply is lost is not made twice", async (t) => {
  const { service, story, ado } = await setUp(t);
  service.fail(/^PATCH/, lost);
  const id = story(...THREE);
  assertExit(await ado(`gherkin ${id} --confirm gherkin`));
  assert.deepEqual([service.writes.length, service.files(id).length], [2, 1]);
});

test("after a stale revision the patch is worked out again, and removes the right attachment", async (t) => {
  const { service, story, ado } = await setUp(t);
  const id = story(...THREE);
  service.attach(id, "a.txt", "a");
  service.attach(id, `work-item-${id}.feature`, featureText("old"));
  service.fail(/^PATCH/, (answer) => {
    service.items.get(id).relations.shift();
    service.attach(id, "b.txt", "b");
    return answer();
  });
  assertExit(await ado(`gherkin ${id} --replace --confirm gherkin`));
  assert.deepEqual(
    service.files(id).map(([name]) => name),
    ["b.txt", `work-item-${id}.feature`],
  );
  assert.match(service.files(id)[1][1], /Scenario: cart/);
  assert.deepEqual(
    service.writes.map(({ method }) => method),
    ["POST", "PATCH", "PATCH"],
  );
});

test("a company's certificate and proxy are used, and the proxy never sees the token", async (t) => {
  const project = Project.empty(t);
  const { service, story, ado } = await setUp(t, { tls: privateCertificate(project) }, project);
  const fetch = (env) => ado(`fetch ${story("cart")}`, env);
  assert.match(assertExit(await fetch(), 2).diagnostics[0].help, /NODE_EXTRA_CA_CERTS/);
  assert.deepEqual(service.requests, []);
  assertExit(await fetch({ SSL_CERT_FILE: project.path("ca.pem") }));

  const proxy = await tunnelTo(t, service.port);
  const company = { NODE_EXTRA_CA_CERTS: project.path("ca.pem"), HTTPS_PROXY: `http://ann:p%40ss@${proxy.address}` };
  assertExit(await fetch({ ...company, NO_PROXY: "127.0.0.1" }));
  assert.deepEqual(proxy.requests, []);
  assertExit(await fetch(company));
  const [{ url, headers }] = proxy.requests;
  assert.deepEqual([url, headers.authorization], [`127.0.0.1:${service.port}`, undefined]);

  const refused = assertExit(await fetch({ ...company, HTTPS_PROXY: `http://ann:guessed@${proxy.address}` }), 3);
  assert.match(refused.output, /through the proxy.*407/);
  assert.doesNotMatch(refused.output, /guessed/);
});

test("a self-signed certificate is taken where Node takes it, and nowhere else", async (t) => {
  const project = Project.empty(t);
  const selfSigned = (name, line) => {
    openssl(project, `${line} -keyout ${name}.key -out ${name}.pem`);
    return { key: project.read(`${name}.key`), cert: project.read(`${name}.pem`) };
  };
  const named = "-subj /CN=server -addext subjectAltName=DNS:localhost";
  selfSigned("other", named);
  for (const [line, trusted, isTaken] of [
    [`${named} -addext basicConstraints=CA:TRUE`, "own", true],
    [`${named} -addext basicConstraints=CA:FALSE`, "own", true],
    ["-subj /CN=localhost", "own", true],
    [named, "other", false],
    ["-subj /CN=localhost -addext subjectAltName=DNS:shop.test", "own", false],
    ["-subj /CN=localhost.test", "own", false],
  ]) {
    const { service, story, env } = await setUp(t, { tls: selfSigned("own", line) }, project);
    const [host, ca] = ["localhost", project.read(`${trusted}.pem`)];
    const socket = tls.connect({ host, family: 4, port: service.port, ca });
    const byNode = await once(socket, "secureConnect").then(Boolean, () => false);
    socket.destroy();
    const where = ["--org", service.url.replace("127.0.0.1", host), "--project", service.project];
    const args = ["ado", "fetch", String(story("cart")), ...where];
    const { code } = await project.json(args, { ...env, NODE_EXTRA_CA_CERTS: project.path(`${trusted}.pem`) });
    assert.deepEqual([byNode, code, service.requests.length > 0], [isTaken, isTaken ? 0 : 2, isTaken], line);
  }
});

test("a self-signed certificate that has expired is refused", async (t) => {
  const project = Project.empty(t);
  openssl(project, "-subj /CN=a -addext subjectAltName=IP:127.0.0.1 -keyout a.key -out new.pem");
  const expire = "x509 -in new.pem -signkey a.key -days -1 -out old.pem";
  execFileSync("openssl", expire.split(" "), { cwd: project.dir, stdio: "pipe" });
  const { story, ado } = await setUp(
    t,
    { tls: { key: project.read("a.key"), cert: project.read("old.pem") } },
    project,
  );
  const refused = assertExit(await ado(`fetch ${story("cart")}`, { SSL_CERT_FILE: project.path("old.pem") }), 2);
  assert.match(refused.diagnostics[0].message, /is not trusted.*expired/i);
});

function openssl(project, line) {
  const request = "req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1";
  execFileSync("openssl", `${request} ${line}`.split(" "), { cwd: project.dir, stdio: "pipe" });
}

/** A CA in `ca.pem`, and a server's key and certificate that it signed. */
function privateCertificate(project) {
  openssl(project, "-subj /CN=ca -keyout ca.key -out ca.pem");
  const extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
  openssl(project, `-subj /CN=server -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key ${extensions}`);
  return { key: project.read("server.key"), cert: project.read("server.pem") };
}

/** A CONNECT proxy with a password. It leads to one loopback port, whatever it is asked for. */
async function tunnelTo(t, port) {
  const requests = [];
  const server = http.createServer().on("connect", (request, client) => {
    requests.push(request);
    client.on("error", () => client.destroy());
    if (request.headers["proxy-authorization"] !== `Basic ${Buffer.from("ann:p@ss").toString("base64")}`) {
      return client.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    }
    const upstream = net.connect(port, "127.0.0.1").on("error", () => client.destroy());
    client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
    client.pipe(upstream).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return { requests, address: `127.0.0.1:${server.address().port}` };
}
