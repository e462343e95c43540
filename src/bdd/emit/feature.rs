//! A program to a feature file for playwright-bdd, with the definitions that its steps need.

use std::collections::BTreeMap;

use super::wording::Wording;
use super::{Definition, Use, definitions};
use crate::bdd::gherkin::marks::{ACTOR_TAG, AFTERWARDS, AFTERWARDS_IF_POSSIBLE, BANNERS, SESSION_TAG};
use crate::bdd::gherkin::{self, Example, Header, Keyword, Row, Scenario};
use crate::catalog::naming;
use crate::compile::emit::value::{self, Context};
use crate::compile::emit::{Emitter, Mentions, Owner, Site, SiteKind, Spec, Usage, business};
use crate::config::Settings;
use crate::ir::{self, Group, Operation, Plan, Program, Session, Stage, Variable};
use crate::source::path;
use crate::ts::{BlockFile, Expr, Stmt};

/// What stands in for a spec's code in BDD mode.
#[derive(Clone, Debug)]
pub struct FeatureFile {
    pub text: String,
    /// For each of the spec's sites, which step of the file it belongs to.
    pub step_of_site: Vec<usize>,
    /// Each step as it runs.
    pub steps: Vec<(Use, Definition)>,
    /// The objects that the definitions call, each with its file.
    pub objects: BTreeMap<String, String>,
}

/// One sentence, with its `<columns>` still in it.
#[derive(Clone)]
struct Line {
    used: Use,
    comments: Vec<String>,
    sites: Vec<Site>,
}

pub fn feature_path(id: &str, settings: &Settings) -> String {
    path::join(&settings.gherkin.features_dir, &format!("{id}.feature"))
}

pub fn feature(emitter: &mut Emitter, program: &Program) -> Spec {
    let plan = program.plan;
    let (config, module) = (emitter.config, naming::default_module(plan));
    let owner = Owner { module: &module, session: &plan.session, context: Context::Test };
    for declared in &plan.modules {
        emitter.module(&format!("{}.{declared}", plan.scope));
    }
    let wording = Wording::new(plan, &config.journeys);
    let mut writer = Writer { emitter, owner, wording, usage: Usage::default() };
    let dismissal = business::dismiss(&plan.banners).map(|statement| {
        let used = Use::new(Keyword::Given, BANNERS.to_owned(), &[], vec![statement]);
        Line { used, comments: Vec::new(), sites: Vec::new() }
    });
    let cleanup = [Vec::from_iter(dismissal), writer.cleanup(program)].concat();
    let mut scenarios = Scenarios::default();
    for test in program.tests() {
        scenarios.add(test.title, [cleanup.clone(), writer.groups(&test.groups)].concat(), &plan.rows);
    }

    let usage = writer.usage;
    let statements: Vec<Stmt> = scenarios.runs.iter().flat_map(|used| used.body.clone()).collect();
    let defined = definitions(&scenarios.runs.iter().collect::<Vec<_>>(), |_| false);
    let steps = scenarios.runs.into_iter().zip(defined).collect();
    let text = gherkin::print(&header(plan), &[], &scenarios.written);
    let (step_of_site, sites) = scenarios.sites.into_iter().unzip();
    Spec {
        path: feature_path(&plan.id, &config.settings),
        file: BlockFile { id: plan.id.clone(), ..BlockFile::default() },
        test_count: plan.rows.len().max(1) * (1 + plan.negative_cases.len()),
        sites,
        modules: usage.modules.into_iter().collect(),
        members: usage.members.into_iter().collect(),
        foundation: Mentions::of(&statements).foundation(),
        unverified: usage.unverified,
        needs: crate::compile::needs(plan, emitter.flows),
        feature: Some(FeatureFile { text, step_of_site, steps, objects: usage.objects }),
    }
}

fn header(plan: &Plan) -> Header {
    let tag = |start: &str, value: &str| format!("{start}{}", gherkin::marks::encode_tag(value));
    let mut tags = plan.tags.clone();
    tags.push(tag(ACTOR_TAG, &plan.actor));
    if let Session::Saved(state) | Session::Supplied(state) = &plan.session {
        tags.push(tag(SESSION_TAG, state));
    }
    let comments = vec![format!("Generated from {}. Edit the Journey, not this file.", plan.file)];
    Header { comments, tags, ..Header::named(format!("{} {}", plan.id, plan.title)) }
}

struct Writer<'a, 'b> {
    emitter: &'a mut Emitter<'b>,
    owner: Owner<'a>,
    wording: Wording<'a>,
    usage: Usage,
}

impl Writer<'_, '_> {
    fn groups(&mut self, groups: &[Group]) -> Vec<Line> {
        let mut lines = Vec::new();
        for Group { section, operations } in groups {
            let start = lines.len();
            lines.extend(self.lines(Stage::Section(section), operations));
            if let Some(first) = lines.get_mut(start) {
                let title = if section.title.is_empty() { String::new() } else { format!(": {}", section.title) };
                first.comments.push(format!("{}{title}", section.id));
            }
        }
        // What a scenario does before it acts or checks sets the scene.
        let is_way_in = |line: &&mut Line| line.sites.iter().all(|site| site.kind == SiteKind::Navigate);
        lines.iter_mut().take_while(is_way_in).for_each(|line| line.used.keyword = Keyword::Given);
        lines
    }

    /// Gherkin has no step that runs after a failure, so these come first and put their work off.
    fn cleanup(&mut self, program: &Program) -> Vec<Line> {
        let (start, method) = match program.plan.cleanup_required {
            true => (AFTERWARDS, "afterwards"),
            false => (AFTERWARDS_IF_POSSIBLE, "afterwardsIfPossible"),
        };
        let mut lines = self.lines(Stage::CleanUp, &program.cleanup);
        for Line { used, .. } in &mut lines {
            let work = Expr::async_arrow(Vec::new(), std::mem::take(&mut used.body));
            used.body = vec![Stmt::Expr(Expr::word("world").method(method, [work]))];
            (used.keyword, used.text) = (Keyword::Given, format!("{start}{}", used.text));
        }
        lines
    }

    fn lines(&mut self, stage: Stage, operations: &[Operation]) -> Vec<Line> {
        let mut lines = Vec::new();
        let mut after_check = false;
        for sentence in operations.chunk_by(|left, right| left.step.origin == right.step.origin) {
            let (mut body, mut sites, mut usage) = (Vec::new(), Vec::new(), Usage::default());
            for operation in sentence {
                let own = self.emitter.operation(self.owner, operation, &mut usage);
                sites.extend(Site::of(operation, stage, &own));
                body.extend(own);
            }
            let steps: Vec<_> = sentence.iter().map(|operation| operation.step).collect();
            let (keyword, text) = self.wording.of(&steps, stage, after_check);
            after_check = steps.last().is_some_and(|last| last.primitive.is_check());
            let is_of_scope = usage.modules.iter().any(|key| !naming::is_flow_module(key));
            let used = Use { is_of_scope, ..Use::new(keyword, text, &steps, body) };
            lines.push(Line { used, comments: Vec::new(), sites });
            self.usage.extend(usage);
        }
        lines
    }
}

/// The scenarios of one feature so far.
#[derive(Default)]
struct Scenarios {
    written: Vec<Scenario>,
    /// Each site, after the number of its written step.
    sites: Vec<(usize, Site)>,
    /// Each step with each row.
    runs: Vec<Use>,
}

impl Scenarios {
    /// Rows make an outline, unless a table would lose some of their text.
    fn add(&mut self, title: &str, lines: Vec<Line>, rows: &[ir::Row]) {
        let fits = |cell: String| cell.trim() == cell && !cell.contains(['\r', '\n']);
        if rows.iter().flat_map(|row| &row.values).all(|(_, cell)| fits(cell.to_string())) {
            return self.add_scenario(title, lines, rows);
        }
        for row in rows {
            let filled = lines.iter().map(|line| Line { used: with_row(&line.used, row), ..line.clone() });
            self.add_scenario(&format!("{title} ({})", row.name), filled.collect(), &[]);
        }
    }

    fn add_scenario(&mut self, title: &str, lines: Vec<Line>, rows: &[ir::Row]) {
        let before: usize = self.written.iter().map(|scenario| scenario.steps.len()).sum();
        let mut steps = Vec::new();
        for Line { used, comments, sites } in lines {
            let used = self.told_apart(used, rows);
            self.runs.extend(runs_of(&used, rows));
            self.sites.extend(sites.into_iter().map(|site| (before + steps.len(), site)));
            let step = gherkin::Step::new(used.keyword, used.text);
            steps.push(gherkin::Step { comments, doc_string: used.doc_string, table: used.table, ..step });
        }
        self.written.push(Scenario::new(title, steps, Row::table(rows.iter().map(|row| &row.values))));
    }

    /// Words that meant something else earlier in the feature get a count, as in `I click "Save" [2]`.
    fn told_apart(&self, used: Use, rows: &[ir::Row]) -> Use {
        let clashes = |run: &Use| self.runs.iter().any(|known| known.text == run.text && !known.does_the_same(run));
        let mut counted = used.clone();
        let mut count = 1;
        while runs_of(&counted, rows).iter().any(clashes) {
            count += 1;
            counted.text = format!("{} [{count}]", used.text);
        }
        counted
    }
}

fn runs_of(used: &Use, rows: &[ir::Row]) -> Vec<Use> {
    if rows.is_empty() { vec![used.clone()] } else { rows.iter().map(|row| with_row(used, row)).collect() }
}

fn with_row(used: &Use, row: &ir::Row) -> Use {
    let column = |name: &String| value::variable(&Variable::Data(name.clone()), Context::Test);
    let pairs: Vec<_> =
        row.values.iter().map(|(name, cell)| (column(name), value::text(cell, Context::Test))).collect();
    let values = row.values.iter().map(|(name, cell)| (name.clone(), cell.to_string())).collect();
    used.with(gherkin::one_line(&Example { values, ..Example::default() }.fill(&used.text)), &pairs)
}
