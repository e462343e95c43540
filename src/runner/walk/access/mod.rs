//! Finding out how an app logs in or out. Each step that is found is put in words and walked as a flow's step would be,
//! so the flow that results has run once as it is written.

mod log_in;
mod log_out;

use std::time::{Duration, Instant};

use super::Job;
use super::walker::Walker;
use crate::compile::{Errand, emit};
use crate::grammar::{self, StepContext};
use crate::ir::{Flow, Locator, Origin, Step, Text};
use crate::page::Page;
use crate::page::access::{self, Phrase, Reader};
use crate::page::find::{Search, describe};
use crate::runner::Context;
use crate::runner::session::{self, Opening, Remark, Session};
use crate::source::code::{self, Code};
use crate::source::{Diagnostic, Severity};
use crate::words::capitalized;

/// How long a page that is at rest may take to show what need not come at all.
const MOMENT: Duration = Duration::from_millis(700);
const PAUSE: Duration = Duration::from_millis(100);
/// These stay legible on a page even if a password is the same, as it often is in a test.
const LEGIBLE: &str = "password {{actor.username}} {{actor.email}} {{actor.name}}";

/// Why no flow was found.
pub struct Miss {
    pub remark: Remark,
    /// Another actor, or another Journey's way of logging in, may yet find it.
    pub is_of_errand: bool,
}

type Tried<T> = Result<T, Box<Miss>>;

struct Scout<'a> {
    session: Session<'a>,
    job: &'a Job<'a>,
    errand: &'a Errand,
    /// The flow so far.
    steps: Vec<String>,
}

/// A control, on the page that shows it.
struct Shown {
    page: Page,
    at: usize,
    /// The menu that was opened for it.
    menu: Option<Opened>,
}

struct Opened {
    sentence: String,
    phrase: Phrase,
    /// The page before that, and the menu's control on it.
    closed: Page,
    opener: usize,
}

/// The sentences of the errand's flow. The job's one plan is the errand's lead.
pub fn find_flow(context: &Context, job: &Job, errand: &Errand) -> Result<Tried<Vec<String>>, Diagnostic> {
    let opening = Opening { config: job.config, flows: job.flows, plans: job.plans, headed: job.headed };
    let mut found = session::open(context, &opening, |session, _| {
        let mut scout = Scout { session, job, errand, steps: Vec::new() };
        scout.session.dismiss_banners();
        let result = if errand.flow == Flow::LOGIN { scout.log_in() } else { scout.log_out() };
        let secrets = scout.session.close().secrets;
        result.map(|()| scout.steps).map_err(|mut miss| {
            (miss.remark.message, miss.remark.help) =
                (secrets.scrub(&miss.remark.message), secrets.scrub(&miss.remark.help));
            miss.remark.candidates.clear();
            miss
        })
    })?;
    Ok(found.remove(0))
}

impl Scout<'_> {
    /// Walks sentences that may not stay in the flow.
    fn attempt(&mut self, sentences: &[&str]) -> Tried<()> {
        let mut flow = Flow::default();
        for &sentence in sentences {
            let origin = Origin { sentence: sentence.to_owned(), ..self.errand.origin.clone() };
            // No stored binding has such a key.
            let key = format!("{sentence} (trial)");
            let step = |primitive| Step { key: key.clone(), ..Step::new(primitive, origin.clone()) };
            flow.steps.extend(grammar::read(sentence, &StepContext::default()).into_iter().map(step));
        }
        let mut walker = Walker::new(self.job, &self.errand.lead);
        let operations = emit::lower_flow(self.errand.flow, &flow, self.job.catalog);
        let result = operations.iter().try_for_each(|operation| self.session.step(operation, &mut walker));
        result.map_err(|remark| match remark.code {
            code if code == code::ENV_UNREACHABLE || code == code::SETUP => {
                self.miss(code, remark.message, &remark.help)
            }
            _ => self.not_found(format!("`{}` was tried, and {}", remark.origin.sentence, remark.message)),
        })
    }

    fn take(&mut self, sentence: String) -> Tried<()> {
        self.attempt(&[&sentence])?;
        self.steps.push(sentence);
        Ok(())
    }

    /// A page that cannot be listed, as while it is being replaced, is empty.
    fn look(&mut self) -> Page {
        self.session.values.sentence = Text::parse(LEGIBLE);
        self.session.ask().settle(true).and_then(|_| self.session.ask().list(&Locator::default())).unwrap_or_default()
    }

    /// The first page that fits, or the last one seen.
    fn look_until(&mut self, limit: Duration, fits: impl Fn(&Page) -> bool) -> Page {
        let mut page = self.look();
        let began = Instant::now();
        while (page.nodes.is_empty() || !fits(&page)) && began.elapsed() < limit {
            std::thread::sleep(PAUSE);
            page = self.look();
        }
        page
    }

    fn patience(&self) -> Duration {
        Duration::from_millis(self.job.config.settings.verify.action_timeout.into())
    }

    fn phrase(&self, page: &Page, at: usize, description: &str, reader: Reader) -> Option<Phrase> {
        let aliases = &self.job.config.journeys.glossary.label_aliases;
        access::phrase(&Search { page, values: &self.session.values, aliases }, at, description, reader)
    }

    /// Words for an element that hold for every actor.
    fn words(&self, page: &Page, at: usize, description: &str, reader: Reader) -> Tried<String> {
        let phrase = self.phrase(page, at, description, reader).filter(|phrase| phrase.is_general);
        phrase.map(|phrase| phrase.words).ok_or_else(|| {
            self.not_found(format!(
                "no words name just {} on {}, for every actor",
                describe(page, at),
                self.route(page)
            ))
        })
    }

    /// Finds a control on the page or in one of its menus, which it leaves open.
    fn show(&mut self, page: Page, reader: Reader, find: impl Fn(&Page) -> Option<usize>) -> Option<Shown> {
        if let Some(at) = find(&page) {
            return Some(Shown { page, at, menu: None });
        }
        for menu in access::menus(&page, &self.session.values) {
            let Some(phrase) = self.phrase(&page, menu.opener, "account menu", reader) else { continue };
            let sentence = format!("{} {}", if menu.by_hover { "Hover over" } else { "Click" }, phrase.words);
            if self.attempt(&[&sentence]).is_err() {
                continue;
            }
            let open = self.look_until(MOMENT, |open| find(open).is_some());
            if open.url != page.url {
                self.attempt(&["Go back"]).ok()?;
            } else if let Some(at) = find(&open) {
                let menu = Opened { sentence, phrase, closed: page, opener: menu.opener };
                return Some(Shown { page: open, at, menu: Some(menu) });
            } else {
                self.close(&sentence, &page);
            }
        }
        None
    }

    /// Returns the sentences that closed the menu.
    fn close(&mut self, opening: &str, closed: &Page) -> Vec<String> {
        let controls = |page: &Page| page.nodes.iter().filter(|node| node.is_control() && !node.hidden).count();
        let is_closed = |page: &Page| controls(page) <= controls(closed);
        let mut ways = ["Press Escape", opening].into_iter().filter(|_| opening.starts_with("Click"));
        let way = ways.find(|way| self.attempt(&[way]).is_ok() && is_closed(&self.look_until(MOMENT, is_closed)));
        way.map(str::to_owned).into_iter().collect()
    }

    /// Adds the check that a control is there. A menu around it is opened for that, and closed again.
    fn expect(&mut self, shown: &Shown, description: &str, reader: Reader) -> Tried<()> {
        let words = self.words(&shown.page, shown.at, description, reader)?;
        self.steps.extend(shown.menu.iter().map(|menu| menu.sentence.clone()));
        self.take(is_visible(&words))?;
        let closing = shown.menu.as_ref().map(|menu| self.close(&menu.sentence, &menu.closed));
        self.steps.extend(closing.into_iter().flatten());
        Ok(())
    }

    fn route(&self, page: &Page) -> String {
        self.session.values.route(&page.url)
    }

    /// A page's route and what it says first, for a message.
    fn summary(&self, page: &Page) -> String {
        let heading = page.nodes.iter().find(|node| node.role == "heading" && !node.hidden).map(|node| &node.text);
        match heading.unwrap_or(&page.text) {
            text if text.is_empty() => self.route(page),
            text => format!("{} (\"{}\")", self.route(page), shortened(text)),
        }
    }

    fn variable(&self, field: &str) -> String {
        format!("ARTK_ACTOR_{}_{field}", crate::page::Values::variable_name(&self.errand.actor))
    }

    fn miss(&self, code: &'static Code, message: String, help: &str) -> Box<Miss> {
        let remark = Remark { severity: Severity::Error, ..Remark::warning(code, &self.errand.origin, message, help) };
        Box::new(Miss { remark, is_of_errand: code == code::SETUP })
    }

    fn not_found(&self, cause: String) -> Box<Miss> {
        self.not_found_or(cause, "")
    }

    /// `remedy` is one besides writing the flow, and ends in "or".
    fn not_found_or(&self, cause: String, remedy: &str) -> Box<Miss> {
        let (flow, way) = (self.errand.flow, if self.errand.flow == Flow::LOGIN { "in" } else { "out" });
        let steps: String =
            self.steps.iter().map(String::as_str).chain(["…"]).map(|step| format!("\n    - {step}")).collect();
        let help = format!("{remedy}write the steps in journeys.config.yml:\nflows:\n  {flow}:{steps}");
        self.miss(code::MAPPING_BLOCKED, format!("no way to log {way} was found: {cause}"), &help)
    }
}

fn is_visible(words: &str) -> String {
    format!("{} is visible", capitalized(words))
}

fn shortened(text: &str) -> String {
    const MOST: usize = 160;
    text.chars().take(MOST).chain(text.chars().nth(MOST).map(|_| '…')).collect()
}
