//! The locators and page methods behind cucumber-js steps.
//!
//! A step definition serves every scenario that says its words. So here a locator stands for the words of a target,
//! and finds whichever element they meant on each page where they were seen.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::rewrite::replace;
use crate::bdd::gherkin::marks::UNVERIFIED;
use crate::catalog::naming::{element_name, free_name, target_words};
use crate::catalog::witness::{Place, Witness};
use crate::catalog::{Catalog, Element, Located, Resolved, Source, resolve};
use crate::compile::emit::method_name::method_name;
use crate::compile::emit::value::{self, Context, helper};
use crate::compile::emit::{business, inline, lower_flow, operation, page_object};
use crate::config::Config;
use crate::ir::{Callee, Flows, Locator, Nuance, Operation, Primitive, Segment, Step, Target, ToastKind, Variable};
use crate::page::{Purpose, absent_control, slots};
use crate::ts::{Expr, Function, Member, Stmt};
use crate::widget::WayName;
use crate::words::capitalized;

pub const LOCATORS: &str = "locators";

/// What earlier runs found and named.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Known {
    /// By the target's words.
    pub targets: BTreeMap<String, KnownTarget>,
    /// By what the method does.
    pub methods: BTreeMap<String, Method>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KnownTarget {
    pub name: String,
    /// By feature file.
    pub seen: BTreeMap<String, Vec<Sighting>>,
}

/// What a target's words meant in one step. With neither an element nor a route, they meant the whole page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sighting {
    pub grounded: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<Element>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Method {
    pub file: String,
    pub object: String,
    pub name: String,
}

/// The members that a file has already, with the number of parameters of those that are functions.
pub type Existing = BTreeMap<String, Option<usize>>;

pub struct Pages<'a> {
    pub config: &'a Config,
    pub catalog: &'a Catalog,
    pub flows: &'a Flows,
    /// Where new methods go. Its `name` is empty.
    pub home: Method,
    pub existing_locators: Existing,
    pub existing_methods: Existing,
    pub known: Known,
    /// The members that the steps so far need.
    pub locators: BTreeMap<String, Member>,
    pub methods: BTreeMap<Method, Member>,
    /// Words that meant elements which are worked in different ways, so that no one method fits them all.
    pub disputed: BTreeSet<String>,
}

/// A target of a step.
struct Wanted {
    words: String,
    name: String,
}

impl Pages<'_> {
    /// Notes what the targets of a feature's steps are bound to, each step with its owner. Call it before `perform`.
    pub fn note(&mut self, feature: &str, steps: &[(&str, &Step)]) {
        let mut fresh = BTreeMap::new();
        steps.iter().for_each(|(owner, step)| self.sight(owner, step, &mut fresh));
        for (words, (wanted_name, sightings)) in fresh {
            let parameters =
                1 + value::variables(sightings.iter().flat_map(|one| &one.element).map(|one| &one.locator)).len();
            let is_taken = |name: &str| {
                self.known.targets.values().any(|target| target.name == name)
                    || is_in_the_way(&self.existing_locators, name, parameters)
            };
            let name = free_name(&wanted_name, is_taken);
            let target = self.known.targets.entry(words).or_insert(KnownTarget { name, seen: BTreeMap::new() });
            let seen = target.seen.entry(feature.to_owned()).or_default();
            // A run without the app must not undo what a run with it has found.
            let is_grounded = |all: &[Sighting]| !all.is_empty() && all.iter().all(|one| one.grounded);
            if is_grounded(&sightings) || !is_grounded(seen) {
                *seen = sightings;
            }
        }
    }

    fn sight(&self, owner: &str, step: &Step, fresh: &mut BTreeMap<String, (String, Vec<Sighting>)>) {
        if let Some(called) = step.flow().filter(|name| self.flows.contains_key(*name)) {
            for name in crate::compile::reached([called], self.flows) {
                let own = self.flows[name].steps.iter().filter(|inner| inner.flow().is_none());
                own.for_each(|inner| self.sight(name, inner, fresh));
            }
            return;
        }
        let resolved = resolve(owner, step, self.catalog, self.config);
        for (at, Wanted { words, name }) in wanted(step).into_iter().enumerate() {
            let element =
                resolved.elements.get(at).map(|found| Element { route: String::new(), ..found.element.clone() });
            let (grounded, route) = (resolved.unverified == 0, resolved.route.clone());
            let sighting =
                Sighting { grounded, element, route, partial: resolved.partial, place: resolved.witness.place.clone() };
            let (_, sightings) = fresh.entry(words).or_insert((name, Vec::new()));
            if !sightings.contains(&sighting) {
                sightings.push(sighting);
            }
        }
    }

    /// The statements of an operation.
    pub fn perform(&mut self, operation: &Operation) -> Vec<Stmt> {
        operation::statements(operation, Context::Test, self.action(operation))
    }

    /// It depends on the step's words alone, so a definition stays right when its locator changes.
    fn action(&mut self, operation: &Operation) -> Vec<Stmt> {
        let step = operation.step;
        if let (Some(Callee::Flow { name, actor }), Primitive::CallModule { args, .. }) =
            (&step.callee, &step.primitive)
        {
            return self.flow(name, actor.as_deref(), args);
        }
        let targets = wanted(step);
        match targets.is_empty() {
            true => inline(step, &Resolved::of_words(step, None), operation.timeout, Context::Test),
            false => vec![self.through_method(operation, &targets)],
        }
    }

    fn flow(&mut self, name: &str, actor: Option<&str>, args: &[crate::ir::Text]) -> Vec<Stmt> {
        let flow = &self.flows[name];
        let body: Vec<Stmt> = lower_flow(name, flow, self.catalog).iter().flat_map(|one| self.perform(one)).collect();
        let parameter = |name: &String| value::variable(&Variable::Data(name.clone()), Context::Test);
        let mut pairs: Vec<_> =
            flow.params.iter().map(parameter).zip(args.iter().map(|arg| value::text(arg, Context::Test))).collect();
        pairs.extend(actor.map(|name| (Expr::word("actor"), helper("actorNamed", [Expr::str(name)]))));
        replace(&body, &pairs)
    }

    fn through_method(&mut self, operation: &Operation, targets: &[Wanted]) -> Stmt {
        let mut resolved = Resolved::default();
        let mut elements = Vec::new();
        for target in targets {
            let Sighting { grounded, element, route, partial, place } =
                self.meaning(&target.words, &operation.step.primitive);
            resolved.witness = Witness::of_words(&operation.step.primitive, place);
            (resolved.route, resolved.partial) = (route, partial);
            resolved.unverified += usize::from(!grounded);
            elements.extend(element.as_ref().map(|element| self.locator(&target.words, &element.locator, grounded)));
            resolved.elements.extend(element.map(|element| Located { element, source: Source::Words(String::new()) }));
        }
        let code = page_object::Method::new(operation, &resolved, Context::Test);
        let method = self.method(operation, targets, code.parameter_count());
        self.methods.insert(method.clone(), member(&method.name, code.function(elements), resolved.unverified == 0));
        code.call(&method.object, &method.name)
    }

    /// All that the words were seen to mean, as one. What a page has confirmed comes before any default.
    fn meaning(&mut self, words: &str, primitive: &Primitive) -> Sighting {
        let all: Vec<&Sighting> =
            self.known.targets.get(words).into_iter().flat_map(|known| known.seen.values().flatten()).collect();
        let trusted: Vec<&Sighting> =
            all.iter().copied().filter(|one| one.grounded || all.iter().all(|any| !any.grounded)).collect();
        let mut meaning = trusted.first().copied().cloned().unwrap_or_default();
        let manner = |one: &Sighting| {
            (
                one.element.clone().map(|it| (it.widget, it.hover, it.openers)),
                one.route.clone(),
                one.partial,
                one.place.clone(),
            )
        };
        if trusted.iter().any(|one| manner(one) != manner(&meaning)) {
            self.disputed.insert(words.to_owned());
        }
        if let Some(Element { widget, way, .. }) = &mut meaning.element {
            let serves = |name: &WayName| widget.way(primitive, Some(*name)).is_some_and(|way| way.call == name.0);
            *way = trusted.iter().filter_map(|one| one.element.as_ref()?.way).find(serves);
        }
        let mut locators: Vec<Locator> = Vec::new();
        for found in trusted.iter().flat_map(|one| &one.element) {
            locators.extend(Some(&found.locator).filter(|locator| !locators.contains(locator)).cloned());
        }
        if let Some(element) = meaning.element.as_mut().filter(|_| locators.len() > 1) {
            element.locator = Locator(vec![Segment::AnyOf(locators)]);
        }
        Sighting { grounded: all.iter().all(|one| one.grounded), ..meaning }
    }

    /// Adds the member, and returns the call of it.
    fn locator(&mut self, words: &str, locator: &Locator, grounded: bool) -> Expr {
        let name = &self.known.targets[words].name;
        let mut member = member(name, page_object::locator_function(locator), grounded);
        let attribute = &self.config.settings.selector_policy.test_id_attribute;
        member
            .comments
            .extend(locator.uses_css().then(|| format!("ARTK-SELECTOR-DEBT: request {attribute} for {name}")));
        self.locators.insert(name.clone(), member);
        page_object::locator_call(LOCATORS, name, locator)
    }

    /// The method that does this, in whichever page it was first put.
    fn method(&mut self, operation: &Operation, targets: &[Wanted], parameters: usize) -> Method {
        let primitive = &operation.step.primitive;
        let names: Vec<&str> = targets.iter().map(|target| self.known.targets[&target.words].name.as_str()).collect();
        let wanted_name = method_name(primitive, names[0], None);
        let mut key = format!("{wanted_name} {}", names.join(" "));
        key.extend(page_object::comparison_key(primitive).map(|words| format!(" {words}")));
        let Nuance { is_whole, leaves, kind, .. } =
            primitive.target().map(|target| target.nuance.clone()).unwrap_or_default();
        let manners = [is_whole.then_some(" whole"), leaves.then_some(" leaving"), kind.map(ToastKind::name)];
        key.extend(manners.into_iter().flatten());
        key.extend(business::manner(primitive, &Witness::default()));
        key.extend(operation.timeout.map(|ms| format!(" {ms}ms")));
        let is_taken = |name: &str| {
            self.known.methods.values().any(|known| known.file == self.home.file && known.name == name)
                || is_in_the_way(&self.existing_methods, name, parameters)
        };
        let new = Method { name: free_name(&wanted_name, is_taken), ..self.home.clone() };
        self.known.methods.entry(key).or_insert(new).clone()
    }
}

/// A person's function of the same name and shape is taken to be the member; anything else keeps the name to itself.
fn is_in_the_way(existing: &Existing, name: &str, parameters: usize) -> bool {
    existing.get(name).is_some_and(|count| *count != Some(parameters))
}

fn member(name: &str, function: Function, grounded: bool) -> Member {
    let comments = Vec::from_iter((!grounded).then(|| UNVERIFIED.to_owned()));
    Member { name: name.to_owned(), comments, function }
}

/// In the order of the elements that [`resolve`] gives.
fn wanted(step: &Step) -> Vec<Wanted> {
    let named = |target: &Target, name: String| Wanted { words: format!("{name}: {}", target_words(target)), name };
    let name_of = |target: &Target, purpose| element_name(target, purpose, target.stated_role());
    match absent_control(&step.primitive) {
        Some(target) => vec![named(target, format!("any{}", capitalized(&name_of(target, Purpose::Presence))))],
        None => {
            // The word before a row's text may name a column, and so be a part of what the target means.
            let caption = step.primitive.target().and_then(|target| target.nuance.caption.as_ref());
            let with_caption = |mut wanted: Wanted| {
                wanted.words.extend(caption.map(|word| format!(" with {word}")));
                wanted
            };
            slots(step)
                .into_iter()
                .map(|slot| with_caption(named(slot.target, name_of(slot.target, slot.purpose))))
                .collect()
        }
    }
}
