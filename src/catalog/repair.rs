//! A repair is data: a change to the catalog, from which the code is generated again.

use std::collections::{BTreeMap, BTreeSet};

use super::entries::FormerName;
use super::naming::free_name;
use super::{Catalog, Element, ElementId, Fix};
use crate::ir::{Check, Origin, Primitive, Segment, Step, Text};
use crate::words::{capitalized, fold};

#[derive(Clone, Debug)]
pub struct Repair {
    /// The Journey or flow, and the key of the binding or step.
    pub owner: String,
    pub key: String,
    pub origin: Origin,
    pub change: Change,
    pub reasons: Vec<String>,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a run makes only a few, and most are of the large kind")]
pub enum Change {
    Locator {
        old: Element,
        new: Element,
        reach: Reach,
        was_ambiguous: bool,
        /// What the element was called and is called now, if those differ.
        renamed: Option<(String, String)>,
    },
    Settle(Fix),
    Timeout {
        ms: u32,
        is_toast: bool,
    },
}

/// Which bindings get the new element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Every step that acts on the old one, or reads its value.
    Entry,
    /// Only this check, since another must find its place by its own words.
    Check,
    /// Only this step, since the old locator still serves another.
    Step,
}

impl Repair {
    /// Whether the step's words are still those of its element.
    pub fn keeps_wording(&self) -> bool {
        !matches!(self.change, Change::Locator { renamed: Some(_), .. })
    }

    pub fn fix(&self) -> Fix {
        match &self.change {
            Change::Locator { was_ambiguous: true, .. } => Fix::Narrow,
            Change::Locator { new, .. } => match new.locator.0.iter().rfind(|segment| **segment != Segment::Visible) {
                Some(Segment::Role { .. }) => Fix::ToRole,
                Some(Segment::Label(_)) => Fix::ToLabel,
                Some(Segment::TestId(_)) => Fix::ToTestId,
                _ => Fix::Refine,
            },
            Change::Settle(wait) => *wait,
            Change::Timeout { is_toast: true, .. } => Fix::ToastWait,
            Change::Timeout { .. } => Fix::Timeout,
        }
    }

    /// The name for a log: only leaving CSS behind is an upgrade.
    pub fn label(&self) -> &'static str {
        match &self.change {
            Change::Locator { old, was_ambiguous: false, .. } if !old.locator.uses_css() => Fix::Refine.name(),
            _ => self.fix().name(),
        }
    }

    /// For a step that checks that the element's old name is absent: the same check of its new name.
    pub fn absence_of_new_name(&self, step: &Step) -> Option<Step> {
        let Change::Locator { renamed: Some((old, new)), .. } = &self.change else { return None };
        let mut step = step.clone();
        let Primitive::Expect { target, check } = &mut step.primitive else { return None };
        let name = match check {
            Check::NotVisible | Check::Count(0) => target.name.as_mut()?,
            Check::NotText(text) => text,
            _ => return None,
        };
        let is_old = fold(&name.to_string()) == fold(old);
        *name = Text::literal(new);
        is_old.then_some(step)
    }

    /// `healable` are the bindings that may follow a changed element. All others keep the old one, under a new name.
    pub fn apply(&self, catalog: &mut Catalog, healable: &BTreeSet<(String, String)>) {
        let timing = |catalog: &mut Catalog, change: &dyn Fn(&mut super::Timing)| {
            change(catalog.timing.entry(self.owner.clone()).or_default().entry(self.key.clone()).or_default());
        };
        match &self.change {
            Change::Settle(_) => timing(catalog, &|timing| timing.settle = true),
            Change::Timeout { ms, .. } => timing(catalog, &|timing| timing.timeout = Some(*ms)),
            Change::Locator { new, reach, renamed, .. } => {
                let Some(binding) = catalog.binding(&self.owner, &self.key).cloned() else { return };
                let Some(id) = binding.element() else { return };
                let is_shared = catalog
                    .bindings
                    .values()
                    .flat_map(BTreeMap::values)
                    .filter(|one| one.element() == Some(id))
                    .count()
                    > 1;
                match reach {
                    Reach::Entry => {
                        let known = || catalog.element(id)?.formerly.0.clone();
                        let formerly = FormerName(renamed.as_ref().map(|(old, _)| old.clone()).or_else(known));
                        replace(catalog, id, &Element { formerly, ..new.clone() }, healable)
                    }
                    Reach::Step if is_shared => {
                        let own = catalog.add_element(id.module(), id.member(), new.clone());
                        catalog.bind(&self.owner, &self.key, binding.to(own));
                    }
                    Reach::Check | Reach::Step => {
                        replace(catalog, id, new, &[(self.owner.clone(), self.key.clone())].into())
                    }
                }
            }
        }
    }
}

/// Takes out of `now` what changed between `before` and `after`, and keeps what others have changed since.
pub fn revert(now: &mut Catalog, before: &Catalog, after: &Catalog) {
    revert_table(&mut now.bindings, &before.bindings, &after.bindings);
    revert_table(&mut now.elements, &before.elements, &after.elements);
    revert_table(&mut now.timing, &before.timing, &after.timing);
}

type Table<T> = BTreeMap<String, BTreeMap<String, T>>;

fn revert_table<T: Clone + PartialEq>(now: &mut Table<T>, before: &Table<T>, after: &Table<T>) {
    for (group, entries) in now.iter_mut() {
        let written = after.get(group).into_iter().flatten();
        for (key, value) in written {
            match before.get(group).and_then(|entries| entries.get(key)) {
                _ if entries.get(key) != Some(value) => None,
                Some(old) => entries.insert(key.clone(), old.clone()),
                None => entries.remove(key),
            };
        }
    }
    for (group, entries) in before {
        let removed = entries.iter().filter(|(key, _)| after.get(group).is_none_or(|kept| !kept.contains_key(*key)));
        for (key, value) in removed {
            now.entry(group.clone()).or_default().entry(key.clone()).or_insert_with(|| value.clone());
        }
    }
    now.retain(|group, entries| !entries.is_empty() || before.contains_key(group));
}

fn replace(catalog: &mut Catalog, id: &ElementId, new: &Element, healable: &BTreeSet<(String, String)>) {
    let members = catalog.elements.entry(id.module().to_owned()).or_default();
    if let Some((twin, _)) = members.iter().find(|(name, known)| *known == new && *name != id.member()) {
        let twin = ElementId::new(id.module(), twin);
        return join(catalog, id, &twin, healable);
    }
    let Some(old) = members.insert(id.member().to_owned(), new.clone()) else { return };
    let fork = free_name(&format!("original{}", capitalized(id.member())), |name| members.contains_key(name));
    for (owner, bindings) in &mut catalog.bindings {
        for (key, binding) in bindings {
            if binding.element() == Some(id) && !healable.contains(&(owner.clone(), key.clone())) {
                members.insert(fork.clone(), old.clone());
                *binding = binding.to(ElementId::new(id.module(), &fork));
            }
        }
    }
}

/// For an element that another step's repair has given an entry already.
fn join(catalog: &mut Catalog, id: &ElementId, twin: &ElementId, healable: &BTreeSet<(String, String)>) {
    for (owner, key) in healable {
        if let Some(binding) = catalog.binding(owner, key).filter(|binding| binding.element() == Some(id)) {
            catalog.bind(owner, key, binding.to(twin.clone()));
        }
    }
    let mut bindings = catalog.bindings.values().chain(catalog.former_bindings.values()).flat_map(BTreeMap::values);
    if bindings.all(|binding| binding.element() != Some(id)) {
        catalog.elements.entry(id.module().to_owned()).or_default().remove(id.member());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::Binding;
    use crate::ir::Pattern;

    fn button(name: &str) -> Element {
        Element {
            locator: Segment::role("button", Some(Pattern::Exact(Text::literal(name)))).into(),
            ..Element::default()
        }
    }

    #[test]
    fn a_check_keeps_the_old_locator_when_the_action_beside_it_is_healed() {
        let mut catalog = Catalog::default();
        let id = catalog.add_element("a.b", "saveButton", button("Save"));
        for (owner, key) in [("J1", "click"), ("J2", "click"), ("J2", "see")] {
            catalog.bind(owner, key, Binding::Element(id.clone()));
        }
        let change = Change::Locator {
            old: button("Save"),
            new: button("Apply"),
            reach: Reach::Entry,
            was_ambiguous: false,
            renamed: Some(("Save".into(), "Apply".into())),
        };
        let repair =
            Repair { owner: "J1".into(), key: "click".into(), origin: Origin::default(), change, reasons: Vec::new() };
        repair.apply(
            &mut catalog,
            &[("J1", "click"), ("J2", "click")].map(|(owner, key)| (owner.into(), key.into())).into(),
        );

        let bound = |owner, key| catalog.element(catalog.binding(owner, key).unwrap().element().unwrap()).unwrap();
        assert_eq!(
            [bound("J1", "click"), bound("J2", "click"), bound("J2", "see")],
            [&button("Apply"), &button("Apply"), &button("Save")]
        );
        assert_eq!([&bound("J1", "click").formerly.0, &bound("J2", "see").formerly.0], [&Some("Save".into()), &None]);
    }
}
