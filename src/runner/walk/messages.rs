//! What an author is told when the words of a step name no element, several, or one only loosely.

use super::lookup::Lookup;
use super::rewrite::{ORDINALS, narrowed};
use crate::grammar::{Narrowing, StepContext};
use crate::ir::Target;
use crate::page::find::{self, Finding, Found, Tier};
use crate::page::{Page, Purpose, roles};
use crate::runner::session::{Remark, Stop, stop};
use crate::source::{Candidate, code};
use crate::words::fold;

const MOST_TWINS: usize = 20;

impl Lookup<'_, '_, '_> {
    pub fn warn_of_weak_match(&mut self, target: &Target, page: &Page, found: &Found) {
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
            let element = find::describe(page, element);
            let message = format!("nothing is called just \"{words}\", so it is bound to {element}");
            let help = "if that is not what is meant, write the element's whole name";
            self.walker.walked.warnings.push(Remark::warning(code::LOOSE_MATCH, &self.step.origin, message, help));
        }
    }

    pub fn ambiguous(&self, target: &Target, page: &Page, hits: &[usize]) -> Stop {
        let sentence = self.step.origin.sentence.trim_end_matches('.');
        let data_names: Vec<String> = self.session.data().map(|(name, _)| name.to_owned()).collect();
        let context = StepContext {
            config: Some(&self.walker.job.config.journeys),
            data_names: &data_names,
            ..StepContext::default()
        };
        let written = target.name.as_ref().map(|name| self.session.values.expand(name)).unwrap_or_default();
        let places = find::distinguish(page, hits);
        let choices = hits.iter().zip(&places).zip(ORDINALS).zip(0..).map(|(((&at, place), ordinal), nth)| {
            let (element, whole) = (find::describe(page, at), page[at].caption());
            let is_own_name = hits.iter().filter(|&&other| page[other].caption() == whole).count() == 1;
            let name = (is_own_name && fold(whole) != fold(&written)).then_some(Narrowing::Name(whole));
            let ways = [name, place.as_deref().map(Narrowing::Place), Some(Narrowing::Nth(nth))];
            let rewrite = ways.into_iter().flatten().find_map(|by| narrowed(sentence, target, by, &context));
            let rewrite = rewrite.unwrap_or_else(|| format!("say that it is the {ordinal} one"));
            let place = place.as_ref().map_or(String::new(), |place| format!(" {place}"));
            format!("\n- {element}{place}: {rewrite}")
        });
        let message =
            format!("{} matches {} elements on {}", words_of(target), hits.len(), self.session.values.route(&page.url));
        let help = format!("say which one:{}", choices.collect::<String>());
        offering(
            stop(code::MAPPING_BLOCKED, self.step, message, help),
            find::candidates(page, &hits[..hits.len().min(MOST_TWINS)]),
        )
    }

    pub fn missing(&self, target: &Target, page: &Page, finding: &Finding) -> Stop {
        let code = if self.step.primitive.is_check() { code::VERIFY_FAILED } else { code::MAPPING_BLOCKED };
        if let Some(error) = self.walker.listing_error.as_ref().filter(|_| page.nodes.is_empty()) {
            let message = format!("the page cannot be read: {}", error.lines().next().unwrap_or_default());
            let help = "check that it ends loading and does not keep reloading; if it does end, please report this";
            return stop(code::MAPPING_BLOCKED, self.step, message, help);
        }
        let route = self.session.values.route(&page.url);
        if let Finding::NoScope(scope) = finding {
            let help = "check the words of the scope, and that the steps before this one bring it onto the page";
            let near = find::candidates(page, &find::near_sentence(page, &words_of(scope), true));
            return offering(stop(code, self.step, format!("{} is not on {route}", words_of(scope)), help), near);
        }
        let name = target.name.as_ref().map(|name| self.session.values.expand(name)).unwrap_or_default();
        let near = find::candidates(page, &find::near_names(page, &name, self.slot.purpose, target.stated_role()));
        let help = match self.slot.purpose {
            Purpose::Visit => {
                "add the page under `pages` in journeys.config.yml, or give its path: Go to /path".to_owned()
            }
            _ if page.url == "about:blank" => "open a page first: Go to /path".to_owned(),
            _ if near.is_empty() => "check that the steps before this one lead to the right page".to_owned(),
            _ => format!("the page has {}", Candidate::list(&near)),
        };
        let place = target.within.as_deref().map_or(String::new(), |scope| format!(" at {}", words_of(scope)));
        offering(stop(code, self.step, format!("{}{place} is not on {route}", words_of(target)), help), near)
    }

    pub fn cannot_open(&self, target: &Target, page: &Page, opener: usize) -> Stop {
        let opener = find::describe(page, opener);
        let message = format!("{} is not shown, and a click on {opener} does not simply open it", words_of(target));
        stop(code::MAPPING_BLOCKED, self.step, message, format!("if that click is meant, add a step: Click {opener}"))
    }

    pub fn no_locator(&self, page: &Page, element: usize) -> Stop {
        let message =
            format!("no locator that the selector policy allows finds just {}", find::describe(page, element));
        let help = "name its row or section, give it an accessible name or a test id, or add a hint such as (selector=\"#id\")";
        stop(code::MAPPING_BLOCKED, self.step, message, help)
    }
}

fn offering(mut stop: Stop, candidates: Vec<Candidate>) -> Stop {
    if let Stop::At(remark) = &mut stop {
        remark.candidates = candidates;
    }
    stop
}

fn words_of(target: &Target) -> String {
    let noun = target.noun.as_deref().or(target.stated_role());
    match (&target.name, noun) {
        (Some(name), Some(noun)) => format!("the \"{name}\" {noun}"),
        (Some(name), None) => format!("\"{name}\""),
        (None, noun) => format!("the {}", noun.unwrap_or("element")),
    }
}
