//! Pressing the log-out control, agreeing if the app asks, and finding a check that the way in is back.

use super::log_in::offers_log_in;
use super::{MOMENT, Miss, Scout, Shown, Tried, Walker};
use crate::compile::emit;
use crate::page::Page;
use crate::page::access::{self, Reader, Stage};

const ACCEPT: &str = "Accept the dialog";

impl Scout<'_> {
    pub(super) fn log_out(&mut self) -> Tried<()> {
        self.follow_lead()?;
        let page = self.look_until(MOMENT, |page| access::way_out(page).is_some());
        let absent = format!("there is no log-out control on {}, or in a menu there", self.summary(&page));
        let shown = self.show(page, Reader::Actor, access::way_out).ok_or_else(|| self.not_found(absent))?;
        if let Some(menu) = &shown.menu {
            if !menu.phrase.is_general {
                let cause = format!("it is behind {}, which may be this actor's own name", menu.phrase.words);
                let remedy = format!("if it is, set {} to it, and likewise for each actor, or ", self.variable("NAME"));
                return Err(self.not_found_or(cause, &remedy));
            }
            self.steps.push(menu.sentence.clone());
        }
        let before = &shown.page;
        let click = format!("Click {}", self.words(before, shown.at, "log-out link", Reader::Actor)?);
        if let Err(miss) = self.take(click.clone()) {
            // The browser's own question is dismissed, and fails a step that does not wait for it.
            let page = self.look();
            if self.show(page, Reader::Actor, access::way_out).is_none() || self.attempt(&[&click, ACCEPT]).is_err() {
                return Err(miss);
            }
            self.steps.extend([click.clone(), ACCEPT.to_owned()]);
        }
        let page = self.look_until(MOMENT, |page| offers_log_in(page) || access::confirmation(before, page).is_some());
        if let Some(at) = access::confirmation(before, &page) {
            self.take(format!("Click {}", self.words(&page, at, "confirmation button", Reader::Anyone)?))?;
        }
        if self.expect_way_in(before)? {
            return Ok(());
        }
        // The page that bids farewell may lead nowhere.
        self.take("Go to /".to_owned())?;
        if self.expect_way_in(before)? {
            return Ok(());
        }
        let page = self.look();
        Err(self.not_found(format!("after `{click}`, {} has no log-in form or link", self.summary(&page))))
    }

    /// Logs in as the Journey does.
    fn follow_lead(&mut self) -> Tried<()> {
        let program = emit::lower(&self.errand.lead, self.job.catalog);
        let mut walker = Walker::new(self.job, &self.errand.lead);
        let result =
            program.main.groups.iter().try_for_each(|group| walker.perform(&mut self.session, &group.operations));
        self.session.act_as(&self.errand.actor);
        result.map_err(|remark| Box::new(Miss { remark: *remark, is_of_errand: true }))
    }

    /// Returns whether there is one that the logged-in actor did not see. A link is likelier than the form to be on
    /// whichever page logging out leaves.
    fn expect_way_in(&mut self, before: &Page) -> Tried<bool> {
        let way_in = |page: &Page| {
            let fields = access::forms(page, Stage::Unasked).into_iter().map(|form| form.last_field());
            let mut all = access::ways_in(page).into_iter().chain(fields);
            all.find(|&at| access::is_new(std::slice::from_ref(before), &page[at]) && access::way_out(page).is_none())
        };
        let page = self.look_until(MOMENT * 2, |page| way_in(page).is_some());
        let Some(shown) = self.show(page, Reader::Anyone, way_in) else { return Ok(false) };
        let Shown { page, at, .. } = &shown;
        let description = if page[*at].editable { "log-in field" } else { "log-in link" };
        self.expect(&shown, description, Reader::Anyone).map(|()| true)
    }
}
