// A project and a loopback Azure DevOps, and the `ado` commands run between the two.
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { AzureDevOps, CRITERIA, STEPS, TESTED_BY, TOKEN } from "./azure-devops.mjs";
import { Project, root } from "./index.mjs";

// No proxy, pipeline or certificate setting of this machine may steer a request, ours or that of Microsoft's client.
const unset = {};
for (const name of Object.keys(process.env)) {
  if (/^((https?|all|no)_proxy|SYSTEM_\w+|AZURE_DEVOPS_\w+|NODE_EXTRA_CA_CERTS|SSL_CERT_\w+)$/i.test(name)) {
    unset[name] = undefined;
    delete process.env[name];
  }
}

/** Steps of a scenario that is unlike that of any other `name`. */
export const stepsOf = (name) => [
  `Given I am on "/${name}"`,
  `When I click "Open ${name}"`,
  `Then I see "${name} is open"`,
];

/** Criteria as the web editor stores them. An entry is a name, or the lines of a criterion. */
export function criteria(...entries) {
  const escape = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
  const lines = (entry) => (Array.isArray(entry) ? entry : [`Scenario: ${entry}`, ...stepsOf(entry)]);
  const block = (entry) => lines(entry).map((line) => `<div>${escape(line)} </div>`);
  return { [CRITERIA]: entries.map((entry) => block(entry).join("")).join("<div><br></div>") };
}

export const THREE = ["cart", "orders", "help"];

export const featureText = (...names) =>
  ["Feature: Shop", ...names.flatMap((name) => [`Scenario: ${name}`, ...stepsOf(name)]), ""].join("\n");

/** A Steps field from `[action, expected]` pairs, or from raw XML. */
export function stepsField(...steps) {
  const cell = (text = "") =>
    `<parameterizedString isformatted="true">&lt;P&gt;${text}&lt;/P&gt;</parameterizedString>`;
  const step = (one, at) => (Array.isArray(one) ? `<step id="${at + 2}">${cell(one[0])}${cell(one[1])}</step>` : one);
  return { [STEPS]: `<steps id="0" last="${steps.length + 1}">${steps.map(step).join("")}</steps>` };
}

/** The fields that give a case its own `@parameters`, from an object for each row. */
export function parameterFields(...rows) {
  const names = Object.keys(rows[0]).map((name) => `<param name="${name}" bind="default"/>`);
  const escape = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const cells = (row) => Object.entries(row).map(([name, value]) => `<${name}>${escape(value)}</${name}>`);
  const table = rows.map((row) => `<Table1>${cells(row).join("")}</Table1>`);
  return {
    "Microsoft.VSTS.TCM.Parameters": `<parameters>${names.join("")}</parameters>`,
    "Microsoft.VSTS.TCM.LocalDataSource": `<NewDataSet>${table.join("")}</NewDataSet>`,
  };
}

export async function setUp(t, options, project = Project.empty(t)) {
  const service = await AzureDevOps.start(t, options);
  const env = { ...unset, AZURE_DEVOPS_EXT_PAT: TOKEN };
  const argsOf = (line) => ["ado", ...line.split(" "), "--org", service.url, "--project", service.project];
  return {
    service,
    project,
    env,
    story: (...entries) => service.add("User Story", "Browse the shop", criteria(...entries)),
    linkCase: (id, title, ...steps) =>
      service.link(id, TESTED_BY, service.add("Test Case", title, stepsField(...steps))),
    /** Runs `ado <line> --json`. */
    ado: (line, more) => project.json(argsOf(line), { ...env, ...more }),
    /** Starts `ado <line>`, for a test that signals it. */
    start: (line) => project.start(argsOf(line), env),
    /** Runs `ado <line>` for what it prints. */
    printed: (line, more) => project.artk(argsOf(line), { ...env, ...more }),
    /** Runs `ado <line>` on a terminal, and gives one answer to each question. */
    answering: (line, answers) => onTerminal(project, argsOf(line), env, answers),
  };
}

async function onTerminal(project, args, env, answers) {
  const words = [process.execPath, path.join(root, "bin/artk-autogen.js"), ...args];
  const command = `exec ${words.map((word) => `'${word}'`).join(" ")}`;
  const child = spawn("script", ["-qec", command, "/dev/null"], {
    cwd: project.dir,
    env: { ...process.env, ...env, NO_COLOR: "1" },
    timeout: 60_000,
  });
  let output = "";
  const questions = [];
  child.stdout.setEncoding("utf8").on("data", (text) => {
    output += text;
    for (const question of (output.match(/[^\r\n]*\[y\/N\]/g) ?? []).slice(questions.length)) {
      const answer = answers[questions.length] ?? "no";
      // An Enter after Ctrl-C would be an answer too, and could arrive before the signal is handled.
      child.stdin.write(answer === "\x03" ? answer : `${answer}\n`);
      questions.push(stripVTControlCharacters(question));
    }
  });
  const [code] = await once(child, "close");
  return { code, output, questions };
}

/** Options for a test that needs util-linux's `script` to make a terminal. */
export const TERMINAL = { skip: process.platform !== "linux" };
