//! What `scripts/generate.mjs` needs beside the table of functions.

use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use crate::source::{Diagnostic, code};

/// The public arms of `call_sync`. Every parameter is a string; one that ends in `?` may be left out.
pub fn sync_functions(types: &mut SchemaGenerator) -> Vec<Value> {
    // The type of a thrown error refers to it.
    types.subschema_for::<Diagnostic>();
    vec![
        signature::<Vec<crate::ir::public::IrPrimitive>>("mapStep", &["text"], "Reads one step of a Journey.", types),
        signature::<crate::journey::ParseJourneyResult>(
            "parseJourney",
            &["text", "path?"],
            "Parses the text of a Journey.",
            types,
        ),
        signature::<Vec<Diagnostic>>(
            "lintSource",
            &["path", "source"],
            "Lints the text of one Playwright file.",
            types,
        ),
    ]
}

fn signature<Output: JsonSchema>(name: &str, parameters: &[&str], about: &str, types: &mut SchemaGenerator) -> Value {
    json!({ "name": name, "description": about, "parameters": parameters, "result": types.subschema_for::<Output>() })
}

pub fn codes() -> Vec<Value> {
    let row =
        |code: &&code::Code| json!({ "name": code.name, "exitStatus": code.exit_status, "meaning": code.meaning });
    code::ALL.iter().map(row).collect()
}
