//! Whether a new name says the same as the old one, or something else. It knows only English.

use std::collections::BTreeSet;

use crate::words::{fold, singular, tokens};

/// What a control is for. A word may serve several.
const INTENTS: &[&[&str]] = &[
    // Going ahead
    &[
        "save", "submit", "apply", "confirm", "ok", "okay", "yes", "continue", "proceed", "next", "approve", "accept",
        "agree", "allow", "create", "add", "new", "send", "update", "store", "finish", "publish", "pay", "buy",
        "register", "done", "go",
    ],
    // Backing out
    &[
        "cancel", "close", "no", "back", "dismiss", "discard", "reset", "reject", "decline", "deny", "undo", "skip",
        "abort", "previous", "keep", "revert", "later", "done", "clear",
    ],
    DESTROYING,
    // Changing what is there
    &["edit", "change", "modify", "update", "rename"],
    &["view", "show", "details", "open", "preview", "inspect"],
    &["copy", "duplicate", "clone"],
];
const DESTROYING: &[&str] =
    &["delete", "remove", "clear", "erase", "destroy", "trash", "discard", "purge", "wipe", "drop"];
/// A bare yes agrees to whatever was asked, a deletion too.
const ASSENT: &[&str] = &["yes", "ok", "okay", "confirm", "continue", "proceed"];

const OPPOSITES: &[(&str, &str)] = &[
    ("in", "out"),
    ("in", "up"),
    ("login", "logout"),
    ("on", "off"),
    ("up", "down"),
    ("enable", "disable"),
    ("show", "hide"),
    ("open", "close"),
    ("open", "closed"),
    ("start", "stop"),
    ("start", "end"),
    ("from", "to"),
    ("import", "export"),
    ("upload", "download"),
    ("first", "last"),
    ("min", "max"),
    ("minimum", "maximum"),
    ("increase", "decrease"),
    ("expand", "collapse"),
    ("include", "exclude"),
    ("old", "new"),
    ("current", "new"),
    ("public", "private"),
    ("credit", "debit"),
    ("buy", "sell"),
    ("billing", "shipping"),
    ("ascending", "descending"),
    ("left", "right"),
    ("before", "after"),
    ("archive", "restore"),
    ("archive", "delete"),
    ("email", "phone"),
];
/// Words that turn an action into a variant of it: "Save and close", "Save as draft", "Delete all".
const VARIANTS: &[&str] = &["and", "as", "draft", "all", "without", "copy", "another", "later", "not", "dont", "never"];

/// Words that one control may trade for each other. "Save" and "Publish" share an intent, and are no synonyms.
const SYNONYMS: &[&[&str]] = &[
    &["save", "apply", "store"],
    &["submit", "send"],
    &["ok", "okay", "yes", "confirm"],
    &["continue", "proceed", "next"],
    &["approve", "accept"],
    &["reject", "decline", "deny"],
    &["cancel", "dismiss"],
    &["add", "create", "new"],
    &["delete", "remove", "erase"],
    &["edit", "change", "modify"],
    &["view", "show", "display"],
    &["copy", "duplicate", "clone"],
    &["search", "find"],
    &["choose", "pick", "select"],
    &["refresh", "reload"],
    &["log", "sign"],
];
const FILLERS: &[&str] = &[
    "a", "an", "the", "this", "it", "my", "your", "please", "now", "here", "changes", "data", "item", "list",
    "required", "optional",
];

fn words(name: &str) -> Vec<String> {
    tokens(&fold(name).replace('&', " and "))
}

/// `is_action` is for buttons and links. `is_vouched_for` means that the markup says it is the same element.
pub fn differs(old: &str, new: &str, is_action: bool, is_vouched_for: bool) -> bool {
    let (old, new) = (words(old), words(new));
    let only = |side: &[String], other: &[String], word: &str| {
        side.iter().any(|w| w == word) && !other.iter().any(|w| w == word)
    };
    let swapped = |left: &str, right: &str| only(&old, &new, left) && only(&new, &old, right);
    let negates = |plain: &String, negated: &String| {
        ["un", "de", "dis", "in", "non"].iter().any(|prefix| negated.strip_prefix(prefix) == Some(plain))
    };
    if OPPOSITES.iter().any(|(left, right)| swapped(left, right) || swapped(right, left))
        || old
            .iter()
            .any(|left| new.iter().any(|right| left.len() > 3 && (negates(left, right) || negates(right, left))))
    {
        return true;
    }
    let shares_word = old.iter().any(|word| new.contains(word));
    let is_number = |word: &&String| word.chars().all(|letter| letter.is_ascii_digit());
    let other_number =
        old.iter().filter(is_number).any(|number| !new.contains(number)) && new.iter().any(|word| is_number(&word));
    if !is_vouched_for
        && (other_number || shares_word && VARIANTS.iter().any(|word| only(&new, &old, word) || only(&old, &new, word)))
    {
        return true;
    }
    is_action && intents_clash(&old, &new, is_vouched_for)
}

/// Whether the names differ only in synonyms, and in words that narrow nothing. One more word of any other kind may
/// make another thing of it, as in "Repeat passphrase" and "Delete history".
pub fn agrees(old: &str, new: &str) -> bool {
    let gist = |name: &str| -> BTreeSet<String> {
        let telling = words(name).into_iter().filter(|word| !FILLERS.contains(&word.as_str()));
        let first = |word: String| SYNONYMS.iter().find(|all| all.contains(&&*word)).map_or(word, |all| all[0].into());
        telling.map(|word| singular(&first(word))).collect()
    };
    !gist(old).is_empty() && gist(old) == gist(new)
}

fn intents_clash(old: &[String], new: &[String], is_vouched_for: bool) -> bool {
    let has = |name: &[String], list: &[&str]| name.iter().any(|word| list.contains(&word.as_str()));
    // "No, don't delete" backs out, whatever else it says.
    let intents = |name: &[String]| match has(name, &["no", "not", "dont", "never"]) {
        true => 0b10,
        false => INTENTS.iter().enumerate().fold(0, |all, (at, list)| all | u8::from(has(name, list)) << at),
    };
    let (was, is) = (intents(old), intents(new));
    let assents =
        |one: &[String], other: &[String]| has(one, ASSENT) && has(other, DESTROYING) && intents(other) != 0b10;
    match (was, is) {
        _ if was & is != 0 || assents(old, new) || assents(new, old) => false,
        (0, _) => !is_vouched_for && !old.is_empty() && is & 0b110 != 0 && is & 1 == 0,
        (_, 0) => false,
        _ => !is_vouched_for || (was | is) & 0b110 != 0,
    }
}

#[cfg(test)]
mod tests {
    use super::{agrees, differs};

    #[test]
    fn names_agree_only_through_synonyms_and_fillers() {
        assert!(agrees("Save", "Save changes") && agrees("Delete user", "Remove user") && agrees("Save", "Apply"));
        assert!(!agrees("Save", "Print") && !agrees("Save", "Save a template") && !agrees("", ""));
        assert!(!agrees("Passphrase", "Repeat passphrase") && !agrees("Email alerts", "SMS alerts"));
        assert!(!agrees("Save", "Publish") && !agrees("Item", "List"));
    }

    #[test]
    fn a_rewording_keeps_its_meaning() {
        let same = [
            ("Save", "Apply"),
            ("Save", "Save changes"),
            ("OK", "Yes, remove it"),
            ("Cancel", "Keep it"),
            ("Remove", "Delete item"),
        ];
        for (old, new) in same {
            assert!(!differs(old, new, true, false), "{old} -> {new}");
        }
    }

    #[test]
    fn another_action_is_no_rewording() {
        let other = [
            ("Approve", "Reject"),
            ("Save", "Save as draft"),
            ("Save", "Save & close"),
            ("Export", "Delete"),
            ("Sign in", "Sign up"),
            ("Publish", "Unpublish"),
            ("Delete", "Don't delete"),
            ("Edit", "View"),
            ("Page 2", "Page 3"),
        ];
        for (old, new) in other {
            assert!(differs(old, new, true, false), "{old} -> {new}");
        }
        assert!(differs("Save", "Delete", true, true));
        assert!(differs("First name", "Last name", false, true));
    }
}
