//! Brings a file up to date with a tree. Only code that is known to be ours is changed; every other byte stays.
//!
//! Code is ours while its token digest is one that we recorded when we wrote it.

mod append;
mod block;
mod branches;
mod head;
mod members;
mod object;
mod outline;
mod pieces;
mod place;
mod read;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use append::{append_statements, object_members, with_object};
pub use block::merge_block;
pub use branches::{Overruled, merge_branches};
pub use object::{MemberState, MergedMember, merge_object, remove_members};
pub use pieces::{DEBT_COMMENT, Unit, units};
pub use place::member_name_span;
pub use read::{MemberUse, block_statements, exported_objects, imported_paths, is_wholly_ours, member_uses};

use super::print::print_head;
use super::{Import, token_digest};
use crate::source::digest;

/// What we wrote at the top of a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Head {
    /// The digest of the opening comments.
    pub comments: String,
    /// Each name that we imported, and from where.
    pub imports: BTreeMap<String, String>,
}

/// What is known to be ours in one file.
#[derive(Clone, Debug, Default)]
pub struct Ours {
    pub head: Head,
    /// The digests of its block or its members, and any from [`Head::digests`] of an earlier head.
    pub digests: BTreeSet<String>,
    /// The names of those members, where they are known. They spare us the digest of each member that a person wrote.
    pub names: Option<BTreeSet<String>>,
}

impl Head {
    fn of(header: &[String], imports: &[Import]) -> Self {
        let names = head::wanted(imports).map(|name| (name.local.to_owned(), name.from.to_owned()));
        Self { comments: token_digest(&print_head(header, &[])), imports: names.collect() }
    }

    pub fn digests(&self) -> impl Iterator<Item = String> {
        self.imports.iter().map(|(name, from)| import_digest(name, from)).chain([self.comments.clone()])
    }
}

impl Ours {
    fn has(&self, digest: &str) -> bool {
        self.digests.contains(digest)
    }

    fn has_header(&self, comments: &str) -> bool {
        let digest = token_digest(comments);
        self.head.comments == digest || self.has(&digest)
    }

    fn has_import(&self, name: &str, from: &str) -> bool {
        self.head.imports.get(name).is_some_and(|known| known == from) || self.has(&import_digest(name, from))
    }
}

fn import_digest(name: &str, from: &str) -> String {
    digest(&format!("{name} from {from}"))
}

/// `ours` with the line ends that most lines of `file` have.
fn with_line_ends_of(file: &str, ours: &str) -> String {
    ours.replace('\n', usual_line_end(file))
}

fn usual_line_end(file: &str) -> &'static str {
    let is_crlf = file.contains('\r') && 2 * file.matches("\r\n").count() > file.matches('\n').count();
    if is_crlf { "\r\n" } else { "\n" }
}
