//! Walking Journeys in a real browser, to ground what is unbound or to heal what is broken.
//!
//! A temporary spec runs through the user's own Playwright config, and connects back over loopback.
//! We then send it the emitter's statements one step at a time, with the locators that we have just found.

mod browser;
mod failure;
mod ground;
mod heal;
mod known;
mod messages;
mod rewrite;
mod timing;
mod walker;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, RandomState};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::{Context, Request, Scratch};
use crate::catalog::{Catalog, Element, Repair};
use crate::compile::emit;
use crate::config::Config;
use crate::ir::{Flows, Origin, Plan};
use crate::page::Neighbours;
use crate::page::fingerprint::Fingerprints;
use crate::source::code::{self, Code};
use crate::source::{Diagnostic, Severity};
use browser::Browser;
use walker::Walker;

const OBSERVER: &str = concat!(include_str!("../js/page/accessibility.js"), include_str!("../js/page/observe.js"));
/// The script by which a green `verify` notes the controls of each page.
pub const NEIGHBOURS: &str =
    concat!(include_str!("../js/page/accessibility.js"), include_str!("../js/page/neighbours.js"));

pub struct Job<'a> {
    pub config: &'a Config,
    pub catalog: &'a Catalog,
    pub flows: &'a Flows,
    pub plans: &'a [&'a Plan],
    /// By Journey or flow.
    pub fingerprints: &'a BTreeMap<String, Fingerprints>,
    /// With it, the walk finds broken locators again by their fingerprints, and binds nothing by words.
    pub healing: Option<Healing<'a>>,
    pub headed: bool,
}

#[derive(Clone, Copy)]
pub struct Healing<'a> {
    pub neighbours: &'a Neighbours,
    /// The bindings, as owner and key, whose element may change. Any other keeps the old locator.
    pub healable: &'a BTreeSet<(String, String)>,
    pub may_relocate: bool,
    /// A replacement is only proposed: the walk stops before it, with the code [`code::HEALED`].
    pub dry_run: bool,
    /// Whether a page that was busy for only a moment counts as a race.
    pub any_race: bool,
    /// How long a step may take, where waiting longer is allowed.
    pub longest_wait_ms: Option<u32>,
}

/// What one Journey's walk learnt.
#[derive(Default)]
pub struct Walked {
    pub id: String,
    pub groundings: Vec<Grounding>,
    pub repairs: Vec<Repair>,
    /// Steps before which the page was still at work, and which might race with it.
    pub races: Vec<Repair>,
    pub fingerprints: BTreeMap<String, Fingerprints>,
    pub warnings: Vec<Remark>,
    /// Why it did not reach its end.
    pub stop: Option<Remark>,
    /// It stopped since an element is no longer there.
    pub lost_element: bool,
}

/// A new binding. Without an element, the step's check reads the whole page.
pub struct Grounding {
    pub owner: String,
    pub key: String,
    pub element: Option<NewElement>,
}

pub struct NewElement {
    pub module: String,
    pub name: String,
    pub element: Element,
    pub partial: bool,
}

/// A finding about one sentence.
#[derive(Clone, Debug)]
pub struct Remark {
    pub code: &'static Code,
    pub severity: Severity,
    pub origin: Origin,
    pub message: String,
    pub help: String,
}

impl Grounding {
    /// Words bind a target once, so a binding that is there already stays.
    pub fn add_to(&self, catalog: &mut Catalog) {
        use crate::catalog::Binding;
        if catalog.binding(&self.owner, &self.key).is_some() {
            return;
        }
        let binding = self.element.as_ref().map_or(Binding::WholePage, |new| {
            let id = catalog.add_element(&new.module, &new.name, new.element.clone());
            if new.partial { Binding::PartOf(id) } else { Binding::Element(id) }
        });
        catalog.bind(&self.owner, &self.key, binding);
    }
}

/// Walks each plan once. The results are in the order of the plans.
pub fn walk(context: &Context, job: &Job) -> Result<Vec<Walked>, Diagnostic> {
    let unusable = |error: std::io::Error| {
        Diagnostic::error(code::SETUP, format!("cannot listen on loopback for the browser: {error}"))
            .help("allow this process to open a local port")
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(unusable)?;
    let port = listener.set_nonblocking(true).and_then(|()| listener.local_addr()).map_err(unusable)?.port();
    let token = format!("{:x}{:x}", RandomState::new().hash_one(port), RandomState::new().hash_one(port));
    let scratch = Scratch::new(context.root)?;
    let request = Request {
        spec_files: vec![write_spec(&scratch, job)?],
        extra_env: vec![("ARTK_WALK".to_owned(), format!("{port} {token}"))],
        // Each step has its own time limit.
        test_timeout_ms: Some(0),
        headed: job.headed,
        ..Request::default()
    };

    let finished = AtomicBool::new(false);
    let (report, mut walked) = std::thread::scope(|threads| {
        let accepting = threads.spawn(|| {
            let mut walks = Vec::new();
            while !finished.load(Ordering::Relaxed) {
                match listener.accept() {
                    Ok((stream, _)) => walks.push(threads.spawn(|| serve(stream, &token, context, job))),
                    Err(_) => std::thread::sleep(Duration::from_millis(5)),
                }
            }
            walks.into_iter().filter_map(|walk| walk.join().ok().flatten()).collect::<Vec<Walked>>()
        });
        let report = super::run(context, &request, |_| {});
        finished.store(true, Ordering::Relaxed);
        (report, accepting.join().unwrap_or_default())
    });
    let report = report?;
    let in_order = job.plans.iter().map(|plan| {
        let at = walked.iter().position(|done| done.id == plan.id).ok_or_else(|| never_began(plan, &report))?;
        Ok(walked.swap_remove(at))
    });
    in_order.collect()
}

fn serve(stream: TcpStream, token: &str, context: &Context, job: &Job) -> Option<Walked> {
    let (browser, greeting) = Browser::greet(stream, &job.config.settings.selector_policy.test_id_attribute)?;
    let plan = job.plans.iter().find(|plan| plan.id == greeting.journey && greeting.token == token)?;
    let env = context.env.clone().into_iter().chain(greeting.env).collect();
    let context = &Context { env: &env, ..context.clone() };
    Some(Walker::new(context, job, plan, browser, greeting.run_id).walk())
}

fn never_began(plan: &Plan, report: &crate::verdict::Report) -> Diagnostic {
    let mut errors = report.errors.iter().chain(report.tests.iter().flat_map(|run| &run.errors));
    let cause = errors.next().map_or("Playwright gave no reason", |error| error.message.trim());
    Diagnostic::error(code::SETUP, format!("the browser never began {}", plan.id))
        .help(format!("check that `npx playwright test` can run in this project:\n{cause}"))
}

fn write_spec(scratch: &Scratch, job: &Job) -> Result<String, Diagnostic> {
    scratch.write("walk.cjs", include_str!("../js/walk.cjs"))?;
    scratch.write("observe.js", OBSERVER)?;
    let name = "walk.spec.ts";
    scratch.write(name, &emit::walk_spec(&scratch.relative(name), job.plans, job.flows, &job.config.settings))
}
