// `node scripts/release.mjs <addons> <out>`: lays out the packages to publish, one folder each.
// <addons>/<platform>/artk-autogen.node must be there for every platform of npm/.
import fs from "node:fs";
import path from "node:path";
import { fail, readJson, root } from "./lib/shell.mjs";

const ADDON = "artk-autogen.node";

const [addons, out] = process.argv.slice(2);
if (!out) fail("two folders are needed", "node scripts/release.mjs <addons> <out>");

const main = readJson("package.json");
const crateVersion = fs.readFileSync(path.join(root, "Cargo.toml"), "utf8").match(/^version = "(.*)"/m)?.[1];
if (crateVersion !== main.version) fail(`Cargo.toml has version ${crateVersion}, and package.json ${main.version}`);

// npm takes a package from a workflow only if the package names that workflow's repository.
const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository } = process.env;
const publishing = {
  publishConfig: { access: "public", ...(main.version.includes("-") && { tag: "next" }) },
  ...(repository && { repository: { type: "git", url: `git+${server}/${repository}.git` } }),
};

/** @type {Record<string, string>} */
const optionalDependencies = {};
for (const platform of fs.readdirSync(path.join(root, "npm"))) {
  const manifest = { ...readJson(`npm/${platform}/package.json`), version: main.version };
  const addon = path.join(addons, platform, ADDON);
  if (!fs.existsSync(addon)) fail(`${addon} is missing`, "a release needs the addon of every platform");
  layOut(`platforms/${platform}`, manifest, []);
  fs.copyFileSync(addon, path.join(out, "platforms", platform, ADDON));
  optionalDependencies[manifest.name] = main.version;
}

// The committed package.json cannot name the platform packages: `npm ci` fails on a version that is not published yet.
const files = main.files.filter((/** @type {string} */ name) => name !== ADDON);
const manifest = { ...main, files, optionalDependencies, scripts: undefined, devDependencies: undefined };
layOut("main", manifest, [...files, "README.md"]);

/** @type {(folder: string, manifest: object, names: string[]) => void} */
function layOut(folder, manifest, names) {
  for (const name of [...names, "LICENSE"]) {
    fs.cpSync(path.join(root, name), path.join(out, folder, name), { recursive: true });
  }
  fs.writeFileSync(
    path.join(out, folder, "package.json"),
    `${JSON.stringify({ ...manifest, ...publishing }, null, 2)}\n`,
  );
}
