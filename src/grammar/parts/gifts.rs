//! Giving a field a value: which phrase is which, and the ways to say it.

use super::acts::Action;
use super::chunk::Verb;
use super::phrase::{LEFT_OUT, Name, Phrase, located};
use super::plain::{Plain, Proof, all_of};
use super::tag::Source;
use crate::words::lexicon::{Article, Gesture, Link, Sort, is_among, sort_of};

impl Action<'_> {
    /// A value and a field, in either order.
    pub fn give(&self, gesture: Gesture) -> Vec<Plain> {
        let mut all = [&self.objects[..], &self.scope].concat();
        // `Change Status from "A" to "B"`, `Replace the text in the editor`
        if gesture == Gesture::Set {
            let has_new = all.iter().any(|phrase| phrase.link == Some(Link::To));
            all.retain(|old| !(has_new && old.link == Some(Link::From) && old.is_text()));
            // `Status filter: change "open" to "closed"`
            if let [old, new, field] = &mut all[..]
                && old.is_text()
                && old.link.is_none()
                && new.link == Some(Link::To)
                && self.clause.has_label
            {
                field.link = None;
                all.swap_remove(0);
            }
        }
        if let [content, field, ..] = &mut all[..]
            && content.is(&["text"])
            && content.name.is_none()
            && field.is_place()
        {
            field.link = content.link;
            all.remove(0);
        }
        // `Enter "Ida" and "Berg" in First and Last`
        if let [one, other, first, second] = &all[..]
            && [other.link, first.link, second.link] == [Some(Link::And), Some(Link::In), Some(Link::And)]
        {
            let each = [(one, first), (other, second)]
                .map(|(value, field)| gift(gesture, value, &field.linked(Link::In), &[]));
            return all_of(each).into_iter().map(Plain::doubtful).collect();
        }
        let mut ways = Vec::new();
        for (value_at, value) in all.iter().enumerate() {
            for (field_at, field) in all.iter().enumerate().filter(|(at, _)| *at != value_at) {
                let Some(cost) = self.cost_of_roles(gesture, (value_at, value), (field_at, field)) else { continue };
                let others = all.iter().enumerate().filter(|(at, _)| ![value_at, field_at].contains(at));
                let others: Vec<Phrase> = others.map(|(_, other)| other.clone()).collect();
                // `Type "x" into both "A" and "B"`, `Select "A" and "B" from Tags`
                let is_joined = |other: &&Phrase| matches!(other.link, Some(Link::And | Link::Comma)) && value_at == 0;
                let (more, places) = others.split_at(others.iter().take_while(is_joined).count());
                let are_values = field_at > 1;
                if !more.is_empty()
                    && (!places.iter().all(Phrase::is_holder) || are_values != (gesture == Gesture::Choose))
                {
                    continue;
                }
                let pairs = more.iter().map(|one| if are_values { (one, field) } else { (value, one) });
                let gift = |(value, one): (&Phrase, &Phrase)| {
                    gift(gesture, value, &Phrase { link: field.link, ..one.clone() }, places)
                };
                let each = [(value, field)].into_iter().chain(pairs).map(gift);
                ways.extend(all_of(each).into_iter().map(|way| match () {
                    () if value.link == Some(Link::Arrow)
                        || value.link == Some(Link::To)
                            && self.clause.verb.is_none()
                            && self.carry.gesture.is_none() =>
                    {
                        way.proven_by(Proof::Changes).costing(cost)
                    }
                    () if more.is_empty() || !are_values => way.costing(cost),
                    () => way.doubtful().costing(cost),
                }));
            }
        }
        if let [value] = &all[..]
            && self.clause.verb == Some(Verb::Gesture(Gesture::Enter))
            && value.link.is_none()
            && value.words.is_empty()
            && value.is_text()
            && value.name.as_ref().is_some_and(|name| name.source == Source::Quoted || name.is_data())
        {
            ways.extend(value.value().map(|value| Plain::new("Type {}", &[&value]).costing(LEFT_OUT)));
        }
        ways.extend(credentials(&all).filter(|_| gesture == Gesture::Enter || self.clause.verb.is_none()));
        ways
    }

    /// `She calls it "A"`, `assigns the issue to Ann in the Owner list`.
    pub fn dub(&self, fields: &[&str]) -> Vec<Plain> {
        let is_thing = |first: &Phrase| {
            first.link.is_none()
                && first
                    .name
                    .as_ref()
                    .is_none_or(|name| name.source == Source::Run && !name.is_data() && !name.is_capitalised)
        };
        let mut objects = self.objects.clone();
        // "Names the table" may mean the field "Table name".
        let kind = objects
            .first()
            .and_then(|thing| thing.noun.map(|noun| noun.singular).or(thing.words.last().map(String::as_str)));
        let own: Vec<String> =
            kind.iter().flat_map(|kind| fields.iter().map(move |field| format!("{kind} {field}"))).collect();
        let fields: Vec<&str> = own.iter().map(String::as_str).chain(fields.iter().copied()).collect();
        match objects.first_mut() {
            Some(first) if is_thing(first) => drop(objects.remove(0)),
            // `the project "A"`
            Some(first) if first.article.is_some() => (first.words, first.noun, first.article) = Default::default(),
            _ => return Vec::new(),
        }
        let Some(value) =
            objects.first_mut().filter(|value| matches!(value.link, None | Some(Link::To | Link::As | Link::With)))
        else {
            return Vec::new();
        };
        value.link = None;
        let field = |name: &&str| Phrase { name: Some(Name::unquoted(name, Source::Named)), ..Phrase::default() };
        let with_field = |name| [&objects[..], &[field(name).linked(Link::In)]].concat();
        let each: Vec<_> =
            if objects.len() > 1 { vec![objects.clone()] } else { fields.iter().map(with_field).collect() };
        let ways = each.into_iter().flat_map(|objects| Self { objects, ..self.clone() }.give(Gesture::Enter));
        // Only a field of just that name is preferred.
        let is_own = |way: &Plain| own.iter().any(|field| way.sentences[0].contains(field));
        ways.map(|way| {
            if is_own(&way) { way.proven_by(Proof::Holds) } else { way.costing(1).doubtful() }.costing(LEFT_OUT)
        })
        .collect()
    }

    /// `Leave Status at "New"` says what it is.
    pub fn left_at(&self) -> Option<Plain> {
        let [field, value] = &self.objects[..] else { return None };
        let is_given = value.name.as_ref().is_some_and(Name::is_sure)
            && matches!(value.link, Some(Link::In | Link::As | Link::To));
        let value = value.value().filter(|_| is_given)?;
        Some(Plain::new("{} has the value {}", &[&located(&as_field(field)?, &self.scope)?, &value]).doubtful())
    }

    /// How unusual it is for these phrases to be the value and the field, if they can be.
    fn cost_of_roles(
        &self,
        gesture: Gesture,
        (value_at, value): (usize, &Phrase),
        (field_at, field): (usize, &Phrase),
    ) -> Option<u32> {
        use Link::*;
        let is_note = self.clause.verb.is_none() && self.carry.gesture != Some(gesture);
        let is_same = |(one, other): (&Name, &Name)| {
            one.source != Source::Quoted
                && other.text.to_lowercase().trim_end_matches(" field") == one.text.to_lowercase()
        };
        if value.name.as_ref().zip(field.name.as_ref()).is_some_and(is_same) {
            return None;
        }
        // `Settings tab` gives nothing a value.
        let is_noun =
            |name: &Name| name.source != Source::Quoted && !name.is_capitalised && sort_of(&name.text).is_some();
        if value.link.is_none() && value_at > field_at && value.name.as_ref().is_some_and(is_noun) {
            return None;
        }
        // Notes have no articles, so "The customer wants 24" is none.
        if is_note && (field.article.is_some() || self.clause.has_skipped) && value.link.is_none() {
            return None;
        }
        let follows = value_at > field_at;
        // "A filter" is none that is there, unless an example says which.
        if field.article == Some(Article::Indefinite) && field.name.is_none()
            || self.clause.verb.is_some()
                && self.objects.iter().any(|one| one.link == Some(With))
                && value.link != Some(With)
        {
            return None;
        }
        match (value.link, field.link) {
            (Some(Colon), None) if follows => Some(0),
            (Some(Arrow), None) => follows.then_some(if field.sort() == Some(Sort::Choice) { 0 } else { 2 * LEFT_OUT }),
            (None, None) if follows => (value_at == field_at + 1).then_some(2),
            (Some(To), None) if is_note => (follows && field.article.is_none()).then_some(0),
            _ if is_note => None,
            (None, None) => (gesture != Gesture::Set).then_some(4),
            (None | Some(Comma), Some(In | For | Under | As)) if gesture != Gesture::Set => Some(0),
            (Some(For), None) if gesture == Gesture::Set && follows => Some(2),
            (None, Some(In | As)) => value.name.as_ref().filter(|name| name.source == Source::Quoted).map(|_| 4),
            (None | Some(Comma), Some(From | Of)) if gesture == Gesture::Choose => Some(0),
            (None, Some(To | Beside)) if gesture == Gesture::Enter => Some(2),
            (Some(With | To), None) | (Some(With | To | Colon), Some(In | For)) => {
                (gesture != Gesture::Choose || value.link != Some(With)).then_some(0)
            }
            (Some(As | Of | Comma), None) if follows => {
                Some(u32::from(gesture != Gesture::Set && value.link != Some(As)))
            }
            _ => None,
        }
    }
}

/// An actor's credentials tell their own fields, whatever the words beside them call those.
fn credentials(phrases: &[Phrase]) -> Option<Plain> {
    let is_label = |word: &str| is_among(&word.to_lowercase(), "user username login name account password pw pwd pass");
    let words = phrases.iter().flat_map(|one| one.words.iter().chain(one.name.as_ref().map(|name| &name.text)));
    let entered = |word: &str| {
        let field =
            word.strip_prefix("{{actor.")?.strip_suffix("}}").filter(|field| is_among(field, "username password"))?;
        let sentence = format!("Enter \"{word}\" in the {field} field");
        Some(Plain { sentences: vec![sentence], cost: LEFT_OUT - 1, needs_page: true, proof: Proof::Usual })
    };
    let each = words.flat_map(|text| text.split(' ')).filter(|word| !is_label(word)).map(entered);
    let is_bare = phrases.iter().all(|one| one.noun.is_none() && !one.is_place());
    each.collect::<Option<Vec<_>>>().filter(|_| is_bare)?.into_iter().reduce(Plain::and)
}

/// The phrase as a field, if it can be one.
pub fn as_field(phrase: &Phrase) -> Option<Phrase> {
    match phrase.sort() {
        Some(Sort::Field | Sort::Choice) => Some(phrase.clone()),
        None => Some(phrase.called("field")).filter(|_| !phrase.is_empty()),
        // "The editor text", and "the text" as all that a page is for.
        _ if phrase.is(&["text"]) && phrase.name.is_none() => match &phrase.words[..] {
            [] if phrase.article.is_some() => Some(phrase.called("editor")),
            [field] if sort_of(field) == Some(Sort::Field) => Some(Phrase::default().called(field)),
            _ => None,
        },
        _ if phrase.is(&["column", "cell", "area", "filter", "list", "group", "line", "label", "option"]) => {
            Some(phrase.called("field")).filter(|_| phrase.name.is_some() || !phrase.words.is_empty())
        }
        _ => None,
    }
}

/// The ways to give one field a value. Which kind of field it is, the page tells.
fn gift(gesture: Gesture, value: &Phrase, field: &Phrase, places: &[Phrase]) -> Vec<Plain> {
    let Some(said) = value.value() else { return Vec::new() };
    let answer = value.name.as_ref().map(|name| name.text.to_lowercase()).unwrap_or_default();
    let switch = match answer.as_str() {
        "yes" | "true" | "on" | "checked" | "enabled" => Some("Tick {}"),
        "no" | "false" | "off" | "unchecked" | "disabled" => Some("Untick {}"),
        _ => None,
    };
    let (to_type, to_select) = match gesture {
        _ if field.sort() == Some(Sort::Choice) => (3, 0),
        Gesture::Enter => (0, 3),
        Gesture::Choose => (5, 0),
        _ => (0, 1),
    };
    let doubt = field.noun.is_none() && (field.link == Some(Link::As) || field.link.is_none() && value.link.is_none());
    let mut ways = Vec::new();
    let mut add = |form: &str, field: Option<Phrase>, places: &[Phrase], cost| {
        let field = field.and_then(|field| located(&field, places)).map(|field| field.doubtful(doubt));
        ways.extend(field.map(|field| Plain::new(form, &[&said, &field]).costing(cost)));
    };
    add("Enter {} in {}", as_field(field), places, to_type);
    add("Select {} from {}", as_field(field), places, to_select);
    // What it names may be only the caption or the box of the field.
    if field.name.is_some()
        && (field.is_holder() || field.noun.is_none() && field.is_place())
        && gesture != Gesture::Choose
    {
        let around = [&[field.linked(field.link.filter(|_| field.is_place()).unwrap_or(Link::In))], places].concat();
        add("Enter {} in {}", Some(Phrase::default().called("field")), &around, 12);
    }
    if let Some((form, element)) =
        switch.zip(located(field, places)).filter(|_| matches!(field.sort(), None | Some(Sort::Toggle)))
    {
        ways.push(Plain::new(form, &[&element]).costing(2).doubtful());
    }
    // "Switch the sorting to Alphabetical" may take only a click on that.
    if gesture == Gesture::Set && field.name.is_none() && field.noun.is_none() && value.link == Some(Link::To) {
        let click = Plain::new("Click {}", &[&said]).costing(2 * LEFT_OUT).proven_by(Proof::Control);
        ways.extend(places.is_empty().then_some(click));
    }
    if gesture != Gesture::Enter && field.name.is_some() && !field.is_place() {
        let group = [&[field.without_noun().linked(Link::Under)], places].concat();
        ways.extend(
            located(&value.called("radio button"), &group)
                .map(|radio| Plain::new("Tick {}", &[&radio]).costing(6).doubtful()),
        );
    }
    ways
}
