//! `verify`: runs Journeys' specs and says what the result means. It changes no code unless asked to heal.

mod edits;
mod findings;
mod junit;
mod options;
mod prove;
mod quarantine;
mod readiness;

use schemars::JsonSchema;
use serde::Serialize;

pub use findings::{diagnostic_of, of_clean_up, result_of, store};
pub use options::{Mode, VerifyOptions};
pub use prove::{Proof, prove};
pub use readiness::{Readiness, missing_state_file, why_not_applicable};

use self::junit::Junit;
use super::upgrade::loose;
use super::{JourneyResult, Outcome};
use crate::host::Session;
use crate::source::{Diagnostic, code, has_errors};
use crate::verdict::{Subject, Verdict};
use crate::workspace::{JourneySet, Project, Purpose, Workspace};

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Verify {
    /// How often each test ran.
    pub repeats: u32,
    /// The `verify.json` files that were written, from the project's root.
    pub reports: Vec<String>,
}

/// What the command has to say so far.
struct Tally<'a> {
    junit: &'a mut Junit,
    details: Verify,
    journeys: Vec<JourneyResult>,
    diagnostics: Vec<Diagnostic>,
    /// Each Journey's follow its own failure.
    of_healing: super::heal::Findings,
}

pub fn run(options: &VerifyOptions, session: &Session) -> Result<Outcome<Verify>, Diagnostic> {
    let mut junit = Junit::begin(options, session)?;
    let result = verify(options, session, &mut junit);
    let written = junit.end(&result);
    result.and_then(|outcome| written.map(|()| outcome))
}

fn verify(options: &VerifyOptions, session: &Session, junit: &mut Junit) -> Result<Outcome<Verify>, Diagnostic> {
    let mut project = Project::open(&options.location, session)?;
    junit.enter(&project, session)?;
    options.apply_to(&mut project.config.settings)?;
    let proof = options.proof(&project.config.settings)?;
    let (mut workspace, _) = Workspace::open(&project, &options.selection, session)?;
    let (set, unmapped) = choose(&workspace, options)?;
    junit.await_results(&set);
    let prepared = workspace.prepare(&set, Purpose::Running)?;
    let Readiness { subjects, held_back, diagnostics } = Readiness::of(&project, &set, &prepared, session)?;

    let mut tally = Tally {
        junit,
        details: Verify { repeats: proof.repeats, reports: Vec::new() },
        journeys: Vec::new(),
        diagnostics: project.warnings.clone(),
        of_healing: Default::default(),
    };
    tally.diagnostics.extend(loose::warning(&project));
    tally.diagnostics.extend(unmapped.into_iter().chain(diagnostics));
    for (status, mut verdict) in held_back {
        verdict.run.shard = proof.shard;
        tally.add(&project, &verdict, JourneyResult { status, ..result_of(&verdict) }, false)?;
    }
    if let Some(shard) = proof.shard {
        findings::forget_shard(&project, &subjects, shard)?;
    }
    let verdicts = prove(&project, session, &subjects, &proof).and_then(|mut verdicts| {
        quarantine::give_second_chances(&project, session, &subjects, &proof, &mut verdicts)?;
        if options.heal {
            tally.of_healing = super::heal::run(&mut workspace, options, &proof, &mut verdicts)?;
        }
        project.note_neighbours(&verdicts).map(|()| verdicts)
    });
    match verdicts {
        Ok(verdicts) => tally.add_verdicts(&project, options, &subjects, &verdicts)?,
        Err(outage) if outage.code == code::ENV_UNREACHABLE => tally.add_outage(&project, &proof, &subjects, outage)?,
        Err(error) => return Err(error),
    }
    tally.journeys.sort_by(|left, right| left.id.cmp(&right.id));
    Ok(Outcome::new(tally.details, tally.journeys, tally.diagnostics))
}

/// The Journeys to run, and a warning if `--changed` met files that it cannot tie to any.
fn choose(workspace: &Workspace, options: &VerifyOptions) -> Result<(JourneySet, Option<Diagnostic>), Diagnostic> {
    let mut set = workspace.set.clone();
    if set.chosen.is_empty() && set.diagnostics.is_empty() {
        return Err(Diagnostic::error(code::JOURNEY_NOT_FOUND, "there is no Journey to verify")
            .help("give one `status: clarified`, and run `artk-autogen implement`"));
    }
    let Some(range) = &options.changed else { return Ok((set, None)) };
    let unmapped = super::impact::keep_affected(workspace.project, &mut set, range, workspace.session)?.unmapped;
    Ok((set, warn_of_unmapped(&unmapped)))
}

fn warn_of_unmapped(files: &[String]) -> Option<Diagnostic> {
    let more = if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { String::new() };
    let message = format!("no Journey is known to cover the change to {}{more}", files.first()?);
    let help = "`artk-autogen impact` lists such files; if they are the app's, run `verify` without `--changed`";
    Some(Diagnostic::warning(code::UNMAPPED, message).help(help))
}

impl Tally<'_> {
    fn add(
        &mut self,
        project: &Project,
        verdict: &Verdict,
        result: JourneyResult,
        is_excused: bool,
    ) -> Result<(), Diagnostic> {
        self.junit.add(verdict, result.status, is_excused);
        self.details.reports.push(store(project, verdict)?);
        self.journeys.push(result);
        Ok(())
    }

    fn add_verdicts(
        &mut self,
        project: &Project,
        options: &VerifyOptions,
        subjects: &[Subject],
        verdicts: &[Verdict],
    ) -> Result<(), Diagnostic> {
        for verdict in verdicts {
            let subject = subjects.iter().find(|subject| subject.journey.id == verdict.journey_id);
            let Some(subject) = subject else { continue };
            let finding = diagnostic_of(project, subject, verdict);
            let of_healing = self.of_healing.remove(&verdict.journey_id).into_iter().flatten();
            let of_healing: Vec<_> = of_healing.map(|found| findings::beside(finding.as_ref(), found)).collect();
            let findings = quarantine::apply(project, options, subject.journey, verdict, finding)?;
            let is_excused = !has_errors(&findings);
            self.diagnostics.extend(findings);
            self.diagnostics.extend(of_clean_up(subject, verdict));
            self.diagnostics.extend(of_healing);
            self.add(project, verdict, result_of(verdict), is_excused)?;
        }
        Ok(())
    }

    /// One diagnostic speaks for all, and no earlier pass stays on record.
    fn add_outage(
        &mut self,
        project: &Project,
        proof: &Proof,
        subjects: &[Subject],
        outage: Diagnostic,
    ) -> Result<(), Diagnostic> {
        for subject in subjects {
            let mut verdict = Verdict::of_outage(subject.journey, &outage.message);
            verdict.run.shard = proof.shard;
            self.add(project, &verdict, result_of(&verdict), false)?;
        }
        self.diagnostics.push(outage);
        Ok(())
    }
}
