//! The summary of `record`.

use super::Style;
use crate::command::Outcome;
use crate::command::record::Record;
use crate::source::count;

pub fn summary(outcome: &Outcome<Record>, style: Style) -> String {
    let Record { file, steps, files, implementation, .. } = &outcome.details;
    let Some(file) = file else { return "Nothing was recorded.\n".to_owned() };
    let label = |word: &str| style.good(&format!("{word:>14}"));
    let mut text = format!("{} {}  {}\n", label("recorded"), count(steps.len(), "step"), style.dim(file));
    text.extend(steps.iter().map(|step| format!("{:>16} {}\n", "-", step.replace(char::is_control, " "))));
    text.extend(files.iter().map(|file| format!("{} {file}\n", label("copied"))));
    match implementation {
        Some(details) => {
            text + &super::implement::summary(
                &Outcome::new(details.clone(), outcome.journeys.clone(), Vec::new()),
                style,
            )
        }
        None => {
            let ids: Vec<&str> = outcome.journeys.iter().map(|journey| journey.id.as_str()).collect();
            text + &format!("To make its test, run `npx artk-autogen implement --journey {}`.\n", ids.join(","))
        }
    }
}
