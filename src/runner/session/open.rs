//! Starting Playwright, and taking the call of each of its tests.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::json;

use super::Session;
use super::line::Line;
use crate::compile::emit;
use crate::config::Config;
use crate::host::fs;
use crate::ir::{Flows, Plan};
use crate::runner::{self, Context, Request, Scratch};
use crate::source::{Diagnostic, code, path};
use crate::verdict::Report;

const OBSERVER: &str = concat!(
    include_str!("../js/page/accessibility.js"),
    include_str!("../js/page/situation.js"),
    include_str!("../js/page/observe.js")
);
const EFFECTS: &str = concat!(
    include_str!("../js/page/accessibility.js"),
    include_str!("../js/page/causes.js"),
    include_str!("../js/page/changes.js")
);

pub struct Opening<'a> {
    pub config: &'a Config,
    pub flows: &'a Flows,
    /// Each gets a blank page, as its actor.
    pub plans: &'a [&'a Plan],
    pub headed: bool,
}

/// Hands a session for each plan to `user`, as many at once as there are workers, and returns what it made of each,
/// in the order of the plans. A page stays as it is for as long as `user` holds its session.
pub fn open<'a, T: Send>(
    context: &'a Context,
    opening: &'a Opening,
    user: impl Fn(Session<'a>, &'a Plan) -> T + Sync,
) -> Result<Vec<T>, Diagnostic> {
    let unusable = |error: std::io::Error| {
        Diagnostic::error(code::SETUP, format!("cannot listen on loopback for the browser: {error}"))
            .help("allow this process to open a local port")
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(unusable)?;
    let port = listener.set_nonblocking(true).and_then(|()| listener.local_addr()).map_err(unusable)?.port();
    let token = format!("{:x}{:x}", RandomState::new().hash_one(port), RandomState::new().hash_one(port));
    let scratch = Scratch::new(context.root)?;
    scratch.write("walk.cjs", include_str!("../js/walk.cjs"))?;
    scratch.write("observe.js", OBSERVER)?;
    scratch.write("effects.cjs", include_str!("../js/effects.cjs"))?;
    scratch.write("point.cjs", include_str!("../js/point.cjs"))?;
    scratch.write("effects.js", EFFECTS)?;
    if opening.headed {
        scratch.write("pointing.js", include_str!("../js/page/pointing.js"))?;
    }
    write_foundation(context, &scratch)?;
    let name = "walk.spec.ts";
    let lacks = |file: &str| !context.root.join(file).exists();
    let spec = emit::walk_spec(&scratch.relative(name), opening.plans, opening.flows, opening.config, lacks);
    let request = Request {
        spec_files: vec![scratch.write(name, &spec)?],
        extra_env: vec![
            ("ARTK_WALK".to_owned(), format!("{port} {token}")),
            // Without it, an older Playwright neither shows nor stops a service worker's requests.
            ("PW_EXPERIMENTAL_SERVICE_WORKER_NETWORK_EVENTS".to_owned(), "1".to_owned()),
        ],
        // Each step has its own time limit.
        test_timeout_ms: Some(0),
        headed: opening.headed,
        ..Request::default()
    };

    let serve = |stream: TcpStream| {
        let (line, greeting) = Line::greet(stream).filter(|(_, greeting)| greeting.token == token)?;
        let plan = *opening.plans.iter().find(|plan| plan.id == greeting.journey)?;
        Some((&plan.id, user(Session::new(context, opening, plan, line, greeting), plan)))
    };
    let finished = AtomicBool::new(false);
    let (report, mut results) = std::thread::scope(|threads| {
        let accepting = threads.spawn(|| {
            let mut served = Vec::new();
            while !finished.load(Ordering::Relaxed) {
                match listener.accept() {
                    Ok((stream, _)) => served.push(threads.spawn(|| serve(stream))),
                    Err(_) => std::thread::sleep(Duration::from_millis(5)),
                }
            }
            served.into_iter().filter_map(|one| one.join().ok().flatten()).collect::<BTreeMap<_, _>>()
        });
        let report = runner::run(context, &request, |_| {});
        finished.store(true, Ordering::Relaxed);
        (report, accepting.join().unwrap_or_default())
    });
    let report = report?;
    opening.plans.iter().map(|plan| results.remove(&plan.id).ok_or_else(|| never_began(plan, &report))).collect()
}

/// The project's own files may be edited, or from a release that covered no secret. One that is the same as ours is only
/// pointed to, so that Playwright compiles it once.
fn write_foundation(context: &Context, scratch: &Scratch) -> Result<(), Diagnostic> {
    let all = emit::foundation::placed(context.settings, emit::foundation::FILES.iter().copied());
    all.into_iter().try_for_each(|(module, own, text)| {
        let name = format!("foundation/{module}.ts");
        let is_same = fs::read(&context.root.join(&own)).is_ok_and(|bytes| bytes.as_deref() == Some(text.as_bytes()));
        let pointer = format!("export * from {};\n", json!(path::import_specifier(&scratch.relative(&name), &own)));
        scratch.write(&name, if is_same { &pointer } else { text }).map(drop)
    })
}

fn never_began(plan: &Plan, report: &Report) -> Diagnostic {
    let mut errors = report.errors.iter().chain(report.tests.iter().flat_map(|run| &run.errors));
    let cause = errors.next().map_or("Playwright gave no reason", |error| error.message.trim());
    Diagnostic::error(code::SETUP, format!("the browser never began {}", plan.id))
        .help(format!("check that `npx playwright test` can run in this project:\n{cause}"))
}
