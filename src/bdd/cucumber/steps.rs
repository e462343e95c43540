//! Which steps of a feature the project lacks, and the statements that define them.

use std::collections::BTreeSet;

use super::files::Files;
use super::{Entry, EntryAction, EntryKind, Run};
use crate::bdd::emit::pages::Pages;
use crate::bdd::emit::{Use, aria_snapshot, cucumber, definitions};
use crate::bdd::gherkin::layout::{self, FileKind};
use crate::bdd::gherkin::steps::{self, find_definitions};
use crate::bdd::gherkin::{self, StepReader, form_fields, marks};
use crate::compile::Planned;
use crate::compile::emit::value::Context;
use crate::compile::emit::{business, lower, operation};
use crate::ir::{Flows, Listener, Operation, Program, Step};
use crate::source::{Diagnostic, SourceFile, code};
use crate::ts::{Expr, Stmt, print_expr, token_digest};

/// A step of one run, and its operations.
struct Line<'a> {
    step: &'a gherkin::Step,
    operations: Vec<Operation<'a>>,
}

impl<'a> Line<'a> {
    fn planned(&self) -> impl Iterator<Item = &'a Step> {
        self.operations.iter().map(|operation| operation.step)
    }
}

struct Writer<'a, 'b> {
    reader: StepReader<'b>,
    files: &'a mut Files<'b>,
    code: &'a [SourceFile],
    existing: Vec<steps::Definition<'a>>,
    statements: Vec<Stmt>,
}

pub(super) fn new_statements(plans: &[Planned], pages: &mut Pages, files: &mut Files) -> Result<Vec<Stmt>, Diagnostic> {
    let (input, places, reader) = (files.input, files.places, StepReader::new(&files.input.config.journeys));
    let code: Vec<SourceFile> = input.files.iter().filter(|file| defines_steps(file)).cloned().collect();
    let (existing, problems) = find_definitions(&code);
    if let Some(error) = problems.iter().find(|problem| problem.is_error()) {
        return Err(error.clone());
    }
    files.output.diagnostics.extend(problems);
    let mut writer = Writer { reader, files, code: &code, existing, statements: Vec::new() };
    if let Some(dismissal) = business::dismiss(&input.config.journeys.banners) {
        writer.register(EntryKind::Listener, cucumber::HOOK, marks::BANNERS, vec![cucumber::at_start(dismissal)])?;
    }
    let mut lines = Vec::new();
    for (run, planned) in input.runs.iter().zip(plans) {
        let mut own = lines_of(run, &lower(&planned.plan, input.catalog), reader);
        writer.add_hooks(&mut own)?;
        lines.extend(own);
    }
    let (ours, others): (Vec<Line>, Vec<Line>) = lines.into_iter().partition(|line| writer.is_ours(line, pages.flows));
    others.iter().for_each(|line| writer.leave(line, plans, pages.flows));
    let steps: Vec<_> = ours.iter().flat_map(|line| &line.operations).map(|one| (one.owner, one.step)).collect();
    pages.note(&places.feature, &steps);

    let (forms, plain): (Vec<&Line>, Vec<&Line>) = ours.iter().partition(|line| form_fields(line.step).is_some());
    let uses: Vec<_> = plain.into_iter().map(|line| (line.step, writer.use_of(line, pages))).collect();
    writer.add_definitions(&uses, &others);
    forms.into_iter().try_for_each(|line| writer.add_form(line, pages))?;
    Ok(writer.statements)
}

fn defines_steps(file: &SourceFile) -> bool {
    let is_steps = FileKind::of(&file.path) == FileKind::Steps || file.text.contains("@cucumber/cucumber");
    is_steps && layout::is_code(&file.path) && !file.text.contains("playwright-bdd")
}

fn lines_of<'a>(run: &'a Run, program: &Program<'a>, reader: StepReader) -> Vec<Line<'a>> {
    let line = |step: &'a gherkin::Step| {
        let spans: Vec<_> =
            reader.sentences(step).map_or(vec![step.span], |all| all.iter().map(|one| one.span).collect());
        let own = program.main.operations().filter(|operation| spans.contains(&operation.step.origin.span));
        Line { step, operations: own.cloned().collect() }
    };
    run.steps.iter().map(line).collect()
}

pub fn is_performable(step: &Step, flows: &Flows) -> bool {
    let inner = crate::compile::reached(step.flow(), flows).into_iter().flat_map(|name| &flows[name].steps);
    inner.chain([step]).all(|step| !step.is_blocked() && aria_snapshot(step).is_none())
}

impl Writer<'_, '_> {
    fn present(&self, text: &str) -> Option<&steps::Definition<'_>> {
        self.existing.iter().find(|definition| definition.matches(text))
    }

    /// Whether the step can be read, and has no definition by a person.
    fn is_ours(&self, line: &Line, flows: &Flows) -> bool {
        line.planned().all(|step| is_performable(step, flows)) && !self.is_defined_by_hand(line.step)
    }

    fn is_defined_by_hand(&self, step: &gherkin::Step) -> bool {
        self.present(&step.text).is_some_and(|found| !self.files.record.steps.contains_key(&found.pattern.to_string()))
    }

    /// Returns whether the entry is the first of its name.
    fn report(&mut self, kind: EntryKind, name: &str, action: EntryAction, file: Option<String>) -> bool {
        let report = &mut self.files.output.report;
        let is_first = report.iter().all(|entry| entry.kind != kind || entry.name != name);
        report.extend(is_first.then(|| Entry { kind, name: name.to_owned(), action, file }));
        is_first
    }

    /// Reports the step as present, if it is.
    fn skip(&mut self, text: &str) -> bool {
        let Some(found) = self.present(text) else { return false };
        self.report(EntryKind::Step, &found.pattern.to_string(), EntryAction::Skipped, Some(found.file.path.clone()));
        true
    }

    fn add(&mut self, kind: EntryKind, name: &str, statement: Stmt) {
        if self.report(kind, name, EntryAction::Added, Some(self.files.places.steps.clone())) {
            self.statements.push(statement);
        }
    }

    fn error(&mut self, error: Diagnostic) {
        let found = &mut self.files.output.diagnostics;
        if found.iter().all(|known| (&known.file, known.line) != (&error.file, error.line)) {
            found.push(error);
        }
    }

    /// A step that we do not define is a person's, or else stays undefined.
    fn leave(&mut self, line: &Line, plans: &[Planned], flows: &Flows) {
        if self.skip(&line.step.text) {
            return;
        }
        let file = self.files.input.feature;
        let error = |cause: &str| Diagnostic::error(code::MAPPING_BLOCKED, cause).at(file, line.step.span);
        let own_cause = self.reader.sentences(line.step).err();
        let stopped = line.planned().find(|step| !is_performable(step, flows));
        let at = stopped.map(|step| file.line_of(step.origin.span.start) as u32);
        let is_here = |found: &&Diagnostic| {
            found.code == code::MAPPING_BLOCKED && found.line == at && found.file.as_ref() == Some(&file.path)
        };
        let snapshot = stopped.and_then(aria_snapshot).map(|_| "an ARIA snapshot needs Playwright's own test runner");
        let mut error = match own_cause.or(snapshot) {
            Some(cause) => error(cause),
            None => {
                let planned = plans.iter().flat_map(|planned| &planned.diagnostics).find(is_here);
                planned.cloned().unwrap_or_else(|| error("a step of the flow that this calls cannot run"))
            }
        };
        let by_hand = format!("the step stays undefined; you can define it by hand in {}", self.files.places.steps);
        error.help = Some(error.help.map_or(by_hand.clone(), |help| format!("{help}\n{by_hand}")));
        self.error(error);
        self.report(EntryKind::Step, &line.step.text, EntryAction::Undefined, None);
    }

    /// A definition cannot know which step follows it, so the listeners and waits that depend on that go into hooks.
    fn add_hooks(&mut self, lines: &mut [Line]) -> Result<(), Diagnostic> {
        let line_of: Vec<usize> =
            lines.iter().enumerate().flat_map(|(at, line)| line.operations.iter().map(move |_| at)).collect();
        let steps: Vec<&gherkin::Step> = lines.iter().map(|line| line.step).collect();
        for (at, operation) in lines.iter_mut().flat_map(|line| &mut line.operations).enumerate() {
            let first = line_of[at];
            let last_for = |listener: &Listener| line_of[at + listener.distance];
            let (own, hooked): (Vec<_>, Vec<_>) = operation.listeners.iter().partition(|one| last_for(one) == first);
            operation.listeners = own;
            for listeners in hooked.chunk_by(|left, right| last_for(left) == last_for(right)) {
                let last = last_for(&listeners[0]);
                // A step that a person defined does its own listening.
                if !self.is_defined_by_hand(steps[last]) {
                    let body: Vec<Stmt> = listeners.iter().map(|one| operation::listen(one, Context::Test)).collect();
                    let (name, key) = hook_key(&steps[first..=last]);
                    let args = vec![key, cucumber::listener(&body)];
                    self.register(EntryKind::Listener, cucumber::LISTENER, &name, args)?;
                }
            }
            if line_of.get(at + 1) != Some(&first) && std::mem::take(&mut operation.awaits_work) {
                let (name, key) = hook_key(&steps[first..steps.len().min(first + 2)]);
                self.register(EntryKind::Wait, cucumber::WAIT, &name, vec![key])?;
            }
        }
        Ok(())
    }

    /// Adds a call of `callee`, unless there is one with the same first argument.
    fn register(&mut self, kind: EntryKind, callee: &str, name: &str, args: Vec<Expr>) -> Result<(), Diagnostic> {
        let key = token_digest(&print_expr(&args[0]));
        for file in self.code.iter().filter(|file| file.text.contains(callee)) {
            if steps::first_arguments(file, callee)?.into_iter().any(|span| token_digest(file.slice(span)) == key) {
                self.report(kind, name, EntryAction::Skipped, Some(file.path.clone()));
            }
        }
        self.add(kind, name, Stmt::Expr(Expr::word(callee).call(args)));
        Ok(())
    }

    fn use_of(&self, line: &Line, pages: &mut Pages) -> Use {
        let body = line.operations.iter().flat_map(|operation| pages.perform(operation)).collect();
        let mut used = Use::new(line.step.keyword, line.step.text.clone(), &line.planned().collect::<Vec<_>>(), body);
        if self.reader.depends_on_keyword(line.step) {
            used.values.clear();
        }
        used
    }

    fn add_definitions(&mut self, uses: &[(&gherkin::Step, Use)], others: &[Line]) {
        let mut new: Vec<&Use> = Vec::new();
        let mut two_faced = BTreeSet::new();
        for (step, used) in uses {
            let rival = uses.iter().find(|(_, other)| other.text == used.text && !other.does_the_same(used));
            let recorded =
                self.present(&used.text).and_then(|found| self.files.record.steps.get(&found.pattern.to_string()));
            let is_other = |digest: &String| [used.general(), used.literal()].iter().all(|one| one.digest() != *digest);
            if rival.is_some() || recorded.is_some_and(is_other) {
                let message =
                    "cucumber-js would run this step as another that has the same words and means something else";
                let help = "reword one of the two; for a check, write `I should be on` or `I should see`";
                let error = Diagnostic::error(code::STEP_DEFINITION, message).help(help);
                self.error(error.at(self.files.input.feature, step.span));
                two_faced.insert(used.text.clone());
            } else if !self.skip(&used.text) {
                new.push(used);
            }
        }
        let mut foreign = self.steps_defined_elsewhere();
        foreign.extend(others.iter().map(|line| line.step.text.clone()).chain(two_faced));
        foreign.extend(uses.iter().map(|(_, used)| used.text.clone()).filter(|text| self.present(text).is_some()));
        let all = definitions(&new, |general| foreign.iter().any(|text| general.matches(text)));
        for (used, definition) in new.into_iter().zip(all) {
            self.files.record.steps.insert(definition.expression(), definition.digest());
            self.add(EntryKind::Step, &definition.expression(), definition.statement(used.keyword, None, None));
        }
    }

    /// Steps that a new definition must not match too.
    fn steps_defined_elsewhere(&self) -> BTreeSet<String> {
        let features = self.files.input.files.iter().filter(|file| layout::is_feature(&file.path));
        let features = features.filter_map(|file| gherkin::parse(file).ok());
        let used = features.flat_map(|feature| feature.steps_as_run()).map(|(_, text)| text);
        let samples = self.existing.iter().flat_map(|definition| definition.samples.clone());
        used.filter(|text| self.present(text).is_some()).chain(samples).collect()
    }

    fn add_form(&mut self, line: &Line, pages: &mut Pages) -> Result<(), Diagnostic> {
        if !self.skip(&line.step.text) {
            let expression = steps::escape(&line.step.text);
            self.files.record.steps.insert(expression.clone(), String::new());
            self.add(EntryKind::Step, &expression, cucumber::form(line.step.keyword, &expression));
        }
        for (field, operation) in form_fields(line.step).into_iter().flatten().zip(&line.operations) {
            let args = vec![Expr::str(&field.name), cucumber::field(operation.step, &pages.perform(operation))];
            self.register(EntryKind::Field, cucumber::FIELD, &field.name, args)?;
        }
        Ok(())
    }
}

/// The steps that a hook is for: as the report names them, and as its first argument.
fn hook_key(steps: &[&gherkin::Step]) -> (String, Expr) {
    let texts: Vec<&str> = steps.iter().map(|step| step.text.as_str()).collect();
    (texts.join(", "), Expr::Array(texts.into_iter().map(Expr::str).collect()))
}
