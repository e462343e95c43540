//! What an expression stands for, followed through variables, imports, classes and fixtures.
//!
//! A promise counts as what it resolves to.

use super::playwright::{OTHER_RUNNERS, makes_locator, refines_locator};
use super::tree::{Kind, Node};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Value<'a> {
    /// A page or a frame.
    Page,
    Locator,
    /// `test`, with the call to `extend` or `mergeTests` that made it.
    Test(Option<Node<'a>>),
    Expect,
    /// The first parameter of a test or a hook, with the call that made its `test`.
    Fixtures(Option<Node<'a>>),
    Function(Node<'a>),
    /// An object literal, a class or an instance of it, or a module of the suite.
    Object(Node<'a>),
    /// A package, or a file that was not found.
    Package,
    /// Known not to be Playwright's.
    Foreign,
    Unknown,
}

impl<'a> Node<'a> {
    pub(super) fn value(self) -> Value<'a> {
        Search::new().value(self)
    }

    /// The function of the suite that a call runs.
    pub(super) fn called_function(self) -> Option<Node<'a>> {
        match self.inner().value() {
            Value::Function(function) => Some(function),
            _ => None,
        }
    }
}

/// One question's search. It gives up after a number of steps, since definitions can be circular.
struct Search {
    steps_left: u32,
}

impl<'a> Value<'a> {
    fn known(self) -> Option<Self> {
        Some(self).filter(|value| *value != Value::Unknown)
    }

    /// What Playwright's own names mean, where nothing says otherwise.
    fn by_convention(name: &str) -> Option<Self> {
        match name {
            "test" => Some(Value::Test(None)),
            "page" => Some(Value::Page),
            _ => (name == "expect" || name.ends_with("Expect")).then_some(Value::Expect),
        }
    }
}

impl Search {
    fn new() -> Self {
        Self { steps_left: 120 }
    }

    fn step(&mut self) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        Some(())
    }

    fn value<'a>(&mut self, node: Node<'a>) -> Value<'a> {
        self.known(node).unwrap_or(Value::Unknown)
    }

    fn known<'a>(&mut self, node: Node<'a>) -> Option<Value<'a>> {
        self.step()?;
        match node.kind() {
            Kind::Name => node.declaration().map_or_else(|| Value::by_convention(node.text()), |it| self.known(it)),
            Kind::Binding => self.binding(node).or_else(|| Value::by_convention(node.text())),
            Kind::ImportedName => self.imported(node),
            Kind::Type => self.annotated(node),
            Kind::Function { .. } => Some(Value::Function(node)),
            Kind::Object | Kind::Class => Some(Value::Object(node)),
            Kind::Await | Kind::Extends | Kind::Export | Kind::Spread | Kind::Variable => self.known(node.child(0)?),
            Kind::Property | Kind::Or => node.children().find_map(|child| self.known(child)),
            Kind::Ternary => node.arguments().find_map(|branch| self.known(branch)),
            Kind::Getter => self.result(node.inner()),
            Kind::This => owner_of_this(node).map(Value::Object),
            Kind::Super => self.known(owner_of_this(node)?.child(0).filter(|first| first.is(Kind::Extends))?),
            Kind::Member => match node.assigned() {
                Some(stored) => self.known(stored),
                None => {
                    let object = self.value(node.inner());
                    self.member(object, node.text())
                }
            },
            Kind::Call => self.call(node),
            Kind::New => self.known(node.inner()).filter(|it| matches!(it, Value::Object(_))).or(Some(Value::Foreign)),
            Kind::Array | Kind::String | Kind::Template | Kind::Boolean(_) => Some(Value::Foreign),
            _ => None,
        }
    }

    fn binding<'a>(&mut self, binding: Node<'a>) -> Option<Value<'a>> {
        let declared = binding.child(0).and_then(|annotation| self.known(annotation));
        declared
            .or_else(|| self.pattern(binding))
            .or_else(|| binding.stored_later().find_map(|stored| self.known(stored)))
    }

    /// What is stored into a name or a destructuring pattern.
    fn pattern<'a>(&mut self, pattern: Node<'a>) -> Option<Value<'a>> {
        let parent = pattern.parent();
        match parent.kind() {
            Kind::ImportedName => self.known(parent),
            Kind::Variable if parent.parent().is(Kind::Loop) && pattern.assigned().is_none() => {
                let list = parent.next_sibling()?.origin();
                let is_all = list.is(Kind::Await) && list.inner().method() == "all";
                self.known(list.inner().receiver()).filter(|value| is_all && *value == Value::Locator)
            }
            Kind::Variable => self.known(pattern.assigned()?),
            Kind::Defaulted => self.pattern(parent),
            Kind::Property => {
                let object = self.pattern(parent.parent())?;
                self.member(object, parent.text())
            }
            Kind::Parameter if parent.is_first_child() => self.fixtures(parent.parent()),
            _ => None,
        }
    }

    /// The first parameter of `function`, if Playwright calls it: as a test, a hook or a fixture.
    fn fixtures<'a>(&mut self, function: Node<'a>) -> Option<Value<'a>> {
        let is_fixture = function.parent().is(Kind::Property);
        let test = if is_fixture {
            function.parent().parent().passed_to().filter(|call| call.method() == "extend")?
        } else {
            function.passed_to()?.inner().head()
        };
        match self.known(test)? {
            Value::Test(made_by) => Some(Value::Fixtures(made_by)),
            _ => None,
        }
    }

    fn imported<'a>(&mut self, name: Node<'a>) -> Option<Value<'a>> {
        let import = name.ancestors().find(|node| node.is(Kind::Import))?;
        match (module_named(import), name.text()) {
            (module, "*") => Some(module),
            (Value::Foreign, _) => Some(Value::Foreign),
            (Value::Package, "default") => Value::by_convention(name.inner().text()).or(Some(Value::Package)),
            (module, exported) => self.member(module, exported),
        }
    }

    fn annotated<'a>(&mut self, annotation: Node<'a>) -> Option<Value<'a>> {
        let Some(name) = annotation.child(0) else { return Some(Value::Foreign) };
        match (self.known(name), annotation.text()) {
            (Some(class @ Value::Object(_)), _) => Some(class),
            (_, "Page" | "Frame") => Some(Value::Page),
            (_, "Locator") => Some(Value::Locator),
            (_, "Promise") => self.known(annotation.child(1)?),
            _ => None,
        }
    }

    fn member<'a>(&mut self, object: Value<'a>, name: &str) -> Option<Value<'a>> {
        match object {
            _ if name.is_empty() => None,
            Value::Object(owner) => self.defined(owner, name).or_else(|| Value::by_convention(name)),
            Value::Fixtures(made_by) => self.fixture(made_by?, name),
            Value::Package => Value::by_convention(name).or(Some(Value::Foreign)),
            Value::Test(_) if name == "expect" => Some(Value::Expect),
            _ => (name == "page").then_some(Value::Page),
        }
    }

    fn defined<'a>(&mut self, owner: Node<'a>, name: &str) -> Option<Value<'a>> {
        self.step()?;
        if let Some(own) = owner.members(name).find_map(|member| self.known(member)) {
            return Some(own);
        }
        let commonjs = owner.members("exports").filter(|_| owner.is(Kind::Module));
        let bases =
            owner.children().filter(|child| matches!(child.kind(), Kind::Extends | Kind::Spread | Kind::ExportAll));
        bases.chain(commonjs).find_map(|base| match base.is(Kind::ExportAll) {
            true => self.member(module_named(base), name).filter(|value| *value != Value::Foreign),
            false => match self.known(base)? {
                whole if name == "default" => Some(whole),
                Value::Object(base) => self.defined(base, name),
                _ => None,
            },
        })
    }

    /// What the fixture `name` hands to `use`, in the `test` that the call `made_by` made.
    fn fixture<'a>(&mut self, made_by: Node<'a>, name: &str) -> Option<Value<'a>> {
        self.step()?;
        if let Some(definition) = made_by.argument(0).and_then(|fixtures| fixtures.origin().property(name)) {
            let function = if definition.is(Kind::Array) { definition.inner() } else { definition };
            let handed = function.parameters().nth(1)?.uses().find_map(|used| used.next_link()?.argument(0))?;
            return self.known(handed);
        }
        let base = (made_by.method() == "extend").then(|| made_by.receiver());
        base.into_iter().chain(made_by.arguments()).find_map(|test| match self.known(test)? {
            Value::Test(made_by) => self.fixture(made_by?, name),
            _ => None,
        })
    }

    fn call<'a>(&mut self, call: Node<'a>) -> Option<Value<'a>> {
        let method = call.method();
        if let Some(specifier) = call.argument(0).filter(|first| first.is_specifier()) {
            return Some(module_named(specifier));
        }
        let receiver = if method.is_empty() { Value::Unknown } else { self.value(call.receiver()) };
        let callee = if method.is_empty() { self.known(call.inner()) } else { self.member(receiver, method) };
        match (callee, receiver, call.name()) {
            (Some(Value::Function(function)), ..) => self.result(function),
            (_, Value::Test(_), "extend") | (_, _, "mergeTests") => Some(Value::Test(Some(call))),
            (_, Value::Expect, "extend" | "configure") | (_, _, "mergeExpects") => Some(Value::Expect),
            (_, Value::Locator, _) if refines_locator(method) => Some(Value::Locator),
            (_, Value::Page, "mainFrame" | "frame") | (_, Value::Locator, "page") => Some(Value::Page),
            (_, Value::Unknown, "newPage") => Some(Value::Page),
            (_, Value::Page | Value::Locator | Value::Unknown, _) if makes_locator(method) => Some(Value::Locator),
            _ => None,
        }
    }

    fn result<'a>(&mut self, function: Node<'a>) -> Option<Value<'a>> {
        let declared = function.children().filter(|child| child.is(Kind::Type));
        declared.chain(function.returned()).find_map(|node| self.value(node).known())
    }
}

fn module_named(specifier: Node) -> Value {
    match specifier.linked_module() {
        Some(root) => Value::Object(root),
        None if OTHER_RUNNERS.contains(&specifier.text()) => Value::Foreign,
        None => Value::Package,
    }
}

/// The class or the object literal whose member holds `this`.
fn owner_of_this(this: Node) -> Option<Node> {
    let holder =
        this.ancestors().find(|node| matches!(node.kind(), Kind::Class | Kind::Function { is_arrow: false, .. }))?;
    let candidates = [holder, holder.parent(), holder.parent().parent()];
    candidates.into_iter().find(|node| matches!(node.kind(), Kind::Class | Kind::Object))
}
