// Adds one member to a module, again and again, and prints how long each time took; the first includes loading the tool.
// Usage: node add-member.cjs artk|ts-morph <module> <project>...
"use strict";

const path = require("node:path");

const [tool, file, ...projects] = process.argv.slice(2);

/** @type {Record<string, (rootDir: string) => Promise<unknown>>} */
const TOOLS = {
  artk: (rootDir) => require("../../index.js").generateJourneyTests({ rootDir }),

  async "ts-morph"(rootDir) {
    const { Project, SyntaxKind } = require("ts-morph");
    const source = new Project({ skipLoadingLibFiles: true }).addSourceFileAtPath(path.join(rootDir, file));
    source
      .getVariableDeclarations()[0]
      .getInitializerIfKindOrThrow(SyntaxKind.ObjectLiteralExpression)
      .addMethod({
        name: "clickArchive",
        isAsync: true,
        parameters: [{ name: "page", type: "Page" }],
        statements: 'await page.getByRole("button", { name: "Archive", exact: true }).click();',
      });
    source.saveSync();
  },
};

async function main() {
  const times = [];
  for (const project of projects) {
    const start = performance.now();
    await TOOLS[tool](project);
    times.push(performance.now() - start);
  }
  console.log(JSON.stringify(times));
}

main();
