//! Names for elements, and the module that each belongs in.

use crate::ir::{Plan, Relation, Target};
use crate::page::{Purpose, roles};
use crate::words::lexicon::LOG_IN;
use crate::words::{camel_case, fold, singular, tokens};

/// The module for what is on a sign-in page.
const LOGIN: &str = "login";
/// The flows' modules stand beside the scopes under this name.
pub const FLOWS: &str = "flows";
pub(super) const MOST_WORDS: usize = 5;

/// A member name such as `saveButton` or `editLinkInAliceRow`. `role` is what the page or the sentence says it is.
pub fn element_name(target: &Target, purpose: Purpose, role: Option<&str>) -> String {
    let mut words = own_words(target, role_noun(target, purpose, role));
    if let Some(scope) = target.within.as_deref().filter(|scope| !roles::is_page(scope)) {
        words.push(preposition(scope.relation).to_owned());
        let noun = scope.noun.as_deref().or(scope.role.as_deref()).filter(|_| scope.relation == Relation::Inside);
        words.extend(own_words(scope, noun.unwrap_or_default()));
    }
    let name = camel_case(&words);
    if crate::ts::is_identifier(&name) { name } else { valid_start(&words) }
}

/// All that a sentence says of a target, in a fixed order.
pub fn target_words(target: &Target) -> String {
    let hint = &target.hint;
    let mut words: Vec<String> = target.nth.iter().map(|nth| format!("[{nth}]")).collect();
    words.extend(target.focused.then(|| "focused".to_owned()));
    words.extend(target.looks.iter().cloned());
    words.extend(target.name.iter().map(|name| format!("'{name}'")));
    words.extend(target.stated_role().or(target.noun.as_deref()).map(str::to_owned));
    words.extend(hint.level.map(|level| format!("level {level}")));
    if roles::is_pinned(target) {
        let pinned = serde_json::to_string(&super::defaults::pinned(target)).unwrap_or_default();
        words.push(format!("hint {}", &crate::source::digest(&pinned)[..6]));
    }
    if let Some(scope) = &target.within {
        let relation = scope.relation.words();
        words.push(format!("{relation} {}", target_words(scope)));
    }
    words.join(" ")
}

fn valid_start(words: &[String]) -> String {
    let ascii = words.iter().filter(|word| word.is_ascii()).cloned();
    camel_case(&std::iter::once("the".to_owned()).chain(ascii).collect::<Vec<_>>())
}

fn own_words(target: &Target, noun: &str) -> Vec<String> {
    let hint = &target.hint;
    let hinted = [&hint.label, &hint.placeholder, &hint.text, &hint.test_id].into_iter().flatten().next();
    let name = target.name.as_ref().or(hint.name.as_ref().and_then(|name| name.text())).or(hinted);
    let literal = name.map(|name| name.expand(|_| " ".to_owned())).or(hint.selector.clone()).unwrap_or_default();
    let mut words: Vec<String> = target.nth.map(ordinal).into_iter().collect();
    words.extend(target.focused.then(|| "focused".to_owned()));
    let literal = match fold(&literal).as_str() {
        "+" => "plus".to_owned(),
        "×" => "cross".to_owned(),
        _ => literal,
    };
    words.extend(tokens(&literal).into_iter().take(MOST_WORDS));
    let noun = tokens(noun);
    if !words.ends_with(&noun) {
        words.extend(noun);
    }
    words
}

fn ordinal(nth: i32) -> String {
    let named = ["first", "second", "third", "fourth", "fifth"];
    match usize::try_from(nth) {
        Ok(at) => named.get(at).map_or_else(|| format!("number{}", at + 1), |word| (*word).to_owned()),
        Err(_) => "last".to_owned(),
    }
}

fn preposition(relation: Relation) -> &'static str {
    match relation {
        Relation::Inside => "in",
        Relation::Under => "under",
        Relation::Above => "above",
        Relation::Beside | Relation::LeftOf | Relation::RightOf => "for",
    }
}

fn role_noun<'a>(target: &'a Target, purpose: Purpose, role: Option<&'a str>) -> &'a str {
    match (role, purpose) {
        (Some("row"), Purpose::Count) => "rows",
        (_, Purpose::Count) => "items",
        (Some("combobox"), Purpose::ReadValue | Purpose::Scope { .. })
            if roles::names_field(target) && target.role.is_none() =>
        {
            "field"
        }
        (_, Purpose::Fill | Purpose::Upload) | (Some("textbox" | "searchbox" | "spinbutton"), _) => "field",
        (Some("combobox"), _) | (None | Some(""), Purpose::Select(_)) => "dropdown",
        (Some("listbox"), _) => "list",
        (Some("listitem"), _) => "item",
        (Some("menuitem" | "menuitemcheckbox" | "menuitemradio"), _) => "item",
        (Some("img"), _) => "image",
        (Some("banner"), _) => "header",
        (Some("contentinfo"), _) => "footer",
        (Some(""), Purpose::Click | Purpose::Point) => "text",
        (Some(role), _) if !role.is_empty() => role,
        (_, Purpose::ReadValue) => "field",
        (_, Purpose::Toggle | Purpose::ReadToggle) => "checkbox",
        (_, Purpose::Click) => "button",
        (_, Purpose::Visit) => "link",
        _ => target.noun.as_deref().unwrap_or("element"),
    }
}

/// `wanted`, or `wanted2`, `wanted3` and so on if it is taken.
pub fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// What tells an element from its namesake on another route: `OnEdit` for `/posts/:id/edit`.
pub fn route_suffix(route: &str) -> String {
    let last = route.rsplit(['/', '#']).find(|part| !part.is_empty() && !part.contains('{')).unwrap_or("home");
    let words = tokens(&format!("on {}", if last == ":id" { "details" } else { last }));
    crate::words::capitalized(&camel_case(
        &words.into_iter().filter(|word| word.is_ascii()).take(4).collect::<Vec<_>>(),
    ))
}

/// The module for a Journey's elements, where the page does not suggest another.
pub fn default_module(plan: &Plan) -> String {
    let declared = plan.modules.iter().find(|module| *module != LOGIN);
    format!("{}.{}", plan.scope, declared.unwrap_or(&plan.scope))
}

/// The module for an element seen on `route`: the sign-in page's, or the declared one that the route names.
pub fn module_on_route(plan: &Plan, route: &str) -> String {
    let words: Vec<String> = tokens(route).iter().map(|word| singular(word)).collect();
    let named = |module: &&String| tokens(module).iter().all(|word| words.contains(&singular(word)));
    let is_login = (1..=words.len().min(2)).any(|last| LOG_IN.contains(&&*words[words.len() - last..].concat()));
    let module = if is_login { Some(LOGIN) } else { plan.modules.iter().find(named).map(String::as_str) };
    module.map_or_else(|| default_module(plan), |module| format!("{}.{module}", plan.scope))
}

/// The module that holds the flow `module.method`, and its elements.
pub fn flow_module(flow: &str) -> String {
    format!("{FLOWS}.{}", flow.split('.').next().unwrap_or(flow))
}

pub fn is_flow_module(key: &str) -> bool {
    key.split_once('.').is_some_and(|(scope, _)| scope == FLOWS)
}

#[test]
fn only_whole_words_make_a_route_the_log_in_page() {
    let plan = Plan { scope: "shop".into(), ..Plan::default() };
    let modules = ["/admin/login", "/users/sign_in", "/assign-on", "/"].map(|route| module_on_route(&plan, route));
    assert_eq!(modules, ["shop.login", "shop.login", "shop.shop", "shop.shop"]);
}
