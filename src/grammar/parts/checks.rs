//! What a clause could claim of the page.

use super::Carry;
use super::chunk::{Clause, is_someone};
use super::facts::{self, Fact};
use super::phrase::{LEFT_OUT, Name, Phrase, has_class, is_kind, located};
use super::plain::{Plain, Proof, Words, all_of};
use super::tag::Source;
use crate::words::lexicon::{Article, CONTENT, Gesture, Link, POSITION, Predicate, Sort, State, Term, VERB};
use crate::words::{plural, singular_of};

/// What a clause says of one thing or several.
pub struct Claim<'c> {
    pub clause: &'c Clause,
    pub predicate: Option<Predicate>,
    pub state: Option<State>,
    pub is_at_start: bool,
    /// Its subject is the page, and its heads are what that shows.
    is_of_page: bool,
    pub negation: Option<Term>,
    pub is_offline: bool,
    heads: Vec<Phrase>,
    /// From the innermost outwards.
    pub places: Vec<Phrase>,
    pub facts: Vec<Fact>,
}

/// The ways to say it, and what the next clause may go on from.
pub fn read(clause: &Clause, carry: &Carry) -> Option<(Vec<Plain>, Carry)> {
    if clause.verb.is_some() || carry.sets_scene && !clause.is_marked {
        return None;
    }
    let has_pivot = clause.predicate.is_some() || clause.state.is_some();
    if !has_pivot && leans_on_unknown(clause, carry) {
        return None;
    }
    let claim = Claim::of(clause, carry)?;
    // An absence from a place that is none would always hold.
    let is_unsure = |name: &Name| !(name.is_sure() || name.is_capitalised) || has_class(&name.text, POSITION);
    let is_nowhere = |place: &Phrase| {
        place.noun.is_none()
            && place.name.as_ref().map_or(matches!(&place.words[..], [word] if has_class(word, POSITION)), is_unsure)
    };
    if (claim.negation.is_some() || claim.state == Some(State::Absent))
        && !carry.is_offline
        && claim.places.iter().any(is_nowhere)
    {
        return None;
    }
    let head = claim.heads.first()?;
    // Unmarked and without a verb, only what cannot be used is a check.
    let is_notice =
        head.is_notice() || head.has_role("heading") || matches!(head.term, Some(Term::Address | Term::Title));
    let is_check = has_pivot && !(clause.has_label && clause.predicate.is_none())
        || clause.negation.is_some()
        || head.count.is_some()
        || clause.is_only
        || head.url().is_some() && claim.predicate == Some(Predicate::Arrives)
        || clause.is_of_moment && (head.name.as_ref().is_some_and(|name| name.is_data()) || !claim.facts.is_empty());
    // `Turn A on and B off`
    if clause.is_switch(carry) {
        return None;
    }
    let is_of_row = head.is_holder() && !claim.facts.is_empty();
    let is_told = is_check || clause.is_marked || carry.is_marked;
    let is_bare_word =
        clause.is_only_verified && !has_pivot && !is_notice && !head.is_holder() && claim.facts.is_empty();
    // No control is called by a whole sentence, and no field is given a value under a label that is none's.
    let is_sentence = |name: &Name| {
        name.source == Source::Quoted && (name.text.ends_with(['.', '!']) || name.text.split(' ').count() > 3)
    };
    let is_wording = head.noun.is_none() && claim.facts.is_empty() && head.name.as_ref().is_some_and(is_sentence);
    let is_equation = clause.says_equals && claim.facts.len() == 1;
    if !(is_told || is_notice || is_of_row || is_wording || is_equation) || is_bare_word {
        return None;
    }
    // In `"Saved" is shown, Close`, nothing says what the bare name is.
    let is_word = head.noun.is_none() && head.name.as_ref().is_some_and(|name| name.source != Source::Quoted);
    if is_word && !(is_check || clause.is_marked || carry.is_told) && claim.facts.is_empty() {
        return None;
    }
    // In `"A" and "B" are not shown`, the first name is no clause of its own.
    let shares_claim = carry.unfinished.as_ref().is_some_and(|first| carry.follows_and || first.noun == head.noun);
    if shares_claim && has_pivot && !clause.before.is_empty() {
        return None;
    }
    let stands_alone = head.is_holder() && !head.is(&["column", "cell"]);
    let mut ways = claim.ways();
    // `Check the row "A"` asks for a tick, if the row has a box.
    if clause.is_only_verified && !has_pivot && head.is_holder() {
        ways = ways.into_iter().map(|way| way.costing(LEFT_OUT).doubtful()).collect();
    }
    // `Title: "x"` and `Message: "x"` may be fields.
    if !is_told || clause.says_title && head.name.is_none() && head.term.is_none() {
        let cost = if is_wording || is_equation || !is_told && clause.says_title { 4 * LEFT_OUT } else { LEFT_OUT };
        ways = ways.into_iter().map(|way| way.costing(cost).doubtful()).collect();
    }
    if let Some(holder) =
        carry.subject.first().filter(|holder| holder.is_holder() && carry.is_marked && !carry.follows_action)
        && !is_notice
        && !stands_alone
        && claim.places.iter().all(|place| !place.is_holder() || place.is(&["column", "cell"]))
        && carry.negation.is_none()
    {
        // `Row "A", Owner = "Bo"` goes on about the row.
        let around = [&claim.places[..], &[holder.linked(Link::In)], &carry.subject[1..]].concat();
        let inside = Claim { places: around, heads: claim.heads.clone(), facts: claim.facts.clone(), ..claim }.ways();
        let is_own_sentence = has_pivot && head.article != Some(Article::Its) || holder.sort() != Some(Sort::Item);
        ways = ways
            .into_iter()
            .filter(|_| is_own_sentence)
            .map(|way| way.costing(2 * LEFT_OUT).doubtful())
            .chain(inside)
            .collect();
    } else if head.article == Some(Article::Its) {
        // With no owner at hand, it is the record that the page is about.
        let is_value = claim.predicate == Some(Predicate::Is) && claim.negation.is_none() && claim.facts.len() == 1;
        ways = ways.into_iter().filter(|_| is_value).map(|way| way.costing(LEFT_OUT).proven_by(Proof::Sole)).collect();
    }
    if let Some(limit) = &clause.limit {
        ways.iter_mut().flat_map(|way| &mut way.sentences).for_each(|sentence| *sentence += &format!(" {limit}"));
    }
    let keeps_subject =
        carry.subject.first().is_some_and(Phrase::is_holder) && !stands_alone && !is_notice && !carry.follows_action;
    let next = Carry {
        is_marked: true,
        is_told: carry.is_told || clause.is_marked,
        predicate: claim.predicate.filter(|_| !claim.facts.is_empty()),
        state: claim.state,
        negation: claim
            .negation
            .or(matches!(claim.state, Some(State::Absent | State::Closed)).then_some(Term::NoLonger)),
        has_actor: carry.has_actor || clause.has_person,
        subject: match &claim.facts[..] {
            _ if claim.is_of_page => Vec::new(),
            _ if keeps_subject => carry.subject.clone(),
            // What is said next of "one row" is said of that row.
            [] if head.count == Some(1) && head.is(&["row"]) => [&[first_row()], &claim.places[..]].concat(),
            [held] if held.value.count == Some(1) && head.is(&["table", "grid"]) => {
                vec![first_row(), head.linked(Link::In)]
            }
            // `The button says "Sure?", so I click it`
            [said] if head.name.is_none() && head.sort() == Some(Sort::Control) => {
                vec![Phrase { name: said.value.name.clone(), ..head.clone() }]
            }
            _ => [std::slice::from_ref(head), &claim.places].concat(),
        },
        unfinished: Some(head.clone()).filter(|_| !has_pivot && claim.facts.is_empty() && clause.negation.is_none()),
        ..Carry::default()
    };
    Some((ways, next))
}

/// Whether a clause with no verb of its own would need one that the clause before cannot lend.
fn leans_on_unknown(clause: &Clause, carry: &Carry) -> bool {
    let is_bare_name = clause.before.first().is_some_and(|first| first.noun.is_none()) && !clause.starts_with_no;
    // `… but B does not`, `Approve A but not B`
    clause.is_helped && clause.negation.is_some()
        || carry.may_be_order
        || carry.follows_and && is_bare_name && (carry.is_opaque || carry.follows_action && clause.negation.is_some())
}

fn first_row() -> Phrase {
    Phrase { nth: Some(0), ..Phrase::default().called("row") }
}

impl<'c> Claim<'c> {
    fn of(clause: &'c Clause, carry: &Carry) -> Option<Self> {
        let fronted = clause.before.iter().take_while(|phrase| phrase.is_place() && phrase.link.is_some()).count();
        let (mut scope, mut subject) = (clause.before[..fronted].to_vec(), clause.before[fronted..].to_vec());
        let (mut object, mut predicate, mut state) = (clause.after.clone(), clause.predicate, clause.state);
        // `With "A" as the heading`, `with "A" as its owner`
        if let ([value, label], None, None) = (&subject[..], predicate, state)
            && label.link == Some(Link::As)
            && label.article.is_some()
            && value.is_text()
        {
            let own = |phrase: &Phrase| Phrase { link: None, article: Some(Article::Definite), ..phrase.clone() };
            (object, predicate) = (vec![Phrase { link: None, ..value.clone() }], Some(Predicate::Shows));
            subject = vec![own(label)];
        }
        // `Still on /orders`
        if let ([place], [], None, None) = (&scope[..], &subject[..], predicate, state)
            && (place.url().is_some() || place.sort() == Some(Sort::Page))
            && place.link == Some(Link::In)
        {
            (object, predicate) = (vec![Phrase { link: None, ..scope.remove(0) }], Some(Predicate::Arrives));
        }
        scope.extend(carry.holder.map(|noun| Phrase::default().called(noun).linked(Link::In)));
        let is_bare = predicate.is_none() && state.is_none();
        if scope.iter().all(|place| place.link == Some(Link::In)) {
            scope.sort_by_key(Phrase::breadth);
        }
        // After "is shown", an "and" starts another clause; and it is not the user who opens.
        let runs_on =
            object.first().is_some_and(|first| matches!(first.link, Some(Link::And | Link::Comma | Link::Or)));
        // `Row "May" -> 354`
        if let [row, value] = &mut subject[..]
            && row.sort() == Some(Sort::Item)
            && value.name.as_ref().is_some_and(Name::is_data)
        {
            value.link = value.link.map(|link| if link == Link::Arrow { Link::Colon } else { link });
        }
        let has_arrow = subject.iter().chain(&object).any(|phrase| phrase.link == Some(Link::Arrow));
        let is_two = clause.says_see && !is_bare && subject.iter().any(|phrase| phrase.link == Some(Link::And));
        if runs_on || is_two || has_arrow || clause.has_person && predicate.is_none() && !clause.is_marked {
            return None;
        }
        // `Row "A": Owner = "Bo"`, `The table's first row`
        while let [owner, owned, ..] = &subject[..]
            && (owned.link == Some(Link::Own)
                || owner.is_holder()
                    && owner.name.is_some()
                    && !is_bare
                    && !owned.is_place()
                    && owned.link != Some(Link::And))
        {
            scope.insert(0, owner.linked(if owner.noun.is_some() { Link::In } else { Link::For }));
            subject.remove(0);
            subject[0].link = None;
        }
        if clause.may_have_listener && object.len() > 1 && object[0].article.is_some() && is_someone(&object[0]) {
            object.remove(0);
        }
        let is_dummy = subject.first().is_some_and(|first| first.term == Some(Term::It));
        let is_somewhere = predicate == Some(Predicate::Is)
            && object.iter().any(|place| {
                place.sort() == Some(Sort::Page) && !place.is_ambient() || place.url().is_some() && place.is_place()
            });
        let is_onlooker = (matches!(predicate, Some(Predicate::Sees | Predicate::Arrives))
            || is_somewhere && state.is_none())
            && subject.iter().all(is_someone);
        // "The top of the page says"
        let is_page = |part: &Phrase| part.sort() == Some(Sort::Page) || part.is_position();
        let is_everywhere = !subject.is_empty()
            && subject.iter().all(is_page)
            && !object.is_empty()
            && predicate == Some(Predicate::Shows);
        let is_titled = is_everywhere && clause.says_title;
        if is_dummy || is_onlooker || is_everywhere {
            subject.clear();
        } else if predicate == Some(Predicate::Sees) {
            return None;
        }
        // In `The milestone "A" is listed`, the first word labels nothing.
        let is_apposition = |pair: &[Phrase]| {
            pair[1].link.is_none()
                && !pair[1].is_position()
                && !pair[0].is_holder()
                && (!is_bare || pair[0].article.is_some())
        };
        let is_seen_pair = subject.is_empty()
            && object.len() > 1
            && object[0].article.is_some()
            && object[1].link.is_none()
            && !object[0].is_holder();
        let has_unknown_verb = subject.first().filter(|first| first.may_have_verb()).is_some_and(|first| {
            is_bare && !clause.is_marked && !carry.is_result || first.words.iter().any(|word| has_class(word, VERB))
        });
        if subject.windows(2).any(is_apposition)
            || is_seen_pair
            || has_unknown_verb
            || clause.has_person && !subject.is_empty()
        {
            return None;
        }
        // After a click, "it" is the page or what was worked on, and seldom the button.
        let follows_click =
            is_dummy && carry.gesture == Some(Gesture::Click) && !carry.subject.first().is_some_and(Phrase::is_holder);
        let is_of_control = !matches!(state, None | Some(State::Visible | State::Absent | State::Open | State::Closed));
        if follows_click && !is_of_control && (predicate != Some(Predicate::Shows) || clause.negation.is_some()) {
            return None;
        }
        let goes_on = (!follows_click || is_of_control)
            && !carry.subject.is_empty()
            && !clause.has_person
            && !is_everywhere
            && predicate != Some(Predicate::Sees);
        if subject.is_empty() && goes_on && (is_dummy || !carry.follows_action) && predicate != Some(Predicate::Arrives)
        {
            subject.clone_from(&carry.subject);
            // In `"A" is in Done and not in Backlog`, the one place is not inside the other.
            if object.iter().chain(&scope).any(Phrase::is_place) {
                subject.truncate(1);
            }
        } else if let ([name], [thing, place]) = (&subject[..], &carry.subject[..])
            && is_bare
            && carry.follows_and
            && carry.predicate.is_none()
            && [name, place].iter().all(|one| one.name.is_some() && one.noun == place.noun)
            && clause.negation.or(carry.negation).is_none()
        {
            // `"Required" is shown under Name and Email`
            (subject, state) = (vec![thing.clone(), Phrase { link: place.link, ..name.clone() }], carry.state);
        } else if is_bare
            && carry.predicate.is_some()
            && subject.first().is_some_and(|first| first.link.is_none())
            && carry.follows_and
        {
            // `… shows "A" in one column and "B" in another`
            (object, predicate) = (std::mem::replace(&mut subject, carry.subject.clone()), carry.predicate);
        } else if let Some(first) = subject.first_mut().filter(|first| first.is_empty() && first.nth.is_some()) {
            // "… and the second"
            let (like, places) = carry.subject.split_first()?;
            first.noun = Some(like.noun?);
            scope.extend_from_slice(places);
        }
        // `"A" is ticked, but not "B"`
        if is_bare && carry.follows_and && clause.negation.is_some() && predicate.is_none() {
            state = carry.state.filter(|state| !matches!(state, State::Visible | State::Absent));
        }
        // `"A" is listed, and "B" is not`
        if predicate == Some(Predicate::Is) && state.is_none() && object.is_empty() {
            state = Some(carry.state?);
        }
        // After `no "A"`, a bare name could be either.
        if is_bare && clause.negation.is_none() && carry.negation.is_some() && subject.first()?.noun.is_none() {
            return None;
        }
        // `"Dark" is the selected theme`
        if let ([list], Some(State::Selected), Some(Predicate::Is)) = (&mut object[..], state, predicate) {
            list.link.get_or_insert(Link::In);
        }
        let is_there =
            predicate == Some(Predicate::Is) && object.first().is_some_and(|first| first.link == Some(Link::In));
        if is_there
            && state.is_none()
            && (subject.is_empty() || clause.has_person || subject.iter().all(Phrase::is_ambient))
        {
            (subject, predicate) = (Vec::new(), Some(Predicate::Arrives));
            object[0].link = None;
        }
        // A person is somewhere, or sees something; and only what has a name is said to be at a place.
        let is_placed =
            predicate == Some(Predicate::Is) && state.is_none() && object.first().is_some_and(Phrase::is_place);
        let is_person = clause.has_person
            && subject.is_empty()
            && matches!(predicate, Some(Predicate::Is | Predicate::Shows))
            && !clause.is_marked;
        if is_person
            || is_placed
                && subject
                    .first()
                    .is_some_and(|first| first.name.is_none() && first.count.is_none() && first.term.is_none())
        {
            return None;
        }
        if let Some(first) =
            object.first_mut().filter(|first| !first.is_place() || subject.is_empty() && first.link.is_none())
        {
            first.link = match () {
                () if subject.is_empty() => None,
                () if first.link.is_none()
                    && state.is_some()
                    && predicate.is_none_or(|predicate| predicate == Predicate::Is) =>
                {
                    return None;
                }
                () => first.link.or(Some(Link::Saying)),
            };
            if is_titled {
                *first = first.called("heading");
            }
        } else if subject.is_empty() {
            // "In the table is shown …" has had its place.
            let places = object.iter().take_while(|phrase| phrase.is_place()).count();
            scope.extend(object.drain(..places));
        }
        let phrases = [subject, object].concat();
        let (first, mut rest) = phrases.split_first().filter(|(first, _)| !first.is_place() || first.link.is_none())?;
        let is_joined = |next: &&Phrase| match next.link {
            Some(Link::Or) => clause.negation.is_some(),
            Some(Link::And | Link::Comma) => true,
            _ => false,
        };
        let more: Vec<Phrase> = rest.iter().take_while(is_joined).cloned().collect();
        rest = &rest[more.len()..];
        // `No "A", "B"` may negate one or both.
        if clause.negation.is_some() && more.last().is_some_and(|last| last.link == Some(Link::Comma)) {
            return None;
        }
        let mut heads = facts::sharing_noun([vec![first.clone()], more].concat());
        // In `The table has a row for "A" with a price of 3`, it is the row that has the price.
        if let ([holder], [row, next, ..]) = (&heads[..], rest)
            && row.link == Some(Link::Saying)
            && row.sort() == Some(Sort::Item)
            && row.name.is_some()
            && (matches!(next.link, Some(Link::With | Link::Saying)) || next.link == Some(Link::And) && next.is_text())
        {
            scope.insert(0, holder.linked(Link::In));
            (heads, rest) = (vec![row.clone()], &rest[1..]);
        }
        let (places, facts) = facts::part(rest, clause.negation.is_some())?;
        let has_facts_for_all = heads.len() == 1 || facts.is_empty() || !is_bare;
        let (places, negation, is_offline) = ([places, scope].concat(), clause.negation, carry.is_offline);
        Some(Self {
            clause,
            predicate,
            state,
            is_at_start: carry.is_at_start,
            is_of_page: is_everywhere,
            negation,
            is_offline,
            heads,
            places,
            facts,
        })
        .filter(|_| has_facts_for_all)
    }

    fn ways(&self) -> Vec<Plain> {
        let is_simple = self.facts.is_empty() && matches!(self.predicate, None | Some(Predicate::Sees | Predicate::Is))
            || self.facts.is_empty()
                && self.predicate == Some(Predicate::Shows)
                && !self.clause.after.iter().all(Phrase::is_place);
        let may_have_facts =
            matches!(self.state, None | Some(State::Visible | State::Open)) && self.clause.times.is_none();
        let each = self.heads.iter().map(|head| match () {
            () if self.predicate == Some(Predicate::Arrives)
                && self.facts.iter().all(|fact| fact.value.url().is_some()) =>
            {
                self.arrival(head)
            }
            // `Back on Orders with the "Saved" message`
            () if self.predicate == Some(Predicate::Arrives) => {
                let page = Self { heads: Vec::new(), places: Vec::new(), facts: Vec::new(), ..*self }.arrival(head);
                all_of([page, facts::ways(self, &Phrase::default().called("page"), &self.facts)])
            }
            // "An empty Title field is shown"
            () if is_simple
                && head.state.is_some()
                && self.negation.is_none()
                && matches!(self.state, None | Some(State::Visible)) =>
            {
                self.of_held(head, &self.places)
            }
            () if is_simple => self.simple(head),
            // "The Orders page opens with …" says both.
            () if may_have_facts
                && !self.facts.is_empty()
                && head.sort() == Some(Sort::Page)
                && head.name.is_some()
                && self.state.is_some() =>
            {
                let page = Self { heads: Vec::new(), places: Vec::new(), facts: Vec::new(), ..*self }.arrival(head);
                all_of([page, facts::ways(self, head, &self.facts)])
            }
            () if may_have_facts && !self.facts.is_empty() => facts::ways(self, head, &self.facts),
            () => Vec::new(),
        });
        let is_counted =
            self.heads.iter().chain(self.facts.iter().map(|fact| &fact.value)).any(|one| one.count.is_some());
        all_of(each.chain((self.clause.is_only && !is_counted).then(|| Vec::from_iter(self.no_others()))))
    }

    /// What is said to be all that is listed is as many rows.
    fn no_others(&self) -> Option<Plain> {
        let (listed, places): (Vec<&Phrase>, _) = match &self.heads[..] {
            _ if self.facts.is_empty() => (self.heads.iter().collect(), self.places.clone()),
            [list] if list.sort() == Some(Sort::Region) || list.noun.is_none() && list.name.is_none() => (
                self.facts.iter().map(|fact| &fact.value).collect(),
                [&[list.linked(Link::In)], &self.places[..]].concat(),
            ),
            _ => return None,
        };
        let is_record = |one: &&Phrase| one.name.is_some() && matches!(one.sort(), None | Some(Sort::Item));
        let rows = Phrase { count: Some(listed.len() as u32), ..Phrase::default().called("row") };
        let is_there = self.negation.is_none() && matches!(self.state, None | Some(State::Visible));
        self.count(&rows, &places).filter(|_| is_there && listed.iter().all(is_record)).map(Plain::doubtful)
    }

    /// What a clause says, in passing, of one thing that its subject holds.
    pub fn of_held(&self, thing: &Phrase, places: &[Phrase]) -> Vec<Plain> {
        let claim = Self { state: thing.state, heads: Vec::new(), places: places.to_vec(), facts: Vec::new(), ..*self };
        claim.simple(&Phrase { state: None, ..thing.clone() })
    }

    /// "Is" or "is not".
    pub fn is(&self) -> &'static str {
        match self.negation {
            Some(Term::NoLonger) => "is no longer",
            Some(_) => "is not",
            None => "is",
        }
    }

    fn simple(&self, head: &Phrase) -> Vec<Plain> {
        // "The filter options" are several, and none is named.
        if self.heads.len() == 1
            && head.name.is_some()
            && head.count.is_none()
            && head.may_be_cut()
            && head.noun.is_some_and(|noun| noun.plural)
        {
            return Vec::new();
        }
        let is = self.is();
        let said = |state: &str| Some(Plain::new(&format!("{{}} {is} {state}"), &[&located(head, &self.places)?]));
        let can_open = matches!(head.sort(), Some(Sort::Region | Sort::Menu | Sort::Page | Sort::Toast | Sort::Field));
        let is_control = matches!(head.sort(), Some(Sort::Control | Sort::Field | Sort::Choice | Sort::Toggle));
        // Without a noun, it may be a user who is enabled, or an order that is open.
        let if_control = |way: Option<Plain>| {
            way.filter(|_| is_control || head.noun.is_none()).map(|way| if is_control { way } else { way.doubtful() })
        };
        let ways = match self.state {
            None | Some(State::Visible) => return self.presence(head, &self.places),
            Some(State::Open) if can_open => return self.presence(head, &self.places),
            Some(State::Absent) => return self.turned().presence(head, &self.places),
            Some(State::Closed) if can_open => return self.turned().presence(head, &self.places),
            // "The dashboard opens"
            Some(State::Open) if head.noun.is_none() && head.article.is_some() && self.places.is_empty() => {
                return self.arrival(head);
            }
            Some(State::Open | State::Closed) => Vec::new(),
            Some(State::First) => vec![self.in_row(head, 0, &self.places)],
            Some(State::Last) => vec![self.in_row(head, -1, &self.places)],
            Some(State::Enabled) => vec![if_control(said("enabled")).filter(|_| !head.has_role("tab"))],
            Some(State::Disabled) => vec![if_control(said("disabled"))],
            Some(State::Checked) => vec![if_control(said("checked"))],
            Some(State::Unchecked) => vec![if_control(said("unchecked"))],
            Some(State::Focused) => vec![if_control(said("focused"))],
            Some(State::Empty) => vec![said("empty").map(|way| if head.noun.is_some() { way } else { way.doubtful() })],
            Some(State::Selected) if head.has_role("tab") => vec![said("selected")],
            Some(State::Selected) => {
                let chosen = self.places.split_first().filter(|(list, _)| !list.is_holder() || list.is(&["list"]));
                let chosen = chosen.and_then(|(list, places)| {
                    let list = if list.sort() == Some(Sort::Choice) { list.clone() } else { list.called("field") };
                    Some(Plain::new(
                        &format!("{{}} {is} selected in {{}}"),
                        &[&head.expected(true)?, &located(&list, places)?],
                    ))
                });
                let is_toggle = head.sort() == Some(Sort::Toggle);
                let ticked = located(&if is_toggle { head.clone() } else { head.without_noun() }, &self.places);
                let ticked = ticked.map(|ticked| {
                    Plain::new(&format!("{{}} {is} checked"), &[&ticked.doubtful(!is_toggle)]).costing(1)
                });
                vec![chosen.filter(|_| !is_toggle), ticked]
            }
        };
        ways.into_iter().flatten().filter(|_| self.clause.times.is_none()).collect()
    }

    /// "No records found" may be what the page says.
    fn may_be_message(&self) -> bool {
        self.clause.starts_with_no && self.state.is_some() && self.predicate != Some(Predicate::Is)
    }

    fn turned(&self) -> Self {
        let negation = if self.negation.is_some() { None } else { Some(Term::NoLonger) };
        Self { negation, heads: Vec::new(), places: Vec::new(), facts: Vec::new(), ..*self }
    }

    pub fn presence(&self, head: &Phrase, places: &[Phrase]) -> Vec<Plain> {
        let is = self.is();
        // In "no longer has 3 rows", the number is no row's name.
        if head.noun.is_some_and(|noun| noun.plural)
            && head.name.as_ref().is_some_and(|name| name.source != Source::Quoted && name.text.parse::<u32>().is_ok())
        {
            return Vec::new();
        }
        if head.count.is_some() || head.name.is_none() && head.noun.is_some_and(|noun| noun.plural) {
            return Vec::from_iter(self.count(head, places));
        }
        if let Some(place) = places
            .first()
            .filter(|place| place.is_position() && self.state.is_none() && self.predicate == Some(Predicate::Is))
        {
            return Vec::from_iter(self.at_end(head, place, &places[1..]));
        }
        if head.sort() == Some(Sort::Page)
            || head.url().is_some() && head.noun.is_none() && places.is_empty() && self.clause.predicate.is_none()
        {
            return self.arrival(head);
        }
        if head.noun.is_none()
            && head.url().is_some_and(|url| url.source != Source::Quoted && url.text.starts_with('/'))
        {
            return Vec::new();
        }
        // "The dashboard is displayed"
        if head.noun.is_none() && head.name.is_none() && head.article == Some(Article::Definite) && places.is_empty() {
            let ways = self.arrival(head).into_iter().filter(|_| self.state.is_some() && self.clause.times.is_none());
            return ways.map(|way| way.proven_by(Proof::Holds)).collect();
        }
        // "An error message is shown" says its kind and no more.
        let mut words = head.words.iter().map(String::as_str).chain(head.noun.map(|noun| noun.singular));
        let kind = words.clone().find(|word| ["error", "success", "warning"].contains(word));
        let is_any = head.name.is_none()
            && head.is_notice()
            && places.is_empty()
            && words.all(|word| is_kind(word) || word == "message");
        if let Some(kind) = kind.filter(|_| is_any && self.negation.is_none() && self.clause.times.is_none()) {
            return vec![Plain::new(&format!("The {kind} toast is shown"), &[]).doubtful()];
        }
        let is_element = head.noun.is_some() && !head.is_notice();
        let is_told = match &head.name {
            Some(name) if is_element => {
                name.is_sure() || name.is_capitalised || self.negation.is_none() || self.is_offline
            }
            Some(name) => {
                head.expected(head.noun.is_some() && self.negation.is_none()).is_some()
                    || self.is_offline && name.source == Source::Run
                    || name.source == Source::Shown
                        && name.text.contains(' ')
                        && head.article.is_none()
                        && head.words.is_empty()
            }
            None => {
                head.noun.is_some()
                    && (head.words.is_empty()
                        || self.negation.is_none()
                        || head.has_role("dialog")
                        || head.is(&["spinner", "indicator"]))
            }
        };
        let may_be_message = self.may_be_message()
            && !is_element
            && head.name.as_ref().is_some_and(|name| name.source != Source::Quoted && !name.is_data());
        if !is_told || may_be_message || head.name.is_none() && head.sort() == Some(Sort::Item) && head.nth.is_none() {
            return Vec::new();
        }
        let said = |head: &Phrase| {
            let element = located(head, places)?;
            Some(match self.clause.times {
                Some(times) => Plain::new(&format!("{{}} appears {times} times"), &[&element]),
                None => Plain::new(&format!("{{}} {is} shown"), &[&element]),
            })
        };
        // A title need not be a heading, and what follows an arrow may be one.
        let as_text = Some(head.without_noun())
            .filter(|_| self.clause.says_title && head.has_role("heading") && head.name.is_some());
        let is_bare = head.noun.is_none()
            && self.clause.state.is_none()
            && self.clause.predicate.is_none()
            && self.negation.is_none();
        let as_heading = Some(head.called("heading"))
            .filter(|_| is_bare && head.name.as_ref().is_some_and(|name| name.source != Source::Quoted));
        // A form is often a page of its own, which tells its name in other ways.
        let is_form = head.is(&["form"]) && head.name.is_some() && places.is_empty() && self.negation.is_none();
        let as_page = is_form.then(|| self.arrival(&head.called("page"))).into_iter().flatten();
        let as_page = as_page.map(|way| way.costing(LEFT_OUT).proven_by(Proof::Holds));
        let ways = [
            as_heading.as_ref().and_then(said).map(|way| way.proven_by(Proof::Holds)),
            said(head).map(|way| way.costing(if as_heading.is_some() { 4 } else { 0 })),
            as_text.as_ref().and_then(said).map(|way| way.costing(LEFT_OUT).doubtful()),
        ];
        ways.into_iter()
            .flatten()
            .chain(as_page)
            .filter(|_| self.clause.times.is_none() || self.negation.is_none())
            .collect()
    }

    /// `"A" is at the top of the table`
    fn at_end(&self, head: &Phrase, position: &Phrase, places: &[Phrase]) -> Option<Plain> {
        let nth = [("top", 0), ("bottom", -1)].iter().find(|(side, _)| position.looks == [*side])?.1;
        self.in_row(head, nth, places)
            .filter(|_| places.first().is_some_and(|list| list.is(&["table", "list", "grid"])))
    }

    pub fn in_row(&self, head: &Phrase, nth: i32, places: &[Phrase]) -> Option<Plain> {
        let row = located(&Phrase { nth: Some(nth), ..Phrase::default().called("row") }, places)?;
        Some(Plain::new("{} shows {}", &[&row, &head.expected(false).filter(|_| self.negation.is_none())?]))
    }

    pub fn count(&self, things: &Phrase, places: &[Phrase]) -> Option<Plain> {
        let number = match self.negation {
            Some(_) => Some(0).filter(|_| {
                !self.may_be_message() && things.count.is_none() && things.noun.is_some() && !things.is_notice()
            })?,
            None => things.count?.checked_sub(u32::from(self.clause.counts_header))?,
        };
        let is_in_table = places.iter().any(|place| place.is(&["table", "grid"]));
        let unquoted = things.name.as_ref().filter(|name| name.source != Source::Quoted && things.noun.is_none());
        let kind = unquoted.map(|name| name.text.to_lowercase()).or(things
            .words
            .last()
            .filter(|_| things.noun.is_none())
            .cloned());
        let numbered = |noun: &str| if number == 1 { noun.to_owned() } else { plural(noun) };
        let counted = match (kind, things.noun) {
            (Some(kind), _)
                if kind.contains(' ')
                    || number == 1 && singular_of(&kind).is_some()
                    || number != 1 && singular_of(&kind).is_none() =>
            {
                return None;
            }
            (Some(_), _) if is_in_table => Words::new(numbered("row")),
            (Some(kind), _) => Words::new(&kind).doubtful(!has_class(&singular_of(&kind).unwrap_or_default(), CONTENT)),
            (None, Some(_)) if is_in_table && things.sort() == Some(Sort::Item) && things.name.is_none() => {
                Words::new(numbered("row"))
            }
            (None, Some(noun)) => match &things.name {
                Some(name) => Words::new(format!("{} {}", name.quoted, numbered(noun.singular)))
                    .doubtful(name.source != Source::Quoted),
                None => Words::new(numbered(noun.singular)).costing(LEFT_OUT * things.words.len() as u32),
            },
            (None, None) => return None,
        };
        // "3 unread rows" are not 3 rows.
        let is_whole = things.words.len() <= usize::from(things.name.is_none() && things.noun.is_none())
            && things.looks.is_empty()
            && things.nth.is_none();
        let mut whole = located(&Phrase::default().called("row"), places).filter(|_| is_whole)?;
        whole.text = whole.text.replacen("the row", "", 1);
        let verb = if number == 1 { "is" } else { "are" };
        Some(Plain::new(&format!("There {verb} {number} {{}}{{}}"), &[&counted, &whole]))
    }
}
