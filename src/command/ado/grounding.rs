//! Whether the locators behind a code file were confirmed on a live page. What cannot be shown counts as no.

use std::path::Path;

use crate::bdd::cucumber::RECORD_FILE;
use crate::bdd::gherkin::layout::FileKind;
use crate::bdd::gherkin::marks::UNVERIFIED;
use crate::compile::emit::registry::{ModuleRecord, Registry};
use crate::host::{Session, fs};
use crate::source::{Diagnostic, SourceFile, code, path};
use crate::ts;
use crate::workspace::{Prepared, Project, Selection, resolve};

pub(super) struct Grounding {
    registry: Registry,
    /// What `gen` would write now.
    prepared: Prepared,
}

impl Grounding {
    pub fn of(project: &Project, session: &Session) -> Result<Self, Diagnostic> {
        let journeys = project.journeys(&Selection::default(), session)?;
        Ok(Self { registry: project.registry()?, prepared: project.prepare(&journeys)? })
    }

    /// `file` lies at `place`.
    pub fn check(&self, file: &SourceFile, place: &Path) -> Result<(), Diagnostic> {
        let doubt = if let Some(spec) = self.registry.specs.get(&file.path) {
            // A file that no one Journey owns, such as the sign-in, may serve any of them.
            let any = || self.registry.journeys.keys().find_map(|id| self.doubt_about_journey(id));
            spec.journey.as_ref().map_or_else(any, |id| self.doubt_about_journey(id))
        } else if let Some(module) = self.registry.modules.get(&file.path) {
            self.doubt_about_module(module)
        } else {
            return check_cucumber_code(file, place);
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

/// Fails unless `file` is from `gherkin codegen`, and neither it nor a file that it imports is marked as unverified.
fn check_cucumber_code(file: &SourceFile, place: &Path) -> Result<(), Diagnostic> {
    if !place.ancestors().any(|folder| folder.join(RECORD_FILE).is_file()) {
        let message = format!("nothing shows that this file was grounded: no folder above it has {RECORD_FILE}");
        let help = "generate it with `artk-autogen gherkin codegen --base-url URL --write DIR`";
        return Err(not_grounded(message).in_file(&file.path).help(help));
    }
    let mut files = vec![file.clone()];
    let is_steps = FileKind::of(&file.path) == FileKind::Steps;
    let on_disk = |name: &str| resolve(place.parent().unwrap_or(place), name);
    for specifier in ts::imported_paths(&file.text).into_iter().filter(|_| is_steps) {
        let Some(name) = ts::resolve::relative("", specifier).find(|name| on_disk(name).is_file()) else { continue };
        let text = fs::read_text(&on_disk(&name))?;
        files.extend(text.map(|text| SourceFile::new(path::join(path::parent(&file.path), &name), text)));
    }
    let mark = UNVERIFIED.split(':').next().unwrap_or(UNVERIFIED);
    let Some((file, first)) = files.iter().find_map(|file| Some((file, file.text.find(mark)?))) else { return Ok(()) };
    let members = file.text.matches(mark).count();
    let help = "run `artk-autogen gherkin codegen` again with `--base-url`; or check each by hand and remove its mark";
    let error = not_grounded(format!("{members} member(s) of this file were not grounded on the live app"));
    Err(error.at(file, file.line_span(file.line_of(first))).help(help))
}

fn not_grounded(message: String) -> Diagnostic {
    Diagnostic::error(code::ADO_NOT_GROUNDED, message)
}
