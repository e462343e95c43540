import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { listPages } from "../scripts/lib/listings.mjs";

// Sizes and default colours depend on the machine's fonts and theme, so only their form is compared.
const portable = ({ nodes, ...page }) => ({
  ...page,
  nodes: nodes.map(({ rect, colours, ...node }) => ({ ...node, rect: rect?.length, colours: colours?.length })),
});

test("the recorded listings are what the observer lists", async () => {
  const listings = await listPages();
  assert.notEqual(listings.size, 0);
  for (const [file, listing] of listings) {
    const recorded = JSON.parse(fs.readFileSync(file, "utf8"));
    assert.deepEqual(portable(recorded), portable(listing), `${file} is stale; run \`npm run record-listings\``);
  }
});
