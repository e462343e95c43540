// Generated from the Rust source by `npm run generate`. Do not edit.
"use strict";

const { call, callSync } = require("./src/node/js/addon.js");

exports.installAutogenInstance = (options) => call("installAutogenInstance", options);
exports.upgradeAutogenInstance = (options) => call("upgradeAutogenInstance", options);
exports.recordJourney = (options) => call("recordJourney", options);
exports.lookAtPage = (options) => call("lookAtPage", options);
exports.implementJourney = (options) => call("implementJourney", options);
exports.generateJourneyTests = (options) => call("generateJourneyTests", options);
exports.explainStep = (options) => call("explainStep", options);
exports.validateJourney = (options) => call("validateJourney", options);
exports.verifyJourney = (options) => call("verifyJourney", options);
exports.writeReport = (options) => call("writeReport", options);
exports.generateCatalog = (options) => call("generateCatalog", options);
exports.findAffectedJourneys = (options) => call("findAffectedJourneys", options);
exports.gherkinValidate = (options) => call("gherkinValidate", options);
exports.gherkinImport = (options) => call("gherkinImport", options);
exports.gherkinCodegen = (options) => call("gherkinCodegen", options);
exports.gherkinTree = (options) => call("gherkinTree", options);
exports.gherkinScaffold = (options) => call("gherkinScaffold", options);
exports.gherkinCheckSteps = (options) => call("gherkinCheckSteps", options);
exports.adoFetch = (options) => call("adoFetch", options);
exports.adoImport = (options) => call("adoImport", options);
exports.adoTestCases = (options) => call("adoTestCases", options);
exports.adoGherkin = (options) => call("adoGherkin", options);
exports.adoAttach = (options) => call("adoAttach", options);
exports.adoPublish = (options) => call("adoPublish", options);
exports.mapStep = (text) => callSync("mapStep", text);
exports.parseJourney = (text, path) => callSync("parseJourney", text, path);
exports.lintSource = (path, source) => callSync("lintSource", path, source);
