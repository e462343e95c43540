//! A session in which a person acts, and `js/record/` reports it.

use std::sync::mpsc::{Receiver, Sender, TryRecvError};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Fault, Session};
use crate::runner::Scratch;

const SCRIPTS: [(&str, &str); 4] = [
    ("record.cjs", include_str!("../js/record/record.cjs")),
    ("toolbar.html", include_str!("../js/record/toolbar.html")),
    ("toolbar.js", include_str!("../js/record/toolbar.js")),
    ("gestures.js", include_str!("../js/page/gestures.js")),
];

/// A recording that has begun.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Begun {
    pub base_url: String,
    /// The number of the tab at hand.
    pub tab: usize,
}

impl Session<'_> {
    /// Opens the toolbar, and listens to every page.
    pub fn begin_recording(&mut self) -> Result<Begun, Fault> {
        let scratch = Scratch::new(self.context.root).map_err(|error| self.threw(error.message))?;
        for (name, text) in SCRIPTS {
            scratch.write(name, text).map_err(|error| self.threw(error.message))?;
        }
        let attribute = &self.opening.config.settings.selector_policy.test_id_attribute;
        self.send(json!({ "do": "record", "module": scratch.path().join("record.cjs"), "testIdAttribute": attribute }))
    }

    /// Passes each event on as JSON, and shows the toolbar what comes back, until nothing more can or the browser has
    /// gone. It does nothing else, so no event is still waiting when a window is closed.
    pub fn relay(&mut self, events: Sender<String>, shown: &Receiver<Value>) {
        loop {
            let show = match shown.try_recv() {
                Ok(first) => Some(shown.try_iter().last().unwrap_or(first)),
                Err(TryRecvError::Empty) => None,
                Err(TryRecvError::Disconnected) => return,
            };
            let Ok(batch) = self.send::<Vec<String>>(json!({ "do": "record", "show": show })) else { return };
            batch.into_iter().for_each(|event| drop(events.send(event)));
        }
    }

    /// The variables of the test, to which the Playwright config may have added.
    pub fn env(&self) -> &std::collections::BTreeMap<String, String> {
        &self.env
    }
}
