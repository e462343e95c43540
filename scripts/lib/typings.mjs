// The addon's description of itself, as `index.js` and `index.d.ts`.

/**
 * @typedef {boolean | Record<string, any>} Schema A JSON Schema, as schemars writes it.
 * @typedef {{ name: string, description: string, result: Schema }} Signature
 * @typedef {object} Description
 * @property {(Signature & { options: Schema })[]} functions
 * @property {(Signature & { parameters: string[] })[]} syncFunctions
 * @property {Record<string, Schema>} inputs
 * @property {Record<string, Schema>} outputs
 * @property {{ name: string, exitStatus: number, meaning: string }[]} codes
 */

const HEADER = "// Generated from the Rust source by `npm run generate`. Do not edit.";

/**
 * Plain assignments to `exports`, which Node also offers as named imports.
 * @param {Description} description
 */
export function entryPoint({ functions, syncFunctions }) {
  const promised = functions.map(({ name }) => `exports.${name} = (options) => call("${name}", options);`);
  const immediate = syncFunctions.map(({ name, parameters }) => {
    const names = parameters.join(", ").replaceAll("?", "");
    return `exports.${name} = (${names}) => callSync("${name}", ${names});`;
  });
  const imported = functions.length > 0 ? "call, callSync" : "callSync";
  const prelude = [HEADER, '"use strict";', "", `const { ${imported} } = require("./src/node/js/addon.js");`, ""];
  return [...prelude, ...promised, ...immediate].join("\n");
}

/** @param {Description} description */
export function typings({ functions, syncFunctions, inputs, outputs, codes }) {
  // A type that is both taken and returned can differ in which fields it requires.
  const differs = (/** @type {string} */ name) =>
    name in outputs && JSON.stringify(inputs[name]) !== JSON.stringify(outputs[name]);
  const input = new TypePrinter((name) => (differs(name) ? `${name}Input` : name), false);
  const output = new TypePrinter((name) => name, true);
  const inputsOnly = Object.entries(inputs).filter(([name]) => !(name in outputs) || differs(name));
  return [
    HEADER,
    ...functions.map(({ name, description, options, result }) => {
      const parameter = `options?: ${input.type(options)}`;
      return `${comment(description)}export function ${name}(${parameter}): Promise<${output.type(result)}>;`;
    }),
    ...syncFunctions.map(({ name, description, parameters, result }) => {
      const typed = parameters.map((parameter) => `${parameter}: string`).join(", ");
      return `${comment(description)}export function ${name}(${typed}): ${output.type(result)};`;
    }),
    `${comment("What a function throws or rejects with on wrong use or set-up. Findings are results, not errors.")}` +
      "export interface ArtkError extends Error {\ncode: ErrorCode; diagnostic: Diagnostic }",
    `export type ErrorCode = ${codes.flatMap(({ name, exitStatus }) => (exitStatus > 0 ? `"${name}"` : [])).join("|")};`,
    ...inputsOnly.map(([name, schema]) => input.declaration(name, schema)),
    ...Object.entries(outputs).map(([name, schema]) => output.declaration(name, schema)),
  ].join("\n\n");
}

/** @param {string | undefined} text */
function comment(text) {
  if (!text) return "";
  const lines = text.replaceAll("*/", "*\\/").split("\n");
  return lines.length === 1 ? `/** ${lines[0]} */\n` : `/**\n${lines.map((line) => ` * ${line}\n`).join("")} */\n`;
}

class TypePrinter {
  /**
   * @param {(name: string) => string} nameOf The TypeScript name of a definition.
   * @param {boolean} keepsNull An option that has no value is left out, where a result holds `null`.
   */
  constructor(nameOf, keepsNull) {
    this.nameOf = nameOf;
    this.keepsNull = keepsNull;
  }

  /**
   * @param {string} name
   * @param {Schema} schema
   */
  declaration(name, schema) {
    const { description, type, properties, oneOf, anyOf, allOf, $ref } = typeof schema === "object" ? schema : {};
    const isInterface = type === "object" && properties && !(oneOf ?? anyOf ?? allOf ?? $ref);
    const head = isInterface ? `interface ${this.nameOf(name)}` : `type ${this.nameOf(name)} =`;
    return `${comment(description)}export ${head} ${this.type(schema)}`;
  }

  /**
   * @param {Schema} schema
   * @returns {string}
   */
  type(schema) {
    if (typeof schema === "boolean") return schema ? "unknown" : "never";
    if ("const" in schema) return JSON.stringify(schema.const);
    if (schema.enum) return this.union(schema.enum.map((/** @type {unknown} */ value) => JSON.stringify(value)));
    /** @type {(schemas: Schema[]) => string[]} */
    const each = (schemas) => schemas.map((member) => this.type(member));
    const choices = schema.oneOf ?? schema.anyOf;
    const parts = [
      ...(schema.$ref ? [this.nameOf(schema.$ref.split("/").at(-1))] : []),
      ...(schema.type ? [this.union([schema.type].flat().map((kind) => this.ofKind(kind, schema)))] : []),
      ...(choices ? [this.union(each(choices))] : []),
      ...each(schema.allOf ?? []),
    ];
    return parts.length > 1 ? parts.map((part) => `(${part})`).join(" & ") : (parts[0] ?? "unknown");
  }

  /** @param {string[]} members */
  union(members) {
    return [...new Set(members)].filter((member) => this.keepsNull || member !== "null").join(" | ") || "null";
  }

  /**
   * @param {string} kind
   * @param {Record<string, any>} schema
   */
  ofKind(kind, schema) {
    if (kind === "integer") return "number";
    if (kind === "object") return this.object(schema);
    if (kind !== "array") return kind;
    if (schema.prefixItems) return `[${schema.prefixItems.map((/** @type {Schema} */ item) => this.type(item))}]`;
    return `(${this.type(schema.items ?? true)})[]`;
  }

  /** @param {Record<string, any>} schema */
  object({ properties, required = [], additionalProperties = true }) {
    if (!properties) return `Record<string, ${this.type(additionalProperties)}>`;
    const fields = Object.entries(properties).map(([key, field]) => {
      const optional = required.includes(key) ? "" : "?";
      return `${comment(field.description)}${JSON.stringify(key)}${optional}: ${this.type(field)};`;
    });
    return `{\n${fields.join("\n")}\n}`;
  }
}
