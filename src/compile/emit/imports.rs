//! The imports that a piece of generated code needs, found from the names in it.

use std::collections::{BTreeMap, BTreeSet};

use super::foundation;
use crate::config::Settings;
use crate::source::path::import_specifier;
use crate::ts::{Body, Expr, Function, Import, Param, Stmt, TemplatePart};

const PLAYWRIGHT: &str = "@playwright/test";

/// The names and types that some code mentions.
#[derive(Default)]
pub struct Mentions<'a>(BTreeSet<&'a str>);

impl<'a> Mentions<'a> {
    pub fn of(statements: &'a [Stmt]) -> Self {
        let mut mentions = Self::default();
        mentions.statements(statements);
        mentions
    }

    /// Adds what a function mentions to names that outlive it.
    pub fn note(function: &'a Function, names: &mut BTreeSet<String>) {
        let mut mentions = Self::default();
        mentions.function(function);
        mentions.0.retain(|name| !names.contains(*name));
        names.extend(mentions.0.into_iter().map(str::to_owned));
    }

    pub fn noted(names: &'a BTreeSet<String>) -> Self {
        Self(names.iter().map(String::as_str).collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    fn statements(&mut self, statements: &'a [Stmt]) {
        for statement in statements {
            match statement {
                Stmt::Expr(expr)
                | Stmt::Const(_, expr)
                | Stmt::Assign(_, expr)
                | Stmt::Throw(expr)
                | Stmt::Return(expr) => self.expr(expr),
                Stmt::ForOf(_, list, body) => {
                    self.expr(list);
                    self.statements(body);
                }
                Stmt::Comment(_) | Stmt::Blank => {}
            }
        }
    }

    pub fn function(&mut self, function: &'a Function) {
        for param in &function.params {
            if let Param::Named(_, Some(type_name)) = param {
                self.0.insert(type_name);
            }
        }
        match &function.body {
            Body::Expr(expr) => self.expr(expr),
            Body::Block(statements) => self.statements(statements),
        }
    }

    fn expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Word(word) => drop(self.0.insert(word)),
            Expr::Member(inner, _) | Expr::Await(inner) => self.expr(inner),
            Expr::Call(callee, args) => std::iter::once(&**callee).chain(args).for_each(|expr| self.expr(expr)),
            Expr::New(_, items) | Expr::Array(items) => items.iter().for_each(|expr| self.expr(expr)),
            Expr::Object(entries) => entries.iter().for_each(|(_, expr)| self.expr(expr)),
            Expr::Template(parts) => parts.iter().for_each(|part| {
                if let TemplatePart::Expr(expr) = part {
                    self.expr(expr);
                }
            }),
            Expr::Arrow(function) => self.function(function),
            Expr::Str(_) | Expr::Regex { .. } => {}
        }
    }

    /// The foundation modules that it calls.
    pub fn foundation(&self) -> Vec<String> {
        let used = foundation::EXPORTS.iter().filter(|(name, _)| self.has(name));
        used.map(|(_, module)| (*module).to_owned()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// `objects` are the page objects in reach, each with its file. A file that calls `test` is a spec.
    pub fn imports(&self, file: &str, objects: &BTreeMap<String, String>, settings: &Settings) -> Vec<Import> {
        let folder = import_specifier(file, &foundation::path(&settings.paths.modules_dir, "*"));
        let of_foundation = |module| folder.replace("/*.js", &["/", module, ".js"].concat());
        let fixtures = || match &settings.generation.fixtures_import {
            Some(own) if own.starts_with("./") && !own.starts_with("./.") => import_specifier(file, &own[2..]),
            Some(package) => package.clone(),
            None => of_foundation("fixtures"),
        };
        let mut by_source: BTreeMap<(bool, String), Import> = BTreeMap::new();
        for &name in &self.0 {
            let exported = foundation::EXPORTS.iter().find(|(export, _)| *export == name);
            let from = match (name, exported, objects.get(name)) {
                ("test" | "expect", ..) if self.has("test") => fixtures(),
                ("expect" | "Page", ..) => PLAYWRIGHT.to_owned(),
                ("Actor", ..) => of_foundation("auth"),
                ("Bounds", ..) => of_foundation("business/amounts"),
                (_, Some((_, module)), _) => of_foundation(module),
                (_, _, Some(path)) if path != file => import_specifier(file, path),
                _ => continue,
            };
            let empty = || Import { from: from.clone(), names: Vec::new(), types: Vec::new() };
            let import = by_source.entry((from.starts_with('.'), from.clone())).or_insert_with(empty);
            if matches!(name, "Page" | "Actor" | "Bounds") { &mut import.types } else { &mut import.names }
                .push(name.to_owned());
        }
        by_source.into_values().collect()
    }
}
