//! Locators in hand-written Playwright code, by the name that the code gives them.

use swc_ecma_ast::{
    ArrowFunctionBody, AssignExpr, CallExpr, ClassMethod, ClassProp, Expr, FnDecl, Function, KeyValueProp, Lit,
    MethodProp, Module, ObjectLit, Stmt, VarDeclarator,
};
use swc_ecma_visit::{Visit, VisitWith};

use crate::ir::{Locator, Pattern, Segment, Text};
use crate::source::path;
use crate::ts::syntax::{self, argument, has_key, property, string};
use crate::words::{camel_case, tokens};

const ACTIONS: [&str; 9] =
    ["click", "dblclick", "fill", "check", "uncheck", "selectOption", "setInputFiles", "hover", "pressSequentially"];

/// Each locator as `module.member`, where the module is named after the file.
pub fn read(module: &Module, file: &str) -> Vec<(String, Locator)> {
    let stem = path::file_name(file).split('.').next().unwrap_or_default();
    let stem = if stem == "index" { path::file_name(path::parent(file)) } else { stem };
    let mut finder = Finder { module: camel_case(&tokens(stem)), found: Vec::new() };
    module.visit_with(&mut finder);
    finder.found
}

struct Finder {
    module: String,
    found: Vec<(String, Locator)>,
}

impl Finder {
    fn add(&mut self, name: Option<&str>, value: Option<&Expr>) {
        if let (Some(name), Some(locator)) = (name, value.and_then(locator)) {
            self.found.push((format!("{}.{name}", self.module), locator));
        }
    }
}

impl Visit for Finder {
    fn visit_var_declarator(&mut self, variable: &VarDeclarator) {
        self.add(variable.name.as_ident().map(|name| name.sym.as_str()), variable.init.as_deref());
        variable.visit_children_with(self);
    }

    fn visit_class_prop(&mut self, field: &ClassProp) {
        self.add(syntax::key(&field.key), field.value.as_deref());
        field.visit_children_with(self);
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        let member = assignment.left.as_simple().and_then(|target| target.as_member());
        self.add(member.and_then(|member| syntax::member_name(&member.prop)), Some(&assignment.right));
        assignment.visit_children_with(self);
    }

    fn visit_key_value_prop(&mut self, pair: &KeyValueProp) {
        // These are options of `filter` and of `toHaveScreenshot`, not members.
        self.add(syntax::key(&pair.key).filter(|key| !matches!(*key, "has" | "hasNot" | "mask")), Some(&pair.value));
        pair.visit_children_with(self);
    }

    fn visit_class_method(&mut self, method: &ClassMethod) {
        self.add(syntax::key(&method.key), result_of(&method.function));
        method.visit_children_with(self);
    }

    fn visit_method_prop(&mut self, method: &MethodProp) {
        self.add(syntax::key(&method.key), result_of(&method.function));
        method.visit_children_with(self);
    }

    fn visit_fn_decl(&mut self, function: &FnDecl) {
        self.add(Some(&function.ident.sym), result_of(&function.function));
        function.visit_children_with(self);
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        if let Some((receiver, _)) = syntax::method_call(call).filter(|(_, name)| ACTIONS.contains(name)) {
            self.add(locator(receiver).and_then(|locator| own_name(&locator)).as_deref(), Some(receiver));
        }
        call.visit_children_with(self);
    }
}

fn result_of(function: &Function) -> Option<&Expr> {
    only_return(&function.body.as_ref()?.stmts)
}

fn only_return(statements: &[Stmt]) -> Option<&Expr> {
    let [Stmt::Return(statement)] = statements else { return None };
    statement.arg.as_deref()
}

/// A chain of literal calls from the page, or a function that only returns one.
fn locator(expr: &Expr) -> Option<Locator> {
    let mut expr = match syntax::bare(expr) {
        Expr::Arrow(arrow) => syntax::bare(match &*arrow.body {
            ArrowFunctionBody::Expr(result) => result,
            ArrowFunctionBody::FunctionBody(body) => only_return(&body.stmts)?,
        }),
        expr => expr,
    };
    let mut chain = Vec::new();
    while let Expr::Call(call) = expr {
        let (receiver, name) = syntax::method_call(call)?;
        chain.splice(0..0, segments(name, call)?);
        expr = receiver;
    }
    let start = expr.as_ident().map(|name| name.sym.as_str()).or_else(|| syntax::member_name(&expr.as_member()?.prop));
    (matches!(start, Some("page" | "_page")) && !chain.is_empty()).then_some(Locator(chain))
}

/// `None` for a call that cannot be stored whole. That includes `first` and `nth`: only a sentence may pick by position.
fn segments(method: &str, call: &CallExpr) -> Option<Vec<Segment>> {
    let none = ObjectLit::default();
    let options = argument(call, 1).map_or(Some(&none), Expr::as_object)?;
    let known: &[&str] = if method == "getByRole" { &["name", "exact", "level"] } else { &["exact"] };
    if known.iter().filter(|key| property(options, key).is_some()).count() < options.props.len() {
        return None;
    }
    let exact = property(options, "exact").is_some_and(syntax::is_true);
    let words = || pattern(argument(call, 0)?, exact);
    let literal = || argument(call, 0).and_then(string);
    Some(vec![match method {
        "getByRole" => role(literal()?, options, exact)?,
        "getByLabel" => Segment::Label(words()?),
        "getByPlaceholder" => Segment::Placeholder(words()?),
        "getByText" => Segment::Text(words()?),
        "getByAltText" => Segment::AltText(words()?),
        "getByTitle" => Segment::Title(words()?),
        "getByTestId" => Segment::TestId(Text::literal(literal()?)),
        "locator" => Segment::Css(literal()?.to_owned()),
        "contentFrame" => Segment::ContentFrame,
        "frameLocator" => return Some(vec![Segment::Css(literal()?.to_owned()), Segment::ContentFrame]),
        _ => return None,
    }])
}

fn role(role: &str, options: &ObjectLit, exact: bool) -> Option<Segment> {
    let name = if has_key(options, "name") { Some(pattern(property(options, "name")?, exact)?) } else { None };
    let level = match property(options, "level") {
        Some(Expr::Lit(Lit::Num(level))) => Some(level.value as u8),
        Some(_) => return None,
        None => None,
    };
    Some(Segment::Role { role: role.to_owned(), name, level })
}

/// Playwright matches a plain string inside a longer name; a bound locator matches the whole name.
fn pattern(expr: &Expr, exact: bool) -> Option<Pattern> {
    if let Expr::Lit(Lit::Regex(regex)) = expr {
        return Some(Pattern::Regex { source: regex.exp.to_string(), flags: regex.flags.to_string() });
    }
    let text = Text::literal(string(expr)?);
    Some(if exact { Pattern::Exact(text) } else { Pattern::Folded(text) })
}

/// A name for a locator that is used where it stands, as in `signInButton`.
fn own_name(locator: &Locator) -> Option<String> {
    let (text, noun) = match locator.0.last()? {
        Segment::TestId(id) => (id, ""),
        Segment::Role { role, name: Some(Pattern::Exact(name) | Pattern::Folded(name)), .. } => (name, role.as_str()),
        Segment::Label(Pattern::Exact(name) | Pattern::Folded(name))
        | Segment::Placeholder(Pattern::Exact(name) | Pattern::Folded(name)) => (name, "field"),
        _ => return None,
    };
    Some(camel_case(&tokens(&format!("{} {noun}", text.as_literal()?))))
}
