//! A Journey, and where its steps are in its spec.

use std::ops::RangeInclusive;

use super::{RunError, TestRun};
use crate::emit::Site;
use crate::journey::Journey;
use crate::source::{Diagnostic, SourceFile, Span, code, path};
use crate::ts::block_statements;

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
        let (Some(first), Some(last), true) = (statements.first(), statements.last(), statements.len() == sites.len())
        else {
            return Err(Diagnostic::error(code::STALE, format!("this spec does not have the steps of {}", journey.id))
                .help("run `artk-autogen gen`")
                .in_file(&spec.path));
        };
        let lines = |span: Span| spec.line_of(span.start)..=spec.line_of(span.end);
        let begin = spec.text[..first.start].rfind("ARTK:BEGIN GENERATED").unwrap_or(0);
        let end = spec.text[last.end..].find("ARTK:END GENERATED").map_or(spec.text.len(), |at| last.end + at);
        let place = |(site, span): (&Site, &Span)| PlacedSite { site: site.clone(), lines: lines(*span) };
        let (generated, sites) = (lines(Span::new(begin, end)), sites.iter().zip(&statements).map(place).collect());
        Ok(Self { journey, spec, test_count, generated, sites })
    }

    /// In BDD mode. `sites_per_step` says how many of the sites each step of the feature has.
    pub fn of_feature(
        journey: &'a Journey,
        spec: SourceFile,
        test_count: usize,
        sites: &[Site],
        sites_per_step: &[usize],
    ) -> Self {
        let feature = crate::gherkin::parse(&spec).unwrap_or_default();
        let lines =
            feature.scenarios.iter().flat_map(|scenario| &scenario.steps).map(|step| spec.line_of(step.span.start));
        let lines = lines.zip(sites_per_step).flat_map(|(line, count)| std::iter::repeat_n(line, *count));
        let sites =
            sites.iter().zip(lines).map(|(site, line)| PlacedSite { site: site.clone(), lines: line..=line }).collect();
        Self { journey, generated: 1..=spec.line_of(spec.text.len()), spec, test_count, sites }
    }

    pub fn owns(&self, run: &TestRun) -> bool {
        !run.is_set_up && run.file == self.spec.path && self.generated.contains(&run.line)
    }

    /// The index of the site that was running when `error` was thrown.
    pub(super) fn site_of(&self, error: &RunError) -> Option<usize> {
        let mut in_spec = error.frames.iter().filter(|frame| frame.file == self.spec.path);
        in_spec.find_map(|frame| {
            let on_its_line = (0..self.sites.len()).filter(|at| self.sites[*at].lines.contains(&frame.line));
            on_its_line.take(frame.statement + 1).last()
        })
    }

    /// The site's line in the Journey, unless its sentence is in another file.
    pub(super) fn journey_line(&self, site: &Site) -> Option<u32> {
        (site.file == self.journey.file.path).then(|| self.journey.file.line_of(site.span.start) as u32)
    }

    /// Whether a spec that does not load is this one's doing: the error is in it, or in a file that it imports.
    pub fn is_broken_by(&self, error: &RunError) -> bool {
        let imports = |file: &str| {
            let specifier = path::import_specifier(&self.spec.path, file);
            self.spec.text.contains(&specifier)
        };
        error.message.contains(&self.spec.path)
            || error.frames.iter().any(|frame| frame.file == self.spec.path || imports(&frame.file))
    }
}
