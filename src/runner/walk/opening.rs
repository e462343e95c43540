//! Opening the menu or the folded section that holds what a step acts on.

use super::ground::Sighting;
use super::lookup::Lookup;
use crate::ir::{Locator, Target};
use crate::page::find::{Finding, Found};
use crate::page::{Page, Purpose, roles};
use crate::runner::session::{Fault, Stop};

/// A section, a menu in it, and a submenu.
const DEEPEST: usize = 3;

impl Lookup<'_, '_, '_> {
    /// Whether the sentence names a menu that is closed, so that what shows elsewhere is not what it means.
    pub fn names_closed_menu(&self, page: &Page, target: &Target) -> bool {
        self.slot.purpose == Purpose::Click
            && self.search(page).opener_of_scope(target).is_some_and(|(_, is_closed)| is_closed)
    }

    /// By what the sentence or the markup says holds the target.
    pub fn open_for(&mut self, seen: &Sighting, target: &Target) -> Result<Option<Sighting>, Stop> {
        let (frame, purpose) = (&seen.frame, self.slot.purpose);
        let (mut page, mut openers) = (self.look(frame, false)?, Vec::new());
        let mut scope = self.search(&page).opener_of_scope(target).map(|(opener, _)| opener);
        let is_named = scope.is_some();
        // A row may show its menu's button only under the pointer.
        let is_in_row = target.within.as_deref().is_some_and(roles::names_row);
        let hover = if is_in_row { self.hover_for(frame, &page, target)? } else { None };
        if hover.is_some() {
            page = self.look(frame, true)?;
        }
        while openers.len() < DEEPEST {
            let next = scope.take().or_else(|| self.search(&page).opener_of_hidden(target, purpose));
            let Some(next) = next else { break };
            let Some(opener) = self.locate(frame, &page, &next)?.filter(|it| !openers.contains(it)) else { break };
            if !self.session.ask().open_safely(&opener)? {
                return Err(self.cannot_open(target, &page, next.element()));
            }
            openers.push(opener);
            page = self.look(frame, true)?;
            let search = self.search(&page);
            let finding = if is_named { search.find_opened(target, purpose) } else { search.find(target, purpose) };
            let finding = if is_outright(&finding) { finding } else { search.find_opened(target, purpose) };
            if is_outright(&finding) {
                return Ok(Some(Sighting { frame: frame.clone(), page, finding, hover, openers }));
            }
        }
        openers.first().map_or(Ok(()), |opener| self.close(&page, opener))?;
        Ok(None)
    }

    /// Looks into each menu in the target's place. Just one must hold it.
    pub fn search_menus(&mut self, frame: &Locator, target: &Target) -> Result<Option<Sighting>, Fault> {
        let page = self.look(frame, false)?;
        let menus = self.search(&page).closed_menus(target);
        let mut openers = Vec::new();
        for menu in menus.iter().filter(|_| self.slot.purpose == Purpose::Click) {
            openers.push(self.locate(frame, &page, menu)?);
        }
        let (is_only, mut holding) = (openers.len() == 1, Vec::new());
        for opener in openers.into_iter().flatten() {
            let Some(inside) = self.look_inside(frame, &opener, target)? else { continue };
            if is_only && is_outright(&inside.finding) {
                return Ok(Some(inside));
            }
            self.close(&inside.page, &opener)?;
            holding.extend(is_outright(&inside.finding).then_some(opener));
        }
        let [opener] = &holding[..] else { return Ok(None) };
        Ok(self.look_inside(frame, opener, target)?.filter(|inside| is_outright(&inside.finding)))
    }

    fn look_inside(&mut self, frame: &Locator, opener: &Locator, target: &Target) -> Result<Option<Sighting>, Fault> {
        if !self.session.ask().open_safely(opener)? {
            return Ok(None);
        }
        let page = self.look(frame, true)?;
        let finding = self.search(&page).find_opened(target, self.slot.purpose);
        Ok(Some(Sighting { frame: frame.clone(), page, finding, hover: None, openers: vec![opener.clone()] }))
    }

    fn locate(&mut self, frame: &Locator, page: &Page, opener: &Found) -> Result<Option<Locator>, Fault> {
        let proposals = self.proposer(page).for_opener(opener);
        self.confirm(frame, proposals, opener.element())
    }

    /// Escape would close a dialog, if no menu is there to take it.
    fn close(&mut self, page: &Page, opener: &Locator) -> Result<(), Fault> {
        match page.nodes.iter().any(|node| node.fresh && node.role == "menu") {
            true => self.session.ask().press_escape(),
            false => self.session.ask().open_safely(opener).map(drop),
        }
    }
}

fn is_outright(finding: &Finding) -> bool {
    matches!(finding, Finding::One(found) if found.tier.is_strong())
}
