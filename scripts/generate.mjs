// Writes the files that come from the built addon: index.js, index.d.ts, docs/errors.md and the table in docs/api.md.
//
//   --check   writes nothing, and fails if one is stale
//   --all     first builds the addon, and refreshes the files that Rust tests keep current (`npm run generate`)
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import * as prettier from "prettier";
import { callSync } from "../src/node/js/addon.js";
import { buildAddon, testCrate } from "./lib/cargo.mjs";
import { fail, root } from "./lib/shell.mjs";
import { entryPoint, typings } from "./lib/typings.mjs";

const { values: options } = parseArgs({ options: { check: { type: "boolean" }, all: { type: "boolean" } } });
if (options.all) buildAddon();

/** @type {import("./lib/typings.mjs").Description} */
const description = callSync("describe");
const files = {
  "index.js": await formatted("index.js", entryPoint(description)),
  "index.d.ts": await formatted("index.d.ts", typings(description)),
  "docs/errors.md": errorReference(description.codes),
  "docs/api.md": withFunctionTable(fs.readFileSync(path.join(root, "docs/api.md"), "utf8")),
};
for (const [name, text] of Object.entries(files)) {
  const filepath = path.join(root, name);
  if (fs.existsSync(filepath) && fs.readFileSync(filepath, "utf8") === text) continue;
  if (options.check) fail(`${name} is stale`, "run `npm run generate`");
  fs.writeFileSync(filepath, text);
  console.log(`wrote ${name}`);
}
if (options.all) testCrate(options.check ? {} : { ARTK_UPDATE: "1" });

/** @type {(name: string, code: string) => Promise<string>} */
async function formatted(name, code) {
  const filepath = path.join(root, name);
  return prettier.format(code, { ...(await prettier.resolveConfig(filepath)), filepath });
}

/** @param {string} page */
function withFunctionTable(page) {
  const rows = [
    ...description.functions.map((it) => `| \`${it.name}(options)\` | ${it.description} |`),
    ...description.syncFunctions.map((it) => `| \`${it.name}(${it.parameters.join(", ")})\` | ${it.description} |`),
  ];
  const table = ["", "", "| function | does |", "|---|---|", ...rows, "", ""].join("\n");
  return page.replace(/(?<=<!-- The table is generated.*-->)[^]*(?=<!-- End of the table)/, () => table);
}

/** @param {typeof description.codes} codes */
function errorReference(codes) {
  const rows = codes.map(({ name, exitStatus, meaning }) => {
    return `| \`${name}\` | ${exitStatus} | ${meaning.replaceAll("|", "\\|")} |`;
  });
  return `<!-- Generated from src/source/code.rs by \`npm run generate\`. Do not edit. -->

# Error codes

Every diagnostic has a code: in brackets on a terminal, as \`code\` in \`--json\` and on an error of the library. A code
keeps its meaning from release to release; the wording of a message may change.

A command exits with the highest status among its errors. A warning leaves the status as it is.

| status | meaning |
|---|---|
| 0 | All is well. |
| 1 | Findings: an invalid or blocked Journey, a lint error, a failed test. |
| 2 | Wrong use or set-up. |
| 3 | The app or the service cannot be reached. |
| 130 | Interrupted. |

| code | status | meaning |
|---|---|---|
${rows.join("\n")}
`;
}
