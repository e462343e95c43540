//! However a Journey was typed or saved, it gives the same steps.

use super::*;

const STEPS: [&str; 4] = [
    "Go to /café",
    r#"Fill "Note" with "it's `x` C:\new *a* <!-- b --> (1)" now"#,
    "Click the 保存 button",
    r#"See "Готово" in the list"#,
];

fn one_of<'a>(random: &mut fastrand::Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn heading(random: &mut fastrand::Rng, title: &str) -> String {
    let form = one_of(random, &["# %", "## %", "#### % ##", "##%", "**%**", "%\n---", "## **%**", "  ### %"]);
    format!("\n{}\n{}", form.replace('%', title), one_of(random, &["", "\n", "<!-- ARTK:BEGIN x -->\n"]))
}

fn step(random: &mut fastrand::Rng, text: &str) -> String {
    let bullet = one_of(
        random,
        &["- ", "* ", "+ ", "• ", "•", "– ", "-\t", "1. ", "12) ", "- [ ] ", "* [x] ", "    - ", "-\u{a0}"],
    );
    let text = match random.u8(..4) {
        0 => text.replacen(' ', one_of(random, &["\n", "\n  ", " \n\t"]), 1),
        1 => text.replace(' ', "\u{a0}"),
        2 => text.replace('é', "e\u{301}").replace("the", "t\u{200b}he"),
        _ => text.to_owned(),
    };
    format!(
        "{bullet}{text}{}\n",
        one_of(random, &["", "  ", "\n", " <!-- why -->", "\n<!-- Note: off\n- Click Delete\n-->", "\n> A remark.\n"])
    )
}

#[test]
fn any_mix_of_forms_gives_the_same_plan() {
    let expected = [format!("AC-1 One: {} | {}", STEPS[0], STEPS[1]), format!("AC-2 Two: {} | {}", STEPS[2], STEPS[3])];
    for seed in 0..1500 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let above = one_of(random, &["", "\n", "# A test\n\n", "A test\n", "<!-- A comment -->\n"]);
        let fields = FIELDS
            .replace(": ", one_of(random, &[": ", ":\u{a0}", ":   "]))
            .replace("clarified", one_of(random, &["Clarified", "“clarified”"]));
        let mut text = format!("{above}---{}\n{fields}---\n", one_of(random, &["", " "]));
        let title = one_of(random, &["Acceptance Criteria", "ACCEPTANCE CRITERIA", "Acceptance criteria:"]);
        text += &heading(random, title);
        for (index, name) in ["One", "Two"].into_iter().enumerate() {
            let label =
                one_of(random, &["AC-%: ", "AC%: ", "ac-% – ", "AC %. "]).replace('%', &(index + 1).to_string());
            text += &heading(random, &format!("{label}{name}"));
            text.extend(STEPS[index * 2..][..2].iter().map(|text| step(random, text)));
        }
        let text = text.replace('\n', one_of(random, &["\n", "\r\n"]));
        let parsed = parsed(&text);
        assert_eq!(
            (findings(&parsed), parsed.journey.as_ref().map(plan)),
            (Vec::new(), Some(expected.to_vec())),
            "{text}"
        );
    }
}

#[test]
fn no_text_makes_the_parser_panic() {
    #[rustfmt::skip]
    let pieces = [
        "\n", "\n", "\n", "\r\n", " ", "  ", "- ", "1. ", "## ", "Acceptance Criteria", "Steps", "Assertions",
        "Test Data", "AC-1", "AC", "Step 1", ":", "(", ")", "[", "]", "(AC-2)", "*", "**", "_", "`", "```", "|", "|--|",
        "\\", "<!--", "-->", "---", "é", "保", "\u{a0}", "“", "\"", "'", "Given ", "Then", "Action", "Wait for",
        "Machine Hints", "action: ", "#", ".", "Step", "<a>", "a", "$", "{", "}", "&", "tests", "click",
    ];
    for seed in 0..6000 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let noise: String = (0..random.usize(..40)).map(|_| one_of(random, &pieces)).collect();
        let parsed = match seed % 4 {
            0 => with_keys(&noise),
            1 => with_body(&format!("## Steps\n- {noise}")),
            2 => with_body(&format!("## Acceptance Criteria\n{noise}")),
            _ => parsed(&noise),
        };
        for journey in parsed.journey.iter() {
            assert!(
                journey.sentences().all(|step| journey.file.text.get(step.span.start..step.span.end).is_some()),
                "{noise}"
            );
            let tests = Some(vec!["a.ts".to_owned()]);
            let _ = crate::journey::update_frontmatter(
                &journey.file.text,
                &crate::journey::FrontmatterUpdate { tests, ..Default::default() },
            );
        }
    }
}
