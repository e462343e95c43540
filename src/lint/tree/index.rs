//! Ties each use of a name to its declaration, and each member to its object, class or module.

use std::collections::BTreeMap;

use super::{Kind, Tree};

const ROOT: usize = 0;

#[derive(Default)]
pub(super) struct Index {
    /// For each node, the declaration that it refers to.
    pub declarations: Vec<Option<usize>>,
    /// (declaration, use), by declaration.
    pub uses: Vec<(usize, usize)>,
    /// Those of `uses` that store a value.
    pub stores: Vec<(usize, usize)>,
    /// (owner, member), by owner and name. A module's members are its exports.
    pub members: Vec<(usize, usize)>,
}

impl Index {
    pub fn new(tree: &Tree) -> Self {
        let scopes = scopes(tree);
        let declarations = declarations(tree, &scopes);
        let mut uses: Vec<_> =
            declarations.iter().zip(0..).filter_map(|(binding, name)| binding.zip(Some(name))).collect();
        uses.sort_unstable();
        let mut members: Vec<_> =
            (0..tree.nodes.len()).filter_map(|id| Some((owner(tree, &scopes, id)?, id))).collect();
        members.sort_by_key(|&(owner, member)| (owner, tree.text(member)));
        let is_store = |&(_, name): &(usize, usize)| {
            let parent = tree.nodes[name].parent;
            matches!(tree.nodes[parent].kind, Kind::Assign | Kind::Variable) && name == parent + 1
        };
        Self { declarations, stores: uses.iter().copied().filter(is_store).collect(), uses, members }
    }
}

/// The scope around each node.
fn scopes(tree: &Tree) -> Vec<usize> {
    let mut scopes = vec![ROOT; tree.nodes.len()];
    for (id, node) in tree.nodes.iter().enumerate() {
        let kind = tree.nodes[node.parent].kind;
        let is_scope = matches!(kind, Kind::Function { .. } | Kind::Block | Kind::Loop | Kind::Catch | Kind::Switch);
        scopes[id] = if is_scope { node.parent } else { scopes[node.parent] };
    }
    scopes
}

fn outwards(scopes: &[usize], id: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(scopes[id]), |&scope| (scope != ROOT).then(|| scopes[scope]))
}

fn declarations(tree: &Tree, scopes: &[usize]) -> Vec<Option<usize>> {
    let mut declared = BTreeMap::new();
    for binding in (0..tree.nodes.len()).filter(|&id| tree.nodes[id].kind == Kind::Binding) {
        let parent = tree.nodes[binding].parent;
        let is_hoisted = tree.nodes[parent].kind == Kind::Variable && tree.text(parent) == "var";
        let fits = |&scope: &usize| !is_hoisted || matches!(tree.nodes[scope].kind, Kind::Function { .. });
        declared.entry((outwards(scopes, binding).find(fits).unwrap_or(ROOT), tree.text(binding))).or_insert(binding);
    }
    let find = |name| outwards(scopes, name).find_map(|scope| declared.get(&(scope, tree.text(name))).copied());
    tree.nodes.iter().enumerate().map(|(id, node)| if node.kind == Kind::Name { find(id) } else { None }).collect()
}

fn owner(tree: &Tree, scopes: &[usize], id: usize) -> Option<usize> {
    let parent = tree.nodes[id].parent;
    let mut ancestors = std::iter::successors(Some(parent), |&at| (at != ROOT).then(|| tree.nodes[at].parent));
    match tree.nodes[id].kind {
        Kind::Property | Kind::Getter => Some(parent),
        Kind::Export => Some(ROOT),
        Kind::Binding if scopes[id] == ROOT => ancestors.any(|at| tree.nodes[at].kind == Kind::Export).then_some(ROOT),
        // `this.name = …`, and CommonJS's `exports.name = …` and `module.exports = …`.
        Kind::Member if tree.nodes[parent].kind == Kind::Assign && id == parent + 1 => match tree.nodes[id + 1].kind {
            Kind::This => ancestors.find(|&at| tree.nodes[at].kind == Kind::Class),
            _ => matches!(tree.text(id + 1), "exports" | "module").then_some(ROOT),
        },
        _ => None,
    }
}
