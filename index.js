"use strict";

const { callSync } = require("./src/node/js/addon.js");

exports.mapStep = (text) => callSync("mapStep", text);
