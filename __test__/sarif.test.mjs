// GitHub refuses a whole SARIF file if one result in it has no location.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Project } from "./support/index.mjs";

test("a finding about no file stands at the config", async (t) => {
  const project = Project.empty(t).write({
    ".git/HEAD": "",
    "web/artk/autogen.config.yml": "validation: { eslint: { enabled: true } }\n",
    "web/a.spec.ts": "export {};\n",
  });
  const args = ["validate", "--root", "web", "web/a.spec.ts"];
  const { diagnostics } = await project.json(args);
  assert.deepEqual(
    diagnostics.map(({ file }) => file),
    [null],
  );
  const [{ results }] = JSON.parse((await project.artk([...args, "--format", "sarif"])).stdout).runs;
  const files = results.map(({ locations }) => locations.map((place) => place.physicalLocation.artifactLocation.uri));
  assert.deepEqual(files, [["web/artk/autogen.config.yml"]]);
});
