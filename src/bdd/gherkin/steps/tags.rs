//! The tag expressions by which playwright-bdd limits a definition to some scenarios.

use std::collections::BTreeSet;

use ::gherkin::tagexpr::TagOperation;

use crate::source::path;

/// Bounds the parser's recursion, and the ways in which an expression is tried.
const MOST_NESTING: usize = 200;
const MOST_WAYS: usize = 4096;

/// Tags without their `@`.
pub type Tags<'a> = BTreeSet<&'a str>;

#[derive(Clone, Debug)]
pub struct TagExpression(TagOperation);

impl TagExpression {
    /// One that holds where all of `parts` do. `None` if one is no tag expression.
    pub fn of_all(parts: &[String]) -> Option<Self> {
        let parts: Vec<String> = parts.iter().map(|part| format!("({part})")).collect();
        let text = parts.join(" and ").replace(char::is_whitespace, " ");
        let is_too_deep = text.matches('(').count() + text.matches("not").count() > MOST_NESTING;
        (!is_too_deep).then(|| text.parse().ok().map(Self)).flatten()
    }

    pub fn holds(&self, tags: &Tags) -> bool {
        holds(&self.0, tags)
    }

    /// Whether a scenario with just the tags that one asks for gets the other too. `@a` and `@b` are meant to be apart.
    pub fn overlaps(&self, other: &Self) -> bool {
        let mut tried = ways(&self.0, true).into_iter().chain(ways(&other.0, true));
        tried.any(|tags| self.holds(&tags) && other.holds(&tags))
    }
}

/// A folder or a file whose name holds `@shop` gives that tag to all that is in it.
pub fn in_path(file: &str) -> impl Iterator<Item = &str> {
    let stem = path::file_name(file).split('.').next().unwrap_or_default();
    let parts = path::parent(file).split('/').chain([stem]).filter(|_| !file.contains("node_modules/"));
    let names = parts.flat_map(|part| part.split('@').skip(1)).filter_map(|rest| rest.split(' ').next());
    names.filter(|name| !name.is_empty())
}

fn holds(operation: &TagOperation, tags: &Tags) -> bool {
    match operation {
        TagOperation::And(left, right) => holds(left, tags) && holds(right, tags),
        TagOperation::Or(left, right) => holds(right, tags) || holds(left, tags),
        TagOperation::Not(inner) => !holds(inner, tags),
        TagOperation::Tag(name) => tags.contains(name.as_str()),
    }
}

/// The smallest sets of tags that could make an expression come out as `wanted`.
fn ways(operation: &TagOperation, wanted: bool) -> Vec<Tags<'_>> {
    match (operation, wanted) {
        (TagOperation::Tag(name), _) => vec![Tags::from_iter(wanted.then_some(name.as_str()))],
        (TagOperation::Not(inner), _) => ways(inner, !wanted),
        (TagOperation::Or(left, right), true) | (TagOperation::And(left, right), false) => {
            let mut either = ways(left, wanted);
            either.extend(ways(right, wanted));
            either
        }
        (TagOperation::And(left, right), true) | (TagOperation::Or(left, right), false) => {
            let (left, right) = (ways(left, wanted), ways(right, wanted));
            left.iter().flat_map(|one| right.iter().map(move |other| one | other)).take(MOST_WAYS).collect()
        }
    }
}
