//! Comments that exempt code from a rule: ours, which need a reason, and ESLint's, which a suite may have already.

use std::collections::BTreeSet;

use super::rule::{Finding, Rule};
use super::rules::{RULES, VALID_EXEMPTION};
use super::tree::Node;
use super::{Place, bare_name, suggest_rule};
use crate::source::Span;
use crate::ts::Comment;

struct Exemption<'a> {
    comment: Span,
    covers: Span,
    rules: Vec<&'a str>,
    has_reason: bool,
    is_ours: bool,
}

/// Drops the findings that are exempted, and adds one for each exemption of ours that is faulty.
pub(super) fn apply(
    root: Node,
    place: &Place,
    mut findings: Vec<Finding>,
    is_on: &dyn Fn(&Rule) -> bool,
) -> Vec<Finding> {
    findings.sort_by_key(|finding| finding.span.start);
    let (mut faults, mut exempted) = (Vec::new(), BTreeSet::new());
    for exemption in root.file.tree.comments.iter().filter_map(|comment| read(root, comment)) {
        let first = findings.partition_point(|finding| finding.span.start < exemption.covers.start);
        let within = (first..findings.len()).take_while(|&at| findings[at].span.start <= exemption.covers.end);
        let is_covered = |at: &usize| !exempted.contains(at) && exemption.rules.contains(&findings[*at].rule.name);
        let covered: Vec<usize> = within.filter(is_covered).collect();
        if exemption.is_ours && is_on(VALID_EXEMPTION) {
            faults.extend(fault(&exemption, !covered.is_empty(), is_on));
        }
        if exemption.has_reason || (!exemption.is_ours && *place == Place::Elsewhere) {
            exempted.extend(covered);
        }
    }
    let standing = findings.into_iter().enumerate().filter(|(at, _)| !exempted.contains(at));
    standing.map(|(_, finding)| finding).chain(faults).collect()
}

/// Without its end.
fn line_around(text: &str, offset: usize) -> Span {
    let start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    Span::new(start, start + text[start..].lines().next().map_or(0, str::len))
}

fn read<'a>(root: Node<'a>, comment: &'a Comment) -> Option<Exemption<'a>> {
    let (directive, reason) = comment.text.split_once("--").unwrap_or((&comment.text, ""));
    let mut words = directive.split([' ', '\t', '\r', '\n', ',']).filter(|word| !word.is_empty());
    let (tool, reach) = words.next()?.split_once("-disable")?;
    let source = &root.file.source;
    let covers = match (tool, reach) {
        ("artk" | "eslint", "-line") => line_around(&source.text, comment.span.start),
        ("artk" | "eslint", "-next-line") => {
            let next = source.text[comment.span.end..].find('\n').map(|at| comment.span.end + at + 1);
            next.map_or(Span::at(source.text.len()), |start| line_around(&source.text, start))
        }
        ("eslint", "") => {
            let comments = &root.file.tree.comments;
            let mut later = comments[comments.partition_point(|other| other.span <= comment.span)..].iter();
            let end = later.find(|other| other.text.trim_start().starts_with("eslint-enable"));
            Span::new(comment.span.end, end.map_or(source.text.len(), |end| end.span.start))
        }
        _ => return None,
    };
    let is_ours = tool == "artk";
    let rules = words.filter(|word| is_ours || word.starts_with("playwright/")).map(bare_name).collect();
    Some(Exemption { comment: comment.span, covers, rules, has_reason: !reason.trim().is_empty(), is_ours })
}

fn fault(exemption: &Exemption, is_used: bool, is_on: &dyn Fn(&Rule) -> bool) -> Option<Finding> {
    let named = |name: &str| RULES.iter().find(|rule| rule.name == name);
    let (message, help) = if exemption.rules.is_empty() || !exemption.has_reason {
        let help = "write it as `// artk-disable-next-line <rule> -- <why it is right here>`";
        ("this exemption has no effect without a rule and a reason".to_owned(), help.to_owned())
    } else if let Some(unknown) = exemption.rules.iter().find(|name| named(name).is_none()) {
        (format!("`{unknown}` is no rule"), suggest_rule(unknown))
    } else if !is_used && exemption.rules.iter().filter_map(|name| named(name)).all(|rule| is_on(rule)) {
        ("this exemption is not needed".to_owned(), "remove it".to_owned())
    } else {
        return None;
    };
    Some(Finding::new(VALID_EXEMPTION, exemption.comment, message, help))
}
