//! The module registry: what was generated, under which names, and which Journeys use it.
//!
//! Its digests are how `gen` tells its own code from a person's, so it is committed with that code. On disk, what
//! belongs to one Journey or module is a registry of its own, so that branches seldom meet.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthStr;

use super::Pins;
use crate::source::{Diagnostic, SourceFile, code, stored};
use crate::ts::{Head, Ours};

const VERSION: u32 = 2;
const PRINT_WIDTH: usize = 80;

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Registry {
    /// By ID.
    pub journeys: BTreeMap<String, JourneyRecord>,
    /// Each foundation module's path, by name.
    pub foundation: BTreeMap<String, String>,
    /// By path.
    pub modules: BTreeMap<String, ModuleRecord>,
    /// By path.
    pub specs: BTreeMap<String, SpecRecord>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct JourneyRecord {
    pub file: String,
    pub spec: String,
    pub foundation: Vec<String>,
    /// Each `scope.module`.
    pub modules: Vec<String>,
    /// Each `scope.module.member`.
    pub members: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ModuleRecord {
    /// `scope.module`
    pub key: String,
    /// The name that it exports.
    pub object: String,
    #[serde(flatten)]
    pub head: Head,
    /// By name.
    pub members: BTreeMap<String, MemberRecord>,
    /// See [`Registry::while_replacing`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct MemberRecord {
    /// What the member stands for. Its name is pinned to this.
    pub key: String,
    /// Of our version: the one in the file, or the one that a person's version was last squared with.
    pub digest: String,
    /// It holds a default locator, which grounding will replace.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub provisional: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub debt: Option<String>,
    /// The digest that a person's version had when it was found to clash with ours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clash: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SpecRecord {
    /// The ID of its block.
    pub block: String,
    /// A file that several Journeys share has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub journey: Option<String>,
    pub digest: String,
    #[serde(flatten)]
    pub head: Head,
    /// See [`Registry::while_replacing`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<String>,
}

impl ModuleRecord {
    pub fn ours(&self) -> Ours {
        let digests = self.members.values().map(|member| &member.digest).chain(&self.earlier);
        let names = Some(self.members.keys().cloned().collect());
        Ours { head: self.head.clone(), digests: digests.cloned().collect(), names }
    }
}

impl SpecRecord {
    pub fn ours(&self) -> Ours {
        let digests = self.earlier.iter().chain([&self.digest]).cloned().collect();
        Ours { head: self.head.clone(), digests, names: None }
    }
}

impl Registry {
    pub fn parse(file: &SourceFile) -> Result<Self, Diagnostic> {
        let remedy = "restore it from git; without it, generated code that is out of date counts as edited by hand";
        stored::check_merged(file)?;
        let registry: Self = stored::parse_or_advise(file, VERSION, remedy)?;
        // `gen --prune` deletes the files that are named here.
        let is_code = |path: &&String| ["ts", "js", ".feature"].iter().any(|ending| path.ends_with(ending));
        match registry.modules.keys().chain(registry.specs.keys()).find(|path| !is_code(path)) {
            Some(path) => Err(Diagnostic::error(code::FORMAT_UNREADABLE, format!("`{path}` is no module or spec"))
                .help("restore the registry from git, or choose another file with `paths.registryFile`")
                .in_file(&file.path)),
            None => Ok(registry),
        }
    }

    /// The text of what all Journeys share, and of each part, by its name.
    pub fn texts(&self) -> (String, BTreeMap<String, String>) {
        let mut shared = File { foundation: Some(&self.foundation), ..File::default() };
        let mut parts: BTreeMap<String, File> = BTreeMap::new();
        for (path, record) in &self.modules {
            parts.entry(stored::module_part(&record.key)).or_default().modules.insert(path, record);
        }
        for (id, record) in &self.journeys {
            parts.entry(id.clone()).or_default().journeys.insert(id, record);
        }
        for (path, record) in &self.specs {
            let home = record.journey.as_ref().map_or(&mut shared, |id| parts.entry(id.clone()).or_default());
            home.specs.insert(path, record);
        }
        (shared.into_text(), parts.into_par_iter().map(|(name, part)| (name, part.into_text())).collect())
    }

    /// The part that has the record of a module or a spec, unless the shared file has it.
    pub fn part_with(&self, path: &str) -> Option<String> {
        let of_module = self.modules.get(path).map(|record| stored::module_part(&record.key));
        of_module.or_else(|| self.specs.get(path)?.journey.clone())
    }

    pub fn add_part(&mut self, part: Self) {
        self.journeys.extend(part.journeys);
        self.modules.extend(part.modules);
        self.specs.extend(part.specs);
    }

    pub fn pins(&self) -> Pins {
        let mut pins = Pins::new();
        for module in self.modules.values() {
            let names = module.members.iter().map(|(name, member)| (member.key.clone(), name.clone()));
            pins.entry(module.key.clone()).or_default().extend(names);
        }
        pins
    }

    /// What stands on disk while the files go from `old` to `self`. It owns the code of both, so a run that is killed
    /// half way leaves nothing that looks edited by hand.
    pub fn while_replacing(&self, old: &Self) -> Self {
        let (foundation, modules, specs) = (self.foundation.clone(), self.modules.clone(), self.specs.clone());
        let mut both = Self { journeys: old.journeys.clone(), foundation, modules, specs };
        for (path, before) in old.modules.iter().filter(|(path, before)| self.modules.get(*path) != Some(before)) {
            let module = both.modules.entry(path.clone()).or_insert_with(|| before.clone());
            for (name, member) in &before.members {
                module.members.entry(name.clone()).or_insert_with(|| member.clone());
            }
            module.earlier.extend(only_in(before.ours(), module.ours()));
        }
        for (path, before) in old.specs.iter().filter(|(path, before)| self.specs.get(*path) != Some(before)) {
            let spec = both.specs.entry(path.clone()).or_insert_with(|| before.clone());
            spec.earlier.extend(only_in(before.ours(), spec.ours()));
        }
        both
    }
}

fn only_in(before: Ours, after: Ours) -> Vec<String> {
    let all = |ours: Ours| ours.head.digests().chain(ours.digests.clone()).collect::<std::collections::BTreeSet<_>>();
    all(before).difference(&all(after)).cloned().collect()
}

/// One of the registry's files.
#[derive(Default, Serialize)]
struct File<'a> {
    version: u32,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    journeys: BTreeMap<&'a String, &'a JourneyRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    foundation: Option<&'a BTreeMap<String, String>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    modules: BTreeMap<&'a String, &'a ModuleRecord>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    specs: BTreeMap<&'a String, &'a SpecRecord>,
}

impl File<'_> {
    /// Laid out as Prettier leaves it. A record keeps its several lines, since git finds a conflict between changes to
    /// lines that touch.
    fn into_text(self) -> String {
        let indented = serde_json::to_string_pretty(&Self { version: VERSION, ..self }).expect("every key is a string");
        with_short_lists(&indented) + "\n"
    }
}

/// Puts each list on one line, if it fits. Our lists hold only strings.
fn with_short_lists(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len() + 1);
    while let Some(open) = rest.find("[\n") {
        let start = rest[..open].rfind('\n').map_or(0, |at| at + 1);
        let lines = || rest[open + 2..].split('\n');
        let items: Vec<&str> = lines().map(str::trim_start).take_while(|line| line.starts_with('"')).collect();
        let end = open + 1 + lines().take(items.len() + 1).map(|line| line.len() + 1).sum::<usize>();
        let close = lines().nth(items.len()).unwrap_or_default().trim_start();
        let joined = [&rest[start..=open], &items.join(" "), close].concat();
        let fits = joined.len() <= PRINT_WIDTH || !joined.is_ascii() && joined.width() <= PRINT_WIDTH;
        text.extend([&rest[..start], if fits { &joined } else { &rest[start..end] }]);
        rest = &rest[end..];
    }
    text + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Registry, Diagnostic> {
        Registry::parse(&SourceFile::new("registry.json", text))
    }

    fn with_member(name: &str, digest: &str) -> Registry {
        let member = MemberRecord { key: format!("key of {name}"), digest: digest.into(), ..MemberRecord::default() };
        let module =
            ModuleRecord { key: "a.b".into(), members: [(name.into(), member)].into(), ..ModuleRecord::default() };
        Registry { modules: [("a.ts".into(), module)].into(), ..Registry::default() }
    }

    #[test]
    fn what_is_written_reads_back() {
        let registry = with_member("save", "1").while_replacing(&with_member("save", "0"));
        assert_eq!(parse(&registry.texts().1["modules/a.b"]).unwrap(), registry);
        assert_eq!(registry.pins()["a.b"]["key of save"], "save");
    }

    #[test]
    fn only_lists_that_fit_are_on_one_line() {
        let mut registry = with_member("save", "1");
        let members = vec!["x".repeat(40); 2];
        let record = JourneyRecord { modules: vec!["é".repeat(50), "]".into()], members, ..JourneyRecord::default() };
        registry.journeys.insert("JRN-1".into(), record);
        let text = &registry.texts().1["JRN-1"];
        assert!(text.contains("é\", \"]\"],\n      \"members\": [\n        \"xxx"), "{text}");
    }

    #[test]
    fn an_interrupted_run_owns_every_version() {
        let twice = with_member("open", "2")
            .while_replacing(&with_member("save", "1").while_replacing(&with_member("save", "0")));
        assert_eq!(Vec::from_iter(twice.modules["a.ts"].ours().digests), ["0", "1", "2"]);
    }

    #[test]
    fn a_newer_damaged_or_foreign_file_is_refused() {
        assert!(parse(r#"{ "version": 3 }"#).unwrap_err().message.contains("format version 3"));
        assert!(parse("{\n<<<<<<< HEAD\n").unwrap_err().help.unwrap().contains("artk-autogen gen"));
        assert!(parse(r#"{ "modules": { "login": {} } }"#).unwrap_err().message.contains("`login`"));
    }
}
