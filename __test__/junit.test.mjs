// `verify --junit`. That any text stays well-formed is tested beside the writer, in src/verdict/junit.rs.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { verifyJourney } from "../index.js";
import { generated } from "./support/generated.mjs";
import { assertExit, serve, unusedUrl } from "./support/index.mjs";

const hello = { steps: ["Go to /", 'See "Hello"'] };

/** Each test case as `name: element type`, or `name: passed`. */
function cases(xml) {
  const found = xml.matchAll(/<testcase name="(.*?)"[^>]*?(?:\/>|>\s*<(\w+) type="(.*?)")/g);
  return [...found].map(([, name, element, type]) => `${name}: ${element ? `${element} ${type}` : "passed"}`);
}

test("a test case tells its sentence and evidence and no secret, and only a pass is one", async (t) => {
  const secret = "s3cr3t <&> pass";
  const script = `console.error("\\x07 ]]> </failure> " + ${JSON.stringify(secret)})`;
  let visits = 0;
  const once = (_, response) => response.writeHead(200, { "content-type": "text/html" }).end(visits++ ? "Hello" : "No");
  const { url } = await serve(t, { "/": `Hello <script>${script}</script>`, "/once": once });
  const project = await generated(t, {
    "JRN-0001": { ...hello, title: 'A <b> & "c" ]]>' },
    "JRN-0002": { steps: ["Go to /", 'See "Goodbye"'] },
    "JRN-0003": hello,
    "JRN-0004": hello,
    "JRN-0005": { ...hello, flags: { required: ["beta"] } },
    "JRN-0006": { steps: ["Go to /once", 'See "Hello"'], status: "quarantined" },
    "JRN-0007": hello,
  });
  project.edit("journeys/JRN-0003.md", "Hello", "Hi").edit("journeys/JRN-0004.md", "Go to /", "If it rains, wobble");
  project.edit("tests/journeys/JRN-0007.spec.ts", /$/, "test.beforeEach(() => test.fixme());\n");
  project.write({ "journeys/jrn-broken.md": "no frontmatter", ".env": `ARTK_ACTOR_USER_PASSWORD="${secret}"` });
  assertExit(await project.artk(["verify", "--base-url", url, "--junit", "out/junit.xml"]), 1);

  const xml = project.read("out/junit.xml");
  assert.deepEqual(cases(xml), [
    "JRN-0001 A &lt;b&gt; &amp; &quot;c&quot; ]]&gt;: passed",
    "JRN-0002 A test: failure app bug",
    "JRN-0003 A test: error stale",
    "JRN-0004 A test: error blocked",
    "JRN-0005 A test: skipped not applicable",
    "JRN-0006 A test: skipped flaky",
    "JRN-0007 A test: error not run",
    "journeys/jrn-broken.md:1: error ARTK_E_JOURNEY_SCHEMA_INVALID",
  ]);
  assert.match(xml, /<testsuites name="Journeys" tests="8" failures="1" errors="4" /);
  assert.match(
    xml,
    /message="See &quot;Goodbye&quot;: expected .*>See "Goodbye" \(journeys\/JRN-0002\.md:\d+\)\nExpected/,
  );
  assert.ok(xml.includes("\\u0007 ]]&gt; &lt;/failure&gt; [secret]") && !xml.includes("s3cr3t"), xml);
  assert.ok(fs.existsSync(xml.match(/\[\[ATTACHMENT\|(.*\.png)\]\]/)[1]));
});

test("each shard writes its own tests", async (t) => {
  const { url } = await serve(t, { "/": "Hello" });
  const project = await generated(t, { "JRN-0001": hello, "JRN-0002": hello });
  const shard = async (index) => {
    assertExit(await project.artk(["verify", "--base-url", url, "--shard", `${index}/2`, "--junit", `${index}.xml`]));
    return cases(project.read(`${index}.xml`));
  };
  assert.deepEqual(await Promise.all([1, 2].map(shard)), [["JRN-0001 A test: passed"], ["JRN-0002 A test: passed"]]);
});

test("the file is written when nothing can run, and no other file is overwritten", async (t) => {
  const project = await generated(t, { "JRN-0001": hello });
  const written = async (code, ...args) => {
    assertExit(await project.artk(["verify", "--junit", "junit.xml", ...args]), code);
    return cases(project.read("junit.xml"));
  };
  const down = (await unusedUrl()).replace("//", "//ann:hunter2hunter2@");
  assert.deepEqual(await written(3, "--base-url", down), ["JRN-0001 A test: error environment"]);
  assert.doesNotMatch(project.read("junit.xml"), /hunter2/);
  assert.deepEqual(await written(2, "--shard", "3/2"), ["artk-autogen verify: error ARTK_E_USAGE"]);
  project.remove("node_modules/@playwright");
  assert.deepEqual(await written(2, "--base-url", down), ["JRN-0001 A test: error not run"]);
  project.write("artk/autogen.config.yml", "verify: [");
  await assert.rejects(verifyJourney({ rootDir: project.dir, junit: project.path("junit.xml") }));
  assert.deepEqual(cases(project.read("junit.xml")), ["artk/autogen.config.yml:1: error ARTK_E_CONFIG_INVALID"]);

  const before = project.files();
  assertExit(await project.artk(["verify", "--junit", "journeys/JRN-0001.md"]), 2);
  assert.deepEqual(project.files(), before);
});
