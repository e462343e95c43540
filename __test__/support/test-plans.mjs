// The stand-in's test plans and test runs, after Microsoft's REST specification (the areas `test` and `testplan`).

/** Small, so that every list comes in several parts. */
const PAGE = 2;
const WEEK_MS = 7 * 24 * 60 * 60_000;
const OUTCOMES = ["Passed", "Failed", "Blocked", "NotExecuted", "NotApplicable"];

const list = (value) => ({ body: { count: value.length, value } });

function paged(all, query) {
  const start = Number(query.get("continuationToken")?.replace("from+", "") ?? 0);
  const headers = start + PAGE < all.length ? { "x-ms-continuationtoken": `from+${start + PAGE}` } : {};
  return { ...list(all.slice(start, start + PAGE)), headers };
}

export class TestPlans {
  suites = [];
  points = [];
  /** Each has its `results`, and each of those its `attachments`. */
  runs = [];
  #lastRun = 0;
  #service;
  #refuse;

  /** `refuse(status, message)` throws. */
  constructor(service, refuse) {
    this.#service = service;
    this.#refuse = refuse;
  }

  /** Stores a plan, and returns its root suite. */
  addPlan(name) {
    return this.addSuite({ plan: this.#service.add("Test Plan", name) }, name, []);
  }

  /** Stores a suite under `parent`, with a test point for each of its cases in each configuration. */
  addSuite(parent, name, cases, configurations = ["Chrome"]) {
    const suite = { id: this.#service.add("Test Suite", name), name, plan: parent.plan, parent: parent.id, cases };
    this.suites.push(suite);
    for (const testCase of cases) {
      for (const configuration of configurations) {
        this.points.push({ id: 500 + this.points.length, suite, testCase, configuration });
      }
    }
    return suite;
  }

  answer({ method, route, query, body }) {
    const ids = route.match(/\d+/g)?.map(Number) ?? [];
    const kind = `${method} ${route.toLowerCase().replace(/\d+/g, "N")}`;
    const version = query.get("api-version") ?? "7";
    if (/testplan|attachments/.test(kind) && parseFloat(version) < 7 && !version.includes("-preview")) {
      this.#refuse(400, `The requested version "${version}" of the resource is under preview.`);
    }
    const sent = body.length > 0 && JSON.parse(body);
    if (kind.startsWith("GET testplan/")) return paged(this.#ofPlan(kind, ...ids), query);
    if (kind === "GET test/runs") return paged(this.#query(query).map(view), query);
    if (kind === "POST test/runs") return { body: view(this.#create(sent)) };

    const run = this.runs.find(({ id }) => id === ids[0]) ?? this.#refuse(404, `Test run ${ids[0]} not found.`);
    const result = (wanted) => run.results.find(({ id }) => id === wanted) ?? this.#refuse(404, "No such result.");
    if (method !== "GET" && run.state !== "InProgress") this.#refuse(400, `The test run is ${run.state}.`);
    switch (kind) {
      case "GET test/runs/N":
        return { body: view(run) };
      case "DELETE test/runs/N":
        this.runs.splice(this.runs.indexOf(run), 1);
        return { status: 204 };
      case "PATCH test/runs/N": {
        const hasFailure = run.results.some(({ outcome }) => outcome === "Failed");
        run.state = sent.state === "Completed" && hasFailure ? "NeedsInvestigation" : sent.state;
        return { body: view(run) };
      }
      case "GET test/runs/N/results": {
        const start = Number(query.get("$skip"));
        return list(run.results.slice(start, start + Number(query.get("$top") ?? 1000)).map(view));
      }
      case "POST test/runs/N/results":
        if (run.plan) this.#refuse(400, "Test point 0 not found.");
        return list(sent.map((fields) => ({ id: addResult(run, this.#checked(fields)) })));
      case "PATCH test/runs/N/results":
        return list(sent.map((fields) => ({ id: Object.assign(result(fields.id), this.#checked(fields)).id })));
      case "GET test/runs/N/results/N/attachments":
        return list(result(ids[1]).attachments.map(({ id, fileName, comment }) => ({ id, fileName, comment })));
      case "GET test/runs/N/results/N/attachments/N":
        return { body: Buffer.from(result(ids[1]).attachments[ids[2] - 1].stream, "base64") };
      case "POST test/runs/N/results/N/attachments": {
        const { attachments } = result(ids[1]);
        return { body: { id: attachments.push({ id: attachments.length + 1, ...sent }) } };
      }
      default:
        return this.#refuse(404, `No route for ${method} ${route}`);
    }
  }

  #ofPlan(kind, plan, suiteId) {
    const suites = this.suites.filter((suite) => suite.plan === plan);
    const suite = suites.find(({ id }) => id === suiteId);
    if (suites.length === 0 || (suiteId && !suite)) this.#refuse(404, `Test plan ${plan} or its suite not found.`);
    switch (kind) {
      case "GET testplan/plans/N/suites":
        return suites.map(({ id, name, parent }) => ({ id, name, ...(parent && { parentSuite: { id: parent } }) }));
      case "GET testplan/plans/N/suites/N/testcase":
        return suite.cases.map((id, order) => ({ workItem: { id }, order })).reverse();
      case "GET testplan/plans/N/suites/N/testpoint":
        return this.points
          .filter((point) => point.suite === suite)
          .map(({ id, testCase, configuration: name }) => {
            return { id, testCaseReference: { id: testCase }, configuration: { id: name.length, name } };
          });
      default:
        return this.#refuse(404, `No route for ${kind}`);
    }
  }

  #query(query) {
    const [from, to] = ["min", "max"].map((end) => Date.parse(query.get(`${end}LastUpdatedDate`)));
    if (!(to - from <= WEEK_MS)) this.#refuse(400, "The dates may be at most 7 days apart.");
    const isInside = ({ lastUpdatedDate }) => from <= Date.parse(lastUpdatedDate) && Date.parse(lastUpdatedDate) <= to;
    return this.runs.filter((run) => isInside(run) && run.name === query.get("runTitle"));
  }

  #create({ name, automated: isAutomated, plan, pointIds = [] }) {
    const lastUpdatedDate = new Date().toISOString();
    const run = { id: ++this.#lastRun, name, isAutomated, plan, state: "InProgress", lastUpdatedDate, results: [] };
    for (const wanted of pointIds.toReversed()) {
      const point = this.points.find(({ id, suite }) => id === wanted && String(suite.plan) === plan?.id);
      if (!point) this.#refuse(404, `Test point ${wanted} not found.`);
      addResult(run, { testPoint: { id: String(point.id) }, testCase: { id: String(point.testCase) } });
    }
    this.runs.push(run);
    return run;
  }

  #checked(fields) {
    if (!OUTCOMES.includes(fields.outcome)) this.#refuse(400, `${fields.outcome} is no outcome.`);
    if (fields.comment?.length > 1000 || fields.stackTrace?.length > 1000) this.#refuse(400, "A text is too long.");
    return fields;
  }
}

function addResult({ results }, fields) {
  return 99_999 + results.push({ id: 100_000 + results.length, ...fields, attachments: [] });
}

const view = (stored) => ({ ...stored, results: undefined, attachments: undefined });
