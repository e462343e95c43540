//! The modules being built: their members, and names that stay put.

use std::collections::{BTreeMap, BTreeSet};

use super::foundation;
use super::imports::Mentions;
use crate::catalog::Catalog;
use crate::catalog::naming::FLOWS;
use crate::config::Settings;
use crate::source::path;
use crate::ts::{self, Body, Function, Member, ObjectFile, PrintedMember, PrintedObject};
use crate::words::{camel_case, tokens};

/// For each module, the name that each member key was given before.
pub type Pins = BTreeMap<String, BTreeMap<String, String>>;

/// The start of the key of a locator that comes from words alone.
pub(super) const DEFAULT_KEY: &str = "default ";

#[derive(Clone, Debug)]
pub struct Module {
    /// `scope.module`
    pub key: String,
    pub path: String,
    pub file: PrintedObject,
    pub members: Vec<MemberInfo>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemberInfo {
    pub name: String,
    /// What the member is, whatever it is called.
    pub key: String,
    /// It rests on a default locator, which no page has confirmed.
    pub provisional: bool,
    /// What to ask a test id for, if it uses CSS.
    pub debt: Option<String>,
}

pub struct Draft {
    pub key: String,
    pub wanted_name: String,
    pub provisional: bool,
    pub debt: Option<String>,
}

/// One module's members so far.
#[derive(Default)]
pub struct Members {
    /// The name that the module exports.
    pub object: String,
    pinned: BTreeMap<String, String>,
    taken: BTreeSet<String>,
    /// For a name that several members wanted, the last number that was put after it.
    numbers: BTreeMap<String, usize>,
    /// Printed at once, since a tree takes many times the memory. Each with whether it is a method.
    by_key: BTreeMap<String, (MemberInfo, bool, String)>,
    /// What the method of each key works, and how.
    deeds: BTreeMap<String, String>,
    mentioned: BTreeSet<String>,
}

impl Members {
    pub fn new(module: &str, pins: &Pins, catalog: &Catalog) -> Self {
        let mut pinned = pins.get(module).cloned().unwrap_or_default();
        let elements = catalog.elements.get(module);
        // A grounded element takes over the name of the default that stood in for it.
        pinned.retain(|key, pin| !key.starts_with(DEFAULT_KEY) || elements.is_none_or(|all| !all.contains_key(pin)));
        let mut taken: BTreeSet<String> = pinned.values().cloned().collect();
        for name in elements.into_iter().flat_map(BTreeMap::keys) {
            if !taken.contains(name) {
                taken.insert(pinned.entry(element_key(name)).or_insert_with(|| name.clone()).clone());
            }
        }
        Self { object: object_name(module), taken, pinned, ..Self::default() }
    }

    /// Keeps a name for a member that must have it.
    pub fn reserve(&mut self, key: &str, name: &str) {
        if self.taken.contains(name) && self.pinned.get(key).is_none_or(|pin| pin != name) {
            self.pinned.retain(|_, pin| pin != name);
        }
        self.pinned.insert(key.to_owned(), name.to_owned());
        self.taken.insert(name.to_owned());
    }

    /// The key of one manner of a method. It takes over the name of the plain one, unless that is in use.
    pub fn variant(&mut self, plain: String, manner: Option<String>) -> String {
        let Some(manner) = manner else { return plain };
        let key = format!("{plain} as {manner}");
        if !self.pinned.contains_key(&key) && !self.by_key.contains_key(&plain) {
            let name = self.pinned.remove(&plain);
            self.pinned.extend(name.map(|name| (key.clone(), name)));
        }
        key
    }

    /// A key of its own for a method that would share its name with one that does another `deed`.
    pub fn apart(&mut self, key: String, deed: String, provisional: bool) -> String {
        let first = self.deeds.entry(key.clone()).or_insert_with(|| deed.clone());
        if provisional || *first == deed { key } else { format!("{key} on {deed}") }
    }

    /// Adds the member unless it is there, and returns its name.
    pub fn add(&mut self, draft: Draft, function: impl FnOnce() -> Function) -> String {
        if let Some((known, ..)) = self.by_key.get_mut(&draft.key) {
            known.provisional &= draft.provisional;
            return known.name.clone();
        }
        let pinned = self.pinned.get(&draft.key).cloned();
        let name = pinned.unwrap_or_else(|| self.free_name(&draft.wanted_name));
        self.taken.insert(name.clone());
        let Draft { key, provisional, debt, .. } = draft;
        let comments = debt.iter().map(|what| format!("{}: {what}", ts::DEBT_COMMENT)).collect();
        let member = Member { name: name.clone(), comments, function: function() };
        Mentions::note(&member.function, &mut self.mentioned);
        let (is_method, code) = (matches!(member.function.body, Body::Block(_)), ts::print_member(&member));
        self.by_key.insert(key.clone(), (MemberInfo { name: member.name, key, provisional, debt }, is_method, code));
        name
    }

    /// As [`crate::catalog::naming::free_name`], without counting from the start each time.
    fn free_name(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.taken.contains(&name) {
            name =
                format!("{wanted}{}", self.numbers.entry(wanted.to_owned()).and_modify(|last| *last += 1).or_insert(2));
        }
        name
    }

    pub fn finish(self, key: &str, objects: &BTreeMap<String, String>, settings: &Settings) -> Module {
        let mut members: Vec<_> = self.by_key.into_values().collect();
        // Locators come before methods.
        members.sort_by(|left, right| (left.1, &left.0.name).cmp(&(right.1, &right.0.name)));
        let path = module_path(key, settings);
        let imports = Mentions::noted(&self.mentioned).imports(&path, objects, settings);
        let printed = |(info, _, code): (MemberInfo, _, _)| (PrintedMember { name: info.name.clone(), code }, info);
        let (members, infos) = members.into_iter().map(printed).unzip();
        let header = vec!["Generated by artk-autogen. Add members, or edit one to make it yours.".to_owned()];
        let file = ObjectFile { header, imports, object: self.object, members };
        Module { key: key.to_owned(), path, file, members: infos }
    }
}

pub(super) fn element_key(member: &str) -> String {
    format!("element {member}")
}

fn split(key: &str) -> (&str, &str) {
    key.rsplit_once('.').unwrap_or((key, key))
}

pub fn module_path(key: &str, settings: &Settings) -> String {
    let (scope, module) = split(key);
    let file = settings.naming.module_file.replace("{scope}", scope).replace("{module}", module);
    // Playwright would take `setup.setup.ts` or `billing.test.ts` for a test file, and `tsc` would skip `a.d.ts`.
    let file = match file.rsplit('.').take(3).collect::<Vec<_>>()[..] {
        [ending, "spec" | "test" | "setup" | "teardown" | "d", _] => {
            format!("{}page.{ending}", &file[..file.len() - ending.len()])
        }
        _ => file,
    };
    let inside = if scope == FLOWS { format!("{FLOWS}/{module}.ts") } else { format!("features/{scope}/{file}") };
    path::join(&settings.paths.modules_dir, &inside)
}

/// Names that say what is done and not to what: `invoicesEdit.save` reads better than `edit.save`.
const NEEDS_SCOPE: &[&str] = &[
    "add",
    "bulk",
    "create",
    "delete",
    "details",
    "edit",
    "filter",
    "form",
    "list",
    "new",
    "search",
    "validation",
    "view",
];

/// The name under which a module exports its members.
pub fn object_name(key: &str) -> String {
    let (scope, module) = split(key);
    let name = camel_case(&tokens(module));
    let name =
        if ts::is_identifier(&format!("{name}_")) { name } else { camel_case(&tokens(&format!("the {module}"))) };
    let scoped = camel_case(&tokens(&format!("{scope} {module}")));
    match scope {
        FLOWS => name + "Flows",
        _ if NEEDS_SCOPE.contains(&module) && scope != module && ts::is_identifier(&scoped) => scoped,
        _ if foundation::is_taken(&name) => name + "Page",
        _ => name,
    }
}
