//! What the toolbar's buttons do to a recording.

use super::Recorder;
use super::event::{Sight, Spot, Wish};
use super::line::{Kind, Line};
use crate::grammar::{self, StepContext, say};
use crate::ir::{Primitive, Variable};

impl Recorder<'_> {
    pub(super) fn offer(&mut self, wish: Wish, spot: Option<Spot>, sight: Sight) {
        let Some(sight) = self.see(sight, spot) else { return };
        self.close();
        self.switch_to(sight.tab);
        let offers = match (wish, spot) {
            (Wish::Check, Some(spot)) => self.teller.checks_at(&sight, spot),
            (Wish::Keep, Some(spot)) => self.teller.values_at(&sight, spot),
            (Wish::Keep, None) => self.teller.all_values(&sight),
            (Wish::Check, None) => {
                let download =
                    |name: &String| say(&Primitive::ExpectDownload { file_name: Some(self.without_secret(name)) });
                let downloads =
                    self.downloads.iter().filter_map(download).map(|sentence| Line::new(Kind::Check, sentence));
                let path = self.path_of(sight.page.url.split('?').next().unwrap_or_default());
                downloads.chain(self.teller.all_checks(&sight, self.earlier.as_deref(), &path)).collect()
            }
        };
        let mut seen = std::collections::BTreeSet::new();
        self.offers = offers.into_iter().filter(|line| seen.insert(line.sentence.clone())).collect();
        match self.offers.first().cloned().filter(|_| spot.is_some()) {
            Some(first) => {
                self.add_wished(first);
                self.is_replaceable = true;
            }
            None if spot.is_none() => {}
            None if wish == Wish::Check => {
                self.note = "There is nothing to check there. Point at a text or a control.".into()
            }
            None => self.note = "No caption, column or heading says where that value is.".into(),
        }
    }

    /// One of the offers, or a check in the person's own words.
    pub(super) fn choose(&mut self, sentence: &str) {
        let offered = self.offers.iter().find(|line| line.sentence == sentence).cloned();
        let read = grammar::read(sentence, &StepContext::default());
        let line = match offered {
            Some(line) => line,
            None if self.teller.values.holds_secret(sentence, None) => {
                return self.note = "A step must not hold a secret.".into();
            }
            None if read.iter().all(Primitive::is_check) => {
                Line::new(Kind::Check, crate::words::single_spaced(sentence))
            }
            None => {
                return self.note =
                    r#"That is not read as a check. Quote what the page says: "Saved" is visible"#.into();
            }
        };
        self.close();
        if std::mem::take(&mut self.is_replaceable) {
            self.remove_last();
        }
        (self.offers, self.note) = Default::default();
        self.add_wished(line);
    }

    fn add_wished(&mut self, line: Line) {
        if let Kind::Keep(name, value) = &line.kind {
            let (values, variable) = (&mut self.teller.values, Variable::Kept(name.clone()));
            // A short number is too likely to turn up by chance.
            values.identities.extend((value.len() > 2).then(|| variable.clone()));
            values.known.insert(variable, value.clone());
        }
        self.lines().push(line);
    }

    fn remove_last(&mut self) -> Option<Line> {
        let line = self.lines().pop()?;
        if let Kind::Keep(name, _) = &line.kind {
            let (values, variable) = (&mut self.teller.values, Variable::Kept(name.clone()));
            values.identities.retain(|known| *known != variable);
            values.known.remove(&variable);
        }
        Some(line)
    }

    pub(super) fn undo(&mut self) {
        self.close();
        while self.lines().pop_if(|line| line.kind == Kind::Passing).is_some() {}
        match self.remove_last() {
            Some(line) if !matches!(line.kind, Kind::Check | Kind::Keep(..)) => {
                self.note = "The step is gone from the Journey, but not undone in the app.".into();
            }
            None if self.criteria.len() > 1 => drop(self.criteria.pop()),
            _ => {}
        }
    }

    pub(super) fn next_criterion(&mut self) {
        self.close();
        if !self.lines().iter().any(|line| line.kind == Kind::Check) {
            return self.note = "A criterion needs a check before the next one starts.".into();
        }
        self.criteria.push(Default::default());
    }
}
