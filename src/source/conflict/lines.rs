//! Merging by lines, for a piece of text that has no keys.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::Versions;

/// As git does it: `None` if the two sides' changes overlap or touch, and are not the same.
pub fn merge_lines(texts: Versions<&str>) -> Option<String> {
    if texts.ours == texts.theirs {
        return Some(texts.ours.to_owned());
    }
    let [base, ours, theirs] =
        [texts.base?, texts.ours, texts.theirs].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let mut changes: Vec<(Range<usize>, &[&str])> = Vec::new();
    for side in [&ours, &theirs] {
        let all = capture_diff_slices(Algorithm::Myers, &base, side).into_iter();
        changes
            .extend(all.filter(|one| one.tag() != DiffTag::Equal).map(|one| (one.old_range(), &side[one.new_range()])));
    }
    changes.sort_by_key(|(old, _)| (old.start, old.end));
    changes.dedup();
    changes.windows(2).all(|pair| pair[0].0.end < pair[1].0.start).then_some(())?;
    let (mut merged, mut copied) = (String::new(), 0);
    for (old, new) in changes {
        merged.extend(base[copied..old.start].iter().chain(new).copied());
        copied = old.end;
    }
    Some(merged + &base[copied..].concat())
}

/// For comments and blank lines, of which both sides' can stand together.
pub fn merge_remarks(texts: Versions<&str>) -> String {
    merge_lines(texts).unwrap_or_else(|| {
        let is_known = |line: &str| texts.ours.lines().any(|own| own.trim() == line.trim());
        let is_new = |line: &&str| !line.trim().is_empty() && !is_known(line);
        // What follows the last line end is the indentation of the code below.
        let (lines, rest) = texts.ours.split_at(texts.ours.rfind('\n').map_or(0, |at| at + 1));
        let added: String = texts.theirs.lines().filter(is_new).flat_map(|line| [line, "\n"]).collect();
        [lines, &added, rest].concat()
    })
}

#[test]
fn changes_that_touch_do_not_merge() {
    let merged = |ours, theirs| merge_lines(Versions { base: Some("a\nb\nc\n"), ours, theirs });
    assert_eq!(merged("A\nb\nc\n", "a\nb\nC\n").unwrap(), "A\nb\nC\n");
    assert_eq!(merged("A\nb\nc\n", "A\nb\nc\nd\n").unwrap(), "A\nb\nc\nd\n");
    assert_eq!(merged("A\nb\nc\n", "a\nB\nc\n"), None);
    assert_eq!(
        merge_remarks(Versions { base: None, ours: "\n  // a\n  ", theirs: "\n  // b\n  " }),
        "\n  // a\n  // b\n  "
    );
}
