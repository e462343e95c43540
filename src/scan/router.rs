//! The routes that one script declares for React Router, Vue Router or Angular.

use std::collections::BTreeMap;

use swc_ecma_ast::{ArrayLit, CallExpr, Expr, FnDecl, Ident, ImportDecl, JSXElement, Module, ObjectLit, VarDeclarator};
use swc_ecma_visit::{Visit, VisitWith};

use super::jsx;
use super::routes::{Mount, RouteFile, nest};
use crate::ts::syntax::{self, argument, has_key, property, string};

/// A route that has one of these shows a page. A menu's entry has a `path` too, but none of them.
const VIEWS: [&str; 7] = ["component", "components", "Component", "element", "lazy", "loadComponent", "render"];
const HASH: &str = "/#";

pub fn read(module: &Module) -> RouteFile {
    let mut names = Names::default();
    module.visit_with(&mut names);
    let mut reader = Reader { names, parent: Some(String::new()), ..Reader::default() };
    module.visit_with(&mut reader);
    reader.finish()
}

/// What the file's identifiers stand for.
#[derive(Default)]
struct Names {
    /// The module of each import, and of each `const Page = lazy(() => import("…"))`.
    modules: BTreeMap<String, String>,
    strings: BTreeMap<String, String>,
}

impl Visit for Names {
    fn visit_import_decl(&mut self, import: &ImportDecl) {
        for specifier in &import.specifiers {
            self.modules.insert(specifier.local().sym.to_string(), import.src.value.to_string_lossy().into_owned());
        }
    }

    fn visit_var_declarator(&mut self, variable: &VarDeclarator) {
        let (Some(name), Some(value)) = (variable.name.as_ident(), variable.init.as_deref()) else { return };
        if let Some(text) = string(value) {
            self.strings.insert(name.sym.to_string(), text.to_owned());
        } else if value.is_call() {
            self.modules.extend(Mentions::of(value).imports.pop().map(|module| (name.sym.to_string(), module)));
        }
    }
}

/// The identifiers and the `import("…")` calls inside a node.
#[derive(Default)]
struct Mentions {
    names: Vec<String>,
    imports: Vec<String>,
}

impl Mentions {
    fn of(node: &impl VisitWith<Self>) -> Self {
        let mut mentions = Self::default();
        node.visit_with(&mut mentions);
        mentions
    }
}

impl Visit for Mentions {
    fn visit_ident(&mut self, name: &Ident) {
        self.names.push(name.sym.to_string());
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        let module = argument(call, 0).and_then(string).filter(|_| call.callee.is_import());
        self.imports.extend(module.map(str::to_owned));
        call.visit_children_with(self);
    }
}

enum Entry {
    Page(String),
    /// A table that another file, or a variable of this one, holds.
    Module(Option<String>, String),
    Variable(Option<String>, String),
}

#[derive(Default)]
struct Reader {
    names: Names,
    /// The path of the route that is being read; `None` under one whose path is computed.
    parent: Option<String>,
    /// The variable or function that is being read, if any.
    variable: Option<String>,
    entries: Vec<(Option<String>, Entry)>,
    base: Option<String>,
}

impl Reader {
    fn add(&mut self, entry: Entry) {
        self.entries.push((self.variable.clone(), entry));
    }

    fn add_page(&mut self) {
        if let Some(path) = self.parent.clone() {
            self.add(Entry::Page(path));
        }
    }

    fn mount(&mut self, name: &str) {
        self.add(match self.names.modules.get(name) {
            Some(module) => Entry::Module(self.parent.clone(), module.clone()),
            None => Entry::Variable(self.parent.clone(), name.to_owned()),
        });
    }

    /// Reads a route whose own path is `path`. Under `shop/*`, the view that it names brings further routes.
    fn within(&mut self, path: Option<&str>, view: impl FnOnce() -> Mentions, read: impl FnOnce(&mut Self)) {
        let open_ended = path.and_then(|path| path.strip_suffix("/*"));
        let whole = open_ended.or(path).and_then(|path| match &self.parent {
            Some(parent) => Some(nest(parent, path)),
            None => path.starts_with('/').then(|| path.to_owned()),
        });
        let outer = std::mem::replace(&mut self.parent, whole);
        if open_ended.is_some() {
            view().names.iter().for_each(|name| self.mount(name));
        }
        read(self);
        self.parent = outer;
    }

    fn declaring(&mut self, name: Option<&Ident>, read: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.variable, name.map(|name| name.sym.to_string()));
        read(self);
        self.variable = outer;
    }

    fn text(&self, expr: &Expr) -> Option<String> {
        let constant = || self.names.strings.get(expr.as_ident()?.sym.as_str()).cloned();
        string(expr).map(str::to_owned).or_else(constant)
    }

    fn read_route(&mut self, route: &ObjectLit) {
        let has_path = has_key(route, "path");
        let path =
            if has_path { property(route, "path").and_then(|path| self.text(path)) } else { Some(String::new()) };
        let is_page = (has_path || has_key(route, "index")) && VIEWS.iter().any(|view| has_key(route, view));
        let view = || property(route, "element").or_else(|| property(route, "Component"));
        self.within(
            path.as_deref(),
            || view().map(Mentions::of).unwrap_or_default(),
            |reader| {
                if is_page {
                    reader.add_page();
                }
                for module in property(route, "loadChildren").into_iter().flat_map(|load| Mentions::of(load).imports) {
                    reader.add(Entry::Module(reader.parent.clone(), module));
                }
                match property(route, "children") {
                    Some(Expr::Ident(name)) => reader.mount(&name.sym),
                    Some(Expr::Array(children)) => reader.read_children(children),
                    _ => {}
                }
            },
        );
    }

    fn read_children(&mut self, children: &ArrayLit) {
        for child in children.elems.iter().flatten() {
            match syntax::bare(&child.expr) {
                Expr::Ident(name) => self.mount(&name.sym),
                other => other.visit_with(self),
            }
        }
    }

    /// Places the tables that variables hold under the routes that name them.
    fn finish(self) -> RouteFile {
        let mut file = RouteFile { base: self.base.clone(), ..RouteFile::default() };
        let is_mounted = |variable: &Option<String>| {
            self.entries
                .iter()
                .any(|(_, entry)| matches!(entry, Entry::Variable(_, name) if Some(name) == variable.as_ref()))
        };
        let tops = self.entries.iter().filter(|(variable, _)| !is_mounted(variable));
        let mut pending: Vec<_> = tops.map(|(_, entry)| (Some(String::new()), entry)).collect();
        // Tables that name each other would never end.
        for _ in 0..self.entries.len() * 16 {
            let Some((prefix, entry)) = pending.pop() else { break };
            let place = |path: Option<&String>| Some(nest(prefix.as_ref()?, path?));
            match entry {
                Entry::Page(path) => file.pages.extend(place(Some(path))),
                Entry::Module(path, module) => {
                    file.mounts.push(Mount { path: place(path.as_ref()), module: module.clone() })
                }
                Entry::Variable(path, name) => {
                    let held = self.entries.iter().filter(|(variable, _)| variable.as_ref() == Some(name));
                    pending.extend(held.map(|(_, entry)| (place(path.as_ref()), entry)));
                }
            }
        }
        file
    }
}

impl Visit for Reader {
    fn visit_var_declarator(&mut self, variable: &VarDeclarator) {
        self.declaring(variable.name.as_ident().map(|name| &name.id), |reader| variable.visit_children_with(reader));
    }

    fn visit_fn_decl(&mut self, function: &FnDecl) {
        self.declaring(Some(&function.ident), |reader| function.visit_children_with(reader));
    }

    fn visit_object_lit(&mut self, object: &ObjectLit) {
        if property(object, "useHash").is_some_and(syntax::is_true) {
            self.base = Some(HASH.to_owned());
        }
        if ["path", "index", "children"].iter().any(|key| has_key(object, key)) {
            self.read_route(object);
        } else {
            object.visit_children_with(self);
        }
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        let base = match call.callee.as_expr().and_then(|callee| callee.as_ident()).map(|name| name.sym.as_str()) {
            Some("createHashRouter" | "createWebHashHistory" | "withHashLocation") => Some(HASH),
            Some("createWebHistory") => argument(call, 0).and_then(string),
            Some("createBrowserRouter") => {
                argument(call, 1).and_then(|it| string(property(it.as_object()?, "basename")?))
            }
            _ => None,
        };
        self.base = base.map(str::to_owned).or(self.base.take());
        call.visit_children_with(self);
    }

    fn visit_jsx_element(&mut self, element: &JSXElement) {
        let attributes = jsx::attributes(element);
        match jsx::tag(element) {
            "HashRouter" => self.base = Some(HASH.to_owned()),
            "BrowserRouter" => self.base = attributes.get("basename").cloned().flatten(),
            _ => {}
        }
        if !jsx::tag(element).ends_with("Route") {
            return element.visit_children_with(self);
        }
        let path = attributes.get("path").map_or(Some(""), Option::as_deref);
        // An outermost route goes on from the one that shows its `<Routes>`, even with a leading `/`.
        let is_outermost = self.parent.as_deref() == Some("");
        let path = path.map(|path| if is_outermost && path != "/*" { path.trim_start_matches('/') } else { path });
        let has = |name: &str| attributes.contains_key(name);
        // Before React Router 6, the view is the route's child.
        let has_view = VIEWS.iter().any(|view| has(view)) || !element.children.is_empty();
        let redirects = Mentions::of(&element.opening).names.iter().any(|name| name == "Navigate");
        self.within(
            path,
            || Mentions::of(&element.opening),
            |reader| {
                if (has("path") || has("index")) && has_view && !redirects {
                    reader.add_page();
                }
                element.children.visit_with(reader);
            },
        );
    }
}
