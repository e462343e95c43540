//! The flag that only the command line of `implement` has, and what it prints.

use super::{Printer, Style};
use crate::command::implement::{self, Implement, ImplementOptions, News, ShownReading};
use crate::command::{JourneyStatus, Outcome};
use crate::host::Session;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    options: ImplementOptions,
    /// Keep the browser at a step that stops, and go on when the Journey is saved
    #[arg(short, long)]
    watch: bool,
}

pub fn run(Arguments { options, watch }: &Arguments, session: &Session, printer: &Printer) -> u8 {
    // What reads JSON is a program, even in a terminal.
    let session = &Session { interactive: session.interactive && !printer.json, ..session.clone() };
    if !watch {
        return printer.finish(implement::run(options, session), summary);
    }
    let watched = implement::watch(options, session, |news| {
        match news {
            News::Stop(stop) => printer.finish(Ok(stop), |_, _| String::new()),
            News::End(result) => printer.finish(result, summary),
        };
    });
    watched.map_or_else(|error| printer.finish(Err(error), summary), |()| 0)
}

pub fn summary(outcome: &Outcome<Implement>, style: Style) -> String {
    let Implement { specs, locators, repeats, screenshots, flows, readings, .. } = &outcome.details;
    let mut text = String::new();
    for (name, steps) in flows {
        text += &format!("{} the flow {name}, now in journeys.config.yml\n", style.good(&format!("{:>14}", "found")));
        text.extend(steps.iter().map(|step| format!("{:>16} {step}\n", "-")));
    }
    for of_file in readings.chunk_by(|one, next| one.file == next.file) {
        text += &format!("{} {}\n", style.good(&format!("{:>14}", "read")), of_file[0].file);
        for ShownReading { line, sentence, read_as, .. } in of_file {
            text += &format!("{} {sentence}\n", style.dim(&format!("{:>14}", format!("line {line}"))));
            text.extend(read_as.iter().map(|plain| format!("{:>16} {plain}\n", "=")));
        }
    }
    for journey in outcome.journeys.iter().filter(|journey| journey.status == JourneyStatus::Implemented) {
        let spec = specs.get(&journey.id).unwrap_or(&journey.file);
        text += &format!("{} {}  {}\n", style.good(&format!("{:>14}", "implemented")), journey.id, style.dim(spec));
    }
    text += &super::verify::list_not_passed(&outcome.journeys, style);
    for (id, file) in screenshots {
        text += &format!("{:>14} {id}  {}\n", "screenshot", style.dim(file));
    }
    text += &format!("{} of {} implemented", specs.len(), outcome.journeys.len());
    if !specs.is_empty() {
        let (all, by_meaning): (usize, usize) =
            (locators.values().sum(), ["role", "label"].iter().filter_map(|kind| locators.get(*kind)).sum());
        text +=
            &format!(", each passing {}", if *repeats == 1 { "once".to_owned() } else { format!("{repeats} times") });
        text += &format!(". {by_meaning} of the catalog's {all} locators are by role or label");
    }
    text + ".\n"
}
