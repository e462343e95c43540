//! From what the browser saw during a walk to the effect of each of its actions.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::Effect;
use super::request::{Kind, Sent, masked};
use crate::page::Values;
use crate::page::fingerprint::short_digest;
use crate::words::{fold, has_words, tokens};

/// A row's words are data, so only its coming or going is noted.
const ROW_CAME: &str = "+row";
pub(super) const ROW_WENT: &str = "-row";
/// For a text that only says that all went well, as it may after any control.
pub(super) const ASSURED: &str = "+done";
const ASSURANCES: &[&str] = &[
    "done",
    "ok",
    "success",
    "successful",
    "successfully",
    "saved",
    "updated",
    "complete",
    "completed",
    "finished",
    "thanks",
    "thank",
    "you",
    "all",
    "changes",
    "action",
    "operation",
];
const MOST_CHANGES: usize = 24;

/// One report of `runner/js/effects.cjs`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Seen {
    pub sent: Vec<Sent>,
    /// At the end of an action, and once more if the address has changed since.
    view: Option<View>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct View {
    from: String,
    to: String,
    /// It is another document, so all of it came.
    is_new: bool,
    changes: Vec<Change>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Change {
    came: bool,
    text: String,
    /// The tags of its element's parent and of its element.
    place: String,
    /// It came or went with a whole row.
    is_of_row: bool,
}

#[derive(Default)]
pub struct Notes {
    /// Each action's key and effect, in order.
    actions: Vec<(String, Effect)>,
    pub(super) typed: Vec<String>,
    /// The values that have not turned up yet, by the number of the action that entered them.
    unsent: BTreeMap<usize, String>,
    /// The requests that pages have sent by themselves.
    pub(super) routine: BTreeSet<String>,
}

impl Notes {
    /// The key of the next action, if it is this step. A flow's step may come several times.
    pub fn free_key(&self, key: &str) -> String {
        let is_free = |key: &String| self.actions.iter().all(|(taken, _)| taken != key);
        let numbered = (2..).map(|number| format!("{key} #{number}"));
        std::iter::once(key.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
    }

    /// The last action came to nothing, and is made again.
    pub fn forget_last(&mut self) {
        self.unsent.remove(&self.actions.len());
        self.actions.pop();
    }

    /// The step's sentence has been reworded.
    pub fn rename(&mut self, old: &str, new: &str) {
        self.actions.iter_mut().filter(|(key, _)| key == old).for_each(|(key, _)| new.clone_into(key));
    }

    /// `entered` is what the action types or chooses.
    pub fn begin(&mut self, key: &str, entered: Option<String>) {
        self.actions.push((self.free_key(key), Effect::default()));
        if let Some(value) = entered.map(|value| value.trim().to_owned()).filter(|value| !value.is_empty()) {
            self.typed.push(value.clone());
            self.unsent.insert(self.actions.len(), value);
        }
    }

    /// The number of the action at hand, counted from 1.
    pub fn step(&self) -> usize {
        self.actions.len()
    }

    pub fn effect(&self, step: usize) -> &Effect {
        &self.actions[step - 1].1
    }

    pub fn effects(&self) -> BTreeMap<String, Effect> {
        self.actions.iter().cloned().collect()
    }

    /// What has not turned up by now never will.
    pub fn forget_values(&mut self) {
        self.unsent.clear();
    }

    pub fn take(&mut self, seen: &Seen, values: &Values) {
        let step = self.step();
        let Some((_, effect)) = self.actions.last_mut() else { return };
        for sent in &seen.sent {
            let Some(write) = sent.write(values, &self.typed) else { continue };
            match sent.kind() {
                Kind::Background => self.routine.extend([write.request]),
                // Whether an earlier action's late request comes before the walk ends is a matter of timing.
                _ if sent.step != step => {}
                Kind::Own => effect.writes.extend([write]),
                Kind::Aside => effect.asides.extend([write.digest()]),
            }
        }
        if let Some(view) = &seen.view {
            let (from, to) = (address(&view.from, values), address(&view.to, values));
            let is_other_record = view.from.split(['?', '#']).next() != view.to.split(['?', '#']).next();
            (effect.leads, effect.changes) = Default::default();
            if from != to || is_other_record {
                effect.leads = to;
            } else if !view.is_new {
                let changes: BTreeSet<String> = view.changes.iter().map(|change| change.digest(values)).collect();
                effect.changes = changes.into_iter().take(MOST_CHANGES).collect();
            }
        }
        self.unsent.retain(|&step, value| {
            let carried = &mut self.actions[step - 1].1.carried;
            *carried = seen.places_of(value, values);
            carried.is_empty()
        });
    }
}

impl Seen {
    fn places_of(&self, value: &str, values: &Values) -> BTreeSet<String> {
        let value = fold(value);
        let mut places = BTreeSet::new();
        for sent in self.sent.iter().filter(|sent| sent.kind() == Kind::Own) {
            let holding = sent.fields.iter().filter(|(_, held)| fold(held) == value);
            places.extend(holding.map(|(name, _)| format!("{} ({})", sent.request(values), masked(name, values))));
        }
        if places.is_empty() {
            let came = self.view.iter().flat_map(|view| &view.changes).filter(|change| change.came);
            // A short value is part of many a text by chance.
            let holds = |text: String| text == value || value.len() > 3 && has_words(&text, &value);
            places.extend(
                came.filter(|change| holds(fold(&change.text))).map(|change| format!("the page ({})", change.place)),
            );
        }
        places
    }
}

impl Change {
    fn digest(&self, values: &Values) -> String {
        if self.is_of_row {
            return if self.came { ROW_CAME } else { ROW_WENT }.to_owned();
        }
        // Counts, times and ids differ from run to run.
        let text = fold(&values.redact(&self.text));
        if self.came && tokens(&text).iter().all(|word| ASSURANCES.contains(&word.as_str())) {
            return ASSURED.to_owned();
        }
        let words =
            text.split(' ').map(|word| if word.contains(|letter: char| letter.is_ascii_digit()) { "#" } else { word });
        format!("{}{}", if self.came { '+' } else { '-' }, short_digest(&words.collect::<Vec<_>>().join(" ")))
    }
}

/// The route, and a digest of the query. A short number there chooses something, and a long one is an id or a time.
fn address(url: &str, values: &Values) -> String {
    let redacted = values.redact(url);
    let pairs = redacted.split_once('?').map_or("", |(_, query)| query).split('&');
    let lasting = |pair: &str| match pair.split_once('=') {
        Some((name, value)) if name.to_lowercase().ends_with("id") && value.parse::<u64>().is_ok() => name.to_owned(),
        Some((name, value)) if value.len() > 2 && !value.contains('%') => format!("{name}={}", masked(value, values)),
        Some((name, value)) if value.len() > 2 => {
            format!("{name}={}", value.replace(|letter: char| letter.is_ascii_digit(), ""))
        }
        _ => pair.to_owned(),
    };
    match short_digest(&pairs.map(lasting).collect::<Vec<_>>().join("&")) {
        query if query.is_empty() => values.route(url),
        query => format!("{}?{query}", values.route(url)),
    }
}
