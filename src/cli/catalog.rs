//! The `catalog` commands, and what they print.

use clap::Subcommand;

use super::{Printer, Style, examples};
use crate::command::Outcome;
use crate::command::catalog::{self, GenerateCatalog, GenerateCatalogOptions};
use crate::host::Session;

#[derive(Subcommand)]
pub enum CatalogCommand {
    /// Note the test ids, routes and locators of an app's source in the selector catalog
    #[command(after_help = examples::CATALOG_GENERATE)]
    Generate(GenerateCatalogOptions),
}

pub fn run(CatalogCommand::Generate(options): CatalogCommand, session: &Session, printer: &Printer) -> u8 {
    printer.finish(catalog::run(&options, session), summary)
}

fn summary(outcome: &Outcome<GenerateCatalog>, style: Style) -> String {
    let GenerateCatalog { catalog_file, changed, files_scanned, test_ids, routes, locators } = &outcome.details;
    let verb = if *changed { style.good("updated") } else { style.dim("unchanged") };
    let rows = [("files read", files_scanned), ("test ids", test_ids), ("routes", routes), ("locators", locators)];
    let rows = rows.map(|(label, count)| format!("  {label:<12}{count}\n"));
    format!("{verb} {catalog_file}\n{}", rows.concat())
}
