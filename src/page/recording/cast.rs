//! Whose Journey it is, and which actor a pair of credentials belongs to.

use std::collections::BTreeMap;

use crate::page::Values;
use crate::words::tokens;

pub struct Cast {
    pub actor: String,
    /// Nobody has named the actor, so it is whoever logs in first.
    pub is_open: bool,
    /// The variables of the run.
    pub env: BTreeMap<String, String>,
    /// Those that the Journey needs and the environment lacks.
    pub learnt: BTreeMap<String, String>,
}

const PREFIX: &str = "ARTK_ACTOR_";

impl Cast {
    pub fn variable(&self, field: &str) -> String {
        format!("{PREFIX}{}_{}", Values::variable_name(&self.actor), Values::variable_name(field))
    }

    pub fn fields(&self) -> BTreeMap<String, String> {
        let prefix = self.variable("");
        let all = self.env.iter().chain(&self.learnt).filter(|(_, value)| !value.is_empty());
        all.filter_map(|(name, value)| Some((name.strip_prefix(&prefix)?.to_owned(), value.clone()))).collect()
    }

    /// An actor who has no credentials yet gets these.
    pub fn actor_with(&mut self, name: &str, password: &str) -> Option<String> {
        let owner = |(variable, value): (&String, &String)| {
            let actor =
                ["_USERNAME", "_EMAIL"].iter().find_map(|end| variable.strip_prefix(PREFIX)?.strip_suffix(end))?;
            value.eq_ignore_ascii_case(name).then(|| actor.to_owned())
        };
        let owners: Vec<String> = self.env.iter().chain(&self.learnt).filter_map(owner).collect();
        let is_first = std::mem::take(&mut self.is_open);
        match owners.first() {
            _ if owners.contains(&Values::variable_name(&self.actor)) => {}
            Some(other) if is_first => self.actor = other.to_lowercase(),
            Some(other) => return Some(other.to_lowercase()),
            None => {
                // Two people must never become one actor, so an unknown one is called by their own name.
                let called = tokens(name.split('@').next().unwrap_or_default()).join("-");
                if is_first && called.starts_with(|first: char| first.is_ascii_alphabetic()) && called.is_ascii() {
                    self.actor = called;
                }
                if ["USERNAME", "EMAIL"].iter().any(|field| self.fields().contains_key(*field)) {
                    return None;
                }
                self.learnt.insert(self.variable("username"), name.to_owned());
            }
        }
        if !self.fields().contains_key("PASSWORD") {
            self.learnt.insert(self.variable("password"), password.to_owned());
        }
        Some(self.actor.clone()).filter(|_| self.fields()["PASSWORD"] == password)
    }
}
