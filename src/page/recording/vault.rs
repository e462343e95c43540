//! The secrets that a person types. Steps hold a stand-in for each, which is given its name when they are shown.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::gesture::Gesture;
use crate::page::Values;
use crate::page::naming::Subject;
use crate::words::lexicon::is_among;
use crate::words::{Secrets, tokens};

/// A field of such a name takes a secret, whatever its type.
const TELLING: &str = "password passphrase passcode secret token pin apikey";

pub struct Vault {
    /// Those of the environment, and those that have been typed in full.
    pub known: Secrets,
    typed: RefCell<Vec<String>>,
    /// The one that has logged the actor in.
    pub password: Option<String>,
}

const STAND_IN: &str = "{{actor.typedSecret";

fn stand_in(number: usize) -> String {
    format!("{STAND_IN}{number}}}}}")
}

impl Vault {
    pub fn new(known: Secrets) -> Self {
        Self { known, typed: RefCell::default(), password: None }
    }

    /// The stand-in for what a gesture typed, if that is a secret.
    pub fn variable_for(&self, gesture: &Gesture, field: &Subject) -> Option<String> {
        let text = gesture.typed.as_deref().filter(|text| !text.is_empty())?;
        let says_so = |name: &String| {
            let words = tokens(name);
            words.last().into_iter().chain([&words.concat()]).any(|word| is_among(word, TELLING))
        };
        let is_secret = gesture.is_secret || field.names.first().is_some_and(says_so) || self.hides(text);
        is_secret.then(|| self.stand_in_for(text))
    }

    /// A short word such as "admin" may be a password and a user's name at once.
    fn hides(&self, text: &str) -> bool {
        self.known.replace(text, Secrets::HIDDEN, &self.known.short_words()) != text
    }

    pub fn is_in(&self, sentence: &str) -> bool {
        sentence.contains(STAND_IN)
    }

    pub fn stand_in_for(&self, text: &str) -> String {
        let mut typed = self.typed.borrow_mut();
        stand_in(typed.iter().position(|known| known == text).unwrap_or_else(|| {
            typed.push(text.to_owned());
            typed.len() - 1
        }))
    }

    /// The secrets that these sentences use, in order.
    pub fn used_in<'s>(&self, sentences: impl Iterator<Item = &'s str> + Clone) -> Vec<String> {
        let typed = self.typed.borrow();
        let is_used = |number: usize| sentences.clone().any(|sentence| sentence.contains(&stand_in(number)));
        typed.iter().enumerate().filter(|(number, _)| is_used(*number)).map(|(_, text)| text.clone()).collect()
    }

    /// The actor's field for each secret: the one that holds it already, else a free one.
    pub fn fields(&self, used: &[String], actor: &BTreeMap<String, String>) -> Vec<(String, String)> {
        let password = actor.get("PASSWORD").or(self.password.as_ref()).or(used.first());
        let others =
            (1..).map(|number| if number == 1 { "otherPassword".into() } else { format!("otherPassword{number}") });
        let mut free = others.filter(|name: &String| !actor.contains_key(&Values::variable_name(name)));
        let field_of = |secret: &String| match actor
            .iter()
            .find(|(field, value)| *value == secret && Secrets::is_secret_field(field))
        {
            _ if Some(secret) == password => Some("password".to_owned()),
            Some((field, _)) => Some(field.to_lowercase()),
            None => free.next(),
        };
        used.iter().map(field_of).zip(used).filter_map(|(field, secret)| Some((field?, secret.clone()))).collect()
    }

    pub fn with_names(&self, sentence: &str, fields: &[(String, String)]) -> String {
        fields.iter().fold(sentence.to_owned(), |sentence, (field, secret)| {
            sentence.replace(&self.stand_in_for(secret), &format!("{{{{actor.{field}}}}}"))
        })
    }
}
