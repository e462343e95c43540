//! Playwright's vocabulary: which calls are tests, hooks and assertions, and what its methods return.

use std::collections::HashSet;

use super::tree::{Kind, Node};
use super::value::Value;

pub(super) const OTHER_RUNNERS: [&str; 7] =
    ["vitest", "@jest/globals", "node:test", "bun:test", "mocha", "chai", "ava"];

/// What a call means to Playwright's test runner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Test,
    Describe,
    Step,
    Hook,
    /// `test.skip(condition)`, `test.use(…)` and the like.
    Modifier,
    /// The `expect(…)`, `expect.soft(…)` or `expect.poll(…)` that starts an assertion.
    Expect,
    /// The call of the matcher that ends it.
    Matcher,
    None,
}

/// The parts of `expect(subject).not.matcher(…)`.
#[derive(Clone, Copy)]
pub(super) struct Assertion<'a> {
    pub expect: Node<'a>,
    pub matcher: &'a str,
    pub is_negated: bool,
    /// With `poll`, `resolves` or `rejects`.
    pub is_deferred: bool,
}

impl Assertion<'_> {
    pub fn is_async(&self) -> bool {
        self.is_deferred || is_one_of(self.matcher, ASYNC_MATCHERS)
    }

    pub fn tests_equality(&self) -> bool {
        matches!(self.matcher, "toBe" | "toEqual" | "toStrictEqual")
    }
}

impl<'a> Node<'a> {
    pub(super) fn role(self) -> Role {
        self.file.roles.get_or_init(|| roles(Node { id: 0, ..self }))[self.id]
    }

    /// The nearest call around it that has one of `roles`.
    pub(super) fn within(self, roles: &[Role]) -> Option<Node<'a>> {
        self.ancestors().find(|node| roles.contains(&node.role()))
    }

    /// The calls in a module that have the role and the `name` of an earlier one in their `describe`, or at the top.
    pub(super) fn repeated_in_group(self, name: fn(Node<'a>) -> Option<&'a str>) -> impl Iterator<Item = Node<'a>> {
        let mut seen = HashSet::new();
        self.calls().filter(move |call| {
            let group = || call.within(&[Role::Describe]).map(|group| group.id);
            name(*call).is_some_and(|name| !seen.insert((group(), call.role(), name)))
        })
    }

    pub(super) fn assertion(self) -> Option<Assertion<'a>> {
        if self.role() != Role::Matcher {
            return None;
        }
        let expect = self.inner().head();
        let has = |modifier| self.receiver().members_inwards().any(|member| member.text() == modifier);
        let is_deferred = expect.method() == "poll" || has("resolves") || has("rejects");
        Some(Assertion { expect, matcher: self.method(), is_negated: has("not"), is_deferred })
    }

    /// For `a.b.c`, the members `a.b.c` and `a.b`.
    pub(super) fn members_inwards(self) -> impl Iterator<Item = Node<'a>> {
        std::iter::successors(Some(self), |node| node.child(0)).take_while(|node| node.is(Kind::Member))
    }

    /// The `a` of `a.b.c`.
    pub(super) fn head(self) -> Node<'a> {
        self.members_inwards().last().map_or(self, Node::inner)
    }

    /// For a call such as `test.describe.only(…)`, the member with one of `names`.
    pub(super) fn annotation(self, names: &[&str]) -> Option<Node<'a>> {
        self.inner().members_inwards().find(|member| names.contains(&member.text()))
    }

    /// The entries of a test's `{ tag: … }`.
    pub(super) fn tags(self) -> Vec<Node<'a>> {
        match self.argument(1).and_then(|details| details.origin().property("tag")).map(Node::origin) {
            Some(list) if list.is(Kind::Array) => list.children().collect(),
            single => single.into_iter().collect(),
        }
    }

    /// Whether it calls a method on a page or a frame. Where the code does not tell, the receiver's name does.
    pub(super) fn is_on_page(self) -> bool {
        let name = self.receiver().name();
        let is_named_so =
            name.starts_with("page") || name.starts_with("frame") || name.ends_with("Page") || name.ends_with("Frame");
        match self.receiver().value() {
            Value::Page => true,
            Value::Unknown => is_named_so,
            _ => false,
        }
    }

    /// Whether it calls a method on something that may be Playwright's.
    pub(super) fn may_be_playwrights(self) -> bool {
        matches!(self.receiver().value(), Value::Page | Value::Locator | Value::Unknown)
    }

    pub(super) fn is_for_another_runner(self) -> bool {
        let is_global = |node: Node| node.is(Kind::Name) && node.declaration().is_none();
        self.subtree().any(|node| match node.text() {
            "it" | "describe" | "jest" | "vi" | "cy" => is_global(node),
            specifier => node.is_specifier() && OTHER_RUNNERS.contains(&specifier) && specifier != "chai",
        })
    }
}

fn roles(root: Node) -> Vec<Role> {
    let mut roles = vec![Role::None; root.subtree().count()];
    for call in root.calls() {
        let role = role_of(call);
        if role != Role::None {
            roles[call.id] = role;
        }
        if let Some(matcher) = (role == Role::Expect).then(|| matcher_after(call)).flatten() {
            roles[matcher.id] = Role::Matcher;
        }
    }
    roles
}

fn role_of(call: Node) -> Role {
    let head = call.inner().head();
    if !head.is(Kind::Name) && head.method() != "configure" {
        return Role::None;
    }
    let path = || {
        let mut path: Vec<_> = call.inner().members_inwards().map(Node::text).collect();
        path.reverse();
        path
    };
    match head.value() {
        Value::Expect => role_of_expect(&path()),
        Value::Test(_) => role_of_test(call, &path()),
        Value::Unknown if head.text() == "describe" || is_hook(head.text()) => {
            role_of_test(call, &[vec![head.text()], path()].concat())
        }
        _ => Role::None,
    }
}

fn role_of_expect(path: &[&str]) -> Role {
    if matches!(path, [] | ["soft"] | ["poll"] | ["soft", "poll"]) { Role::Expect } else { Role::None }
}

fn role_of_test(call: Node, path: &[&str]) -> Role {
    let is_titled = call.argument(1).is_some() && !call.argument(0).is_some_and(Node::is_function);
    match path {
        ["expect", rest @ ..] => role_of_expect(rest),
        ["describe", "configure"] | ["use" | "slow"] => Role::Modifier,
        ["describe", ..] => Role::Describe,
        ["step"] | ["step", "skip"] => Role::Step,
        [hook] if is_hook(hook) => Role::Hook,
        [] | ["only"] | ["fail", "only"] if is_titled => Role::Test,
        ["skip" | "fixme" | "fail"] if is_titled && call.callback().is_some() => Role::Test,
        ["skip" | "fixme" | "fail"] => Role::Modifier,
        _ => Role::None,
    }
}

fn is_hook(name: &str) -> bool {
    matches!(name, "beforeAll" | "beforeEach" | "afterAll" | "afterEach")
}

pub(super) fn is_expect_modifier(name: &str) -> bool {
    matches!(name, "not" | "resolves" | "rejects")
}

fn matcher_after(expect: Node) -> Option<Node> {
    let mut links = std::iter::successors(expect.next_link(), |link| link.next_link());
    let matcher = links.find(|link| !(link.is(Kind::Member) && is_expect_modifier(link.text())))?;
    matcher.next_link().filter(|call| matcher.is(Kind::Member) && call.is(Kind::Call))
}

/// Whether `name` is among the space-separated `words`.
pub(super) fn is_one_of(name: &str, words: &str) -> bool {
    let is_whole = |at: usize| {
        (at == 0 || words.as_bytes()[at - 1] == b' ')
            && words.as_bytes().get(at + name.len()).is_none_or(|&next| next == b' ')
    };
    !name.is_empty() && words.match_indices(name).any(|(at, _)| is_whole(at))
}

pub(super) fn makes_locator(method: &str) -> bool {
    let by = method.strip_prefix("getBy").unwrap_or_default();
    method == "locator" || matches!(by, "Role" | "Text" | "Label" | "Placeholder" | "AltText" | "Title" | "TestId")
}

pub(super) fn refines_locator(method: &str) -> bool {
    matches!(method, "first" | "last" | "nth" | "filter" | "and" | "or" | "describe")
}

/// Whether the method waits for something that a later statement may have to set off.
pub(super) fn waits_for_event(method: &str) -> bool {
    let events = "Event Request Response Navigation Function ConsoleMessage Download FileChooser Popup WebSocket";
    method.strip_prefix("waitFor").is_some_and(|event| is_one_of(event, events))
}

/// What a page does by selector, and a locator does too.
pub(super) const SELECTOR_METHODS: &str = "check click dblclick dispatchEvent fill focus getAttribute hover innerHTML \
    innerText inputValue isChecked isDisabled isEditable isEnabled isHidden isVisible press selectOption setChecked \
    setInputFiles tap textContent type uncheck";

/// The other methods of pages and locators that return a promise.
pub(super) const ASYNC_METHODS: &str = "addInitScript addLocatorHandler addScriptTag addStyleTag all allInnerTexts \
    allTextContents ariaSnapshot blur boundingBox bringToFront clear close content count dragAndDrop dragTo emulateMedia \
    evaluate evaluateAll evaluateHandle exposeBinding exposeFunction goBack goForward goto pdf pressSequentially reload \
    route routeFromHAR screenshot scrollIntoViewIfNeeded selectText setContent setExtraHTTPHeaders setViewportSize title \
    unroute unrouteAll waitFor waitForLoadState waitForSelector waitForTimeout waitForURL";

const ASYNC_MATCHERS: &str = "toBeAttached toBeChecked toBeDisabled toBeEditable toBeEmpty toBeEnabled toBeFocused \
    toBeHidden toBeInViewport toBeOK toBeVisible toContainClass toContainText toHaveAccessibleDescription \
    toHaveAccessibleErrorMessage toHaveAccessibleName toHaveAttribute toHaveCSS toHaveClass toHaveCount toHaveId \
    toHaveJSProperty toHaveRole toHaveScreenshot toHaveText toHaveTitle toHaveURL toHaveValue toHaveValues \
    toMatchAriaSnapshot toPass";

pub(super) const SYNC_MATCHERS: &str = "toBe toBeCloseTo toBeDefined toBeFalsy toBeGreaterThan toBeGreaterThanOrEqual \
    toBeInstanceOf toBeLessThan toBeLessThanOrEqual toBeNaN toBeNull toBeTruthy toBeUndefined toContain toContainEqual \
    toEqual toHaveLength toHaveProperty toMatch toMatchObject toStrictEqual toThrow toThrowError";
