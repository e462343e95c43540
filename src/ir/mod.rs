//! What the author said, in order. Nothing here can express a sleep, a forced click or `networkidle`.

pub(crate) mod bare;
pub mod business;
mod day;
mod locator;
mod plan;
mod primitive;
mod program;
pub mod public;
mod target;
mod text;

pub use day::{Day, Unit};
pub use locator::{Locator, Pattern, Segment};
pub use plan::{
    Banner, Callee, DataFault, Flow, Flows, NegativeCase, Open, Origin, Plan, Row, Section, Session, Stage, Step,
};
pub(crate) use primitive::without_target;
pub use primitive::{Action, Check, Comparison, Expected, Primitive, ToastKind};
pub use program::{Event, Group, Listener, Operation, Program, Test};
pub use target::{Aim, Hint, Nuance, Relation, SortOrder, Target};
pub use text::{Part, Text, Variable};
