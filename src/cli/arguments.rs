//! The commands, and which workflow each one runs.

use clap::{Parser, Subcommand};

use super::{
    Printer, ado, catalog, examples, explain, generate, gherkin, impact, implement, instance, look, record, validate,
    verify,
};
use crate::command;
use crate::host::Session;
use crate::workspace::COMMON_OPTIONS;

/// Compiles plain-English Journeys into Playwright tests, proves them in a browser, and heals them safely.
#[derive(Parser)]
#[command(name = "artk-autogen", version, arg_required_else_help = true, after_help = examples::OVERVIEW)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON document
    #[arg(long, global = true, help_heading = COMMON_OPTIONS, display_order = 100)]
    json: bool,
    /// Print errors only
    #[arg(short, long, global = true, help_heading = COMMON_OPTIONS, display_order = 101)]
    pub quiet: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Set up this repository; nothing that is there is overwritten
    #[command(after_help = examples::INIT)]
    Init(command::init::InitOptions),
    /// Do a task in a browser, and get a Journey and its test
    #[command(after_help = examples::RECORD)]
    Record(command::record::RecordOptions),
    /// List a live page as a Journey would name it
    #[command(after_help = examples::LOOK)]
    Look(command::look::LookOptions),
    /// Turn Journeys into passing tests: ground them in a browser, generate, validate and verify
    #[command(after_help = examples::IMPLEMENT)]
    Implement(implement::Arguments),
    /// Generate specs and modules from Journeys, offline
    #[command(visible_alias = "generate", after_help = examples::GEN)]
    Gen(generate::Arguments),
    /// Check Journeys and their code without a browser, or lint any Playwright files
    #[command(after_help = examples::VALIDATE)]
    Validate(validate::Arguments),
    /// Run Journeys' tests, say why any failed, and heal them if asked
    #[command(after_help = examples::VERIFY)]
    Verify(Box<command::verify::VerifyOptions>),
    /// Write one HTML page of the latest results, joining those of shards
    #[command(after_help = examples::REPORT)]
    Report(command::report::ReportOptions),
    /// Show how a step sentence is read
    #[command(after_help = examples::EXPLAIN)]
    Explain(command::explain::ExplainOptions),
    /// List the Journeys that a changed file, a module or a git range touches
    #[command(after_help = examples::IMPACT)]
    Impact(command::impact::ImpactOptions),
    /// Scan an app's source into the selector catalog
    #[command(subcommand, after_help = examples::CATALOG_GENERATE)]
    Catalog(catalog::CatalogCommand),
    /// Check feature files, import them as Journeys, or generate cucumber-js code from them
    #[command(subcommand, after_help = examples::GHERKIN)]
    Gherkin(gherkin::GherkinCommand),
    /// Turn Azure DevOps work items into test cases, Gherkin and Journeys; nothing is written without consent
    #[command(subcommand, after_help = examples::ADO)]
    Ado(ado::AdoCommand),
    /// Serve an editor: the language server for Journeys, on standard input and output
    #[command(after_help = examples::LSP)]
    Lsp(crate::lsp::LspOptions),
    /// Refresh the files that init added, and keep your edits
    #[command(after_help = examples::UPGRADE)]
    Upgrade(command::upgrade::UpgradeOptions),
}

pub fn run(command: Command, session: &Session, printer: &Printer) -> u8 {
    match command {
        Command::Init(options) => printer.finish(command::init::run(&options, session), instance::init_summary),
        Command::Implement(arguments) => implement::run(&arguments, session, printer),
        Command::Record(options) => printer.finish(command::record::run(&options, session), record::summary),
        Command::Look(options) => printer.finish(command::look::run(&options, session), look::summary),
        Command::Gen(arguments) => generate::run(&arguments, session, printer),
        Command::Validate(arguments) => validate::run(&arguments, session, printer),
        Command::Verify(options) => printer.finish(command::verify::run(&options, session), verify::summary),
        Command::Report(options) => printer.finish(command::report::run(&options, session), verify::report_summary),
        Command::Explain(options) => printer.finish(command::explain::run(&options, session), explain::summary),
        Command::Impact(options) => printer.finish(command::impact::run(&options, session), impact::summary),
        Command::Catalog(command) => catalog::run(command, session, printer),
        Command::Gherkin(command) => gherkin::run(command, session, printer),
        Command::Ado(command) => ado::run(command, session, printer),
        Command::Lsp(options) => crate::lsp::run(&options, session).unwrap_or_else(|error| printer.failure(error)),
        Command::Upgrade(options) => {
            printer.finish(command::upgrade::run(&options, session), instance::upgrade_summary)
        }
    }
}
