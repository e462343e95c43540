//! A plan with its order, listeners and waits settled. Back ends only render it, so no two can disagree on those.

use super::{Plan, Section, Step, Text};

#[derive(Clone, Debug)]
pub struct Program<'a> {
    pub plan: &'a Plan,
    pub main: Test<'a>,
    pub negative_cases: Vec<Test<'a>>,
    /// Runs after each test.
    pub cleanup: Vec<Operation<'a>>,
}

#[derive(Clone, Debug)]
pub struct Test<'a> {
    pub title: &'a str,
    pub groups: Vec<Group<'a>>,
}

#[derive(Clone, Debug)]
pub struct Group<'a> {
    pub section: &'a Section,
    pub operations: Vec<Operation<'a>>,
}

/// One step with all that goes with it, in the order of the fields.
#[derive(Clone, Debug)]
pub struct Operation<'a> {
    /// The Journey or flow under which the catalog holds the step's bindings.
    pub owner: &'a str,
    pub listeners: Vec<Listener<'a>>,
    /// The page must settle first, as healing has found.
    pub settles_first: bool,
    pub step: &'a Step,
    pub timeout: Option<u32>,
    /// What the step has set off must end, since what comes next may leave the page.
    pub awaits_work: bool,
}

/// An event is lost unless we listen before the step that sets it off.
#[derive(Clone, Copy, Debug)]
pub struct Listener<'a> {
    pub event: Event<'a>,
    /// How many operations later the one comes that asks for the event.
    pub distance: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event<'a> {
    DialogToAccept { prompt_text: Option<&'a Text> },
    DialogToDismiss,
    Tab,
    Download,
    Response,
}

impl<'a> Program<'a> {
    pub fn tests(&self) -> impl Iterator<Item = &Test<'a>> {
        std::iter::once(&self.main).chain(&self.negative_cases)
    }
}

impl<'a> Test<'a> {
    pub fn operations(&self) -> impl Iterator<Item = &Operation<'a>> {
        self.groups.iter().flat_map(|group| &group.operations)
    }
}
