// The least that a generator could do: read each Journey, and atomically write the very files that `gen` writes.
// Their texts come ready in one file, after a line of JSON with each one's path and length.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

for (const name of fs.readdirSync("journeys")) fs.readFileSync(`journeys/${name}`, "utf8");

const output = fs.readFileSync(process.argv[2]);
let start = output.indexOf("\n") + 1;
/** @type {[string, number][]} */
const files = JSON.parse(output.toString("utf8", 0, start));
for (const folder of new Set(files.map(([name]) => path.dirname(name)))) fs.mkdirSync(folder, { recursive: true });
for (const [name, length] of files) {
  fs.writeFileSync(`${name}.tmp`, output.subarray(start, (start += length)));
  fs.renameSync(`${name}.tmp`, name);
}
