//! Methods are named for what they do: `save`, `fillUsername`, `expectTotalValue`.

use crate::catalog::witness::Place;
use crate::ir::business::{Fact, Take};
use crate::ir::{Action, Aim, Check, Primitive};
use crate::page::{is_negative, offer};
use crate::words::{camel_case, capitalized, tokens};

/// The name of the method that performs `primitive` on the locator member `element`.
pub fn method_name(primitive: &Primitive, element: &str, place: Option<&Place>) -> String {
    use Primitive::*;
    let is_text = super::statement::looks_for_text(primitive);
    let not = if is_negative(primitive) { "No" } else { "" };
    let whole = capitalized(element);
    let without = |nouns: &[&str]| {
        let cut = nouns.iter().find_map(|noun| element.rfind(noun).map(|at| (at, noun.len())));
        cut.map(|(at, length)| format!("{}{}", &element[..at], &element[at + length..]))
    };
    let stem = without(&["Field", "Dropdown", "Checkbox", "Switch", "Radiogroup", "Radio"])
        .map_or(whole.clone(), |stem| capitalized(&stem));
    match place {
        _ if primitive.reads_values() => return of_values(primitive, &whole, place),
        _ if offer(primitive).is_some() => return format!("expect{not}OptionIn{whole}"),
        Some(Place::Message) => return format!("expect{not}MessageAt{whole}"),
        Some(Place::Column(name) | Place::Label(name)) => {
            let words: Vec<String> =
                tokens(&name.expand(|_| " ".into())).into_iter().filter(|word| word.is_ascii()).take(4).collect();
            return format!("expect{not}{}In{whole}", capitalized(&camel_case(&words)));
        }
        _ => {}
    }
    if let Some(aim) = primitive.aim() {
        let stem = without(&["Button", "Link", "Text", "Columnheader"]).map_or(whole, |stem| capitalized(&stem));
        return match aim {
            Aim::Expand => format!("expand{stem}"),
            Aim::Collapse => format!("collapse{stem}"),
            Aim::Sort(order) => {
                format!("sortBy{stem}{}", order.map(|order| capitalized(order.name())).unwrap_or_default())
            }
            Aim::TurnPage => format!("turnTo{stem}"),
            Aim::SelectRow => format!("select{stem}"),
        };
    }
    match primitive {
        Act { action: Action::Click, .. } => {
            without(&["Button"]).filter(|verb| reads_as_method(verb)).unwrap_or_else(|| format!("click{whole}"))
        }
        Act { action, .. } => format!("{}{stem}", verb(action)),
        DragTo { .. } => format!("drag{whole}"),
        Expect { check, .. } => match check {
            Check::Visible if is_text => format!("expectTextIn{whole}"),
            Check::Count(1..) if is_text => format!("expectTextCountIn{whole}"),
            Check::NotVisible | Check::Count(0) if is_text => format!("expectNoTextIn{whole}"),
            Check::NotVisible | Check::Count(0) => format!("expectNo{}", whole.strip_prefix("Any").unwrap_or(&whole)),
            Check::Text(_) => format!("expectTextIn{whole}"),
            Check::NotText(_) => format!("expectNoTextIn{whole}"),
            Check::Value(value) => {
                let not = if value.negated { "Not" } else { "" };
                format!("expect{stem}{not}{}", if value.text.is_empty() { "Empty" } else { "Value" })
            }
            Check::Visible => format!("expect{whole}"),
            Check::Count(_) => format!("expect{whole}Count"),
            Check::Order(_) => format!("expectOrderIn{whole}"),
            Check::Checked => format!("expect{stem}Checked"),
            Check::Unchecked => format!("expect{stem}Unchecked"),
            Check::Enabled => format!("expect{whole}Enabled"),
            Check::Disabled => format!("expect{whole}Disabled"),
            Check::Focused => format!("expect{whole}Focused"),
            Check::Structure(_) => format!("expect{whole}Structure"),
            Check::Fact(_) => whole,
        },
        ExpectPage { .. } => format!("expect{whole}"),
        GotoPage { .. } => format!("open{}", capitalized(&without(&["Link"]).unwrap_or(whole))),
        // These have no element, so no page object has a method for them.
        Goto { .. } | Reload | GoBack | GoForward | Press { .. } | AcceptDialog { .. } | DismissDialog => whole,
        SwitchToNewTab | SwitchToFirstTab | CloseTab | WaitForLoading { .. } | WaitForResponse { .. } => whole,
        ExpectUrl { .. } | ExpectTitle { .. } | ExpectToast { .. } | ExpectDialog { .. } => whole,
        ExpectDownload { .. } | Keep { .. } | Business(_) | CallModule { .. } | Blocked { .. } => whole,
    }
}

fn of_values(primitive: &Primitive, element: &str, place: Option<&Place>) -> String {
    let words = |name: &str| {
        capitalized(&camel_case(&Vec::from_iter(tokens(name).into_iter().filter(|word| word.is_ascii()).take(4))))
    };
    let part = place.and_then(|place| place.parts().1).map(|name| words(&name.expand(|_| " ".into())));
    let within = |what: &str| format!("{}In{element}", part.as_deref().unwrap_or(what));
    let value = match primitive.take() {
        Some(Take::Count { .. }) => format!("{element}Count"),
        Some(Take::Sum(column)) => format!("{}SumIn{element}", words(column)),
        Some(Take::Number | Take::Code | Take::Part { is_number: true, .. }) => within("Number"),
        _ if part.is_some() => within(""),
        _ => element.to_owned(),
    };
    match primitive.fact() {
        None => format!("read{value}"),
        Some(Fact::Amount { take: Take::Text, .. }) if part.is_none() => format!("expect{value}Amount"),
        Some(Fact::Amount { .. }) => format!("expect{value}"),
        Some(Fact::Date { negated, .. }) => format!("expect{}{}", if *negated { "No" } else { "" }, within("Date")),
        Some(Fact::Every { negated, .. }) => format!("expect{}{element}", if *negated { "InNoneOf" } else { "InAll" }),
        Some(Fact::Sorted { column, descending }) => {
            let by = column.as_ref().map(|name| format!("By{}", words(name))).unwrap_or_default();
            format!("expect{element}Sorted{by}{}", if *descending { "Descending" } else { "" })
        }
        Some(Fact::Rows(_)) => format!("expectRowsIn{element}"),
    }
}

/// A `then` would make the page object a promise, and `expect…` marks the methods that assert.
fn reads_as_method(name: &str) -> bool {
    !name.starts_with("expect") && !matches!(name, "then" | "constructor" | "toString" | "valueOf")
}

fn verb(action: &Action) -> &'static str {
    match action {
        Action::Click => "click",
        Action::DoubleClick => "doubleClick",
        Action::RightClick => "rightClick",
        Action::Hover => "hover",
        Action::Focus => "focus",
        Action::ScrollTo => "scrollTo",
        Action::Fill(_) => "fill",
        Action::Clear => "clear",
        Action::Select(_) => "select",
        Action::Check => "check",
        Action::Uncheck => "uncheck",
        Action::Upload(_) => "uploadTo",
        Action::Press(_) => "pressIn",
    }
}
