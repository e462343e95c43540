// `npm run record-listings`: records the pages in src/page/tests/fixtures with the real observer.
import fs from "node:fs";
import { listPages } from "./lib/listings.mjs";

for (const [file, { nodes, ...page }] of await listPages()) {
  // An element a line, so that a change can be read.
  const lines = nodes.map((node) => JSON.stringify(node)).join(",\n");
  fs.writeFileSync(file, `${JSON.stringify(page).slice(0, -1)},"nodes":[\n${lines}\n]}\n`);
}
