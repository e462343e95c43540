//! What each primitive does, as statements. Generated code and the walk both run these.

use super::value::{self, Context, helper, page};
use crate::catalog::Resolved;
use crate::ir::{Action, Check, Comparison, Expected, Primitive, Step, Text, ToastKind};
use crate::page::{is_negative, roles};
use crate::source::path;
use crate::ts::{Expr, Stmt};
use crate::widget::{Content, Widget};

/// The helper that puts a path under the base URL.
pub const APP_URL: &str = "appUrl";

/// What a step works with, once its words are bound.
pub struct Operands {
    /// The step's element, or the place in which its check looks. `None` is the page.
    element: Option<Expr>,
    drop_target: Option<Expr>,
    hover: Option<Expr>,
    widget: Widget,
    navigates: bool,
    /// The check names only a part of the field's value.
    partial: bool,
    route: Option<String>,
    /// One for each of [`arguments`].
    arguments: Vec<Expr>,
    timeout: Option<u32>,
}

/// A value from the sentence. The spec passes it, so that a page object holds no test data.
pub struct Argument {
    pub name: &'static str,
    pub type_name: &'static str,
    pub value: Expr,
}

pub fn arguments(step: &Step, context: Context) -> Vec<Argument> {
    use Primitive::*;
    let typed = |name, type_name, value| Argument { name, type_name, value };
    let string = |name, text: &Text| typed(name, "string", value::text(text, context));
    let expected = |expected: &Expected| match &expected.comparison {
        Comparison::Matches { flags } => typed("value", "RegExp", regex(&expected.text, flags, context)),
        _ => string("value", &expected.text),
    };
    let optional = |text: &Option<Text>| text.iter().map(|text| string("text", text)).collect();
    match &step.primitive {
        Act { action, .. } => match action {
            Action::Fill(text) => vec![string("value", text)],
            Action::Select(option) => vec![string("option", option)],
            Action::Press(key) => vec![typed("key", "string", Expr::str(key))],
            Action::Upload(files) => {
                let folder = Expr::str(path::parent(&step.origin.file));
                let find = |file| object("controls", "file", [value::text(file, context), folder.clone()]);
                vec![typed("files", "string[]", Expr::Array(files.iter().map(find).collect()))]
            }
            _ => Vec::new(),
        },
        Expect { target, check } => {
            let mut all: Vec<_> = optional(&target.name.clone().filter(|_| looks_for_text(&step.primitive)));
            all.extend(match check {
                Check::Text(text) | Check::NotText(text) => Some(string("text", text)),
                Check::Value(value) => Some(expected(value)).filter(|_| !value.text.is_empty()),
                Check::Count(count @ 1..) => Some(typed("count", "number", Expr::word(count))),
                Check::Structure(yaml) => Some(typed("structure", "string", Expr::str(yaml))),
                _ => None,
            });
            all
        }
        Goto { url: text } | WaitForResponse { url_pattern: text } => vec![string("value", text)],
        ExpectUrl { expected: value, .. } | ExpectTitle { expected: value } => {
            vec![expected(value)]
        }
        ExpectToast { text, .. } | ExpectDownload { file_name: text } | ExpectDialog { text } => optional(text),
        GotoPage { .. } | Reload | GoBack | GoForward | DragTo { .. } | Press { .. } | ExpectPage { .. } => Vec::new(),
        AcceptDialog { .. } | DismissDialog | SwitchToNewTab | SwitchToFirstTab | CloseTab => Vec::new(),
        CallModule { .. } | WaitForLoading { .. } | Blocked { .. } => Vec::new(),
    }
}

fn regex(source: &Text, flags: &str, context: Context) -> Expr {
    match source.as_literal() {
        Some(source) => Expr::Regex { source: source.to_owned(), flags: flags.to_owned() },
        None => Expr::New("RegExp".into(), vec![value::text(source, context), Expr::str(flags)]),
    }
}

/// Whether the target's name is itself the text that the check looks for.
pub fn looks_for_text(primitive: &Primitive) -> bool {
    matches!(primitive, Primitive::Expect { target, check: Check::Visible | Check::NotVisible | Check::Count(_) }
        if roles::is_text(target))
}

fn object(name: &str, method: &str, args: impl Into<Vec<Expr>>) -> Expr {
    Expr::word(name).method(method, args)
}

/// Calls to flows and modules need names, so their callers write them.
pub fn perform(primitive: &Primitive, operands: &Operands) -> Vec<Stmt> {
    use Primitive::*;
    let go_on_in = |method| vec![Stmt::Assign("page".into(), object("tabs", method, [page()]).awaited())];
    let route = || Expr::str(operands.route.clone().unwrap_or_default());
    let go_to = |address| page().method("goto", operands.with_options([helper(APP_URL, [address])]));
    let call = match primitive {
        Goto { .. } => go_to(operands.argument()),
        GotoPage { .. } if operands.route.is_some() => go_to(route()),
        GotoPage { .. } => act(&Action::Click, operands),
        Reload => page().method("reload", []),
        GoBack => page().method("goBack", []),
        GoForward => page().method("goForward", []),
        Act { action, .. } => act(action, operands),
        DragTo { .. } => {
            let ends = std::iter::once(operands.subject()).chain(operands.drop_target.clone());
            object("controls", "drag", operands.with_options(ends))
        }
        Press { key } => page().member("keyboard").method("press", [Expr::str(key)]),
        AcceptDialog { .. } | DismissDialog => object("dialogs", "answered", [page()]),
        SwitchToNewTab => return go_on_in("opened"),
        SwitchToFirstTab => return go_on_in("original"),
        CloseTab => return go_on_in("close"),
        WaitForLoading { .. } => object("waits", "settled", operands.with_options([page()])),
        WaitForResponse { .. } => {
            object("waits", "expectResponse", [page(), helper("responseUrl", operands.arguments.clone())])
        }
        Expect { check, .. } => expect(check, looks_for_text(primitive), operands),
        ExpectUrl { expected, .. } => assert(page(), expected.negated, "toHaveURL", url(expected, operands), operands),
        ExpectPage { .. } => assert(page(), false, "toHaveURL", Some(object("urls", "at", [route()])), operands),
        ExpectTitle { expected } => {
            let title = matcher(&expected.comparison, operands.argument());
            assert(page(), expected.negated, "toHaveTitle", Some(title), operands)
        }
        ExpectToast { text: Some(_), .. } => object("checks", "expectText", operands.with_arguments([page()])),
        ExpectToast { kind, .. } => {
            let kind = match kind {
                Some(ToastKind::Success) => "success",
                Some(ToastKind::Error) => "error",
                Some(ToastKind::Warning) => "warning",
                Some(ToastKind::Info) => "info",
                None => "any",
            };
            object("checks", "expectToast", operands.with_options([page(), Expr::str(kind)]))
        }
        ExpectDialog { .. } => object("dialogs", "expectOpened", operands.page_and_arguments()),
        ExpectDownload { .. } => object("downloads", "expectDownload", operands.page_and_arguments()),
        CallModule { module, method, .. } => {
            return vec![blocked(&format!("{module}.{method} is not defined"))];
        }
        Blocked { reason, .. } => return vec![blocked(reason)],
    };
    // The helpers for absent text and controls settle by themselves.
    let settles_itself = matches!(primitive, Expect { check, .. } if !reads_value(check, operands));
    let wait = (is_negative(primitive) && !settles_itself).then(|| object("waits", "atRest", [page()]).await_stmt());
    let hover = operands.hover.clone().map(|place| place.method("hover", []).await_stmt());
    let clicks = matches!(primitive, Act { action: Action::Click, .. } | GotoPage { .. });
    let arrival = (clicks && operands.navigates)
        .then(|| page().method("waitForLoadState", [Expr::str("domcontentloaded")]).await_stmt());
    wait.into_iter().chain(hover).chain([call.await_stmt()]).chain(arrival).collect()
}

fn blocked(reason: &str) -> Stmt {
    Stmt::Throw(Expr::New("Error".into(), vec![Expr::str(format!("ARTK BLOCKED: {reason}"))]))
}

fn act(action: &Action, operands: &Operands) -> Expr {
    let direct = |method| operands.subject().method(method, operands.with_arguments([]));
    let helped = |method, value: Option<Expr>| {
        object("controls", method, operands.with_arguments(std::iter::once(operands.subject()).chain(value)))
    };
    if let Some((method, value)) = operands.widget.helper(action) {
        return helped(method, value);
    }
    match action {
        Action::Click => direct("click"),
        Action::DoubleClick => direct("dblclick"),
        Action::RightClick => operands.subject().method("click", [operands.options_with("button", Expr::str("right"))]),
        Action::Hover => direct("hover"),
        Action::Focus => direct("focus"),
        Action::ScrollTo => direct("scrollIntoViewIfNeeded"),
        Action::Fill(_) => direct("fill"),
        Action::Clear => direct("clear"),
        Action::Check => direct("check"),
        Action::Uncheck => direct("uncheck"),
        Action::Press(_) => direct("press"),
        Action::Select(_) => helped("choose", None),
        Action::Upload(_) => helped("upload", None),
    }
}

/// "The Author field shows X" is about a value, though its words are those of a text check.
fn reads_value(check: &Check, operands: &Operands) -> bool {
    let is_field = operands.widget.content() != Content::Text;
    matches!(check, Check::Value(_)) || (is_field && matches!(check, Check::Text(_) | Check::NotText(_)))
}

fn expect(check: &Check, is_text: bool, operands: &Operands) -> Expr {
    let subject = operands.subject();
    let text_check = |method| object("checks", method, operands.with_arguments([operands.subject()]));
    let state = |negated, name| assert(operands.subject(), negated, name, None, operands);
    match check {
        Check::Value(expected) => expect_value(&expected.comparison, expected.negated, operands),
        _ if reads_value(check, operands) => {
            expect_value(&Comparison::Contains, matches!(check, Check::NotText(_)), operands)
        }
        Check::Text(_) => text_check("expectText"),
        Check::NotText(_) => text_check("expectNoText"),
        Check::Visible if is_text => text_check("expectText"),
        Check::NotVisible | Check::Count(0) if is_text => text_check("expectNoText"),
        Check::Count(_) if is_text => text_check("expectTextCount"),
        Check::NotVisible | Check::Count(0) => text_check("expectGone"),
        // That a second one appears does not make the first less visible.
        Check::Visible => assert(subject.method("first", []), false, "toBeVisible", None, operands),
        Check::Count(_) => assert(subject, false, "toHaveCount", Some(operands.argument()), operands),
        Check::Checked => state(false, "toBeChecked"),
        Check::Unchecked => state(true, "toBeChecked"),
        Check::Enabled => state(false, "toBeEnabled"),
        Check::Disabled => state(false, "toBeDisabled"),
        Check::Focused => state(false, "toBeFocused"),
        Check::Structure(_) => object("checks", "expectStructure", operands.with_arguments([subject])),
    }
}

fn expect_value(comparison: &Comparison, negated: bool, operands: &Operands) -> Expr {
    // "Contains" usually means "is". The stricter reading stands unless grounding saw a longer value.
    let is_whole = *comparison == Comparison::Contains && !operands.partial && !negated;
    let wanted = matcher(if is_whole { &Comparison::Equals } else { comparison }, operands.argument());
    if operands.widget.content() == Content::OwnValue {
        return assert(operands.subject(), negated, "toHaveValue", Some(wanted), operands);
    }
    let arguments = match negated {
        true => vec![operands.subject(), wanted, operands.options_with("not", Expr::word(true))],
        false => operands.with_options([operands.subject(), wanted]),
    };
    object("controls", "expectValue", arguments)
}

fn matcher(comparison: &Comparison, text: Expr) -> Expr {
    match comparison {
        Comparison::Equals | Comparison::Matches { .. } => text,
        Comparison::Contains => helper("wholeWords", [text]),
        Comparison::StartsWith => helper("startingWith", [text]),
        Comparison::EndsWith => helper("endingWith", [text]),
    }
}

fn url(expected: &Expected, operands: &Operands) -> Option<Expr> {
    let method = match expected.comparison {
        Comparison::Matches { .. } => return Some(operands.argument()),
        Comparison::Equals => "at",
        Comparison::Contains => "containing",
        Comparison::StartsWith => "startingWith",
        Comparison::EndsWith => "endingWith",
    };
    Some(object(if expected.negated { "anyUrl" } else { "urls" }, method, [operands.argument()]))
}

fn assert(subject: Expr, negated: bool, name: &str, wanted: Option<Expr>, operands: &Operands) -> Expr {
    let expectation = helper("expect", [subject]);
    let expectation = if negated { expectation.member("not") } else { expectation };
    expectation.method(name, operands.with_options(wanted))
}

impl Operands {
    /// `elements` stand for those of `resolved`.
    pub fn new(
        resolved: &Resolved,
        elements: impl IntoIterator<Item = Expr>,
        arguments: Vec<Expr>,
        timeout: Option<u32>,
        context: Context,
    ) -> Self {
        let (first, mut elements) = (resolved.elements.first().map(|found| &found.element), elements.into_iter());
        Self {
            element: elements.next(),
            drop_target: elements.next(),
            hover: first.and_then(|element| element.hover.as_ref()).map(|place| value::locator(place, context)),
            widget: first.map(|element| element.widget).unwrap_or_default(),
            navigates: first.is_some_and(|element| element.navigates),
            partial: resolved.partial,
            route: resolved.route.clone(),
            arguments,
            timeout,
        }
    }

    fn subject(&self) -> Expr {
        self.element.clone().unwrap_or_else(page)
    }

    fn argument(&self) -> Expr {
        self.arguments.first().cloned().unwrap_or_else(|| Expr::str(""))
    }

    fn page_and_arguments(&self) -> Vec<Expr> {
        std::iter::once(page()).chain(self.arguments.clone()).collect()
    }

    fn with_arguments(&self, first: impl IntoIterator<Item = Expr>) -> Vec<Expr> {
        self.with_options(first.into_iter().chain(self.arguments.clone()))
    }

    fn with_options(&self, args: impl IntoIterator<Item = Expr>) -> Vec<Expr> {
        args.into_iter().chain(self.timeout.map(|ms| Expr::object([("timeout", Expr::word(ms))]))).collect()
    }

    fn options_with(&self, key: &str, value: Expr) -> Expr {
        let timeout = self.timeout.map(|ms| ("timeout".to_owned(), Expr::word(ms)));
        Expr::Object(std::iter::once((key.to_owned(), value)).chain(timeout).collect())
    }
}
