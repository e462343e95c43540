//! Putting other words in a sentence's place, and leaving its bullet, its marks and its emphasis as they are.

use crate::ir::Origin;
use crate::journey::{self, Sentence};
use crate::source::{Edit, SourceFile, Span, apply_edits};

/// The file with that one sentence changed, if it then reads so.
pub fn reworded(file: &SourceFile, origin: &Origin, sentence: &str) -> Option<SourceFile> {
    let mut wanted = sentences_of(file)?;
    let own = wanted.iter_mut().find(|own| own.span == origin.span && own.text == origin.sentence)?;
    sentence.clone_into(&mut own.text);
    let is_wanted = |new: &SourceFile| {
        let said = |one: &Sentence| (one.text.clone(), one.block.clone(), one.is_expected);
        sentences_of(new).is_some_and(|all| all.iter().map(said).eq(wanted.iter().map(said)))
    };
    let (old, new) = difference(&origin.sentence, sentence);
    let places = file.slice(origin.span).match_indices(old).map(|(at, _)| origin.span.start + at);
    let edits = places.map(|at| Edit::replace(Span::new(at, at + old.len()), new));
    edits.map(|edit| SourceFile::new(&file.path, apply_edits(&file.text, vec![edit]))).find(is_wanted)
}

fn sentences_of(file: &SourceFile) -> Option<Vec<Sentence>> {
    Some(journey::parse(file.clone()).journey?.sentences().cloned().collect())
}

/// Both without the start and the end that they share. What is left of `old` may be empty, and then fits anywhere.
fn difference<'t>(old: &'t str, new: &'t str) -> (&'t str, &'t str) {
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(old, new)| old == new).map(|(letter, _)| letter.len_utf8()).sum()
    };
    let start = shared(&mut old.chars().zip(new.chars()));
    let (old, new) = (&old[start..], &new[start..]);
    let end = shared(&mut old.chars().rev().zip(new.chars().rev()));
    (&old[..old.len() - end], &new[..new.len() - end])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The steps after the last of them is reworded.
    fn edited(steps: &str, sentence: &str) -> Option<String> {
        let head =
            "---\nid: A-1\ntitle: T\nstatus: clarified\ntier: smoke\nscope: app\nactor: user\n---\n### AC-1: A\n";
        let file = SourceFile::new("a.md", format!("{head}{steps}"));
        let Sentence { text, span, .. } = sentences_of(&file).unwrap().pop().unwrap();
        let origin = Origin { file: file.path.clone(), span, sentence: text };
        reworded(&file, &origin, sentence).map(|file| file.text[head.len()..].to_owned())
    }

    #[test]
    fn only_the_words_that_differ_are_written() {
        let placed = r#"Click "Save" in the dialog"#;
        let twice = "- Click \"Save\"\r\n- Click \"Save\"\r\n";
        assert_eq!(edited(twice, placed).unwrap(), "- Click \"Save\"\r\n- Click \"Save\" in the dialog\r\n");
        assert_eq!(edited("1. Click \"Save\" (AC-1)\n", placed).unwrap(), "1. Click \"Save\" in the dialog (AC-1)\n");
        assert_eq!(edited("- Click\n  \"Sävé\"\n", r#"Click "Säve""#).unwrap(), "- Click\n  \"Säve\"\n");
    }

    #[test]
    fn words_that_markdown_would_read_otherwise_are_not() {
        assert_eq!(edited("- Click \"Save\"\n", "Click \"Save\"\n- Click \"Delete\""), None);
    }
}
