// `record` on the proving ground's order desk. Each Journey is then implemented, unedited, on a fresh server.
// ARTK_SKINS and ARTK_TASKS choose others, with commas between them.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { TASKS } from "../support/desk-tasks.mjs";
import { initialised } from "../support/implemented.mjs";
import { Project, root } from "../support/index.mjs";
import { admitPerson, startRecording } from "../support/person.mjs";

const ground = path.join(root, "../shared/proving-ground");
const skip = !fs.existsSync(ground) && "the proving ground is not beside this checkout";
const skins = (process.env.ARTK_SKINS ?? "mui,antd,element-plus").split(",");
const tasks = process.env.ARTK_TASKS?.split(",") ?? Object.keys(TASKS);

/** Returns why the task gave no Journey, if it gave none. */
async function record(t, project, task, env) {
  const person = await startRecording(t, project, ["--no-implement", "--title", `Task ${task}`], env);
  try {
    await TASKS[task](person, Project.empty(t).dir);
  } catch (error) {
    person.command.child.kill("SIGINT");
    await person.command.done;
    return `the task was not finished: ${error.message.split("\n", 3).join(" ")}`;
  }
  const { code, output } = await person.finish();
  return code === 0 ? undefined : output;
}

test("nine in ten recorded tasks pass unedited", { skip }, async (t) => {
  const { withApp } = await import(pathToFileURL(path.join(ground, "harness.mjs")));
  const outcomes = [];
  for (const skin of skins) {
    const app = path.resolve(ground, "skins/apps", skin);
    const { skip: lacking = [] } = JSON.parse(fs.readFileSync(path.join(app, "app.json"), "utf8"));
    const own = tasks.filter((task) => !lacking.includes(`JRN-${task}`));
    const [project, faults] = [admitPerson(await initialised(t)), {}];
    await withApp(app, [], async (env) => {
      for (const task of own) faults[task] = await record(t, project, task, env);
    });
    const result = await withApp(app, [], (env) => project.json(["implement", "--mode", "quick"], env));
    for (const task of own) {
      const [file, text = ""] =
        Object.entries(project.files("journeys")).find(([name]) => name.endsWith(`task-${task}.md`)) ?? [];
      const errors = result.diagnostics.filter((found) => found.file === file && found.severity === "error");
      const passed = !faults[task] && /^status: implemented$/m.test(text);
      const why = faults[task] ?? errors.map(({ line, message }) => `line ${line}: ${message}`).join("\n");
      console.log(`${passed ? "ok" : "NO"} ${skin} ${task}\n${text.match(/^- .*$/gm)?.join("\n")}\n${why}`);
      outcomes.push(passed);
    }
  }
  const passed = outcomes.filter(Boolean).length;
  t.diagnostic(`${passed} of ${outcomes.length}`);
  assert.ok(passed > 0 && passed >= 0.9 * outcomes.length, `${passed} of ${outcomes.length}`);
});
