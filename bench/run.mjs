// `npm run bench [-- <benchmark>... --rounds N --against CHECKOUT --app NAME]`: the release build beside its peers,
// as a Markdown table. The exit status is 1 if a goal is missed. README.md, beside this file, has the method.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { setUp } from "../scripts/lib/setup.mjs";
import { fail } from "../scripts/lib/shell.mjs";
import { browser } from "./browser.mjs";
import { one, scale, thousand } from "./gen.mjs";
import { growth } from "./growth.mjs";
import { lint } from "./lint.mjs";
import { merge } from "./merge.mjs";
import { responsiveness } from "./responsiveness.mjs";
import { suite } from "./suite.mjs";
import { watch } from "./watch.mjs";

const BENCHMARKS = { one, thousand, scale, growth, responsiveness, merge, lint, browser, watch, suite };

const { values, positionals } = parseArgs({
  options: { rounds: { type: "string" }, against: { type: "string" }, app: { type: "string", multiple: true } },
  allowPositionals: true,
});
const unknown = positionals.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) fail(`there is no benchmark \`${unknown}\``, `choose among ${Object.keys(BENCHMARKS).join(", ")}`);
if (!/^[1-9]\d*$/.test(values.rounds ?? "1")) fail("`--rounds` takes a whole number, from 1");
// npm runs a script in the root, wherever it was called.
const against = values.against && path.resolve(process.env.INIT_CWD ?? "", values.against);
if (against ? !fs.existsSync(path.join(against, "artk-autogen.node")) : positionals.includes("suite")) {
  fail("`suite` needs `--against`, with a built checkout", "run `npm ci` in a checkout of the other commit");
}
if (process.env.ARTK_BUILD === "debug") fail("a debug build says nothing about speed", "unset ARTK_BUILD");

setUp();
// With it Node reads certificates as it starts, which slows both sides alike and so flatters a ratio.
delete process.env.NODE_EXTRA_CA_CERTS;

const context = {
  scratch: fs.mkdtempSync(path.join(os.tmpdir(), "artk-bench-")),
  rounds: values.rounds ? Number(values.rounds) : undefined,
  against,
  apps: values.app,
};
process.on("exit", () => fs.rmSync(context.scratch, { recursive: true, force: true }));

console.log(`${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, ${os.type()}, Node ${process.version}\n`);
console.log("| Work | Ours | Beside | Theirs | Ratio | Goal |\n| --- | --- | --- | --- | --- | --- |");
for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  for (const row of await benchmark(context)) print(row);
}

/** @param {import("./measure.mjs").Row} row */
function print({ work, beside, ours, theirs, goal, mostMb }) {
  const [ratio, unit, wanted, isFastEnough] =
    "atMost" in goal
      ? [ours.ms / theirs.ms, "as long", `at most ${goal.atMost}`, ours.ms <= goal.atMost * theirs.ms]
      : [theirs.ms / ours.ms, "as fast", `at least ${goal.timesAsFast}`, theirs.ms >= goal.timesAsFast * ours.ms];
  const holds = isFastEnough && (ours.mb ?? 0) <= (mostMb ?? Infinity);
  if (!holds) process.exitCode = 1;
  const verdict = `${wanted}${mostMb ? `, in ${mostMb} MB` : ""}: ${holds ? "met" : "**missed**"}`;
  const cells = [work, describe(ours), beside, describe(theirs), `${ratio.toPrecision(3)} times ${unit}`, verdict];
  console.log(`| ${cells.join(" | ")} |`);
}

/** @param {import("./measure.mjs").Cost} cost */
function describe({ ms, mb }) {
  const time = ms < 1000 ? `${ms.toPrecision(3)} ms` : `${(ms / 1000).toPrecision(3)} s`;
  return mb ? `${time}, ${mb.toFixed(0)} MB` : time;
}
