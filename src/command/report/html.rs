//! The results as one page, with no script and nothing to fetch.

use std::fmt::{self, Display, Formatter};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Entry;
use crate::verdict::{Account, Evidence, Failure, StepResult, StepStatus, Verdict, VerdictStatus};
use crate::words::capitalized;
use crate::workspace::heal_log::{Attempt, Fix, HealLog};

const STYLE: &str = include_str!("page.css");
/// Pages under test write parts of this one, so nothing in it may run or load.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub struct Page<'a>(pub &'a [Entry]);

/// Text that stays text.
pub(super) struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '"' => out.write_str("&quot;"),
            _ => write!(out, "{letter}"),
        })
    }
}

impl Display for Page<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let passed = self.0.iter().filter(|entry| entry.verdict.passed()).count();
        let title = format!("{passed} of {} Journeys passed", self.0.len());
        writeln!(out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
        writeln!(out, r#"<meta http-equiv="Content-Security-Policy" content="{POLICY}">"#)?;
        writeln!(out, r#"<meta name="viewport" content="width=device-width, initial-scale=1">"#)?;
        writeln!(out, "<title>{title}</title>\n<style>\n{STYLE}</style>")?;
        writeln!(out, "<header><p class=\"eyebrow\">Journey results</p><h1>{title}</h1>")?;
        facts(out, self.0)?;
        tally(out, self.0)?;
        writeln!(out, "</header>\n<main>")?;
        self.0.iter().try_for_each(|entry| journey(out, entry))?;
        writeln!(out, "</main>\n</html>")
    }
}

fn facts(out: &mut Formatter, entries: &[Entry]) -> fmt::Result {
    let Some(latest) = entries.iter().filter(|entry| entry.verdict.runs > 0).max_by_key(|entry| &entry.finished_at)
    else {
        return Ok(());
    };
    let run = &latest.verdict.run;
    let minute = latest.finished_at.get(..16).map(|time| format!("{} UTC", time.replace('T', " ")));
    let total = seconds(entries.iter().map(|entry| entry.verdict.duration_ms).sum());
    let playwright = run.playwright.as_ref().map(|version| format!("Playwright {version}"));
    let facts: Vec<String> = [minute, run.base_url.clone(), playwright, Some(total)].into_iter().flatten().collect();
    writeln!(out, "<p class=\"quiet\">{}</p>", Escaped(&facts.join(" · ")))
}

fn tally(out: &mut Formatter, entries: &[Entry]) -> fmt::Result {
    let groups = || entries.chunk_by(|left, right| badge(left) == badge(right));
    write!(out, "<div class=\"bar\" aria-hidden=\"true\">")?;
    for group in groups() {
        write!(out, "<span class=\"{}\" style=\"flex:{}\"></span>", badge(&group[0]).1, group.len())?;
    }
    write!(out, "</div><ul class=\"tally\">")?;
    for group in groups() {
        let (label, tone) = badge(&group[0]);
        write!(out, "<li class=\"{tone}\"><b>{}</b> {label}</li>", group.len())?;
    }
    writeln!(out, "</ul>")
}

/// A label, and the class that colours it.
fn badge(entry: &Entry) -> (&'static str, &'static str) {
    let status = entry.verdict.status;
    match status {
        _ if !entry.stops.is_empty() => ("stopped", "bad"),
        VerdictStatus::Passed if entry.verdict.healed => ("healed", "healed"),
        VerdictStatus::Passed => (status.label(), "good"),
        VerdictStatus::Failed => (status.label(), "bad"),
        VerdictStatus::Flaky | VerdictStatus::NotRepeatable => (status.label(), "caution"),
        VerdictStatus::NotRun | VerdictStatus::NotApplicable => (status.label(), "idle"),
    }
}

fn journey(out: &mut Formatter, entry: &Entry) -> fmt::Result {
    let (verdict, (label, tone)) = (&entry.verdict, badge(entry));
    let (id, open) = (Escaped(&verdict.journey_id), if tone == "good" { "" } else { " open" });
    let time = if verdict.runs == 0 { String::new() } else { seconds(verdict.duration_ms) };
    writeln!(out, "<details class=\"journey {tone}\" id=\"{id}\"{open}><summary><span class=\"badge\">{label}</span>")?;
    writeln!(
        out,
        "<h2><code>{id}</code> {}</h2><span class=\"quiet\">{time}</span></summary>",
        Escaped(&verdict.title)
    )?;
    write!(out, "<div class=\"body\">")?;
    super::stopped::stops(out, entry)?;
    if let Some(reason) = verdict.reason.as_ref().filter(|_| entry.stops.is_empty()) {
        write!(out, "<div class=\"finding\">")?;
        finding(out, verdict, reason)?;
        if let Some(failure) = &verdict.failure {
            let (class, advice) = (failure.class.label(), failure.advice(&verdict.journey_id));
            write!(out, "<p class=\"next\"><span class=\"badge\">{class}</span> Next: {}</p>", with_code(&advice))?;
        }
        writeln!(out, "</div>")?;
    }
    write!(out, "<div class=\"columns\">")?;
    steps(out, &verdict.steps)?;
    screenshot(out, entry)?;
    writeln!(out, "</div>")?;
    verdict.failure.iter().try_for_each(|failure| evidence(out, failure))?;
    entry.heal.iter().try_for_each(|log| heal(out, log, verdict.healed))?;
    let runs = match verdict.runs {
        0 | 1 => String::new(),
        runs => format!(" · {} of {runs} runs passed", verdict.passed_runs),
    };
    writeln!(out, "<p class=\"quiet\"><code>{}</code>{runs}</p></div></details>", Escaped(&verdict.file))
}

/// The sentence that failed and its line, what was expected, and what the page showed.
fn finding(out: &mut Formatter, verdict: &Verdict, reason: &str) -> fmt::Result {
    let failure = verdict.failure.as_ref();
    if let Some(Failure { sentence: Some(sentence), line, .. }) = failure {
        let place = line.map(|line| format!("{}:{line}", verdict.file)).unwrap_or_default();
        write!(
            out,
            "<p class=\"sentence\">{} <code class=\"quiet\">{}</code></p>",
            Escaped(sentence),
            Escaped(&place)
        )?;
    }
    let Some(Account { expected: Some(expected), showed, note }) = failure.map(|failure| &failure.account) else {
        return write!(out, "<p>{}</p>", with_code(&capitalized(reason)));
    };
    write!(out, "<dl><dt>Expected</dt><dd>{}</dd>", Escaped(expected))?;
    showed.iter().try_for_each(|showed| write!(out, "<dt>The page showed</dt><dd>{}</dd>", Escaped(showed)))?;
    write!(out, "</dl>")?;
    let mut notes = note.as_deref().into_iter().chain(verdict.circumstances());
    notes.try_for_each(|note| write!(out, "<p>{}</p>", Escaped(&capitalized(note))))
}

fn steps(out: &mut Formatter, steps: &[StepResult]) -> fmt::Result {
    write!(out, "<div>")?;
    for criterion in steps.chunk_by(|left, right| left.criterion == right.criterion) {
        let (id, title) = (Escaped(&criterion[0].criterion), Escaped(&criterion[0].criterion_title));
        write!(out, "<h3>{id} <span>{title}</span></h3><ol class=\"steps\">")?;
        for step in criterion {
            let (tone, mark, label) = match step.status {
                StepStatus::Passed => ("good", '✓', "passed"),
                StepStatus::Failed => ("bad", '✕', "failed"),
                StepStatus::NotRun => ("idle", '–', "not run"),
            };
            let line = step.line.map(|line| format!("line {line}")).unwrap_or_default();
            write!(out, "<li class=\"{tone}\"><span class=\"mark\" role=\"img\" aria-label=\"{label}\">{mark}</span>")?;
            writeln!(out, "<span>{}</span><span class=\"quiet\">{line}</span></li>", Escaped(&step.sentence))?;
        }
        write!(out, "</ol>")?;
    }
    write!(out, "</div>")
}

fn screenshot(out: &mut Formatter, entry: &Entry) -> fmt::Result {
    let Some(png) = &entry.screenshot else { return Ok(()) };
    let url = entry.verdict.failure.as_ref().and_then(|failure| failure.evidence.url.as_deref()).unwrap_or_default();
    let alt = format!("The page when {} failed", Escaped(&entry.verdict.journey_id));
    write!(out, "<figure><figcaption>{}</figcaption>", Escaped(url))?;
    write!(
        out,
        "<img tabindex=\"0\" alt=\"{alt}\" src=\"data:image/png;base64,{}\"></figure>",
        BASE64_STANDARD.encode(png)
    )
}

fn evidence(out: &mut Formatter, failure: &Failure) -> fmt::Result {
    let evidence = &failure.evidence;
    let parts = [
        ("The error as it was thrown", failure.error.clone()),
        ("Failed requests", evidence.failed_requests.join("\n")),
        ("Console errors", evidence.console_errors.join("\n")),
        ("ARIA snapshot", evidence.aria_snapshot.clone().unwrap_or_default()),
        ("Files", files(evidence)),
    ];
    for (title, text) in parts.iter().filter(|(_, text)| !text.is_empty()) {
        writeln!(out, "<details><summary>{title}</summary><pre>{}</pre></details>", Escaped(text))?;
    }
    Ok(())
}

fn files(evidence: &Evidence) -> String {
    let caution = |sensitive| if sensitive { " (sensitive: it may hold cookies and passwords)" } else { "" };
    let kept = evidence.artifacts.iter().map(|artifact| format!("{}{}", artifact.path, caution(artifact.sensitive)));
    let withheld = evidence.withheld.iter().map(|name| format!("{name}: dropped, since it holds a secret"));
    kept.chain(withheld).collect::<Vec<_>>().join("\n")
}

fn heal(out: &mut Formatter, log: &HealLog, is_of_this_run: bool) -> fmt::Result {
    let title = match log.status.as_str() {
        "healed" if is_of_this_run => "Healed",
        "healed" => "Healed in an earlier run",
        "proposed" => "Repair proposed",
        "refused" => "Healing refused",
        "interrupted" => "Healing was interrupted",
        _ => "Healing did not help",
    };
    write!(out, "<section class=\"heal\"><h3>{title}</h3>")?;
    log.attempts.iter().try_for_each(|one| attempt(out, one))?;
    writeln!(out, "</section>")
}

fn attempt(out: &mut Formatter, attempt: &Attempt) -> fmt::Result {
    let result = match attempt.result.as_str() {
        "pass" => "the rerun passed",
        "fail" => "the rerun failed",
        other => other,
    };
    let class = attempt.failure_type.as_ref().map(|class| format!(" · {class}")).unwrap_or_default();
    write!(out, "<p class=\"quiet\">Attempt {}{} · {}</p>", attempt.attempt, Escaped(&class), Escaped(result))?;
    attempt.reason.iter().try_for_each(|reason| write!(out, "<p>{}</p>", Escaped(&capitalized(reason))))?;
    attempt.fixes.iter().try_for_each(|one| fix(out, one))?;
    for change in &attempt.changes {
        write!(out, "<details><summary>Changes to <code>{}</code></summary><pre>", Escaped(&change.file))?;
        for line in change.diff.lines().skip_while(|line| line.starts_with("--- ") || line.starts_with("+++ ")) {
            match line.chars().next() {
                Some('+') => writeln!(out, "<ins>{}</ins>", Escaped(line)),
                Some('-') => writeln!(out, "<del>{}</del>", Escaped(line)),
                _ => writeln!(out, "{}", Escaped(line)),
            }?;
        }
        writeln!(out, "</pre></details>")?;
    }
    Ok(())
}

fn fix(out: &mut Formatter, fix: &Fix) -> fmt::Result {
    let line = fix.line.map(|line| format!("line {line} · ")).unwrap_or_default();
    let sentence = Escaped(fix.sentence.as_deref().unwrap_or_default());
    write!(out, "<p>{sentence} <span class=\"quiet\">{line}{}</span></p><dl>", Escaped(&fix.fix))?;
    for (label, tag, code) in [("Before", "del", &fix.before), ("After", "ins", &fix.after)] {
        code.iter().try_for_each(|code| write!(out, "<dt>{label}</dt><dd><{tag}>{}</{tag}></dd>", Escaped(code)))?;
    }
    if !fix.reasons.is_empty() {
        write!(out, "<dt>Why</dt><dd>{}</dd>", Escaped(&fix.reasons.join("; ")))?;
    }
    writeln!(out, "</dl>")
}

/// What stands in backticks becomes code.
pub(super) fn with_code(text: &str) -> String {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => Escaped(part).to_string(),
        _ => format!("<code>{}</code>", Escaped(part)),
    };
    text.split('`').enumerate().map(part).collect()
}

fn seconds(milliseconds: u64) -> String {
    match milliseconds / 1000 {
        0..60 => format!("{:.1} s", milliseconds as f64 / 1000.0),
        whole => format!("{} min {} s", whole / 60, whole % 60),
    }
}
