#!/usr/bin/env node
require("../src/node/js/addon.js").main(["gen", ...process.argv.slice(2)]);
