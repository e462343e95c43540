//! Whether words that do not run might be a step, or might say where or when steps run.

use once_cell::sync::Lazy;

use super::Sentence;
use super::dress;
use super::headings::{keyword, label};
use super::restatement::{action_of, is_action};
use crate::grammar;
use crate::words::lexicon::{self, Certainty, Deed, Verb, is_among};
use crate::words::{cut_at_quotes, quoted_texts};

/// The nearer to steps a line stands, the less it takes to be suspected.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Nearness {
    Notes,
    /// A section that says neither that it runs nor that it is prose.
    Unknown,
    /// Notes among steps, which may have swallowed some, or a section with a title such as "Verification".
    Near,
    Steps,
}

const LEADS: &str = "given when then and but also now next first finally lastly afterwards please just";
const SUBJECTS: &str = "the user i we you they he she should must";
static GESTURES: Lazy<String> = Lazy::new(|| verbs(|verb| verb.certainty == Certainty::Sure));
static ENTRIES: Lazy<String> = Lazy::new(|| verbs(|verb| verb.certainty == Certainty::WithValue));
static VERBS: Lazy<String> = Lazy::new(|| verbs(|verb| verb.certainty <= Certainty::Likely));
static LOOKS: Lazy<String> = Lazy::new(|| verbs(|verb| matches!(verb.deed, Deed::Look | Deed::Wait)));
const OBJECTS: &str = "the a an it all every each your my \" `";
const PARTICLES: &str = "in out to for until that sure on";
const AUXILIARIES: &str = "is are was were has have does will can cannot may must should";
const SEEING: &str = "visible invisible shown displayed appear appears disappear disappears hidden gone see sees \
    shows displays says reads";
const STATES: &str = "enabled disabled checked unchecked ticked selected focused empty contain contains redirected";
const CONTROLS: &str = "button link field checkbox box dropdown heading toast url title";
const CONTAINERS: &str = "row rows dialog modal popup panel form tab frame iframe section menu card table sidebar \
    list drawer window toolbar header footer column banner";
const PLACES: &str = "in inside within on under at from for as using";
const CONDITIONS: &str = "if unless when whenever while until once otherwise else either only optional optionally \
    repeat skip assuming provided depending except";
const QUANTITIES: &str = "each every times twice again not never none or";
const NO_VERBS: &str = "after before with without by to of during since because although so here there today all both \
    what why how where about per via like not note remember mind consider";

fn verbs(fits: fn(Verb) -> bool) -> String {
    lexicon::verbs().filter(|(_, verb)| fits(*verb)).map(|(word, _)| word).collect::<Vec<_>>().join(" ")
}

/// Words in lower case. A quoted text or a path is the one word `"`, and code is the one word `` ` ``.
struct Words(Vec<String>);

impl Words {
    fn of(text: &str) -> Self {
        let plain = |word: &str| match word.starts_with('/') && !word.starts_with("//") {
            true => "\"".to_owned(),
            false => word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase(),
        };
        let words = cut_at_quotes(text).into_iter().flat_map(|(part, is_quoted)| match is_quoted {
            true => vec![if part.starts_with('`') { "`" } else { "\"" }.to_owned()],
            false => part.split_whitespace().map(plain).collect(),
        });
        Self(words.filter(|word| !word.is_empty()).collect())
    }

    fn has(&self, list: &str) -> bool {
        self.0.iter().any(|word| is_among(word, list))
    }

    fn is_at(&self, index: usize, list: &str) -> bool {
        self.0.get(index).is_some_and(|word| is_among(word, list))
    }

    fn has_soon_after(&self, index: usize, list: &str) -> bool {
        (index + 1..index + 4).any(|next| self.is_at(next, list))
    }

    /// Where a command would have its verb.
    fn start(&self) -> usize {
        self.0.iter().take_while(|word| is_among(word, LEADS)).count()
    }

    /// Whether the sentence's verb is in the list. In "Upload size is limited", it is a noun.
    fn does(&self, list: &str) -> bool {
        let at = (self.start()..self.0.len()).find(|&at| !self.is_at(at, SUBJECTS)).unwrap_or(0);
        let Some(verb) = self.0.get(at) else { return false };
        let stems = [Some(verb.as_str()), verb.strip_suffix('s'), verb.strip_suffix("es")];
        let is_noun = !is_among(stems[1].unwrap_or(verb), &LOOKS) && self.has_soon_after(at, AUXILIARIES);
        !is_noun && stems.into_iter().flatten().any(|stem| is_among(stem, list))
    }

    /// A command with any verb, known by its shape: "Approve the invoice".
    fn commands(&self) -> bool {
        let at = self.start();
        let is_verb = |word: &String| {
            let is_inflected = ["s", "ed", "ing", "ly"].iter().any(|end| word.ends_with(end)) && !word.ends_with("ss");
            let is_other = [NO_VERBS, PLACES, CONDITIONS, OBJECTS, AUXILIARIES].iter().any(|list| is_among(word, list));
            word.chars().all(char::is_alphabetic) && !is_inflected && !is_other
        };
        let has_object = self.is_at(at + 1, OBJECTS) || (self.is_at(at + 1, PARTICLES) && self.is_at(at + 2, OBJECTS));
        self.0.get(at).is_some_and(is_verb)
            && has_object
            && !self.has(AUXILIARIES)
            && (self.0.len() <= 6 || self.has("\""))
    }

    fn opens_a_place(&self) -> bool {
        self.is_at(0, PLACES)
            && !self.is_at(1, "this follows")
            && !self.0.get(1).is_some_and(|word| word.ends_with("ed"))
    }

    /// "See the wiki" points a reader somewhere.
    fn refers(&self) -> bool {
        let is_for_more = self.has("for") && self.has("more details background");
        self.is_at(0, "see") && (is_for_more || !(self.has("\"") || self.has(CONTROLS)))
    }
}

pub(super) fn is_read(sentence: &str) -> bool {
    grammar::read_plain(sentence, &grammar::StepContext::default()).is_some()
}

/// Whether the title of a section that does not run sounds as if it did.
pub(super) fn promises_steps(title: &str) -> bool {
    Words::of(title).has("step steps actions flow when then check checks assertions verify verification validation")
}

/// Whether the author has marked a bare line as no step.
pub(super) fn is_a_remark(line: &str) -> bool {
    label(line).is_some_and(|(name, _)| is_among(&name, "note notes todo"))
}

/// The sentences of a bare line that might be steps.
pub(super) fn steps_in(line: &str, place: Nearness) -> Vec<String> {
    let value = label(line).filter(|_| line.starts_with(char::is_uppercase)).map_or(line, |(_, value)| value);
    if place == Nearness::Steps && value.starts_with(['"', '“']) && Words::of(value).0.len() == 1 {
        return vec![line.to_owned()];
    }
    let suspects = |sentence: String| match is_a_step(&sentence, place) {
        true => vec![sentence],
        false if place == Nearness::Steps => {
            let clauses = sentence.split(", ").flat_map(|clause| clause.split(" and "));
            clauses.filter(|clause| is_a_step(clause, Nearness::Notes)).map(str::to_owned).collect()
        }
        false => Vec::new(),
    };
    dress::sentences(line).into_iter().flat_map(suspects).collect()
}

fn is_a_step(sentence: &str, place: Nearness) -> bool {
    let words = Words::of(sentence);
    if words.refers() || sentence.ends_with('?') {
        return false;
    }
    let (start, count) = (words.start(), words.0.len());
    let (is_quoted, is_named) = (words.has("\""), words.has("\" `"));
    let is_gesture = words.does(&GESTURES);
    let acts = words.does(&VERBS);
    let is_command = words.is_at(start, &VERBS) && acts;
    let has_value = (0..count).any(|at| words.is_at(at, "is are be has equals") && words.is_at(at + 1, "\""));
    let states = has_value || words.has(STATES);
    let tells = words.has(SEEING) || (states && words.has(CONTROLS) && !words.has("base"));
    let is_concrete_command = is_command && (is_gesture || words.does(&ENTRIES)) && words.has_soon_after(start, "\"");
    let is_scoped_gesture = words.is_at(0, PLACES) && (words.has(&GESTURES) || words.has(&ENTRIES));

    let (by_shape, if_read) = match place {
        Nearness::Notes => {
            (false, (is_quoted && (acts || is_scoped_gesture)) || (is_command && is_gesture) || (is_named && tells))
        }
        Nearness::Unknown => (words.commands() && words.is_at(start + 1, "\""), acts || is_scoped_gesture || tells),
        Nearness::Near => (words.commands(), true),
        Nearness::Steps => {
            let has_object = words.is_at(start + 1, OBJECTS) || words.is_at(start + 1, PARTICLES);
            let is_short_claim = count <= 8 && (words.is_at(count.saturating_sub(1), SEEING) || words.has("should"));
            let is_gherkin = keyword(sentence).is_some_and(|(word, _)| is_among(word, "Given Then"));
            let is_plain = !words.has(AUXILIARIES) || (words.does(&LOOKS) && !words.is_at(start, "make"));
            let is_check = is_quoted && (tells || states) && count <= 12 && !words.is_at(0, "it this");
            let is_action =
                (is_command && is_plain && (is_gesture || has_object)) || (acts && is_quoted) || words.commands();
            (is_action || is_gherkin || is_short_claim || is_check, true)
        }
    };
    is_concrete_command || by_shape || (if_read && is_read(sentence))
}

/// Whether a title or a description only sums up `steps`, so that nothing is lost with it.
pub(super) fn sums_up(sentence: &str, steps: &[&Sentence], is_title: bool) -> bool {
    let words = Words::of(sentence);
    let mut names: Vec<&str> = quoted_texts(sentence).collect();
    names.extend(sentence.split(' ').filter(|word| word.starts_with('/')));
    let holds = |step: &Sentence, name: &str| step.text.to_lowercase().contains(&name.to_lowercase());
    if !is_read(sentence) {
        let is_loose = is_title || !words.is_at(words.start(), &GESTURES) || words.does(&LOOKS);
        let is_held = |name: &&str| steps.iter().any(|step| holds(step, name));
        return !steps.is_empty() && is_loose && names.iter().all(is_held);
    }
    let verb = action_of(sentence);
    let is_exact = matches!(verb, Some(Deed::Click | Deed::Reload | Deed::Hover))
        || (!is_title && !words.is_at(words.start(), SUBJECTS));
    let is_label = |word: &&str| match is_title {
        true => word.starts_with(char::is_uppercase) && *word != "I",
        false => word.len() > 3 && *word != "page" && !is_among(word, CONTROLS),
    };
    let labels: Vec<&str> = sentence.split(' ').skip(1).filter(is_label).collect();
    steps.iter().any(|step| {
        let is_alike = if is_exact { action_of(&step.text) == verb } else { is_action(&step.text) == verb.is_some() };
        let is_named = match names.is_empty() {
            true => !is_exact || labels.is_empty() || labels.iter().any(|label| holds(step, label)),
            false => {
                names.iter().all(|name| holds(step, name)) && Words::of(&step.text).has("not no") == words.has("not no")
            }
        };
        is_alike && (is_named || step.text.contains("(selector=") || step.text.contains("(testid="))
    })
}

/// Whether a criterion's title is a definite action, and its steps only check.
pub(super) fn is_the_only_action<'a>(title: &str, mut steps: impl Iterator<Item = &'a Sentence>) -> bool {
    let words = Words::of(title);
    let is_definite = words.has("\"") || words.is_at(0, &GESTURES);
    is_definite && is_action(title) && !steps.any(|step| is_action(&step.text)) && is_read(title)
}

/// Whether a bare line says where, when or how often the steps beside it run.
pub(super) fn qualifies(line: &str) -> bool {
    let words = Words::of(line);
    let points_at_steps = line.ends_with(':')
        || label(line).is_some_and(|(name, _)| is_among(&name, "scope where condition"))
        || words.has("following below")
        || words.has("steps") && words.has("these next");
    let narrows = words.opens_a_place()
        || words.has(CONDITIONS)
        || (!words.is_at(0, "this") && [QUANTITIES, CONTAINERS, "\""].iter().any(|list| words.has(list)));
    (points_at_steps && narrows) || dress::sentences(line).iter().any(|sentence| is_a_qualifier(sentence))
}

/// A phrase with no statement of its own, such as "In the dialog", or one that leads to a command.
fn is_a_qualifier(sentence: &str) -> bool {
    let (phrase, rest) = sentence.split_once(',').unwrap_or((sentence, ""));
    let (words, rest) = (Words::of(phrase), Words::of(rest));
    let is_short = words.0.len() <= 4;
    let is_phrase = !words.has(AUXILIARIES);
    let is_place = words.opens_a_place() && is_phrase && (is_short || words.has(CONTAINERS) || words.has("\""));
    let is_statement =
        words.is_at(0, "only optional") && !words.is_at(1, "if when") && (!is_phrase || words.0.len() > 6);
    let is_condition = words.is_at(0, CONDITIONS) && words.0.len() <= 10 && !is_statement;
    let is_tag = is_short
        && is_phrase
        && !words.has("read")
        && (words.has("only optional row twice") || words.has(CONTAINERS) && words.has("\""));
    let is_open = rest.0.is_empty()
        || (rest.commands() && !rest.refers())
        || rest.is_at(rest.start(), &GESTURES)
        || rest.is_at(0, "do skip");
    is_open && (is_place || is_condition || is_tag)
}

/// A criterion's title may name its case, as in "When the cart is empty", so fewer words count there.
pub(super) fn qualifies_as_title(title: &str) -> bool {
    let is_bare_qualifier = |sentence: &String| {
        let words = Words::of(sentence);
        let is_place = words.is_at(0, "in inside within for") && words.has(CONTAINERS);
        let is_condition =
            words.is_at(0, "if unless optional") || words.is_at(0, "only") && words.is_at(1, "if when on in");
        (is_place || is_condition) && words.0.len() <= 6 && is_a_qualifier(sentence)
    };
    (title.ends_with(':') && qualifies(title)) || dress::sentences(title).iter().any(is_bare_qualifier)
}
