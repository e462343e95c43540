// Projects that run features, under playwright-bdd or cucumber-js.
import { assertExit, Project } from "./project.mjs";

/** An instance in BDD mode. */
export async function bddProject(t, files) {
  const project = Project.create(t, files).link("playwright-bdd");
  assertExit(await project.artk(["init"]));
  return project.write("artk/autogen.config.yml", "generation:\n  format: bdd\n");
}

/** Runs `bddgen` and then plain `playwright test`, with this package uninstalled. */
export async function runFeatures(project, env) {
  project.remove("node_modules/@artk");
  assertExit(await project.node(["node_modules/playwright-bdd/dist/cli/index.js"], env));
  return project.playwright([], env);
}

/** A folder with nothing of ours in it but the packages that cucumber-js steps need. */
export const cucumberProject = (t, files) => Project.create(t, files).link("@cucumber/cucumber").link("tsx");

/** Runs cucumber-js in `folder`. `summary` is its line on scenarios, such as "2 scenarios (2 passed)". */
export async function runCucumber(project, folder, env) {
  const script = project.path("node_modules/@cucumber/cucumber/bin/cucumber.js");
  const result = await new Project(project.path(folder)).node([script], env);
  return { ...result, summary: /\d+ scenarios? \(.*\)/.exec(result.stdout)?.[0] };
}

const NOTE_FORM = `
  <label>Title <input id="title"></label> <label>Body <textarea id="body"></textarea></label>
  <button onclick="out.textContent = 'Note ' + title.value + ' saved'">Save</button>
  <button onclick="if (confirm('Sure?')) out.textContent = 'Deleted'">Delete</button>
  <a href="/tags">Tags</a> <a href="/help" target="_blank">Help</a> <a href="/help" download="notes.txt">Export</a>
  <p id="out"></p>`;

/** Two forms in which "Title" and "Save" are different elements. */
export const notesApp = () => ({
  "/": `<h1>Notes</h1>${NOTE_FORM.replace("title.value", "document.querySelector('#title').value")}`,
  "/tags": `<h1>Tags</h1><input id="tag" placeholder="Title">
    <a href="#" onclick="out.textContent = 'Tag ' + tag.value + ' saved'">Save</a> <p id="out"></p>`,
  "/help": "<h1>How to</h1>",
});
