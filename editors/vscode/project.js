// Which project a file belongs to, and where that has its copy of artk-autogen.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

const CONFIGS = ["artk/autogen.config.yml", "artk/autogen.config.yaml"];
const HARNESS = "artk-e2e";
const CLI = "node_modules/@artk/core-autogen/bin/artk-autogen.js";

/** @type {(folder: string) => string[]} The folder, and those above it. */
const upwards = (folder) => [folder, ...(path.dirname(folder) === folder ? [] : upwards(path.dirname(folder)))];

/**
 * As the commands find it: in the nearest folder that has a config, or whose harness folder has one.
 * @param {string} file
 * @returns {{ root: string, folder: string } | undefined} `folder` holds both the file and the root.
 */
exports.projectOf = (file) =>
  upwards(path.dirname(file))
    .flatMap((folder) => [folder, path.join(folder, HARNESS)].map((root) => ({ root, folder })))
    .find(({ root }) => CONFIGS.some((config) => fs.existsSync(path.join(root, config))));

/** @type {(root: string) => string | undefined} */
exports.cliOf = (root) =>
  upwards(root)
    .map((folder) => path.join(folder, CLI))
    .find((cli) => fs.existsSync(cli));
