//! One operation to a call, and to the page-object members that the call needs.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::caption::{as_written, captioned};
use super::imports::Mentions;
use super::members::{DEFAULT_KEY, Draft, Members, Module, Pins, element_key, module_path, object_name};
use super::method_name::method_name;
use super::page_object::{self, Method, parameters, string_parameter};
use super::statement::{self, Operands};
use super::value::{self, Context, helper, page};
use super::{check, lower_flow, operation};
use crate::catalog::{Catalog, Located, Resolved, Source, naming, resolve};
use crate::compile::flows::callees_first;
use crate::config::Config;
use crate::ir::{
    Callee, Check, Comparison, Flows, Locator, Nuance, Operation, Primitive, Segment, Session, Step, Text, Variable,
};
use crate::page::{Claim, absent_control};
use crate::source::digest;
use crate::ts::{self, Body, Expr, Function, Param, Stmt};
use crate::words::fold;

/// The Journey or flow whose steps are being written.
#[derive(Clone, Copy)]
pub struct Owner<'a> {
    /// Where its unbound locators go.
    pub module: &'a str,
    pub session: &'a Session,
    pub context: Context,
}

/// What some steps called.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub modules: BTreeSet<String>,
    /// As `scope.module.member`.
    pub members: BTreeSet<String>,
    /// The objects to import, each with its file.
    pub objects: BTreeMap<String, String>,
    pub unverified: usize,
    pub flows: BTreeSet<String>,
}

impl Usage {
    pub fn extend(&mut self, more: Self) {
        self.modules.extend(more.modules);
        self.members.extend(more.members);
        self.objects.extend(more.objects);
        self.unverified += more.unverified;
        self.flows.extend(more.flows);
    }
}

/// A flow that has been written as a method.
#[derive(Clone, Copy, Default)]
struct FlowMethod {
    takes_actor: bool,
    takes_run_id: bool,
    /// It returns the tab in which its caller goes on.
    changes_tab: bool,
}

pub struct Emitter<'a> {
    pub config: &'a Config,
    catalog: &'a Catalog,
    pub flows: &'a Flows,
    pins: &'a Pins,
    modules: BTreeMap<String, Members>,
    /// Each with what its own steps use. It names the flows that they call, and not what those use.
    flow_methods: BTreeMap<String, (FlowMethod, Usage)>,
}

impl<'a> Emitter<'a> {
    pub fn new(config: &'a Config, catalog: &'a Catalog, flows: &'a Flows, pins: &'a Pins) -> Self {
        let mut emitter =
            Self { config, catalog, flows, pins, modules: BTreeMap::new(), flow_methods: BTreeMap::new() };
        for name in flows.keys() {
            emitter.module(&naming::flow_module(name)).reserve(&flow_key(name), method_of(name));
        }
        callees_first(flows).into_iter().for_each(|name| _ = emitter.flow(name));
        emitter
    }

    pub fn finish(self) -> Vec<Module> {
        let objects = self.flow_methods.values().flat_map(|(_, usage)| usage.objects.clone()).collect();
        let settings = &self.config.settings;
        self.modules.into_par_iter().map(|(key, members)| members.finish(&key, &objects, settings)).collect()
    }

    pub fn module(&mut self, key: &str) -> &mut Members {
        self.modules.entry(key.to_owned()).or_insert_with(|| Members::new(key, self.pins, self.catalog))
    }

    /// The statements that stand for an operation in a spec or a flow.
    pub fn operation(&mut self, owner: Owner, operation: &Operation, usage: &mut Usage) -> Vec<Stmt> {
        operation::statements(operation, owner.context, self.action(owner, operation, usage))
    }

    fn action(&mut self, owner: Owner, operation: &Operation, usage: &mut Usage) -> Vec<Stmt> {
        let step = operation.step;
        if let Some(callee) = &step.callee {
            return vec![self.call(owner, step, callee, usage)];
        }
        let resolved = resolve(operation.owner, step, self.catalog, self.config);
        usage.unverified += resolved.unverified;
        match resolved.elements.is_empty() {
            true => inline(step, &resolved, operation.timeout, owner.context),
            false => vec![self.through_method(owner, operation, &resolved, usage)],
        }
    }

    fn through_method(&mut self, owner: Owner, operation: &Operation, resolved: &Resolved, usage: &mut Usage) -> Stmt {
        // A Journey that has moved to another scope keeps its bindings, and takes their code along.
        let module = match &resolved.elements[0].source {
            Source::Catalog(id) if scope_of(id.module()) == scope_of(owner.module) => id.module(),
            _ => owner.module,
        };
        let provisional = resolved.unverified > 0;
        let names: Vec<String> =
            resolved.elements.iter().map(|found| self.locator(module, found, provisional, usage)).collect();
        let object = self.module(module).object.clone();
        let method = Method::new(operation, resolved, owner.context);
        let primitive = &operation.step.primitive;
        let wanted_name = method_name(primitive, &names[0], resolved.witness.place.as_ref());
        let others = if absent_control(primitive).is_some() { &[] } else { &names[1..] };
        let plain_key = method_key(&wanted_name, operation, others, resolved);
        let way = resolved.elements[0].element.way.map(|way| way.0.to_owned());
        let manner =
            manner(primitive, resolved, &names[1..]).into_iter().chain(way).reduce(|one, other| one + " " + &other);
        let key = self.module(module).variant(plain_key, manner);
        let by = resolved.elements[0].element.widget.way(primitive, None).and_then(|way| way.helper());
        let deed = by.map_or(names[0].clone(), |(object, _)| format!("{} by {object}", names[0]));
        let key = self.module(module).apart(key, deed, provisional);
        let name = self.add(module, Draft { key, wanted_name, provisional, debt: None }, usage, || {
            let elements = names.iter().zip(&resolved.elements);
            method.function(
                elements.map(|(name, found)| page_object::locator_call(&object, name, &found.element.locator)),
            )
        });
        method.call(&object, &name)
    }

    /// The name of the member that returns this locator.
    fn locator(&mut self, module: &str, found: &Located, provisional: bool, usage: &mut Usage) -> String {
        let mut locator = &found.element.locator;
        let fingerprint = || digest(&serde_json::to_string(&found.element.locator).unwrap_or_default());
        let (key, wanted_name, provisional) = match &found.source {
            Source::Catalog(id) if id.module() == module => {
                let member = self.catalog.member_for(id);
                (element_key(member), member, false)
            }
            Source::Catalog(id) => (element_key(&id.0), id.member(), false),
            Source::Absence(name) => (format!("absent {}", fingerprint()), name.as_str(), provisional),
            Source::Words(name) => match self.namesake(module, name, locator) {
                Some(grounded) => {
                    locator = grounded;
                    (element_key(name), name.as_str(), false)
                }
                None => (format!("{DEFAULT_KEY}{}", fingerprint()), name.as_str(), true),
            },
        };
        let attribute = &self.config.settings.selector_policy.test_id_attribute;
        let debt = locator.uses_css().then(|| format!("request {attribute} for {wanted_name}"));
        let draft = Draft { key, wanted_name: wanted_name.to_owned(), provisional, debt };
        self.add(module, draft, usage, || page_object::locator_function(locator))
    }

    /// What another Journey grounded under the same name and words: a better default than any from words alone.
    fn namesake(&self, module: &str, name: &str, default: &Locator) -> Option<&'a Locator> {
        let words = |locator: &Locator| -> Vec<String> {
            let mut all: Vec<_> =
                locator.segments().into_iter().filter_map(Segment::text).map(|text| fold(&text.to_string())).collect();
            all.dedup();
            all
        };
        let grounded = &self.catalog.elements.get(module)?.get(name)?.locator;
        (words(grounded) == words(default)).then_some(grounded)
    }

    fn add(&mut self, module: &str, draft: Draft, usage: &mut Usage, function: impl FnOnce() -> Function) -> String {
        let name = self.module(module).add(draft, function);
        usage.members.insert([module, ".", &name].concat());
        if !usage.modules.contains(module) {
            usage.modules.insert(module.to_owned());
            usage.objects.insert(object_name(module), module_path(module, &self.config.settings));
        }
        name
    }

    fn call(&mut self, owner: Owner, step: &Step, callee: &Callee, usage: &mut Usage) -> Stmt {
        match callee {
            Callee::Flow { name, actor } if owner.context == Context::Flow => {
                usage.flows.insert(name.clone());
                self.flow_call(name, actor.as_deref(), call_arguments(step, owner.context))
            }
            Callee::Flow { name, actor } => {
                self.call_flow(name, actor.as_deref(), call_arguments(step, owner.context), usage)
            }
            Callee::HandWritten { path, .. } => {
                if let Primitive::CallModule { module, .. } = &step.primitive {
                    usage.objects.insert(module.clone(), path.clone());
                }
                call_hand_written(step, owner.context)
            }
            Callee::StoredSession => resume(owner.session),
        }
    }

    /// From a test, which then uses all that the flow leads to.
    pub(super) fn call_flow(
        &mut self,
        name: &str,
        actor: Option<&str>,
        arguments: Vec<Expr>,
        usage: &mut Usage,
    ) -> Stmt {
        let mut pending = vec![name];
        while let Some(name) = pending.pop() {
            if let Some((_, own)) = self.flow_methods.get(name).filter(|_| usage.flows.insert(name.to_owned())) {
                pending.extend(own.flows.iter().map(String::as_str));
                usage.extend(Usage { flows: BTreeSet::new(), ..own.clone() });
            }
        }
        self.flow_call(name, actor, arguments)
    }

    fn flow_call(&mut self, name: &str, actor: Option<&str>, arguments: Vec<Expr>) -> Stmt {
        let flow = self.flow(name);
        let mut args = vec![page()];
        args.extend(flow.takes_actor.then(|| actor_named(actor)));
        args.extend(flow.takes_run_id.then(|| Expr::word("runId")));
        args.extend(arguments);
        let call = Expr::word(object_name(&naming::flow_module(name))).method(method_of(name), args);
        if flow.changes_tab { Stmt::Assign("page".into(), call.awaited()) } else { call.await_stmt() }
    }

    fn flow(&mut self, name: &str) -> FlowMethod {
        let (None, Some(flow)) = (self.flow_methods.get(name), self.flows.get(name)) else {
            return self.flow_methods.get(name).map(|(method, _)| *method).unwrap_or_default();
        };
        let module = naming::flow_module(name);
        let owner = Owner { module: &module, session: &Session::Fresh, context: Context::Flow };
        let mut usage = Usage::default();
        let operations = lower_flow(name, flow, self.catalog);
        let mut body = captioned(&operations, as_written, |one| self.operation(owner, one, &mut usage));
        let changes_tab = body.iter().any(|statement| matches!(statement, Stmt::Assign(..)));
        body.extend(changes_tab.then(|| Stmt::Return(page())));
        let mentions = Mentions::of(&body);
        let (takes_actor, takes_run_id) = (mentions.has("actor"), mentions.has("runId"));
        let mut params = parameters(&[]);
        params.extend(takes_actor.then(|| Param::Named("actor".into(), Some("Actor".into()))));
        params.extend(takes_run_id.then(|| string_parameter(&Variable::RunId, Context::Flow)));
        params.extend(flow.params.iter().map(|name| string_parameter(&Variable::Data(name.clone()), Context::Flow)));
        let draft =
            Draft { key: flow_key(name), wanted_name: method_of(name).to_owned(), provisional: false, debt: None };
        self.add(&module, draft, &mut usage, || Function { is_async: true, params, body: Body::Block(body) });
        let method = FlowMethod { takes_actor, takes_run_id, changes_tab };
        self.flow_methods.insert(name.to_owned(), (method, usage));
        method
    }
}

fn scope_of(module: &str) -> Option<&str> {
    module.rsplit_once('.').map(|(scope, _)| scope)
}

fn flow_key(name: &str) -> String {
    format!("flow {name}")
}

fn method_of(flow: &str) -> &str {
    flow.split_once('.').map_or(flow, |(_, method)| method)
}

/// Steps share a method when all but their values are the same. A wait that healing adds must not rename it.
fn method_key(wanted_name: &str, operation: &Operation, more_elements: &[String], resolved: &Resolved) -> String {
    let primitive = &operation.step.primitive;
    let is_plain = matches!(primitive, Primitive::Expect { check: Check::Value(value), .. }
        if matches!(value.comparison, Comparison::Equals | Comparison::Contains) && !value.negated);
    let mut key = ["method ", wanted_name].concat();
    let comparison = page_object::comparison_key(primitive).filter(|_| !is_plain);
    more_elements.iter().chain(&comparison).for_each(|word| key.extend([" ", word]));
    key += if resolved.partial { " partial" } else { "" };
    key + &operation.timeout.map_or(String::new(), |ms| format!(" {ms}ms"))
}

/// What sets a check's method apart from that of another check on the same element, if anything does.
fn manner(primitive: &Primitive, resolved: &Resolved, places: &[String]) -> Option<String> {
    let Some(claim) = Claim::of(primitive) else { return super::business::manner(primitive, &resolved.witness) };
    let Nuance { leaves, kind, .. } = primitive.target()?.nuance;
    let is_plain = !resolved.is_witnessed && resolved.witness.place.is_none() && kind.is_none();
    let is_count = primitive.check() == Some(&Check::Count(0));
    let call = (check::method_for(claim), claim.is_of_value(), claim.text().is_some_and(Text::is_empty), is_count);
    let marks = serde_json::json!([resolved.witness, resolved.is_witnessed, call, leaves, places]);
    (!is_plain || claim.is_of_value() && primitive.expected().is_none() || leaves)
        .then(|| digest(&marks.to_string())[..6].to_owned())
}

/// A step with its locators and values written in place, as the walk runs every step.
pub fn inline(step: &Step, resolved: &Resolved, timeout: Option<u32>, context: Context) -> Vec<Stmt> {
    let elements = resolved.elements.iter().map(|found| value::locator(&found.element.locator, context));
    let arguments = statement::arguments(step, context).into_iter().map(|argument| argument.value).collect();
    statement::perform(&step.primitive, &Operands::new(step, resolved, elements, arguments, timeout, context))
}

fn actor_named(name: Option<&str>) -> Expr {
    name.map_or_else(|| Expr::word("actor"), |name| helper("actorNamed", [Expr::str(name)]))
}

fn call_arguments(step: &Step, context: Context) -> Vec<Expr> {
    let Primitive::CallModule { args, .. } = &step.primitive else { return Vec::new() };
    args.iter().map(|text| value::text(text, context)).collect()
}

pub fn call_hand_written(step: &Step, context: Context) -> Stmt {
    let (Primitive::CallModule { module, method, .. }, Some(Callee::HandWritten { takes_actor, actor, .. })) =
        (&step.primitive, &step.callee)
    else {
        return Stmt::Blank;
    };
    let first = std::iter::once(page()).chain(takes_actor.then(|| actor_named(actor.as_deref())));
    Expr::word(module).method(method, first.chain(call_arguments(step, context)).collect::<Vec<_>>()).await_stmt()
}

/// "Log in", for an actor who is logged in already.
pub fn resume(session: &Session) -> Stmt {
    let path = match session {
        Session::Saved(path) | Session::Supplied(path) => path.as_str(),
        Session::Fresh => "",
    };
    ts::Expr::word("sessions").method("resume", [page(), Expr::str(path)]).await_stmt()
}
