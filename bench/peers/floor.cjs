// The least that a generator could do: read each Journey, and write two files for it.
"use strict";

const fs = require("node:fs");

fs.mkdirSync("tests/journeys", { recursive: true });
fs.mkdirSync("tests/modules");
for (const name of fs.readdirSync("journeys")) {
  const text = fs.readFileSync(`journeys/${name}`, "utf8");
  fs.writeFileSync(`tests/journeys/${name}.spec.ts`, text);
  fs.writeFileSync(`tests/modules/${name}.ts`, text);
}
