//! On the sections of `tests/fixtures/access.html`.

use std::collections::BTreeMap;

use super::*;
use crate::page::find::Search;

/// The listing, with every other section hidden.
fn section(id: &str) -> Page {
    let mut page = Page::parse(include_str!("../tests/fixtures/access.json")).unwrap();
    let shown = page.subtree(page.all().find(|&at| page[at].id == id).unwrap());
    page.all().skip(1).filter(|at| !shown.contains(at)).for_each(|at| page.nodes[at].hidden = true);
    page
}

fn actor(fields: &[(&str, &str)]) -> Values {
    Values { actor: fields.iter().map(|&(name, value)| (name.into(), value.into())).collect(), ..Values::default() }
}

fn say(page: &Page, at: usize, values: &Values, reader: Reader) -> String {
    let Phrase { words, is_general } =
        phrase(&Search { page, values, aliases: &BTreeMap::new() }, at, "one", reader).unwrap();
    if is_general { words } else { format!("{words}, for this actor alone") }
}

fn only_form(page: &Page) -> Form {
    let [form] = forms(page, Stage::Unasked)[..] else { panic!("{:?}", forms(page, Stage::Unasked)) };
    form
}

#[test]
fn the_log_in_form_is_named_part_by_part() {
    let parts = |id| {
        let page = section(id);
        let Form { name, password, submit } = only_form(&page);
        [name, password, submit].map(|at| at.map_or(String::new(), |at| say(&page, at, &actor(&[]), Reader::Anyone)))
    };
    assert_eq!(parts("plain"), [r#"the "Username" field"#, r#"the "Password" field"#, r#"the "Log in" button"#]);
    assert_eq!(
        parts("beside-sign-up"),
        [r#"the "E-mail" field"#, r#"the "Password" field"#, r#"the "Sign in" button"#]
    );
    assert_eq!(parts("name-first"), [r#"the "E-mail or username" field"#, "", r#"the "Next" button"#]);
    let by_hints = [r#"the one (selector="input[type='email']")"#, r#"the one (selector="input[name='pw']")"#, ""];
    assert_eq!(parts("unlabelled"), by_hints);
}

#[test]
fn no_other_form_is_taken_for_it() {
    let page = section("other-forms");
    assert_eq!((forms(&page, Stage::Unasked), forms(&page, Stage::Named)), (vec![], vec![]));
    assert_eq!(ways_in(&page), [0; 0]);
}

#[test]
fn a_form_that_is_sent_to_another_host_says_so() {
    let (own, foreign) = (section("plain"), section("elsewhere"));
    assert_eq!(only_form(&own).other_host(&own), None);
    assert_eq!(only_form(&foreign).other_host(&foreign), Some("partner.test"));
    assert_eq!(other_host(&own, "/login?next=http://partner.test/"), None);
    assert_eq!(other_host(&own, "http://localhost:81/login"), Some("localhost:81"));
}

#[test]
fn the_name_or_the_address_is_typed_as_the_field_and_the_variables_allow() {
    let identity = |id, fields: &[_]| only_form(&section(id)).identity(&section(id), &actor(fields));
    let (name, address) = (("USERNAME", "ada"), ("EMAIL", "ada@example.test"));
    assert_eq!(identity("plain", &[name, address]), Some("username"));
    assert_eq!(identity("plain", &[address]), Some("email"));
    assert_eq!(identity("beside-sign-up", &[name, address]), Some("email"));
    assert_eq!(identity("unlabelled", &[("USERNAME", address.1)]), Some("username"));
    assert_eq!(identity("unlabelled", &[name]), None);
}

#[test]
fn only_menus_are_opened_and_none_keeps_an_actors_name() {
    let page = section("menus");
    let openers = |values: Values| -> Vec<String> {
        menus(&page, &values).iter().map(|menu| say(&page, menu.opener, &values, Reader::Actor)).collect()
    };
    assert_eq!(
        openers(actor(&[("USERNAME", "ada"), ("NAME", "Ada Byron")])),
        [
            r#"the "{{actor.name}}" button"#,
            r#"the "Signed in as {{actor.username}}" button"#,
            r#"the one (selector="button.user-chip")"#,
            r#"the "Menu" button"#,
        ]
    );
    assert_eq!(openers(actor(&[("USERNAME", "ada")]))[0], r#"the "Ada Byron" button, for this actor alone"#);
}

#[test]
fn the_way_out_ends_this_session_and_does_nothing_else() {
    let page = section("ways-out");
    assert_eq!(page.all().filter(|&at| !page[at].hidden && controls::is_way_out(&page, at)).count(), 1);
    let words = say(&page, way_out(&page).unwrap(), &actor(&[]), Reader::Actor);
    assert_eq!(words, "the one (role=link, name=/^Log out/)");
}
