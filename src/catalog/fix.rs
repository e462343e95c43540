//! The kinds of repair, and which of them the settings allow.

use crate::config::Heal;
use crate::ir::Primitive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fix {
    ToRole,
    ToLabel,
    ToTestId,
    /// To a locator of any other kind.
    Refine,
    Narrow,
    NavigationWait,
    LoadingWait,
    ToastWait,
    Timeout,
    MissingAwait,
    WebFirst,
}

impl Fix {
    pub const OF_LOCATORS: [Self; 5] = [Self::ToRole, Self::ToLabel, Self::ToTestId, Self::Refine, Self::Narrow];

    /// Its own name first, then its other spellings and the wider fix that it is part of.
    fn names(self) -> &'static [&'static str] {
        match self {
            Self::ToRole => &["upgrade-selector-to-role", "selector-refine"],
            Self::ToLabel => &["upgrade-selector-to-label", "selector-refine"],
            Self::ToTestId => &["upgrade-selector-to-testid", "selector-refine"],
            Self::Refine => &["selector-refine"],
            Self::Narrow => &["fix-strict-mode", "add-exact", "selector-refine"],
            Self::NavigationWait => &["navigation-wait", "add-explicit-wait", "add-url-assertion"],
            Self::LoadingWait => &["add-loading-wait", "add-explicit-wait", "navigation-wait"],
            Self::ToastWait => &["add-toast-wait"],
            Self::Timeout => &["increase-timeout", "timeout-increase"],
            Self::MissingAwait => &["missing-await"],
            Self::WebFirst => &["assertion-webfirst", "web-first-assertion"],
        }
    }

    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    pub fn is_allowed(self, settings: &Heal) -> bool {
        let is_in = |list: &Vec<String>| list.iter().any(|name| self.names().contains(&name.as_str()));
        settings.enabled && settings.allowed_fixes.as_ref().is_none_or(is_in) && !is_in(&settings.forbidden_fixes)
    }
}

/// The kind of wait that a step needs, given why the page was busy before it.
pub fn wait_for(primitive: &Primitive, busy: &str) -> Fix {
    if matches!(primitive, Primitive::ExpectToast { .. }) {
        return Fix::ToastWait;
    }
    let arrives = matches!(primitive, Primitive::ExpectUrl { .. } | Primitive::ExpectPage { .. });
    let navigates = arrives || busy.ends_with("is navigating") || busy.ends_with("is loading");
    if navigates { Fix::NavigationWait } else { Fix::LoadingWait }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_spellings_allow_and_forbid() {
        let list = |names: &[&str]| names.iter().map(ToString::to_string).collect::<Vec<_>>();
        let allowing = |names| Heal { allowed_fixes: Some(list(names)), ..Heal::default() };
        assert!(Fix::ToRole.is_allowed(&allowing(&["selector-refine"])));
        assert!(Fix::ToRole.is_allowed(&allowing(&["upgrade-selector-to-role"])));
        assert!(!Fix::ToLabel.is_allowed(&allowing(&["upgrade-selector-to-role"])));
        assert!(!Fix::Narrow.is_allowed(&Heal { forbidden_fixes: list(&["selector-refine"]), ..Heal::default() }));
        assert!(!Fix::Timeout.is_allowed(&Heal { enabled: false, ..Heal::default() }));
    }
}
