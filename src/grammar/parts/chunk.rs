//! Parts, in whatever order, to a clause: its verb or claim, its polarity, and its phrases.

use std::ops::Range;

use super::Carry;
use super::phrase::{LEFT_OUT, Name, Phrase, has_class};
use super::tag::{Kind, Part, Source, Tagged, dubbing, is_verb, may_follow, plain_form};
use crate::grammar::token::{Kind as Mark, Token};
use crate::words::lexicon::{self, AUXILIARY, Gesture, Link, PICTURE, Predicate, Sort, State, Term, VERB};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verb {
    Gesture(Gesture),
    /// In its plain form.
    Command(String),
    /// One that gives its object a value, with what the field for that may be called.
    Dubbing(&'static str, &'static [&'static str]),
}

#[derive(Clone, Debug, Default)]
pub struct Clause {
    pub verb: Option<Verb>,
    /// The verb is in the third person or the past, and so may have a subject.
    pub is_inflected: bool,
    pub is_gerund: bool,
    pub predicate: Option<Predicate>,
    pub state: Option<State>,
    /// The phrases before the verb, the claim or the state; all, if there is none.
    pub before: Vec<Phrase>,
    pub after: Vec<Phrase>,
    pub negation: Option<Term>,
    /// "Verify" or "should" has said that it is a check.
    pub is_marked: bool,
    /// That was "check" or "confirm", which with a bare name may be actions.
    pub is_only_verified: bool,
    /// It has an auxiliary, and so is no mere note.
    pub is_helped: bool,
    pub has_person: bool,
    /// A colon or an arrow stands right before the verb or the state.
    pub has_label: bool,
    pub times: Option<u32>,
    pub limit: Option<String>,
    pub counts_header: bool,
    /// Words were left over, as description.
    pub has_skipped: bool,
    /// Nothing else is listed.
    pub is_only: bool,
    /// It has "now" or "still", which no action needs.
    pub is_of_moment: bool,
    /// It has "title" or "titled", which is less sure of a heading than "heading" is.
    pub says_title: bool,
    /// It has "contains" or "includes", as against "shows".
    pub says_part: bool,
    pub may_have_listener: bool,
    pub says_url: bool,
    /// It opens with "see" and no "that", so the first name may be all that is seen.
    pub says_see: bool,
    says_on_or_off: bool,
    says_whose: bool,
    pub says_equals: bool,
    pub starts_with_no: bool,
    pub cost: u32,
}

impl Clause {
    /// "B off", with no verb, where nothing says that it is a check.
    pub fn is_switch(&self, carry: &Carry) -> bool {
        let is_note = self.predicate.is_none()
            && !self.is_helped
            && !self.is_marked
            && !self.is_of_moment
            && self.negation.is_none();
        matches!(self.state, Some(State::Checked | State::Unchecked))
            && self.says_on_or_off
            && is_note
            && !carry.is_marked
    }
}

#[derive(Clone)]
struct Chunker<'t> {
    tagged: &'t Tagged<'t>,
    clause: Clause,
    phrase: Phrase,
    last: Option<Kind>,
    is_past_pivot: bool,
    may_guess: bool,
}

/// The ways to take these tokens as one clause, the cheapest first. At most one name in each is `Guessed`.
pub fn clauses(tagged: &Tagged, range: Range<usize>, may_guess: bool) -> Vec<Clause> {
    const WIDEST: usize = 120;
    let mut reached: Vec<Vec<Chunker>> = vec![Vec::new(); range.len() + 1];
    let (clause, phrase) = Default::default();
    reached[0].push(Chunker { tagged, clause, phrase, last: None, is_past_pivot: false, may_guess });
    for at in range.clone() {
        let mut starts = std::mem::take(&mut reached[at - range.start]);
        starts.sort_by_key(|start| start.clause.cost);
        for start in starts.iter().take(WIDEST) {
            for part in tagged.starting_at(at).iter().filter(|part| part.range.end <= range.end) {
                reached[part.range.end - range.start].extend(start.followed_by(part));
            }
        }
    }
    let mut whole: Vec<Clause> = reached.pop().into_iter().flatten().filter_map(Chunker::finish).collect();
    whole.sort_by_key(|clause| clause.cost);
    whole.truncate(WIDEST);
    whole
}

impl Chunker<'_> {
    fn followed_by(&self, part: &Part) -> Option<Self> {
        let is_guess = matches!(part.kind, Kind::Name(Source::Guessed));
        if is_guess && !self.may_guess || self.last.is_some_and(|last| !may_follow(last, part.kind)) {
            return None;
        }
        let words = &self.tagged.tokens[part.range.start..];
        let is_key = words[0].is("enter")
            && part.range.len() == 1
            && words.get(1).is_none_or(|next| next.kind == Mark::Punctuation && !next.is(":"));
        let could_be_verb = match self.last {
            None | Some(Kind::Term(Term::Person | Term::Idle)) => {
                self.clause.verb.is_none() && self.clause.predicate.is_none() && !self.clause.is_marked
            }
            last => matches!(last, Some(Kind::Term(Term::Link(Link::Comma | Link::And)))),
        };
        if could_be_verb
            && (matches!(part.kind, Kind::Word | Kind::Name(Source::Run | Source::Free))
                || matches!(part.kind, Kind::Name(Source::Shown)) && part.range.len() == 1)
            && (is_verb(words) || lexicon::terms(words).any(|(_, term)| term == Term::Claim(Predicate::Arrives)))
            && !is_key
        {
            return None;
        }
        let mut next = Self { may_guess: self.may_guess && !is_guess, ..self.clone() };
        next.take(part)?;
        let own = if matches!(part.kind, Kind::Name(_)) { &[] } else { &self.tagged.tokens[part.range.clone()] };
        let says = |words: &[&str]| own.iter().any(|word| words.iter().any(|one| word.is_form_of(one)));
        let clause = &mut next.clause;
        clause.says_title |= says(&["title", "titled", "headed", "header"]);
        clause.says_part |= says(&["contain", "include", "mention", "containing"]);
        clause.says_equals |= own.len() == 1 && self.tagged.written(part.range.clone()) == "=";
        clause.may_have_listener |= says(&["tell", "inform", "warn", "ask", "notify", "remind", "greet"]);
        clause.is_only |= says(&["narrow", "narrowed", "reduced", "limited"]) || says(&["filtered"]) && says(&["down"]);
        clause.is_of_moment |= says(&["now", "still"]);
        clause.says_whose = says(&["whose"]) || clause.says_whose && !says(&["is"]);
        clause.says_see = says(&["see", "find"]) || clause.says_see && !says(&["that"]);
        clause.says_on_or_off |=
            matches!(part.kind, Kind::Term(Term::State(_))) && says(&["on", "off"]) && own.len() == 1;
        clause.says_url |= says(&["url"]);
        clause.starts_with_no |= own.len() == 1 && says(&["no"]);
        // In `Confirm password: x`, no word is a verb.
        let is_label = |end: usize| self.tagged.tokens.get(end).is_some_and(|mark| mark.is(":"));
        let are_names = matches!((self.last, part.kind), (Some(Kind::Name(_)), Kind::Name(_)));
        let cuts_name = self.last.is_some()
            && self.tagged.end_of_name_across(part.range.start).is_some_and(|end| are_names || is_label(end));
        clause.cost += part.cost + if cuts_name { 4 * LEFT_OUT } else { 0 };
        Some(Self { last: Some(part.kind), ..next })
    }

    fn finish(mut self) -> Option<Clause> {
        self.flush()?;
        [&mut self.clause.before, &mut self.clause.after].into_iter().for_each(join_names);
        [&mut self.clause.before, &mut self.clause.after].into_iter().for_each(|phrases| turn_owned_places(phrases));
        Some(self.clause)
    }

    fn ends_in_noun(&self) -> bool {
        matches!(self.last, Some(Kind::Noun(_)))
    }

    fn take(&mut self, part: &Part) -> Option<()> {
        let (word, written) = (&self.tagged.tokens[part.range.start], self.tagged.written(part.range.clone()));
        match part.kind {
            Kind::Term(term) => return self.take_term(term, word),
            Kind::Name(source) => self.take_name(name(
                word,
                if part.range.len() == 1 && !word.is_quoted() { &word.text } else { written },
                source,
            ))?,
            Kind::Skip => {
                let is_complement = matches!(
                    self.last,
                    Some(Kind::Term(
                        Term::Claim(_) | Term::Helper | Term::Modal | Term::Article(_) | Term::Not | Term::NoLonger
                    ))
                );
                self.clause.has_skipped = self.end_words().filter(|()| !is_complement).map(|()| true)?;
            }
            Kind::Word => self.take_word(word.text.to_lowercase())?,
            Kind::Noun(noun) => {
                let is_compound = self.ends_in_noun() && (self.phrase.name.is_none() || !self.phrase.is_holder());
                match self.phrase.noun {
                    Some(first) if is_compound => self.phrase.words.push(first.singular.to_owned()),
                    // `Row "A" checkbox`
                    Some(_) => self.start(Link::Own)?,
                    None if self.phrase.term.is_some() => return None,
                    None => {}
                }
                self.phrase.ends_in_noun = self.phrase.name.is_some();
                self.phrase.noun = Some(noun);
            }
            Kind::Count(count) => self.fresh()?.count.replace(count).is_none().then_some(())?,
            Kind::Ordinal(nth) => self.fresh()?.nth.replace(nth).is_none().then_some(())?,
            Kind::Look => self.fresh()?.looks.push(written.to_lowercase()),
            Kind::Times(times) => self.clause.times.replace(times).is_none().then(|| self.flush())??,
            Kind::Limit => self.clause.limit.replace(written.to_lowercase()).is_none().then(|| self.flush())??,
            Kind::Command => {
                let particle = written.split_once(' ').map_or(String::new(), |(_, particle)| format!(" {particle}"));
                let verb = dubbing(word).map(|(verb, fields)| Verb::Dubbing(verb, fields));
                self.take_verb(verb.or_else(|| Some(Verb::Command(plain_form(word)? + &particle)))?, word)?;
            }
        }
        Some(())
    }

    fn take_name(&mut self, name: Name) -> Option<()> {
        let phrase = &self.phrase;
        // In `row archived "A"`, the word is no kind of row.
        if phrase.noun.is_some() && !self.ends_in_noun() && phrase.name.is_none() {
            return None;
        }
        // `The search box "tea"` is a field and its value.
        let is_described_field = !phrase.words.is_empty() && matches!(phrase.sort(), Some(Sort::Field | Sort::Choice));
        if phrase.name.is_some() || phrase.term.is_some() || is_described_field {
            self.flush()?;
        }
        // "Page saved" is more often a text than a page.
        let follows_noun = self.ends_in_noun() && self.phrase.noun.is_some();
        self.clause.cost += if follows_noun && name.source != Source::Quoted && !name.is_capitalised { 5 } else { 0 };
        self.phrase.name = Some(name);
        Some(())
    }

    fn take_word(&mut self, word: String) -> Option<()> {
        let (ends_in_noun, phrase) = (self.ends_in_noun(), &mut self.phrase);
        match (&phrase.name, phrase.noun) {
            // `The "Mug" product`. After a name that the page does not have whole, any word may be the rest of it.
            (Some(name), None) if name.source == Source::Quoted && phrase.article.is_some() => {}
            (Some(name), None) if name.is_capitalised && phrase.article.is_some() && phrase.words.is_empty() => {
                (matches!(name.source, Source::Named | Source::Guessed) && lexicon::sort_of(&word).is_none())
                    .then_some(())?;
            }
            (Some(name), None) if name.text.ends_with('%') && lexicon::is_among(&word, "complete done") => {}
            (Some(_), None) if has_class(&word, PICTURE) => {}
            (None, Some(noun)) if ends_in_noun && phrase.article.is_some() => {
                phrase.words.push(noun.singular.to_owned());
                phrase.noun = None;
            }
            (None, None) if phrase.term.is_none() => {}
            (Some(_), Some(_)) => self.flush()?,
            _ => return None,
        }
        self.phrase.words.push(word);
        Some(())
    }

    fn take_term(&mut self, term: Term, word: &Token) -> Option<()> {
        let is_undecided = self.clause.verb.is_none() && self.clause.predicate.is_none() && self.clause.state.is_none();
        match term {
            Term::Use(gesture) => self.take_verb(Verb::Gesture(gesture), word)?,
            Term::Expected => return None,
            Term::Verify => {
                self.flush().filter(|()| is_undecided && self.clause.negation.is_none())?;
                let is_onlooker =
                    |phrase: &Phrase| phrase.link.is_none() && is_someone(phrase) && word.text.ends_with('s');
                self.clause.has_person = false;
                self.clause.is_only_verified =
                    word.has(VERB) && !word.is_any(&["see", "look", "take"]) && !self.clause.is_marked;
                self.clause.before.retain(|phrase| !is_onlooker(phrase));
                self.clause.is_marked = self.clause.before.iter().all(Phrase::is_place).then_some(true)?;
            }
            // "Whose count is 0"
            Term::Claim(Predicate::Is) if self.phrase.link == Some(Link::With) && self.clause.says_whose => {
                self.start(Link::Colon)?
            }
            Term::Claim(predicate) => {
                // "Is showing", "has been set to"
                let goes_on =
                    self.clause.predicate == Some(Predicate::Is) && self.clause.state.is_none() && self.is_at_pivot();
                self.pivot().filter(|()| is_undecided || goes_on)?;
                let is_command =
                    predicate == Predicate::Shows && !word.text.ends_with(['s', 'd']) && self.last.is_none();
                (self.is_statement(word) && !is_command).then_some(())?;
                self.clause.predicate = Some(predicate);
            }
            Term::State(state) if self.is_of_phrase(state) => {
                self.phrase.state.replace(state).is_none().then_some(())?;
            }
            Term::State(state) => {
                // "On the first tab"
                let is_link = word.is_any(&["on", "off"]) && self.clause.before.is_empty() && self.phrase.is_empty();
                (!is_link).then_some(())?;
                // In `Edit on "Draft"`, nothing has been named that could be on.
                let has_object = !self.phrase.is_empty() || !self.clause.after.is_empty();
                (matches!(self.clause.verb, None | Some(Verb::Gesture(Gesture::Leave))) || has_object).then_some(())?;
                if self.clause.predicate == Some(Predicate::Shows) {
                    self.note_cut();
                }
                // "A disabled button"
                if !self.phrase.is_empty() || self.phrase.article.is_none() {
                    self.phrase.link.take_if(|link| matches!(link, Link::As | Link::To) && self.is_past_pivot);
                    self.pivot()?;
                }
                // "The field is back, empty"
                let is_afterthought = matches!(self.tagged.tokens, [.., comma, last] if comma.is(",") && last.offset == word.offset && last.has(lexicon::STATE));
                (self.clause.verb.is_some() || is_afterthought || self.is_statement(word)).then_some(())?;
                self.clause.state.replace(state).is_none().then_some(())?;
            }
            // "Has moved to"
            Term::Link(Link::To) if matches!(self.last, Some(Kind::Term(Term::State(State::Visible)))) => {
                self.start(Link::In)?;
            }
            Term::Link(link) => self.start(link)?,
            Term::Only => self.clause.is_only = self.end_words().map(|()| true)?,
            Term::Not | Term::NoLonger => {
                // In `"A", no "B"` and `"A" with no "B"`, it is not the whole clause that is negated.
                let is_in_place = !self.is_past_pivot || self.is_at_pivot();
                let follows_place = self.clause.before.iter().all(Phrase::is_place);
                let is_joined = self.phrase.is_empty() && self.phrase.link.is_some_and(|link| link != Link::Colon);
                (is_in_place && (!is_joined || follows_place) && self.clause.negation.is_none()).then_some(())?;
                self.clause.negation = Some(term);
                self.end_words()?;
            }
            // "Do not confirm" is no claim.
            Term::Helper if word.is("do") && self.last.is_none() => return None,
            Term::Modal | Term::Helper => {
                self.clause.is_marked |= term == Term::Modal;
                self.clause.is_helped = true;
                self.end_words().filter(|()| !self.is_past_pivot || self.is_at_pivot())?;
            }
            // "Should the record be locked" is a condition.
            Term::Article(_) if matches!(self.last, Some(Kind::Term(Term::Modal))) && !self.is_past_pivot => {
                return None;
            }
            Term::Article(article) => {
                self.fresh().filter(|phrase| phrase.article.is_none() && phrase.looks.is_empty())?.article =
                    Some(article);
            }
            // "Tells her", "asks the user"
            Term::Person if self.is_past_pivot => {
                (self.clause.predicate == Some(Predicate::Shows) && self.is_at_pivot()).then_some(())?;
            }
            Term::Person => self.clause.has_person = self.flush().map(|()| true)?,
            Term::It | Term::Address | Term::Title => self.fresh()?.term = Some(term),
            Term::WithHeader => self.clause.counts_header = self.flush().map(|()| true)?,
            Term::Idle | Term::Noun(_) => {
                // They lead a step in; later they are "next Friday" and "the first draft".
                let is_leading = !self.is_past_pivot && self.phrase == Phrase::default();
                (is_leading || !word.is_any(&["next", "first", "this", "given", "when", "and", "but", "then"]))
                    .then_some(())?;
                if !word.is_any(&["in", "on"]) {
                    self.note_cut();
                }
                self.end_words()?;
            }
        }
        Some(())
    }

    /// "With an empty Title field", `has "Open" selected`: the state is that of what the clause's subject holds.
    fn is_of_phrase(&self, state: State) -> bool {
        let is_held = self.phrase.link == Some(Link::With)
            || !self.is_past_pivot && self.phrase.is_empty()
            || self.clause.predicate == Some(Predicate::Shows);
        let is_of_control = !matches!(state, State::Visible | State::Absent | State::Open | State::Closed);
        is_held
            && is_of_control
            && self.clause.verb.is_none()
            && (!self.phrase.is_empty() || self.phrase.article.is_some())
    }

    fn take_verb(&mut self, verb: Verb, word: &Token) -> Option<()> {
        let Clause { verb: None, predicate: None, state: None, .. } = self.clause else { return None };
        self.pivot()?;
        let written = word.text.to_lowercase();
        let is_past = written.ends_with("ed") && !written.ends_with("eed") || word.is_any(&["chose", "went", "wrote"]);
        self.clause.is_inflected = is_past || written.ends_with('s') && !written.ends_with("ss");
        self.clause.is_gerund = written.ends_with("ing") && !word.is("bring");
        // With nobody to have done it, "Selected items" is no action.
        let has_subject = self.clause.before.last().is_some_and(is_someone) && !self.clause.has_label;
        let is_deed = matches!(verb, Verb::Gesture(_)) || matches!(self.last, Some(Kind::Term(Term::Helper)));
        (!is_past || self.clause.has_person || has_subject && is_deed).then_some(())?;
        // One enters a value far more often than a section.
        self.clause.cost += if verb == Verb::Gesture(Gesture::Open) && written.starts_with("enter") { 12 } else { 0 };
        self.clause.verb = Some(verb);
        Some(())
    }

    /// Whether a verb makes a statement here. With nothing before them, "Show" and "Close" are commands.
    fn is_statement(&self, verb: &Token) -> bool {
        let is_helped = matches!(
            self.last,
            Some(Kind::Term(
                Term::Modal | Term::Helper | Term::Not | Term::NoLonger | Term::Claim(_) | Term::Article(_)
            ))
        );
        let is_plain = verb.has(VERB) && !verb.is_any(&["see", "get"])
            || verb.is_any(&["list", "report", "notify", "present", "state", "offer", "ask"]);
        let follows_subject =
            !self.clause.before.is_empty() && !matches!(self.last, Some(Kind::Term(Term::Link(Link::Comma))));
        is_helped
            || self.clause.has_person
            || follows_subject
            || !is_plain && self.clause.before.iter().all(Phrase::is_place)
            || !is_plain && verb.has(AUXILIARY)
    }

    /// The word at hand may be the end of the name before it.
    fn note_cut(&mut self) {
        let ends_in_name = matches!(self.last, Some(Kind::Name(_)));
        let is_apart = |name: &Name| name.source == Source::Quoted || name.is_capitalised || name.is_data();
        if let Some(name) = self.phrase.name.as_mut().filter(|name| ends_in_name && !is_apart(name)) {
            name.is_cut = true;
        }
    }

    fn is_at_pivot(&self) -> bool {
        self.clause.after.is_empty() && self.phrase == Phrase::default()
    }

    /// The phrase at hand if it has no words yet, else the next.
    fn fresh(&mut self) -> Option<&mut Phrase> {
        self.end_words()?;
        Some(&mut self.phrase)
    }

    fn end_words(&mut self) -> Option<()> {
        if self.phrase.is_empty() { Some(()) } else { self.flush() }
    }

    fn start(&mut self, link: Link) -> Option<()> {
        let is_pending = self.phrase == Phrase { link: self.phrase.link, ..Phrase::default() };
        match self.phrase.link.filter(|_| is_pending) {
            Some(Link::And) if link != Link::Comma && link != Link::With => return None,
            Some(_) if link == Link::Colon => return Some(()),
            // "One row, with …" counts all rows, and then goes on.
            Some(Link::Comma) if self.clause.after.last().is_some_and(|last| last.count.is_some()) => return None,
            Some(_) => {}
            None => self.flush()?,
        }
        self.phrase.link = Some(link);
        Some(())
    }

    fn pivot(&mut self) -> Option<()> {
        let mark = self.phrase.link.filter(|_| self.phrase.is_empty());
        // Before an arrow stands a place, or else a step of its own.
        (mark != Some(Link::Arrow) || self.clause.before.last().is_some_and(Phrase::is_holder)).then_some(())?;
        self.clause.has_label |= matches!(mark, Some(Link::Colon | Link::Arrow));
        self.flush()?;
        self.is_past_pivot = true;
        Some(())
    }

    fn flush(&mut self) -> Option<()> {
        let phrase = std::mem::take(&mut self.phrase);
        if phrase.is_empty() && phrase.nth.is_none() && !phrase.is_position() {
            let is_mark = matches!(phrase.link, None | Some(Link::Comma | Link::Colon | Link::Arrow));
            return (is_mark && phrase == Phrase { link: phrase.link, ..Phrase::default() }).then_some(());
        }
        if self.is_past_pivot { &mut self.clause.after } else { &mut self.clause.before }.push(phrase);
        Some(())
    }
}

fn name(word: &Token, written: &str, source: Source) -> Name {
    match source {
        Source::Quoted if word.kind == Mark::Quoted && written.starts_with('"') => {
            Name { quoted: written.to_owned(), ..Name::unquoted(&word.text, source) }
        }
        Source::Quoted => Name::unquoted(&word.text, source),
        _ => Name {
            is_capitalised: word.capital,
            ..Name::unquoted(word.owner().filter(|_| written == word.text).unwrap_or(written), source)
        },
    }
}

/// Whoever is no part of the page: "the buyer", "Priya", "the system".
pub fn is_someone(phrase: &Phrase) -> bool {
    let is_proper = phrase
        .name
        .as_ref()
        .is_none_or(|name| name.source == Source::Run && !name.is_data() && !has_class(&name.text, VERB));
    let is_plain = phrase.nth.is_none() && phrase.count.is_none() && phrase.term.is_none() && phrase.looks.is_empty();
    let is_thing = |word: &str| word != "editor" && lexicon::sort_of(word).is_some();
    let is_statement = phrase.words.iter().any(|word| has_class(word, AUXILIARY) || is_thing(word))
        || phrase.name.as_ref().is_some_and(|name| name.text.split(' ').any(is_thing));
    (phrase.noun.is_none() || phrase.is(&["editor"])) && is_proper && is_plain && !is_statement || phrase.is_ambient()
}

/// "In the sidebar's Login block" is "in the Login block in the sidebar".
fn turn_owned_places(phrases: &mut [Phrase]) {
    for at in 1..phrases.len() {
        if phrases[at].link == Some(Link::Own) && phrases[at - 1].is_place() && phrases[at].is_holder() {
            phrases[at].link = phrases[at - 1].link.replace(Link::In);
            phrases.swap(at - 1, at);
        }
    }
}

/// Gives a noun the name that follows it: `the row for "A"`, `a link named "B"`, `a message saying "C"`.
fn join_names(phrases: &mut Vec<Phrase>) {
    for at in (1..phrases.len()).rev() {
        let (noun, next) = (&phrases[at - 1], &phrases[at]);
        let is_title = next.has_role("heading") || next.is(&["label", "caption"]);
        let is_label = matches!(noun.sort(), Some(Sort::Control | Sort::Toggle | Sort::Item | Sort::Other));
        let names = match next.link {
            Some(Link::Named) => true,
            Some(Link::Saying) => is_label || noun.is_notice(),
            Some(Link::With) => is_title || is_label || noun.is_notice() && !noun.is(&["text"]),
            Some(Link::For) => noun.sort() == Some(Sort::Item) && !noun.has_role("cell") || noun.has_role("link"),
            Some(Link::Of) => {
                noun.sort() == Some(Sort::Item) && !noun.has_role("cell")
                    || noun.has_role("tab")
                    || noun.is(&["page", "section"])
            }
            Some(Link::To) => noun.has_role("link"),
            // `Her comment, "Fine", …`
            Some(Link::Comma) => {
                noun.article.is_some()
                    && next.name.as_ref().is_some_and(|name| {
                        name.source == Source::Quoted
                            || name.text.contains("{{")
                            || name.source == Source::Named && name.is_capitalised
                    })
                    && (noun.noun.is_none() || noun.is_notice())
            }
            _ => false,
        };
        // In `the row with the status "Open"`, that is no name of the row's.
        let is_free = noun.name.is_none()
            && noun.term.is_none()
            && (noun.noun.is_some() || matches!(next.link, Some(Link::Named | Link::Comma)));
        if names
            && is_free
            && (next.is_text()
                || (is_title || noun.noun.is_none() && next.link == Some(Link::Named)) && next.name.is_some())
            && next.count.is_none()
            && (!next.may_be_cut() || next.link == Some(Link::Named) && next.sort() == Some(Sort::Control))
        {
            let next = phrases.remove(at);
            let noun = &mut phrases[at - 1];
            (noun.name, noun.ends_in_noun) = (next.name, false);
            noun.words.extend(next.words);
            noun.noun = noun.noun.or(next.noun.filter(|noun| noun.sort == Sort::Control));
        }
    }
}
