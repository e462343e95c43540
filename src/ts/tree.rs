//! The few shapes of TypeScript that we write. Text goes in unescaped; the printer escapes it.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    /// An identifier, a keyword or a number.
    Word(String),
    Str(String),
    Template(Vec<TemplatePart>),
    /// `source` is regex syntax; the printer escapes `/` and line ends in it.
    Regex {
        source: String,
        flags: String,
    },
    /// `a.b`, or `a["b c"]` where the name is no identifier.
    Member(Box<Expr>, String),
    Call(Box<Expr>, Vec<Expr>),
    New(String, Vec<Expr>),
    Await(Box<Expr>),
    /// `{ a: a }` is printed as `{ a }`.
    Object(Vec<(String, Expr)>),
    Array(Vec<Expr>),
    Arrow(Box<Function>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TemplatePart {
    Text(String),
    Expr(Expr),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub is_async: bool,
    pub params: Vec<Param>,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Param {
    /// A name and its type, if it has one.
    Named(String, Option<String>),
    /// `{ page, actor }`
    Destructured(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    Expr(Expr),
    Block(Vec<Stmt>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stmt {
    Expr(Expr),
    Const(String, Expr),
    Assign(String, Expr),
    Throw(Expr),
    Return(Expr),
    /// `for (const name of list) { … }`
    ForOf(String, Expr, Vec<Stmt>),
    /// One `//` line.
    Comment(String),
    Blank,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    pub from: String,
    pub names: Vec<String>,
    /// Imported with `type`.
    pub types: Vec<String>,
}

/// A member of a page object: `name: (…) => …` for an expression body, `async name(…) { … }` for a block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub name: String,
    /// `//` lines above it.
    pub comments: Vec<String>,
    pub function: Function,
}

/// A file that holds `export const <object> = { … }`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ObjectFile<Members = Vec<Member>> {
    /// `//` lines at the top of a new file.
    pub header: Vec<String>,
    pub imports: Vec<Import>,
    pub object: String,
    pub members: Members,
}

/// A file whose statements stand between `// ARTK:BEGIN GENERATED id=<id>` and `// ARTK:END GENERATED`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BlockFile<Statements = Vec<Stmt>> {
    /// `//` lines at the top of a new file.
    pub header: Vec<String>,
    pub imports: Vec<Import>,
    pub id: String,
    pub statements: Statements,
}

/// Merging needs only text, which takes far less memory than a tree.
pub type PrintedObject = ObjectFile<Vec<PrintedMember>>;
pub type PrintedBlock = BlockFile<String>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrintedMember {
    pub name: String,
    pub code: String,
}

impl Expr {
    pub fn word(word: impl ToString) -> Self {
        Self::Word(word.to_string())
    }

    pub fn str(text: impl Into<String>) -> Self {
        Self::Str(text.into())
    }

    pub fn object<const N: usize>(entries: [(&str, Expr); N]) -> Self {
        Self::Object(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

    pub fn async_arrow(params: Vec<Param>, statements: Vec<Stmt>) -> Self {
        Self::Arrow(Box::new(Function { is_async: true, params, body: Body::Block(statements) }))
    }

    pub fn member(self, name: &str) -> Self {
        Self::Member(Box::new(self), name.to_owned())
    }

    pub fn call(self, args: impl Into<Vec<Expr>>) -> Self {
        Self::Call(Box::new(self), args.into())
    }

    pub fn method(self, name: &str, args: impl Into<Vec<Expr>>) -> Self {
        self.member(name).call(args)
    }

    pub fn awaited(self) -> Self {
        Self::Await(Box::new(self))
    }

    /// `await self;`
    pub fn await_stmt(self) -> Stmt {
        Stmt::Expr(self.awaited())
    }
}

impl Stmt {
    /// `save`, for `await invoices.save(page);`
    pub fn called_method(&self) -> Option<&str> {
        let (Self::Expr(expr) | Self::Assign(_, expr)) = self else { return None };
        let call = if let Expr::Await(inner) = expr { inner } else { expr };
        let Expr::Call(callee, _) = call else { return None };
        let Expr::Member(_, name) = &**callee else { return None };
        Some(name)
    }
}
