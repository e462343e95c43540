// Reaching into iframes.
import type { FrameLocator } from "@playwright/test";
import { type Scope, wholeName } from "./selectors.js";

/** Titles go from the outermost frame to the innermost. */
export function frameByTitle(
  scope: Scope,
  title: string,
  ...inner: string[]
): FrameLocator {
  const frame = scope.getByTitle(wholeName(title)).contentFrame();
  const [next, ...rest] = inner;
  return next === undefined ? frame : frameByTitle(frame, next, ...rest);
}
