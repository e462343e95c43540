//! The library's functions, by name. `index.js` and `index.d.ts` are generated from this table.

use schemars::{JsonSchema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::command;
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
    /// Adds an instance to a repository: the configs, the foundation, scripts and prompts. It overwrites nothing.
    installAutogenInstance => command::init::run;
    /// Brings an instance up to the installed release, keeping its config and its edits, and then validates it.
    upgradeAutogenInstance => command::upgrade::run;

    /// Opens the app, turns what a person does there into a Journey, and implements that.
    recordJourney => command::record::run;
    /// Lists a live page as a Journey would name it, each element with a sentence.
    lookAtPage => command::look::run;
    /// Turns Journeys into passing tests: grounds them in a browser, generates, validates, verifies and marks them.
    implementJourney => command::implement::run;
    /// Generates the specs and modules of Journeys, offline, and keeps every edit.
    generateJourneyTests => command::generate::run;
    /// Says how a step sentence is read, with the project's glossary if there is one.
    explainStep => command::explain::run;

    /// Checks Journeys and their code without a browser, or lints any Playwright files.
    validateJourney => command::validate::run;
    /// Runs Journeys' tests in a browser, and classifies each failure. It changes no code unless `heal` is set.
    verifyJourney => command::verify::run;
    /// Writes one HTML page of the latest results, joining those of shards.
    writeReport => command::report::run;

    /// Notes the test ids, routes and locators of an app's source in the selector catalog.
    generateCatalog => command::catalog::run;
    /// Finds the Journeys that changed files, modules or a git range touch.
    findAffectedJourneys => command::impact::run;

    /// Checks feature files: their syntax, their number of scenarios, duplicates, missing checks and placeholders.
    gherkinValidate => command::gherkin::validate::run;
    /// Writes a Journey for each scenario that has none yet.
    gherkinImport => command::gherkin::import::run;
    /// Generates the locators, page methods and cucumber-js steps that a feature lacks. It writes only with `write`.
    gherkinCodegen => command::gherkin::codegen::run;
    /// Lists a cucumber-js project, and says how much of the shared files it has.
    gherkinTree => command::gherkin::tree::run;
    /// Writes those of the shared files that a cucumber-js project lacks.
    gherkinScaffold => command::gherkin::scaffold::run;
    /// Finds regex, duplicate and ambiguous step definitions.
    gherkinCheckSteps => command::gherkin::check_steps::run;

    /// Reads a work item with its criteria, children, test cases and attachments.
    adoFetch => command::ado::fetch::run;
    /// Drafts a Journey from a work item, or one from each Test Case of a suite. They are saved only with `confirm: ["save"]`.
    adoImport => command::ado::import::run;
    /// Proposes and deduplicates manual test cases. They are created only with `confirm: ["test-cases"]`.
    adoTestCases => command::ado::test_cases::run;
    /// Writes feature files from a work item's criteria. They are attached or saved only with `confirm`.
    adoGherkin => command::ado::gherkin::run;
    /// Checks feature files and code. They are attached only with `confirm`.
    adoAttach => command::ado::attach::run;
    /// Makes a test run of the latest results, against the linked Test Cases. It is sent only with `confirm: ["results"]`.
    adoPublish => command::ado::publish::run;
}

pub fn call_sync(name: &str, args: &[String]) -> Result<Value, Diagnostic> {
    match (name, args) {
        ("describe", []) => Ok(describe()),
        ("mapStep", [text]) => Ok(json!(command::explain::map_step(text))),
        ("parseJourney", [text]) => Ok(json!(crate::journey::summarize(text, None))),
        ("parseJourney", [text, path]) => Ok(json!(crate::journey::summarize(text, Some(path)))),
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
    let result = run(&serde_json::from_value(given.into()).map_err(wrong)?, session);
    let notices = session.notices.take();
    let mut output = json!(result.map_err(|error| notices.iter().fold(error, with_notice))?);
    if let Some(diagnostics) = output.get_mut("diagnostics").and_then(Value::as_array_mut) {
        diagnostics.splice(..0, notices.iter().map(|notice| json!(notice)));
    }
    Ok(output)
}

fn with_notice(error: Diagnostic, notice: &Diagnostic) -> Diagnostic {
    let lines: Vec<&str> = error.help.iter().chain([&notice.message]).map(String::as_str).collect();
    let help = lines.join("\n");
    error.help(help)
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
