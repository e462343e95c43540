// A project in a real git repository, and what people do to it on a branch. No browser runs: grounding and healing are
// the changes that they make to the catalog and the fingerprints.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import os from "node:os";
import { generateJourneyTests } from "../../index.js";
import { journey } from "./journey.mjs";
import { Project } from "./project.mjs";

// The product runs git too, and must not meet the settings or the repository of whoever runs the tests.
for (const name of Object.keys(process.env)) if (name.startsWith("GIT_")) delete process.env[name];
Object.assign(process.env, { GIT_CONFIG_GLOBAL: os.devNull, GIT_CONFIG_NOSYSTEM: "1", GIT_EDITOR: "true" });

export const journeyFile = (id) => `journeys/${id}.md`;
export const specFile = (id) => `tests/journeys/${id}.spec.ts`;
export const moduleFile = (scope) => `tests/modules/features/${scope}/${scope}.${scope}.ts`;
export const bindingsFile = (id) => `artk/selectors.catalog/${id}.json`;
export const elementsFile = (scope) => `artk/selectors.catalog/modules/${scope}.${scope}.json`;
export const click = (button) => `Click the "${button}" button`;
export const keyOf = (button) => `AC-1: ${click(button)}`;

/** As the product lays its files out: sorted, and one line a value below `depth`. */
function print(value, depth, indent = "") {
  const keys = depth > 0 && value?.constructor === Object ? Object.keys(value) : [];
  if (keys.length === 0) return JSON.stringify(value);
  const line = (key) => `${indent}  ${JSON.stringify(key)}: ${print(value[key], depth - 1, `${indent}  `)}`;
  return `{\n${(indent ? keys.sort() : keys).map(line).join(",\n")}\n${indent}}`;
}

export class Team extends Project {
  /** `settings` are git's, such as `merge.conflictStyle`. */
  static start(t, settings = {}, config = "") {
    const team = new Team(Project.empty(t).dir);
    team.git("init", "--quiet", "--initial-branch=main");
    const all = { "user.name": "A", "user.email": "a@example.com", "gc.auto": "0", ...settings };
    for (const [name, value] of Object.entries(all)) team.git("config", name, value);
    const files = { ".gitignore": "artk/reports/\n", "journeys/journeys.config.yml": "version: 1\n" };
    return team.write({ "artk/autogen.config.yml": `version: 1\n${config}`, ...files });
  }

  /** Whether it succeeded. */
  tryGit(...args) {
    return spawnSync("git", args, { cwd: this.dir }).status === 0;
  }

  git(...args) {
    const { status, stdout, stderr } = spawnSync("git", args, { cwd: this.dir, encoding: "utf8" });
    assert.equal(status, 0, `git ${args.join(" ")}\n${stdout}${stderr}`);
    return stdout;
  }

  gen(options) {
    return generateJourneyTests({ rootDir: this.dir, ...options });
  }

  /** Generates, as everyone does before they commit. */
  async commit(options) {
    const { ok, diagnostics } = await this.gen(options);
    assert.ok(ok, JSON.stringify(diagnostics, null, 2));
    this.git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message=Change");
  }

  /** Commits `ours` on main and `theirs` on a branch, and merges that. Returns whether git found no conflict. */
  async merged(ours, theirs, options) {
    await this.commit();
    this.git("switch", "--quiet", "--create", "theirs");
    theirs(this);
    await this.commit(options);
    this.git("switch", "--quiet", "main");
    ours(this);
    await this.commit(options);
    return this.tryGit("merge", "--no-edit", "theirs");
  }

  /** Its lines end in `\n`. */
  text(name) {
    return this.read(name).replaceAll("\r\n", "\n");
  }

  /** Keeps the file's line ends. */
  change(name, change) {
    const [text, end] = [this.text(name), this.read(name).includes("\r") ? "\r\n" : "\n"];
    assert.notEqual(change(text), text, `${name} did not change`);
    return this.write(name, change(text).replaceAll("\n", end));
  }

  #update(name, empty, depth, update) {
    const json = this.exists(name) ? this.readJson(name) : { version: 2, ...empty };
    const result = update(json);
    this.write(name, `${print(json, depth)}\n`);
    return result;
  }

  scopeOf(id) {
    return this.text(journeyFile(id)).match(/^scope: (.*)/m)[1];
  }

  buttonsOf(id) {
    return [...this.text(journeyFile(id)).matchAll(/Click the "(\w+)" button/g)].map(([, button]) => button);
  }

  ids() {
    return Object.keys(this.files("journeys")).flatMap((name) => name.match(/(JRN-\d+)\.md/)?.[1] ?? []);
  }

  elementsOf(scope) {
    return this.exists(elementsFile(scope)) ? this.readJson(elementsFile(scope)).elements[`${scope}.${scope}`] : {};
  }

  /** The name and the test id of the element that a step is bound to. */
  bound(id, button) {
    const element = this.exists(bindingsFile(id)) && this.readJson(bindingsFile(id)).bindings[keyOf(button)];
    const [scope, , name] = element ? element.split(".") : [];
    return element ? { name, testId: this.elementsOf(scope)[name]?.locator[0].testId } : undefined;
  }

  /** The locator member that the spec reaches for a step, through its method. */
  locatorCode(id, button) {
    const module = this.text(moduleFile(this.scopeOf(id)));
    const [, method] = this.text(specFile(id)).match(
      new RegExp(`// ${click(button)}\\n(?:.*settled.*\\n)? *await \\w+\\.(\\w+)`),
    );
    const [, locator] = module.match(new RegExp(`async ${method}\\(.*\\n[^]*?await \\w+\\.(\\w+)\\(page\\)\\.click`));
    return module.match(new RegExp(`^  ${locator}: [^]*?,$`, "m"))[0];
  }

  /** `page` is where the Journey finds its buttons. With none, it is left ungrounded. */
  add(id, scope, buttons, page) {
    const steps = [`Go to /${page ?? ""}`, ...buttons.flatMap((button) => [click(button), `See "${button} in ${id}"`])];
    this.write(journeyFile(id), journey({ id, title: `The work of ${id}`, scope, steps }));
    if (page) buttons.forEach((button) => this.ground(id, button, page));
    return this;
  }

  reword(id, from, to, page) {
    this.change(journeyFile(id), (text) => text.replace(click(from), click(to)));
    return page ? this.ground(id, to, page) : this;
  }

  ground(id, button, page) {
    const [scope, wanted] = [this.scopeOf(id), `${button.toLowerCase()}Button`];
    const name = this.#update(elementsFile(scope), { elements: { [`${scope}.${scope}`]: {} } }, 4, ({ elements }) => {
      const members = elements[`${scope}.${scope}`];
      const isSame = (name) => name.startsWith(wanted) && members[name].route === `/${page}`;
      const free = [wanted, `${wanted}On${page.toUpperCase()}`].find((name) => !members[name]);
      const name = Object.keys(members).find(isSame) ?? free;
      members[name] ??= { locator: [{ testId: `${button}-${page}` }], route: `/${page}` };
      return name;
    });
    this.#update(
      bindingsFile(id),
      { bindings: {} },
      2,
      ({ bindings }) => (bindings[keyOf(button)] = `${scope}.${scope}.${name}`),
    );
    return this.#fingerprint(id, button);
  }

  heal(id, button, testId) {
    const [scope, { name }] = [this.scopeOf(id), this.bound(id, button)];
    this.#update(
      elementsFile(scope),
      {},
      4,
      ({ elements }) => (elements[`${scope}.${scope}`][name].locator = [{ testId }]),
    );
    return this.#fingerprint(id, button);
  }

  /** The heal that has a step wait for the page. */
  wait(id, button) {
    this.#update(bindingsFile(id), {}, 2, (json) => ((json.timing ??= {})[keyOf(button)] = { settle: true }));
    return this;
  }

  #fingerprint(id, button) {
    const { testId } = this.bound(id, button);
    this.#update(`artk/fingerprints/${id}.json`, { elements: {}, pages: {} }, 2, ({ elements, pages }) => {
      elements[keyOf(button)] = { name: button, testId, page: testId };
      pages[testId] = "B.1";
    });
    return this;
  }

  editMethod(scope, method, mark) {
    const opening = new RegExp(`(async ${method}\\(.*\\n)`);
    return this.change(moduleFile(scope), (text) =>
      text.replace(opening, `$1    await page.keyboard.press("${mark}");\n`),
    );
  }

  addMember(scope, mark) {
    const member = `\n  async ${mark}(page: Page) {\n    await page.reload();\n  },\n`;
    return this.change(moduleFile(scope), (text) => text.replace(/^};/m, `${member}};`));
  }

  addTest(id, mark) {
    return this.change(specFile(id), (text) => `${text}\ntest("${mark}", () => {});\n`);
  }
}
