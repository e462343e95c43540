//! What `say` writes is read back as the same step, also from a Journey's file.

use fastrand::Rng;

use super::{bare, say};
use crate::grammar::{StepContext, read};
use crate::ir::business::Take;
use crate::ir::{Action, Aim, Check, Comparison, Expected, Primitive, Relation, SortOrder, Target, Text, Variable};
use crate::source::SourceFile;

/// Words of the grammar, marks of Markdown and the look of variables, among plain ones.
const PIECES: &[&str] = &[
    "Save", "order", "Åsa", "保存", "12", "3.50", "and", "then", "in the", "not", "if", "click", "button", "row",
    "a_b", "it's", "\"big\"", "5\"", "(copy)", "R&D", "a > b", "->", "50%", "#7", "a/b", "C:\\tmp", "<b>", "<none>",
    "{{x}}", "*", "[1]", "?", ",", ":", "today",
];

fn text(random: &mut Rng) -> Text {
    let words: Vec<&str> = (0..random.usize(1..4)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
    let mut text = Text::literal(&words.join(" "));
    match random.usize(..12) {
        0 => text.push_variable(Variable::RunId),
        1 => text.push_variable(Variable::Kept("orderNumber".into())),
        _ => {}
    }
    text
}

fn target(random: &mut Rng, nouns: &[&str]) -> Target {
    let mut target = Target::called(Some(text(random)), nouns[random.usize(..nouns.len())]);
    let scope = match random.usize(..9) {
        0 => Target::called(None, "dialog"),
        1 => Target::called(Some(text(random)), "row"),
        2 => Target::called(Some(text(random)), "form"),
        3 => Target { relation: Relation::Under, ..Target::called(Some(text(random)), "heading") },
        4 => Target { relation: Relation::Beside, ..Target::named(text(random)) },
        5 => return Target { nth: Some(random.i32(-1..5)), ..target },
        _ => return target,
    };
    target.within = Some(Box::new(scope));
    target
}

fn primitive(random: &mut Rng) -> Primitive {
    let value = text(random);
    let act = |target, action| Primitive::Act { target, action };
    let expect = |target, check| Primitive::Expect { target, check };
    let equal = |text| Expected::new(Comparison::Equals, text);
    let clicked = ["", "button", "link", "tab", "menu item", "option"];
    match random.usize(..20) {
        0..3 => act(target(random, &clicked), Action::Click),
        3 => act(target(random, &clicked), [Action::DoubleClick, Action::RightClick][random.usize(..2)].clone()),
        4 | 5 => act(target(random, &["field", "slider"]), Action::Fill(value)),
        6 => act(target(random, &["field"]), Action::Fill(Text::literal(&format!("Dear Sir,\n{}", PIECES[0])))),
        7 => act(target(random, &["dropdown"]), Action::Select(value)),
        8 => act(target(random, &["checkbox", "switch", "radio button"]), Action::Check),
        9 => act(target(random, &["checkbox", "switch"]), Action::Uncheck),
        10 => act(target(random, &["field"]), Action::Press("Enter".into())),
        11 => act(Target { aim: Some(Aim::Expand), ..Target::named(value) }, Action::Click),
        12 => {
            let aim = Some(Aim::Sort(Some(SortOrder::Descending)));
            act(Target { aim, ..Target::called(Some(value), "column header") }, Action::Click)
        }
        13 => expect(target(random, &["", "heading", "button", "row"]), Check::Visible),
        14 => expect(target(random, &["", "button", "row"]), Check::NotVisible),
        15 => expect(Target::called(Some(text(random)), "row"), Check::Text(value)),
        16 => expect(target(random, &["field", "dropdown"]), Check::Value(equal(value))),
        17 => Primitive::ExpectToast { kind: None, text: Some(value) },
        18 => Primitive::AcceptDialog { prompt_text: Some(value) },
        _ => {
            let take = Take::Part { after: Some(value), before: None, is_number: false };
            Primitive::Keep { name: "code".into(), target: Target::default(), take }
        }
    }
}

#[test]
fn what_is_said_is_read_back_from_a_journey() {
    let mut random = Rng::with_seed(18);
    let all: Vec<Primitive> = (0..600).map(|_| primitive(&mut random)).collect();
    let (said, unsaid): (Vec<_>, Vec<_>) = all.iter().map(|one| (one, say(one))).partition(|(_, said)| said.is_some());
    let unsaid: Vec<String> = unsaid.iter().map(|(one, _)| crate::grammar::describe(one)).collect();
    // Some names are what the reader takes for an address or a selector.
    assert!(unsaid.len() * 50 <= all.len(), "{} are not said:\n{}", unsaid.len(), unsaid.join("\n"));

    let steps: String = said.iter().flat_map(|(_, said)| said).map(|sentence| format!("- {sentence}\n")).collect();
    let head = "id: JRN-1\ntitle: Said\nstatus: clarified\ntier: smoke\nscope: app\nactor: user";
    let file = SourceFile::new("a.md", format!("---\n{head}\n---\n## Acceptance Criteria\n### AC-1: Said\n{steps}"));
    let journey = crate::journey::parse(file).journey.unwrap();
    assert_eq!(journey.sentences().count(), said.len());
    for ((meant, _), sentence) in said.iter().zip(journey.sentences()) {
        let read: Vec<Primitive> = read(&sentence.text, &StepContext::default()).into_iter().map(bare).collect();
        assert_eq!(read, [bare((*meant).clone())], "{}", sentence.text);
    }
}

#[test]
fn a_plain_sentence_is_said_as_it_is_written() {
    for sentence in [
        "Go to /orders?state=open",
        "Reload the page",
        "Go forward",
        "Log in",
        "Log out",
        r#"Log in as "admin""#,
        "Press Escape",
        "Press the Delete key",
        "Press Control+k",
        "Accept the dialog",
        "Dismiss the dialog",
        "Switch to the new tab",
        "Go back to the first tab",
        r#"Click the "Edit" button in the row for "alice""#,
        r##"Click the button (selector="#save")"##,
        r#"Click the "Bold" button in the "Editor" frame"#,
        r#"Enter 'He said "no"' in the "Notes" field"#,
        r#"Enter "One{{newline}}Two" in the "Notes" field"#,
        r#"Tick the checkbox in the row for "A-1""#,
        r#"Upload "a.txt" and "b.txt" to the "Files" field"#,
        r#"Drag "Ship" to "Done""#,
        "Go to the next page of the table",
        "Go to page 3 of the table",
        r#"There is no row for "A-1""#,
        r#"The "Status" column of the row for "A-1" shows "Paid""#,
        r#"The first row shows "A-1""#,
        r#"The "Name" field is empty"#,
        r#"The "Save" button is disabled"#,
        r#"The "Terms" checkbox is not checked"#,
        "The table has 3 rows",
        "The URL is /orders",
        r#"The file "orders.csv" is downloaded"#,
        r#"Remember the value of the "Total" field as total"#,
        r##"Remember the number after "#" in the heading as orderNumber"##,
    ] {
        let said: Vec<_> = read(sentence, &StepContext::default()).iter().map(say).collect();
        assert_eq!(said, [Some(sentence.to_owned())]);
    }
}
