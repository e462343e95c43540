//! `ado import` of manual test cases: one, or all that a suite or a plan has.

use std::collections::{BTreeMap, BTreeSet};

use super::import::{AdoImport, AdoImportOptions, check_frontmatter, choose_id};
use super::{AdoFile, AdoStatus, AdoWorkItem, Line, linked};
use crate::ado::consent::{Confirmation, Permit};
use crate::ado::gap::Gap;
use crate::ado::item::{Kind, WorkItem};
use crate::ado::manual::ManualCase;
use crate::ado::{draft, link};
use crate::bdd::gherkin::marks::DEFAULT_ACTOR;
use crate::command::{JourneyResult, JourneyStatus, Outcome};
use crate::host::Session;
use crate::journey::Journey;
use crate::journey::draft::Draft;
use crate::source::{Diagnostic, Severity, SourceFile, code, count};
use crate::workspace::write_files;

/// A test case, and the scope that its place suggests.
type Scoped = (WorkItem, String);

pub(super) fn of_suite(
    plan: u32,
    options: &AdoImportOptions,
    session: &Session,
) -> Result<Outcome<AdoImport>, Diagnostic> {
    let mut line = Line::open(&options.service, &options.confirm, &[Confirmation::Save], session)?;
    let suites = line.client.suites(plan, options.suite)?;
    // A case may be in several suites. The first gives its scope.
    let (mut members, mut seen) = (Vec::new(), BTreeSet::new());
    for suite in &suites {
        let own = line.client.cases_of(plan, suite)?.into_iter().filter(|id| seen.insert(*id));
        members.extend(own.map(|id| (id, draft::scope_from(&suite.name()))));
    }
    let mut items: BTreeMap<u32, WorkItem> = line.client.items(seen)?.into_iter().map(|item| (item.id, item)).collect();
    let mut cases = Vec::new();
    for (id, scope) in members {
        match items.remove(&id) {
            Some(item) => cases.push((item, scope)),
            None => line.diagnostics.push(
                Diagnostic::error(code::ADO_NOT_FOUND, format!("the test case #{id} cannot be read, and is left out"))
                    .help("it is deleted, or in an area that the token may not read"),
            ),
        }
    }
    let top = &suites[0];
    let (url, state) = (line.client.suite_url(plan, top), String::new());
    let suite =
        AdoWorkItem { id: top.id, r#type: "Test Suite".into(), kind: Kind::Other, title: top.name(), state, url };
    import(cases, suite, line, options, session)
}

pub(super) fn import(
    cases: Vec<Scoped>,
    work_item: AdoWorkItem,
    mut line: Line,
    options: &AdoImportOptions,
    session: &Session,
) -> Result<Outcome<AdoImport>, Diagnostic> {
    let (items, scopes): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let cases = line.client.manual_cases(items)?;
    let _turn = line.may_write.then(|| line.project.take_turn_at_ids(session)).transpose()?;
    let mut known = line.project.existing_journeys(session)?;
    let base = line.client.connection.base.clone();
    let links = |at: usize| link::all(&known[at], &base).into_iter().map(move |id| (id, at));
    let holders: BTreeMap<u32, usize> = (0..known.len()).rev().flat_map(links).collect();

    let (mut files, mut results, mut gaps) = (Vec::new(), Vec::new(), Vec::new());
    for (case, scope) in cases.iter().zip(scopes) {
        if let Some(journey) = holders.get(&case.item.id).map(|at| &known[*at]) {
            line.diagnostics.extend(linked::outgrown(case, journey, &base));
            let note = format!("it links to #{}, and is left as it is", case.item.id);
            files.push(AdoFile::new(&journey.file, AdoStatus::UpToDate, &note));
            results.push(JourneyResult::new(&journey.id, &journey.file.path, JourneyStatus::Unchanged));
            continue;
        }
        let id = choose_id(options, &known)?;
        let (file, found) = write_draft(case, &id, scope, options, &mut line)?;
        let note = if found.is_empty() { "ready".to_owned() } else { count(found.len(), "gap") };
        files.push(AdoFile::new(&file, AdoStatus::Preview, &format!("#{}, {note}", case.item.id)));
        results.push(JourneyResult::new(&id, &file.path, JourneyStatus::Imported));
        gaps.extend(found);
        known.push(Journey { id, ..Journey::default() });
    }

    let status = save(&mut files, &mut line)?;
    results.retain(|result| status == AdoStatus::Done || result.status != JourneyStatus::Imported);
    let file = files.first().filter(|_| options.plan.is_none()).cloned();
    Ok(Outcome::new(AdoImport { work_item, status, file, files, gaps }, results, line.diagnostics))
}

fn write_draft(
    case: &ManualCase,
    id: &str,
    scope: String,
    options: &AdoImportOptions,
    line: &mut Line,
) -> Result<(SourceFile, Vec<Gap>), Diagnostic> {
    let (item, config) = (&case.item, &line.project.config);
    let frame = Draft {
        id: id.to_owned(),
        tier: options.tier.clone(),
        scope: options.scope.clone().unwrap_or(scope),
        actor: options.actor.clone().or_else(|| draft::actor(item).ok()).unwrap_or(DEFAULT_ACTOR.to_owned()),
        ..Draft::default()
    };
    check_frontmatter(&Draft { title: item.title(), ..frame.clone() }.write(config))?;
    let (draft, gaps) = case.draft(&frame, &line.client.web_url(item.id), config);
    let (file, _) = draft.write(config);
    if line.project.path(&file.path).exists() {
        let message = format!("this file is in the way of the Journey for #{}", item.id);
        return Err(Diagnostic::error(code::MERGE_CONFLICT, message).in_file(&file.path).help("rename it"));
    }
    line.diagnostics.extend(gaps.iter().map(|gap| gap.diagnostic(Severity::Warning).in_file(&file.path)));
    line.diagnostics.extend(case.secret_parameters().iter().map(|name| {
        let warning = format!("#{}: the values of @{name} are in the Journey as plain text", item.id);
        let help = "if one is a real credential, write {{actor.password}} in its place before you commit";
        Diagnostic::warning(code::ADO_GAP, warning).in_file(&file.path).help(help)
    }));
    Ok((file, gaps))
}

/// Asks once, and writes all of the new files or none.
fn save(files: &mut [AdoFile], line: &mut Line) -> Result<AdoStatus, Diagnostic> {
    let new: Vec<&mut AdoFile> = files.iter_mut().filter(|file| file.status == AdoStatus::Preview).collect();
    if new.is_empty() {
        return Ok(AdoStatus::UpToDate);
    }
    line.consent.present(new.iter().map(|file| format!("{}\n\n{}\n", file.name, file.content)).collect());
    let write = |_: &Permit| {
        let written = write_files(&line.project.root, new.iter().map(|file| (&file.name, &file.content)));
        written.map_err(|failure| line.diagnostics.push(failure)).map_or(AdoStatus::Failed, |()| AdoStatus::Done)
    };
    let status = line.consent.request(Confirmation::Save, &format!("Save {}?", count(new.len(), "Journey")), write)?;
    new.into_iter().for_each(|file| file.status = status);
    Ok(status)
}
