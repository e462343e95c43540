//! The IR as the library shows it: the `IRPrimitive` of `mapStep` and `explain`.

use schemars::JsonSchema;
use serde::Serialize;

use super::business::{Business, Caller};
use super::{
    Action, Check, Comparison, Expected, Part, Pattern, Primitive, Relation, Target, Text, ToastKind, Variable,
};
use crate::words::lexicon::is_among;
use crate::words::plural;

/// One thing that a user does or sees.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[schemars(rename = "IRPrimitive")]
pub enum IrPrimitive {
    /// A page that is named in words has a `target` and no `url`.
    Goto {
        #[serde(skip_serializing_if = "Option::is_none")]
        url: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        target: Option<StepTarget>,
    },
    Reload,
    GoBack,
    GoForward,
    Click(Addressed),
    Dblclick(Addressed),
    RightClick(Addressed),
    Hover(Addressed),
    Focus(Addressed),
    ScrollTo(Addressed),
    Clear(Addressed),
    Check(Addressed),
    Uncheck(Addressed),
    Fill {
        #[serde(flatten)]
        element: Addressed,
        value: ValueSpec,
    },
    Select {
        #[serde(flatten)]
        element: Addressed,
        option: String,
    },
    Upload {
        #[serde(flatten)]
        element: Addressed,
        files: Vec<String>,
    },
    DragTo {
        #[serde(flatten)]
        element: Addressed,
        to: StepTarget,
    },
    /// Without a `target`, the key goes to the element that has the focus.
    Press {
        #[serde(flatten)]
        element: Option<Addressed>,
        key: String,
    },
    AcceptDialog {
        #[serde(skip_serializing_if = "Option::is_none")]
        prompt_text: Option<String>,
    },
    DismissDialog,
    SwitchToNewTab,
    SwitchToFirstTab,
    CloseTab,
    CallModule {
        module: String,
        method: String,
        args: Vec<String>,
    },
    WaitForLoading {
        #[serde(skip_serializing_if = "Option::is_none")]
        timeout: Option<u32>,
    },
    WaitForResponse {
        url_pattern: String,
    },
    #[serde(rename = "waitForURL")]
    WaitForUrl {
        pattern: String,
        #[serde(flatten)]
        how: Matching,
    },
    /// The `target` is the toast's text, if the step gives it.
    WaitForToast {
        #[serde(flatten)]
        element: Option<Addressed>,
        #[serde(skip_serializing_if = "Option::is_none")]
        kind: Option<&'static str>,
    },
    ExpectVisible(Addressed),
    ExpectNotVisible(Addressed),
    ExpectChecked(Addressed),
    ExpectUnchecked(Addressed),
    ExpectEnabled(Addressed),
    ExpectDisabled(Addressed),
    ExpectFocused(Addressed),
    ExpectText {
        #[serde(flatten)]
        element: Addressed,
        text: String,
    },
    ExpectNotText {
        #[serde(flatten)]
        element: Addressed,
        text: String,
    },
    ExpectValue {
        #[serde(flatten)]
        element: Addressed,
        value: String,
        #[serde(flatten)]
        how: Matching,
    },
    ExpectCount {
        #[serde(flatten)]
        element: Addressed,
        count: u32,
    },
    ExpectOrder {
        #[serde(flatten)]
        element: Addressed,
        texts: Vec<String>,
    },
    ExpectStructure {
        #[serde(flatten)]
        element: Addressed,
        snapshot: String,
    },
    #[serde(rename = "expectURL")]
    ExpectUrl {
        pattern: String,
        #[serde(flatten)]
        how: Matching,
    },
    ExpectTitle {
        title: String,
        #[serde(flatten)]
        how: Matching,
    },
    ExpectPage {
        target: StepTarget,
    },
    ExpectDownload {
        #[serde(skip_serializing_if = "Option::is_none")]
        file_name: Option<String>,
    },
    /// The message of the native dialog that the next step answers.
    ExpectDialog {
        #[serde(skip_serializing_if = "Option::is_none")]
        text: Option<String>,
    },
    /// Remembers a value. It has a `target` if that is on the page.
    Keep {
        name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        target: Option<StepTarget>,
    },
    /// A request to the app's API.
    Request {
        method: String,
        path: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        actor: Option<String>,
        /// JSON, in which variables may stand.
        #[serde(skip_serializing_if = "Option::is_none")]
        body: Option<String>,
    },
    SwitchPerson {
        actor: String,
    },
    /// A check on an amount, a date, or a whole list. `explainStep` says it in words.
    ExpectFact {
        target: StepTarget,
    },
    /// A check on the last request's response.
    ExpectResponse,
    /// A check on the file that the last action downloaded.
    ExpectFile,
    ExpectNoError,
    /// A step with no single reading. `rewrite` is a sentence that does map, and means the same.
    Blocked {
        reason: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        rewrite: Option<String>,
    },
}

/// The element of a primitive.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Addressed {
    pub target: StepTarget,
    pub locator: LocatorSpec,
    /// In milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<u32>,
}

/// An element as the sentence describes it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "Target")]
pub struct StepTarget {
    /// Without quotes, article or role noun.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<Box<StepTarget>>,
    /// For a scope that does not contain the element: `under`, `above`, `beside`, `leftOf` or `rightOf`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relation: Option<&'static str>,
    /// 0 is the first, -1 the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nth: Option<i32>,
}

/// The locator that the words alone suggest. Grounding may find a better one.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct LocatorSpec {
    pub strategy: LocatorSpecStrategy,
    pub value: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<LocatorSpecOptions>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LocatorSpecStrategy {
    Role,
    Label,
    Placeholder,
    Text,
    Testid,
    Css,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct LocatorSpecOptions {
    /// A pattern is written `/source/flags`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "type", content = "value", rename_all = "camelCase")]
pub enum ValueSpec {
    Literal(String),
    /// The name of a field of the actor.
    Actor(String),
    RunId(String),
    /// Text with `{{variables}}` in it.
    Generated(String),
}

/// How a text is compared.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Matching {
    /// `equals`, `contains`, `startsWith`, `endsWith`, or `matches` for a text of the form `/source/flags`.
    pub comparison: &'static str,
    pub negated: bool,
}

impl From<&Primitive> for IrPrimitive {
    fn from(primitive: &Primitive) -> Self {
        let shown = |text: &Option<Text>| text.as_ref().map(Text::to_string);
        let page_target = |page: &Target| StepTarget::new(&Target { noun: None, ..page.clone() });
        match primitive {
            Primitive::Goto { url } => Self::Goto { url: Some(url.to_string()), target: None },
            Primitive::GotoPage { page } => Self::Goto { url: None, target: Some(page_target(page)) },
            Primitive::Reload => Self::Reload,
            Primitive::GoBack => Self::GoBack,
            Primitive::GoForward => Self::GoForward,
            Primitive::Act { target, action } => act(target, action),
            Primitive::DragTo { target, to } => {
                Self::DragTo { element: Addressed::new(target, false), to: StepTarget::new(to) }
            }
            Primitive::Press { key } => Self::Press { element: None, key: key.clone() },
            Primitive::AcceptDialog { prompt_text } => Self::AcceptDialog { prompt_text: shown(prompt_text) },
            Primitive::DismissDialog => Self::DismissDialog,
            Primitive::SwitchToNewTab => Self::SwitchToNewTab,
            Primitive::SwitchToFirstTab => Self::SwitchToFirstTab,
            Primitive::CloseTab => Self::CloseTab,
            Primitive::CallModule { module, method, args } => {
                Self::CallModule { module: module.clone(), method: method.clone(), args: strings(args) }
            }
            Primitive::WaitForLoading { timeout_ms } => Self::WaitForLoading { timeout: *timeout_ms },
            Primitive::WaitForResponse { url_pattern } => {
                Self::WaitForResponse { url_pattern: url_pattern.to_string() }
            }
            Primitive::Expect { target, check } => expect(target, check),
            Primitive::ExpectUrl { expected, wait } => {
                let (pattern, how) = matching(expected);
                if *wait { Self::WaitForUrl { pattern, how } } else { Self::ExpectUrl { pattern, how } }
            }
            Primitive::ExpectTitle { expected } => {
                let (title, how) = matching(expected);
                Self::ExpectTitle { title, how }
            }
            Primitive::ExpectPage { page } => Self::ExpectPage { target: page_target(page) },
            Primitive::ExpectToast { kind, text } => Self::WaitForToast {
                element: text.clone().map(|text| Addressed::new(&Target::named(text), false)),
                kind: kind.map(ToastKind::name),
            },
            Primitive::ExpectDialog { text } => Self::ExpectDialog { text: shown(text) },
            Primitive::ExpectDownload { file_name } => Self::ExpectDownload { file_name: shown(file_name) },
            Primitive::Keep { name, target, .. } => {
                Self::Keep { name: name.clone(), target: Some(StepTarget::scope(target)) }
            }
            Primitive::Business(step) => business(step),
            Primitive::Blocked { reason, rewrite } => {
                Self::Blocked { reason: reason.clone(), rewrite: rewrite.clone() }
            }
        }
    }
}

fn business(step: &Business) -> IrPrimitive {
    match step {
        Business::Keep { name, .. } => IrPrimitive::Keep { name: name.clone(), target: None },
        Business::Request(request) => IrPrimitive::Request {
            method: request.method.clone(),
            path: request.path.to_string(),
            actor: if let Caller::Named(name) = &request.caller { Some(name.clone()) } else { None },
            body: request.body.as_ref().map(ToString::to_string),
        },
        Business::ExpectResponse(_) => IrPrimitive::ExpectResponse,
        Business::ExpectFile(_) => IrPrimitive::ExpectFile,
        Business::ExpectNoError => IrPrimitive::ExpectNoError,
        Business::Turn(turn) => IrPrimitive::SwitchPerson { actor: turn.to.clone() },
    }
}

fn strings(texts: &[Text]) -> Vec<String> {
    texts.iter().map(Text::to_string).collect()
}

fn act(target: &Target, action: &Action) -> IrPrimitive {
    let is_pointed_at =
        matches!(action, Action::Click | Action::DoubleClick | Action::RightClick | Action::Hover | Action::ScrollTo);
    let element = Addressed::new(target, !is_pointed_at);
    match action {
        Action::Click => IrPrimitive::Click(element),
        Action::DoubleClick => IrPrimitive::Dblclick(element),
        Action::RightClick => IrPrimitive::RightClick(element),
        Action::Hover => IrPrimitive::Hover(element),
        Action::Focus => IrPrimitive::Focus(element),
        Action::ScrollTo => IrPrimitive::ScrollTo(element),
        Action::Fill(value) => IrPrimitive::Fill { element, value: ValueSpec::new(value) },
        Action::Clear => IrPrimitive::Clear(element),
        Action::Select(option) => IrPrimitive::Select { element, option: option.to_string() },
        Action::Check => IrPrimitive::Check(element),
        Action::Uncheck => IrPrimitive::Uncheck(element),
        Action::Upload(files) => IrPrimitive::Upload { element, files: strings(files) },
        Action::Press(key) => IrPrimitive::Press { element: Some(element), key: key.clone() },
    }
}

fn expect(target: &Target, check: &Check) -> IrPrimitive {
    let mut element =
        Addressed::new(target, matches!(check, Check::Value(_) | Check::Checked | Check::Unchecked | Check::Focused));
    match check {
        Check::Visible => IrPrimitive::ExpectVisible(element),
        Check::NotVisible => IrPrimitive::ExpectNotVisible(element),
        Check::Text(text) => IrPrimitive::ExpectText { element: element.as_scope(target), text: text.to_string() },
        Check::NotText(text) => {
            IrPrimitive::ExpectNotText { element: element.as_scope(target), text: text.to_string() }
        }
        Check::Value(expected) => {
            let (value, how) = matching(expected);
            IrPrimitive::ExpectValue { element, value, how }
        }
        Check::Count(count) => {
            if target.name.is_none() && target.role.is_none() {
                element.target.name =
                    target.noun.as_deref().map(|noun| if *count == 1 { noun.to_owned() } else { plural(noun) });
            }
            IrPrimitive::ExpectCount { element, count: *count }
        }
        Check::Order(texts) => IrPrimitive::ExpectOrder { element: element.as_scope(target), texts: strings(texts) },
        Check::Checked => IrPrimitive::ExpectChecked(element),
        Check::Unchecked => IrPrimitive::ExpectUnchecked(element),
        Check::Enabled => IrPrimitive::ExpectEnabled(element),
        Check::Disabled => IrPrimitive::ExpectDisabled(element),
        Check::Focused => IrPrimitive::ExpectFocused(element),
        Check::Fact(_) => IrPrimitive::ExpectFact { target: StepTarget::scope(target) },
        Check::Structure(snapshot) => IrPrimitive::ExpectStructure { element, snapshot: snapshot.clone() },
    }
}

fn matching(Expected { text, comparison, negated }: &Expected) -> (String, Matching) {
    let (comparison, text) = match comparison {
        Comparison::Equals => ("equals", text.to_string()),
        Comparison::Contains => ("contains", text.to_string()),
        Comparison::StartsWith => ("startsWith", text.to_string()),
        Comparison::EndsWith => ("endsWith", text.to_string()),
        Comparison::Matches { flags } => ("matches", format!("/{text}/{flags}")),
    };
    (text, Matching { comparison, negated: *negated })
}

impl Addressed {
    fn new(target: &Target, is_field: bool) -> Self {
        let described = StepTarget::new(target);
        let locator = LocatorSpec::new(target, described.name.clone(), is_field);
        Self { target: described, locator, timeout: target.hint.timeout_ms }
    }

    fn as_scope(&self, target: &Target) -> Self {
        Self { target: StepTarget::scope(target), ..self.clone() }
    }
}

impl StepTarget {
    fn new(target: &Target) -> Self {
        // These say what kind of thing it is, as a role noun does. Any other noun is part of a description.
        const KINDS: &str = "field input box textfield inputfield icon element section area panel filter item card bar \
            label picker selector";
        let is_kind = |noun: &&str| noun.rsplit(' ').next().is_some_and(|last| is_among(last, KINDS));
        let noun = target.noun.as_deref().filter(|noun| target.role.is_none() && !target.quoted && !is_kind(noun));
        let name = match (&target.name, noun) {
            _ if target.hint.selector.is_some() && target.name.is_none() => target.hint.selector.clone(),
            (Some(name), Some(noun)) => Some(format!("{name} {noun}")),
            (name, noun) => name.as_ref().map(Text::to_string).or(noun.map(str::to_owned)),
        };
        let relation = match target.relation {
            Relation::Inside => None,
            Relation::Under => Some("under"),
            Relation::Above => Some("above"),
            Relation::Beside => Some("beside"),
            Relation::LeftOf => Some("leftOf"),
            Relation::RightOf => Some("rightOf"),
        };
        let within = target.within.as_deref().map(Self::scope).map(Box::new);
        Self { name, role: target.stated_role().map(str::to_owned), within, relation, nth: target.nth }
    }

    /// A scope with no other name goes by its noun: "the modal".
    fn scope(target: &Target) -> Self {
        let described = Self::new(target);
        let noun = target.noun.as_deref().filter(|noun| Some(*noun) != target.role.as_deref()).map(str::to_owned);
        Self { name: described.name.or(noun), ..described }
    }
}

impl LocatorSpec {
    /// Hints come first, in the order test id, selector, role, label, placeholder, text.
    fn new(target: &Target, name: Option<String>, is_field: bool) -> Self {
        use LocatorSpecStrategy::{Css, Label, Placeholder, Role, Testid};
        let hint = &target.hint;
        let by = |strategy, text: &Option<Text>| text.as_ref().map(|text| (strategy, text.to_string()));
        let is_field = is_field || target.noun.as_deref().is_some_and(|noun| noun.ends_with("field"));
        let (strategy, value) = by(Testid, &hint.test_id)
            .or_else(|| hint.selector.clone().map(|selector| (Css, selector)))
            .or_else(|| hint.role.clone().map(|role| (Role, role)))
            .or_else(|| by(Label, &hint.label))
            .or_else(|| by(Placeholder, &hint.placeholder))
            .or_else(|| by(LocatorSpecStrategy::Text, &hint.text))
            .or_else(|| target.role.clone().filter(|role| role != "frame").map(|role| (Role, role)))
            .or_else(|| name.clone().map(|name| (if is_field { Label } else { LocatorSpecStrategy::Text }, name)))
            .unwrap_or_else(|| match (target.focused, is_field) {
                (true, _) => (Css, ":focus".into()),
                (false, true) if target.noun.as_deref() == Some("file input") => (Css, "input[type=file]".into()),
                (false, true) => (Role, "textbox".into()),
                (false, false) => {
                    target.noun.as_deref().map_or((Css, "body".into()), |noun| (LocatorSpecStrategy::Text, noun.into()))
                }
            });
        let pinned = hint.name.as_ref().map(Pattern::written);
        let name = pinned.or(target.name.as_ref().map(Text::to_string)).filter(|_| strategy == Role);
        let options = LocatorSpecOptions { name, exact: hint.exact, level: hint.level };
        Self { strategy, value, options: Some(options).filter(|options| *options != LocatorSpecOptions::default()) }
    }
}

impl ValueSpec {
    fn new(text: &Text) -> Self {
        match text.parts() {
            [Part::Variable(Variable::Actor(field))] => Self::Actor(field.clone()),
            [Part::Variable(Variable::RunId)] => Self::RunId("runId".into()),
            _ if text.as_literal().is_some() => Self::Literal(text.to_string()),
            _ => Self::Generated(text.to_string()),
        }
    }
}
