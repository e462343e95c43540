//! A handle on one node, and the questions about syntax that rules ask of it.

use super::{Data, Kind};
use crate::lint::suite::{File, Suite};
use crate::source::Span;

#[derive(Clone, Copy)]
pub(in crate::lint) struct Node<'a> {
    pub suite: &'a Suite,
    pub file: &'a File,
    /// Its place among the file's nodes.
    pub id: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.file, other.file)
    }
}

impl<'a> Node<'a> {
    fn data(self) -> &'a Data {
        &self.file.tree.nodes[self.id]
    }

    fn at(self, id: usize) -> Self {
        Self { id, ..self }
    }

    pub fn kind(self) -> Kind {
        self.data().kind
    }

    pub fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    pub fn is_function(self) -> bool {
        matches!(self.kind(), Kind::Function { .. })
    }

    pub fn is_async(self) -> bool {
        matches!(self.kind(), Kind::Function { is_async: true, .. })
    }

    pub fn is_string(self, value: &str) -> bool {
        self.is(Kind::String) && self.text() == value
    }

    /// Whether it names a module that the file imports, re-exports or requires.
    pub fn is_specifier(self) -> bool {
        self.file.tree.is_specifier(self.id)
    }

    pub fn span(self) -> Span {
        self.data().span
    }

    /// Its name, key or value: see [`Kind`].
    pub fn text(self) -> &'a str {
        self.file.tree.text(self.id)
    }

    /// The code as it is written.
    pub fn code(self) -> &'a str {
        self.file.source.slice(self.span())
    }

    /// The root is its own parent.
    pub fn parent(self) -> Self {
        self.at(self.data().parent)
    }

    /// Nearest first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| (node.id != 0).then(|| node.parent())).skip(1)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let within = move |id: usize| (id < self.data().end).then(|| self.at(id));
        std::iter::successors(within(self.id + 1), move |child| within(child.data().end))
    }

    pub fn child(self, index: usize) -> Option<Self> {
        self.children().nth(index)
    }

    pub fn is_first_child(self) -> bool {
        self.id == self.data().parent + 1
    }

    pub fn next_sibling(self) -> Option<Self> {
        Some(self.data().end).filter(|&next| next < self.parent().data().end).map(|next| self.at(next))
    }

    /// Itself and everything inside it, in source order.
    pub fn subtree(self) -> impl Iterator<Item = Self> {
        (self.id..self.data().end).map(move |id| self.at(id))
    }

    pub fn calls(self) -> impl Iterator<Item = Self> {
        self.subtree().filter(|node| node.is(Kind::Call))
    }

    pub fn contains(self, other: Self) -> bool {
        (self.id..self.data().end).contains(&other.id)
    }

    pub fn enclosing_function(self) -> Option<Self> {
        self.ancestors().find(|node| node.is_function())
    }

    // Calls and members

    /// What a call calls, the object of a member, or the operand of `await`.
    pub fn inner(self) -> Self {
        if self.id + 1 < self.data().end { self.at(self.id + 1) } else { self }
    }

    pub fn arguments(self) -> impl Iterator<Item = Self> {
        self.children().skip(1)
    }

    pub fn argument(self, index: usize) -> Option<Self> {
        self.child(index + 1)
    }

    /// The `b` of `a.b()`; empty for anything else.
    pub fn method(self) -> &'a str {
        if self.is(Kind::Call) && self.inner().is(Kind::Member) { self.inner().text() } else { "" }
    }

    /// The `a` of `a.b()`.
    pub fn receiver(self) -> Self {
        self.inner().inner()
    }

    /// The last name of `a`, `x.a` or `x.a()`; empty for anything else.
    pub fn name(self) -> &'a str {
        let named = if self.is(Kind::Call) { self.inner() } else { self };
        if matches!(named.kind(), Kind::Name | Kind::Member | Kind::Binding) { named.text() } else { "" }
    }

    /// Where [`Self::name`] is written.
    pub fn name_span(self) -> Span {
        let named = if self.is(Kind::Call) { self.inner() } else { self };
        match (named.kind(), named.child(1)) {
            (Kind::Member, Some(index)) => index.span(),
            (Kind::Member, None) => Span::new(named.span().end.saturating_sub(named.text().len()), named.span().end),
            _ => named.span(),
        }
    }

    /// The member access or the call that continues a chain: for `a` in `a.b()`, `a.b`; for `a.b`, `a.b()`.
    pub fn next_link(self) -> Option<Self> {
        Some(self.parent()).filter(|parent| self.is_first_child() && matches!(parent.kind(), Kind::Member | Kind::Call))
    }

    /// The call that it is an argument of.
    pub fn passed_to(self) -> Option<Self> {
        Some(self.parent()).filter(|parent| parent.is(Kind::Call) && !self.is_first_child())
    }

    /// A call's last argument, if that is a function.
    pub fn callback(self) -> Option<Self> {
        self.arguments().last().filter(|last| last.is_function())
    }

    // Functions and objects

    pub fn parameters(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is(Kind::Parameter)).map(Self::inner)
    }

    /// A function's body, or the value of a property.
    pub fn body(self) -> Self {
        self.children().last().unwrap_or(self)
    }

    /// The expressions that a function returns.
    pub fn returned(self) -> impl Iterator<Item = Self> {
        let is_own_return = move |node: &Self| node.is(Kind::Return) && node.enclosing_function() == Some(self);
        let expression = Some(self.body()).filter(|body| !body.is(Kind::Block));
        expression.into_iter().chain(self.subtree().filter(is_own_return).filter_map(|statement| statement.child(0)))
    }

    /// What defines `name` in an object, a class or a module's exports.
    pub fn members(self, name: &str) -> impl Iterator<Item = Self> {
        let tree = &self.file.tree;
        let key = |&(owner, member): &(usize, usize)| (owner, tree.text(member));
        let start = tree.index.members.partition_point(|entry| key(entry) < (self.id, name));
        let found = tree.index.members[start..].iter().take_while(move |entry| key(entry) == (self.id, name));
        found.map(move |&(_, member)| self.at(member))
    }

    /// The value of `key` in an object literal.
    pub fn property(self, key: &str) -> Option<Self> {
        self.members(key).last().filter(|_| self.is(Kind::Object)).map(Self::body)
    }

    // Names

    /// The `Binding` that a `Name` refers to; none for a global.
    pub fn declaration(self) -> Option<Self> {
        self.file.tree.index.declarations.get(self.id)?.map(|binding| self.at(binding))
    }

    /// Each `Name` that refers to a `Binding`.
    pub fn uses(self) -> impl Iterator<Item = Self> {
        self.among(&self.file.tree.index.uses)
    }

    /// Each value that is assigned to a `Binding` after its declaration.
    pub fn stored_later(self) -> impl Iterator<Item = Self> {
        self.among(&self.file.tree.index.stores).filter_map(Self::assigned)
    }

    fn among(self, uses: &'a [(usize, usize)]) -> impl Iterator<Item = Self> {
        let start = uses.partition_point(|&(binding, _)| binding < self.id);
        uses[start..].iter().take_while(move |&&(binding, _)| binding == self.id).map(move |&(_, name)| self.at(name))
    }

    /// The right side, if this is the left side of an assignment or a declaration.
    pub fn assigned(self) -> Option<Self> {
        let is_target = matches!(self.parent().kind(), Kind::Assign | Kind::Variable) && self.is_first_child();
        self.next_sibling().filter(|_| is_target)
    }

    /// For a variable, the expression that was last stored in it before this use; otherwise the node itself.
    pub fn origin(self) -> Self {
        let Some(binding) = self.declaration() else { return self };
        let stored = binding.assigned().into_iter().chain(binding.stored_later());
        stored.filter(|value| value.span().end <= self.span().start).last().unwrap_or(self)
    }
}
