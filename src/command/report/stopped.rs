//! A walk of `implement` that stopped: each sentence at fault, with the page as it was and the names on it.

use std::fmt::{self, Formatter};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Entry;
use super::html::{Escaped, with_code};
use crate::source::{Candidate, Diagnostic};
use crate::verdict::{Verdict, VerdictStatus};
use crate::words::capitalized;
use crate::workspace::Project;
use crate::workspace::stopped_walk::{StoppedWalk, WalkStop};

/// Each walk takes the place of its Journey's result, unless the Journey has run since.
pub(super) fn add_walks(
    entries: &mut Vec<Entry>,
    project: &Project,
    files: &[String],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let read =
        |file: &String| project.source(file).and_then(|found| found.as_ref().map(StoppedWalk::parse).transpose());
    let stored = files.iter().filter(|file| file.ends_with(StoppedWalk::ENDING));
    let mut walks: Vec<_> =
        stored.filter_map(|file| read(file).map_err(|error| diagnostics.push(error)).ok()?).collect();
    walks.sort_by(|left, right| left.finished_at.cmp(&right.finished_at));
    for mut walk in walks {
        let is_own = |entry: &Entry| entry.verdict.journey_id == walk.journey_id;
        if entries.iter().any(|entry| is_own(entry) && entry.verdict.runs > 0 && entry.finished_at > walk.finished_at) {
            continue;
        }
        entries.retain(|entry| !is_own(entry));
        for stop in &mut walk.stops {
            stop.png = stop.screenshot.as_ref().and_then(|path| super::evidence_file(path, project, files));
        }
        let StoppedWalk { journey_id, title, file, finished_at, stops, .. } = walk;
        let reason = stops.first().map(|first| format!("`implement` stopped: {}", first.message));
        let verdict = Verdict { journey_id, title, file, status: VerdictStatus::NotRun, reason, ..Verdict::default() };
        entries.push(Entry { verdict, finished_at, screenshot: None, heal: None, stops });
    }
}

pub fn stops(out: &mut Formatter, entry: &Entry) -> fmt::Result {
    entry.stops.iter().try_for_each(|one| stop(out, one, &entry.verdict.file))
}

fn stop(out: &mut Formatter, stop: &WalkStop, journey_file: &str) -> fmt::Result {
    let file = if stop.file == journey_file { String::new() } else { format!("{}, ", stop.file) };
    let line = stop.line.map(|line| format!("line {line}")).unwrap_or_default();
    write!(out, "<section class=\"columns stop\"><div><ol class=\"steps\"><li class=\"bad\">")?;
    write!(out, "<span class=\"mark\" role=\"img\" aria-label=\"stopped\">✕</span>")?;
    write!(
        out,
        "<span>{}</span><span class=\"quiet\">{}{line}</span></li></ol>",
        Escaped(&stop.sentence),
        Escaped(&file)
    )?;
    write!(out, "<div class=\"finding\"><p>{}</p>", with_code(&capitalized(&stop.message)))?;
    let listed = format!("has {}", Candidate::list(&stop.candidates));
    for help in stop.help.iter().flat_map(|help| help.lines()).filter(|help| !help.ends_with(&listed)) {
        write!(out, "<p class=\"next\">{}</p>", with_code(&capitalized(help)))?;
    }
    stop.fix.iter().try_for_each(|fix| write!(out, "<p class=\"next\">Write: <ins>{}</ins></p>", Escaped(fix)))?;
    if stop.route.is_none() {
        write!(out, "<p class=\"next\">The walk did not get this far.</p>")?;
    }
    write!(out, "</div>")?;
    candidates(out, &stop.candidates)?;
    write!(out, "</div>")?;
    if let Some(png) = &stop.png {
        write!(out, "<figure><figcaption>{}</figcaption>", Escaped(stop.route.as_deref().unwrap_or_default()))?;
        let data = BASE64_STANDARD.encode(png);
        write!(out, "<img tabindex=\"0\" alt=\"The page at {line}\" src=\"data:image/png;base64,{data}\"></figure>")?;
    }
    writeln!(out, "</section>")
}

fn candidates(out: &mut Formatter, candidates: &[Candidate]) -> fmt::Result {
    if candidates.is_empty() {
        return Ok(());
    }
    write!(out, "<h3>Nearest on the page</h3><ul class=\"candidates\">")?;
    for Candidate { name, kind, place } in candidates {
        let (name, place) = (if name.is_empty() { "unnamed" } else { name }, place.as_deref().unwrap_or_default());
        write!(
            out,
            "<li><b>{}</b> <span class=\"quiet\">{} {}</span></li>",
            Escaped(name),
            Escaped(kind),
            Escaped(place)
        )?;
    }
    write!(out, "</ul>")
}
