// Values that differ from run to run, or from machine to machine.
import { randomInt } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const LETTERS_AND_DIGITS = `${LETTERS}0123456789`;

/** Eight lower-case letters and digits, starting with a letter. */
export function newRunId(): string {
  const pick = (from: string) => from.charAt(randomInt(from.length));
  const rest = Array.from({ length: 7 }, () => pick(LETTERS_AND_DIGITS));
  return pick(LETTERS) + rest.join("");
}

let dotEnv: Map<string, string> | undefined;

/** A variable from the environment, or else from the project's `.env` file. */
export function setting(name: string): string | undefined {
  return process.env[name] || (dotEnv ??= readDotEnv()).get(name) || undefined;
}

function readDotEnv(): Map<string, string> {
  const values = new Map<string, string>();
  const file = findDotEnv(process.cwd());
  const bytes = file ? fs.readFileSync(file) : Buffer.alloc(0);
  // Windows PowerShell writes UTF-16, with a byte-order mark.
  const marks: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };
  const marked = marks[bytes.toString("hex", 0, 2)];
  for (const line of new TextDecoder(marked).decode(bytes).split(/[\r\n]/)) {
    const [, name, value = ""] =
      /^\s*(?:export\s+)?(\w+)\s*=(.*)$/.exec(line) ?? [];
    if (name) values.set(name, unquote(value.trim()));
  }
  return values;
}

/** Looks from `folder` upwards, as far as the nearest `package.json`. */
function findDotEnv(folder: string): string | undefined {
  const file = path.join(folder, ".env");
  if (fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return file;
  const above = path.dirname(folder);
  const isRoot = fs.existsSync(path.join(folder, "package.json"));
  return isRoot || above === folder ? undefined : findDotEnv(above);
}

function unquote(value: string): string {
  const quoted = /^(["'])(.*?)\1\s*(?:#.*)?$/.exec(value);
  return quoted?.[2] ?? value.replace(/\s+#.*$/, "");
}
