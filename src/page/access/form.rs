//! Telling a log-in form from the others that ask for a name or a password.

use super::{LOG_IN, any_of, is_at_hand, leads_somewhere, other_host, says, words};
use crate::page::{Family, Node, Page, Values};

const IDENTITY: &[&str] = &["user", "username", "userid", "login", "email", "mail", "account"];
/// What the button of another kind of form says.
const OTHER_DEEDS: &[&str] =
    &["signup", "register", "create", "join", "subscribe", "change", "update", "save", "set", "search", "delete"];
/// What its heading or its markup may say besides.
const OTHER_TOPICS: &[&str] = &["registration", "reset", "forgot", "forgotten", "recover", "newsletter", "choose"];
const ONWARDS: &[&str] = &["next", "continue"];
const SENDING: &[&str] = &["submit", "go", "ok", "enter"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    pub name: Option<usize>,
    pub password: Option<usize>,
    /// Without one, Enter sends the form.
    pub submit: Option<usize>,
}

/// What is known of a page before it is looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Nothing, so a form must say what it is for.
    Unasked,
    /// A log-in control led to it.
    Asked,
    /// The name has been given, so a password alone will do.
    Named,
}

/// Those with a password if there are any, else those that ask for the name first.
pub fn forms(page: &Page, stage: Stage) -> Vec<Form> {
    let fields = || page.all().filter(|&at| is_input(page, at));
    let whole: Vec<Form> = fields().filter_map(|at| with_password(page, at, stage)).collect();
    if !whole.is_empty() || stage == Stage::Named {
        return whole;
    }
    fields().filter_map(|at| with_name_alone(page, at, stage)).collect()
}

/// The field of the page's one log-in form that people call by this folded name, whatever its label is.
pub fn field_called(page: &Page, name: &str) -> Option<usize> {
    let is_password = matches!(name, "password" | "pw" | "pwd" | "pass");
    let is_name = matches!(name, "user" | "username" | "user name" | "login" | "login name" | "account");
    let [form] = Some(()).filter(|()| is_password || is_name).map(|()| forms(page, Stage::Asked))?[..] else {
        return None;
    };
    if is_password { form.password } else { form.name }
}

impl Form {
    pub fn last_field(&self) -> usize {
        self.password.or(self.name).unwrap_or_default()
    }

    /// The host that it is sent to, unless that is the page's own.
    pub fn other_host<'a>(&self, page: &'a Page) -> Option<&'a str> {
        page[self.last_field()].form.split(' ').find_map(|part| other_host(page, part))
    }

    /// The field of the actor that goes into its name field, of those that are set.
    pub fn identity(&self, page: &Page, values: &Values) -> Option<&'static str> {
        let node = &page[self.name?];
        let said: Vec<String> = node.said().flat_map(words).collect();
        let wants_address = node.kind == "email"
            || any_of(&said, &["email", "mail"]) && !any_of(&said, &["user", "username", "name", "login"]);
        let fits = |field: &&str| {
            let value = values.actor.get(&Values::variable_name(field));
            value.is_some_and(|value| !value.is_empty() && (node.kind != "email" || value.contains('@')))
        };
        if wants_address { ["email", "username"] } else { ["username", "email"] }.into_iter().find(fits)
    }
}

fn is_input(page: &Page, at: usize) -> bool {
    page[at].editable && page[at].tag == "input" && !page[at].disabled && is_at_hand(page, at)
}

fn words_of(node: &Node) -> Vec<String> {
    node.said().chain([&node.id, &node.field, &node.kind].map(String::as_str)).flat_map(words).collect()
}

/// The fields in a box that may take a name.
fn text_fields(page: &Page, around: usize) -> Vec<usize> {
    let takes_text = |node: &Node| node.kind != "password" && !any_of(&words_of(node), &["search", "q"]);
    page.subtree(around).filter(|&at| is_input(page, at) && takes_text(&page[at])).collect()
}

/// The smallest box around a field that `is_whole` and has a button. A `form` may be the whole page, or be lacking.
fn box_of(page: &Page, field: usize, is_whole: impl Fn(usize) -> bool) -> Option<usize> {
    let form = page.closest(field, |node| node.tag == "form");
    // A dialog may have its buttons below the form.
    let limit = form.filter(|&form| button_in(page, form, field).is_some()).or(page.dialog_of(field)).or(form);
    let boxes = || page.ancestors(field).take_while(|&above| Some(above) >= limit).filter(|&above| is_whole(above));
    boxes().find(|&above| button_in(page, above, field).is_some()).or(form).or_else(|| boxes().next())
}

fn with_password(page: &Page, password: usize, stage: Stage) -> Option<Form> {
    if page[password].kind != "password" || any_of(&words_of(&page[password]), &["new", "confirm", "repeat"]) {
        return None;
    }
    let around = box_of(page, password, |above| stage == Stage::Named || !text_fields(page, above).is_empty())?;
    let passwords = page.subtree(around).filter(|&at| is_input(page, at) && page[at].kind == "password");
    let submit = button_in(page, around, password);
    let mut names = text_fields(page, around);
    if names.len() > 1 && submit.is_some_and(|at| logs_in(&page[at])) {
        names.retain(|&at| any_of(&words_of(&page[at]), IDENTITY));
    }
    let name = match names[..] {
        _ if stage == Stage::Named => None,
        [name] => Some(name),
        _ => return None,
    };
    let form = Form { name, password: Some(password), submit };
    (passwords.count() == 1 && is_for_logging_in(page, &form, around, stage)).then_some(form)
}

fn with_name_alone(page: &Page, name: usize, stage: Stage) -> Option<Form> {
    let around = box_of(page, name, |_| true).filter(|_| any_of(&words_of(&page[name]), IDENTITY))?;
    let submit = button_in(page, around, name).filter(|&at| logs_in(&page[at]) || says(page[at].caption(), ONWARDS))?;
    let form = Form { name: Some(name), password: None, submit: Some(submit) };
    let is_alone = page.subtree(around).filter(|&at| is_input(page, at)).eq(text_fields(page, around))
        && text_fields(page, around) == [name];
    (is_alone && is_for_logging_in(page, &form, around, stage)).then_some(form)
}

/// "Sign in", but not "Sign in with Google".
fn logs_in(button: &Node) -> bool {
    let said = words(button.caption());
    any_of(&said, LOG_IN) && (!any_of(&said, &["with", "using", "via"]) || any_of(&said, &["password", "email"]))
}

/// What sends the fields up to `field`, whatever it is for. A button that submits goes before one that may only
/// switch to another form.
fn button_in(page: &Page, around: usize, field: usize) -> Option<usize> {
    let is_button = |&at: &usize| page[at].family() == Family::Button && !leads_somewhere(&page[at]);
    let buttons: Vec<usize> = page.controls_in(around).filter(|&at| at > field).filter(is_button).collect();
    let submits = |node: &Node| matches!(node.kind.as_str(), "submit" | "image");
    let kinds: [&dyn Fn(&Node) -> bool; 3] = [&submits, &|node| node.role == "button", &|_| true];
    let first = |fits: &dyn Fn(&Node) -> bool| buttons.iter().copied().find(|&at| fits(&page[at]));
    let goes_on =
        |node: &Node| matches!(&words(node.caption())[..], [word] if [ONWARDS, SENDING].concat().contains(&&**word));
    let telling = |kind: &&dyn Fn(&Node) -> bool| {
        first(&|node| kind(node) && (logs_in(node) || says(node.caption(), OTHER_DEEDS)))
            .or_else(|| first(&|node| kind(node) && goes_on(node)))
    };
    let is_in_form = page.closest(field, |node| node.tag == "form").is_some();
    // In a form it is the button that Enter would press.
    let default = || first(&submits).filter(|_| is_in_form);
    telling(&kinds[0]).or_else(default).or_else(|| kinds[1..].iter().find_map(telling))
}

fn is_for_logging_in(page: &Page, form: &Form, around: usize, stage: Stage) -> bool {
    let field = form.last_field();
    let button = form.submit.map(|at| &page[at]);
    if button.is_some_and(logs_in) {
        return true;
    }
    let heading = page.heading_before(field).map_or("", |at| &page[at].text);
    let own = [button.map_or("", Node::caption), heading, &page[field].form];
    let is_other = |text: &str| (says(text, OTHER_DEEDS) || says(text, OTHER_TOPICS)) && !says(text, LOG_IN);
    let is_of_page = [&page.url, &page.title].map(|text| text.split('?').next().unwrap_or_default());
    let has_extras = form.password.is_some() && says(&page[around].text, &["forgot", "forgotten", "remember"]);
    !own.into_iter().chain(is_of_page.into_iter().take(1)).any(is_other)
        && (stage != Stage::Unasked || has_extras || own.into_iter().chain(is_of_page).any(|text| says(text, LOG_IN)))
}
