//! The person who attends a walk, and who may change the Journey while its browser stands still.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::{NewElement, Remark};
use crate::ir::{Origin, Plan};
use crate::source::{Diagnostic, SourceFile};

/// What the author has said of a slot, by its owner and its key: its element, or `None` to skip it.
pub type Answers = Mutex<BTreeMap<(String, String), Option<NewElement>>>;

/// A Journey with one sentence reworded, which is not saved yet.
pub struct Draft {
    pub plan: Plan,
    pub before: SourceFile,
    pub after: SourceFile,
}

/// The walks of all workers share one. `plan` is always the one that the caller walks.
pub trait Author: Sync {
    /// `None` if nobody may be asked.
    fn answers(&self) -> Option<&Answers>;

    /// Whether a walk stands still at its first problem.
    fn watches(&self) -> bool;

    /// The file and the line of a sentence, as in `journeys/a.md:12`.
    fn locate(&self, plan: &Plan, origin: &Origin) -> String;

    /// `None` if the sentence cannot be changed to this without changing more.
    fn draft(&self, plan: &Plan, origin: &Origin, sentence: &str) -> Option<Draft>;

    fn store(&self, draft: &Draft) -> Result<(), Diagnostic>;

    /// Whether something that the plan was made from has changed.
    fn has_saved(&self, plan: &Plan) -> bool;

    /// Shows the problem, and returns the plan as it is after the next save. With `None`, the walk is to end.
    fn await_save(&self, plan: &Plan, problem: &Remark, is_open: &mut dyn FnMut() -> bool) -> Option<Plan>;

    /// What the walks have done is of no use, so they end, and all begins anew. `why` goes on from "since".
    fn start_again(&self, why: &str);

    fn starts_again(&self) -> bool;
}
