//! Plans to TypeScript: specs that call modules, and modules that own the locators.

mod emitter;
pub mod foundation;
mod imports;
mod members;
mod method_name;
pub mod registry;
mod site;
mod spec;
pub mod statement;
pub mod steps;
pub mod value;
mod walk_spec;

use std::collections::BTreeMap;

pub use emitter::{Emitter, Owner, Usage, call_hand_written, inline, resume};
pub use imports::Mentions;
pub use members::{MemberInfo, Module, Pins, module_path, object_name};
pub use site::{Site, SiteKind};
pub use spec::{Spec, login_setup, slug, spec, spec_path};
pub use walk_spec::walk_spec;

/// The modules that people wrote, by the name of the object that each exports.
pub type HandWritten = BTreeMap<String, HandWrittenObject>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HandWrittenObject {
    pub path: String,
    /// How many parameters each method takes.
    pub methods: BTreeMap<String, usize>,
}
