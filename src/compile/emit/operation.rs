//! The statements around an operation's action. Every back end renders an operation through these.

use super::value::{self, Context, page};
use crate::ir::{Event, Listener, Operation};
use crate::ts::{Expr, Stmt};

/// `action` performs the operation's step.
pub fn statements(operation: &Operation, context: Context, action: impl IntoIterator<Item = Stmt>) -> Vec<Stmt> {
    before(operation, context).chain(action).chain(after(operation)).collect()
}

pub fn before(operation: &Operation, context: Context) -> impl Iterator<Item = Stmt> {
    let settle = operation.settles_first.then(|| Expr::word("waits").method("settled", [page()]).await_stmt());
    operation.listeners.iter().map(move |listener| listen(listener, context)).chain(settle)
}

pub fn after(operation: &Operation) -> Option<Stmt> {
    operation.awaits_work.then(await_work)
}

pub fn await_work() -> Stmt {
    Expr::word("waits").method("forPendingWork", [page()]).await_stmt()
}

pub fn listen(listener: &Listener, context: Context) -> Stmt {
    let (object, method, answer) = match listener.event {
        Event::DialogToAccept { prompt_text } => ("dialogs", "acceptNext", prompt_text),
        Event::DialogToDismiss => ("dialogs", "dismissNext", None),
        Event::Tab => ("tabs", "watch", None),
        Event::Download => ("downloads", "watch", None),
        Event::Response => ("waits", "forgetResponses", None),
    };
    let arguments = std::iter::once(page()).chain(answer.map(|text| value::text(text, context)));
    Stmt::Expr(Expr::word(object).method(method, arguments.collect::<Vec<_>>()))
}
