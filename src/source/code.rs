//! Every diagnostic code. `docs/errors.md` is generated from this list.

/// A stable name for a kind of finding, with the exit status that it gives as an error.
#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    pub name: &'static str,
    pub exit_status: u8,
    pub meaning: &'static str,
}

macro_rules! codes {
    ($($constant:ident = $name:literal, $exit:literal, $meaning:literal;)*) => {
        $(pub const $constant: &Code = &Code { name: $name, exit_status: $exit, meaning: $meaning };)*
        pub const ALL: &[&Code] = &[$($constant),*];
    };
}

codes! {
    // Set-up
    USAGE = "ARTK_E_USAGE", 2, "A command, flag or option is wrong.";
    CONFIG_INVALID = "ARTK_E_CONFIG_INVALID", 2, "A config file cannot be read, or holds a wrong value.";
    SETUP = "ARTK_E_SETUP", 2, "Something that the command needs is missing: Playwright, a browser, a variable.";
    FORMAT_UNREADABLE = "ARTK_E_FORMAT_UNREADABLE", 2, "A stored file is damaged, or was written by a newer release.";
    IO = "ARTK_E_IO", 2, "A file cannot be read or written.";
    INTERNAL = "ARTK_E_INTERNAL", 2, "A fault in artk-autogen itself.";
    INTERRUPTED = "ARTK_E_INTERRUPTED", 130, "The command was interrupted.";
    ENV_UNREACHABLE = "ARTK_E_ENV_UNREACHABLE", 3, "The app or the service cannot be reached.";

    // Journeys
    JOURNEY_NOT_FOUND = "ARTK_E_JOURNEY_NOT_FOUND", 2, "No Journey has the ID or the path that was asked for.";
    JOURNEY_SCHEMA_INVALID = "ARTK_E_JOURNEY_SCHEMA_INVALID", 1, "A Journey's frontmatter or body is not valid.";
    JOURNEY_NOT_CLARIFIED = "ARTK_E_JOURNEY_NOT_CLARIFIED", 1, "A Journey that was asked for by name is not ready.";
    IGNORED = "ARTK_W_IGNORED", 0, "A key or a section has no effect.";

    // Steps
    MAPPING_BLOCKED = "ARTK_E_MAPPING_BLOCKED", 1, "A step has no single reading, in its words or on the page.";

    // Generated code
    MERGE_CONFLICT = "ARTK_E_MERGE_CONFLICT", 1, "A file cannot be updated without losing a person's edit.";
    MERGE_SETTLED = "ARTK_W_MERGE_SETTLED", 0, "`gen` settled what a git merge had left in its files.";
    STALE = "ARTK_E_STALE", 1, "Generated code is not current with its Journey.";
    UNUSED = "ARTK_W_UNUSED", 0, "No Journey needs this spec, member or catalog entry any more.";

    // Validation
    SYNTAX = "ARTK_E_SYNTAX", 1, "A TypeScript or JavaScript file cannot be parsed.";
    LINT_FAILED = "ARTK_E_LINT_FAILED", 1, "A test file breaks a rule.";

    // Running and healing
    VERIFY_FAILED = "ARTK_E_VERIFY_FAILED", 1, "A Journey failed in the browser, or did not run.";
    UNSET = "ARTK_W_UNSET", 0, "A recorded Journey needs variables that the environment lacks.";
    NOT_APPLICABLE = "ARTK_W_NOT_APPLICABLE", 0, "A Journey was not run, because its `flags` rule it out.";
    UNMAPPED = "ARTK_W_UNMAPPED", 0, "`verify --changed` met a changed file that it cannot tie to a Journey.";
    QUARANTINED = "ARTK_W_QUARANTINED", 0, "A Journey is in quarantine, or went in or out.";
    LOOSE_MATCH = "ARTK_W_LOOSE_MATCH", 0, "A step's words are only a part of the name of the element that they were bound to.";
    WALK_ENDED = "ARTK_W_WALK_ENDED", 0, "After a problem, a walk or its clean-up did not go on, since that might do harm or mislead.";
    WEAK_CHECK = "ARTK_W_WEAK_CHECK", 0, "A check would pass whatever the app does.";
    EDITED_CHECK = "ARTK_W_EDITED_CHECK", 0, "A check rests on code that was edited by hand, and still asserts.";
    OLD_FOUNDATION = "ARTK_W_OLD_FOUNDATION", 0, "A foundation file is an older release's, and holds a check that is too loose.";
    CLEAN_UP_FAILED = "ARTK_W_CLEAN_UP_FAILED", 0, "A best-effort clean-up failed, so the test's data may still be in the app.";
    HEAL_TAKEN_BACK = "ARTK_W_HEAL_TAKEN_BACK", 0, "A heal was killed before its repair was proven, and the repair was taken back.";
    MIGRATED = "ARTK_W_MIGRATED", 0, "What an earlier release had stored was brought to today's format.";
    HEALED = "ARTK_W_HEALED", 0, "A repair was made, or with `--dry-run` proposed.";
    STALE_WORDING = "ARTK_W_STALE_WORDING", 0, "A healed element has another name than the Journey gives it.";
    HEAL_EXHAUSTED = "ARTK_E_HEAL_EXHAUSTED", 1, "No safe repair makes the Journey pass.";

    // Gherkin
    GHERKIN_SYNTAX = "ARTK_E_GHERKIN_SYNTAX", 1, "A feature file is not valid Gherkin.";
    GHERKIN_SCENARIO_COUNT = "ARTK_E_GHERKIN_SCENARIO_COUNT", 1, "A feature has too few or too many scenarios.";
    GHERKIN_DUPLICATE = "ARTK_E_GHERKIN_DUPLICATE", 1, "Two scenarios have the same name or the same steps.";
    GHERKIN_NO_CHECK = "ARTK_E_GHERKIN_NO_CHECK", 1, "A scenario checks nothing.";
    GHERKIN_PLACEHOLDER = "ARTK_E_GHERKIN_PLACEHOLDER", 1, "A feature holds something that is still to be filled in.";
    STEP_DEFINITION = "ARTK_E_STEP_DEFINITION", 1, "A step definition is missing, wrong, duplicate or ambiguous, or is a regex.";

    // Azure DevOps
    ADO_SIGN_IN = "ARTK_E_ADO_SIGN_IN", 2, "Azure DevOps does not accept the token, or the token is at risk.";
    ADO_NOT_FOUND = "ARTK_E_ADO_NOT_FOUND", 2, "A project or a work item does not exist, or may not be read.";
    ADO_VERSION = "ARTK_E_ADO_VERSION", 2, "The server supports none of the API versions that were tried.";
    ADO_THROTTLED = "ARTK_E_ADO_THROTTLED", 3, "Azure DevOps keeps asking for a pause.";
    ADO_REFUSED = "ARTK_E_ADO_REFUSED", 1, "Azure DevOps refused a request, such as for a field's rule.";
    ADO_STALE = "ARTK_E_ADO_STALE", 1, "A work item changed during each attempt to write to it.";
    ADO_GAP = "ARTK_E_ADO_GAP", 1, "A work item leaves out something that only a person can supply.";
    ADO_EPIC_NOT_SUPPORTED = "ARTK_E_ADO_EPIC_NOT_SUPPORTED", 1, "An Epic takes no test cases, attachments or Journey.";
    ADO_CONFIRMATION_REQUIRED = "ARTK_E_ADO_CONFIRMATION_REQUIRED", 1, "Test cases on a Feature need a second consent.";
    ADO_DECISION_REQUIRED = "ARTK_E_ADO_DECISION_REQUIRED", 1, "A like test case or attachment exists already.";
    ADO_NOT_GROUNDED = "ARTK_E_ADO_NOT_GROUNDED", 1, "Code to be attached has locators that no live page confirmed.";
}
