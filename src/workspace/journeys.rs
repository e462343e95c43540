//! Loading a project's Journeys, and choosing among them.

pub mod editing;

use std::collections::{BTreeMap, BTreeSet};

use globset::GlobBuilder;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Project, resolve};
use crate::compile::reconcile::Files;
use crate::host::{Session, fs};
use crate::ir::Origin;
use crate::journey::{self, Journey};
use crate::source::encoding::Encoding;
use crate::source::{Diagnostic, SourceFile, closest, code, conflict, has_errors, path, suggest};

/// Which Journeys a command takes. With nothing set, all that are ready.
#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Selection {
    /// One Journey, by ID.
    #[arg(skip)]
    pub journey_id: Option<String>,
    /// A Journey's ID; repeatable
    #[arg(short = 'j', long = "journey", value_name = "ID", value_delimiter = ',')]
    pub journey_ids: Vec<String>,
    /// Journey files, folders or globs
    pub paths: Vec<String>,
    /// Only Journeys of this tier
    #[arg(long)]
    pub tier: Option<String>,
    /// Only Journeys of this scope
    #[arg(long)]
    pub scope: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct JourneySet {
    /// Every Journey of the project, sorted by ID.
    pub all: Vec<LoadedJourney>,
    /// Indexes into `all`, ascending.
    pub chosen: Vec<usize>,
    /// Findings about files that are too broken to have an ID.
    pub diagnostics: Vec<Diagnostic>,
    /// Those files, whether or not they are chosen.
    pub unreadable: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct LoadedJourney {
    pub journey: Journey,
    pub diagnostics: Vec<Diagnostic>,
    pub encoding: Encoding,
    /// How many of the findings come from the file alone. The rest depend on other files, or on the selection.
    own_findings: usize,
}

impl JourneySet {
    pub fn chosen(&self) -> impl Iterator<Item = &LoadedJourney> {
        self.chosen.iter().map(|&index| &self.all[index])
    }

    /// The same Journeys, with the ready ones that `is_wanted` as the chosen.
    pub fn choosing(&self, is_wanted: impl Fn(&String) -> bool) -> Self {
        let is_chosen = |journey: &Journey| journey.status.is_ready() && is_wanted(&journey.id);
        let chosen = (0..self.all.len()).filter(|&at| is_chosen(&self.all[at].journey)).collect();
        Self { chosen, ..self.clone() }
    }
}

impl LoadedJourney {
    pub fn can_run(&self) -> bool {
        self.journey.status.is_ready() && !has_errors(&self.diagnostics)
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
        self.journeys_since(&JourneySet::default(), selection, session)
    }

    /// A Journey whose file is as it was in `earlier` is not parsed again.
    pub(super) fn journeys_since(
        &self,
        earlier: &JourneySet,
        selection: &Selection,
        session: &Session,
    ) -> Result<JourneySet, Diagnostic> {
        let earlier: BTreeMap<_, _> = earlier.all.iter().map(|loaded| (&loaded.journey.file.path, loaded)).collect();
        let mut files = BTreeSet::from_iter(self.journey_files()?);
        let named = self.named_files(&selection.paths, session)?;
        files.extend(named.all.iter().cloned());
        let load = |file: &String| self.load_journey(file, earlier.get(file).copied());
        let loaded: Vec<_> = files
            .par_iter()
            .map(|file| self.check_interrupt().map(|()| (file, load(file))))
            .collect::<Result<_, _>>()?;

        let ids: Vec<&String> = selection.journey_id.iter().chain(&selection.journey_ids).collect();
        let names_none = ids.is_empty() && selection.paths.is_empty();
        let is_everything = names_none && selection.tier.is_none() && selection.scope.is_none();
        let mut set = JourneySet::default();
        for (file, result) in loaded {
            match result {
                Ok(journey) => set.all.push(journey),
                Err(found) if !has_errors(&found) && named.singly.contains(file) => return Err(not_a_journey(file)),
                Err(found) => {
                    set.unreadable.extend(has_errors(&found).then(|| file.clone()));
                    set.diagnostics.extend(found.into_iter().filter(|_| is_everything || named.all.contains(file)));
                }
            }
        }
        set.all.sort_by(|left, right| left.journey.id.cmp(&right.journey.id));
        report_duplicates(&mut set.all);
        self.check_selection(&ids, selection, &set.all, &set.unreadable)?;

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

    /// The Journeys that new ones are added to. Their folder is made with the first of them.
    pub fn existing_journeys(&self, session: &Session) -> Result<Vec<Journey>, Diagnostic> {
        if fs::is_absent(&self.path(&self.config.settings.paths.journeys_dir))? {
            return Ok(Vec::new());
        }
        Ok(self.journeys(&Selection::default(), session)?.all.into_iter().map(|loaded| loaded.journey).collect())
    }

    /// The Markdown files in the folder of Journeys, which an instance must have.
    fn journey_files(&self) -> Result<Vec<String>, Diagnostic> {
        let folder = &self.config.settings.paths.journeys_dir;
        match (fs::is_absent(&self.path(folder))?, &self.config_file) {
            (false, _) => self.markdown_files(folder),
            (true, None) => Ok(Vec::new()),
            (true, Some(config)) => Err(Diagnostic::error(code::IO, format!("the folder {folder}/ is missing"))
                .help(format!("restore or make it, or set `paths.journeysDir` in {config} to where the Journeys are"))),
        }
    }

    /// The file of `set`, or the config, that a step came from.
    pub fn source_of<'a>(&'a self, set: &'a JourneySet, origin: &Origin) -> &'a SourceFile {
        let mut files = set.all.iter().map(|loaded| &loaded.journey.file);
        files.find(|file| file.path == origin.file).unwrap_or(&self.config.journeys.file)
    }

    /// The findings hold no error for a file that is plainly no Journey.
    fn load_journey(&self, file: &str, earlier: Option<&LoadedJourney>) -> Result<LoadedJourney, Vec<Diagnostic>> {
        let read = self.document(file).transpose().unwrap_or_else(|| {
            let help = "if it is still there, give it a name in plain letters, and run the command again";
            Err(Diagnostic::error(code::IO, format!("{file} was listed, and cannot be opened")).help(help))
        });
        let invalid = |error| vec![Diagnostic { code: code::JOURNEY_SCHEMA_INVALID, ..error }.in_file(file)];
        let (file, encoding) = read.map_err(invalid)?;
        if let Some(mut same) = earlier.filter(|old| old.journey.file == file && old.encoding == encoding).cloned() {
            same.diagnostics.truncate(same.own_findings);
            return Ok(same);
        }
        #[cfg(test)]
        super::tests::note_parse(self.path(&file.path));
        let is_unmerged = conflict::first_marker(&file.text).is_some();
        let journey::Parsed { journey, mut diagnostics } = journey::parse(file);
        for error in diagnostics.iter_mut().filter(|found| is_unmerged && found.is_error()) {
            error.help = Some(conflict::ADVICE.to_owned());
        }
        let Some(journey) = journey else { return Err(diagnostics) };
        diagnostics.extend(journey::check_conventions(&journey, &self.config.journeys));
        Ok(LoadedJourney { journey, own_findings: diagnostics.len(), diagnostics, encoding })
    }

    pub fn markdown_files(&self, folder: &str) -> Result<Vec<String>, Diagnostic> {
        // Word keeps a lock file named `~$…` beside an open document.
        let is_markdown = |file: &String| {
            let name = path::file_name(file).to_ascii_lowercase();
            (name.ends_with(".md") || name.ends_with(".markdown")) && !name.starts_with("~$")
        };
        Ok(self.list(folder)?.into_iter().filter(is_markdown).collect())
    }

    /// A path counts from the current folder, or else from the root.
    fn named_files(&self, paths: &[String], session: &Session) -> Result<Named, Diagnostic> {
        let mut named = Named::default();
        for given in paths {
            let places = [&session.cwd, &self.root].map(|base| fs::relative(&self.root, &resolve(base, given)));
            if let Some(file) = places.iter().find(|place| self.exists(place) && !self.path(place).is_dir()) {
                named.singly.insert(file.clone());
                named.all.insert(file.clone());
                continue;
            }
            let mut found = places.iter().map(|place| self.matching(place));
            let Some(files) = found.find(|files| !files.as_ref().is_ok_and(Vec::is_empty)).transpose()? else {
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
    fn matching(&self, pattern: &str) -> Result<Vec<String>, Diagnostic> {
        if self.path(pattern).is_dir() {
            return self.markdown_files(pattern);
        }
        let Some(wildcard) = pattern.find(['*', '?', '[', '{']) else { return Ok(Vec::new()) };
        let Ok(glob) = GlobBuilder::new(pattern).literal_separator(true).build() else { return Ok(Vec::new()) };
        let glob = glob.compile_matcher();
        Ok(self
            .markdown_files(path::parent(&pattern[..wildcard]))?
            .into_iter()
            .filter(|file| glob.is_match(file))
            .collect())
    }

    /// A slip in an ID, a tier or a scope must not pass as a run with nothing to do.
    fn check_selection(
        &self,
        ids: &[&String],
        selection: &Selection,
        all: &[LoadedJourney],
        unreadable: &[String],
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
