//! Words before or after a step that tell why it is taken or what it amounts to, and ask for nothing themselves.

use std::ops::Range;

use super::asides::{Core, actor_length, is_pronoun};
use super::tag::{is_open, is_verb, plain_form};
use crate::grammar::token::{Token, join};
use crate::words::in_quotes;
use crate::words::lexicon::{
    self, AUXILIARY, CONDITION, DETERMINER, GESTURE, Gesture, INTENTION, NEGATION, OCCASION, OUTCOME, PREDICATE,
    PREPOSITION, Predicate, Sort, State, Term, WEIGHTY,
};

/// So that a claim which the page can bear out is checked, and not taken for narration.
const UNCHECKED: u32 = 24;
const JOINTS: &[&str] = &[
    ",",
    ":",
    ";",
    "-",
    ".",
    "and",
    "so",
    "then",
    "where",
    "with",
    "that",
    "expected",
    "result",
    "stating",
    "saying",
    "reporting",
];

/// The cores that follow some narration.
pub fn after_lead(tokens: &[Token], range: Range<usize>) -> Vec<Core> {
    let core_at = |at: usize| {
        let (whole, rest) = (&tokens[range.start..at], &tokens[at..range.end]);
        let length = whole.iter().rposition(|word| !word.is_any(JOINTS))? + 1;
        let lead = Lead { words: &whole[..length], joint: &whole[length..], rest };
        let core = lead.core().filter(|_| !rest[0].is_any(JOINTS))?;
        Some(Core { range: at..range.end, cost: core.cost + 2 * whole.len() as u32, is_narrated: true, ..core })
    };
    (range.start + 1..range.end).filter_map(core_at).collect()
}

/// What is left of a core without the narration at its end.
pub fn before_trailer(tokens: &[Token], core: &Core, is_name: &dyn Fn(usize) -> bool) -> Vec<Core> {
    let mut cores = Vec::new();
    for at in core.range.start + 1..core.range.end {
        let lead = usize::from(tokens[at].is_any(&[",", "-", "("]));
        let words = &tokens[at + lead..core.range.end];
        // `Click "Save" (not "Save as")`
        let is_other = matches!(words, [not, name, end] if not.is("not") && name.is_quoted() && end.is(")"))
            && tokens[core.range.start..at].iter().any(Token::is_quoted);
        if words.is_empty() || tokens[at - 1].is_any(&[",", "-", "("]) || !is_mere(words) && !is_other {
            continue;
        }
        let cut = |cost: u32, is_for_action: bool| Core {
            range: core.range.start..at,
            cost: core.cost + cost + 2 * words.len() as u32,
            is_for_action: core.is_for_action || is_for_action,
            is_narrated: true,
            ..core.clone()
        };
        let has_name = (at..core.range.end).any(is_name);
        if is_reason(words) || is_as_visitor(words) {
            cores.push(cut(4, false));
        } else if is_other {
            cores.push(cut(4, true));
        } else if tokens[at].is(",") && is_apposition(words)
            || is_leaving_rest(words)
            || is_description(words) && !has_name
        {
            cores.push(cut(12, true));
        } else if let Some(field) = unfilled(words) {
            let check = format!("The {} field is empty", in_quotes(&join(field)));
            cores.extend((!field.is_empty()).then(|| Core { first: Some(check), ..cut(0, true) }));
            cores.push(cut(if field.is_empty() { 0 } else { UNCHECKED }, true));
        }
    }
    cores
}

struct Lead<'l, 'a> {
    words: &'l [Token<'a>],
    joint: &'l [Token<'a>],
    rest: &'l [Token<'a>],
}

impl Lead<'_, '_> {
    fn core(&self) -> Option<Core> {
        let Self { words, joint, rest } = *self;
        let action = Core { is_for_action: true, ..Core::default() };
        let check = Core { is_notice: true, cost: UNCHECKED, holder: self.holder(), ..Core::default() };
        let is_only = |any: &[&str]| joint.is_empty() && matches!(words, [only] if only.is_any(any));
        let is_acted = is_pronoun(&rest[0]) || actor_length(rest) > 0;
        let report = if joint.is_empty() { None } else { self.report() };
        match () {
            () if is_only(&["once", "after"]) || join(words).eq_ignore_ascii_case("as soon as") => {
                let is_means = rest[0].text.ends_with("ing") && is_verb(rest);
                (is_acted || is_means).then_some(Core { is_means, ..action })
            }
            () if is_only(&["on", "upon"]) && rest[0].text.ends_with("ing") && is_verb(rest) => {
                Some(Core { is_means: true, ..action })
            }
            () if joint.is_empty() && is_acted && self.is_second_thought() => Some(Core { cost: 8, ..action }),
            () if joint.is_empty() => self.is_telling().then_some(check),
            () if self.is_scrolling() => Some(Core { cost: 4, ..Core::default() }),
            () if self.is_tally() => Some(Core { first: Some(format!("There are {}", join(words))), cost: 0, ..check }),
            () if self.is_reloading() => Some(Core { first: Some("Reload the page".into()), ..Core::default() }),
            () if self.is_form_to_fill() => Some(action),
            () if self.is_circumstance() => Some(Core { cost: 8, ..Core::default() }),
            () if report.is_some() => report.map(|first| Core { first, cost: 8, ..check }),
            () if self.is_intention() && self.is_repeated() => Some(Core { cost: 8, ..action }),
            () if !is_mere(words) => None,
            () if is_reason(words) && self.joins_by(&[","]) => Some(Core { cost: 4, ..Core::default() }),
            () if self.is_motive() => Some(Core { cost: UNCHECKED, is_for_action: is_acted, ..Core::default() }),
            () if self.is_second_thought() => Some(Core { cost: 8, ..action }),
            () if is_leaving_rest(words) => Some(Core { cost: 8, ..action }),
            () if self.is_summary() || self.is_telling() || self.is_outcome() || self.is_topic() => Some(check),
            () if self.is_transition() && self.joins_by(&["with", "where", ":"]) => Some(check),
            () => self.is_transition().then_some(Core { cost: UNCHECKED, ..Core::default() }),
        }
    }

    fn joins_by(&self, any: &[&str]) -> bool {
        self.joint.iter().any(|word| word.is_any(any))
    }

    /// "A dialog asks her to confirm:" says where the text is.
    fn holder(&self) -> Option<&'static str> {
        let mut nouns = self.words.iter().take(4).filter_map(|word| lexicon::known(&word.text));
        nouns.any(|noun| noun.role == Some("dialog")).then_some("dialog")
    }

    /// `The "Order" page states that` leads to a claim of its own. It gives a check for the page, if it names one.
    fn report(&self) -> Option<Option<String>> {
        let has_listener = self.words.last()?.is_any(&["me", "her", "him", "us"]);
        let told = &self.words[..self.words.len() - usize::from(has_listener)];
        let (verb, subject) = told.split_last().filter(|_| self.joins_by(&["that"]))?;
        let says = lexicon::terms(std::slice::from_ref(verb)).any(|(_, term)| term == Term::Claim(Predicate::Shows));
        let is_claim = self.rest.iter().any(|word| word.has(AUXILIARY));
        let is_page = subject
            .last()
            .is_some_and(|last| lexicon::sort_of(&last.text) == Some(Sort::Page) || last.is_any(&["table", "list"]));
        let name = subject.iter().find(|word| word.is_quoted());
        (says && is_claim && is_page).then(|| name.map(|name| format!("{} is shown", in_quotes(&name.text))))
    }

    /// "The applicant has agreed, so he", "So that others know, he", "Preferring privacy, he".
    fn is_motive(&self) -> bool {
        let first = &self.words[0];
        let is_fronted = is_pronoun(&self.rest[0])
            && (first.is("so") || is_open(first) && first.text.ends_with("ing") && plain_form(first).is_none());
        let is_cause =
            self.joins_by(&["so"]) && self.words.iter().any(|word| word.has(AUXILIARY) || word.is_form_of("consider"));
        (is_fronted || is_cause) && self.joins_by(&[","]) && !self.words.iter().any(|word| word.is_any(&[",", "and"]))
    }

    /// "She changes her mind and", "On second thoughts,"
    fn is_second_thought(&self) -> bool {
        let last = &self.words[self.words.len() - 1];
        self.words.len() <= 6
            && last.is_any(&["mind", "thought", "thoughts", "reflection", "reconsiders", "reconsider"])
    }

    /// "Asked which type she wants, she", "Without pressing anything,"
    fn is_circumstance(&self) -> bool {
        let (first, last) = (&self.words[0], &self.words[self.words.len() - 1]);
        let is_asked = first.is_any(&["asked", "prompted", "offered"]) && is_pronoun(&self.rest[0]);
        let leaves =
            self.words.get(1).is_some_and(|verb| verb.is_any(&["changing", "touching", "editing", "altering"]));
        let is_idle = first.is("without") && (leaves || last.is_any(&["anything", "else", "data", "values", "fields"]));
        let is_filled = first.is_any(&["once", "when", "with"])
            && self.words.iter().any(|word| word.is_any(&["form", "everything", "fields"]))
            && last.is_any(&["complete", "completed", "filled", "in", "out"]);
        (is_asked || is_idle || is_filled)
            && self.joins_by(&[","])
            && !self.words.iter().any(|word| word.is_quoted() || word.is(","))
    }

    /// Whether each value that it gives stands in the step too.
    fn is_repeated(&self) -> bool {
        let is_lost = |word: &&Token| !self.rest.iter().any(|own| own.text == word.text);
        is_mere(&self.words.iter().filter(is_lost).cloned().collect::<Vec<_>>())
    }

    /// `Read-only: no Save button`
    fn is_topic(&self) -> bool {
        let is_claim = self.rest.iter().any(|word| word.has(NEGATION | PREDICATE));
        let is_plain = |word: &Token| is_open(word) && lexicon::sort_of(&word.text).is_none();
        self.words.len() <= 2 && self.words.iter().all(is_plain) && self.joins_by(&[":"]) && is_claim
    }

    /// "After the page is refreshed,"
    fn is_reloading(&self) -> bool {
        matches!(self.words, [after, .., is, done]
            if after.is_any(&["after", "once", "when"]) && is.has(AUXILIARY) && done.is_any(&["refreshed", "reloaded"]))
    }

    /// "Fill in the form:"
    fn is_form_to_fill(&self) -> bool {
        let fills = has_term(self.words, |term| term == Term::Use(Gesture::Enter));
        let last = &self.words[self.words.len() - 1];
        fills
            && last.is_any(&["form", "follows", "details", "values", "fields", "following"])
            && !self.words.iter().any(|word| word.is_quoted() || word.has(CONDITION | NEGATION))
            && self.joins_by(&[":", "with", "-"])
    }

    /// "I want to add a member, so". Joined by "and", what is wanted may be a step that nothing else takes.
    fn is_intention(&self) -> bool {
        let subject = if is_pronoun(&self.words[0]) { 1 } else { self.words.len().min(3) };
        let Some(at) = self.words.iter().take(subject + 3).position(|word| word.has(INTENTION)) else { return false };
        let is_taken = |verb: &Token| self.rest.iter().any(|word| word.text.to_lowercase().contains(&*verb.text));
        let mut wanted = self.words[at + 1..].iter().filter(|word| plain_form(word).is_some());
        at > 0 && (self.joins_by(&["so", ":"]) || wanted.all(is_taken))
    }

    /// `The page tells her that it does not exist yet: "…"`, "The page tells me there are 3 results".
    fn is_telling(&self) -> bool {
        let tells = has_term(self.words, |term| matches!(term, Term::Claim(Predicate::Shows | Predicate::Sees)))
            || self.words.iter().any(|word| word.is_any(&["asking", "telling", "saying"]));
        let is_quotation = self.joins_by(&[":"]) && self.rest[0].is_quoted() && self.rest.len() == 1;
        let is_report =
            self.rest[0].is("there") && self.words.last().is_some_and(|last| last.is_any(&["me", "her", "him"]));
        // `A toast says that the order "has been sent"`
        let is_notice = |word: &Token| matches!(lexicon::sort_of(&word.text), Some(Sort::Message | Sort::Toast));
        let is_excerpt = matches!(self.rest, [text] if text.is_quoted())
            && self.words.iter().take(3).any(is_notice)
            && self.words.iter().any(|word| word.is("that"))
            && !self.words.iter().any(|word| word.has(NEGATION));
        tells
            && (is_quotation || is_report || is_excerpt)
            && is_mere(self.words)
            && !self.words.iter().any(|word| word.has(CONDITION))
    }

    /// "I scroll to the bottom and": whatever is used or checked next is scrolled to.
    fn is_scrolling(&self) -> bool {
        let words = &self.words[usize::from(is_pronoun(&self.words[0]))..];
        let is_way = |word: &Token| {
            word.is_any(&["down", "up", "back", "to", "the", "top", "bottom", "end", "of", "page", "form"])
        };
        matches!(words, [scroll, way @ ..] if scroll.is_form_of("scroll") && way.iter().all(is_way))
    }

    /// "3 rows:", before what they hold.
    fn is_tally(&self) -> bool {
        let is_many =
            |noun: &Token| lexicon::known(&noun.text).is_some_and(|noun| noun.plural && noun.sort == Sort::Item);
        matches!(self.words, [count, noun] if lexicon::number(count).is_some() && is_many(noun))
            && self.joins_by(&[":", "-"])
    }

    /// `Both orders are there: "A" and "B"`
    fn is_summary(&self) -> bool {
        let is_list = self.rest.iter().all(|word| word.is_quoted() || word.is_any(&[",", "and"]));
        let shows = has_term(self.words, |term| {
            matches!(term, Term::State(State::Visible) | Term::Claim(Predicate::Sees | Predicate::Shows))
        });
        let says_more = |word: &Token| {
            word.has(NEGATION | CONDITION | WEIGHTY | lexicon::LEAVING | lexicon::STATE | lexicon::ORDINAL)
                || word.is_any(&["only", "just", "order"])
                || lexicon::number(word).is_some()
        };
        is_list && shows && self.joins_by(&[":"]) && !self.words.iter().any(says_more)
    }

    /// "The system refuses the form and shows", "The bill is saved and the message": the text is how one can tell.
    fn is_outcome(&self) -> bool {
        let is_notice = |word: &Token| matches!(lexicon::sort_of(&word.text), Some(Sort::Message | Sort::Toast));
        let shows = self.rest[0].text.ends_with('s')
            && lexicon::terms(self.rest).all(|(_, term)| !matches!(term, Term::Use(_) | Term::Claim(Predicate::Sees)))
            && lexicon::terms(self.rest).any(|(_, term)| term == Term::Claim(Predicate::Shows));
        let is_app = has_term(&self.words[..self.words.len().min(2)], |term| term == Term::Noun("page"));
        let shows = shows || self.joins_by(&["stating", "saying", "reporting"]);
        let is_done = |pair: &[Token]| pair[1].has(OUTCOME) && (pair[0].has(AUXILIARY) || is_app || shows);
        let is_told = shows || self.joins_by(&[":", "with"]) || self.rest.iter().take(4).any(is_notice);
        let is_denied =
            self.words.iter().any(|word| word.has(NEGATION) || word.is("nothing")) && !self.joins_by(&[":"]);
        self.words.windows(2).any(is_done)
            && is_told
            && !is_denied
            && !is_pronoun(&self.words[0])
            && self.rest.iter().any(Token::is_quoted)
    }

    /// "The page reloads and", "I land on the overview, where", "Check the list:". What follows shows that it is so.
    fn is_transition(&self) -> bool {
        let words = self.words;
        let is_screen = |word: &Token| {
            lexicon::sort_of(&word.text) == Some(Sort::Page)
                || word.is_any(&["form", "list", "table", "editor", "dashboard", "overview", "details", "results"])
        };
        let end = words.len() - usize::from(words.len() > 1 && words[words.len() - 1].is("again"));
        let is_there = |at: usize| {
            let fits = |(length, term)| at + length == end && matches!(term, Term::State(State::Open | State::Visible));
            lexicon::terms(&words[at..]).any(fits)
        };
        let opens = words[end - 1].is_any(&["opens", "loads", "reloads", "refreshes", "updates"]);
        let comes = opens || (1..end).any(is_there) && words.iter().any(is_screen);
        let arrives = has_term(words, |term| term == Term::Claim(Predicate::Arrives));
        let is_asked = words.iter().any(|word| word.is("asked")) && words[end - 1].text.starts_with("confirm");
        let looks = lexicon::terms(words).any(|(_, term)| term == Term::Verify)
            && words.len() <= 5
            && !words.iter().any(|word| word.has(AUXILIARY | PREDICATE))
            && !words.iter().any(|word| word.capital)
            && self.joins_by(&["expected", "result"]);
        let is_part = |word: &Token| {
            matches!(lexicon::sort_of(&word.text), Some(Sort::Control | Sort::Field | Sort::Toggle | Sort::Choice))
        };
        let matters = |(at, word): (usize, &Token)| {
            word.has(NEGATION | WEIGHTY)
                || word.has(CONDITION) && !(at == 0 && word.is_any(&["when", "once"]))
                || word.is_any(&["and", ","])
                || is_part(word) && !is_screen(word)
        };
        (comes && !is_pronoun(&words[0]) || arrives || is_asked || looks) && !words.iter().enumerate().any(matters)
    }
}

fn has_term(words: &[Token], fits: impl Fn(Term) -> bool) -> bool {
    (0..words.len()).any(|at| lexicon::terms(&words[at..]).any(|(_, term)| fits(term)))
}

/// Whether the words give no text or value, and name no deed.
fn is_mere(words: &[Token]) -> bool {
    let is_deed = |word: &Token| word.has(GESTURE) && !word.text.ends_with("ing");
    let matters = |word: &Token| {
        word.is_quoted() || word.is_variable() || word.has_digit() || word.text.starts_with('/') || is_deed(word)
    };
    !words.iter().any(|word| matters(word) || word.is_any(&[".", ";", ">", "then", "if", "unless"]))
}

fn is_reason(words: &[Token]) -> bool {
    let is_clause = || words.iter().take(6).any(|word| word.has(AUXILIARY | INTENTION));
    let is_one = !words.iter().any(|word| word.is_any(&[",", "and"]));
    let as_cause = words[0].is("as") && words.len() > 2 && !words[1].is_any(&["long", "soon", "well", "often", "many"]);
    is_one && (words[0].is("because") || (words[0].is("since") || as_cause) && is_clause())
}

/// "No login needed", "staying logged out": every test starts so.
fn is_as_visitor(words: &[Token]) -> bool {
    let is_login = |word: &Token| word.is_any(&["login", "logged", "signed", "logging", "signing"]);
    words.len() <= 4
        && words.iter().any(is_login)
        && words[0].is_any(&["no", "not", "stay", "staying", "still", "while", "without", "logged", "signed"])
        && (words[0].has(NEGATION) || words[words.len() - 1].is("out"))
}

/// "Leave the other fields as they are"
fn is_leaving_rest(words: &[Token]) -> bool {
    let start = &words[usize::from(is_pronoun(&words[0]))..];
    let is_rest = |word: &Token| {
        word.is_any(&[
            "everything",
            "rest",
            "other",
            "others",
            "remaining",
            "default",
            "defaults",
            "unchanged",
            "untouched",
        ])
    };
    lexicon::terms(start).any(|(_, term)| term == Term::Use(Gesture::Leave))
        && (words.iter().any(is_rest)
            || words.iter().any(|word| word.is("as")) && words[words.len() - 1].is_any(&["is", "are", "it", "them"]))
        && !words.iter().any(|word| word.is("and"))
}

/// "An address that is in use", after the value that it describes.
fn is_apposition(words: &[Token]) -> bool {
    let says_more =
        |word: &Token| word.capital || word.has(CONDITION | PREDICATE | lexicon::STATE) || word.is_any(&[",", "and"]);
    words[0].is_any(&["a", "an"])
        && words.iter().take(4).any(|word| word.is_any(&["that", "which", "already"]))
        && !words.iter().any(says_more)
}

/// "That appears", "for now".
fn is_description(words: &[Token]) -> bool {
    let says_more = |word: &Token| {
        word.has(CONDITION | NEGATION | WEIGHTY | OCCASION | lexicon::STATE | lexicon::TRAIT | lexicon::ORDINAL)
            || word.capital
            || word.is_any(&["and", ",", "all", "each", "every", "times"])
            || lexicon::sort_of(&word.text).is_some()
            || lexicon::number(word).is_some_and(|count| count > 1)
    };
    let is_relative = words[0].is_any(&["that", "which"])
        && words.get(1).is_some_and(|next| is_pronoun(next) || next.has(PREDICATE) || next.is("just"));
    let is_adjunct = words[0].is_any(&["as", "like"]) && words.get(1).is_some_and(|next| next.is_any(&["a", "before"]));
    (is_relative || is_adjunct || join(words) == "for now") && !words.iter().any(says_more)
}

/// The field of "without entering a title" and "with the title empty". Where they name none, its words are empty.
fn unfilled<'t, 'a>(words: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    let object = match words {
        [with, object @ .., empty] if with.is("with") && empty.is_any(&["empty", "blank"]) => object,
        [during, object @ .., is, _] if during.is("while") && is.is("is") && words[words.len() - 1].is("empty") => {
            object
        }
        [without, verb, object @ ..] if without.is_any(&["without", "w/o"]) && verb.text.ends_with("ing") => {
            let gives = is_verb(&words[1..]) || verb.is_any(&["logging", "signing", "touching"]);
            Some(object).filter(|_| gives && !verb.has(GESTURE) || verb.is("typing"))?
        }
        [without, object @ ..] if without.is_any(&["without", "w/o"]) => object,
        _ => return None,
    };
    let is_small = |word: &Token| word.has(DETERMINER | PREPOSITION) || word.is_any(&["any", "field", "still", "left"]);
    let start = object.iter().take_while(|word| is_small(word)).count();
    let name = &object[start..object.iter().rposition(|word| !is_small(word)).map_or(start, |last| last + 1)];
    let is_all = name.iter().any(|word| word.is_any(&["anything", "fields", "everything", "nothing", "form"]));
    let is_name = name.len() <= 3 && name.iter().all(is_open);
    if is_all && name.len() <= 3 { Some(&[]) } else { is_name.then_some(name) }
}
