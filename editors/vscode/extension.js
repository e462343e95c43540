// Starts each project's own language server, and runs its commands in a terminal. All else is the server's work.
"use strict";

const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient, TransportKind } = require("vscode-languageclient/node");
const { cliOf, projectOf } = require("./project.js");

const LANGUAGES = ["markdown", "yaml"];

/** @type {Map<string, LanguageClient>} By the project's root. */
const clients = new Map();
/** @type {Set<string>} The roots of which the user has been told that they lack the package. */
const lacking = new Set();

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(
    vscode.workspace.onDidOpenTextDocument(serve),
    // `init` or `npm install` may have run since the file was opened.
    vscode.workspace.onDidSaveTextDocument(serve),
    vscode.workspace.onDidChangeWorkspaceFolders(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("artk") && restart()),
    vscode.commands.registerCommand("artk.restart", restart),
    vscode.commands.registerCommand("artk.implement", (uri) => run("implement", uri)),
    vscode.commands.registerCommand("artk.verify", (uri) => run("verify", uri)),
  );
  vscode.workspace.textDocuments.forEach(serve);
};

exports.deactivate = stop;

async function stop() {
  const stopping = [...clients.values()].map((client) => client.dispose());
  clients.clear();
  lacking.clear();
  await Promise.allSettled(stopping);
}

async function restart() {
  await stop();
  vscode.workspace.textDocuments.forEach(serve);
}

const node = () => vscode.workspace.getConfiguration("artk").get("node", "") || "node";

/**
 * A file from outside the workspace has not been trusted, so nothing that lies beside it is run.
 * @param {vscode.Uri} uri
 */
function trustedProjectOf(uri) {
  const owner = vscode.workspace.isTrusted && uri.scheme === "file" && vscode.workspace.getWorkspaceFolder(uri);
  const project = owner && projectOf(uri.fsPath);
  return project ? { ...project, owner, cli: cliOf(project.root) } : undefined;
}

/** @param {string} root */
function tellOfLack(root) {
  lacking.add(root);
  vscode.window.showWarningMessage(`@artk/core-autogen is not installed in ${root}. Run npm install there.`);
}

/** @param {vscode.TextDocument} document */
function serve(document) {
  const project = LANGUAGES.includes(document.languageId) && trustedProjectOf(document.uri);
  if (!project || clients.has(project.root)) return;
  const { root, folder, cli } = project;
  if (!cli) return void (lacking.has(root) || tellOfLack(root));

  const pattern = { baseUri: vscode.Uri.file(folder).toString(), pattern: "**" };
  const client = new LanguageClient(
    "artk",
    `ARTK (${path.basename(folder)})`,
    // With `--root`, it keeps to its own files where one project lies inside another.
    { command: node(), args: [cli, "lsp", "--root", root], transport: TransportKind.stdio, options: { cwd: root } },
    {
      documentSelector: LANGUAGES.map((language) => ({ scheme: "file", language, pattern })),
      initializationOptions: { commands: true },
    },
  );
  clients.set(root, client);
  // The client shows why it could not start.
  client.start().catch(() => {});
}

/**
 * @param {"implement" | "verify"} command
 * @param {string} [given] The URI of a Journey. By default, the file in the active editor.
 */
async function run(command, given) {
  const uri = given ? vscode.Uri.parse(given) : vscode.window.activeTextEditor?.document.uri;
  const project = uri && trustedProjectOf(uri);
  if (!uri || !project) return void vscode.window.showWarningMessage("Open a Journey of this workspace first.");
  const { root, owner, cli } = project;
  if (!cli) return tellOfLack(root);
  // A task fills in such variables even in a file's name, and one of them runs a command.
  if (`${cli}${uri.fsPath}`.includes("${")) {
    return void vscode.window.showErrorMessage('VS Code cannot run a task on a path that holds "${". Rename it.');
  }
  const document = await vscode.workspace.openTextDocument(uri);
  if (document.isDirty && !(await document.save())) return;

  // No shell reads these arguments, and an absolute path cannot be taken for a flag.
  const execution = new vscode.ProcessExecution(node(), [cli, command, uri.fsPath], { cwd: root });
  const file = vscode.workspace.asRelativePath(uri);
  const task = new vscode.Task({ type: "artk", command, file }, owner, `${command} ${file}`, "artk", execution, []);
  // `implement` may ask a question.
  task.presentationOptions = { focus: command === "implement", clear: true, showReuseMessage: false };
  await vscode.tasks.executeTask(task);
}
