//! Keys and chords, by their Playwright names.

use super::token::{self, Token};

/// The Playwright name of the key. Without `surely_a_key`, a word that could be a button's name is no key.
pub fn chord(tokens: &[Token], surely_a_key: bool) -> Option<String> {
    let written = token::join(tokens);
    let mut rest = written.trim();
    let mut names = Vec::new();
    while let Some((modifier, after)) = leading_modifier(rest) {
        names.push(modifier.to_owned());
        rest = after;
    }
    let folded = rest.to_lowercase().replace([' ', '-', '_'], "");
    let sure = surely_a_key || !names.is_empty();
    let name = match named(&folded) {
        Some(name) => name.to_owned(),
        None if folded.strip_prefix('f').and_then(|n| n.parse::<u8>().ok()).is_some_and(|n| (1..=12).contains(&n)) => {
            folded.to_uppercase()
        }
        None if !sure => return None,
        // In a chord, a capital would add Shift.
        None if rest.len() == 1 && !names.is_empty() && !names.iter().any(|name| name == "Shift") => {
            rest.to_lowercase()
        }
        None if rest.len() == 1 => rest.to_owned(),
        None => also_a_label(&folded).or_else(|| modifier(&folded))?.to_owned(),
    };
    names.push(name);
    Some(names.join("+"))
}

fn leading_modifier(text: &str) -> Option<(&'static str, &str)> {
    let (word, after) = text.split_once(['+', '-'])?;
    let after = after.trim_start();
    Some((modifier(&word.to_lowercase().replace(' ', ""))?, after)).filter(|_| !after.is_empty())
}

fn modifier(word: &str) -> Option<&'static str> {
    Some(match word {
        "ctrl" | "control" | "ctl" => "Control",
        "cmd" | "command" | "meta" | "win" | "⌘" => "Meta",
        "alt" | "option" | "opt" | "alt/option" => "Alt",
        "shift" => "Shift",
        "ctrl/cmd" | "cmd/ctrl" | "control/command" | "command/control" | "controlormeta" | "mod" => "ControlOrMeta",
        _ => return None,
    })
}

fn named(word: &str) -> Option<&'static str> {
    Some(match word {
        "enter" | "return" => "Enter",
        "escape" | "esc" => "Escape",
        "tab" => "Tab",
        "space" | "spacebar" => "Space",
        "backspace" => "Backspace",
        "del" => "Delete",
        "pageup" | "pgup" => "PageUp",
        "pagedown" | "pgdn" => "PageDown",
        "arrowup" | "uparrow" | "↑" => "ArrowUp",
        "arrowdown" | "downarrow" | "↓" => "ArrowDown",
        "arrowleft" | "leftarrow" | "←" => "ArrowLeft",
        "arrowright" | "rightarrow" => "ArrowRight",
        _ => return None,
    })
}

/// Keys that share their name with common buttons.
pub fn also_a_label(word: &str) -> Option<&'static str> {
    Some(match word {
        "delete" => "Delete",
        "home" => "Home",
        "end" => "End",
        "insert" => "Insert",
        "up" => "ArrowUp",
        "down" => "ArrowDown",
        "left" => "ArrowLeft",
        "right" => "ArrowRight",
        _ => return None,
    })
}
