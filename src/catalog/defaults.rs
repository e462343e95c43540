//! Locators from words and hints alone, for when there is no page to ask.

use super::known::page_name;
use super::{Catalog, Element};
use crate::config::{Config, Strategy};
use crate::ir::{Locator, Pattern, Relation, Segment, Target, Text};
use crate::page::roles::{self, is_among};
use crate::page::{Purpose, Slot};
use crate::widget::Widget;
use crate::words::{fold, tokens};

/// The element for a slot that has no binding. `None` is the whole page.
pub fn element(slot: &Slot, catalog: &Catalog, config: &Config) -> Option<Element> {
    let Slot { target, purpose, .. } = *slot;
    let locator = match purpose {
        Purpose::Scope { .. } if !roles::names_field(target) => {
            Some(scope(Some(target))).filter(|locator| !locator.0.is_empty())?
        }
        _ => {
            let own = pinned(target).or_else(|| known(slot, catalog, config));
            let own = own.unwrap_or_else(|| from_words(target, purpose, &config.settings.selector_policy.prefer));
            scope(target.within.as_deref()).then(own.0).then(target.nth.map(Segment::Nth))
        }
    };
    Some(Element { locator, widget: Widget::of_words(target, purpose), ..Element::default() })
}

/// The locator that the author's hint spells out, without its scope.
pub fn pinned(target: &Target) -> Option<Locator> {
    let hint = &target.hint;
    let pattern = |text: &Text| match hint.exact {
        Some(true) => Pattern::Exact(text.clone()),
        Some(false) => Pattern::Words(text.clone()),
        None => Pattern::Folded(text.clone()),
    };
    let by_role = |name: &Pattern| match target.stated_role() {
        Some(role) => Segment::Role { role: role.to_owned(), name: Some(name.clone()), level: hint.level },
        None => name.text().map_or(Segment::Text(name.clone()), |text| Segment::AnyControl(text.clone())),
    };
    let segment = (hint.test_id.clone().map(Segment::TestId))
        .or_else(|| hint.selector.clone().map(Segment::Css))
        .or_else(|| hint.name.as_ref().map(by_role))
        .or_else(|| hint.label.as_ref().map(pattern).map(Segment::Label))
        .or_else(|| hint.placeholder.as_ref().map(pattern).map(Segment::Placeholder))
        .or_else(|| hint.text.as_ref().map(pattern).map(Segment::Text));
    segment.map(Locator::from)
}

/// The one listed or scanned locator that answers to the target's name.
pub fn known(slot: &Slot, catalog: &Catalog, config: &Config) -> Option<Locator> {
    if slot.purpose.is_check() || (catalog.entries.is_empty() && catalog.scanned == Default::default()) {
        return None;
    }
    let name = fold(slot.target.name.as_ref()?.as_literal()?);
    let wants_field = !matches!(slot.purpose, Purpose::Click | Purpose::Point | Purpose::Visit);
    let suits = |role: &str| wants_field == (roles::FIELDS.contains(&role) || roles::TOGGLES.contains(&role));
    let answers = |locator: &&Locator| match locator.0.last() {
        Some(Segment::Role { role, .. }) => suits(role),
        Some(Segment::Label(_) | Segment::Placeholder(_)) => wants_field,
        _ => true,
    };
    let listed = only(catalog.locators_named(&name).filter(answers)).cloned();
    let prefer = &config.settings.selector_policy.prefer;
    let rank = |strategy| prefer.iter().position(|preferred| *preferred == strategy).unwrap_or(usize::MAX);
    let test_ids = catalog.test_ids_named(&name).filter(|(_, found)| match &found.text {
        _ if found.role.as_deref().is_some_and(|role| !suits(role)) => false,
        Some(_) => rank(Strategy::TestId) < rank(Strategy::Role),
        None => prefer.contains(&Strategy::TestId),
    });
    listed.or_else(|| only(test_ids.map(|(id, _)| Segment::TestId(Text::literal(id)).into())))
}

fn only<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.all(|other| other == first).then_some(first)
}

fn from_words(target: &Target, purpose: Purpose, prefer: &[Strategy]) -> Locator {
    if target.focused {
        return Segment::Focused.into();
    }
    let role = target.stated_role();
    let takes_input = matches!(
        purpose,
        Purpose::Fill
            | Purpose::Select(_)
            | Purpose::Toggle
            | Purpose::Upload
            | Purpose::ReadValue
            | Purpose::ReadToggle
    );
    let is_field = takes_input || roles::names_field(target);
    let Some(name) = target.name.clone().filter(|_| !describes_landmark(target)) else {
        return nameless(target, purpose);
    };
    let by_words = prefer.iter().find(|strategy| match strategy {
        Strategy::Role => role.is_some() && (!is_field || target.hint.role.is_some() || is_among(role, roles::TOGGLES)),
        Strategy::Label | Strategy::Placeholder => is_field,
        Strategy::Text => !is_field,
        Strategy::TestId | Strategy::CssLastResort => false,
    });
    let folded = Pattern::Folded(name.clone());
    match (by_words, role) {
        (_, Some(_)) if roles::names_row(target) => row(target),
        (Some(Strategy::Role), Some(role)) => {
            // Capitals may come from a style sheet, and a label may end in a colon.
            let literal =
                !is_field && name.to_string().chars().any(char::is_lowercase) && !roles::is_description(target);
            let name = Some(if literal { Pattern::Exact(name) } else { folded });
            Segment::Role { role: role.to_owned(), name, level: target.hint.level }.into()
        }
        (Some(Strategy::Placeholder), _) => Segment::Placeholder(folded).into(),
        _ if is_field => Segment::AnyField(name).into(),
        _ if roles::names_picture(target) => Segment::role("img", Some(folded)).into(),
        (_, None) if purpose != Purpose::Point && prefer.contains(&Strategy::Role) => Segment::AnyControl(name).into(),
        _ => Segment::Text(folded).into(),
    }
}

/// "The navigation menu" and "the login form" say what a thing is for, not what it is called.
fn describes_landmark(target: &Target) -> bool {
    roles::is_description(target) && is_among(target.stated_role(), roles::LANDMARKS) && !roles::names_field(target)
}

fn nameless(target: &Target, purpose: Purpose) -> Locator {
    let within_table = is_among(target.within.as_deref().and_then(Target::stated_role), roles::TABLES);
    let role = target.stated_role().unwrap_or(match purpose {
        Purpose::Upload => return Segment::Css("input[type=file]".into()).into(),
        Purpose::Select(_) => "combobox",
        Purpose::Toggle | Purpose::ReadToggle => "checkbox",
        _ if roles::names_field(target) => "textbox",
        _ if roles::names_picture(target) => "img",
        Purpose::Fill | Purpose::ReadValue => "textbox",
        Purpose::Count if within_table => "row",
        Purpose::Count => "listitem",
        _ => return any_role(&roles::place(target).roles).unwrap_or_else(|| noun_as_text(target)),
    });
    match role {
        "row" => data_rows(),
        _ if target.hint.role.is_none() && roles::DIALOGS.contains(&role) => {
            any_role(roles::DIALOGS).unwrap_or_default()
        }
        _ => Segment::Role { role: role.to_owned(), name: None, level: target.hint.level }.into(),
    }
}

fn noun_as_text(target: &Target) -> Locator {
    Segment::Text(Pattern::Words(Text::literal(target.noun.as_deref().unwrap_or_default()))).into()
}

pub fn any_role(roles: &[&str]) -> Option<Locator> {
    match roles {
        [] => None,
        [role] => Some(Segment::role(role, None).into()),
        _ => Some(Segment::AnyOf(roles.iter().map(|role| Segment::role(role, None).into()).collect()).into()),
    }
}

/// People do not count the header as a row.
pub fn data_rows() -> Locator {
    Locator(vec![Segment::role("row", None), Segment::HasNot(Segment::role("columnheader", None).into())])
}

fn row(target: &Target) -> Locator {
    let holding = |name: &Text| Segment::Has(Segment::Text(Pattern::Words(name.clone())).into());
    any_role(&["row", "listitem"]).unwrap_or_default().then(target.name.as_ref().map(holding))
}

pub fn scope(target: Option<&Target>) -> Locator {
    let Some(target) = target else { return Locator::default() };
    let outer = scope(target.within.as_deref());
    let name = target.name.clone().filter(|_| !roles::is_description(target) || roles::names_row(target));
    let holding = |name: Text| Segment::Has(Segment::Text(Pattern::Folded(name)).into());
    let own = match (pinned(target), name) {
        (Some(own), _) => own,
        (_, name) if roles::names_frame(target) => {
            let by_title = target.name.clone().or(name).map(|name| Segment::Title(Pattern::Folded(name)));
            by_title.unwrap_or(Segment::Css("iframe".into())).into()
        }
        (_, Some(_)) if roles::names_row(target) || target.relation == Relation::Beside => row(target),
        (_, Some(name)) => match target.stated_role().filter(|_| target.relation == Relation::Inside) {
            Some(role) if roles::LANDMARKS.contains(&role) => {
                let named = Segment::role(role, Some(Pattern::Folded(name.clone()))).into();
                Segment::AnyOf(vec![named, Locator(vec![Segment::role(role, None), holding(name)])]).into()
            }
            Some(role) => Segment::role(role, Some(Pattern::Folded(name))).into(),
            None => Locator(vec![Segment::Text(Pattern::Folded(name)), Segment::Css("..".into())]),
        },
        (_, None) if roles::names_dialog(target) || target.nth.is_some() || target.hint.role.is_some() => {
            nameless(target, Purpose::Presence)
        }
        (_, None) => return outer,
    };
    outer
        .then(own.0)
        .then(target.nth.map(Segment::Nth))
        .then(roles::names_frame(target).then_some(Segment::ContentFrame))
}

/// Everything that a negative check on a control counts. It errs towards matching too much.
pub fn absent(target: &Target) -> Locator {
    let role = target.stated_role();
    let name = target.name.clone().filter(|_| !describes_landmark(target));
    let own = pinned(target).unwrap_or_else(|| match (name, role) {
        _ if roles::describes_thing(target) => anything_like(target),
        (None, Some("form")) => Segment::Css("form".into()).into(),
        (None, _) => nameless(target, Purpose::Presence),
        (Some(_), _) if roles::names_row(target) => row(target),
        (Some(name), _) if is_among(role, roles::BUTTONS) => Segment::AnyControl(name).into(),
        (Some(name), _) if roles::names_field(target) || is_among(role, roles::TOGGLES) => {
            Segment::AnyField(name).into()
        }
        (Some(name), None) => {
            let picture = Segment::role("img", Some(Pattern::Words(name.clone())));
            Segment::AnyOf(vec![picture.into(), Segment::AnyControl(name).into()]).into()
        }
        (Some(name), Some("heading")) => Segment::role("heading", Some(Pattern::Folded(name))).into(),
        (Some(name), Some(role)) => {
            let family = if roles::DIALOGS.contains(&role) { roles::DIALOGS } else { &[role] };
            let holding = any_role(family).unwrap_or_default().then([Segment::HasText(Pattern::Words(name.clone()))]);
            Segment::AnyOf(vec![Segment::role(role, Some(Pattern::Folded(name))).into(), holding]).into()
        }
    });
    own.then(target.nth.map(Segment::Nth))
}

/// By role, by the words in its markup, and by its text.
fn anything_like(target: &Target) -> Locator {
    let kind = roles::place(target);
    let said =
        target.name.as_ref().map(ToString::to_string).or(target.noun.as_deref().map(str::to_owned)).unwrap_or_default();
    let mut words: Vec<String> = tokens(&said).into_iter().take(1).collect();
    words.extend(kind.markup_words.iter().map(ToString::to_string).filter(|word| !said.starts_with(word)));
    let selectors =
        words.iter().flat_map(|word| ["class", "id", "aria-label"].map(|name| format!("[{name}*=\"{word}\" i]")));
    let by_markup = Segment::Css(format!(":is({}):not(html, body)", selectors.collect::<Vec<_>>().join(", ")));
    let by_text = target.name.clone().map(|name| Segment::Text(Pattern::Words(name)));
    let all = kind.roles.iter().map(|role| Segment::role(role, None)).chain([by_markup]).chain(by_text);
    Segment::AnyOf(all.map(Locator::from).collect()).into()
}

/// The path of a page that is named in words, from the config or from a scan of the app's routes.
pub fn route(page: &Target, catalog: &Catalog, config: &Config) -> Option<String> {
    let name = page_name(page.name.as_ref()?.as_literal()?);
    let declared = config.journeys.pages.iter().find(|(declared, _)| page_name(declared) == name);
    let scanned = || only(catalog.routes_named(&name));
    declared.map(|(_, path)| path).or_else(scanned).filter(|_| !name.is_empty()).cloned()
}
