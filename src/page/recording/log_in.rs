//! The steps on a log-in form become `Log in`, once the app has let the person in.

use super::Recorder;
use super::event::{Act, Sight};
use super::gesture::Gesture;
use super::line::{Kind, Line};
use crate::page::access::{self, Stage};
use crate::page::{Family, Page};

/// What has been typed into a log-in form.
#[derive(Default)]
pub struct Attempt {
    name: Option<String>,
    password: Option<String>,
    /// The address of the form.
    url: String,
    /// The form has been sent since.
    is_sent: bool,
    /// It has let an actor with a TOTP secret in, whose flow enters the code too.
    awaits_code: bool,
}

fn forms(page: &Page) -> Vec<access::Form> {
    [access::forms(page, Stage::Asked), access::forms(page, Stage::Named)].concat()
}

impl Attempt {
    /// Returns whether these gestures belong to logging in.
    pub fn note(&mut self, run: &[Gesture]) -> bool {
        let Some(first) = run.first() else { return false };
        let (page, all) = (first.page(), forms(first.page()));
        let field = first.spot.field.map(|field| field.at);
        let typed = run.iter().rev().find_map(|gesture| gesture.typed.clone());
        let is_name = field.is_some() && all.iter().any(|form| form.name == field);
        let is_password = field.is_some() && all.iter().any(|form| form.password == field);
        let pressed = first.pressed().filter(|_| field.is_none());
        let sends = (is_name || is_password) && first.key() == Some("Enter")
            || first.act == Act::Press && pressed.is_some() && all.iter().any(|form| form.submit == pressed);
        match typed {
            Some(_) if is_name => (self.name, self.url) = (typed, page.url.clone()),
            Some(_) if is_password => self.password = typed,
            _ => {}
        }
        let is_aside = !all.is_empty()
            && (first.key().is_some()
                || pressed.is_none_or(|at| page[at].family() == Family::Toggle) && field.is_none());
        self.is_sent = sends || self.is_sent && is_aside;
        is_name || is_password || sends || is_aside || pressed.is_some_and(|at| access::ways_in(page).contains(&at))
    }

    /// Whether these gestures give the one-time code, or send it.
    pub fn takes_code(&mut self, run: &[Gesture]) -> bool {
        let is_code = |text: &String| (6..=8).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
        let holds_code = run.iter().any(|gesture| {
            gesture.typed.iter().chain(gesture.page().nodes.iter().map(|node| &node.value)).any(is_code)
        });
        self.awaits_code &= holds_code || run.is_empty();
        self.awaits_code
    }
}

impl Recorder<'_> {
    /// Whether the open gestures send a log-in form, and this page no longer asks for a password.
    pub(super) fn has_let_in(&mut self, now: &Sight) -> bool {
        self.login.note(&self.run);
        let is_asking = now.page.nodes.iter().any(|node| node.kind == "password" && !node.hidden);
        let is_given = self.login.is_sent && self.login.name.is_some() && self.login.password.is_some();
        is_given && !is_asking && now.frames.is_empty() && !now.page.text.is_empty()
    }

    /// The steps stay as they are if the credentials are no known actor's, or the form asked for more.
    pub(super) fn fold_login(&mut self, now: &Sight) {
        let Attempt { name: Some(name), password: Some(password), url, .. } = std::mem::take(&mut self.login) else {
            return;
        };
        let Some(actor) = self.cast.actor_with(&name, &password) else { return };
        let is_own = actor == self.cast.actor;
        self.teller.values.actor = self.cast.fields();
        self.teller.vault.password = self.teller.vault.password.take().or(is_own.then(|| password.clone()));
        let landing = self.path_of(&now.page.url);
        let lines = self.lines();
        let start = lines.iter().rposition(|line| !line.is_of_login).map_or(0, |at| at + 1);
        let has = |text: &String| lines[start..].iter().any(|line| line.kind == Kind::Entry(text.clone()));
        if !has(&name) || !has(&password) {
            return;
        }
        lines.truncate(start);
        // The flow leads wherever the app then does, and not back to a page that sent the person to the form.
        let goes_back = format!("Go to {landing}");
        let was_sent_away =
            landing != "/" && lines.last().is_some_and(|line| line.sentence == goes_back) && !url.ends_with(&landing);
        let way_back = was_sent_away.then(|| lines.pop()).flatten();
        lines
            .push(Line::new(Kind::Action, if is_own { "Log in".to_owned() } else { format!("Log in as \"{actor}\"") }));
        lines.extend(way_back);
        self.login.awaits_code = self.teller.values.actor.contains_key("TOTP_SECRET");
    }
}
