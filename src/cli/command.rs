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

    // Journeys
    /// Show how a step sentence is read
    #[command(
        after_help = "Examples:\n  artk-autogen explain 'Click \"Save\" in the dialog'\n  artk-autogen explain --json 'The table has 3 rows'"
    )]
    Explain(crate::workflow::explain::ExplainOptions),
    // Checking

    // Upkeep

    // Gherkin

    // Azure DevOps
}

#[allow(unused_variables)]
pub fn run(command: Command, session: &Session, printer: &Printer) -> u8 {
    match command {
        // Set-up

        // Journeys
        Command::Explain(options) => {
            printer.finish(crate::workflow::explain::run(&options, session), super::explain::summary)
        }
        // Checking

        // Upkeep

        // Gherkin

        // Azure DevOps
    }
}
