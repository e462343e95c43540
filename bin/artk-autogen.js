#!/usr/bin/env node
require("../src/node/js/addon.js").main(process.argv.slice(2));
