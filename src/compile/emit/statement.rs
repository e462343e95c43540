//! What each primitive does, as statements. Generated code and the walk both run these.

use super::business;
use super::check::{self, Options};
use super::value::{self, Context, helper, page};
use crate::catalog::witness::Witness;
use crate::catalog::{Element, Resolved, Trial};
use crate::ir::{Action, Aim, Check, Comparison, Expected, Primitive, Step, Text};
use crate::page::{Claim, is_negative, offer, roles};
use crate::source::path;
use crate::ts::{Expr, Stmt};
use crate::widget::{Content, Way, Widget};

/// The helper that puts a path under the base URL.
pub const APP_URL: &str = "appUrl";

/// What a step works with, once its words are bound.
#[derive(Clone)]
pub struct Operands {
    /// The step's element, or the place in which its check looks. `None` is the page.
    element: Option<Expr>,
    /// Where it is dropped, or the place that it is absent from.
    pub(super) second: Option<Expr>,
    /// What makes the element show.
    revealing: Vec<Stmt>,
    pub(super) widget: Widget,
    pub(super) way: Option<Way>,
    trial: Option<Trial>,
    aim: Option<Aim>,
    navigates: bool,
    /// The check names only a part of the field's value.
    pub(super) partial: bool,
    route: Option<String>,
    pub(super) witness: Witness,
    pub(super) is_witnessed: bool,
    /// One for each of [`arguments`].
    pub(super) arguments: Vec<Expr>,
    timeout: Option<Expr>,
    /// The timeout is the sentence's own, and so counts from the action.
    pub(super) is_stated: bool,
    pub(super) context: Context,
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
                let find = |file| object("fileField", "find", [value::text(file, context), folder.clone()]);
                vec![typed("files", "string[]", Expr::Array(files.iter().map(find).collect()))]
            }
            _ => Vec::new(),
        },
        Keep { .. } | Expect { check: Check::Fact(_), .. } => business::arguments(&step.primitive, context),
        Expect { target, check } => {
            let is_option = offer(&step.primitive).is_some() && matches!(check, Check::Visible | Check::NotVisible);
            let mut all: Vec<_> =
                optional(&target.name.clone().filter(|_| looks_for_text(&step.primitive) || is_option));
            all.extend(match check {
                Check::Text(text) | Check::NotText(text) => Some(string("text", text)),
                Check::Value(value) => Some(expected(value)).filter(|_| !value.text.is_empty()),
                Check::Count(count @ 1..) => Some(typed("count", "number", Expr::word(count))),
                Check::Order(texts) => Some(typed(
                    "texts",
                    "string[]",
                    Expr::Array(texts.iter().map(|text| value::text(text, context)).collect()),
                )),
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
        CallModule { .. } | WaitForLoading { .. } | Business(_) | Blocked { .. } => Vec::new(),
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

pub(super) fn object(name: &str, method: &str, args: impl Into<Vec<Expr>>) -> Expr {
    Expr::word(name).method(method, args)
}

/// Calls to flows and modules need names, so their callers write them.
pub fn perform(primitive: &Primitive, operands: &Operands) -> Vec<Stmt> {
    if !check::is_native(primitive, operands) {
        return statements(primitive, operands);
    }
    let seen = if operands.widget.is_drawn() { operands.subject() } else { page() };
    let wait = match is_negative(primitive) {
        true if primitive.check().is_some() => object("sight", "atRest", [seen]),
        true => object("waits", "atRest", [page()]),
        false => object("sight", "settled", [seen]),
    };
    let lasting = Operands { timeout: operands.timeout.clone().filter(|_| !operands.is_stated), ..operands.clone() };
    let in_time = operands.timeout.clone().filter(|_| operands.is_stated).map(|limit| {
        let timeout = Some(object("sight", "timeLeft", [page(), limit]).awaited());
        statements(primitive, &Operands { timeout, ..operands.clone() })
    });
    in_time.into_iter().flatten().chain([wait.await_stmt()]).chain(statements(primitive, &lasting)).collect()
}

fn statements(primitive: &Primitive, operands: &Operands) -> Vec<Stmt> {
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
        DragTo { .. } => operands.by_way(operands.second.clone()).unwrap_or_else(page),
        Press { key } => page().member("keyboard").method("press", [Expr::str(key)]),
        AcceptDialog { .. } | DismissDialog => object("dialogs", "answered", [page()]),
        SwitchToNewTab => return go_on_in("opened"),
        SwitchToFirstTab => return go_on_in("original"),
        CloseTab => return go_on_in("close"),
        WaitForLoading { .. } => object("waits", "settled", operands.with_options([page()])),
        WaitForResponse { .. } => {
            object("waits", "expectResponse", [page(), helper("responseUrl", operands.arguments.clone())])
        }
        Expect { check, .. } => check::expect(primitive, check, operands),
        ExpectUrl { expected, .. } => assert(page(), expected.negated, "toHaveURL", url(expected, operands), operands),
        ExpectPage { .. } => assert(page(), false, "toHaveURL", Some(object("urls", "at", [route()])), operands),
        ExpectTitle { expected } => {
            let title = matcher(&expected.comparison, operands.argument());
            assert(page(), expected.negated, "toHaveTitle", Some(title), operands)
        }
        ExpectToast { kind, text } => check::expect_claim(primitive, Claim::Toast(text.as_ref(), *kind), operands),
        ExpectDialog { .. } => object("dialogs", "expectOpened", operands.page_and_arguments()),
        ExpectDownload { .. } => object("downloads", "expectDownload", operands.page_and_arguments()),
        CallModule { module, method, .. } => {
            return vec![blocked(&format!("{module}.{method} is not defined"))];
        }
        Keep { name, .. } => {
            let read = business::reading(primitive, operands);
            let kept = if operands.context == Context::Member {
                Stmt::Return(read)
            } else {
                business::keep(name, read.awaited())
            };
            return operands.revealing.iter().cloned().chain([kept]).collect();
        }
        Business(step) => return vec![business::perform(step, operands.context)],
        Blocked { reason, .. } => return vec![blocked(reason)],
    };
    let clicks = matches!(primitive, Act { action: Action::Click, .. } | GotoPage { .. });
    let arrival = (clicks && operands.navigates)
        .then(|| page().method("waitForLoadState", [Expr::str("domcontentloaded")]).await_stmt());
    operands.revealing.iter().cloned().chain([call.await_stmt()]).chain(arrival).collect()
}

/// `own` stands for the element.
pub fn revealing(element: &Element, own: Expr, context: Context) -> Vec<Stmt> {
    let hover = element.hover.iter().map(|place| value::locator(place, context).method("hover", []));
    let openers: Vec<Expr> = element.openers.iter().map(|opener| value::locator(opener, context)).collect();
    let first = element.hover.as_ref().map(|place| value::locator(place, context)).or(openers.first().cloned());
    let scrolling = element.scrolls.then(|| object("longList", "scrollTo", [first.unwrap_or(own.clone())]));
    let opening = (!openers.is_empty()).then(|| object("menus", "reveal", [own, Expr::Array(openers)]));
    scrolling.into_iter().chain(hover).chain(opening).map(Expr::await_stmt).collect()
}

fn blocked(reason: &str) -> Stmt {
    Stmt::Throw(Expr::New("Error".into(), vec![Expr::str(format!("ARTK BLOCKED: {reason}"))]))
}

fn act(action: &Action, operands: &Operands) -> Expr {
    let direct = |method| operands.subject().method(method, operands.with_arguments([]));
    let lead = match action {
        Action::Check | Action::Uncheck => Some(Expr::word(*action == Action::Check)),
        Action::Click if operands.widget.content() == Content::Text => operands
            .aim
            .filter(|aim| matches!(aim, Aim::Expand | Aim::Collapse))
            .map(|aim| Expr::word(aim == Aim::Expand)),
        Action::Clear => operands.way.filter(|way| !way.call.ends_with(".clear")).map(|_| Expr::str("")),
        _ => None,
    };
    if let Some(call) = operands.by_way(lead) {
        return call;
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
        Action::Select(_) => direct("selectOption"),
        Action::Upload(_) => direct("setInputFiles"),
    }
}

pub(super) fn matcher(comparison: &Comparison, text: Expr) -> Expr {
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

pub(super) fn assert(subject: Expr, negated: bool, name: &str, wanted: Option<Expr>, operands: &Operands) -> Expr {
    let expectation = helper("expect", [subject]);
    let expectation = if negated { expectation.member("not") } else { expectation };
    expectation.method(name, operands.with_options(wanted))
}

impl Operands {
    /// `elements` stand for those of `resolved`.
    pub fn new(
        step: &Step,
        resolved: &Resolved,
        elements: impl IntoIterator<Item = Expr>,
        arguments: Vec<Expr>,
        timeout: Option<u32>,
        context: Context,
    ) -> Self {
        let (first, mut elements) = (resolved.elements.first().map(|found| &found.element), elements.into_iter());
        let element = elements.next();
        let widget = first.map(|element| element.widget).unwrap_or_default();
        Self {
            revealing: first.zip(element.clone()).map_or(Vec::new(), |(first, own)| revealing(first, own, context)),
            element,
            second: elements.next(),
            widget,
            way: widget.way(&step.primitive, first.and_then(|element| element.way)),
            trial: resolved.trial.clone(),
            aim: step.primitive.aim(),
            navigates: first.is_some_and(|element| element.navigates),
            partial: resolved.partial,
            route: resolved.route.clone(),
            witness: resolved.witness.clone(),
            is_witnessed: resolved.is_witnessed,
            arguments,
            timeout: timeout.map(Expr::word),
            is_stated: timeout.is_some() && timeout == crate::grammar::stated_timeout(step),
            context,
        }
    }

    pub(super) fn subject(&self) -> Expr {
        self.element.clone().unwrap_or_else(page)
    }

    /// The call of the foundation that works the element, unless Playwright's own does. `lead` goes before the values.
    fn by_way(&self, lead: Option<Expr>) -> Option<Expr> {
        let (name, method) = self.way?.helper()?;
        let trial = self.trial.iter().map(|Trial { leaves, next }| {
            let next = next.iter().map(|name| ("next".to_owned(), Expr::str(name)));
            ("trial".to_owned(), Expr::Object(next.chain([("leaves".to_owned(), Expr::word(leaves))]).collect()))
        });
        let order = if let Some(Aim::Sort(order)) = self.aim { order } else { None };
        let order = order.map(|order| ("order".to_owned(), Expr::str(order.name())));
        let options: Options = trial.chain(order).chain(self.timeout_option()).collect();
        let values = std::iter::once(self.subject()).chain(lead).chain(self.arguments.clone());
        Some(object(name, method, Vec::from_iter(values.chain((!options.is_empty()).then_some(Expr::Object(options))))))
    }

    pub(super) fn argument(&self) -> Expr {
        self.arguments.first().cloned().unwrap_or_else(|| Expr::str(""))
    }

    fn page_and_arguments(&self) -> Vec<Expr> {
        std::iter::once(page()).chain(self.arguments.clone()).collect()
    }

    pub(super) fn with_arguments(&self, first: impl IntoIterator<Item = Expr>) -> Vec<Expr> {
        self.with_options(first.into_iter().chain(self.arguments.clone()))
    }

    pub(super) fn with_options(&self, args: impl IntoIterator<Item = Expr>) -> Vec<Expr> {
        args.into_iter().chain(self.timeout.is_some().then(|| Expr::Object(self.timeout_option()))).collect()
    }

    fn options_with(&self, key: &str, value: Expr) -> Expr {
        Expr::Object(std::iter::once((key.to_owned(), value)).chain(self.timeout_option()).collect())
    }

    pub(super) fn timeout_option(&self) -> Options {
        self.timeout.iter().map(|ms| ("timeout".to_owned(), ms.clone())).collect()
    }

    /// The timeout, as the foundation's `sight` takes it.
    pub(super) fn limit(&self) -> Options {
        let key = if self.is_stated { "within" } else { "timeout" };
        self.timeout.iter().map(|ms| (key.to_owned(), ms.clone())).collect()
    }
}
