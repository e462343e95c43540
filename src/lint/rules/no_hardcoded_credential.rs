//! A secret in a test is a secret in the repository.

use super::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "no-hardcoded-credential",
    reason: "A secret in a test is a secret in the repository. A value that a Journey spells out is test data, and \
        is allowed.",
    levels: ERROR_IN_INSTANCE,
    wrong: r#"await page.getByLabel("Password").fill("hunter2");"#,
    right: r#"await page.getByLabel("Password").fill(actor.password);"#,
    on: Kind::String,
    check,
};

fn check(literal: Node, cx: &mut Context) {
    let text = literal.text();
    let is_secret =
        text.starts_with("Bearer ") && text.len() > 20 || (looks_like_a_value(text) && is_stored_as_secret(literal));
    if is_secret && !cx.is_in_a_journey(text) {
        let help = "read it from the environment; `actor.password` comes from `ARTK_ACTOR_<ACTOR>_PASSWORD`";
        cx.report(literal.span(), "this looks like a credential", help).hides_code = true;
    }
}

/// Labels, selectors, paths and the names of variables are often stored under a secret's name too.
fn looks_like_a_value(text: &str) -> bool {
    let is_variable = text.contains('_') && !text.contains(char::is_lowercase);
    let is_label =
        text.contains(' ') || (names_a_secret(text) && !text.contains(|letter: char| letter.is_ascii_digit()));
    text.len() >= 4 && !is_variable && !is_label && !text.starts_with(['#', '.', '/', '[']) && !text.contains('[')
}

fn is_stored_as_secret(literal: Node) -> bool {
    let parent = literal.parent();
    match parent.kind() {
        Kind::Property => names_a_secret(parent.text()),
        Kind::Variable | Kind::Assign => names_a_secret(parent.inner().name()),
        Kind::Call if parent.arguments().last() != Some(literal) => false,
        Kind::Call if matches!(parent.method(), "fill" | "type" | "pressSequentially") => {
            parent.subtree().any(|part| part != literal && mentions_a_secret(part.text()))
        }
        Kind::Call => parent.name().starts_with("fill") && names_a_secret(parent.name()),
        _ => false,
    }
}

const SECRETS: [&str; 7] = ["password", "passwd", "secret", "apikey", "accesstoken", "authtoken", "apitoken"];

fn folded(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase()).collect()
}

fn names_a_secret(name: &str) -> bool {
    let name = folded(name);
    SECRETS.iter().any(|secret| name.ends_with(secret))
}

fn mentions_a_secret(text: &str) -> bool {
    let text = folded(text);
    SECRETS.iter().any(|secret| text.contains(secret))
}

#[test]
fn cases() {
    let case = Case::of(&RULE);
    case.fails("const user = { name: 'ada', password: 'hunter2' };");
    case.passes(
        "await login.fillPassword(page, 'from-journey'); const ids = { password: '#pw', secret: 'APP_SECRET' };",
    );
    assert!(!format!("{:?}", case.run("login.fillPassword(page, 'hunter2')").0[0]).contains("hunter2"));
}
