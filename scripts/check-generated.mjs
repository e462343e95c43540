// `node scripts/check-generated.mjs <project>`: holds a project's generated code to the tools that its users have.
import fs from "node:fs";
import path from "node:path";
import { fail, root, run } from "./lib/shell.mjs";

const [project] = process.argv.slice(2);
if (!project || !fs.existsSync(project)) fail("no such project", "node scripts/check-generated.mjs <project>");

const names = fs.readdirSync(path.join(project, "tests"), { recursive: true, encoding: "utf8" });
const files = names.filter((name) => name.endsWith(".ts")).map((name) => path.join("tests", name));
const specs = files.filter((name) => name.endsWith(".spec.ts"));
if (specs.length === 0) fail(`${project} has no specs`);

/** @type {(script: string, ...args: string[]) => void} */
const tool = (script, ...args) => void run(process.execPath, [path.join(root, script), ...args], { cwd: project });

tool("bin/artk-autogen.js", "validate");
tool("bin/artk-autogen.js", "gen", "--check");
// The config that `init` offers, from where its plugins are installed.
const eslintConfig = path.join(root, "src/lint/eslint.config.mjs");
tool("node_modules/eslint/bin/eslint.js", "--config", eslintConfig, "--max-warnings", "0", ...files);
tool("node_modules/prettier/bin/prettier.cjs", "--no-config", "--check", ...files);
const types = ["--typeRoots", path.join(root, "node_modules/@types"), "--types", "node", "--skipLibCheck"];
tool("node_modules/typescript/bin/tsc", "--noEmit", "--strict", "--module", "nodenext", ...types, ...files);
console.log(`${specs.length} specs and their modules pass validate, gen --check, ESLint, Prettier and tsc`);
