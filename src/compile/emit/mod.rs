//! Plans to TypeScript: specs that call modules, and modules that own the locators.

pub mod business;
mod caption;
pub mod check;
mod emitter;
pub mod foundation;
mod imports;
mod lower;
mod members;
pub mod method_name;
pub mod operation;
pub mod page_object;
pub mod registry;
mod site;
mod spec;
pub mod statement;
pub mod value;
mod walk_spec;

use std::collections::BTreeMap;
use std::sync::OnceLock;

pub use emitter::{Emitter, Owner, Usage, call_hand_written, inline, resume};
pub use imports::Mentions;
pub use lower::{lower, lower_flow};
pub use members::{MemberInfo, Module, Pins, module_path};
pub use site::{Site, SiteKind};
pub use spec::{Spec, login_setup, slug, spec, spec_path};
pub use walk_spec::walk_spec;

/// The modules that people wrote, by the name of the object that each exports.
/// Finding them parses every module, so it waits until a step calls one.
pub struct HandWritten<'a> {
    find: Box<dyn Fn() -> HandWrittenObjects + Sync + 'a>,
    found: OnceLock<HandWrittenObjects>,
}

pub type HandWrittenObjects = BTreeMap<String, HandWrittenObject>;

impl<'a> HandWritten<'a> {
    pub fn none() -> Self {
        Self::found_by(BTreeMap::new)
    }

    pub fn found_by(find: impl Fn() -> HandWrittenObjects + Sync + 'a) -> Self {
        Self { find: Box::new(find), found: OnceLock::new() }
    }

    pub fn objects(&self) -> &HandWrittenObjects {
        self.found.get_or_init(&self.find)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HandWrittenObject {
    pub path: String,
    /// How many parameters each method takes.
    pub methods: BTreeMap<String, usize>,
}
