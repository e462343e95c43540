//! What a person does in a browser, as the steps of a Journey.
//!
//! A gesture is worded by what it did, which only a later look at the page shows. So the latest ones stay open, and are
//! worded again at each look, until the person turns to something else.

mod cast;
mod commands;
mod event;
mod field;
mod gesture;
mod line;
mod log_in;
mod teller;
mod vault;
mod wishes;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
pub use cast::Cast;
pub use event::Event;
use event::{Act, Arrival, File, Sight, Spot};
use gesture::Gesture;
use line::{Kind, Line};
use serde::Serialize;
use teller::Teller;

use super::Values;
use crate::grammar::say;
use crate::ir::{Primitive, Text};

/// What has been recorded so far. It holds no secret.
#[derive(Clone, Default, PartialEq, Eq, Serialize)]
pub struct Recording {
    pub title: String,
    pub actor: String,
    pub criteria: Vec<RecordedCriterion>,
    /// The sentences to choose from.
    pub offers: Vec<String>,
    /// A word to the person about what they have just done.
    pub note: String,
    /// The files that were uploaded, by their paths from the Journey's folder.
    #[serde(skip)]
    pub files: Vec<(String, Arc<[u8]>)>,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RecordedCriterion {
    pub title: String,
    pub steps: Vec<String>,
    pub has_check: bool,
    /// No step of it lacks its words.
    pub is_worded: bool,
}

impl Recording {
    /// Before the person has done anything.
    pub fn opening(title: &str, actor: &str, steps: &[String]) -> Self {
        let criteria =
            vec![RecordedCriterion { steps: steps.to_vec(), is_worded: true, ..RecordedCriterion::default() }];
        Self { title: title.to_owned(), actor: actor.to_owned(), criteria, ..Self::default() }
    }
}

pub struct Setting<'a> {
    pub values: Values,
    pub aliases: &'a BTreeMap<String, Vec<String>>,
    pub cast: Cast,
    pub base_url: String,
    /// Where uploaded files go, from the Journey's folder.
    pub files_folder: String,
    pub title: String,
    /// The steps that have run already, and belong to the recording.
    pub opening: Vec<String>,
    pub tab: usize,
}

pub struct Recorder<'a> {
    teller: Teller<'a>,
    cast: Cast,
    base_url: String,
    files_folder: String,
    files: Vec<(String, Arc<[u8]>)>,
    title: String,
    /// The titles and the steps of the criteria. There is always one.
    criteria: Vec<(String, Vec<Line>)>,
    run: Vec<Gesture>,
    /// The steps of `run`, as far as they can be told.
    open: Vec<Line>,
    /// The page before the last gesture.
    earlier: Option<Rc<Sight>>,
    login: log_in::Attempt,
    tab: usize,
    downloads: Vec<String>,
    offers: Vec<Line>,
    /// The last step is the first of the offers, and gives way to any other.
    is_replaceable: bool,
    note: String,
}

impl<'a> Recorder<'a> {
    pub fn new(setting: Setting<'a>) -> Self {
        let Setting { mut values, aliases, cast, base_url, files_folder, title, opening, tab } = setting;
        values.keep_log_in_legible();
        let vault = vault::Vault::new(values.secrets.clone());
        let opening = opening.into_iter().map(|sentence| Line::new(Kind::Action, sentence)).collect();
        Self {
            teller: Teller { values, aliases, vault, typed: Vec::new() },
            cast,
            base_url,
            files_folder,
            files: Vec::new(),
            title,
            criteria: vec![(String::new(), opening)],
            run: Vec::new(),
            open: Vec::new(),
            earlier: None,
            login: Default::default(),
            tab,
            downloads: Vec::new(),
            offers: Vec::new(),
            is_replaceable: false,
            note: String::new(),
        }
    }

    pub fn hear(&mut self, event: Event) {
        if !matches!(event, Event::Rest { .. } | Event::Chose { .. } | Event::Downloaded { .. } | Event::Titled { .. })
        {
            (self.offers, self.note, self.is_replaceable) = Default::default();
        }
        match event {
            Event::Gesture { act, spot, sight } => self.begin(act, spot, sight),
            Event::Typed { text, is_secret } => {
                if let Some(gesture) = self.run.iter_mut().rfind(|gesture| gesture.act == Act::Type) {
                    (gesture.typed, gesture.is_secret) = (Some(text), is_secret);
                }
            }
            Event::Doubled => self.double(),
            Event::Dragged { to } => self.run.last_mut().into_iter().for_each(|last| last.act = Act::DragTo(to)),
            Event::Rest { sight } => drop(self.see(sight, None)),
            Event::Dialog { accepted: false, .. } => self.add_step(&Primitive::DismissDialog),
            Event::Dialog { text, .. } => {
                self.add_step(&Primitive::AcceptDialog { prompt_text: text.map(|text| self.without_secret(&text)) });
            }
            Event::Arrived { how, url, tab } => self.arrive(how, &url, tab),
            Event::Downloaded { name } => self.downloads.push(name),
            Event::Asked { wish, spot, sight } => self.offer(wish, spot, sight),
            Event::Chose { sentence } => self.choose(&sentence),
            Event::Cancelled => {}
            Event::Undone => self.undo(),
            Event::Titled { journey, criterion } => {
                let (last, secrets) = (self.criteria.len() - 1, &self.teller.values.secrets);
                (self.title, self.criteria[last].0) = (secrets.scrub(&journey), secrets.scrub(&criterion));
            }
            Event::NextCriterion => self.next_criterion(),
            Event::Finished => self.close(),
            Event::Unreadable => self.add_unreadable(),
        }
    }

    /// The variables that the Journey needs and the environment lacks, with the values that were typed.
    pub fn variables(&self) -> BTreeMap<String, String> {
        let own = self.cast.fields();
        let lacking =
            self.secret_fields().into_iter().filter(|(field, _)| !own.contains_key(&Values::variable_name(field)));
        self.cast
            .learnt
            .clone()
            .into_iter()
            .chain(lacking.map(|(field, secret)| (self.cast.variable(&field), secret)))
            .collect()
    }

    pub fn recording(&mut self) -> Recording {
        self.open = self.teller.tell(&self.run);
        let (fields, last) = (self.secret_fields(), self.criteria.len() - 1);
        let criterion = |(at, (title, own)): (usize, &(String, Vec<Line>))| {
            let lines = needed(own.iter().chain(self.open.iter().filter(|_| at == last)).collect());
            RecordedCriterion {
                title: title.clone(),
                steps: lines.iter().map(|line| self.teller.vault.with_names(&line.sentence, &fields)).collect(),
                has_check: lines.iter().any(|line| line.kind == Kind::Check),
                is_worded: lines.iter().all(|line| line.kind != Kind::Unnamed),
            }
        };
        let is_unnamed = self.open.last().is_some_and(|line| line.kind == Kind::Unnamed);
        let unnamed = "No words name just that element. Undo the step, or mend it in the file afterwards.";
        Recording {
            title: self.title.clone(),
            actor: self.cast.actor.clone(),
            criteria: self.criteria.iter().enumerate().map(criterion).collect(),
            offers: self.offers.iter().map(|line| line.sentence.clone()).collect(),
            note: if is_unnamed { unnamed.to_owned() } else { self.note.clone() },
            files: self.files.clone(),
        }
    }

    fn secret_fields(&self) -> Vec<(String, String)> {
        let lines = self.criteria.iter().flat_map(|(_, lines)| lines).chain(&self.open);
        let vault = &self.teller.vault;
        vault.fields(&vault.used_in(lines.map(|line| line.sentence.as_str())), &self.cast.fields())
    }

    fn lines(&mut self) -> &mut Vec<Line> {
        let last = self.criteria.len() - 1;
        &mut self.criteria[last].1
    }

    /// Takes in a look at the page, which shows what the last gesture did.
    fn see(&mut self, sight: Sight, spot: Option<Spot>) -> Option<Rc<Sight>> {
        // A page may show a password while it is still being typed.
        let typing = self.run.iter().filter(|one| one.is_secret).filter_map(|one| one.typed.as_deref());
        let values = &self.teller.values;
        let wary = typing.clone().next().map(|_| Values { secrets: values.secrets.and(typing), ..values.clone() });
        let sight = Rc::new(sight.opened(wary.as_ref().unwrap_or(values), spot)?);
        match self.run.last_mut() {
            Some(last) if last.sight.document == sight.document => last.after = Some(sight.clone()),
            Some(last) => last.has_left |= (&last.sight.frames, last.sight.tab) == (&sight.frames, sight.tab),
            None => {}
        }
        if self.has_let_in(&sight) {
            self.close();
            self.fold_login(&sight);
        }
        Some(sight)
    }

    fn begin(&mut self, act: Act, spot: Spot, sight: Sight) {
        let Some(sight) = self.see(sight, Some(spot)) else { return self.add_unreadable() };
        let gesture = Gesture { act, spot, sight, after: None, has_left: false, typed: None, is_secret: false };
        if let Act::Upload(files) = &gesture.act {
            return self.upload(&gesture, files);
        }
        let may_be_double = self.run.last().is_some_and(|last| {
            last.act == Act::Press
                && last.sight.ids[last.spot.at] == gesture.sight.ids[spot.at]
                && gesture.act == Act::Press
        });
        if !self.run.is_empty() && !may_be_double && !field::continues(&self.run, &gesture) {
            self.close();
        }
        self.switch_to(gesture.sight.tab);
        if !gesture.key().is_some_and(|key| key.ends_with("Tab")) {
            (self.earlier, self.downloads) = (Some(gesture.sight.clone()), Vec::new());
        }
        self.run.push(gesture);
    }

    fn double(&mut self) {
        if let [.., first, second] = &mut self.run[..]
            && first.act == Act::Press
            && first.spot.field.is_none()
        {
            (first.act, first.after) = (Act::DoublePress, second.after.take());
            self.run.pop();
        }
    }

    /// Words the open gestures for good.
    fn close(&mut self) {
        let run = std::mem::take(&mut self.run);
        self.open.clear();
        let is_of_login = self.login.note(&run);
        if self.login.takes_code(&run) {
            return;
        }
        let told = self.teller.tell(&run);
        self.lines().extend(told.into_iter().map(|line| Line { is_of_login, ..line }));
        for gesture in &run {
            let is_secret = gesture.field_subject().and_then(|field| self.teller.vault.variable_for(gesture, &field));
            match gesture.typed.clone() {
                Some(secret) if is_secret.is_some() => self.guard(&secret),
                text => self.teller.typed.extend(text),
            }
        }
    }

    /// From here on a page never shows it to us. An earlier step may have typed it into the wrong field.
    fn guard(&mut self, secret: &str) {
        let Teller { values, vault, .. } = &mut self.teller;
        values.secrets = values.secrets.and([secret]);
        vault.known = values.secrets.clone();
        let is_word = vault.known.short_words().split(' ').any(|word| word == secret);
        for line in self.criteria.iter_mut().flat_map(|(_, lines)| lines).filter(|_| !is_word) {
            let is_typed =
                matches!(&line.kind, Kind::Entry(text) if text.contains(secret) && !vault.is_in(&line.sentence));
            if is_typed && secret.len() > 3 {
                line.sentence = line.sentence.replacen(secret, &vault.stand_in_for(secret), 1);
            }
        }
    }

    fn without_secret(&self, text: &str) -> Text {
        match self.teller.values.holds_secret(text, None) {
            true => Text::parse(&self.teller.vault.stand_in_for(text)),
            false => self.teller.values.mask(text, None),
        }
    }

    fn add_step(&mut self, step: &Primitive) {
        self.close();
        let line = say(step).map_or_else(|| Line::unnamed("the browser"), |sentence| Line::new(Kind::Action, sentence));
        self.lines().push(line);
    }

    fn add_unreadable(&mut self) {
        self.close();
        self.lines().push(Line::unnamed("a page that could not be read"));
    }

    fn switch_to(&mut self, tab: usize) {
        match std::mem::replace(&mut self.tab, tab) {
            left if left == tab => {}
            _ if tab == 0 => self.add_step(&Primitive::SwitchToFirstTab),
            left if left < tab => self.add_step(&Primitive::SwitchToNewTab),
            _ => self.add_step(&Primitive::CloseTab),
        }
    }

    /// From the base URL, where it lies under that. A part that holds a secret is left out.
    fn path_of(&self, url: &str) -> String {
        let under = url
            .strip_prefix(self.base_url.trim_end_matches('/'))
            .filter(|rest| rest.is_empty() || rest.starts_with(['/', '?', '#']));
        let path = under.map_or(url.to_owned(), |rest| format!("/{}", rest.strip_prefix('/').unwrap_or(rest)));
        let holds_secret = |text: &str| {
            self.teller.values.holds_secret(text, Some(&Text::literal(&self.teller.vault.known.short_words())))
        };
        if holds_secret(&path) { self.teller.values.route(&path) } else { path }
    }

    fn arrive(&mut self, how: Arrival, url: &str, tab: usize) {
        self.switch_to(tab);
        self.add_step(&match how {
            Arrival::Address => Primitive::Goto { url: self.teller.values.mask(&self.path_of(url), None) },
            Arrival::Reload => Primitive::Reload,
            Arrival::Back => Primitive::GoBack,
            Arrival::Forward => Primitive::GoForward,
        });
    }

    fn upload(&mut self, gesture: &Gesture, files: &[File]) {
        let opener = self.run.pop_if(|last| last.act == Act::Press);
        self.close();
        let mut paths = Vec::new();
        for File { name, content } in files {
            let name: String = name
                .chars()
                .map(|letter| if r#"/\:*?"<>|"#.contains(letter) || letter.is_control() { '_' } else { letter })
                .collect();
            let bytes: Option<Arc<[u8]>> =
                content.as_ref().and_then(|text| BASE64_STANDARD.decode(text).ok()).map(Into::into);
            let is_free =
                |path: &String| self.files.iter().all(|(known, held)| known != path || Some(held) == bytes.as_ref());
            let numbered = (2..).map(|number| format!("{}/{number}/{name}", self.files_folder));
            let path = std::iter::once(format!("{}/{name}", self.files_folder))
                .chain(numbered)
                .find(is_free)
                .unwrap_or_default();
            match bytes.filter(|_| !name.trim_matches('.').is_empty()) {
                Some(bytes) => self.files.push((path.clone(), bytes)),
                None => self.note = format!("{name} is too large to copy. Put it at {path}, beside the Journey."),
            }
            paths.push(path);
        }
        let line = self.teller.upload(gesture, opener.as_ref(), &paths);
        self.lines().push(line);
    }
}

/// Without the steps that only move the focus to what the next one names anyway.
fn needed(lines: Vec<&Line>) -> Vec<&Line> {
    let is_needed = |at: usize| {
        let next = lines[at..].iter().find(|line| line.kind != Kind::Passing);
        lines[at].kind != Kind::Passing || next.is_some_and(|next| matches!(next.kind, Kind::Check | Kind::Key))
    };
    (0..lines.len()).filter(|&at| is_needed(at)).map(|at| lines[at]).collect()
}

#[test]
fn a_damaged_report_blocks_the_journey_unless_it_is_only_a_look() {
    let is_worded_after = |json: &str| {
        let cast = Cast { actor: "user".into(), is_open: false, env: BTreeMap::new(), learnt: BTreeMap::new() };
        let (values, aliases, base_url, files_folder, title, opening) = Default::default();
        let mut recorder =
            Recorder::new(Setting { values, aliases: &aliases, cast, base_url, files_folder, title, opening, tab: 0 });
        recorder.hear(Event::parse(json));
        recorder.recording().criteria[0].is_worded
    };
    assert!(!is_worded_after(r#"{"kind":"gesture","act":"press","spot":{"at":-1},"sight":{}}"#));
    assert!(is_worded_after(r#"{"kind":"rest","sight":{"on":[-1]}}"#));
}
