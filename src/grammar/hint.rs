//! Machine hints, such as `(role=button, name="Save")`.

use super::sentence::Failure;
use super::{StepContext, limit, text};
use crate::ir::{Check, Hint, Pattern, Primitive, Target};
use crate::words::unescaped;

pub const KEYS: [&str; 15] = [
    "testid",
    "role",
    "name",
    "label",
    "placeholder",
    "text",
    "selector",
    "css",
    "xpath",
    "level",
    "exact",
    "timeout",
    "module",
    "wait",
    "signal",
];

#[derive(Debug)]
pub struct Pair {
    pub key: String,
    pub value: String,
    quoted: bool,
}

pub type Hints = Vec<Pair>;

/// Whether the text starts with `key=`.
pub fn is_hint(text: &str) -> bool {
    let text = text.trim_start();
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '-');
    rest.len() < text.len() && rest.trim_start().starts_with('=')
}

pub fn split(mut rest: &str) -> Result<Hints, Failure> {
    let mut hints = Vec::new();
    while let Some((key, after)) = rest.split_once('=') {
        let key = key.trim().to_ascii_lowercase().replace("data-", "").replace('-', "");
        if !KEYS.contains(&key.as_str()) {
            return Err(Failure::Stated(format!("`{key}` is not a hint; the hints are {}", KEYS.join(", "))));
        }
        let (value, quoted, after) = value(after.trim_start());
        if value.is_empty() {
            return Err(Failure::Stated(format!("the hint `{key}` has no value")));
        }
        hints.push(Pair { key, value: value.to_owned(), quoted });
        rest = after.trim_start_matches([',', ';', ' ']);
    }
    if rest.is_empty() { Ok(hints) } else { Err(Failure::Stated(format!("`{rest}` is not of the form key=value"))) }
}

/// A value, whether it is quoted, and what follows it. A bare one runs up to the next key.
fn value(text: &str) -> (&str, bool, &str) {
    for (open, close) in [('"', '"'), ('\'', '\''), ('“', '”')] {
        if let Some((value, after)) = text.strip_prefix(open).and_then(|body| body.split_once(close)) {
            return (value, true, after);
        }
    }
    let end = text.match_indices([',', ' ']).map(|(at, _)| at).find(|at| is_hint(&text[at + 1..]));
    let (value, after) = text.split_at(end.unwrap_or(text.len()));
    (value.trim_end_matches([',', ' ']), false, after)
}

/// Whether the hints say how to find an element.
pub fn locates(hints: &Hints) -> bool {
    hints.iter().any(|pair| !matches!(pair.key.as_str(), "timeout" | "wait" | "signal" | "exact"))
}

/// Pins the hints on the last element that a clause names.
pub fn apply(hints: &Hints, primitives: &mut [Primitive], context: &StepContext) -> Result<(), Failure> {
    let locates = locates(hints);
    if let Some(last @ Primitive::ExpectToast { .. }) = primitives.last_mut().filter(|_| locates)
        && let Primitive::ExpectToast { text, .. } = last.clone()
    {
        *last = Primitive::Expect { target: Target::default(), check: text.map_or(Check::Visible, Check::Text) };
    }
    let mut unused = Hint::default();
    let hint = match primitives.iter_mut().rev().find_map(Primitive::target_mut) {
        Some(target) => &mut target.hint,
        None if locates => {
            return Err(Failure::Stated("the hint describes an element, but the step names none".into()));
        }
        None => &mut unused,
    };
    for pair in hints {
        set(hint, pair, context)
            .ok_or_else(|| Failure::Stated(format!("`{}` is not a value for the hint `{}`", pair.value, pair.key)))?;
    }
    if hint.role.is_some() && hint.name.is_none() {
        hint.name = hint.label.take().map(Pattern::Exact);
    }
    if let Some((last, ms)) = primitives.last_mut().zip(unused.timeout_ms)
        && !limit::set(last, ms)
    {
        return Err(Failure::Stated(limit::NOT_KEPT.to_owned()));
    }
    Ok(())
}

fn set(hint: &mut Hint, Pair { key, value, quoted }: &Pair, context: &StepContext) -> Option<()> {
    let words = || Some(text(unescaped(value).as_ref().unwrap_or(value), context));
    match key.as_str() {
        "testid" => hint.test_id = words(),
        "role" => hint.role = Some(value.to_lowercase()).filter(|role| is_role(role)).map(Some)?,
        "name" => hint.name = regex(value).filter(|_| !quoted).or_else(|| words().map(Pattern::Exact)),
        "label" => hint.label = words(),
        "placeholder" => hint.placeholder = words(),
        "text" => hint.text = words(),
        "selector" | "css" | "xpath" => hint.selector = Some(value.clone()),
        "level" => hint.level = Some(value.parse().ok().filter(|level| (1..=6).contains(level))?),
        "exact" => hint.exact = Some(value.to_lowercase().parse().ok()?),
        "timeout" => hint.timeout_ms = Some(value.trim_end_matches("ms").parse().ok()?),
        // Every step waits for what it needs, so `wait` and `signal` have nothing to add.
        _ => {}
    }
    Some(())
}

/// Reads `/source/flags`.
pub fn regex(text: &str) -> Option<Pattern> {
    let (source, flags) = text.strip_prefix('/')?.rsplit_once('/')?;
    let valid = !source.is_empty() && flags.chars().all(|flag| "imsu".contains(flag));
    valid.then(|| Pattern::Regex { source: source.to_owned(), flags: flags.to_owned() })
}

fn is_role(role: &str) -> bool {
    const ROLES: &str = "alert alertdialog application article banner blockquote button caption cell checkbox code \
        columnheader combobox complementary contentinfo definition deletion dialog directory document emphasis feed \
        figure form generic grid gridcell group heading img insertion link list listbox listitem log main marquee math \
        menu menubar menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation \
        progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider \
        spinbutton status strong subscript superscript switch tab table tablist tabpanel term textbox time timer \
        toolbar tooltip tree treegrid treeitem";
    ROLES.split(' ').any(|known| known == role)
}
