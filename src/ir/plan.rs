//! A whole Journey as ordered steps.

use std::collections::BTreeMap;

use super::{Primitive, Text};
use crate::source::Span;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub id: String,
    pub title: String,
    /// The Journey's path.
    pub file: String,
    pub tier: String,
    pub scope: String,
    pub actor: String,
    pub tags: Vec<String>,
    /// The last part of each feature module that the Journey declares.
    pub modules: Vec<String>,
    pub session: Session,
    /// Prerequisites, set-up, the criteria, then the completion signals.
    pub sections: Vec<Section>,
    pub cleanup: Vec<Step>,
    pub cleanup_required: bool,
    pub rows: Vec<Row>,
    pub negative_cases: Vec<NegativeCase>,
    /// Those of the config that the Journey is not itself about.
    pub banners: Vec<Banner>,
}

/// A cookie or consent banner, which is dismissed whenever it shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Banner {
    pub text: String,
    pub button: String,
}

/// The browser state that a test starts from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Session {
    #[default]
    Fresh,
    /// Saved at this path by the setup project.
    Saved(String),
    /// Put at this path by a person.
    Supplied(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Section {
    pub id: String,
    pub title: String,
    pub steps: Vec<Step>,
    /// Its steps stand for keys of the frontmatter, and not for sentences.
    pub is_of_frontmatter: bool,
}

/// Where in a test a step runs.
#[derive(Clone, Copy)]
pub enum Stage<'a> {
    Section(&'a Section),
    CleanUp,
}

impl<'a> Stage<'a> {
    /// As it stands in reports and in the keys of bindings.
    pub fn name(self) -> &'a str {
        match self {
            Self::Section(section) => &section.id,
            Self::CleanUp => "Clean-up",
        }
    }
}

/// A further test of the same Journey.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NegativeCase {
    pub title: String,
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub name: String,
    pub values: Vec<(String, Text)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub primitive: Primitive,
    pub origin: Origin,
    /// Criterion, kind of action, target words and occurrence: what a binding is keyed by.
    pub key: String,
    /// What a `CallModule` turned out to call.
    pub callee: Option<Callee>,
    /// Set where a page may yet read the sentence, or read it better.
    pub open: Option<Box<Open>>,
    /// Set where it is blocked for its data, and not for its wording.
    pub data_fault: Option<DataFault>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DataFault {
    /// Nothing fills in this `{{name}}`.
    Unfilled(String),
    /// A later step keeps the value that it uses.
    KeptLater,
    NotJson,
}

/// Words for a page to settle: a sentence, or a stretch of one between clauses that are certain.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Open {
    pub words: String,
    /// The key of the sentence's first step.
    pub key: String,
    /// The certain clauses, as plain sentences: those since the last stretch, and after the last one, the rest.
    pub before: Vec<String>,
    pub after: Vec<String>,
    pub after_check: bool,
    pub is_expected: bool,
    /// No page has been opened before it, which only a walk knows.
    pub is_at_start: bool,
}

/// The sentence that a step came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub file: String,
    pub span: Span,
    pub sentence: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Callee {
    /// `actor` is set by "log in as" someone other than the Journey's actor.
    Flow {
        name: String,
        actor: Option<String>,
    },
    HandWritten {
        path: String,
        takes_actor: bool,
        actor: Option<String>,
    },
    /// "Log in" by an actor whose session is stored already.
    StoredSession,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flow {
    pub params: Vec<String>,
    pub steps: Vec<Step>,
}

/// By `module.method`. No flow calls itself, however indirectly.
pub type Flows = BTreeMap<String, Flow>;

impl Plan {
    /// The steps of the main test, in the order in which they run.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.sections.iter().flat_map(|section| &section.steps).chain(&self.cleanup)
    }

    /// Every step that a run of the main test performs, with the Journey or flow that owns its bindings.
    pub fn steps_with_flows<'a>(&'a self, flows: &'a Flows) -> Vec<(&'a str, &'a Step)> {
        let mut all: Vec<(&str, &Step)> = self.steps().map(|step| (self.id.as_str(), step)).collect();
        let mut called: Vec<&str> = Vec::new();
        let mut pending: Vec<&str> = all.iter().filter_map(|(_, step)| step.flow()).collect();
        if matches!(self.session, Session::Saved(_)) {
            pending.push(Flow::LOGIN);
        }
        while let Some(name) = pending.pop() {
            if let Some(flow) = flows.get(name).filter(|_| !called.contains(&name)) {
                called.push(name);
                all.extend(flow.steps.iter().map(|step| (name, step)));
                pending.extend(flow.steps.iter().filter_map(Step::flow));
            }
        }
        all
    }
}

impl Flow {
    pub const LOGIN: &str = "auth.login";
    pub const LOGOUT: &str = "auth.logout";
}

impl Step {
    /// With no key and no callee yet.
    pub fn new(primitive: Primitive, origin: Origin) -> Self {
        Self { primitive, origin, key: String::new(), callee: None, open: None, data_fault: None }
    }

    /// The name of the flow that it calls.
    pub fn flow(&self) -> Option<&str> {
        match &self.callee {
            Some(Callee::Flow { name, .. }) => Some(name),
            _ => None,
        }
    }

    /// Whether it has no reading yet, and a page may give it one.
    pub fn awaits_page(&self) -> bool {
        self.open.is_some() && self.is_blocked()
    }

    pub fn is_blocked(&self) -> bool {
        self.primitive.is_blocked()
    }
}
