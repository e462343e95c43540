//! From a sentence to the method that performs it, or else to its place in the spec.

use gen_lsp_types::{Location, Uri};

use super::analysis::Analysis;
use super::document::Document;
use crate::catalog::naming;
use crate::compile::emit::value::Context;
use crate::compile::emit::{self, Emitter, Owner, Usage};
use crate::ir::{Operation, Origin, Plan, Session};
use crate::source::{SourceFile, Span, has_errors};
use crate::ts::{Expr, Stmt, member_name_span};

/// A method of an object, in the file at `path`.
struct Method {
    path: String,
    object: String,
    name: String,
}

pub fn at(analysis: &Analysis, offset: usize) -> Option<Vec<Location>> {
    let steps = analysis.steps_at(offset);
    let &(owner, first) = steps.first()?;
    let source = |path: &str| analysis.workspace.project.source(path).ok().flatten();
    let in_module = |Method { path, object, name }| {
        let file = source(&path)?;
        location(analysis, &file, member_name_span(&file, &object, &name)?)
    };
    let mut places: Vec<Location> = methods(analysis, owner, &first.origin).into_iter().filter_map(in_module).collect();
    let config = &analysis.workspace.project.config.journeys;
    let flows = steps.iter().filter_map(|(_, step)| config.flows.get(step.flow()?)?.steps.first());
    places.extend(flows.filter_map(|(_, span)| location(analysis, &config.file, *span)));
    if let Some(plan) = analysis.plan.as_ref().filter(|_| places.is_empty()) {
        let settings = &analysis.workspace.project.config.settings;
        let spec = source(&emit::spec_path(&plan.id, &plan.scope, &plan.tier, settings))?;
        places.extend(location(analysis, &spec, caption(&spec, plan, &first.origin)?));
    }
    places.dedup();
    Some(places)
}

/// Found by writing the code again in memory, since only the emitter knows how it names a method.
fn methods(analysis: &Analysis, owner: &str, origin: &Origin) -> Vec<Method> {
    let (workspace, flows) = (analysis.workspace, &analysis.flows);
    let mut emitter = Emitter::new(&workspace.project.config, &workspace.catalog, flows, &workspace.pins);
    let Some(plan) = &analysis.plan else {
        let (module, operations) =
            (naming::flow_module(owner), emit::lower_flow(owner, &flows[owner], &workspace.catalog));
        let owner = Owner { module: &module, session: &Session::Fresh, context: Context::Flow };
        return called(&mut emitter, owner, operations.iter(), origin);
    };
    // Of two methods that want one name, the earlier Journey's has it.
    workspace.with_planner(|planner| {
        let earlier = workspace.runnable().filter(|other| other.scope == plan.scope && other.id < plan.id);
        for planned in earlier.map(|other| planner.plan(other)).filter(|planned| !has_errors(&planned.diagnostics)) {
            emit::spec(&mut emitter, &emit::lower(&planned.plan, &workspace.catalog), false);
        }
    });
    let (module, program) = (naming::default_module(plan), emit::lower(plan, &workspace.catalog));
    let owner = Owner { module: &module, session: &plan.session, context: Context::Test };
    called(&mut emitter, owner, program.cleanup.iter().chain(program.main.operations()), origin)
}

fn called<'a>(
    emitter: &mut Emitter,
    owner: Owner,
    operations: impl Iterator<Item = &'a Operation<'a>>,
    origin: &Origin,
) -> Vec<Method> {
    let (mut methods, mut usage) = (Vec::new(), Usage::default());
    for operation in operations.filter(|operation| !operation.step.is_blocked()) {
        let statements = emitter.operation(owner, operation, &mut usage);
        if (&operation.step.origin.file, operation.step.origin.span) == (&origin.file, origin.span) {
            methods.extend(statements.iter().filter_map(|statement| match statement {
                Stmt::Expr(value) | Stmt::Const(_, value) | Stmt::Assign(_, value) => method_in(value, &usage),
                _ => None,
            }));
        }
    }
    methods
}

fn method_in(expr: &Expr, usage: &Usage) -> Option<Method> {
    match expr {
        Expr::Await(inner) => method_in(inner, usage),
        Expr::Call(callee, args) => std::iter::once(&**callee).chain(args).find_map(|part| method_in(part, usage)),
        Expr::Member(object, name) => {
            let Expr::Word(object) = &**object else { return None };
            Some(Method { path: usage.objects.get(object)?.clone(), object: object.clone(), name: name.clone() })
        }
        _ => None,
    }
}

/// The comment that quotes the sentence. A spec has its clean-up first.
fn caption(spec: &SourceFile, plan: &Plan, origin: &Origin) -> Option<Span> {
    let steps = plan.cleanup.iter().chain(plan.sections.iter().flat_map(|section| &section.steps));
    let mut same: Vec<&Origin> = steps.map(|step| &step.origin).filter(|one| one.sentence == origin.sentence).collect();
    same.dedup();
    let comment = format!("// {}", origin.sentence);
    let is_whole = |&(at, _): &(usize, &str)| spec.text[at + comment.len()..].starts_with(['\r', '\n']);
    let nth = same.iter().position(|one| *one == origin)?;
    let (start, _) = spec.text.match_indices(comment.as_str()).filter(is_whole).nth(nth)?;
    Some(Span::new(start, start + comment.len()))
}

fn location(analysis: &Analysis, file: &SourceFile, span: Span) -> Option<Location> {
    let uri = Uri::from_file_path(crate::workspace::resolve(&analysis.workspace.project.root, &file.path)).ok()?;
    Some(Location { uri, range: Document::new(&file.path, &file.text).range(span) })
}
