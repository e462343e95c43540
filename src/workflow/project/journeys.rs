//! Loading a project's Journeys, choosing among them, and writing their frontmatter back.

use std::collections::{BTreeMap, BTreeSet};

use globset::GlobBuilder;
use rayon::prelude::*;

use super::{Project, Selection, resolve};
use crate::host::{Session, fs};
use crate::journey::{self, FrontmatterUpdate, Journey};
use crate::source::encoding::Encoding;
use crate::source::{Diagnostic, SourceFile, closest, code, has_errors, path, suggest};

#[derive(Clone, Debug, Default)]
pub struct JourneySet {
    /// Every Journey of the project, sorted by ID.
    pub all: Vec<LoadedJourney>,
    /// Indexes into `all`, ascending.
    pub chosen: Vec<usize>,
    /// Findings about files that are too broken to have an ID.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Default)]
pub struct LoadedJourney {
    pub journey: Journey,
    pub diagnostics: Vec<Diagnostic>,
    pub encoding: Encoding,
}

impl JourneySet {
    pub fn chosen(&self) -> impl Iterator<Item = &LoadedJourney> {
        self.chosen.iter().map(|&index| &self.all[index])
    }
}

/// The files that a selection's paths stand for.
#[derive(Default)]
struct Named {
    /// Named one by one, which asks for a Journey even if it is a draft.
    singly: BTreeSet<String>,
    all: BTreeSet<String>,
}

impl Project {
    pub fn journeys(&self, selection: &Selection, session: &Session) -> Result<JourneySet, Diagnostic> {
        let named = self.named_files(&selection.paths, session)?;
        let mut files: BTreeSet<String> = self.markdown_files(&self.config.settings.paths.journeys_dir).collect();
        files.extend(named.all.iter().cloned());
        let loaded: Vec<_> = files.par_iter().map(|file| (file, self.load_journey(file))).collect();

        let ids: Vec<&String> = selection.journey_id.iter().chain(&selection.journey_ids).collect();
        let names_none = ids.is_empty() && selection.paths.is_empty();
        let is_everything = names_none && selection.tier.is_none() && selection.scope.is_none();
        let mut set = JourneySet::default();
        let mut unreadable = Vec::new();
        for (file, result) in loaded {
            match result {
                Ok(journey) => set.all.push(journey),
                Err(found) if !has_errors(&found) && named.singly.contains(file) => return Err(not_a_journey(file)),
                Err(found) if is_everything || named.all.contains(file) => set.diagnostics.extend(found),
                Err(found) => unreadable.extend(has_errors(&found).then_some(file.as_str())),
            }
        }
        set.all.sort_by(|left, right| left.journey.id.cmp(&right.journey.id));
        report_duplicates(&mut set.all);
        self.check_selection(&ids, selection, &set.all, &unreadable)?;

        for (index, loaded) in set.all.iter_mut().enumerate() {
            let journey = &loaded.journey;
            let is_asked_for =
                named.singly.contains(&journey.file.path) || ids.iter().any(|id| is_same(id, &journey.id));
            let is_swept_up = journey.status.is_ready() && (names_none || named.all.contains(&journey.file.path));
            let fits =
                |wanted: &Option<String>, value: &str| wanted.as_ref().is_none_or(|wanted| is_same(wanted, value));
            if (is_asked_for || is_swept_up)
                && fits(&selection.tier, &journey.tier)
                && fits(&selection.scope, &journey.scope)
            {
                set.chosen.push(index);
                if !journey.status.is_ready() {
                    loaded.diagnostics.push(not_clarified(journey));
                }
            }
        }
        Ok(set)
    }

    /// The Journey's file with the update made, in its own encoding. `None` if nothing would change.
    pub fn render_journey(
        &self,
        loaded: &LoadedJourney,
        update: &FrontmatterUpdate,
    ) -> Result<Option<Vec<u8>>, Diagnostic> {
        render(&loaded.journey.file, loaded.encoding, update)
    }

    /// Updates the file as it is now, so that an edit made during a long run is kept. Returns whether it changed.
    pub fn update_journey(&self, loaded: &LoadedJourney, update: &FrontmatterUpdate) -> Result<bool, Diagnostic> {
        let name = &loaded.journey.file.path;
        let Some((file, encoding)) = self.read_document(name, code::JOURNEY_SCHEMA_INVALID)? else {
            let message = format!("{name} was moved or removed while the command ran");
            return Err(Diagnostic::error(code::IO, message).help("run the command again"));
        };
        render(&file, encoding, update)?.map_or(Ok(false), |bytes| fs::write(&self.path(name), bytes))
    }

    /// The findings hold no error for a file that is plainly no Journey.
    fn load_journey(&self, file: &str) -> Result<LoadedJourney, Vec<Diagnostic>> {
        let read = self.read_document(file, code::JOURNEY_SCHEMA_INVALID).map_err(|error| vec![error])?;
        let (file, encoding) = read.ok_or_else(Vec::new)?;
        let journey::Parsed { journey, mut diagnostics } = journey::parse(file);
        let Some(journey) = journey else { return Err(diagnostics) };
        diagnostics.extend(journey::check_conventions(&journey, &self.config.journeys));
        Ok(LoadedJourney { journey, diagnostics, encoding })
    }

    fn markdown_files(&self, folder: &str) -> impl Iterator<Item = String> + use<> {
        // Word keeps a lock file named `~$…` beside an open document.
        let is_markdown = |file: &String| {
            let name = path::file_name(file).to_ascii_lowercase();
            (name.ends_with(".md") || name.ends_with(".markdown")) && !name.starts_with("~$")
        };
        fs::list(&self.root, folder).into_iter().filter(is_markdown)
    }

    /// A path counts from the current folder, or else from the root.
    fn named_files(&self, paths: &[String], session: &Session) -> Result<Named, Diagnostic> {
        let mut named = Named::default();
        for given in paths {
            let places = [&session.cwd, &self.root].map(|base| fs::relative(&self.root, &resolve(base, given)));
            if let Some(file) = places.iter().find(|place| self.path(place).is_file()) {
                named.singly.insert(file.clone());
                named.all.insert(file.clone());
                continue;
            }
            let Some(files) = places.iter().map(|place| self.matching(place)).find(|files| !files.is_empty()) else {
                let help = format!("give a Markdown file, a folder or a glob; for an ID, write `--journey {given}`");
                return Err(
                    Diagnostic::error(code::JOURNEY_NOT_FOUND, format!("no Journey is at `{given}`")).help(help)
                );
            };
            named.all.extend(files);
        }
        Ok(named)
    }

    /// The Markdown files of a folder or a glob.
    fn matching(&self, pattern: &str) -> Vec<String> {
        if self.path(pattern).is_dir() {
            return self.markdown_files(pattern).collect();
        }
        let Some(wildcard) = pattern.find(['*', '?', '[', '{']) else { return Vec::new() };
        let Ok(glob) = GlobBuilder::new(pattern).literal_separator(true).build() else { return Vec::new() };
        let glob = glob.compile_matcher();
        self.markdown_files(path::parent(&pattern[..wildcard])).filter(|file| glob.is_match(file)).collect()
    }

    /// A slip in an ID, a tier or a scope must not pass as a run with nothing to do.
    fn check_selection(
        &self,
        ids: &[&String],
        selection: &Selection,
        all: &[LoadedJourney],
        unreadable: &[&str],
    ) -> Result<(), Diagnostic> {
        let not_found =
            |message: String, help: String| Err(Diagnostic::error(code::JOURNEY_NOT_FOUND, message).help(help));
        let values =
            |field: fn(&Journey) -> &str| all.iter().map(|loaded| field(&loaded.journey)).collect::<BTreeSet<_>>();
        let known = values(|journey| &journey.id);
        if let Some(id) = ids.iter().find(|id| !known.iter().any(|known| is_same(id, known))) {
            let help = match (unreadable.first(), closest(id, known)) {
                (Some(file), _) => {
                    format!("no ID could be read from {file}; run `artk-autogen validate {file}` to see why")
                }
                (None, Some(near)) => format!("did you mean `{near}`?"),
                (None, None) => {
                    format!("Journeys are found by their `id`, under {}/", self.config.settings.paths.journeys_dir)
                }
            };
            return not_found(format!("no Journey has the ID `{id}`"), help);
        }
        let tiers = self.config.journeys.tier_names();
        if let Some(tier) = selection.tier.as_ref().filter(|tier| !tiers.iter().any(|known| is_same(tier, known))) {
            return not_found(format!("there is no tier `{tier}`"), suggest(tier, &tiers));
        }
        let scopes: Vec<&str> = values(|journey| &journey.scope).into_iter().collect();
        match selection.scope.as_ref().filter(|scope| !scopes.iter().any(|known| is_same(scope, known))) {
            Some(scope) => not_found(format!("no Journey has the scope `{scope}`"), suggest(scope, &scopes)),
            None => Ok(()),
        }
    }
}

fn is_same(left: &str, right: &str) -> bool {
    left.chars().flat_map(char::to_lowercase).eq(right.chars().flat_map(char::to_lowercase))
}

fn render(file: &SourceFile, encoding: Encoding, update: &FrontmatterUpdate) -> Result<Option<Vec<u8>>, Diagnostic> {
    let text = journey::update_frontmatter(&file.text, update).map_err(|error| error.in_file(&file.path))?;
    if text == file.text {
        return Ok(None);
    }
    encoding.encode(&text).map(Some).ok_or_else(|| {
        let message = format!("{} is saved as Windows-1252, which cannot hold its updated frontmatter", file.path);
        Diagnostic::error(code::JOURNEY_SCHEMA_INVALID, message).in_file(&file.path).help("save it as UTF-8")
    })
}

fn not_a_journey(file: &str) -> Diagnostic {
    Diagnostic::error(code::JOURNEY_NOT_FOUND, format!("{file} is not a Journey"))
        .help("a Journey is a Markdown file that starts with `id`, `title`, `status`, `tier`, `scope` and `actor`")
}

fn not_clarified(journey: &Journey) -> Diagnostic {
    Diagnostic::error(
        code::JOURNEY_NOT_CLARIFIED,
        format!("{} is {}, not clarified", journey.id, journey.status.name()),
    )
    .at(&journey.file, journey.id_span)
    .help("once its steps are final, set `status: clarified`")
}

/// IDs that differ only in case would share one spec file on Windows and macOS.
fn report_duplicates(all: &mut [LoadedJourney]) {
    let mut by_id: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (index, loaded) in all.iter().enumerate() {
        by_id.entry(loaded.journey.id.to_lowercase()).or_default().push(index);
    }
    for twins in by_id.values().filter(|twins| twins.len() > 1) {
        for (place, &index) in twins.iter().enumerate() {
            let (journey, other) = (&all[index].journey, &all[twins[usize::from(place == 0)]].journey);
            let message = format!("{} also has the ID `{}`", other.file.path, other.id);
            let error = Diagnostic::error(code::JOURNEY_SCHEMA_INVALID, message).at(&journey.file, journey.id_span);
            all[index].diagnostics.push(error.help("give each Journey its own ID, which differs in more than case"));
        }
    }
}
