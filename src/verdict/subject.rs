//! A Journey, and where its steps are in its spec.

use std::ops::RangeInclusive;

use super::{RunError, TestRun};
use crate::compile::emit::Site;
use crate::journey::Journey;
use crate::source::{Diagnostic, SourceFile, Span, code};
use crate::ts::{block_statements, imported_paths, print_statements, resolve, token_digest};

#[derive(Clone, Debug)]
pub struct Subject<'a> {
    pub journey: &'a Journey,
    pub spec: SourceFile,
    /// How many tests were generated for it.
    pub test_count: usize,
    /// The generated lines of the spec. A test declared elsewhere is hand-written, and proves nothing of the Journey.
    pub generated: RangeInclusive<usize>,
    pub sites: Vec<PlacedSite>,
}

#[derive(Clone, Debug)]
pub struct PlacedSite {
    pub site: Site,
    /// 1-based, in the spec.
    pub lines: RangeInclusive<usize>,
}

impl<'a> Subject<'a> {
    /// `spec` is the file as it is on disk, which may have been reformatted or added to.
    pub fn new(journey: &'a Journey, spec: SourceFile, test_count: usize, sites: &[Site]) -> Result<Self, Diagnostic> {
        let statements = block_statements(&spec, &journey.id)?;
        let mut rest = statements.iter().copied();
        let find = |site: &Site| {
            let wanted = token_digest(&print_statements(std::slice::from_ref(&site.statement)));
            rest.find(|span| token_digest(spec.slice(*span)) == wanted)
        };
        let found: Option<Vec<Span>> = sites.iter().map(find).collect();
        let (Some(first), Some(last), Some(found)) = (statements.first(), statements.last(), found) else {
            return Err(Diagnostic::error(code::STALE, format!("this spec does not have the steps of {}", journey.id))
                .help("run `artk-autogen gen`")
                .in_file(&spec.path));
        };
        let lines = |span: Span| spec.line_of(span.start)..=spec.line_of(span.end);
        let begin = spec.text[..first.start].rfind("ARTK:BEGIN GENERATED").unwrap_or(0);
        let end = spec.text[last.end..].find("ARTK:END GENERATED").map_or(spec.text.len(), |at| last.end + at);
        let place = |(site, span): (&Site, &Span)| PlacedSite { site: site.clone(), lines: lines(*span) };
        let (generated, sites) = (lines(Span::new(begin, end)), sites.iter().zip(&found).map(place).collect());
        Ok(Self { journey, spec, test_count, generated, sites })
    }

    /// In BDD mode. `step_of_site` says which step of the feature each site belongs to.
    pub fn of_feature(
        journey: &'a Journey,
        spec: SourceFile,
        test_count: usize,
        sites: &[Site],
        step_of_site: &[usize],
    ) -> Self {
        let feature = crate::bdd::gherkin::parse(&spec).unwrap_or_default();
        let steps = feature.scenarios.iter().flat_map(|scenario| &scenario.steps);
        let lines: Vec<usize> = steps.map(|step| spec.line_of(step.span.start)).collect();
        let place = |(site, step): (&Site, &usize)| {
            lines.get(*step).map(|&line| PlacedSite { site: site.clone(), lines: line..=line })
        };
        let sites = sites.iter().zip(step_of_site).filter_map(place).collect();
        Self { journey, generated: 1..=spec.line_of(spec.text.len()), spec, test_count, sites }
    }

    pub fn owns(&self, run: &TestRun) -> bool {
        !run.is_set_up && run.file == self.spec.path && self.generated.contains(&run.line)
    }

    /// The index of the site that was running when `error` was thrown.
    pub(super) fn site_of(&self, error: &RunError) -> Option<usize> {
        let mut in_spec = error.frames.iter().filter(|frame| frame.file == self.spec.path);
        in_spec.find_map(|frame| {
            let on_its_line = || (0..self.sites.len()).filter(|at| self.sites[*at].lines.contains(&frame.line));
            // A step definition has parameters where the site has values, but it calls the same.
            let is_called = |at: &usize| {
                let called = self.sites[*at].site.statement.called_method();
                called.is_some_and(|method| frame.statement.contains(&format!(".{method}(")))
            };
            on_its_line().find(is_called).or_else(|| on_its_line().next())
        })
    }

    /// The site's line in the Journey, unless its sentence is in another file.
    pub(super) fn journey_line(&self, site: &Site) -> Option<u32> {
        (site.file == self.journey.file.path).then(|| self.journey.file.line_of(site.span.start) as u32)
    }

    /// Whether a spec that does not load is this one's doing: the error is in it, or in a file that it imports.
    pub fn is_broken_by(&self, error: &RunError) -> bool {
        let imports = |file: &str| {
            let specifiers = imported_paths(&self.spec.text).into_iter();
            specifiers.flat_map(|from| resolve::relative(&self.spec.path, from)).any(|path| path == file)
        };
        error.message.contains(&self.spec.path)
            || error.frames.iter().any(|frame| frame.file == self.spec.path || imports(&frame.file))
    }
}
