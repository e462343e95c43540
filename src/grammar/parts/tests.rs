//! Sentences against the names of a page, without its elements: the cheapest reading of each clause.

use super::*;

/// `names` are parted by `|`.
fn cheapest(sentence: &str, names: &str) -> String {
    let names = names.to_lowercase();
    let known = |words: &str| match words.to_lowercase() {
        words if names.split('|').any(|name| name.trim() == words) => Known::Name,
        words if crate::words::has_words(&names, &words) => Known::Text,
        _ => Known::Not,
    };
    let (mut said, mut cursor) = (Vec::new(), None);
    loop {
        let ways = candidates(sentence, cursor.as_ref(), &StepContext::default(), &known);
        let Some(best) = ways.into_iter().find(|way| way.proof != Proof::Holds) else {
            return said.into_iter().chain(["blocked".to_owned()]).collect::<Vec<_>>().join("; ");
        };
        said.extend(best.sentences);
        let Some(next) = best.next else { return said.join("; ") };
        cursor = Some(next);
    }
}

#[test]
fn sentences_are_read_as_listed() {
    let cases = include_str!("../cases/parts.txt").lines().filter(|line| !line.starts_with("# "));
    let wrong = cases.filter_map(|line| {
        let (sentence, rest) = line.split_once(" ## ")?;
        let (names, expected) = rest.split_once(" => ")?;
        Some(cheapest(sentence, names))
            .filter(|given| given != expected)
            .map(|given| format!("{line}\n  given {given}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn what_others_depend_on_is_cut_out_beforehand() {
    let open = |words: &str| Piece::Open(words.into());
    let of = |words| pieces(words, &StepContext::default());
    assert_eq!(
        of("Remove, accept the alert -> Ann gone"),
        [open("Remove"), Piece::Plain("Accept the alert".into()), open("-> Ann gone")]
    );
    assert_eq!(of("Log in, then Orders"), [Piece::Plain("Log in".into()), open("Orders")]);
    assert_eq!(of("Account > Log out"), [open("Account > Log out")]);
}

#[test]
fn a_log_in_is_cut_out_with_its_address_and_its_credentials() {
    let of = |words: &str| {
        let words = words.replace("NAME", "{{actor.username}}").replace("SECRET", "{{actor.password}}");
        let said = |piece| match piece {
            Piece::Plain(sentence) => sentence,
            Piece::Open(words) => format!("[{words}]"),
        };
        pieces(&words, &StepContext::default()).into_iter().map(said).collect::<Vec<_>>().join("; ")
    };
    for (words, expected) in [
        ("I sign in at /login as NAME, password SECRET.", r#"Go to "/login"; Log in"#),
        ("Open the home page and log in (Code: NAME, PIN: SECRET)", "Log in"),
        ("Ann, a clerk, signs in with NAME / SECRET and opens Orders", "Log in; [She opens Orders]"),
        ("She arrives at /in and signs in as NAME with SECRET", "[She arrives at /in]; Log in"),
        (
            "Log in to the tenant north-2 as NAME with password SECRET and realm `EU`, then Orders",
            r#"Enter "{{actor.username}}" in the username field; Enter "{{actor.password}}" in the password field; Enter "north-2" in the "tenant" field; Enter "EU" in the "realm" field; Press the Enter key in the password field; [Orders]"#,
        ),
        (
            r#"I try to log in as ann with the password "wrong""#,
            r#"Enter "ann" in the username field; Enter "wrong" in the password field; Press the Enter key in the password field"#,
        ),
    ] {
        assert_eq!(of(words), expected, "{words}");
    }
    for words in [r#"Click "Log in" with {{actor.password}}"#, "Do not log in at /login", r#"Login: "ann""#] {
        assert!(!gives_credentials(words), "{words}");
    }
}

#[test]
fn that_row_is_the_last_one_named() {
    let earlier =
        ["Click Edit in this row", r#"The line of "Ann" shows "5""#, r#"In the "Billing" section, see row "Bo""#];
    let of = |sentence| resolved(sentence, earlier.into_iter());
    assert_eq!(of("Tick the box in that row.").as_deref(), Some(r#"Tick the box in the row for "Ann"."#));
    assert_eq!(of("In the same section, click Add").as_deref(), Some(r#"In the "Billing" section, click Add"#));
    assert_eq!(of(r#"Verify that row "Cy" is shown"#), None);
    let after = |before, sentence| resolved(sentence, [before].into_iter()).unwrap_or_default();
    assert_eq!(
        after(r#"I see "Mug {{runId}}""#, "Click Edit on that order"),
        r#"Click Edit on the row for "Mug {{runId}}""#
    );
    assert_eq!(after(r#"I see "Mug {{runId}}""#, r#"The list shows "A" and "B" in that order"#), "");
    assert_eq!(after(r#"The button says "Sure?""#, "Click it"), r#"Click "Sure?""#);
    assert_eq!(after("Click Save", r#"After clicking Save, "Saved" is shown"#), r#""Saved" is shown"#);
    assert_eq!(after(r#"Tick the "Ann" row."#, r#"Do the same for "Bo""#), r#"Tick the "Bo" row"#);
    assert_eq!(
        after(r#"The "Seats" field holds 2"#, "Replace its value with 3"),
        r#"Replace the "Seats" field with 3"#
    );
    assert_eq!(after("She saves the order", "Once she has saved it, Paid is shown"), "Paid is shown");
    assert_eq!(after("Enter 5 in Seats", r#"After clicking Save, "Saved" is shown"#), "");
    assert_eq!(resolved("Click that row", ["The first row is shown", r#"Row "Bo" is shown"#].into_iter()), None);
}

#[test]
fn the_words_after_a_click_may_be_about_its_dialog() {
    let of = |words| {
        dialog_talk(words, &|text| text == "Sure?").map(|talk| format!("{} | {}", talk.sentences.join("; "), talk.rest))
    };
    for (words, expected) in [
        (r#"Click "OK" in the confirmation dialog"#, "Accept the dialog | "),
        ("She cancels the prompt -> row stays", "Dismiss the dialog | -> row stays"),
        (r#"Confirm that a popup asks "Sure?""#, r#"The dialog shows "Sure?" | "#),
        (r#"confirm "Sure?" appears, click No"#, r#"The dialog shows "Sure?"; Dismiss the dialog | "#),
    ] {
        assert_eq!(of(words).as_deref(), Some(expected), "{words}");
    }
    for words in
        [r#"The dialog asks "Other?""#, "Click Save", "Click OK if it asks", "No dialog is shown", "The row is gone"]
    {
        assert_eq!(of(words), None, "{words}");
    }
}

#[test]
fn any_words_give_readings_that_the_table_takes_or_none() {
    let all = include_str!("../cases/parts.txt")
        .lines()
        .flat_map(|line| line.split(" ## ").next().unwrap_or_default().split(' '));
    let words: Vec<&str> = all.chain(["(", ")", "=", ">", "'s", "…", "é", ":", ",", "."]).collect();
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..400 {
        let sentence =
            (0..random.usize(0..8)).map(|_| words[random.usize(..words.len())]).collect::<Vec<_>>().join(" ");
        let knows = |words: &str| [Known::Name, Known::Text, Known::Not][words.len() % 3];
        for way in candidates(&sentence, None, &StepContext::default(), &knows) {
            let stored = way.sentences.iter().flat_map(|plain| crate::grammar::read(plain, &StepContext::default()));
            assert_eq!(stored.collect::<Vec<_>>(), way.primitives, "{sentence}");
        }
        assert!(!pieces(&sentence, &StepContext::default()).is_empty());
    }
}
