//! Binding a target to a locator that a person listed in the catalog, or that a scan found.

use super::NewElement;
use super::walker::{Stop, Walker};
use crate::catalog::{Element, defaults, naming};
use crate::ir::Locator;
use crate::page::find::Finding;
use crate::page::{Slot, roles};
use crate::widget::Widget;

impl Walker<'_> {
    /// Such a locator knows no page, so it serves only where the words name no one element outright.
    pub fn bind_to_known(&mut self, owner: &str, slot: &Slot) -> Result<bool, Stop> {
        let Slot { target, purpose, .. } = *slot;
        let is_bare = target.within.is_none() && target.nth.is_none() && !roles::is_pinned(target);
        let Some(locator) = defaults::known(slot, &self.catalog, self.job.config).filter(|_| is_bare) else {
            return Ok(false);
        };
        let page = self.look(&Locator::default(), true)?;
        let by_words = self.search(&page, &self.values).find(target, purpose);
        if matches!(by_words, Finding::One(found) if found.tier.is_strong()) {
            return Ok(false);
        }
        let [Some(at)] = self.browser.find(&locator, &self.values)?[..] else { return Ok(false) };
        if page[at].hidden {
            return Ok(false);
        }
        let route = self.values.route(&page.url);
        let module = self.module_for(owner, &route);
        let element =
            Element { locator, route, widget: Widget::of_element(&page, at, purpose), hover: None, navigates: false };
        let name = naming::element_name(target, purpose, target.stated_role());
        self.record_fingerprint(owner, slot, &page, at, Locator::default());
        self.learn(owner, slot, Some(NewElement { module, name, element, partial: false })).map(|()| true)
    }

    pub fn module_for(&self, owner: &str, route: &str) -> String {
        if owner == self.plan.id { naming::module_on_route(self.plan, route) } else { naming::flow_module(owner) }
    }
}
