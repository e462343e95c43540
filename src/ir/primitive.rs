//! One thing that a user does or sees. A sentence gives one or more.

use super::business::{Business, Fact, Take};
use super::{Aim, Target, Text};

#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "most steps have a target, so boxing would only add allocations")]
pub enum Primitive {
    Goto {
        url: Text,
    },
    /// A page named in words; binding finds its route or its link, or blocks.
    GotoPage {
        page: Target,
    },
    Reload,
    GoBack,
    GoForward,
    Act {
        target: Target,
        action: Action,
    },
    DragTo {
        target: Target,
        to: Target,
    },
    /// A key or chord by its Playwright name, sent to the focused element.
    Press {
        key: String,
    },
    /// Answers the native dialog that the action before it opened.
    AcceptDialog {
        prompt_text: Option<Text>,
    },
    DismissDialog,
    /// Waits for the tab that the action before it opened, and goes on there.
    SwitchToNewTab,
    /// Goes back to the tab on which the Journey began.
    SwitchToFirstTab,
    /// Closes the current tab, and goes on in the one that opened it.
    CloseTab,
    /// A flow, or a method of a hand-written module.
    CallModule {
        module: String,
        method: String,
        args: Vec<Text>,
    },
    WaitForLoading {
        timeout_ms: Option<u32>,
    },
    WaitForResponse {
        url_pattern: Text,
    },

    /// A target with a name and no role or hint is visible text; otherwise it is a control.
    Expect {
        target: Target,
        check: Check,
    },
    /// `wait` tells "wait for the URL" from "the URL is"; both assert.
    ExpectUrl {
        expected: Expected,
        wait: bool,
    },
    ExpectTitle {
        expected: Expected,
    },
    /// Being on a page that is named in words; binding finds its route, or blocks.
    ExpectPage {
        page: Target,
    },
    ExpectToast {
        kind: Option<ToastKind>,
        text: Option<Text>,
    },
    /// The native dialog that the next step answers. Only the planner can tell it from one in the page.
    ExpectDialog {
        text: Option<Text>,
    },
    /// The action before it downloaded a file.
    ExpectDownload {
        file_name: Option<Text>,
    },

    /// Takes a value from the page, for later steps. A target that says nothing is the page.
    Keep {
        name: String,
        target: Target,
        take: Take,
    },
    Business(Business),

    /// A step with no single reading. `rewrite` is a sentence that does map, and means the same.
    Blocked {
        reason: String,
        rewrite: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Click,
    DoubleClick,
    RightClick,
    Hover,
    Focus,
    ScrollTo,
    Fill(Text),
    Clear,
    Select(Text),
    Check,
    Uncheck,
    Upload(Vec<Text>),
    /// A key sent to this element.
    Press(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Check {
    Visible,
    NotVisible,
    /// The target holds these words.
    Text(Text),
    NotText(Text),
    /// The value of a field, or the chosen option of a list. Empty text is an empty field.
    Value(Expected),
    /// How many of the target there are: "3 rows", "\"Required\" appears twice".
    Count(u32),
    /// The target shows these texts, each after the one before.
    Order(Vec<Text>),
    Checked,
    Unchecked,
    Enabled,
    Disabled,
    Focused,
    /// An ARIA snapshot, in Playwright's YAML. A target with no name, role or noun is the page.
    Structure(String),
    Fact(Fact),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expected {
    pub text: Text,
    pub comparison: Comparison,
    pub negated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// For a URL: it is on this path, whatever its origin, and whatever query the text leaves unsaid.
    Equals,
    Contains,
    StartsWith,
    EndsWith,
    /// The text is the source of a JavaScript regular expression.
    Matches {
        flags: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ToastKind {
    Success,
    Error,
    Warning,
    Info,
}

impl ToastKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}

impl Expected {
    pub fn new(comparison: Comparison, text: Text) -> Self {
        Self { text, comparison, negated: false }
    }
}

/// The pattern for every primitive that names no element and no page. It stands where a wildcard would accept a new
/// primitive in silence.
macro_rules! without_target {
    () => {
        Primitive::Goto { .. }
            | Primitive::Reload
            | Primitive::GoBack
            | Primitive::GoForward
            | Primitive::Press { .. }
            | Primitive::AcceptDialog { .. }
            | Primitive::DismissDialog
            | Primitive::SwitchToNewTab
            | Primitive::SwitchToFirstTab
            | Primitive::CloseTab
            | Primitive::CallModule { .. }
            | Primitive::WaitForLoading { .. }
            | Primitive::WaitForResponse { .. }
            | Primitive::ExpectUrl { .. }
            | Primitive::ExpectTitle { .. }
            | Primitive::ExpectToast { .. }
            | Primitive::ExpectDialog { .. }
            | Primitive::ExpectDownload { .. }
            | Primitive::Business(_)
            | Primitive::Blocked { .. }
    };
}
pub(crate) use without_target;

impl Primitive {
    pub fn is_blocked(&self) -> bool {
        matches!(self, Self::Blocked { .. })
    }

    /// Whether it asserts something. A call is judged by what it calls.
    pub fn is_check(&self) -> bool {
        match self {
            Self::Expect { .. } | Self::ExpectPage { .. } | Self::ExpectUrl { .. } | Self::ExpectTitle { .. } => true,
            Self::ExpectToast { .. } | Self::ExpectDialog { .. } | Self::ExpectDownload { .. } => true,
            Self::Business(step) => step.is_check(),
            Self::Keep { .. } => false,
            Self::Goto { .. } | Self::GotoPage { .. } | Self::Reload | Self::GoBack | Self::GoForward => false,
            Self::Act { .. } | Self::DragTo { .. } | Self::Press { .. } | Self::CallModule { .. } => false,
            Self::AcceptDialog { .. } | Self::DismissDialog | Self::SwitchToNewTab | Self::SwitchToFirstTab => false,
            Self::CloseTab | Self::WaitForLoading { .. } | Self::WaitForResponse { .. } | Self::Blocked { .. } => false,
        }
    }

    /// The element that it works or checks.
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Act { target, .. } | Self::Expect { target, .. } | Self::DragTo { target, .. } => Some(target),
            Self::Keep { target, .. } => Some(target),
            Self::GotoPage { .. } | Self::ExpectPage { .. } | without_target!() => None,
        }
    }

    pub fn target_mut(&mut self) -> Option<&mut Target> {
        self.target()?;
        self.targets_mut().into_iter().next()
    }

    /// Each element or page that it names.
    pub fn targets_mut(&mut self) -> Vec<&mut Target> {
        match self {
            Self::Act { target, .. } | Self::Expect { target, .. } | Self::Keep { target, .. } => vec![target],
            Self::DragTo { target, to } => vec![target, to],
            Self::GotoPage { page } | Self::ExpectPage { page } => vec![page],
            without_target!() => Vec::new(),
        }
    }

    /// What it does to its target.
    pub fn action(&self) -> Option<&Action> {
        if let Self::Act { action, .. } = self { Some(action) } else { None }
    }

    /// What its click must achieve.
    pub fn aim(&self) -> Option<Aim> {
        self.target()?.aim.filter(|_| self.action() == Some(&Action::Click))
    }

    /// What it asserts of its target.
    pub fn check(&self) -> Option<&Check> {
        if let Self::Expect { check, .. } = self { Some(check) } else { None }
    }

    pub fn fact(&self) -> Option<&Fact> {
        if let Some(Check::Fact(fact)) = self.check() { Some(fact) } else { None }
    }

    pub fn business(&self) -> Option<&Business> {
        if let Self::Business(step) = self { Some(step) } else { None }
    }

    /// How it takes a value from its target.
    pub fn take(&self) -> Option<&Take> {
        let (Self::Keep { take, .. } | Self::Expect { check: Check::Fact(Fact::Amount { take, .. }), .. }) = self
        else {
            return None;
        };
        Some(take)
    }

    /// Whether it reads values from its target, to keep or to judge them.
    pub fn reads_values(&self) -> bool {
        self.take().is_some() || self.fact().is_some()
    }

    pub fn is_of_business(&self) -> bool {
        self.reads_values() || self.business().is_some()
    }

    /// The name under which it keeps a value.
    pub fn kept_name(&self) -> Option<&str> {
        let (Self::Keep { name, .. } | Self::Business(Business::Keep { name, .. })) = self else { return None };
        Some(name)
    }

    /// The value, address or title that it compares with.
    pub fn expected(&self) -> Option<&Expected> {
        let (Self::Expect { check: Check::Value(expected), .. }
        | Self::ExpectUrl { expected, .. }
        | Self::ExpectTitle { expected }) = self
        else {
            return None;
        };
        Some(expected)
    }

    /// The words that it looks for on the page, be they wanted or not.
    pub fn words_sought(&self) -> Option<&Text> {
        match self {
            Self::Expect { check: Check::Text(text) | Check::NotText(text), .. } => Some(text),
            Self::Expect { check: Check::Fact(_), .. } | Self::Keep { .. } => None,
            Self::Expect { target, .. } => target.name.as_ref(),
            Self::ExpectToast { text: Some(text), .. } => Some(text),
            Self::Act { .. } | Self::DragTo { .. } | Self::GotoPage { .. } | Self::ExpectPage { .. } => None,
            without_target!() => None,
        }
    }

    pub fn why_blocked(&self) -> Option<&str> {
        if let Self::Blocked { reason, .. } = self { Some(reason) } else { None }
    }
}
