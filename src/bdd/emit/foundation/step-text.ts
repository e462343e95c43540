// The variables that a step can hold between its quotes.
import type { Actor } from "./auth.js";

const VARIABLE =
  /\{\{\s*((?:actor|user)\.)?(\p{L}[\p{L}\p{N}_-]*)\s*\}\}|\$\{\s*runId\s*\}/gu;

/** Fills in `{{runId}}`, `{{newline}}` and `{{actor.…}}`. */
export function stepText(text: string, runId: string, actor: Actor): string {
  const lines = text.replaceAll("{{newline}}", "\n");
  return lines.replace(VARIABLE, (_, owner?: string, name = "runId") =>
    name === "runId" && !owner ? runId : actor.field(name),
  );
}

/** What follows `start` in the last tag that begins with it. */
export function tagValue(tags: string[], start: string): string | undefined {
  const tag = tags.filter((one) => one.startsWith(start)).pop();
  return tag && decodeURIComponent(tag.slice(start.length));
}
