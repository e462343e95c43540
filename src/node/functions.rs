//! The library's functions, by name. `index.js` and `index.d.ts` are generated from this table.

use schemars::{JsonSchema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::host::Session;
use crate::source::{Diagnostic, closest, code};

macro_rules! functions {
    ($($(#[doc = $doc:literal])+ $name:ident => $run:path;)*) => {
        pub fn call(name: &str, options: &str, session: &Session) -> Result<Value, Diagnostic> {
            match name {
                $(stringify!($name) => invoke($run, options, session),)*
                _ => Err(unknown(name)),
            }
        }

        /// Each function's name, description and types, as JSON Schema, and the diagnostic codes.
        fn describe() -> Value {
            let mut inputs = schemars::generate::SchemaSettings::default().for_deserialize().into_generator();
            let mut outputs = schemars::generate::SchemaSettings::default().for_serialize().into_generator();
            let functions: Vec<Value> =
                vec![$(signature($run, stringify!($name), concat!($($doc),+), &mut inputs, &mut outputs)),*];
            let sync_functions = super::describe::sync_functions(&mut outputs);
            json!({
                "functions": functions,
                "syncFunctions": sync_functions,
                "inputs": inputs.definitions(),
                "outputs": outputs.definitions(),
                "codes": super::describe::codes(),
            })
        }
    };
}

functions! {
    // Set-up
    /// Adds an instance to a repository: the configs, the foundation, scripts and prompts. It overwrites nothing.
    installAutogenInstance => crate::workflow::init::run;
    /// Brings an instance up to the installed release, keeping its config and its edits, and then validates it.
    upgradeAutogenInstance => crate::workflow::upgrade::run;

    // Journeys
    /// Turns Journeys into passing tests: grounds them in a browser, generates, validates, verifies and marks them.
    implementJourney => crate::workflow::implement::run;
    /// Generates the specs and modules of Journeys, offline, and keeps every edit.
    generateJourneyTests => crate::workflow::generate::run;
    /// Says how a step sentence is read, with the project's glossary if there is one.
    explainStep => crate::workflow::explain::run;

    // Checking
    /// Checks Journeys and their code without a browser, or lints any Playwright files.
    validateJourney => crate::workflow::validate::run;
    /// Runs Journeys' tests in a browser, and classifies each failure. It changes no code unless `heal` is set.
    verifyJourney => crate::workflow::verify::run;
    /// Writes one HTML page of the latest results, joining those of shards.
    writeReport => crate::workflow::report::run;

    // Upkeep
    /// Notes the test ids, routes and locators of an app's source in the selector catalog.
    generateCatalog => crate::workflow::catalog::run;
    /// Finds the Journeys that changed files, modules or a git range touch.
    findAffectedJourneys => crate::workflow::impact::run;

    // Gherkin
    /// Checks feature files: their syntax, their number of scenarios, duplicates, missing checks and placeholders.
    gherkinValidate => crate::workflow::gherkin::validate::run;
    /// Writes a Journey for each scenario that has none yet.
    gherkinImport => crate::workflow::gherkin::import::run;
    /// Generates the locators, page methods and cucumber-js steps that a feature lacks. It writes only with `write`.
    gherkinCodegen => crate::workflow::gherkin::codegen::run;
    /// Lists a cucumber-js project, and says how much of the shared files it has.
    gherkinTree => crate::workflow::gherkin::tree::run;
    /// Writes those of the shared files that a cucumber-js project lacks.
    gherkinScaffold => crate::workflow::gherkin::scaffold::run;
    /// Finds regex, duplicate and ambiguous step definitions.
    gherkinCheckSteps => crate::workflow::gherkin::check_steps::run;

    // Azure DevOps
    /// Reads a work item with its criteria, children, test cases and attachments.
    adoFetch => crate::workflow::ado::fetch::run;
    /// Drafts a Journey from a work item. It is saved only with `confirm: ["save"]`.
    adoImport => crate::workflow::ado::import::run;
    /// Proposes and deduplicates manual test cases. They are created only with `confirm: ["test-cases"]`.
    adoTestCases => crate::workflow::ado::test_cases::run;
    /// Writes feature files from a work item's criteria. They are attached or saved only with `confirm`.
    adoGherkin => crate::workflow::ado::gherkin::run;
    /// Checks feature files and code. They are attached only with `confirm`.
    adoAttach => crate::workflow::ado::attach::run;
}

pub fn call_sync(name: &str, args: &[String]) -> Result<Value, Diagnostic> {
    match (name, args) {
        ("describe", []) => Ok(describe()),

        // Steps
        ("mapStep", [text]) => Ok(json!(crate::workflow::explain::map_step(text))),

        // Journeys
        ("parseJourney", [text]) => Ok(json!(crate::journey::summarize(text, None))),
        ("parseJourney", [text, path]) => Ok(json!(crate::journey::summarize(text, Some(path)))),

        // Lint
        ("lintSource", [path, source]) => {
            Ok(json!(crate::lint::check_source(&crate::source::SourceFile::new(path, source))))
        }

        _ => Err(unknown(name)),
    }
}

type Run<Options, Output> = fn(&Options, &Session) -> Result<Output, Diagnostic>;

fn invoke<Options: DeserializeOwned + JsonSchema, Output: Serialize>(
    run: Run<Options, Output>,
    options: &str,
    session: &Session,
) -> Result<Value, Diagnostic> {
    let wrong = |error: serde_json::Error| Diagnostic::error(code::USAGE, format!("wrong options: {error}"));
    let mut given: serde_json::Map<String, Value> = serde_json::from_str(options).map_err(wrong)?;
    given.retain(|_, value| !value.is_null());
    // Serde cannot refuse unknown keys beside flattened ones, and a misspelt option must not pass.
    let schema = schemars::schema_for!(Options);
    let known = schema.get("properties").and_then(Value::as_object).cloned().unwrap_or_default();
    if let Some(key) = given.keys().find(|key| !known.contains_key(*key)) {
        let names = || known.keys().map(String::as_str);
        let help = closest(key, names()).map_or_else(
            || format!("the options are {}", names().collect::<Vec<_>>().join(", ")),
            |near| format!("did you mean `{near}`?"),
        );
        return Err(Diagnostic::error(code::USAGE, format!("unknown option `{key}`")).help(help));
    }
    run(&serde_json::from_value(given.into()).map_err(wrong)?, session).map(|output| json!(output))
}

fn signature<Options: JsonSchema, Output: JsonSchema>(
    _: Run<Options, Output>,
    name: &str,
    description: &str,
    inputs: &mut SchemaGenerator,
    outputs: &mut SchemaGenerator,
) -> Value {
    let (options, result) = (inputs.subschema_for::<Options>(), outputs.subschema_for::<Output>());
    json!({ "name": name, "description": description.trim(), "options": options, "result": result })
}

fn unknown(name: &str) -> Diagnostic {
    Diagnostic::error(code::USAGE, format!("`{name}` is no function of this addon, or has other arguments"))
}
