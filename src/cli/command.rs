//! The commands, and which workflow each one runs.

use clap::{Parser, Subcommand};

use super::Printer;
use crate::host::Session;

/// Compiles plain-English Journeys into Playwright tests, proves them in a browser, and heals them safely.
#[derive(Parser)]
#[command(name = "artk-autogen", version, arg_required_else_help = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON document
    #[arg(long, global = true)]
    json: bool,
    /// Print errors only
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

#[derive(Subcommand)]
pub enum Command {
    // Set-up
    /// Set up this repository; nothing that is there is overwritten
    #[command(
        alias = "install",
        after_help = "Examples:\n  artk-autogen init\n  artk-autogen init --root apps/web --base-url http://localhost:3000"
    )]
    Init(crate::workflow::init::InitOptions),
    /// Refresh the files that init added, or take over an instance of the TypeScript tool
    #[command(after_help = "Examples:\n  artk-autogen upgrade --dry-run\n  artk-autogen upgrade")]
    Upgrade(crate::workflow::upgrade::UpgradeOptions),

    // Journeys
    /// Turn Journeys into passing tests: ground them in a browser, generate, validate and verify
    #[command(after_help = super::implement::EXAMPLES)]
    Implement(crate::workflow::implement::ImplementOptions),
    /// Generate specs and modules from Journeys, offline
    #[command(visible_alias = "generate", after_help = super::generate::EXAMPLES)]
    Gen(super::generate::Arguments),
    /// Show how a step sentence is read
    #[command(
        after_help = "Examples:\n  artk-autogen explain 'Click \"Save\" in the dialog'\n  artk-autogen explain --json 'The table has 3 rows'"
    )]
    Explain(crate::workflow::explain::ExplainOptions),
    // Checking
    /// Check Journeys and their code without a browser, or lint any Playwright files
    #[command(after_help = super::validate::EXAMPLES)]
    Validate(super::validate::Arguments),
    /// Run Journeys' tests, and say why any failed
    #[command(after_help = "Examples:
  artk-autogen verify --base-url http://localhost:3000
  artk-autogen verify --journey JRN-0001 --heal
  artk-autogen verify --mode max --quarantine
  artk-autogen verify --changed origin/main --shard 1/3")]
    Verify(Box<crate::workflow::verify::VerifyOptions>),
    /// Write one HTML page of the latest results, joining those of shards
    #[command(after_help = "Examples:
  artk-autogen report
  artk-autogen report shard-1 shard-2 --output results.html --check")]
    Report(crate::workflow::report::ReportOptions),

    // Upkeep
    /// Work with the selector catalog
    #[command(subcommand)]
    Catalog(super::catalog::Command),
    /// List the Journeys that a changed file, a module or a git range touches
    #[command(after_help = super::impact::EXAMPLES)]
    Impact(crate::workflow::impact::ImpactOptions),
    // Gherkin
    /// Check feature files, import them as Journeys, or generate cucumber-js code from them
    #[command(subcommand)]
    Gherkin(super::gherkin::GherkinCommand),

    // Azure DevOps
    /// From Azure DevOps work items to test cases, Gherkin and Journeys; nothing is written without consent
    #[command(subcommand, after_help = "The token is read from AZURE_DEVOPS_EXT_PAT, or else SYSTEM_ACCESSTOKEN.")]
    Ado(super::ado::AdoCommand),
}

#[allow(unused_variables)]
pub fn run(command: Command, session: &Session, printer: &Printer) -> u8 {
    match command {
        // Set-up
        Command::Init(options) => {
            printer.finish(crate::workflow::init::run(&options, session), super::instance::init_summary)
        }
        Command::Upgrade(options) => {
            printer.finish(crate::workflow::upgrade::run(&options, session), super::instance::upgrade_summary)
        }

        // Journeys
        Command::Implement(options) => {
            printer.finish(crate::workflow::implement::run(&options, session), super::implement::summary)
        }
        Command::Gen(arguments) => super::generate::run(&arguments, session, printer),
        Command::Explain(options) => {
            printer.finish(crate::workflow::explain::run(&options, session), super::explain::summary)
        }

        // Checking
        Command::Validate(arguments) => super::validate::run(&arguments, session, printer),
        Command::Verify(options) => super::verify::run(&options, session, printer),
        Command::Report(options) => {
            printer.finish(crate::workflow::report::run(&options, session), super::verify::report_summary)
        }
        // Upkeep
        Command::Catalog(command) => super::catalog::run(command, session, printer),
        Command::Impact(options) => {
            printer.finish(crate::workflow::impact::run(&options, session), super::impact::summary)
        }

        // Gherkin

        // Azure DevOps
        Command::Gherkin(command) => super::gherkin::run(command, session, printer),
        Command::Ado(command) => super::ado::run(command, session, printer),
    }
}
