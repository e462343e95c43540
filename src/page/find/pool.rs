//! Which elements a step could mean at all, in the order in which they are tried.

use super::names::{Names, Tier, has_markup};
use super::place::is_navigation;
use super::{Search, icons, makeshift};
use crate::ir::Target;
use crate::page::roles::{self, is_among};
use crate::page::{Family, Node, Page, Purpose, access};
use crate::words::{fold, has_words};

/// Whether the target is a part of the page that holds other things.
pub fn is_place(target: &Target) -> bool {
    let role = target.stated_role();
    let is_landmark = is_among(role, roles::LANDMARKS) && !is_among(role, &["listbox"]);
    let by_noun = role.is_none()
        && target.name.is_none()
        && !roles::names_field(target)
        && !roles::names_picture(target)
        && !target.focused;
    is_landmark
        || roles::describes_thing(target)
        || role == Some("list")
        || roles::names_row(target)
        || (by_noun && target.noun.is_some())
}

/// Each tier that has candidates, best first.
pub fn tiers(search: &Search, target: &Target, purpose: Purpose, hidden: bool) -> Vec<(Tier, Vec<usize>)> {
    let page = search.page;
    let in_reach = |at: usize| match hidden {
        true => page[at].hidden && page[at].is_control(),
        false => !page[at].hidden || works_unseen(page, at, purpose),
    };
    let pinned = |node: &Node| {
        let hint = &target.hint;
        hint.role.as_ref().is_none_or(|role| *role == node.role) && hint.level.is_none_or(|level| level == node.level)
    };
    let reachable =
        || page.all().filter(|&at| in_reach(at) && pinned(&page[at]) && (!target.focused || page[at].focused));
    let controls: Vec<usize> = reachable().filter(|&at| suits(page, at, target, purpose)).collect();
    let Some(names) = Names::new(search, target) else {
        let of_role: Vec<usize> = controls.iter().copied().filter(|&at| has_role(&page[at], target)).collect();
        // With a role stated, "the checkbox" is never just any control.
        let is_pointed_at = matches!(purpose, Purpose::Click | Purpose::Point | Purpose::Presence) && !target.focused;
        let noun = target.noun.as_deref().unwrap_or_default();
        let says_noun =
            |&at: &usize| has_markup([&page[at]].into_iter(), noun) || has_words(&fold(&page[at].alt), noun);
        let rest = match is_pointed_at {
            true if roles::names_picture(target) => {
                let pictures: Vec<usize> =
                    reachable().filter(|&at| page[at].role == "img" || page[at].tag == "img").collect();
                let marked: Vec<usize> = pictures.iter().copied().filter(says_noun).collect();
                holders(page, if marked.is_empty() { pictures } else { marked }, purpose)
            }
            true if target.stated_role().is_some() && purpose == Purpose::Click => Vec::new(),
            _ => controls,
        };
        // An icon may be drawn by a font or a style sheet, and then its control only lacks a text.
        let is_icon = roles::names_picture(target) && purpose == Purpose::Click && target.within.is_some();
        let wordless =
            reachable().filter(|&at| is_icon && page[at].family() == Family::Button && page[at].text.is_empty());
        return vec![(Tier::Exact, of_role), (Tier::Folded, rest), (Tier::Folded, wordless.collect())];
    };
    // A menu is on every page, and so titles none.
    let is_in_menu = |at: usize| {
        target.stated_role() == Some("heading")
            && page.closest(at, |node| node.role == "link").is_some()
            && is_navigation(page, at)
    };
    let texts: Vec<usize> =
        reachable().filter(|&at| stands_in(&page[at], target, purpose) && !is_in_menu(at)).collect();
    let matching = |tier, pool: &[usize]| {
        (tier, pool.iter().copied().filter(|&at| names.answered_by(page, at, tier)).collect::<Vec<_>>())
    };

    let of_role: Vec<usize> =
        controls.iter().copied().filter(|&at| target.role.is_some() && has_role(&page[at], target)).collect();
    let strong = |pool: &[usize]| [Tier::Exact, Tier::Folded, Tier::Trimmed].map(|tier| matching(tier, pool));
    let mut tiers: Vec<_> = strong(&of_role).into_iter().chain(strong(&controls)).collect();
    let (is_check, described) = (purpose.is_check(), roles::is_description(target));
    // Where a role is stated, a longer name on that role is likelier than the bare words on some text.
    let texts_first = target.role.is_none() || is_check;
    // A click on a title does nothing, so "Log in" under that title is the "Log in now" button.
    let is_title = |&at: &usize| {
        let reacts = page.row_of(at).is_some() || page.closest(at, Node::is_control).is_some();
        purpose == Purpose::Click && !reacts && page.closest(at, |node| node.role == "heading").is_some()
    };
    let goes_on =
        |&at: &usize| page[at].answers.iter().any(|answer| answer.starts_with(&format!("{} ", names.folded())));
    let has_longer = controls.iter().any(goes_on);
    let texts: Vec<usize> = texts.into_iter().filter(|at| !(has_longer && is_title(at))).collect();
    tiers.extend(texts_first.then(|| strong(&texts)).into_iter().flatten());
    tiers.extend((!is_check).then(|| matching(Tier::Alias, &controls)));
    let takes_input = !matches!(purpose, Purpose::Click | Purpose::Point | Purpose::Visit | Purpose::Presence);
    let takes_value = matches!(purpose, Purpose::Fill | Purpose::Select(_))
        || (purpose == Purpose::ReadValue && roles::names_field(target));
    let makeshifts: Vec<usize> = reachable().filter(|_| takes_value).collect();
    tiers.push((Tier::Folded, makeshift::labelled(page, &names, &makeshifts)));
    if !target.quoted && (takes_input || roles::names_field(target)) {
        tiers.push((
            Tier::Alias,
            access::field_called(page, names.folded()).filter(|at| controls.contains(at)).into_iter().collect(),
        ));
    }
    if takes_input || roles::names_field(target) || is_among(target.stated_role(), roles::TOGGLES) {
        tiers.push(matching(Tier::Beside, &controls));
    }
    let is_prose = is_among(target.stated_role(), &["heading", "cell", "gridcell", "columnheader", "img", "tooltip"]);
    if target.hint.exact != Some(true) && (!is_check || is_prose || described) && purpose != Purpose::Visit {
        tiers.push(matching(Tier::Words, &controls));
    }
    if takes_input && !target.quoted {
        tiers.push((Tier::Words, controls.iter().copied().filter(|&at| names.spells_out(page, at)).collect()));
    }
    tiers.extend((!texts_first).then(|| strong(&texts)).into_iter().flatten());
    if !is_check && target.hint.exact != Some(true) && target.role.is_none() {
        let reacts = |&at: &usize| page.row_of(at).is_some() || page.closest(at, |node| node.clickable).is_some();
        let inviting: Vec<usize> = texts.iter().copied().filter(|at| purpose != Purpose::Click || reacts(at)).collect();
        tiers.push(matching(Tier::Words, &inviting));
    }
    let is_picture = roles::names_picture(target);
    if (!target.quoted || is_picture || takes_input && names.folded() == "search")
        && (!is_check || described)
        && purpose != Purpose::Visit
    {
        tiers.push(matching(Tier::Markup, &controls));
        let (_, pictures) = matching(Tier::Markup, &texts);
        tiers.extend(is_picture.then(|| (Tier::Markup, holders(page, pictures, purpose))));
    }
    if matches!(purpose, Purpose::Click | Purpose::Point) {
        let select = |fits: &dyn Fn(usize) -> bool| controls.iter().copied().filter(|&at| fits(at)).collect();
        let is_drawn = |at: usize| is_picture || names.is_symbol() || page[at].caption().is_empty();
        tiers.push((Tier::Markup, select(&|at| is_drawn(at) && icons::shows(page, at, names.folded()))));
        if is_picture && target.within.is_some() {
            tiers.push((Tier::Sole, select(&|at| icons::is_blank(page, at))));
        }
    }
    // A list with no label is called by what it shows.
    let shows_name =
        |&at: &usize| page[at].tag == "select" && page[at].label.is_empty() && fold(&page[at].value) == names.folded();
    tiers.push((Tier::Alias, controls.iter().copied().filter(shows_name).filter(|_| !is_check).collect()));
    tiers.push((Tier::Beside, makeshift::boxes(page, &makeshifts)));
    if (takes_input && described) || purpose == Purpose::Upload {
        let same_kind = |&at: &usize| purpose != Purpose::Upload || page[at].kind == "file";
        let kind: Vec<usize> = controls.iter().copied().filter(same_kind).collect();
        let unnamed = kind.iter().all(|&at| names.answered_by(page, at, Tier::Sole));
        tiers.extend((unnamed || target.within.is_some() && kind.len() == 1).then_some((Tier::Sole, kind)));
    }
    tiers.retain(|(_, candidates)| !candidates.is_empty());
    tiers
}

/// A click on a picture is meant for the control that holds it.
fn holders(page: &Page, pictures: Vec<usize>, purpose: Purpose) -> Vec<usize> {
    let holder = |at: usize| page.closest(at, Node::is_control).filter(|_| purpose == Purpose::Click).unwrap_or(at);
    let mut found: Vec<usize> = pictures.into_iter().map(holder).collect();
    found.dedup();
    found
}

/// A file input, a checkbox or a `select` is often hidden, and worked through something that is drawn in its place.
fn works_unseen(page: &Page, at: usize, purpose: Purpose) -> bool {
    let is_label = |near: usize| page.nodes.get(near).is_some_and(|node| node.tag == "label");
    let has_label = !page[at].label.is_empty() || page.ancestors(at).take(3).chain([at + 1]).any(is_label);
    let is_folded_away = page
        .ancestors(at)
        .take(1)
        .chain([at + 1])
        .find(|&near| is_label(near))
        .is_some_and(|label| page[label].hidden && !page[label].text.is_empty());
    let shown_nearby = !is_folded_away && page.ancestors(at).take(2).any(|above| !page[above].hidden);
    match purpose {
        Purpose::Upload => page[at].kind == "file",
        Purpose::Toggle | Purpose::ReadToggle => page[at].covered && has_label && shown_nearby,
        // A thumb that only the style sheet draws has no size.
        Purpose::Fill | Purpose::ReadValue if page[at].role == "slider" => shown_nearby && !page[at].inert,
        Purpose::Click | Purpose::Fill | Purpose::Select(_) | Purpose::ReadValue => page[at].has_stand_in(),
        _ => false,
    }
}

pub fn has_role(node: &Node, target: &Target) -> bool {
    match target.stated_role() {
        Some("textbox") => node.editable,
        Some("combobox") => matches!(node.role.as_str(), "combobox" | "listbox") || node.has_popup,
        Some(role) => node.role == role,
        None if roles::names_field(target) => node.family() == Family::Field,
        None => false,
    }
}

fn suits(page: &Page, at: usize, target: &Target, purpose: Purpose) -> bool {
    let node = &page[at];
    let (family, role) = (node.family(), target.stated_role());
    let is_radio_group = || {
        matches!(node.role.as_str(), "radiogroup" | "group")
            && page.subtree(at).any(|inner| page[inner].role == "radio")
    };
    let is_segmented = |at: usize| page[at].role == "group" && page.has_segments(at);
    let is_field = (family == Family::Field && node.kind != "file") || is_segmented(at);
    let lends_label = |above: usize| page[above].name == node.label && is_segmented(above);
    match purpose {
        // The parts of a field in segments borrow its label.
        Purpose::Fill | Purpose::Select(_) | Purpose::ReadValue
            if !node.label.is_empty() && page.ancestors(at).take(3).any(lends_label) =>
        {
            false
        }
        Purpose::Fill => (is_field && (node.role != "listbox" || node.has_stand_in())) || is_radio_group(),
        Purpose::Select(_) => is_field || is_radio_group() || (node.has_popup && family == Family::Button),
        Purpose::ReadValue => is_field || is_radio_group() || node.tag == "output",
        Purpose::Toggle => family == Family::Toggle || node.pressable,
        Purpose::ReadToggle => {
            family == Family::Toggle || is_among(Some(&node.role), &["option", "tab"]) || node.pressable
        }
        Purpose::Upload => node.kind == "file" || (family == Family::Button && target.name.is_some()),
        Purpose::Visit => is_among(Some(&node.role), &["link", "menuitem", "tab", "treeitem"]),
        _ if target.focused || target.hint.role.is_some() => true,
        Purpose::Presence if roles::names_field(target) => family == Family::Field,
        Purpose::Presence if is_among(role, roles::TOGGLES) => family == Family::Toggle,
        Purpose::Presence if is_among(role, roles::BUTTONS) => family == Family::Button,
        _ if roles::names_picture(target) => {
            (node.role == "img" && !node.inert && !node.name.is_empty()) || family == Family::Button
        }
        _ if role.is_some_and(|role| role == node.role) => !node.covered || node.has_stand_in(),
        Purpose::Presence => role.is_none() && node.is_control(),
        Purpose::Click if is_lining(page, at) => false,
        _ => node.is_control() && (!node.covered || node.has_stand_in()),
    }
}

/// A box inside a component that only draws it, around the slot for its words.
fn is_lining(page: &Page, at: usize) -> bool {
    let is_whole = |above: usize| roles::BUTTONS.contains(&&*page[above].role) && page[above].text == page[at].text;
    page[at].role.is_empty()
        && page.parent(at).is_some_and(is_whole)
        && page.subtree(at).any(|inner| page[inner].tag == "slot")
}

/// Plain text that may stand for the target, where no control answers.
fn stands_in(node: &Node, target: &Target, purpose: Purpose) -> bool {
    match purpose {
        Purpose::Click | Purpose::Point => !node.is_control() && node.tag != "body",
        Purpose::Upload => !node.is_control() && node.has_own_text,
        // Many apps draw a heading with a styled `div`.
        Purpose::Presence if target.role.as_deref() == Some("heading") => {
            node.has_own_text && !node.is_control() && (node.prominent || node.is_heading()) && node.tag != "label"
        }
        Purpose::Presence => roles::names_picture(target) && !node.has_own_text,
        _ => false,
    }
}
