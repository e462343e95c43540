// The table under a Gherkin step, with its variables filled in.
import type { Page } from "@playwright/test";
import { days } from "./days.js";
import { kept } from "./kept.js";

interface World {
  page: Page;
  /** Fills in the run id and the actor's fields. */
  text(text: string): string;
}

const VARIABLE = /(\{\{.+?\}\})/;
const UNITS = { d: "days", wd: "workingDays", m: "months" };

async function valueOf(variable: string, world: World): Promise<string> {
  const name = variable.slice(2, -2).trim();
  const [day, count = 0, unit = "d"] =
    /^today(?:([+-]\d+)(d|wd|m))?$/.exec(name) ?? [];
  const distance = { [UNITS[unit as keyof typeof UNITS]]: Number(count) };
  if (day) return days.fromToday(world.page, distance);
  return /^(runId$|actor\.|user\.)/.test(name)
    ? world.text(variable)
    : kept.get(name.replace(/^kept\./, ""));
}

export function rowsOf(table: string[][], world: World): Promise<string[][]> {
  const fill = async (cell: string) => {
    const parts = cell
      .split(VARIABLE)
      .map(async (part, at) => (at % 2 ? valueOf(part, world) : part));
    return (await Promise.all(parts)).join("");
  };
  return Promise.all(table.map((row) => Promise.all(row.map(fill))));
}
