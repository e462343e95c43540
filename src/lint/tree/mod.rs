//! SWC's tree, cut down to what rules ask about, with parents and with names tied to their declarations.
//!
//! It is a flat list in source order, so it can outlive the parser's stack and be searched without recursion.
//! Brackets and TypeScript casts leave no node.

mod index;
mod lower;
mod node;

pub(super) use node::Node;

use crate::source::{Diagnostic, SourceFile, Span};
use crate::ts;

/// What a node is. Its text and its children are given in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Module,
    /// (specifier; each `ImportedName`, or each `Export` of a re-export)
    Import,
    /// (the name in the other file, `default` or `*`; `Binding`)
    ImportedName,
    /// (specifier)
    ExportAll,
    /// (name; value), or with no name (declaration)
    Export,

    /// A use of a name. (name)
    Name,
    /// The declaration of a name. (name; `Type`?)
    Binding,
    /// A variable, function or class declaration. (`var` or nothing; pattern, value?)
    Variable,
    /// (each `Property` or `Spread`)
    ObjectPattern,
    /// (pattern, default value)
    Defaulted,
    /// (pattern)
    Parameter,
    /// (name, or nothing for a built-in type; `Name`, first argument's `Type`?)
    Type,

    /// (each `Parameter`, `Type`?, body)
    Function {
        is_async: bool,
        is_arrow: bool,
    },
    /// (`Extends`?, each `Property`)
    Class,
    Extends,
    Object,
    /// (key; `Type`?, value?)
    Property,
    /// (key; `Function`)
    Getter,
    Array,
    Spread,
    This,
    Super,
    /// (name, if it is constant; object, index?)
    Member,
    /// (callee, each argument)
    Call,
    New,

    /// A string, or a template with no slot. (value)
    String,
    /// (the text before the first slot; each slot)
    Template,
    Boolean(bool),
    /// A number, a regular expression or `null`.
    Literal,

    Await,
    Void,
    Not,
    Plus,
    And,
    /// `||` or `??`.
    Or,
    Ternary,
    /// (target, value)
    Assign,

    /// (expression)
    Statement,
    Block,
    Return,
    Throw,
    If,
    Switch,
    Loop,
    Catch,
    Other,
}

struct Data {
    kind: Kind,
    span: Span,
    /// Within `Tree::words`.
    text: Span,
    parent: usize,
    /// The index after its last descendant.
    end: usize,
}

#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Data>,
    words: String,
    index: index::Index,
    pub comments: Vec<ts::Comment>,
}

impl Tree {
    pub fn parse(file: &SourceFile) -> Result<Self, Diagnostic> {
        ts::parse(file, |parsed| {
            let mut tree = lower::lower(&parsed.module);
            tree.index = index::Index::new(&tree);
            tree.comments = parsed.comments.clone();
            tree
        })
    }

    /// What stands in for a file that cannot be parsed.
    pub fn empty() -> Self {
        let root = Data { kind: Kind::Module, span: Span::default(), text: Span::default(), parent: 0, end: 1 };
        Self { nodes: vec![root], ..Self::default() }
    }

    /// What the file imports, re-exports or requires.
    pub fn specifiers(&self) -> impl Iterator<Item = &str> {
        (0..self.nodes.len()).filter(|&id| self.is_specifier(id)).map(|id| self.text(id))
    }

    fn is_specifier(&self, id: usize) -> bool {
        let Data { kind, parent, .. } = self.nodes[id];
        let is_loaded = || self.nodes[parent].kind == Kind::Call && id == parent + 2 && self.is_loader(parent + 1);
        matches!(kind, Kind::Import | Kind::ExportAll) || (kind == Kind::String && is_loaded())
    }

    fn is_loader(&self, id: usize) -> bool {
        self.nodes[id].kind == Kind::Name && matches!(self.text(id), "require" | "import")
    }

    fn text(&self, id: usize) -> &str {
        let text = self.nodes[id].text;
        &self.words[text.start..text.end]
    }
}
