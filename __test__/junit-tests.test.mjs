// `verify --junit` for a Journey of several tests.
import assert from "node:assert/strict";
import { test } from "node:test";
import { generated } from "./support/generated.mjs";
import { assertExit, serve } from "./support/index.mjs";

test("each row of data is a test case with a result of its own", async (t) => {
  const testData = ["Hello", "Goodbye"].map((word) => ({ name: word, data: { word } }));
  const project = await generated(t, { "JRN-0001": { testData, steps: ["Go to /", 'See "{{word}}"'] } });
  const { url } = await serve(t, {
    "/": 'Hello <p id=a></p><script>a.textContent = "half of a pair: \\ud83d"</script>',
  });
  assertExit(await project.artk(["verify", "--base-url", url, "--junit", "junit.xml"]), 1);
  const xml = project.read("junit.xml");
  assert.match(xml, /<testsuites name="Journeys" tests="2" failures="1" errors="0" /);
  assert.match(xml, /<testcase name="JRN-0001 Hello › A test"[^>]*\/>/);
  assert.match(xml, /<testcase name="JRN-0001 Goodbye › A test".*>\s*<failure [^]*half of a pair: \ufffd/);
});
