// Adding a member to a module of 2,000 lines: alone, and by `generateJourneyTests` after a Journey gained a step.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { buildExample } from "../scripts/lib/cargo.mjs";
import { CONFIG, journey } from "./journeys.mjs";
import { CLI, folderWith, median, peer, run } from "./measure.mjs";

const LINES = 2000;
const EDITS_PER_PROCESS = 10;

/** @type {import("./gen.mjs").Benchmark} */
export function merge({ scratch, rounds = 9 }) {
  const { project, file } = projectWithLongModule(scratch);
  /** @type {(program: string, ...args: string[]) => number[]} */
  const edit = (program, ...args) => {
    const copies = Array.from({ length: EDITS_PER_PROCESS }, () => folderWith(scratch, []));
    for (const copy of copies) fs.cpSync(project, copy, { recursive: true });
    const { stdout } = run({ program, cwd: scratch, args: [...args, file, ...copies] });
    for (const copy of copies) assert.match(fs.readFileSync(path.join(copy, file), "utf8"), /"Archive"/);
    return JSON.parse(stdout);
  };
  const inNode = (/** @type {string} */ tool) => edit(process.execPath, peer("add-member.cjs"), tool);
  const alone = buildExample("add-member", "--release");
  const times = Array.from({ length: rounds }, () => [edit(alone), inNode("artk"), inNode("ts-morph")]);
  /** @type {(pick: (edits: number[]) => number[]) => import("./measure.mjs").Cost[]} */
  const costs = (pick) => [0, 1, 2].map((tool) => ({ ms: median(times.flatMap((round) => pick(round[tool]))) }));
  const [[, gen, loading], [merging, , loaded]] = [costs((edits) => [edits[0]]), costs((edits) => edits.slice(1))];
  const goal = { timesAsFast: 20 };
  return [
    { work: "Adding a member", ours: merging, beside: "ts-morph, once loaded", theirs: loaded, goal },
    {
      work: "A whole `gen` that adds one, with loading",
      ours: gen,
      beside: "ts-morph, with loading",
      theirs: loading,
      goal,
    },
  ];
}

/**
 * A generated module that a person has filled with methods, and whose Journey has one new step.
 * @param {string} scratch
 */
function projectWithLongModule(scratch) {
  const [name, text] = journey(0);
  const project = folderWith(scratch, [CONFIG, [name, text]]);
  /** @type {{ file: string }[]} */
  const written = JSON.parse(run({ cwd: project, args: [CLI, "gen", "--json"] }).stdout).files;
  const [{ file }] = written.filter(({ file }) => file.startsWith("tests/modules/features/"));
  /** @type {(file: string, change: (text: string) => string) => void} */
  const rewrite = (file, change) =>
    fs.writeFileSync(path.join(project, file), change(fs.readFileSync(path.join(project, file), "utf8")));
  rewrite(file, (code) => {
    const count = Math.ceil((LINES - code.split("\n").length) / (method(0).split("\n").length - 1));
    return code.replace(/^};$/m, `${Array.from({ length: count }, (_, index) => method(index)).join("")}};`);
  });
  rewrite(name, (steps) => steps.replace("- Press Enter\n", '$&- Click the "Archive" button\n'));
  return { project, file };
}

/** @type {(index: number) => string} */
const method = (index) => `
  // Opens report ${index} and waits for its total.
  async openReport${index}(page: Page, total: string) {
    await page.getByRole("link", { name: "Report ${index}", exact: true }).click();
    await expect(page.getByTestId("total-${index}")).toHaveText(total);
  },
`;
