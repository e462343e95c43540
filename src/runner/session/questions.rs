//! What a page can be asked. No question writes to the app.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{Fault, Session};
use crate::catalog::witness::{Place, Witness};
use crate::catalog::{Catalog, Element};
use crate::compile::emit::check;
use crate::compile::emit::statement::revealing;
use crate::compile::emit::value::{self, Context};
use crate::ir::{Locator, Segment, Step, Text};
use crate::page::Page;
use crate::page::effect::Seen;
use crate::page::sighting::Look;
use crate::ts;

pub struct Questions<'s, 'a>(pub(super) &'s mut Session<'a>);

impl Questions<'_, '_> {
    /// Waits for the page to rest, and returns why it had to. Unless `thorough`, one quiet look is enough.
    pub fn settle(self, thorough: bool) -> Result<String, Fault> {
        self.0.send(json!({ "do": "settle", "thorough": thorough }))
    }

    /// Whether the page has loaded another document since it was last listed.
    pub fn has_left_document(self) -> Result<bool, Fault> {
        self.0.send(json!({ "do": "hasLeftDocument" }))
    }

    /// Lists the document that `place` leads into, or the page's own, with its secrets hidden.
    pub fn list(self, place: &Locator) -> Result<Page, Fault> {
        let root = root_of(place);
        let attribute = &self.0.opening.config.settings.selector_policy.test_id_attribute;
        let listing: String = self.0.send(json!({ "do": "observe", "root": root, "testIdAttribute": attribute }))?;
        let mut page = Page::parse(&listing).map_err(|error| self.0.threw(error))?;
        if self.0.values.secrets.are_in(listing.as_bytes()) {
            self.0.values.hide_secrets(&mut page);
        }
        Ok(page)
    }

    pub(super) fn value<T: DeserializeOwned>(self, of: &ts::Expr) -> Result<T, Fault> {
        self.0.send(json!({ "do": "value", "code": ts::print_expr(of) }))
    }

    /// Whether the page has just one value in this place.
    pub fn has_value(self, place: &Place) -> Result<bool, Fault> {
        let (key, Some(words)) = place.parts() else { return Ok(false) };
        let wanted = ts::Expr::object([(key, value::text(words, Context::Test)), ("timeout", ts::Expr::word(1))]);
        held(self.0.run(&[ts::Expr::word("figures").method("read", [value::page(), wanted]).await_stmt()]))
    }

    /// How the page writes the day, if it shows it.
    pub fn spelling(self, day: &Text) -> Result<String, Fault> {
        self.0.send::<String>(json!({ "do": "settle", "thorough": true }))?;
        match self.value(&ts::Expr::word("days").method("spelling", [value::page(), value::text(day, Context::Test)])) {
            Err(Fault::Threw(_)) => Ok(String::new()),
            other => other,
        }
    }

    /// A PNG in which secrets are covered, as in the evidence of a failed test. A page that hangs gives none.
    pub fn screenshot(self) -> Option<Vec<u8>> {
        BASE64_STANDARD.decode(self.0.send::<String>(json!({ "do": "screenshot" })).ok()?).ok()
    }

    /// The elements of the last listing that the locator finds. `None` is one that the listing lacks.
    pub fn find(self, locator: &Locator) -> Result<Vec<Option<usize>>, Fault> {
        Ok(self.match_until(std::slice::from_ref(locator), None)?.concat())
    }

    /// Which of the locators is the first that Playwright resolves to exactly the `wanted` elements.
    pub fn confirm(self, locators: &[Locator], wanted: &[usize]) -> Result<Option<usize>, Fault> {
        let all: Vec<_> = wanted.iter().copied().map(Some).collect();
        Ok(self.match_until(locators, Some(wanted))?.iter().position(|found| *found == all))
    }

    fn match_until(self, locators: &[Locator], wanted: Option<&[usize]>) -> Result<Vec<Vec<Option<usize>>>, Fault> {
        let codes: Vec<String> = locators.iter().map(code_of).collect();
        self.0.send(json!({ "do": "match", "locators": codes, "wanted": wanted }))
    }

    /// Marks the page as it is before an action, and returns the requests that were not yet reported.
    pub fn begin_action(self) -> Result<Seen, Fault> {
        self.0.send(json!({ "do": "beginAction", "guarded": self.0.guard.is_some() }))
    }

    /// Lets the page settle, and returns what has happened since the action began.
    pub fn end_action(self, thorough: bool) -> Result<Seen, Fault> {
        self.0.send(json!({ "do": "endAction", "thorough": thorough }))
    }

    /// Only the first `kept` actions count, and nothing that has happened since the last one ended.
    pub fn forget_actions(self, kept: usize) -> Result<(), Fault> {
        self.0.send(json!({ "do": "forgetActions", "kept": kept }))
    }

    /// Whether the browser still has a page.
    pub fn has_page(self) -> bool {
        self.0.send(json!({ "do": "hasPage" })).unwrap_or(false)
    }

    /// From now on a person's click in a visible browser only points, and does not reach the app. Returns what they have
    /// clicked since the last call, in the last listing of `place`. If that lacks it, it is negative.
    pub fn pointed(self, place: &Locator) -> Result<Option<i64>, Fault> {
        self.0.send(json!({ "do": "point", "root": root_of(place), "points": true }))
    }

    pub fn end_pointing(self) -> Result<(), Fault> {
        self.0.send::<Option<i64>>(json!({ "do": "point", "root": null, "points": false })).map(drop)
    }

    /// Waits for the timers of a few seconds that the page has set.
    pub fn outwait_timers(self) -> Result<(), Fault> {
        self.0.run(&[ts::Expr::word("waits").method("atRest", [value::page()]).await_stmt()])
    }

    /// Moves the pointer there, so that the next listing has what that shows.
    pub fn hover(self, place: &Locator) -> Result<(), Fault> {
        self.0.run(&[value::locator(place, Context::Test).method("hover", []).await_stmt()])
    }

    /// Clicks what should only open a menu. Returns whether it did no more; a write or a navigation is stopped.
    pub fn open_safely(self, opener: &Locator) -> Result<bool, Fault> {
        let brief = ts::Expr::Object(vec![("timeout".to_owned(), ts::Expr::word(2_000))]);
        let click = value::locator(opener, Context::Test).method("click", [brief]).awaited();
        self.0.send(json!({ "do": "openSafely", "code": ts::print_expr(&click) + ";" }))
    }

    /// Scrolls through the lists that draw only some of their rows, and returns whether that has brought it.
    pub fn scroll_to(self, wanted: &Locator) -> Result<bool, Fault> {
        let call = ts::Expr::word("longList").method("scrollTo", [value::locator(wanted, Context::Test)]);
        Ok(held(self.0.run(&[call.await_stmt()]))? && !self.find(wanted)?.is_empty())
    }

    /// Whether the page has such a list.
    pub fn has_long_list(self) -> Result<bool, Fault> {
        self.0.send(json!({ "do": "hasLongList" }))
    }

    /// Opens what holds a bound element, as its step would.
    pub fn reveal(self, element: &Element) -> Result<(), Fault> {
        let own = value::locator(&element.locator, Context::Test);
        self.0.run(&revealing(element, own, Context::Test))
    }

    pub fn press_escape(self) -> Result<(), Fault> {
        self.0.run(&[value::page().member("keyboard").method("press", [ts::Expr::str("Escape")]).await_stmt()])
    }

    /// Where the words can be seen in `place`, or on the page. With no words, where any notice can.
    pub fn sightings(self, place: Option<&Locator>, words: Option<&Text>, witness: &Witness) -> Result<Look, Fault> {
        let words = words.map_or(ts::Expr::word("null"), |text| value::text(text, Context::Test));
        let look = check::look(place.map(|place| value::locator(place, Context::Test)), words, witness);
        self.0.send(json!({ "do": "sightings", "code": ts::print_expr(&look) }))
    }

    /// Evaluates a check once, while what the last [`Self::sightings`] found fit is hidden.
    pub fn holds_without_witnesses(self, owner: &str, check: &Step, catalog: &Catalog) -> Result<bool, Fault> {
        let statements = self.0.action(owner, check, Some(1), catalog);
        let hidden: usize = self.0.send(json!({ "do": "hideWitnesses", "hides": true }))?;
        let result = if hidden > 0 { self.0.run(&statements) } else { return Ok(false) };
        self.0.send::<usize>(json!({ "do": "hideWitnesses", "hides": false }))?;
        held(result)
    }

    /// Whether a check holds that is no step of the Journey.
    pub fn holds(self, owner: &str, check: &Step, catalog: &Catalog) -> Result<bool, Fault> {
        let statements = self.0.action(owner, check, crate::grammar::stated_timeout(check), catalog);
        held(self.0.run(&statements))
    }
}

fn held(result: Result<(), Fault>) -> Result<bool, Fault> {
    match result {
        Err(Fault::Threw(_)) => Ok(false),
        other => other.map(|()| true),
    }
}

fn root_of(place: &Locator) -> Option<String> {
    Some(frame_of(place)).filter(|frame| !frame.0.is_empty()).as_ref().map(code_of)
}

pub fn code_of(locator: &Locator) -> String {
    ts::print_expr(&value::locator(locator, Context::Test))
}

/// The part of a locator that leads into a frame.
pub fn frame_of(locator: &Locator) -> Locator {
    let length = locator.0.iter().rposition(|segment| *segment == Segment::ContentFrame).map_or(0, |at| at + 1);
    Locator(locator.0[..length].to_vec())
}
