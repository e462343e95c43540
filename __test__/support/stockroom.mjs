// The app of the project in `fixtures/version-1`, which the first release wrote, and a copy of that project.
import fs from "node:fs";
import { Project } from "./project.mjs";

export const CLERK = { ARTK_ACTOR_CLERK_USERNAME: "robin", ARTK_ACTOR_CLERK_PASSWORD: "tin-kettle-88" };

export function firstReleaseProject(t) {
  const project = Project.create(t).link("playwright-bdd").link("@cucumber/cucumber").link("tsx");
  fs.cpSync(new URL("../fixtures/version-1", import.meta.url), project.dir, { recursive: true });
  return project;
}

const SCRIPT = `<script>
  const field = (id) => document.getElementById(id);
  function addPart() {
    const name = field("name").value;
    if (!name) return (field("note").textContent = "Give the part a name");
    field("code").value = "P-" + name.toUpperCase();
    field("note").textContent = name + " is on shelf " + field("shelf").value;
  }
  function removePart(button) {
    if (confirm("Remove this part?")) button.closest("tr").remove();
  }
</script>`;

const row = (name) => `<tr><td>${name}</td><td><button onclick="removePart(this)">Remove</button></td></tr>`;

export const stockroom = () => ({
  "/login": `<title>Sign in</title><form action="/parts">
    <label>Username <input></label> <label>Password <input type="password"></label> <button>Sign in</button></form>`,
  "/parts": `<title>Parts</title><h1>Parts</h1> <a href="/parts/new">New part</a>
    <a href="/help" target="_blank">Help</a> <a href="/help" download="parts.csv">Export</a>
    <table><tr><th>Part</th><th>Action</th></tr>${row("Washer")}${row("Spring")}</table>${SCRIPT}`,
  "/parts/new": `<title>New part</title><h1>New part</h1>
    <label>Name <input id="name"></label>
    <label for="shelf">Shelf</label> <select id="shelf"><option>North</option><option>South</option></select>
    <label><input type="checkbox"> Fragile</label> <label>Code <input id="code" readonly></label>
    <button id="add" onclick="addPart()">Add part</button> <p id="note" role="status"></p>${SCRIPT}`,
  "/help": "<h1>How to count stock</h1>",
});
