//! Fitting new members and statements into the files that a project has.

use std::collections::BTreeMap;

use super::{Entry, EntryAction, EntryKind, Input, Output, RECORD_FILE, Record};
use crate::bdd::emit::cucumber;
use crate::bdd::emit::pages::{Existing, LOCATORS, Pages};
use crate::bdd::gherkin::layout::stem;
use crate::bdd::gherkin::marks::UNVERIFIED;
use crate::bdd::gherkin::{self, digest_of};
use crate::compile::emit::Mentions;
use crate::source::{Diagnostic, Severity, SourceFile, apply_edits, code, path};
use crate::ts::{self, Import, Member, MemberState, ObjectFile, Ours, Stmt};
use crate::words::{camel_case, capitalized, tokens};

/// The files of one feature, from the project's root.
pub(super) struct Places {
    pub feature: String,
    pub locators: String,
    pub page: String,
    pub page_object: String,
    pub steps: String,
}

impl Places {
    /// A file of the right name is extended wherever it lies, so that no second one is made.
    pub fn of(input: &Input) -> Self {
        let paths = &input.config.settings.gherkin.cucumber;
        let existing_or = |usual: String| {
            let namesakes = input.files.iter().filter(|file| path::file_name(&file.path) == path::file_name(&usual));
            namesakes.min_by_key(|file| file.path != usual).map_or(usual.clone(), |file| file.path.clone())
        };
        let stem = stem(input.feature);
        let name = camel_case(&tokens(&format!("{} page", stem.trim_end_matches("-page"))));
        let page_object = if ts::is_identifier(&name) { name } else { format!("the{name}") };
        let copy = || path::join(&paths.features_dir, &format!("{stem}.feature"));
        Self {
            feature: input.place.map_or_else(copy, str::to_owned),
            locators: existing_or(paths.locators_file.clone()),
            page: existing_or(path::join(&paths.pages_dir, &format!("{}.ts", capitalized(&page_object)))),
            steps: existing_or(path::join(&paths.steps_dir, &format!("{stem}.steps.ts"))),
            page_object,
        }
    }
}

pub(super) struct Files<'a> {
    pub input: &'a Input<'a>,
    pub places: &'a Places,
    pub record: Record,
    pub output: Output,
}

impl<'a> Files<'a> {
    fn existing(&self, path: &str) -> Option<&'a SourceFile> {
        self.input.files.iter().find(|file| file.path == path)
    }

    fn write(&mut self, path: &str, text: String) {
        if self.existing(path).is_none_or(|file| file.text != text) {
            self.output.changes.push(SourceFile::new(path, text));
        }
    }

    pub fn members(&self, path: &str, object: &str) -> Result<Existing, Diagnostic> {
        Ok(self.existing(path).map(|file| ts::object_members(file, object)).transpose()?.flatten().unwrap_or_default())
    }

    /// Copies the feature into the project. Only an unedited copy of the same feature is replaced.
    pub fn add_feature(&mut self) -> Result<(), Diagnostic> {
        let (written, copy) = (self.input.feature, &self.places.feature);
        let feature = gherkin::parse(written).unwrap_or_default();
        // Cucumber would run it without a step that we have read. Only a copy is ours to respell.
        if self.input.place.is_some() {
            let misread = gherkin::misread_by_cucumber(written, &feature).into_iter().next();
            return misread.map_or(Ok(()), |found| Err(Diagnostic { severity: Severity::Error, ..found }));
        }
        let text = apply_edits(&written.text, feature.respellings);
        let recorded = self.record.digests.entry(copy.clone()).or_default().insert(String::new(), digest_of(&text));
        let is_namesake = |old| gherkin::parse(old).is_ok_and(|old| old.header.name == feature.header.name);
        match self.existing(copy) {
            Some(old) if digest_of(&old.text) == digest_of(&text) => {}
            Some(old) if Some(digest_of(&old.text)) != recorded || !is_namesake(old) => {
                let message = format!("{copy} is another feature, or was edited, so nothing was written");
                return Err(Diagnostic::error(code::MERGE_CONFLICT, message)
                    .help(format!("run the command on that file, delete it, or rename {}", written.path)));
            }
            _ => self.write(copy, text),
        }
        Ok(())
    }

    pub fn add_members(&mut self, pages: &Pages) -> Result<(), Diagnostic> {
        let mut by_object: BTreeMap<_, Vec<Member>> = BTreeMap::new();
        let locators = pages.locators.values().map(|one| ((EntryKind::Locator, &*self.places.locators, LOCATORS), one));
        let methods = pages.methods.iter().map(|(at, one)| ((EntryKind::Method, &*at.file, &*at.object), one));
        locators.chain(methods).for_each(|(place, member)| by_object.entry(place).or_default().push(member.clone()));
        by_object.into_iter().try_for_each(|(place, members)| self.merge(place, members, pages))?;
        for words in &pages.disputed {
            let name = &pages.known.targets[words].name;
            let fault = "stands for elements that are worked in different ways, and its methods suit the first";
            let help = "give each element its own words, as in `the \"Role\" dropdown` and `the \"Role\" field`";
            let warning = Diagnostic::warning(code::STEP_DEFINITION, format!("`{name}` {fault}"));
            self.output.diagnostics.push(warning.in_file(&self.input.feature.path).help(help));
        }
        Ok(())
    }

    /// `place` is what the members are, their file and their object.
    fn merge(&mut self, place: (EntryKind, &str, &str), members: Vec<Member>, pages: &Pages) -> Result<(), Diagnostic> {
        let (kind, path, object) = place;
        let mut mentions = Mentions::default();
        members.iter().for_each(|member| mentions.function(&member.function));
        let imports = self.imports(path, &mentions, pages);
        let note = format!("Generated by artk-autogen, which keeps its notes in {RECORD_FILE}.");
        let header = vec![note + " What you edit or add is kept."];
        let before = self.members(path, object)?;
        let existing = self.existing(path).map(|file| ts::with_object(file, object)).transpose()?;
        let wanted = ObjectFile { header, imports, object: object.to_owned(), members };
        let digests = self.record.digests.entry(path.to_owned()).or_default();
        let ours = Ours { digests: digests.values().cloned().collect(), ..Ours::default() };
        let merged = ts::merge_object(existing.as_ref(), &wanted.clone().printed(), (object, false), &ours)?;
        for (member, wanted) in merged.members.iter().zip(&wanted.members) {
            let action = match member.state {
                MemberState::Written if before.contains_key(&member.name) => EntryAction::Updated,
                MemberState::Written => EntryAction::Added,
                _ => EntryAction::Skipped,
            };
            let earlier = digests.insert(member.name.clone(), member.digest.clone());
            match &member.state {
                MemberState::Theirs { diff, .. } if earlier.as_ref() != Some(&member.digest) => {
                    self.output.diagnostics.push(kept(object, &member.name, diff).in_file(path));
                }
                MemberState::Theirs { .. } => {}
                _ => self.output.unverified += usize::from(wanted.comments.iter().any(|comment| comment == UNVERIFIED)),
            }
            self.output.report.push(Entry { kind, name: member.name.clone(), action, file: Some(path.to_owned()) });
        }
        self.write(path, merged.text);
        Ok(())
    }

    pub fn add_steps(&mut self, pages: &Pages, statements: &[Stmt]) -> Result<(), Diagnostic> {
        if !statements.is_empty() {
            let path = &self.places.steps;
            let imports = self.imports(path, &Mentions::of(statements), pages);
            self.write(path, ts::append_statements(self.existing(path), &imports, statements)?);
        }
        Ok(())
    }

    fn imports(&self, path: &str, mentions: &Mentions, pages: &Pages) -> Vec<Import> {
        let of_pages = pages.methods.keys().map(|method| (method.object.clone(), method.file.clone()));
        let objects = of_pages.chain([(LOCATORS.to_owned(), self.places.locators.clone())]).collect();
        cucumber::imports(path, mentions, objects, &self.input.config.settings)
    }
}

fn kept(object: &str, name: &str, diff: &str) -> Diagnostic {
    let message = format!("your `{object}.{name}` is kept and used, but this feature asks for something else");
    Diagnostic::warning(code::MERGE_CONFLICT, message)
        .help(format!("see that yours serves it too, or delete yours and run the command again:\n{diff}"))
}
