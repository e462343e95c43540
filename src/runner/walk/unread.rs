//! Whether a sentence that cannot be read is surely only a check. Any doubt counts against it.

use crate::words::lexicon::{self, CONDITION, Class, DETERMINER, Deed, GESTURE, PREPOSITION, VERB, is_among};
use crate::words::{cut_at_quotes, singular};

/// Stands for a quoted text.
const QUOTE: &str = "\"";
/// What may come before the first word that tells.
const OPENERS: &str = "i we you they he she the user should must can now also";
const LOOKING: &str = "verify verifies assert asserts expect expects observe observes see sees notice notices";
/// Without a "that", these may be actions.
const LOOKING_THAT: &str = "check checks confirm confirms validate validates";
const SHOWING: &str = "see sees show shows display displays contain contains include includes appear appears \
    disappear disappears look looks match matches equal equals remain remains say says";
const BEING: &str = "is are isn't aren't be";
const SHOWN: &str = "shown displayed visible invisible listed present absent gone";
/// Each may bring in a second deed, or say what must be so before the next step.
const TURNS: &str = "after before by who which given assuming provided using via";

/// `follows_click` says that the last action may have had an outcome, which a bare statement then describes.
pub fn is_surely_check(sentence: &str, follows_click: bool) -> bool {
    let words = words_of(sentence);
    // "Ensure the box is ticked" may ask for a click, so only what follows can tell.
    let lead = words.iter().take_while(|word| is_among(word, "ensure make sure that")).count();
    let (words, follows_click) = (&words[lead..], follows_click && lead == 0);
    let is_doubtful = |word: &String| {
        has(word, CONDITION) || is_among(word, TURNS) || (has(word, GESTURE) && !is_among(word, LOOKING))
    };
    let is_infinitive = |pair: &[String]| pair[0] == "to" && (has(&pair[1], VERB) || lexicon::verb(&pair[1]).is_some());
    let clauses = words.split(|word| is_among(word, ", and then but"));
    let mut clauses = clauses.filter(|clause| clause.iter().any(|word| word != QUOTE)).peekable();
    !words.iter().any(is_doubtful)
        && !words.windows(2).any(is_infinitive)
        && clauses.peek().is_some()
        && clauses.all(|clause| is_look(clause) || is_statement(clause, follows_click))
}

/// In lower case, with a comma for each mark that may end a clause.
fn words_of(sentence: &str) -> Vec<String> {
    let bare = |(part, is_quoted): (&str, bool)| match is_quoted {
        true => format!(" {QUOTE} "),
        false => {
            let part = part.to_lowercase().replace('’', "'").replace(" - ", ",");
            part.replace([',', ';', ':', '.', '(', ')', '>', '→', '&', '—', '–'], " , ")
        }
    };
    cut_at_quotes(sentence).into_iter().map(bare).collect::<String>().split_whitespace().map(Into::into).collect()
}

fn has(word: &str, class: Class) -> bool {
    lexicon::class(lexicon::key(word)) & class != 0
}

/// "Verify the totals", "I should see them", "Check that it adds up".
fn is_look(clause: &[String]) -> bool {
    let mut rest = clause.iter().map(String::as_str).skip_while(|word| is_among(word, OPENERS));
    match (rest.next(), rest.next()) {
        (Some(verb), Some("that")) if is_among(verb, LOOKING_THAT) => true,
        (verb, _) => verb.is_some_and(|verb| is_among(verb, LOOKING)),
    }
}

/// "The chart looks right", "The totals are shown properly".
fn is_statement(clause: &[String], follows_click: bool) -> bool {
    let Some(at) = clause.iter().position(|word| is_among(word, SHOWING) || is_among(word, BEING)) else {
        return false;
    };
    let (subject, rest) = (&clause[..at], &clause[at + 1..]);
    // In "Approve the order that is shown", an object follows a word that can only be a verb.
    let has_object = |pair: &[String]| has(&pair[1], DETERMINER) && !has(&pair[0], PREPOSITION);
    let is_verb = |word: &str| has(word, VERB) || lexicon::verb(word).is_some();
    let acts = |pair: &[String]| pair[0].ends_with('s') && is_verb(&singular(&pair[0]));
    if subject.first().is_none_or(|first| is_verb(first)) || subject.windows(2).any(|two| has_object(two) || acts(two))
    {
        return false;
    }
    let is_shown = is_among(&clause[at], SHOWING) || rest.iter().take(3).any(|word| is_among(word, SHOWN));
    !rest.iter().any(|word| is_done_by_hand(word))
        && (is_shown || (follows_click && !rest.iter().any(|word| word.ends_with("ing"))))
}

/// "The form is filled in" may tell the tester to do so.
fn is_done_by_hand(word: &str) -> bool {
    // "Filled", "typed" and "submitted" each lose another number of letters.
    let stems = (1..=3).filter(|_| word.ends_with("ed")).filter_map(|cut| word.get(..word.len().checked_sub(cut)?));
    is_among(word, "set put chosen written checked confirmed")
        || stems.filter_map(lexicon::verb).any(|verb| verb.deed != Deed::Look)
}

#[cfg(test)]
mod tests {
    use super::is_surely_check;

    #[test]
    fn what_only_looks_is_a_check() {
        for sentence in [
            "Verify the data is displayed correctly",
            "Success message is displayed",
            "The chart looks right.",
            "I should see at least 3 rows",
            "Check that the totals add up",
            "Ensure that the totals are displayed",
            r#""Click here or there" and "B" are shown in red"#,
            r#"The list shows only "Ada", and the total is visible"#,
        ] {
            assert!(is_surely_check(sentence, false), "{sentence}");
        }
    }

    #[test]
    fn a_bare_statement_is_a_check_only_as_an_outcome() {
        assert!(is_surely_check("The order is saved", true));
        assert!(!is_surely_check("The order is saved", false));
    }

    #[test]
    fn what_may_act_or_set_a_condition_is_none() {
        for sentence in [
            "",
            r#""Save""#,
            "Frobnicate the widget",
            "Frobnicate the widget that is shown",
            "Check the results",
            "Confirm the order",
            "Make sure the box is ticked",
            "Show archived orders",
            "If the banner is shown",
            r#"Verify the total and archive "Draft""#,
            "Verify the total by opening the basket",
            "See the total -> pay",
            "The total is shown (then approve)",
            "The clerk approves what is shown",
            "The user is asked to confirm",
            "The user is deleting it",
            "The form is filled in",
            "The form is submitted",
            r#"The name is changed to "Bo""#,
            "Given there are 3 posts",
            "I am logged in",
            "Wait 2 seconds",
        ] {
            assert!(!is_surely_check(sentence, true), "{sentence}");
        }
    }
}
