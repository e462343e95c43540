//! What all wording of a recording needs to know.

use std::collections::BTreeMap;

use super::event::Sight;
use super::vault::Vault;
use crate::page::Values;
use crate::page::find::Search;
use crate::page::naming::Namer;

pub struct Teller<'a> {
    pub values: Values,
    pub aliases: &'a BTreeMap<String, Vec<String>>,
    pub vault: Vault,
    /// The texts that have been entered.
    pub typed: Vec<String>,
}

impl Teller<'_> {
    pub fn namer<'s>(&'s self, sight: &'s Sight) -> Namer<'s> {
        Namer {
            search: Search { page: &sight.page, values: &self.values, aliases: self.aliases },
            frames: &sight.frames,
            typed: &self.typed,
        }
    }
}
