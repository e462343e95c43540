#!/usr/bin/env node
require("../src/node/js/addon.js").main(["validate", ...process.argv.slice(2)]);
