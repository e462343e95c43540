//! The grammar's tests, and the step reference that is made from the phrase table.

use std::cell::Cell;
use std::fmt::Write;

use super::business::spelt;
use super::clause::Reader;
use super::phrases::SECTIONS;
use super::target::Elements;
use super::{StepContext, describe, read, text, token, unknown_name};
use crate::config::{Flow, JourneysConfig};
use crate::ir::{Action, Check, Primitive, Text};
use crate::words::lexicon::NOUNS;

const SNAPSHOT: &str = "- link \"Home\"\n";

/// With the block that an example announces.
fn context_of(example: &str) -> StepContext<'static> {
    let blocks = [SNAPSHOT, "| Item | Price |\n| Mug | 4.00 |", r#"{"state": "closed"}"#];
    let with = |block| StepContext { block: Some(block), ..StepContext::default() };
    let is_read = |context: &StepContext| !read(example, context).iter().any(Primitive::is_blocked);
    let plain = StepContext::default();
    std::iter::once(plain).chain(blocks.map(with)).find(is_read).unwrap_or(plain)
}

fn reading(sentence: &str, context: &StepContext) -> String {
    read(sentence, context).iter().map(describe).collect::<Vec<_>>().join("; ")
}

/// The lines `sentence => what is expected` of a case file.
fn cases(file: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_case = |line: &&str| !line.is_empty() && !line.starts_with("# ");
    file.lines().filter(is_case).map(|line| line.split_once(" => ").expect("a case has an arrow"))
}

#[test]
fn sentences_are_read_as_listed() {
    let wrong: Vec<String> = cases(include_str!("cases/read.txt"))
        .chain(cases(include_str!("cases/business.txt")))
        .map(|(sentence, expected)| (sentence, expected, reading(sentence, &StepContext::default())))
        .filter(|(_, expected, given)| expected != given)
        .map(|(sentence, expected, given)| format!("{sentence}\n  expected {expected}\n  given    {given}"))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_refusal_gives_its_cause_and_no_other_meaning() {
    for (sentence, cause) in cases(include_str!("cases/refused.txt")) {
        let primitives = read(sentence, &StepContext::default());
        let [Primitive::Blocked { reason, rewrite }] = primitives.as_slice() else {
            panic!("`{sentence}` was read as {primitives:?}");
        };
        assert!(reason.contains(cause), "`{sentence}`: {reason}");
        assert_eq!(*rewrite, None, "`{sentence}`");
    }
}

fn rewrite_of(sentence: &str) -> Option<String> {
    let Primitive::Blocked { rewrite, .. } = read(sentence, &StepContext::default()).pop()? else { return None };
    rewrite
}

#[test]
fn a_rewrite_is_the_authors_sentence_with_one_edit() {
    for (sentence, expected) in cases(include_str!("cases/rewritten.txt")) {
        assert_eq!(rewrite_of(sentence).as_deref(), Some(expected), "{sentence}");
    }
}

/// Sentences whose reading is known are spoilt, so what they and their rewrites may mean is known too.
#[test]
fn a_spoilt_sentence_keeps_its_meaning_only_if_what_was_added_says_nothing() {
    // A purpose, a goal, a remark and what a page is called are no part of the meaning.
    let has_aside =
        |sentence: &str| ["\\", " to ", " by ", "(", "/", " page"].iter().any(|mark| sentence.contains(mark));
    let known: Vec<_> = cases(include_str!("cases/read.txt")).filter(|(sentence, _)| !has_aside(sentence)).collect();
    let mut random = fastrand::Rng::with_seed(23);
    let (mut offered, mut wrong) = (0, Vec::new());
    for _ in 0..600 {
        let (sentence, meaning) = known[random.usize(..known.len())];
        let mut words: Vec<String> = sentence.split(' ').map(str::to_owned).collect();
        let at = random.usize(..words.len());
        let is_slip = random.bool() && words[at].is_ascii() && words[at].len() > 3;
        if is_slip {
            let letter = words[at].remove(2);
            words[at].insert(1, letter);
        } else {
            let additions = ["not", "every", "\"Other\"", "never", "rarely or", "(row 2)"];
            words.insert(at, additions[random.usize(..additions.len())].into());
        }
        let spoilt = words.join(" ");
        let read =
            reading(&rewrite_of(&spoilt).inspect(|_| offered += 1).unwrap_or(spoilt.clone()), &StepContext::default());
        if is_slip && rewrite_of(&spoilt).is_some() && read != meaning || !is_slip && read == meaning {
            wrong.push(format!("{spoilt} => {read}"));
        }
    }
    assert!(offered > 20 && wrong.is_empty(), "{offered}\n{}", wrong.join("\n"));
}

#[test]
fn an_unknown_name_is_reported_with_the_known_ones() {
    let names = ["total".to_owned(), "Email".to_owned(), "price (EUR)".to_owned()];
    let context = StepContext { data_names: &names, ..StepContext::default() };
    for unknown in [
        "{{runID}}",
        "{{runId}",
        "{{data.sum}}",
        "{{email}}",
        "{{today + a}}",
        "<totl>",
        "<your name>",
        "<prise (EUR)>",
    ] {
        let reason = unknown_name(&format!("Enter \"a {unknown}\""), &context).expect(unknown);
        assert!(reason.contains("{{total}}, {{Email}}, {{price (EUR)}}, {{runId}}"), "{reason}");
    }
    for known in
        ["<total> {{ total }} {{{runId}}}", "<b> <mark>x</mark> <img src=x>", "1 < 2 > 0 Ann <a@b.c>", "{{7*7}}"]
    {
        assert_eq!(unknown_name(known, &context), None);
    }
    let escaped = r"\{\{who\}\} \<none\> \<total\>";
    assert_eq!(unknown_name(escaped, &context), None);
    assert_eq!(text(escaped, &context), Text::literal("{{who}} <none> <total>"));
    assert_eq!(text(r"CORP\{{username}}", &context), Text::parse(r"CORP\{{actor.username}}"));
}

#[test]
fn each_example_is_read_by_its_own_phrase() {
    for phrase in SECTIONS.iter().flat_map(|(_, phrases)| *phrases) {
        let (context, example) = (context_of(phrase.example), spelt(phrase.example));
        let whole = read(&example, &context);
        let (words, context) = match super::business::body::cut(&example) {
            Some((words, body)) => (words, StepContext { block: Some(body), ..context }),
            None => (example.to_string(), context),
        };
        let tokens = token::split(&words).unwrap().tokens;
        // Some phrases only go on from a clause before them.
        let starts = (0..tokens.len()).filter(|&at| at == 0 || tokens[at - 1].is_any(&["and", "but", "then"]));
        let mut readings = starts.flat_map(|start| {
            let previous = &whole[..usize::from(start > 0)];
            let reader = Reader {
                elements: Elements {
                    context: &context,
                    previous,
                    is_pinned: false,
                    follows_showing: false,
                    is_sequel: start > 0,
                },
                fuel: &Cell::new(u32::MAX),
            };
            reader.readings(&tokens[start..])
        });
        let is_own = readings.any(|reading| {
            reading.phrase.is_some_and(|used| used.example == phrase.example) && whole.ends_with(&reading.primitives)
        });
        assert!(is_own, "{}: {whole:?}", phrase.example);
    }
}

#[test]
fn the_step_reference_is_current() {
    let mut phrases = String::new();
    for (heading, section) in SECTIONS {
        write!(phrases, "\n### {heading}\n\n| Step | Is read as |\n|---|---|\n").unwrap();
        for phrase in *section {
            writeln!(phrases, "| `{}` | {} |", phrase.example, reading(phrase.example, &context_of(phrase.example)))
                .unwrap();
        }
    }
    let mut nouns = "| Role | Nouns |\n|---|---|\n".to_owned();
    for (role, words) in NOUNS.iter().filter_map(|(_, role, words)| Some((role.as_ref()?, words))) {
        writeln!(nouns, "| `{role}` | {} |", words.replace(',', ", ")).unwrap();
    }
    let page =
        include_str!("reference.md").replace("\n<!-- phrases -->\n", &phrases).replace("<!-- nouns -->\n", &nouns);
    crate::testing::assert_file_is_current("docs/steps.md", &page);
}

#[test]
fn variables_have_several_spellings() {
    let names = ["path".to_owned(), "user.email".to_owned(), "city".to_owned()];
    let context = StepContext { data_names: &names, ..StepContext::default() };
    for (written, meant) in [
        ("{{path}} {{ data.path }} <path> $path.", "{{data.path}} {{data.path}} {{data.path}} {{data.path}}."),
        ("$user.email $user.city", "{{data.user.email}} {{data.city}}"),
        ("{{actor.pin}} {{user.name}} {{email}}", "{{actor.pin}} {{actor.name}} {{actor.email}}"),
        ("a-{{runId}}-${runId}", "a-{{runId}}-{{runId}}"),
    ] {
        assert_eq!(text(written, &context), Text::parse(meant));
    }
    for plain in ["${y} <b> $1 $$ $& $pathway", "{{ }} {{1+1}} {{data.unknown}} {{open", "{\"a\": {}}"] {
        assert_eq!(text(plain, &context), Text::literal(plain));
    }
}

#[test]
fn and_goes_on_from_the_step_before() {
    let after_check = StepContext { after_check: true, ..StepContext::default() };
    assert_eq!(reading("And I am on /home", &StepContext::default()), "go to /home");
    assert_eq!(reading("And I am on /home", &after_check), r#"expect the URL to be "/home""#);
    assert_eq!(reading("And I am logged in", &StepContext::default()), "call auth.login()");
    assert!(reading("And I am logged in", &after_check).starts_with("blocked"));
}

#[test]
fn two_readings_are_both_reported() {
    let mut config = JourneysConfig::default();
    config.glossary.synonyms.insert("pay {amount}".into(), "cart.pay".into());
    config.glossary.synonyms.insert("pay {person}".into(), "staff.pay".into());
    assert_eq!(
        reading(r#"Pay "5""#, &StepContext { config: Some(&config), ..StepContext::default() }),
        r#"blocked: the step has two readings: `call cart.pay("5")` and `call staff.pay("5")`"#
    );
}

#[test]
fn a_structure_check_takes_the_block() {
    let primitives =
        read("The page matches this snapshot:", &StepContext { block: Some(SNAPSHOT), ..StepContext::default() });
    assert_eq!(
        primitives,
        [Primitive::Expect { target: Default::default(), check: Check::Structure(SNAPSHOT.into()) }]
    );
}

#[test]
fn a_selected_tab_is_a_snapshot_of_one_line() {
    let check = Check::Structure("- tab \"History\" [selected=false]\n".into());
    assert_eq!(
        read("The History tab is not selected", &StepContext::default()),
        [Primitive::Expect { target: Default::default(), check }]
    );
}

#[test]
fn the_glossary_adds_phrases_and_words() {
    let mut config = JourneysConfig::default();
    for (phrase, meaning) in [
        ("log in", "sso.enter"),
        ("add {count} of {product}", "cart.add"),
        ("look up {word}", r#"Type "{word}" in the search box and press Enter"#),
        ("smash", "click"),
        ("press", "click"),
    ] {
        config.glossary.synonyms.insert(phrase.into(), meaning.into());
    }
    config.flows.insert("cart.add".into(), Flow { params: vec!["product".into(), "count".into()], ..Flow::default() });
    let context = StepContext { config: Some(&config), ..StepContext::default() };
    for (sentence, expected) in [
        ("The user logs in", "call sso.enter()"),
        ("Click Log in", "click 'Log in'"),
        (r#"When I add 2 of "Blue Mug" and reload"#, r#"call cart.add("Blue Mug", "2"); reload"#),
        (r#"Look up "tea""#, r#"fill box 'search' with "tea"; press Enter"#),
        (r#"The user smashes "smash""#, r#"click "smash""#),
        ("Press Enter", "press Enter"),
    ] {
        assert_eq!(reading(sentence, &context), expected);
    }
}

#[test]
fn quoted_text_arrives_unchanged() {
    let pieces = "a| | and |'|`|\\n|(|)|,|. |*|é|日| if |(role=x)|$&|“x”|>".split('|').collect::<Vec<_>>();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..500 {
        let value: String = (0..random.usize(0..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let primitives = read(&format!("Fill \"Note\" with \"{value}\""), &StepContext::default());
        let [Primitive::Act { action, .. }] = primitives.as_slice() else { panic!("{value}: {primitives:?}") };
        assert_eq!(*action, Action::Fill(Text::literal(&value)));
    }
}

#[test]
fn a_condition_or_a_second_action_is_never_dropped() {
    for (sentence, _) in cases(include_str!("cases/read.txt")).filter(|(sentence, _)| !sentence.contains("module=")) {
        for addition in
            [" if it is there", " unless told otherwise", " and frobnicate it", " and frobnicate \"it\"", " or give up"]
        {
            let longer = format!("{}{addition}", sentence.trim_end_matches('.'));
            assert!(reading(&longer, &StepContext::default()).starts_with("blocked"), "{longer}");
        }
    }
}

#[test]
fn shuffled_words_give_a_reading_or_one_refusal() {
    let all = cases(include_str!("cases/read.txt")).flat_map(|(sentence, _)| sentence.split(' '));
    let words: Vec<&str> =
        all.chain(["(", ")", "\"", "'", "{{", "[", "*", "…", "\u{a0}", "’s", ":", ",", "."]).collect();
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..3000 {
        let sentence: Vec<&str> = (0..random.usize(0..9)).map(|_| words[random.usize(..words.len())]).collect();
        let primitives = read(&sentence.join(if random.u8(..8) == 0 { "" } else { " " }), &StepContext::default());
        let is_blocked = primitives.iter().any(|primitive| matches!(primitive, Primitive::Blocked { .. }));
        assert!(primitives.len() == 1 || !is_blocked && !primitives.is_empty(), "{sentence:?}");
    }
}

#[test]
fn oversized_steps_are_refused() {
    let nested = format!("Click \"a\"{}", " in \"b\"".repeat(70));
    for sentence in ["(".repeat(19_000), "\"a\", ".repeat(74), "a and ".repeat(74), "x".repeat(1 << 20), nested] {
        assert!(reading(&sentence, &StepContext::default()).starts_with("blocked"));
    }
}
