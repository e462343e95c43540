//! What a clause could ask the user to do.

use super::Carry;
use super::chunk::{Clause, Verb, is_someone};
use super::gifts::as_field;
use super::phrase::{LEFT_OUT, Name, Phrase, has_class, located};
use super::plain::{Plain, Proof, Words};
use super::tag::Source;
use crate::grammar::slots::is_file_name;
use crate::grammar::{key, token};
use crate::words::lexicon::{Article, Gesture, Link, Sort, State, Term, VERB, is_among};

const STARTING: &str = "start begin create initiate";

/// The phrases of an action, without whoever acts.
#[derive(Clone)]
pub struct Action<'c> {
    pub clause: &'c Clause,
    pub carry: &'c Carry,
    /// The places that were named first, from the innermost outwards.
    pub scope: Vec<Phrase>,
    pub objects: Vec<Phrase>,
}

/// The ways to say it, and what the next clause may go on from.
pub fn read(clause: &Clause, carry: &Carry) -> Option<(Vec<Plain>, Carry)> {
    let is_wish = clause.is_marked && !(clause.has_person && clause.is_helped && clause.verb.is_some());
    if clause.negation.is_some() || clause.predicate.is_some() || clause.limit.is_some() || clause.is_only || is_wish {
        return None;
    }
    // `-> opens the editor` and `-> remove row "A"` say what comes of the action before.
    let is_outcome =
        carry.is_result && !clause.has_person && (clause.is_inflected || matches!(clause.verb, Some(Verb::Command(_))));
    let lacks_subject =
        clause.is_inflected && !clause.has_person && !clause.before.iter().any(is_someone) && !carry.has_actor;
    let is_left = clause.verb == Some(Verb::Gesture(Gesture::Leave));
    if clause.is_gerund && !carry.follows_means && !is_left || is_outcome || lacks_subject {
        return None;
    }
    let action = Action::of(clause, carry)?;
    let mut ways = match &clause.verb {
        Some(Verb::Gesture(gesture)) => action.by(*gesture),
        Some(Verb::Command(verb)) => action.command(verb),
        Some(Verb::Dubbing(verb, fields)) => [action.dub(fields), action.command(verb)].concat(),
        None => action.without_verb(),
    };
    if let Some(times) = clause.times.filter(|times| (1..=20).contains(times)) {
        ways.retain(|way| way.sentences.iter().all(|sentence| sentence.starts_with("Click")));
        ways.iter_mut().for_each(|way| way.sentences = vec![way.sentences.clone(); times as usize].concat());
    }
    // After "Given", what was done may be a whole task.
    if carry.sets_scene && clause.is_inflected {
        ways = ways.into_iter().map(Plain::doubtful).collect();
    }
    let gesture = if let Some(Verb::Gesture(gesture)) = clause.verb { Some(gesture) } else { None };
    let keeps_place =
        action.objects.len() > 1 || matches!(gesture, Some(Gesture::Enter | Gesture::Tick | Gesture::Untick));
    let next = Carry {
        gesture: gesture.or(carry.gesture.filter(|_| clause.verb.is_none())),
        scope: action.scope.iter().filter(|place| keeps_place && place.is_holder()).cloned().collect(),
        subject: action.subject(gesture).into_iter().collect(),
        follows_means: carry.follows_means && clause.is_gerund,
        follows_action: true,
        has_actor: carry.has_actor || clause.is_inflected,
        ..Carry::default()
    };
    Some((ways, next)).filter(|_| clause.times.is_none_or(|times| (1..=20).contains(&times)))
}

impl<'c> Action<'c> {
    fn of(clause: &'c Clause, carry: &'c Carry) -> Option<Self> {
        let (mut scope, mut objects) = (Vec::new(), clause.after.clone());
        let mut before = &clause.before[..];
        let has_pivot = clause.verb.is_some();
        let gives_value = matches!(clause.verb, Some(Verb::Gesture(Gesture::Enter | Gesture::Set | Gesture::Choose)));
        while let [first, rest @ ..] = before {
            let is_label =
                rest.first().map_or(clause.has_label && has_pivot && (first.is_holder() || gives_value), |next| {
                    let is_equated = clause.says_equals && rest.len() == 1;
                    first.is_holder() && !is_equated && matches!(next.link, Some(Link::Colon | Link::Arrow | Link::Own))
                });
            match () {
                () if first.is_place() || matches!(first.link, Some(Link::As | Link::To)) => scope.push(first.clone()),
                () if is_label => scope.push(first.linked(Link::In)),
                () if !has_pivot => break,
                () if is_someone(first) && !first.is_ambient() && clause.is_inflected => {}
                // `With "Save" selected, …` is no actor.
                () => return None,
            }
            before = rest;
        }
        objects.splice(..0, before.iter().cloned());
        if let Some(first) = objects.first_mut() {
            first.link.take_if(|link| matches!(link, Link::Colon | Link::Arrow | Link::Own | Link::Comma));
        }
        // `In the table, in the row for "A"` goes inwards, and `In the row of the table` outwards.
        if scope.iter().skip(1).all(|place| place.link == Some(Link::In)) {
            scope.sort_by_key(Phrase::breadth);
        }
        // `The "A" row's checkbox`
        if let [owner, owned, ..] = &objects[..]
            && owned.link == Some(Link::Own)
        {
            let owner = owner.linked(if owner.noun.is_some() { Link::In } else { Link::For });
            let link = objects.remove(0).link;
            objects[0].link = link;
            objects.insert(1, owner);
        }
        let is_command = matches!(clause.verb, Some(Verb::Command(_) | Verb::Dubbing(..)));
        for at in 0..objects.len() {
            let known = || carry.subject.first().cloned();
            if objects[at].term == Some(Term::It) && at > 0 && objects[at].link.is_none() {
                return None;
            } else if objects[at].term == Some(Term::It) {
                // In `She saves it with "OK"` and `calls it "A"`, it is whatever the form is for.
                let is_form = at == 0 && objects.len() > 1 && !objects[1].is_place() || is_command;
                let is_field = |thing: &Phrase| is_form && !thing.is_holder();
                let thing = known().filter(|thing| !is_field(thing)).or(is_form.then(Phrase::default))?;
                objects[at] = Phrase { link: objects[at].link, ..thing };
            } else if objects[at].is_place() && objects[at].article.is_some() && objects[at].is(&["row"]) {
                // `Hover over "Ann" and click Edit in her row`
                if let Some(owner) = known().filter(|_| objects[at].name.is_none() && objects[at].nth.is_none()) {
                    objects[at].name = owner.name.filter(|_| matches!(carry.gesture, Some(Gesture::Hover)));
                }
            } else if objects[at].article == Some(Article::Its) {
                let owner = objects.first().filter(|first| at > 0 && first.name.is_some()).cloned().or_else(known);
                // "Moves its status to" is about the form at hand.
                let is_given = objects.get(at + 1).is_some_and(|value| value.link == Some(Link::To))
                    || objects[at].link == Some(Link::As);
                let Some(owner) = owner.filter(|owner| !is_given || owner.is_holder()) else {
                    // With no owner at hand, the page must have just one thing of that name.
                    (is_given || objects[at].name.is_some()).then_some(())?;
                    continue;
                };
                let owner =
                    if owner.is_holder() { owner } else { Phrase { words: Vec::new(), ..owner.without_noun() } };
                scope.insert(0, owner.linked(if owner.noun.is_some() { Link::In } else { Link::For }));
            }
        }
        if scope.is_empty() {
            scope.clone_from(&carry.scope);
        }
        Some(Self { clause, carry, scope, objects })
    }

    /// What "it" means in the next clause: the one thing acted on, or the field that was given a value.
    fn subject(&self, gesture: Option<Gesture>) -> Option<Phrase> {
        let subject = match &self.objects[..] {
            [only] => only,
            [field, value] if matches!(value.link, Some(Link::Colon | Link::To | Link::With)) => field,
            [_, field] if gesture == Some(Gesture::Enter) && field.link == Some(Link::In) => field,
            [first, place] if place.is_place() && gesture == Some(Gesture::Hover) => first,
            [_, place] if place.is_place() && gesture == Some(Gesture::Click) && place.is_holder() => place,
            [_, record] if record.is_place() && gesture == Some(Gesture::Click) && record.is_text() => {
                &record.called("row")
            }
            _ => return None,
        };
        Some(Phrase { link: None, ..subject.clone() })
    }

    fn by(&self, gesture: Gesture) -> Vec<Plain> {
        use Gesture::*;
        if let Some(state) = self.clause.state {
            return self
                .put_in(state)
                .filter(|_| matches!(gesture, Set | Leave) || gesture == Tick && state == State::Checked)
                .into_iter()
                .collect();
        }
        let each =
            |form: &str| Vec::from_iter(self.each(|head, places| Some(Plain::new(form, &[&located(head, places)?]))));
        match gesture {
            Click => self.key().into_iter().chain(self.click(Proof::Usual)).collect(),
            DoubleClick => each("Double-click {}"),
            RightClick => each("Right-click {}"),
            Hover => each("Hover over {}"),
            Scroll => {
                let is_way = |name: &Name| name.source != Source::Quoted && is_among(&name.text, "up down top bottom");
                if self.objects.iter().flat_map(|object| &object.name).any(is_way) {
                    Vec::new()
                } else {
                    each("Scroll to {}")
                }
            }
            Open => {
                let clicks = self.click(Proof::Usual).into_iter().map(Plain::doubtful);
                self.address().into_iter().chain(clicks).chain(self.visit()).collect()
            }
            Enter | Set => self.give(gesture),
            Choose => {
                [self.give(gesture), self.choose(), self.upload().into_iter().map(Plain::doubtful).collect()].concat()
            }
            Tick => self.put_in(State::Checked).into_iter().collect(),
            Untick => self.put_in(State::Unchecked).into_iter().collect(),
            Clear if self.objects.iter().any(|object| object.sort() == Some(self::Sort::Toggle)) => self.by(Untick),
            Clear => {
                let may_be_toggle = self.objects.iter().all(|object| object.is(&["box", "option"]));
                let unticked =
                    self.put_in(State::Unchecked).filter(|_| may_be_toggle).map(|way| way.costing(2).doubtful());
                self.put_in(State::Empty).into_iter().chain(unticked).collect()
            }
            Upload => self.upload().into_iter().collect(),
            Search => {
                let is_labelled =
                    matches!(&self.objects[..], [field, value] if field.link.is_none() && value.link.is_none());
                let by_field = self.give(Set).into_iter().filter(|_| is_labelled).map(|way| self.sent(way.doubtful()));
                self.search().into_iter().chain(by_field).collect()
            }
            Sort => self.sort().into_iter().collect(),
            Reload if self.scope.is_empty() && self.objects.iter().all(Phrase::is_ambient) => {
                vec![Plain::new("Reload the page", &[])]
            }
            Leave => self.left_at().into_iter().collect(),
            Reload => Vec::new(),
        }
    }

    /// The first object, or each of a list that shares its places.
    fn each(&self, say: impl Fn(&Phrase, &[Phrase]) -> Option<Plain>) -> Option<Plain> {
        let first = self.objects.first().filter(|first| {
            matches!(first.link, None | Some(Link::In | Link::To | Link::Above | Link::From | Link::With))
        })?;
        let count =
            1 + self.objects[1..].iter().take_while(|next| matches!(next.link, Some(Link::And | Link::Comma))).count();
        let (heads, places) = self.objects.split_at(count);
        let places = [places, &self.scope].concat();
        let shared = heads.iter().chain([first]).rev().find_map(|head| head.noun.filter(|noun| noun.plural));
        // One click may change the page for the next, so only a noun or a place makes a list of them.
        let is_list = count == 1
            || shared.is_some()
            || heads.iter().all(Phrase::is_text) && self.clause.verb != Some(Verb::Gesture(Gesture::Click));
        let is_one = |head: &&Phrase| count > 1 || !head.noun.is_some_and(|noun| noun.plural);
        let said = heads
            .iter()
            .map(|head| say(&Phrase { noun: head.noun.or(shared), ..Some(head).filter(is_one)?.clone() }, &places));
        said.collect::<Option<Vec<_>>>().filter(|_| is_list)?.into_iter().reduce(Plain::and)
    }

    fn click(&self, proof: Proof) -> Vec<Plain> {
        let say = |head: &Phrase, places: &[Phrase]| {
            // A page, a section or a module is reached by what bears its name.
            let leads_there = matches!(head.sort(), Some(Sort::Page | Sort::Other)) && !head.has_role("img")
                || head.has_role("table");
            if leads_there && head.may_be_cut() && !head.is(&["logo", "avatar", "badge", "tag"])
                || proof != Proof::Usual && head.article.is_some() && head.noun.is_none() && self.clause.verb.is_none()
            {
                return None;
            }
            let head = if leads_there && head.name.is_some() && !head.has_role("heading") {
                head.without_noun()
            } else {
                head.clone()
            };
            let is_vague = head.name.is_none() && head.nth.is_none() && head.noun.is_none() && places.is_empty();
            let is_known = head
                .name
                .as_ref()
                .is_some_and(|name| name.is_sure() || has_class(&name.text, VERB) || self.carry.is_offline)
                || head.sort() == Some(Sort::Control);
            if head.sort() == Some(Sort::Page) || head.url().is_some() || proof != Proof::Usual && !is_known {
                return None;
            }
            let way = Plain::new("Click {}", &[&located(&head, places)?]).costing(if is_vague { LEFT_OUT } else { 0 });
            Some(if proof == Proof::Usual { way } else { way.proven_by(proof) })
        };
        let by_means = self.objects.iter().position(|object| object.link == Some(Link::With));
        match (by_means, &self.objects[..]) {
            // "Goes to Orders through the Sales menu"
            (Some(at), _) if at > 0 && self.objects[at].sort() == Some(Sort::Menu) => {
                let mut objects = self.objects.clone();
                objects[at].link = Some(Link::In);
                Self { objects, ..self.clone() }.click(proof)
            }
            // `Opens "A-1" for editing`
            (None, [record, deed])
                if deed.link == Some(Link::For) && deed.name.as_ref().is_some_and(|name| name.text == "editing") =>
            {
                let edit = Phrase { name: Some(Name::unquoted("Edit", Source::Named)), ..Phrase::default() };
                let in_row = say(&edit, &[record.called("row").linked(Link::In)]).map(Plain::doubtful);
                in_row.into_iter().chain(say(record, &[]).map(|way| way.costing(LEFT_OUT).doubtful())).collect()
            }
            (Some(at), _) => Vec::from_iter(self.by_means(at)),
            // In `Issues > Create New`, the first may be only the caption of a menu.
            (None, [caption, item])
                if item.link == Some(Link::Arrow) && caption.is_text() && proof == Proof::Control =>
            {
                Vec::from_iter(say(item, &[caption.linked(Link::Under)]).map(|way| way.costing(2 * LEFT_OUT)))
            }
            // `Click edit "Draft"`
            (None, [control, row, places @ ..])
                if row.link.is_none()
                    && row.is_text()
                    && control.name.as_ref().is_some_and(|name| has_class(&name.text, VERB)) =>
            {
                Vec::from_iter(say(control, &[&[row.called("row").linked(Link::In)], places, &self.scope].concat()))
            }
            (None, _) => Vec::from_iter(self.each(say)),
        }
    }

    /// `Confirm the deletion with "Yes"`: the words before the control say only what it is for.
    fn by_means(&self, at: usize) -> Option<Plain> {
        let (goal, [means, places @ ..]) = self.objects.split_at(at) else { return None };
        let says = |part: &Phrase| {
            let is_held = |name: &Name| {
                self.scope.iter().chain([means]).flat_map(|one| &one.name).any(|own| own.text.contains(&name.text))
            };
            part.name.as_ref().is_none_or(is_held)
        };
        let is_harmless = |part: &Phrase| says(part) && part.count.is_none() && part.nth.is_none();
        // A click on a menu only opens it.
        let is_menu =
            means.name.as_ref().is_some_and(|name| name.source != Source::Quoted && name.text.ends_with("menu"));
        let is_named = means.name.is_some() && !is_menu || means.sort() == Some(Sort::Control);
        if !goal.iter().all(is_harmless) || !is_named || !matches!(means.sort(), None | Some(Sort::Control)) {
            return None;
        }
        let way = match as_key(means) {
            Some(key) => Plain::new("Press the {} key", &[&Words::new(key)]),
            None => Plain::new("Click {}", &[&located(means, &[places, &self.scope].concat())?]).costing(1),
        };
        Some(if means.noun.is_some() { way } else { way.proven_by(Proof::Control) }.costing(goal.len() as u32))
    }

    /// `She saves the page`, where a button is called "Save page" or "Save".
    fn command(&self, verb: &str) -> Vec<Plain> {
        if self.clause.state.is_some() {
            return Vec::new();
        }
        if let Some(at) = self.objects.iter().position(|object| object.link == Some(Link::With)) {
            return Vec::from_iter(self.by_means(at));
        }
        let has_object = self.objects.first().is_some_and(|first| first.link.is_none());
        let (object, places) = self.objects.split_at(usize::from(has_object));
        let places = [places, &self.scope].concat();
        let button = |name: &str, row: Option<Phrase>| {
            let head = Phrase { name: Some(Name::unquoted(name, Source::Named)), ..Phrase::default() };
            let places: Vec<Phrase> = row.into_iter().chain(places.iter().cloned()).collect();
            Some(Plain::new("Click {}", &[&located(&head, &places)?]).proven_by(Proof::Control))
        };
        let is_asked = places.iter().any(|place| place.has_role("dialog"));
        let is_answer = |name: &Name| {
            verb == "confirm"
                && (is_among(&name.text.to_lowercase(), "yes ok") || is_asked && has_class(&name.text, VERB))
        };
        let ways = match object {
            [answer] if answer.name.as_ref().is_some_and(is_answer) => {
                Vec::from_iter(answer.name.as_ref().map(|name| button(&name.text, None)))
            }
            [] if verb == "submit" && places.is_empty() => {
                vec![button(verb, None), Some(Plain::new("Submit the form", &[]).costing(2 * LEFT_OUT).doubtful())]
            }
            [] => vec![button(verb, None)],
            [it] if it.is_empty() => vec![button(verb, None)],
            [thing] if thing.name.as_ref().is_some_and(|name| name.source == Source::Quoted || name.is_data()) => {
                vec![
                    button(verb, Some(thing.called("row").linked(Link::In)))
                        .filter(|_| thing.noun.is_none() || thing.is_holder()),
                ]
            }
            // "Starts a New Order"
            [thing] if thing.name.as_ref().is_some_and(|name| name.is_capitalised) && is_among(verb, STARTING) => {
                Vec::from_iter(thing.name.as_ref().map(|name| button(&name.text, None)))
            }
            [thing]
                if thing.name.is_none() && thing.article == Some(Article::Indefinite) && is_among(verb, STARTING) =>
            {
                let whole = thing.words.join(" ");
                vec![
                    button(&format!("{verb} {whole}"), None),
                    button(&whole, None).filter(|_| whole.starts_with("new ")),
                ]
            }
            [thing] if thing.name.is_none() && thing.article == Some(Article::Definite) && thing.nth.is_none() => {
                let words = thing.words.iter().map(String::as_str).chain(thing.noun.map(|noun| noun.singular));
                let whole = [verb].into_iter().chain(words).collect::<Vec<_>>().join(" ");
                let is_one = thing.words.len() + usize::from(thing.noun.is_some()) == 1;
                // "Runs the search"
                let by_object =
                    whole.strip_prefix("run ").or(whole.strip_prefix("start ")).and_then(|name| button(name, None));
                vec![
                    button(&whole, None),
                    button(verb, None).filter(|_| is_one).map(|way| way.costing(LEFT_OUT)),
                    by_object.map(|way| way.costing(LEFT_OUT + 1)),
                ]
            }
            _ => Vec::new(),
        };
        ways.into_iter().flatten().collect()
    }

    /// Notes: `Add`, `Name: "x"`, `/orders`; or the verb of the clause before goes on.
    fn without_verb(&self) -> Vec<Plain> {
        let has_unknown_verb = self.objects.first().is_some_and(Phrase::may_have_verb);
        if self.carry.is_marked && !self.carry.may_be_stop
            || self.carry.may_be_order
            || self.clause.has_person
            || self.clause.is_helped
            || self.clause.is_of_moment
                && (self.objects.len() > 1
                    || self.objects.iter().any(|one| one.name.as_ref().is_some_and(Name::is_data)))
            || has_unknown_verb
        {
            return Vec::new();
        }
        if let Some(state) = self.clause.state {
            return self
                .put_in(state)
                .filter(|_| self.clause.has_label || self.clause.is_switch(self.carry))
                .filter(|_| !self.carry.is_marked)
                .map(Plain::doubtful)
                .into_iter()
                .collect();
        }
        if self.carry.is_marked {
            return self.click(Proof::Stop).into_iter().map(|way| way.costing(2)).collect();
        }
        let is_repeatable = |gesture: &Gesture| !matches!(gesture, Gesture::Search | Gesture::Reload);
        let repeated = self.carry.gesture.filter(is_repeatable).map(|gesture| self.by(gesture)).unwrap_or_default();
        // `Click Save and Close` may have one name.
        let is_quoted = self
            .objects
            .iter()
            .flat_map(|object| &object.name)
            .any(|name| name.source == Source::Quoted || name.is_data());
        let is_alone = self.objects.iter().all(|object| object.link != Some(Link::With))
            && self
                .objects
                .first()
                .is_some_and(|first| first.link.is_none() && (!first.is_holder() || first.has_role("tab")));
        let clicks = if is_alone { self.click(Proof::Control) } else { Vec::new() };
        let noted = self
            .key()
            .into_iter()
            .chain(self.address())
            .chain(clicks)
            .chain(self.give(Gesture::Set))
            .chain(self.visit().into_iter().filter(|_| self.carry.is_at_start));
        repeated
            .into_iter()
            .map(|way| if is_quoted { way } else { way.doubtful() }.costing(1))
            .chain(noted.map(|way| way.costing(2).doubtful()))
            .collect()
    }

    fn key(&self) -> Option<Plain> {
        let [first, places @ ..] = &self.objects[..] else { return None };
        let key = Words::new(as_key(first).filter(|_| first.link.is_none())?);
        match [places, &self.scope].concat().as_slice() {
            [field, places @ ..] if field.link == Some(Link::In) && !field.is_holder() => {
                Some(Plain::new("Press the {} key in {}", &[&key, &located(field, places)?]))
            }
            all => all.iter().all(Phrase::is_holder).then(|| Plain::new("Press the {} key", &[&key])),
        }
    }

    /// An address, whatever the words around it call the page.
    fn address(&self) -> Option<Plain> {
        let (found, others): (Vec<_>, Vec<_>) =
            self.objects.iter().chain(&self.scope).partition(|object| object.url().is_some());
        let [address] = found[..] else { return None };
        // `Still on /orders` and `URL = /orders` are checks.
        if self.clause.verb.is_none() && (address.link == Some(Link::In) || self.clause.says_equals) {
            return None;
        }
        let is_title = |other: &&Phrase| {
            let is_page =
                matches!(other.sort(), None | Some(Sort::Page)) || other.is(&["form", "list", "section", "area"]);
            let leads = self.objects.last().is_some_and(|last| last.url().is_some()) || other.is_ambient();
            let is_linked = matches!(other.link, None | Some(Link::To | Link::In | Link::Of));
            is_page
                && leads
                && is_linked
                && !other.name.as_ref().is_some_and(Name::is_data)
                && other.count.is_none()
                && !other.words.iter().any(|word| word == "new")
        };
        let url = Words::new(address.url()?.quoted.clone());
        (others.iter().all(is_title) && address.words.len() <= 1 && !address.may_have_verb())
            .then(|| Plain::new("Go to {}", &[&url]).costing(others.len() as u32))
    }

    /// What is chosen with no field named may be a box, something to click, or an option of the one list that has it.
    fn choose(&self) -> Vec<Plain> {
        let ticked = self.put_in(State::Checked).map(|way| way.costing(2).doubtful());
        let is_plain = self.objects.iter().all(|object| object.link != Some(Link::With));
        let clicked = self.click(Proof::Usual).into_iter().filter(|_| is_plain).map(|way| way.costing(3));
        let listed = self.each(|option, places| {
            let list = located(&Phrase::default().called("dropdown"), places)?;
            Some(Plain::new("Select {} from {}", &[&option.value()?, &list]).costing(2).proven_by(Proof::Holds))
        });
        ticked.into_iter().chain(clicked).chain(listed).collect()
    }

    fn put_in(&self, state: State) -> Option<Plain> {
        self.each(|head, places| match state {
            State::Empty => {
                Some(Plain::new("Clear {}", &[&located(&as_field(head)?, places)?.doubtful(head.noun.is_none())]))
            }
            State::Checked | State::Unchecked => {
                let form = if state == State::Checked { "Tick {}" } else { "Untick {}" };
                let element = match head.sort() {
                    Some(Sort::Item) => {
                        located(&Phrase::default().called("checkbox"), &[&[head.linked(Link::In)], places].concat())?
                    }
                    Some(Sort::Toggle) => located(head, places)?,
                    _ if head.name.is_none() => {
                        located(&head.called("checkbox"), places).filter(|_| head.is(&["box"]))?
                    }
                    // Without a noun, "check" may mean "look at", and "enable" may take many steps.
                    None | Some(Sort::Field | Sort::Control | Sort::Other) => {
                        located(&head.without_noun(), places)?.doubtful(true)
                    }
                    _ => return None,
                };
                Some(Plain::new(form, &[&element]))
            }
            _ => None,
        })
    }

    fn upload(&self) -> Option<Plain> {
        let [file, rest @ ..] = &[&self.objects[..], &self.scope].concat()[..] else { return None };
        let file = file
            .name
            .as_ref()
            .filter(|name| is_file_name(&name.text) && (name.source == Source::Quoted || !name.text.contains(' ')))?;
        let file = Words::new(&file.quoted);
        Some(match rest {
            [] => Plain::new("Upload {}", &[&file]),
            [field, ..] if matches!(field.link, None | Some(Link::Comma | Link::And)) => return None,
            [field, places @ ..] => Plain::new("Upload {} to {}", &[&file, &located(field, places)?]),
        })
    }

    fn search(&self) -> Option<Plain> {
        let mut all = [&self.objects[..], &self.scope].concat();
        // `Searches the dialog for "tea"`
        if let [place, value, ..] = &mut all[..]
            && place.link.is_none()
            && value.link == Some(Link::For)
            && place.article.is_some()
        {
            place.link = Some(Link::In);
            std::mem::swap(place, value);
        }
        let [value, rest @ ..] = &all[..] else { return None };
        let value = value.value().filter(|_| matches!(value.link, None | Some(Link::For | Link::Colon)))?;
        let usual = Phrase { words: vec!["search".into()], ..Phrase::default().called("box") };
        let field = match rest {
            [field, places @ ..] if field.sort() == Some(Sort::Field) => located(field, places)?,
            [field] if field.link == Some(Link::In) && field.is_text() => located(&field.called("field"), &[])?,
            places => located(&usual, places)?,
        };
        Some(self.sent(Plain::new("Enter {} in {}", &[&value, &field]).doubtful()))
    }

    fn sent(&self, typed: Plain) -> Plain {
        if self.carry.is_sent_next { typed } else { typed.and(Plain::new("Press the Enter key", &[])) }
    }

    fn sort(&self) -> Option<Plain> {
        let [column] = &self.objects[..] else { return None };
        let column = column.name.as_ref().and(column.called("column").element())?;
        Some(Plain::new("Sort the table by {}", &[&column]).doubtful())
    }
}

fn as_key(phrase: &Phrase) -> Option<String> {
    let name = phrase.name.as_ref().map(|name| (name.text.as_str(), name.source == Source::Quoted));
    let (written, is_quoted) = name.or_else(|| phrase.words.first().map(|word| (word.as_str(), false)))?;
    let is_sure = phrase.words.last().is_some_and(|last| last == "key");
    let words = token::split(written.strip_suffix(" key").unwrap_or(written)).ok()?.tokens;
    let is_bare = phrase.noun.is_none() && phrase.words.len() <= 1 + usize::from(name.is_none());
    key::chord(&words, is_sure)
        .filter(|_| is_bare && (is_sure || !is_quoted && (name.is_some() || phrase.words.len() == 1)))
}
