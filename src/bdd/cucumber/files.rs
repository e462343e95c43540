//! Fitting new members and statements into the files that a project has.

use std::collections::BTreeMap;

use super::runs::stem;
use super::{Entry, EntryAction, EntryKind, Input, Output, RECORD_FILE, Record};
use crate::bdd::emit::cucumber;
use crate::bdd::emit::pages::{Existing, LOCATORS, Pages};
use crate::bdd::gherkin::digest_of;
use crate::bdd::gherkin::marks::UNVERIFIED;
use crate::compile::emit::Mentions;
use crate::source::{Diagnostic, Severity, SourceFile, apply_edits, code, path};
use crate::ts::{self, Member, MemberState, ObjectFile, Ours, Stmt};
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
            let all = || {
                input
                    .files
                    .iter()
                    .map(|file| &file.path)
                    .filter(|file| path::file_name(file) == path::file_name(&usual))
            };
            all().find(|file| **file == usual).or(all().next()).cloned().unwrap_or(usual.clone())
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
    input: &'a Input<'a>,
    pub record: Record,
    pub output: Output,
}

impl<'a> Files<'a> {
    pub fn new(input: &'a Input<'a>, record: Record) -> Self {
        Self { input, record, output: Output::default() }
    }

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
    pub fn add_feature(&mut self, places: &Places) -> Result<(), Diagnostic> {
        let (written, copy) = (self.input.feature, &places.feature);
        let feature = crate::bdd::gherkin::parse(written).unwrap_or_default();
        // Cucumber would run it without a step that we have read. Only a copy is ours to respell.
        if self.input.place.is_some() {
            let misread = crate::bdd::gherkin::misread_by_cucumber(written, &feature).into_iter().next();
            return misread.map_or(Ok(()), |found| Err(Diagnostic { severity: Severity::Error, ..found }));
        }
        let source = &SourceFile::new(&written.path, apply_edits(&written.text, feature.respellings));
        let found = self.existing(copy).map(|file| digest_of(&file.text));
        let recorded =
            self.record.digests.entry(copy.clone()).or_default().insert(String::new(), digest_of(&source.text));
        match found {
            Some(found) if found == digest_of(&source.text) => {}
            Some(found)
                if Some(&found) != recorded.as_ref()
                    || self.existing(copy).and_then(feature_name) != feature_name(source) =>
            {
                let message = format!("{copy} is another feature, or was edited, so nothing was written");
                return Err(Diagnostic::error(code::MERGE_CONFLICT, message)
                    .help(format!("run the command on that file, delete it, or rename {}", source.path)));
            }
            _ => self.write(copy, source.text.clone()),
        }
        Ok(())
    }

    pub fn add_members(&mut self, places: &Places, pages: &Pages) -> Result<(), Diagnostic> {
        let objects = objects(places, pages);
        self.merge(
            EntryKind::Locator,
            &places.locators,
            LOCATORS,
            pages.locators.values().cloned().collect(),
            &objects,
        )?;
        let mut by_page: BTreeMap<(&str, &str), Vec<Member>> = BTreeMap::new();
        for (method, member) in &pages.methods {
            by_page.entry((&method.file, &method.object)).or_default().push(member.clone());
        }
        for ((file, object), members) in by_page {
            self.merge(EntryKind::Method, file, object, members, &objects)?;
        }
        for words in &pages.disputed {
            let name = &pages.known.targets[words].name;
            let message = format!(
                "`{name}` stands for elements that are worked in different ways, and its methods suit the first"
            );
            let help = "give each element its own words, as in `the \"Role\" dropdown` and `the \"Role\" field`";
            self.output
                .diagnostics
                .push(Diagnostic::warning(code::STEP_DEFINITION, message).in_file(&self.input.feature.path).help(help));
        }
        Ok(())
    }

    fn merge(
        &mut self,
        kind: EntryKind,
        path: &str,
        object: &str,
        members: Vec<Member>,
        objects: &BTreeMap<String, String>,
    ) -> Result<(), Diagnostic> {
        if members.is_empty() {
            return Ok(());
        }
        let mut mentions = Mentions::default();
        members.iter().for_each(|member| mentions.function(&member.function));
        let imports = cucumber::imports(path, &mentions, objects, &self.input.config.settings);
        let header = vec![format!(
            "Generated by artk-autogen, which keeps its notes in {RECORD_FILE}. What you edit or add is kept."
        )];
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

    pub fn add_steps(&mut self, places: &Places, pages: &Pages, statements: Vec<Stmt>) -> Result<(), Diagnostic> {
        if statements.is_empty() {
            return Ok(());
        }
        let settings = &self.input.config.settings;
        let imports = cucumber::imports(&places.steps, &Mentions::of(&statements), &objects(places, pages), settings);
        let text = ts::append_statements(self.existing(&places.steps), &imports, &statements)?;
        self.write(&places.steps, text);
        Ok(())
    }
}

fn kept(object: &str, name: &str, diff: &str) -> Diagnostic {
    let message = format!("your `{object}.{name}` is kept and used, but this feature asks for something else");
    Diagnostic::warning(code::MERGE_CONFLICT, message)
        .help(format!("see that yours serves it too, or delete yours and run the command again:\n{diff}"))
}

fn feature_name(file: &SourceFile) -> Option<String> {
    crate::bdd::gherkin::parse(file).ok().map(|feature| feature.header.name)
}

/// Each object that code may call, and its file.
fn objects(places: &Places, pages: &Pages) -> BTreeMap<String, String> {
    let of_pages = pages.methods.keys().map(|method| (method.object.clone(), method.file.clone()));
    of_pages.chain([(LOCATORS.to_owned(), places.locators.clone())]).collect()
}
