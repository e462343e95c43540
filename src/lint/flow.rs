//! What becomes of a promise, and what a call goes on to do in the functions that it reaches.

use std::collections::HashSet;

use super::playwright::{ASYNC_METHODS, Role, SELECTOR_METHODS, is_one_of, waits_for_event};
use super::tree::{Kind, Node};
use super::value::Value;
use crate::source::Edit;

/// How many variables, or functions that only pass a promise on, are followed.
const MOST_HOPS: usize = 4;

impl<'a> Node<'a> {
    pub(super) fn returns_promise(self) -> bool {
        returns_promise(self, MOST_HOPS)
    }

    /// Whether nothing can ever wait for the promise that this expression gives.
    pub(super) fn is_dropped(self) -> bool {
        is_dropped(self, MOST_HOPS)
    }

    /// The `then`, `catch` or `finally` call that is chained onto it.
    pub(super) fn continuation(self) -> Option<Node<'a>> {
        self.next_link()?.next_link().filter(|call| matches!(call.method(), "then" | "catch" | "finally"))
    }

    /// Itself, and each function that it calls or hands to a call, however indirectly, by a name that `follow` accepts.
    pub(super) fn reach(self, follow: impl Fn(Node<'a>, Node<'a>) -> bool) -> impl Iterator<Item = Node<'a>> {
        let mut seen = HashSet::new();
        let (mut waiting, mut last) = (vec![self], None::<Node>);
        std::iter::from_fn(move || {
            let calls = last.iter().flat_map(|code| code.calls());
            for name in calls.flat_map(Node::children).filter(|child| matches!(child.kind(), Kind::Name | Kind::Member))
            {
                if let Value::Function(function) = name.value()
                    && follow(name, function)
                    && seen.insert((std::ptr::from_ref(function.file), function.id))
                {
                    waiting.push(function);
                }
            }
            last = waiting.pop();
            last
        })
    }

    /// The edits that put `await` before a call that is a whole statement, if it can stand there.
    pub(super) fn edits_to_await(self) -> Option<Vec<Edit>> {
        let statement = self.parent();
        if statement.is(Kind::Await) {
            return Some(Vec::new());
        }
        let function = self.enclosing_function().filter(|_| statement.is(Kind::Statement))?;
        let mut edits = vec![Edit::insert(statement.span().start, "await ")];
        if !function.is_async() {
            // Only Playwright is known to wait for a callback that becomes `async`.
            function.passed_to().filter(|call| matches!(call.role(), Role::Test | Role::Hook | Role::Step))?;
            edits.push(Edit::insert(function.span().start, "async "));
        }
        Some(edits)
    }
}

fn returns_promise(call: Node, hops: usize) -> bool {
    if let Some(assertion) = call.assertion() {
        return assertion.is_async();
    }
    if call.role() != Role::None || !call.is(Kind::Call) {
        return call.role() == Role::Step;
    }
    if let Some(function) = call.called_function() {
        let says_so = function.children().any(|child| child.is(Kind::Type) && child.text() == "Promise");
        let passes_one_on = || hops > 0 && function.returned().any(|result| returns_promise(result, hops - 1));
        return function.is_async() || says_so || passes_one_on();
    }
    let (method, receiver) = (call.method(), call.receiver());
    if waits_for_event(method) {
        return call.may_be_playwrights();
    }
    if receiver.is(Kind::Member) && matches!(receiver.text(), "keyboard" | "mouse" | "touchscreen" | "request") {
        return receiver.inner().value() == Value::Page;
    }
    matches!(receiver.value(), Value::Page | Value::Locator)
        && (is_one_of(method, SELECTOR_METHODS) || is_one_of(method, ASYNC_METHODS))
}

fn is_dropped(mut promise: Node, hops: usize) -> bool {
    while let Some(carrier) = carrier_of(promise) {
        promise = carrier;
    }
    let parent = promise.parent();
    match parent.kind() {
        Kind::Statement | Kind::Void | Kind::Not | Kind::If | Kind::Ternary | Kind::And | Kind::Template => true,
        Kind::Variable | Kind::Assign => !promise.is_first_child() && is_never_awaited(parent.inner(), hops),
        Kind::Call if parent.role() == Role::Expect => {
            let matcher = parent.within(&[Role::Matcher]).and_then(Node::assertion);
            matcher.is_some_and(|assertion| !assertion.is_deferred && assertion.matcher != "toBeInstanceOf")
        }
        _ => false,
    }
}

/// The larger expression that stands for the same wait.
fn carrier_of(promise: Node) -> Option<Node> {
    let parent = promise.parent();
    match parent.kind() {
        Kind::Array | Kind::Spread | Kind::Or => Some(parent),
        Kind::Ternary | Kind::And if !promise.is_first_child() => Some(parent),
        Kind::Call if parent.receiver().name() == "Promise" => Some(parent),
        _ => promise.continuation(),
    }
}

fn is_never_awaited(target: Node, hops: usize) -> bool {
    let Some(binding) = target.declaration().or(target.is(Kind::Binding).then_some(target)) else { return false };
    let is_exported = binding.parent().parent().is(Kind::Export);
    let mut reads = binding.uses().filter(|name| name.assigned().is_none());
    hops > 0 && !is_exported && reads.all(|read| is_dropped(read, hops - 1))
}

/// Whether a function's name says that it checks something.
pub(super) fn is_named_as_check(name: &str) -> bool {
    let is_word_end = |rest: &str| !rest.starts_with(|next: char| next.is_lowercase());
    ["expect", "assert", "verify", "should"].iter().any(|verb| name.strip_prefix(verb).is_some_and(is_word_end))
}

/// Whether running `code` can fail on an assertion, in itself or in what it calls.
pub(super) fn asserts(code: Node) -> bool {
    // A foundation action may retry with `expect`, but it checks nothing that the test is about.
    let follow = |name: Node, function: Node| {
        is_named_as_check(name.text()) || name.is_in_foundation() || !function.is_in_foundation()
    };
    code.reach(follow).any(|reached| reached.calls().any(is_assertion) || throws_as_check(reached))
}

fn is_assertion(call: Node) -> bool {
    let is_unseen_check = || {
        let is_named_so = is_named_as_check(call.name()) || call.inner().head().name() == "assert";
        is_named_so && call.role() == Role::None && call.called_function().is_none()
    };
    call.role() == Role::Matcher || is_handed_on(call) || is_unseen_check()
}

/// Whether `call` is an `expect` that is returned, or stored and used, so that it gets its matcher elsewhere.
pub(super) fn is_handed_on(call: Node) -> bool {
    let holder = call.parent();
    let is_stored = || holder.is(Kind::Variable) && holder.inner().uses().next().is_some();
    let is_returned = || {
        let function = call.enclosing_function().filter(|function| function.passed_to().is_none());
        function.is_some_and(|function| function.returned().any(|result| result == call))
    };
    call.role() == Role::Expect && call.next_link().is_none() && (is_stored() || is_returned())
}

/// A function that is named as a check may also fail by throwing, or by waiting in vain.
fn throws_as_check(function: Node) -> bool {
    let can_fail = |node: Node| node.is(Kind::Throw) || matches!(node.method(), "waitFor" | "waitForURL");
    is_named_as_check(function.given_name()) && function.subtree().any(can_fail)
}

impl<'a> Node<'a> {
    /// The name of the variable or the member that holds a function.
    pub(super) fn given_name(self) -> &'a str {
        match self.parent().kind() {
            Kind::Property => self.parent().text(),
            Kind::Variable => self.parent().inner().text(),
            _ => "",
        }
    }

    pub(super) fn is_in_foundation(self) -> bool {
        self.file.source.path.contains("/foundation/")
    }
}
