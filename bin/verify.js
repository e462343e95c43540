#!/usr/bin/env node
require("../src/node/js/addon.js").main(["verify", ...process.argv.slice(2)]);
