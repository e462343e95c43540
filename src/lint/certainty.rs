//! How many checks must hold for a function to end without failing, on the way through it that has the fewest.

use std::collections::HashMap;

use super::flow::is_named_as_check;
use super::playwright::{Role, waits_for_event};
use super::tree::{Kind, Node};
use super::value::Value;
use crate::source::{Span, path};

/// The count of code that always throws: no way leads through it.
const NO_WAY: u32 = u32::MAX;
/// Code that is nested or called deeper than this counts as checking nothing.
const DEEPEST: usize = 500;

#[derive(Default)]
pub(super) struct Counter<'a> {
    /// By file and node.
    known: HashMap<(usize, usize), u32>,
    /// The functions that are being counted.
    open: Vec<(usize, usize)>,
    /// The parameters that hold a callback with checks, each with their number.
    callbacks: Vec<(Node<'a>, u32)>,
    depth: usize,
}

/// The checks that are still to come after a statement, if it ends as usual and if it ends with `break` or `continue`.
#[derive(Clone, Copy, Default)]
struct Ahead {
    next: u32,
    on_break: u32,
}

/// Whether a name leaves no doubt that its function checks. `verifyEmail` may only click a link.
pub(super) fn promises_check(name: &str) -> bool {
    is_named_as_check(name) && !name.starts_with("verify")
}

impl<'a> Counter<'a> {
    /// For the function that `name` stands for. The foundation's actions and waits retry with `expect`, but check
    /// nothing that a Journey is about.
    pub fn of_named(&mut self, name: Node<'a>, function: Node<'a>) -> u32 {
        let is_helper = name.is_in_foundation() && name.inner().name() != "waits";
        if function.is_in_foundation() && !is_helper && !is_named_as_check(name.text()) {
            return 0;
        }
        let key = (std::ptr::from_ref(function.file).addr(), function.id);
        let takes_callback = self.callbacks.iter().any(|(parameter, _)| function.contains(*parameter));
        if let Some(&known) = self.known.get(&key).filter(|_| !takes_callback || self.open.contains(&key)) {
            return known;
        }
        self.open.push(key);
        // Recursion finds this in its way.
        self.known.insert(key, 0);
        // Only a flow stands for several sentences.
        let is_flow = path::file_name(path::parent(&function.file.source.path)) == "flows";
        let count = self.of_function(function).min(if is_flow { NO_WAY } else { 1 });
        self.open.pop();
        if takes_callback {
            self.known.remove(&key);
        } else {
            self.known.insert(key, count);
        }
        count
    }

    /// Whether the function still asserts when the plain statements before `call` are left out.
    pub fn asserts_from(&mut self, function: Node<'a>, call: Node<'a>) -> bool {
        let counts = |part: &Node| !part.is(Kind::Statement) || part.span().end > call.span().start;
        !function.body().is(Kind::Block)
            || self.in_order(function.body().children().filter(counts), Ahead::default()) > 0
    }

    fn of_function(&mut self, function: Node<'a>) -> u32 {
        self.count(function.body(), Ahead::default())
    }

    fn of_callback(&mut self, callback: Node<'a>) -> u32 {
        let handed = self.callbacks.iter().rfind(|(parameter, _)| Some(*parameter) == callback.declaration());
        match (handed.map(|(_, count)| *count), callback.value()) {
            (Some(count), _) => count,
            _ if callback.is_function() => self.of_function(callback),
            (_, Value::Function(function)) => self.of_named(callback, function),
            _ => 0,
        }
    }

    /// The checks from the start of `node` to the end of its function.
    fn count(&mut self, node: Node<'a>, ahead: Ahead) -> u32 {
        if self.depth > DEEPEST {
            return 0;
        }
        self.depth += 1;
        let mut parts = node.children();
        let count = match node.kind() {
            Kind::Throw => NO_WAY,
            Kind::Return => self.in_order(parts, Ahead::default()),
            Kind::Function { .. } | Kind::Class => ahead.next,
            Kind::And | Kind::Or => self.count(node.inner(), ahead),
            Kind::Call => self.of_call(node).saturating_add(ahead.next),
            Kind::If | Kind::Ternary => {
                let [one, other] = [1, 2].map(|at| node.child(at).map_or(ahead.next, |way| self.count(way, ahead)));
                // To throw on a condition is to check it, unless that only picks the failures to pass on.
                let is_guard = one.max(other) == NO_WAY && !filters_failures(node);
                let next = one.min(other).saturating_add(is_guard.into());
                self.count(node.inner(), Ahead { next, ..ahead })
            }
            Kind::Loop if parts.any(|part| part.is(Kind::Boolean(false)) || part.code() == "[]") => ahead.next,
            Kind::Loop => self.in_order(node.children(), Ahead { on_break: ahead.next, ..ahead }),
            Kind::Switch => self.of_switch(node, ahead),
            Kind::Other if is_jump(node) => ahead.on_break,
            Kind::Other if node.inner().is(Kind::Block) && node.code().starts_with("try") => self.of_try(node, ahead),
            _ => self.in_order(parts, ahead),
        };
        self.depth -= 1;
        count
    }

    fn in_order(&mut self, parts: impl Iterator<Item = Node<'a>>, ahead: Ahead) -> u32 {
        let parts: Vec<Node> = parts.collect();
        parts.into_iter().rfold(ahead.next, |next, part| self.count(part, Ahead { next, ..ahead }))
    }

    fn of_try(&mut self, statement: Node<'a>, ahead: Ahead) -> u32 {
        let finally = statement.arguments().filter(|part| part.is(Kind::Block));
        let (finally, mut fewest) = (finally.last(), NO_WAY);
        let next = self.in_order(finally.into_iter(), ahead);
        for way in statement.children().filter(|part| Some(*part) != finally) {
            fewest = fewest.min(self.count(way, Ahead { next, ..ahead }));
        }
        // A `return` in `finally` drops the failure.
        fewest.min(self.in_order(finally.into_iter(), Ahead { next: NO_WAY, ..ahead }))
    }

    /// The tree has no node for a case: its test and its statements stand in one row with the others'.
    fn of_switch(&mut self, switch: Node<'a>, ahead: Ahead) -> u32 {
        let parts: Vec<Node> = switch.children().collect();
        let mut fewest = if switch.code().contains("default:") { NO_WAY } else { ahead.next };
        let mut next = ahead.next;
        for pair in parts.windows(2).rev() {
            next = self.count(pair[1], Ahead { next, on_break: ahead.next });
            let between = Span::new(pair[0].span().end, pair[1].span().start);
            if switch.file.source.slice(between).contains(':') {
                fewest = fewest.min(next);
            }
        }
        fewest
    }

    fn of_call(&mut self, call: Node<'a>) -> u32 {
        if call.is_dropped() && (call.returns_promise() || call.callback().is_some_and(Node::is_async)) {
            return 0;
        }
        if let Some(assertion) = call.assertion() {
            let Some(subject) = assertion.expect.argument(0) else { return 0 };
            let is_constant = |node: Node| matches!(node.kind(), Kind::Boolean(_) | Kind::Literal | Kind::String);
            return match assertion.matcher {
                "toPass" => self.of_callback(subject),
                _ => (!is_constant(subject) || !call.arguments().all(is_constant)).into(),
            };
        }
        let (callee, none) = (call.inner(), Ahead::default());
        let callbacks: Vec<u32> = call.arguments().map(|argument| self.of_callback(argument)).collect();
        if let Some(function) = call.called_function() {
            let outer = self.callbacks.len();
            self.callbacks.extend(function.parameters().zip(callbacks).filter(|(_, count)| *count > 0));
            let count = self.of_named(callee, function);
            self.callbacks.truncate(outer);
            return count.saturating_add(self.in_order(call.arguments(), none));
        }
        let callback = |at: usize| callbacks.get(at).copied();
        match call.method() {
            "catch" => self.count(callee, none).min(callback(0).unwrap_or(NO_WAY)),
            "then" => {
                self.count(callee, none).saturating_add(callback(0).unwrap_or(0)).min(callback(1).unwrap_or(NO_WAY))
            }
            "allSettled" | "forEach" | "on" | "once" => 0,
            "race" | "any" => {
                let rivals = call.arguments().flat_map(Node::children);
                rivals.map(|rival| self.count(rival, none)).min().unwrap_or(0)
            }
            _ if call.name() == "setTimeout" || (call.role() == Role::Step && call.method() == "skip") => 0,
            method => {
                let waits = matches!(method, "waitFor" | "waitForURL" | "waitForSelector") || waits_for_event(method);
                let is_unseen_check =
                    call.role() == Role::None && (promises_check(call.name()) || callee.head().name() == "assert");
                let own = self.of_callback(callee).max((waits || is_unseen_check).into());
                let inside = self.in_order(call.children(), none);
                callbacks.into_iter().chain([own, inside]).fold(0, u32::saturating_add)
            }
        }
    }
}

fn is_jump(node: Node) -> bool {
    matches!(node.code().split([' ', ';']).next(), Some("break" | "continue"))
}

/// Whether it is in a `catch`, other than that of a loop which tries again.
fn filters_failures(branch: Node) -> bool {
    let is_handler = |node: Node| node.is(Kind::Catch) || node.passed_to().is_some_and(|call| call.method() == "catch");
    branch.ancestors().any(is_handler) && !branch.ancestors().any(|node| node.is(Kind::Loop))
}
