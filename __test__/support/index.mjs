// What the Node tests share.
//
//   const project = Project.create(t, { "journeys/a.md": journey({ steps: ["Go to /", 'See "Hello"'] }) });
//   const { url } = await serve(t, { "/": "<h1>Hello</h1>" });
//   await project.artk(["init"]);
//   const { code, journeys } = await project.json(["implement"], { ARTK_BASE_URL: url });
export { findBrowser } from "../../scripts/lib/browser.mjs";
export { root } from "../../scripts/lib/shell.mjs";
export { journey } from "./journey.mjs";
export { assertExit, Project } from "./project.mjs";
export { serve, unusedUrl } from "./server.mjs";
