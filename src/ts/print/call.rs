//! Calls, their arguments and method chains as documents.

use super::doc::Doc::{HardLine, SoftLine};
use super::doc::{Doc, choice, concat, docs, group, group_broken_if, indent, join, list};
use super::layout::{Layout, Place, lookup};
use super::shape::{self, Chain, Link};
use crate::ts::Expr;

impl Layout<'_> {
    pub fn call<'a>(&self, call: &'a Expr, callee: &'a Expr, args: &'a [Expr], place: Place) -> Doc<'a> {
        if shape::is_test_call(callee, args) {
            let args = join(&[", ".into()], args.iter().map(|arg| self.expr(arg, Place::TestArgument)));
            return concat(docs![self.expr(callee, Place::Other), "(", args, ")"]);
        }
        match callee {
            // Most calls are `a.b(…)`, which is too short a chain to be cut.
            Expr::Member(object, name) if matches!(**object, Expr::Word(_)) => {
                group(docs![self.expr(object, place.receiver()), lookup(name), self.arguments(args)])
            }
            Expr::Member(..) => self.chain(&Chain::of(call, place == Place::Statement), place),
            _ => concat(docs![self.expr(callee, place.receiver()), self.arguments(args)]),
        }
    }

    pub fn arguments<'a>(&self, args: &'a [Expr]) -> Doc<'a> {
        if args.is_empty() {
            return "()".into();
        }
        let hugged_at = shape::hugged_argument(args);
        if hugged_at.is_none() {
            let plain = args.iter().map(|arg| self.expr(arg, Place::Other));
            return group_broken_if(shape::composes_functions(args), list(["(", ")"], SoftLine, plain));
        }
        let (plain, mut hugged): (Vec<_>, Vec<_>) = args
            .iter()
            .enumerate()
            .map(|(index, arg)| match arg {
                Expr::Arrow(function) if hugged_at == Some(index) => {
                    let arrow = self.last_argument(function);
                    (arrow.plain, arrow.hugged)
                }
                _ => {
                    let doc = self.expr(arg, Place::Other);
                    (doc.clone(), doc)
                }
            })
            .unzip();
        let another_breaks = plain.iter().enumerate().any(|(index, doc)| hugged_at != Some(index) && doc.will_break());
        let must_break = another_breaks || shape::composes_functions(args);
        let one_a_line = list(["(", ")"], SoftLine, plain);
        let Some(index) = hugged_at.filter(|_| !must_break) else { return group_broken_if(must_break, one_a_line) };

        let inline = |args: &[Doc<'a>]| concat(docs!["(", join(&[", ".into()], args.iter().cloned()), ")"]);
        let mut layouts = if hugged[index].will_break() { Vec::new() } else { vec![inline(&hugged)] };
        hugged[index] = group_broken_if(true, docs![hugged[index].clone()]);
        layouts.extend([inline(&hugged), group_broken_if(true, one_a_line)]);
        choice(layouts)
    }

    fn chain<'a>(&self, chain: &Chain<'a>, place: Place) -> Doc<'a> {
        let link = |link: &Link<'a>| match *link {
            Link::Start(start) => self.expr(start, place.receiver()),
            Link::Lookup(name) => lookup(name),
            Link::Arguments(args) => self.arguments(args),
        };
        let segments: Vec<Doc> = chain.segments.iter().map(|links| concat(links.iter().map(link).collect())).collect();
        if !chain.is_long() {
            return group(segments);
        }
        let (head, tail) = segments.split_at(chain.head);
        let lines = join(&[HardLine], tail.iter().cloned());
        let one_a_line = concat(docs![concat(head.to_vec()), indent(docs![HardLine, lines])]);
        let last = segments.len() - 1;
        let must_break = chain.is_complex()
            || segments[..last].iter().any(Doc::will_break)
            || (segments[last].will_break() && chain.has_early_callback());
        if must_break { group(docs![one_a_line]) } else { choice(docs![concat(segments), one_a_line]) }
    }
}
