//! What an author is told when the words of a step name no element, several, or one only loosely.

use super::Remark;
use super::walker::{Stop, Walker, stop};
use crate::ir::{Step, Target};
use crate::locate::find::{self, Finding, Found, Tier};
use crate::locate::page::Page;
use crate::locate::words::fold;
use crate::locate::{Purpose, Slot, roles};
use crate::source::{Severity, code};

impl Walker<'_> {
    pub fn warn_of_weak_match(&mut self, step: &Step, target: &Target, page: &Page, found: &Found) {
        // "The search box" never claimed to give a name. "The title field" did, if all it has is being the only one.
        let is_guess =
            found.tier == Tier::Sole && target.name.as_ref().is_some_and(|name| name.to_string() != "search");
        let is_plain_noun = roles::is_description(target) && roles::names_field(target) && !is_guess;
        let scopes = found.scopes.iter().filter(|scope| scope.tier == Tier::Words);
        let scopes = scopes.filter_map(|scope| Some((scope.words.as_ref()?, scope.anchor.unwrap_or(scope.container))));
        let own = target
            .name
            .as_ref()
            .filter(|_| found.tier >= Tier::Words && !found.is_place && !is_plain_noun)
            .map(|words| (words, found.element()));
        for (words, element) in own.into_iter().chain(scopes) {
            self.walked.warnings.push(Remark {
                code: code::LOOSE_MATCH,
                severity: Severity::Warning,
                origin: step.origin.clone(),
                message: format!(
                    "nothing is called just \"{words}\", so it is bound to {}",
                    find::describe(page, element)
                ),
                help: "if that is not what is meant, write the element's whole name".to_owned(),
            });
        }
    }

    pub fn ambiguous(&self, step: &Step, target: &Target, page: &Page, hits: &[usize]) -> Stop {
        const MOST: usize = 5;
        let sentence = step.origin.sentence.trim_end_matches('.');
        let ordinals = ["first", "second", "third", "fourth", "fifth"];
        let places = find::distinguish(page, hits);
        let choices = hits.iter().zip(&places).zip(ordinals).take(MOST).map(|((&at, place), ordinal)| {
            let element = find::describe(page, at);
            let (written, whole) =
                (target.name.as_ref().map(ToString::to_string).unwrap_or_default(), page[at].caption());
            let is_own_name = hits.iter().filter(|&&other| page[other].caption() == whole).count() == 1;
            let renamed =
                |words: &str| sentence.replacen(&format!("\"{written}\""), &written, 1).replacen(&written, words, 1);
            let rewrite = match place {
                _ if is_own_name && !written.is_empty() && fold(whole) != fold(&written) => {
                    renamed(&format!("\"{whole}\""))
                }
                Some(place) => super::rewrite::with_place(sentence, target, place, &self.job.config.journeys),
                None if written.is_empty() => format!("say that it is the {ordinal} one"),
                None => renamed(&format!("the {ordinal} \"{written}\"")).replace("the the ", "the "),
            };
            format!(
                "\n- {}: {rewrite}",
                [Some(element), place.clone()].into_iter().flatten().collect::<Vec<_>>().join(" ")
            )
        });
        let message =
            format!("{} matches {} elements on {}", words_of(target), hits.len(), self.values.route(&page.url));
        stop(code::MAPPING_BLOCKED, step, message, format!("say which one:{}", choices.collect::<String>()))
    }

    pub fn missing(&self, step: &Step, slot: &Slot, target: &Target, page: &Page, finding: &Finding) -> Stop {
        let code = if step.primitive.is_check() { code::VERIFY_FAILED } else { code::MAPPING_BLOCKED };
        if let Some(error) = self.listing_error.as_ref().filter(|_| page.nodes.is_empty()) {
            let message = format!("the page cannot be read: {}", error.lines().next().unwrap_or_default());
            let help = "check that it ends loading and does not keep reloading; if it does end, please report this";
            return stop(code::MAPPING_BLOCKED, step, message, help.to_owned());
        }
        let route = self.values.route(&page.url);
        if let Finding::NoScope(scope) = finding {
            let help = "check the words of the scope, and that the steps before this one bring it onto the page";
            return stop(code, step, format!("{} is not on {route}", words_of(scope)), help.to_owned());
        }
        let name = target.name.as_ref().map(|name| self.values.expand(name)).unwrap_or_default();
        let near = find::near_names(page, &name, slot.purpose, target.stated_role());
        let help = match slot.purpose {
            Purpose::Visit => {
                "add the page under `pages` in journeys.config.yml, or give its path: Go to /path".to_owned()
            }
            _ if page.url == "about:blank" => "open a page first: Go to /path".to_owned(),
            _ if near.is_empty() => "check that the steps before this one lead to the right page".to_owned(),
            _ => format!("the page has {}", near.join(", ")),
        };
        let place = target.within.as_deref().map_or(String::new(), |scope| format!(" at {}", words_of(scope)));
        stop(code, step, format!("{}{place} is not on {route}", words_of(target)), help)
    }
}

pub fn no_locator(step: &Step, page: &Page, element: usize) -> Stop {
    let message = format!("no locator that the selector policy allows finds just {}", find::describe(page, element));
    let help =
        "name its row or section, give it an accessible name or a test id, or add a hint such as (selector=\"#id\")";
    stop(code::MAPPING_BLOCKED, step, message, help.to_owned())
}

fn words_of(target: &Target) -> String {
    let noun = target.noun.as_deref().or(target.stated_role());
    match (&target.name, noun) {
        (Some(name), Some(noun)) => format!("the \"{name}\" {noun}"),
        (Some(name), None) => format!("\"{name}\""),
        (None, noun) => format!("the {}", noun.unwrap_or("element")),
    }
}
