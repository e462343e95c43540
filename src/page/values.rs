//! The values of variables during one run, and their removal from whatever is stored.

use std::collections::BTreeMap;

use super::Page;
use crate::ir::{Action, Step, Text, Variable};
use crate::words::{Secrets, has_words};

#[derive(Clone, Debug, Default)]
pub struct Values {
    pub known: BTreeMap<Variable, String>,
    /// The actor's fields, by the end of their variables' names: `PASSWORD`.
    pub actor: BTreeMap<String, String>,
    /// Values that must never be stored, whichever variable holds them.
    pub secrets: Secrets,
    /// The sentence at hand. What it names must stay legible on the page, or it could not be found.
    pub sentence: Text,
    /// The kept values that may stand in a name unsaid, as a record's number does. A count is none of them.
    pub identities: Vec<Variable>,
}

impl Values {
    pub fn expand(&self, text: &Text) -> String {
        text.expand(|variable| self.get(variable).cloned().unwrap_or_default())
    }

    /// Where no sentence is at hand. In a test, a password is often the same as the user's name, or as that very word.
    pub fn keep_log_in_legible(&mut self) {
        self.sentence = Text::parse("password {{actor.username}}");
    }

    fn get(&self, variable: &Variable) -> Option<&String> {
        match variable {
            Variable::Actor(field) => self.actor.get(&Self::variable_name(field)),
            _ => self.known.get(variable),
        }
    }

    /// An actor's or a field's part of `ARTK_ACTOR_<ACTOR>_<FIELD>`.
    pub fn variable_name(name: &str) -> String {
        name.chars()
            .map(|letter| if letter.is_ascii_alphanumeric() { letter.to_ascii_uppercase() } else { '_' })
            .collect()
    }

    /// A page's text with the run id, kept values, and the variables that the author's `words` use, put back as variables.
    pub fn mask(&self, text: &str, words: Option<&Text>) -> Text {
        // What the author has spelt out is meant as it stands.
        let spelt = words.map(|words| words.expand(|_| " ".into()).to_lowercase()).unwrap_or_default();
        let is_unsaid =
            |name: &&Variable| self.get(name).is_some_and(|value| !has_words(&spelt, &value.to_lowercase()));
        let unsaid = self.identities.iter().rev().filter(is_unsaid);
        let used = words.into_iter().flat_map(Text::variables).chain([&Variable::RunId]).chain(unsaid);
        let mut values: Vec<(&Variable, &String)> = used.filter_map(|name| Some((name, self.get(name)?))).collect();
        values.retain(|(_, value)| !value.is_empty());
        values.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
        let (mut masked, mut rest) = (Text::default(), text);
        while let Some(letter) = rest.chars().next() {
            let before = &text[..text.len() - rest.len()];
            let starts = |(variable, value): &&(&Variable, &String)| {
                rest.get(..value.len()).is_some_and(|start| start.eq_ignore_ascii_case(value))
                    && !(matches!(variable, Variable::Kept(_)) && runs_on(before, value, &rest[value.len()..]))
            };
            let (length, variable) = match values.iter().find(starts) {
                Some((variable, value)) => (value.len(), Some(*variable)),
                None => (letter.len_utf8(), None),
            };
            match variable {
                Some(variable) => masked.push_variable(variable.clone()),
                None => masked.push_str(&rest[..length]),
            }
            rest = &rest[length..];
        }
        masked
    }

    /// A value that the step only types names nothing on the page.
    pub fn begin(&mut self, step: &Step) {
        let typed =
            if let Some(Action::Fill(text)) = step.primitive.action() { text.to_string() } else { String::new() };
        self.sentence = Text::parse(&step.origin.sentence.replacen(&typed, "", 1));
    }

    /// Takes the secrets out of a listing as it arrives, before anything is folded, shortened or named after it.
    /// Its address stays, to be gone back to; only its [`Self::route`] is ever shown.
    pub fn hide_secrets(&self, page: &mut Page) {
        let meant = self.expand(&self.sentence).to_lowercase();
        // `id="password"` is no leak, whatever the password is.
        let written = self.sentence.to_string().to_lowercase() + &self.secrets.short_words();
        let hide = |text: &mut String, legible: &str| *text = self.secrets.replace(text, Secrets::HIDDEN, legible);
        hide(&mut page.title, &meant);
        hide(&mut page.text, &meant);
        for node in &mut page.nodes {
            let names = [&mut node.name, &mut node.label, &mut node.placeholder, &mut node.title, &mut node.alt];
            for text in
                names.into_iter().chain([&mut node.text, &mut node.core, &mut node.value]).chain(&mut node.options)
            {
                hide(text, &meant);
            }
            let markup = [&mut node.id, &mut node.test_id, &mut node.href, &mut node.sign, &mut node.field];
            for text in markup.into_iter().chain([&mut node.form]).chain(&mut node.classes) {
                hide(text, &written);
            }
            node.fold_answers();
        }
    }

    /// What the author's `words` spell out is test data, even if a password happens to be the same.
    pub fn holds_secret(&self, text: &str, words: Option<&Text>) -> bool {
        let written = words.map(|words| words.to_string().to_lowercase()).unwrap_or_default();
        self.secrets.replace(text, Secrets::HIDDEN, &written).contains(Secrets::HIDDEN)
    }

    /// Text for a fingerprint: the same in every run, and free of secrets.
    pub fn redact(&self, text: &str) -> String {
        self.mask(&self.secrets.redact(text), None).to_string()
    }

    /// An address without its origin and query, and with record ids masked. A hash that routes is kept.
    pub fn route(&self, address: &str) -> String {
        let local = address.split_once("://").map_or(address, |(_, rest)| rest.find('/').map_or("/", |at| &rest[at..]));
        // A secret may hold any of the signs at which an address is split.
        let local: &str = &self.redact(local);
        let (path, hash) = local.split_once('#').unwrap_or((local, ""));
        let masked = |path: &str| {
            let parts = path.split(['?', ';']).next().unwrap_or_default().split('/');
            parts.map(|part| if is_record_id(part) { ":id" } else { part }).collect::<Vec<_>>().join("/")
        };
        let routes = hash.starts_with(['/', '!']) && hash.len() > 1;
        masked(path) + &if routes { format!("#{}", masked(hash)) } else { String::new() }
    }
}

/// A kept 7 is not that of "17" or of "7.50".
fn runs_on(before: &str, value: &str, after: &str) -> bool {
    let joins = |own: Option<char>, side: &mut dyn Iterator<Item = char>| match (own, side.next()) {
        (Some(own), Some('.' | ',')) => own.is_ascii_digit() && side.next().is_some_and(|next| next.is_ascii_digit()),
        (Some(own), Some(next)) => own.is_alphanumeric() && next.is_alphanumeric(),
        _ => false,
    };
    joins(value.chars().next(), &mut before.chars().rev()) || joins(value.chars().next_back(), &mut after.chars())
}

fn is_record_id(part: &str) -> bool {
    if part.starts_with("{{kept.") {
        return true;
    }
    let digits = part.chars().filter(char::is_ascii_digit).count();
    let is_hex = part.chars().all(|letter| letter.is_ascii_hexdigit() || letter == '-');
    !part.is_empty()
        && (digits == part.len() || digits >= 3 || (is_hex && part.len() >= 12) || (digits > 0 && part.len() >= 20))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values() -> Values {
        let (known, actor) = ([(Variable::RunId, "k3x9".into())].into(), [("NAME".into(), "Ada".into())].into());
        Values { known, actor, secrets: Secrets::default().and(["hunter2", "up/down?"]), ..Values::default() }
    }

    #[test]
    fn only_the_run_id_and_the_authors_variables_are_masked() {
        assert_eq!(values().mask("Ada's team K3X9", None).to_string(), "Ada's team {{runId}}");
        let words = Text::parse("{{actor.name}}");
        assert_eq!(values().mask("Ada's team", Some(&words)).to_string(), "{{actor.name}}'s team");
        assert_eq!(values().redact("pin hunter2"), "pin ***");
    }

    #[test]
    fn a_listing_keeps_only_the_secrets_that_the_sentence_names() {
        let hidden = |sentence: &str| {
            let mut page = Page::parse(r#"{"nodes":[{"name":"Use HUNTER2","testId":"key-hunter2"}]}"#).unwrap();
            let actor = [("KEY".into(), "hunter2".into())].into();
            Values { actor, sentence: Text::parse(sentence), ..values() }.hide_secrets(&mut page);
            [&page[0].name, &page[0].answers[0], &page[0].test_id].map(|text| text.replace(Secrets::HIDDEN, "_"))
        };
        assert_eq!(hidden("Click Use"), ["Use _", "use _", "key-_"]);
        assert_eq!(hidden("Click Use {{actor.key}}"), ["Use HUNTER2", "use hunter2", "key-_"]);
        assert_eq!(values().route("http://host/a/up/down?/b"), "/a/***/b");
    }

    #[test]
    fn a_common_password_costs_no_element_its_markup() {
        let mut page = Page::parse(r#"{"nodes":[{"name":"Administration","testId":"admin-menu"}]}"#).unwrap();
        Values { secrets: Secrets::default().and(["admin"]), ..values() }.hide_secrets(&mut page);
        assert_eq!([&page[0].name, &page[0].test_id], ["Administration", "admin-menu"]);
    }

    #[test]
    fn a_route_has_no_origin_query_or_record_id() {
        assert_eq!(values().route("http://host:81/users/12/edit?token=abc#top"), "/users/:id/edit");
        assert_eq!(values().route("https://host/#/posts/6?filter=x"), "/#/posts/:id");
        assert_eq!(values().route("/wiki/page-k3x9/v2"), "/wiki/page-{{runId}}/v2");
    }
}
