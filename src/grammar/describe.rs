//! A primitive in a line of words, for `explain`, messages and the step reference.

use super::business::describe as business;
use crate::ir::{Action, Check, Comparison, Expected, Hint, Pattern, Primitive, Target, Text};

pub fn describe(primitive: &Primitive) -> String {
    let with =
        |words: &str, text: &Option<Text>| text.as_ref().map_or(words.to_owned(), |text| format!("{words} \"{text}\""));
    match primitive {
        Primitive::Goto { url } => format!("go to {url}"),
        Primitive::GotoPage { page } => with("go to the page", &page.name),
        Primitive::Reload => "reload".into(),
        Primitive::GoBack => "go back".into(),
        Primitive::GoForward => "go forward".into(),
        Primitive::Act { target, action } => act(&element(target), action),
        Primitive::DragTo { target, to } => format!("drag {} to {}", element(target), element(to)),
        Primitive::Press { key } => format!("press {key}"),
        Primitive::AcceptDialog { prompt_text: None } => "accept the dialog".into(),
        Primitive::AcceptDialog { prompt_text } => with("accept the dialog with", prompt_text),
        Primitive::DismissDialog => "dismiss the dialog".into(),
        Primitive::SwitchToNewTab => "switch to the new tab".into(),
        Primitive::SwitchToFirstTab => "switch to the first tab".into(),
        Primitive::CloseTab => "close the tab".into(),
        Primitive::CallModule { module, method, args } => format!("call {module}.{method}({})", list(args)),
        Primitive::WaitForLoading { .. } => "wait for loading to end".into(),
        Primitive::WaitForResponse { url_pattern } => format!("wait for a response from {url_pattern}"),
        Primitive::Keep { name, target, take } => format!("keep {} as {name}", business::taken(take, &element(target))),
        Primitive::Business(step) => business::business(step),
        Primitive::Expect { target, check } => format!("expect {}", state(&element(target), check)),
        Primitive::ExpectUrl { expected, wait } => {
            format!("{} the URL {}", if *wait { "wait for" } else { "expect" }, comparison(expected))
        }
        Primitive::ExpectTitle { expected } => format!("expect the title {}", comparison(expected)),
        Primitive::ExpectPage { page } => with("expect the page", &page.name),
        Primitive::ExpectToast { kind: None, text } => with("expect toast", text),
        Primitive::ExpectToast { kind: Some(kind), text } => with(&format!("expect {} toast", kind.name()), text),
        Primitive::ExpectDialog { text } => with("expect native dialog", text),
        Primitive::ExpectDownload { file_name } => with("expect download", file_name),
        Primitive::Blocked { reason, .. } => format!("blocked: {reason}"),
    }
}

fn list(texts: &[Text]) -> String {
    texts.iter().map(|text| format!("\"{text}\"")).collect::<Vec<_>>().join(", ")
}

fn act(element: &str, action: &Action) -> String {
    match action {
        Action::Click => format!("click {element}"),
        Action::DoubleClick => format!("double-click {element}"),
        Action::RightClick => format!("right-click {element}"),
        Action::Hover => format!("hover over {element}"),
        Action::Focus => format!("focus {element}"),
        Action::ScrollTo => format!("scroll to {element}"),
        Action::Fill(value) => format!("fill {element} with \"{value}\""),
        Action::Clear => format!("clear {element}"),
        Action::Select(option) => format!("select \"{option}\" from {element}"),
        Action::Check => format!("check {element}"),
        Action::Uncheck => format!("uncheck {element}"),
        Action::Upload(files) => format!("upload {} to {element}", list(files)),
        Action::Press(key) => format!("press {key} in {element}"),
    }
}

fn state(element: &str, check: &Check) -> String {
    let state: String = match check {
        Check::Fact(fact) => return business::fact(fact, element),
        Check::Visible => "to be visible".into(),
        Check::NotVisible => "not to be visible".into(),
        Check::Text(text) => format!("to show \"{text}\""),
        Check::NotText(text) => format!("not to show \"{text}\""),
        Check::Value(expected) => format!("value {}", comparison(expected)),
        Check::Count(count) => format!("to number {count}"),
        Check::Order(texts) => format!("to show {} in that order", list(texts)),
        Check::Checked => "to be checked".into(),
        Check::Unchecked => "to be unchecked".into(),
        Check::Enabled => "to be enabled".into(),
        Check::Disabled => "to be disabled".into(),
        Check::Focused => "to have the focus".into(),
        Check::Structure(_) => "to match the snapshot".into(),
    };
    format!("{element} {state}")
}

fn comparison(Expected { text, comparison, negated }: &Expected) -> String {
    let not = if *negated { "not " } else { "" };
    match comparison {
        Comparison::Equals => format!("{not}to be \"{text}\""),
        Comparison::Contains => format!("{not}to contain \"{text}\""),
        Comparison::StartsWith => format!("{not}to start with \"{text}\""),
        Comparison::EndsWith => format!("{not}to end with \"{text}\""),
        Comparison::Matches { flags } => format!("{not}to match /{text}/{flags}"),
    }
}

/// A name in double quotes was quoted in the step; one in single quotes was not.
fn element(target: &Target) -> String {
    let mut words: Vec<String> = Vec::new();
    words.extend(target.nth.map(|nth| if nth < 0 { "last".into() } else { format!("#{}", i64::from(nth) + 1) }));
    words.extend(target.focused.then(|| "focused".into()));
    words.extend(target.role.as_deref().or(target.noun.as_deref()).map(str::to_owned));
    words
        .extend(target.name.iter().map(|name| if target.quoted { format!("\"{name}\"") } else { format!("'{name}'") }));
    let remarks = [target.looks.clone(), hints(&target.hint)].concat();
    if words.is_empty() {
        words.push(if remarks.is_empty() { "page" } else { "element" }.into());
    }
    if !remarks.is_empty() {
        words.push(format!("({})", remarks.join(", ")));
    }
    if let Some(scope) = &target.within {
        let relation = scope.relation.words();
        words.push(format!("{relation} {}", element(scope)));
    }
    words.join(" ")
}

fn hints(hint: &Hint) -> Vec<String> {
    let shown = |text: &Option<Text>| text.as_ref().map(Text::to_string);
    let pairs = [
        ("testid", shown(&hint.test_id)),
        ("role", hint.role.clone()),
        ("name", hint.name.as_ref().map(Pattern::written)),
        ("label", shown(&hint.label)),
        ("placeholder", shown(&hint.placeholder)),
        ("text", shown(&hint.text)),
        ("selector", hint.selector.clone()),
        ("level", hint.level.map(|level| level.to_string())),
        ("exact", hint.exact.map(|exact| exact.to_string())),
        ("timeout", hint.timeout_ms.map(|limit| limit.to_string())),
    ];
    pairs.into_iter().filter_map(|(key, value)| Some(format!("{key}={}", value?))).collect()
}
