//! What a thing is said to show: texts, values under their labels, elements, and how many of something.

use super::checks::Claim;
use super::phrase::{LEFT_OUT, Phrase, is_kind, located};
use super::plain::{Plain, Words, all_of};
use super::tag::Source;
use crate::words::lexicon::{Link, Predicate, Sort, Term};

#[derive(Clone, Debug, Default)]
pub struct Fact {
    label: Option<Phrase>,
    pub value: Phrase,
    /// The label and the value were equated, as in `Owner = "Bo"` or `a price of 32`.
    is_whole: bool,
    /// In `lists "A" as "B"`, either may be the label.
    may_swap: bool,
    /// Those of an element that is the value.
    places: Vec<Phrase>,
}

/// `The "A" and "B" buttons`, `the columns "A" and "B"`.
pub fn sharing_noun(mut list: Vec<Phrase>) -> Vec<Phrase> {
    let ends = [list.first(), list.last()];
    let shared = ends.into_iter().flatten().find_map(|end| end.noun.filter(|noun| noun.plural && end.name.is_some()));
    list.iter_mut().for_each(|item| item.noun = item.noun.or(shared));
    list
}

/// Parts what follows a thing into its places and what is said of it.
pub fn part(phrases: &[Phrase], is_negated: bool) -> Option<(Vec<Phrase>, Vec<Fact>)> {
    let (mut places, mut facts): (Vec<Phrase>, Vec<Fact>) = Default::default();
    let mut rest = phrases;
    while let [phrase, later @ ..] = rest {
        rest = later;
        let is_label = phrase.name.is_some() && (phrase.noun.is_none() || phrase.is(&["column", "cell", "field"]));
        let is_counted = phrase.link == Some(Link::Of) && phrase.count.is_some();
        if is_amount(phrase) {
            // "Dana at 158.00"
            let label = facts.pop_if(|last| last.label.is_none() && last.value.is_text()).map(|last| last.value);
            facts.push(Fact { label, value: Phrase { link: None, ..phrase.clone() }, ..Fact::default() });
        } else if let Some(last) = facts.last_mut().filter(|_| phrase.is_place() || phrase.link == Some(Link::As)) {
            let names_column = phrase.is(&["column", "cell"]) || matches!(phrase.link, Some(Link::As | Link::For));
            match () {
                () if is_label && names_column && last.label.is_none() && last.value.is_text() => {
                    last.may_swap = phrase.link == Some(Link::As) && phrase.article.is_none() && phrase.noun.is_none();
                    last.label = Some(phrase.clone());
                }
                () if phrase.is_place() => last.places.push(phrase.clone()),
                () => return None,
            }
        } else if phrase.is_place() && !is_counted {
            places.push(phrase.clone());
        } else if phrase.link == Some(Link::Or) && !is_negated
            || matches!(phrase.link, Some(Link::Or | Link::And)) && facts.is_empty() && !places.is_empty()
            || matches!(phrase.link, Some(Link::To | Link::Own | Link::As))
        {
            return None;
        } else if let [value, later @ ..] = rest
            && is_label
            && value.is_text()
            && matches!(value.link, None | Some(Link::Of | Link::Colon))
        {
            facts.push(Fact { label: Some(phrase.clone()), value: value.clone(), is_whole: true, ..Fact::default() });
            rest = later;
        } else if facts
            .last()
            .is_some_and(|last| phrase.link.is_none() || !last.value.is_text() && phrase.link == Some(Link::Saying))
        {
            return None;
        } else {
            let is_whole = matches!(phrase.link, None | Some(Link::Colon));
            facts.push(Fact { value: phrase.clone(), is_whole, ..Fact::default() });
        }
    }
    let values = sharing_noun(facts.iter().map(|fact| fact.value.clone()).collect());
    facts.iter_mut().zip(values).for_each(|(fact, value)| fact.value = value);
    Some((places, facts))
}

/// No place is called by a sum of money.
fn is_amount(phrase: &Phrase) -> bool {
    let is_sum = |text: &str| text.contains(['.', '€', '$', '£', '%']) && !text.contains(char::is_alphabetic);
    phrase.link == Some(Link::In)
        && phrase.noun.is_none()
        && phrase.name.as_ref().is_some_and(|name| is_sum(&name.text))
}

pub fn ways(claim: &Claim, head: &Phrase, facts: &[Fact]) -> Vec<Plain> {
    // After a row, a value under a label is that row's.
    if facts.windows(2).any(|pair| pair[0].value.sort() == Some(Sort::Item) && pair[1].label.is_some()) {
        return Vec::new();
    }
    let about = |head: &Phrase| all_of(facts.iter().map(|fact| Said { claim, head, fact }.ways()));
    // "The price" of a row may be in a column of another name.
    if let [row, places @ ..] = &claim.places[..]
        && row.sort() == Some(Sort::Item)
        && head.name.is_none()
        && head.noun.is_none()
        && claim.negation.is_none()
    {
        let in_row = facts.iter().map(|fact| Vec::from_iter(Said { claim, head: row, fact }.text(row, places)));
        return [about(head), all_of(in_row).into_iter().map(|way| way.costing(2 * LEFT_OUT).doubtful()).collect()]
            .concat();
    }
    if head.name.is_none() || head.noun.is_some() {
        return about(head);
    }
    // A bare name is the label of a value, or what a row is known by.
    let is_record = !head.words.is_empty() || facts.len() > 1 || facts.iter().any(|fact| fact.label.is_some());
    let (as_label, as_row) = if is_record { (LEFT_OUT, 0) } else { (0, LEFT_OUT) };
    let rows = about(&head.called("row"))
        .into_iter()
        .filter(|_| head.name.as_ref().is_some_and(|name| name.is_sure() || name.is_capitalised))
        .map(|way| way.costing(as_row).doubtful());
    about(head)
        .into_iter()
        .map(|way| way.costing(as_label))
        .map(|way| if is_record { way.doubtful() } else { way })
        .chain(rows)
        .collect()
}

struct Said<'s> {
    claim: &'s Claim<'s>,
    head: &'s Phrase,
    fact: &'s Fact,
}

impl Said<'_> {
    fn ways(&self) -> Vec<Plain> {
        let Self { claim, head, fact } = *self;
        let value = &fact.value;
        let around = [&fact.places[..], &[head.linked(Link::In)], &claim.places].concat();
        match () {
            () if matches!(head.term, Some(Term::Address | Term::Title)) => Vec::from_iter(self.of_browser()),
            () if head.count.is_some()
                || head.noun.is_some_and(|noun| noun.plural) && claim.negation.is_none() && head.name.is_none() =>
            {
                Vec::new()
            }
            () if value.count.is_some() => Vec::from_iter(claim.count(value, &around)),
            // `"A" is the first row`
            () if matches!((value.nth, &value.name, value.sort()), (Some(_), None, None | Some(Sort::Item)))
                && value.words.is_empty()
                && self.is_whole() =>
            {
                Vec::from_iter(value.nth.and_then(|nth| claim.in_row(head, nth, &fact.places)))
            }
            () if value.state.is_some() => claim.of_held(value, &around),
            () if fact.label.is_some() => {
                fact.label.iter().flat_map(|label| self.labelled_somehow(label, &around)).collect()
            }
            () if head.name.is_none() && (head.is_notice() || head.has_role("heading")) => self.by_its_text(),
            // "The button now says", "its label changes to"
            () if head.name.is_none()
                && head.words.is_empty()
                && head.is(&["button", "link", "label"])
                && value.is_text() =>
            {
                let control = claim.places.first().filter(|_| head.is(&["label"])).unwrap_or(head);
                let named = Phrase { link: None, name: value.name.clone(), ..control.without_noun() };
                let is_own = claim.places.is_empty() || control.sort() == Some(Sort::Control);
                claim.presence(&named, if is_own { &[] } else { &claim.places })
            }
            // What stands at a place in it, or is an element, is looked for inside it.
            () if !value.is_text() || !fact.places.is_empty() => {
                let holds = head.is_holder()
                    || head.is_ambient()
                    || head.is_notice()
                    || head.noun.is_none() && head.name.is_none();
                let is_error = value.is_notice() && matches!(head.sort(), Some(Sort::Field | Sort::Choice));
                if holds || is_error { claim.presence(value, &around) } else { Vec::new() }
            }
            () => Vec::from_iter(self.text(head, &claim.places)),
        }
    }

    fn is_whole(&self) -> bool {
        self.claim.predicate == Some(Predicate::Is) && self.claim.clause.state.is_none() || self.fact.is_whole
    }

    fn verb(&self, is_whole: bool) -> String {
        let plain = match self.claim.predicate {
            Some(Predicate::Starts) => "start with",
            Some(Predicate::Ends) => "end with",
            _ if is_whole => return self.claim.is().to_owned(),
            _ if self.head.term.is_some() || self.claim.clause.says_part => "contain",
            _ => "show",
        };
        let third = plain.split_once(' ').map_or(format!("{plain}s"), |(verb, link)| format!("{verb}s {link}"));
        match self.claim.negation {
            Some(Term::NoLonger) => format!("no longer {third}"),
            Some(_) => format!("does not {plain}"),
            None => third,
        }
    }

    fn of_browser(&self) -> Option<Plain> {
        let is_address = self.head.term == Some(Term::Address);
        let text =
            self.fact.value.name.as_ref().filter(|_| self.fact.label.is_none() && self.fact.places.is_empty())?;
        // An address may be a postal one.
        let has_shape =
            !text.text.contains(' ') && text.text.contains(['/', '=', '#', '?']) || self.claim.clause.says_url;
        let subject = if is_address { "The URL" } else { "The page title" };
        let verb = self.verb(self.is_whole() || self.claim.clause.says_title && !self.claim.clause.says_part);
        let said = Words::new(&text.quoted).doubtful(text.source != Source::Quoted && !text.is_data());
        (self.claim.places.is_empty() && !self.fact.value.may_have_verb() && !text.is_cut && (has_shape || !is_address))
            .then(|| Plain::new(&format!("{subject} {verb} {{}}"), &[&said]))
    }

    fn labelled_somehow(&self, label: &Phrase, around: &[Phrase]) -> Vec<Plain> {
        let Self { claim, head, fact } = *self;
        let swapped = Fact { value: Phrase { link: None, ..label.clone() }, ..fact.clone() };
        let swapped = Said { claim, head, fact: &swapped }.labelled(&fact.value, around).filter(|_| fact.may_swap);
        // "The payer" of a row may stand under another header.
        let is_described = label.name.as_ref().is_some_and(|name| name.source == Source::Run && !name.is_capitalised);
        let unlabelled = self.text(head, &claim.places).filter(|_| is_described && head.sort() == Some(Sort::Item));
        let unlabelled =
            unlabelled.filter(|_| claim.negation.is_none()).map(|way| way.costing(2 * LEFT_OUT).doubtful());
        [self.labelled(label, around), swapped.map(Plain::doubtful), unlabelled].into_iter().flatten().collect()
    }

    fn labelled(&self, label: &Phrase, around: &[Phrase]) -> Option<Plain> {
        let label = if label.is(&["cell"]) { label.called("column") } else { label.clone() };
        let is_holder = self.head.is_holder()
            || self.head.sort() == Some(Sort::Page)
            || self.head.name.is_none() && self.head.noun.is_none();
        let value = self.fact.value.expected(true).filter(|_| is_holder && !self.fact.value.may_be_cut())?;
        (self.claim.negation.is_none() || self.fact.value.name.as_ref()?.is_sure()).then_some(())?;
        let verb = self.verb(self.fact.is_whole);
        Some(Plain::new(
            &format!("{{}} {verb} {{}}"),
            &[&located(&label, around)?.doubtful(label.noun.is_none()), &value],
        ))
    }

    /// A message or a heading is known by what it says.
    fn by_its_text(&self) -> Vec<Plain> {
        let Self { claim, head, fact } = *self;
        let words = head.words.iter().filter(|word| is_kind(word)).cloned().collect();
        let named = Phrase { name: fact.value.name.clone(), words, ..head.clone() };
        let left_out = LEFT_OUT * (head.words.len() - named.words.len() + fact.value.words.len()) as u32;
        let is_edge = matches!(claim.predicate, Some(Predicate::Starts | Predicate::Ends));
        if !fact.value.is_text()
            || is_edge
            || fact.value.may_be_cut()
            || fact.value.expected(true).is_none() && !claim.is_offline
        {
            return Vec::new();
        }
        let ways = claim.presence(&named, &[&fact.places[..], &claim.places].concat()).into_iter();
        ways.map(|way| if left_out > 0 { way.costing(left_out).doubtful() } else { way }).collect()
    }

    fn text(&self, head: &Phrase, places: &[Phrase]) -> Option<Plain> {
        let value = &self.fact.value;
        let is_named = head.name.as_ref().is_some_and(|name| name.is_sure()) || head.noun.is_some();
        // "The order is saved" names no text.
        let text =
            value.expected(is_named || self.claim.is_offline && !self.is_whole()).filter(|_| !value.may_be_cut())?;
        let is_quoted = value.name.as_ref().is_some_and(|name| name.source == Source::Quoted || name.is_data());
        let is_field = matches!(head.sort(), Some(Sort::Field | Sort::Choice));
        // That a word is absent proves nothing, unless it is known to be a value.
        if self.claim.negation.is_some() && !value.name.as_ref()?.is_sure() {
            return None;
        }
        if !is_named && !is_quoted && self.is_whole() && value.name.as_ref().is_some_and(|name| !name.is_capitalised) {
            return None;
        }
        // A field does not show its error as its value.
        if is_field && value.is_notice() && !value.is(&["text"]) {
            let beside = [&[head.linked(Link::Beside)], places].concat();
            return self.claim.presence(value, &beside).pop();
        }
        let is_whole = self.is_whole() && !head.is_holder() || self.is_whole() && head.is(&["column", "cell"]);
        let subject = located(head, places)?.doubtful(head.noun.is_none() && self.claim.predicate.is_none());
        Some(Plain::new(&format!("{{}} {} {{}}", self.verb(is_whole)), &[&subject, &text]))
    }
}
