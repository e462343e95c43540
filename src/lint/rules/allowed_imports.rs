//! A spec imports only Playwright, the fixtures, local files that exist, and the packages in
//! `validation.allowedImports`.

use super::prelude::*;
use crate::source::path;
use crate::ts::resolve::{is_code, is_relative};

pub(super) const RULE: Rule = Rule {
    name: "allowed-imports",
    reason: "A spec imports only Playwright, the fixtures, local files that exist, and the packages in \
        `validation.allowedImports`.",
    levels: STRUCTURE_ERROR,
    wrong: r#"import axios from "axios";"#,
    right: r#"import { expect } from "@playwright/test";"#,
    on: Kind::Module,
    check,
};

fn check(module: Node, cx: &mut Context) {
    for import in module.subtree().filter(|node| node.is_specifier() && node.linked_module().is_none()) {
        let specifier = import.text();
        if is_relative(specifier) {
            let is_data = path::file_name(specifier).ends_with(".json");
            if !is_data && (is_code(specifier) || cx.is_in_spec()) {
                cx.report(
                    import.span(),
                    format!("`{specifier}` does not exist"),
                    "correct the path, or run `artk-autogen gen` to write the modules",
                );
            }
        } else if cx.is_in_spec() && !is_allowed(specifier, cx) {
            let help = "move the code that needs it into a module, or list it in `validation.allowedImports`";
            cx.report(import.span(), format!("a spec may not import `{specifier}`"), help);
        }
    }
}

fn is_allowed(specifier: &str, cx: &Context) -> bool {
    let configured = cx.options.validation.allowed_imports.iter().map(|package| package.trim_end_matches("/*"));
    let mut packages =
        ["@playwright/test", "@artk/core"].into_iter().chain(cx.options.fixtures_import).chain(configured);
    packages.any(|package| specifier.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')))
}

#[test]
fn cases() {
    let case = Case::of(&RULE).with(&[("nav.ts", "")]);
    case.passes("import './nav.js'; import { test } from '@artk/core/fixtures'; import rows from './rows.json';");
    case.fails("import './gone.js';");
    case.fails("const fs = require('node:fs');");
}
