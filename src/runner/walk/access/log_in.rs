//! Reaching the log-in form, sending it once, and finding a check that only a logged-in actor passes.

use super::{MOMENT, Miss, Scout, Tried, is_visible, shortened};
use crate::page::Page;
use crate::page::access::{self, Form, Reader, Stage};
use crate::page::find::describe;
use crate::source::code;
use crate::words::lexicon::{LOG_IN, is_among};
use crate::words::{capitalized, tokens};

/// A link may lead to a choice of ways, and only that to the form.
const MOST_LINKS: usize = 2;
const HOME: &str = "/";
const ANY_PASSWORD: &str = "the password field (selector=\"input[type='password']\")";

impl Scout<'_> {
    pub(super) fn log_in(&mut self) -> Tried<()> {
        self.session.act_as(&self.errand.actor);
        let is_set = |field: &str| self.session.values.actor.get(field).is_some_and(|value| !value.is_empty());
        let missing = [("USERNAME", is_set("USERNAME") || is_set("EMAIL")), ("PASSWORD", is_set("PASSWORD"))];
        if let Some((field, _)) = missing.iter().find(|(_, is_set)| !is_set) {
            return Err(self.unset(field));
        }
        // Every page that is seen before logging in, the form's last.
        let mut earlier = Vec::new();
        let (mut page, mut form) = self.reach_form(&mut earlier)?;
        if form.password.is_none() {
            self.send(&page, &form)?;
            earlier.push(page);
            page = self.look_until(self.patience(), |page| asks_password(page) || complains(&earlier, page));
            form = self.only_form(&page, Stage::Named)?.ok_or_else(|| self.refused(&earlier, &page))?;
        }
        let words = self.send(&page, &form)?;
        // A check of absence cannot go by the text beside a field, and would hold for nothing.
        let field = &page[form.last_field()];
        let password = if field.label.is_empty() && field.placeholder.is_empty() { ANY_PASSWORD } else { &words };
        earlier.push(page);
        let page = self.look_until(self.patience(), |page| !asks_password(page) || complains(&earlier, page));
        if asks_password(&page) || page.nodes.is_empty() {
            return Err(self.refused(&earlier, &page));
        }
        let page = self.send_code(page, &mut earlier)?;
        if !page.nodes.iter().any(|node| node.kind == "password" && !node.hidden) {
            self.take(format!("{} is not visible", capitalized(password)))?;
        }
        self.prove(&earlier)
    }

    /// For an actor with a TOTP secret, if the page asks for a code and nothing else. Returns the page after that.
    fn send_code(&mut self, page: Page, earlier: &mut Vec<Page>) -> Tried<Page> {
        if !self.session.values.actor.contains_key("TOTP_SECRET") {
            return Ok(page);
        }
        let page = self.look_until(MOMENT, |page| code_field(page).is_some());
        let Some(field) = code_field(&page) else { return Ok(page) };
        let words = self.words(&page, field, "code field", Reader::Anyone)?;
        self.take(format!("Enter the one-time code in {words}"))?;
        // A form may send itself with the last digit.
        if code_field(&self.look()).is_some() {
            self.take(format!("Press Enter in {words}"))?;
        }
        earlier.push(page);
        let page = self.look_until(self.patience(), |page| code_field(page).is_none() || complains(earlier, page));
        if code_field(&page).is_some() { Err(self.refused(earlier, &page)) } else { Ok(page) }
    }

    /// Leaves the steps that lead to it in the flow.
    fn reach_form(&mut self, earlier: &mut Vec<Page>) -> Tried<(Page, Form)> {
        let errand = self.errand;
        let is_log_in = |name: &str| LOG_IN.contains(&tokens(name).concat().as_str());
        let declared = self.job.config.journeys.pages.iter().filter(|(name, _)| is_log_in(name));
        let known = declared.map(|(_, address)| address.as_str()).chain([HOME]);
        let others = known.chain(errand.addresses.iter().map(String::as_str)).map(|address| (address, MOST_LINKS));
        // A link on the page at hand counts only later, since a flow that all share had better start at home.
        let mut starts: Vec<(&str, usize)> = Vec::new();
        for start in errand.at_hand.iter().map(|address| (address.as_str(), 0)).chain(others) {
            starts.extend((!starts.contains(&start)).then_some(start));
        }
        let (mut seen, mut unopened) = (Vec::<String>::new(), None);
        for (address, most_links) in starts {
            // The base URL may be no page at all, with the app further down.
            let Ok(mut page) = self.start_at(address).map_err(|miss| unopened = Some(miss)) else { continue };
            for links in 0..=most_links {
                let stage = if links == 0 { Stage::Unasked } else { Stage::Asked };
                if let Some(form) = self.only_form(&page, stage)? {
                    return if links == 0 { self.generalise(address, page, form) } else { Ok((page, form)) };
                }
                seen.extend(Some(self.summary(&page)).filter(|summary| !seen.contains(summary)));
                earlier.push(page.clone());
                if links == most_links || !self.follow_link(page)? {
                    break;
                }
                page = self.look_until(MOMENT * 2, |page| !access::forms(page, Stage::Asked).is_empty());
            }
        }
        if let Some(miss) = unopened.filter(|_| seen.is_empty()) {
            return Err(miss);
        }
        self.steps.clear();
        let cause = format!("there is no log-in form on {}, or behind a link there", seen.join(" or "));
        Err(self.not_found_or(cause, "put `Go to` and the form's path before this step, or "))
    }

    fn start_at(&mut self, address: &str) -> Tried<Page> {
        self.steps.clear();
        self.take(format!("Go to {address}"))?;
        Ok(self.look_until(MOMENT, offers_log_in))
    }

    /// A page that only sent us on to the form is one Journey's, and every other would end there after logging in.
    fn generalise(&mut self, address: &str, page: Page, form: Form) -> Tried<(Page, Form)> {
        let bare = |page: &Page| page.url.split('?').next().unwrap_or_default().to_owned();
        let (found_at, is_deep) = (bare(&page), address.split('/').filter(|part| !part.is_empty()).count() > 1);
        if address == HOME || page.url.ends_with(address) && !page.url.contains('?') || address.contains('?') {
            return Ok((page, form));
        }
        let own = access::split_origin(&found_at).map(|(_, path)| path).filter(|_| is_deep);
        for other in [HOME].into_iter().chain(own).chain([address]) {
            let Ok(page) = self.start_at(other) else { continue };
            if let Some(form) =
                self.only_form(&page, Stage::Unasked)?.filter(|_| bare(&page) == found_at || other == address)
            {
                return Ok((page, form));
            }
        }
        Err(self.not_found(format!("{address} showed a log-in form only once")))
    }

    fn only_form(&self, page: &Page, stage: Stage) -> Tried<Option<Form>> {
        let (forms, route) = (access::forms(page, stage), self.route(page));
        if forms.len() > 1 {
            return Err(self.not_found(format!("{route} has {} log-in forms", forms.len())));
        }
        match forms.first().and_then(|form| form.other_host(page)) {
            Some(host) => Err(self.not_found(format!("the form on {route} would send the credentials to {host}"))),
            None => Ok(forms.first().copied()),
        }
    }

    /// Returns whether the page has one.
    fn follow_link(&mut self, page: Page) -> Tried<bool> {
        let Some(shown) = self.show(page, Reader::Anyone, |page| access::ways_in(page).first().copied()) else {
            return Ok(false);
        };
        let (page, route) = (&shown.page, self.route(&shown.page));
        self.steps.extend(shown.menu.map(|menu| menu.sentence));
        let mut own = access::ways_in(page);
        own.retain(|&at| access::other_host(page, &page[at].href).is_none());
        match own[..] {
            [at] => self.take(format!("Click {}", self.words(page, at, "log-in link", Reader::Anyone)?)).map(|()| true),
            [] => {
                let host = access::other_host(page, &page[shown.at].href).unwrap_or_default();
                Err(self.not_found(format!("{} on {route} leads to another site, {host}", describe(page, shown.at))))
            }
            _ => Err(self.not_found(format!("{route} has log-in links to {} places", own.len()))),
        }
    }

    /// Returns the words for its last field.
    fn send(&mut self, page: &Page, form: &Form) -> Tried<String> {
        let mut fields = Vec::new();
        if let Some(name) = form.name {
            let identity = form.identity(page, &self.session.values).ok_or_else(|| self.unset("EMAIL"))?;
            fields.push((identity, self.words(page, name, &format!("{identity} field"), Reader::Anyone)?));
        }
        if let Some(password) = form.password {
            fields.push(("password", self.words(page, password, "password field", Reader::Anyone)?));
        }
        let button = form.submit.and_then(|at| self.phrase(page, at, "submit button", Reader::Anyone));
        let mut last = String::new();
        for (field, words) in fields {
            self.take(format!("Enter \"{{{{actor.{field}}}}}\" in {words}"))?;
            last = words;
        }
        self.take(button.map_or(format!("Press Enter in {last}"), |button| format!("Click {}", button.words)))?;
        Ok(last)
    }

    /// By the log-out control, else by the menu that holds it, else by the page that logging in led to.
    fn prove(&mut self, earlier: &[Page]) -> Tried<()> {
        let values = self.session.values.clone();
        let has_sign = |page: &Page| access::way_out(page).is_some() || !access::menus(page, &values).is_empty();
        let page = self.look_until(MOMENT, has_sign);
        let way_out = |page: &Page| access::way_out(page).filter(|&at| access::is_new(earlier, &page[at]));
        let shown = self.show(page.clone(), Reader::Actor, way_out);
        match shown.as_ref().map(|shown| (shown, &shown.menu)) {
            Some((_, Some(menu))) if !menu.phrase.is_general => {}
            Some((_, Some(menu))) if access::is_new(earlier, &menu.closed[menu.opener]) => {
                self.close(&menu.sentence, &menu.closed);
                return self.take(is_visible(&menu.phrase.words));
            }
            Some((shown, _)) => return self.expect(shown, "log-out link", Reader::Actor),
            None if complains(earlier, &page) || offers_log_in(&page) => return Err(self.refused(earlier, &page)),
            None => {}
        }
        let unproven = format!("the form was sent, and nothing on {} proves that it worked", self.summary(&page));
        let check = access::landmark(earlier, &page, &values).ok_or_else(|| self.not_found(unproven.clone()))?;
        self.attempt(&[&check])?;
        // A page of another address might as well be a refusal, unless the app no longer asks who we are.
        if shown.is_none() {
            self.attempt(&[&self.steps[0].clone()])?;
            if offers_log_in(&self.look_until(MOMENT, offers_log_in)) {
                return Err(self.not_found(unproven));
            }
        }
        self.steps.push(check);
        Ok(())
    }

    fn unset(&self, field: &str) -> Box<Miss> {
        let message = format!("{} is not set, so the actor {} cannot log in", self.variable(field), self.errand.actor);
        self.miss(code::SETUP, message, "set it in the environment, or in a git-ignored .env file")
    }

    fn refused(&self, earlier: &[Page], page: &Page) -> Box<Miss> {
        let said =
            access::news(earlier, page).map_or("nothing new".to_owned(), |text| format!("\"{}\"", shortened(text)));
        let message =
            format!("the app did not let the actor {} in: {} says {said}", self.errand.actor, self.route(page));
        let help = format!(
            "check the variables {}, which were tried once; if logging in takes more than a name and a password, \
             write the flow auth.login in journeys.config.yml, or give the actor a `storageState`",
            self.variable("*")
        );
        self.miss(code::SETUP, message, &help)
    }
}

fn code_field(page: &Page) -> Option<usize> {
    let says_code = |word: &String| is_among(word, "code passcode otp totp token 2fa mfa");
    let is_it = |&at: &usize| {
        page[at].editable && !page[at].hidden && page[at].answers.iter().any(|name| tokens(name).iter().any(says_code))
    };
    let mut all = page.all().filter(is_it);
    all.next().filter(|_| all.next().is_none() && access::way_out(page).is_none() || page.text.len() < 600)
}

fn asks_password(page: &Page) -> bool {
    !access::forms(page, Stage::Named).is_empty()
}

fn complains(earlier: &[Page], page: &Page) -> bool {
    access::news(earlier, page).is_some_and(access::says_refusal)
}

pub(super) fn offers_log_in(page: &Page) -> bool {
    !access::forms(page, Stage::Unasked).is_empty() || !access::ways_in(page).is_empty()
}
