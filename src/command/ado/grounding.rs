//! Whether the locators behind a code file were confirmed on a live page. What cannot be shown counts as no.

use crate::command::generate::{self, Prepared};
use crate::command::gherkin;
use crate::command::project::{Project, Selection};
use crate::compile::emit::registry::{ModuleRecord, Registry};
use crate::host::Session;
use crate::source::{Diagnostic, SourceFile, code};

pub(super) struct Grounding<'a> {
    project: &'a Project,
    registry: Registry,
    /// What `gen` would write now.
    prepared: Prepared,
}

impl<'a> Grounding<'a> {
    pub fn of(project: &'a Project, session: &Session) -> Result<Self, Diagnostic> {
        let journeys = project.journeys(&Selection::default(), session)?;
        Ok(Self {
            project,
            registry: project.registry()?,
            prepared: generate::prepare(project, &journeys, &project.catalog()?)?,
        })
    }

    pub fn check(&self, file: &SourceFile) -> Result<(), Diagnostic> {
        let doubt = if let Some(spec) = self.registry.specs.get(&file.path) {
            // A file that no one Journey owns, such as the sign-in, may serve any of them.
            let any = || self.registry.journeys.keys().find_map(|id| self.doubt_about_journey(id));
            spec.journey.as_ref().map_or_else(any, |id| self.doubt_about_journey(id))
        } else if let Some(module) = self.registry.modules.get(&file.path) {
            self.doubt_about_module(module)
        } else {
            return gherkin::check_grounded(file, &self.project.path(&file.path));
        };
        doubt.map_or(Ok(()), |doubt| Err(doubt.in_file(&file.path)))
    }

    fn doubt_about_journey(&self, id: &str) -> Option<Diagnostic> {
        let is_current = self.prepared.journey(id).is_some_and(|code| code.is_current && !code.has_errors());
        let message = match self.prepared.spec(id).filter(|_| is_current) {
            Some(spec) if spec.unverified == 0 => return None,
            Some(_) => format!("{id} has locators that no live page has confirmed"),
            None => format!("the code of {id} is not what its Journey and the catalog give"),
        };
        Some(not_grounded(message).help(format!("run `artk-autogen implement --journey {id}`")))
    }

    fn doubt_about_module(&self, module: &ModuleRecord) -> Option<Diagnostic> {
        let mut users = self.registry.journeys.iter().filter(|(_, journey)| journey.modules.contains(&module.key));
        if let Some(doubt) = users.find_map(|(id, _)| self.doubt_about_journey(id)) {
            return Some(doubt);
        }
        if let Some((name, _)) = module.members.iter().find(|(_, member)| member.provisional) {
            let doubt = not_grounded(format!("`{name}` has a locator that no live page has confirmed"));
            return Some(doubt.help("run `artk-autogen implement`, or `artk-autogen gen --prune` if nothing uses it"));
        }
        let mut by_hand = self.prepared.journeys.iter().flat_map(|journey| &journey.persons_members);
        let name = by_hand.find_map(|member| member.strip_prefix(&module.key)?.strip_prefix('.'))?;
        let doubt = not_grounded(format!("`{name}` was written or edited by hand, so no grounding has seen it"));
        Some(doubt.help("keep hand-written code in a module of its own"))
    }
}

fn not_grounded(message: String) -> Diagnostic {
    Diagnostic::error(code::ADO_NOT_GROUNDED, message)
}
