// Generated from the Rust source by `npm run generate`. Do not edit.

/** Reads one step of a Journey. */
export function mapStep(text: string): unknown[];

/** Parses the text of a Journey. */
export function parseJourney(text: string, path?: string): unknown;

/** Lints the text of one Playwright file. */
export function lintSource(path: string, source: string): Diagnostic[];

/** What a function throws or rejects with on wrong use or set-up. Findings are results, not errors. */
export interface ArtkError extends Error {
  code: ErrorCode;
  diagnostic: Diagnostic;
}

export type ErrorCode =
  | "ARTK_E_USAGE"
  | "ARTK_E_CONFIG_INVALID"
  | "ARTK_E_SETUP"
  | "ARTK_E_FORMAT_UNREADABLE"
  | "ARTK_E_IO"
  | "ARTK_E_INTERNAL"
  | "ARTK_E_INTERRUPTED"
  | "ARTK_E_ENV_UNREACHABLE"
  | "ARTK_E_JOURNEY_NOT_FOUND"
  | "ARTK_E_JOURNEY_SCHEMA_INVALID"
  | "ARTK_E_JOURNEY_NOT_CLARIFIED"
  | "ARTK_E_MAPPING_BLOCKED"
  | "ARTK_E_MERGE_CONFLICT"
  | "ARTK_E_STALE"
  | "ARTK_E_SYNTAX"
  | "ARTK_E_LINT_FAILED"
  | "ARTK_E_VERIFY_FAILED"
  | "ARTK_E_HEAL_EXHAUSTED";

/** A finding: what is wrong, where, and what to do about it. */
export interface Diagnostic {
  code: string;
  severity: Severity;
  message: string;
  help: string | null;
  /** From the project's root, with `/`. */
  file: string | null;
  /** 1-based. */
  line: number | null;
  /** 1-based, in characters. */
  column: number | null;
  /** The lint rule that reported it, if one did. */
  rule?: string | null;
}

export type Severity = "error" | "warning" | "info";
