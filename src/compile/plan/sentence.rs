//! One sentence's steps: by its stored reading, else by its words, with what is left for a page to settle.

use super::Planner;
use crate::catalog::defaults;
use crate::grammar::parts::{self, Piece};
use crate::grammar::{self, NEEDS_PAGE, StepContext};
use crate::ir::{Action, Check, Flow, Open, Primitive, Step};

type Read = Vec<(Primitive, Option<Box<Open>>)>;

impl Planner<'_> {
    pub(super) fn read(
        &self,
        words: &str,
        key: &str,
        stored: Option<&[String]>,
        context: &StepContext,
        before: &[Step],
    ) -> Read {
        let blocked = |reason| Primitive::Blocked { reason, rewrite: None };
        let plain = |sentence: &String| {
            self.memory.read(sentence, &StepContext { after_check: false, is_expected: false, ..*context })
        };
        if let Some(sentences) = stored {
            let primitives: Vec<Primitive> = sentences.iter().flat_map(plain).collect();
            // One that was edited into nonsense counts as none.
            if !primitives.is_empty() && !primitives.iter().any(Primitive::is_blocked) {
                return primitives.into_iter().map(|primitive| (primitive, None)).collect();
            }
        }
        let StepContext { after_check, is_expected, .. } = *context;
        let open =
            |words: String| Box::new(Open { words, key: key.to_owned(), after_check, is_expected, ..Open::default() });
        let mut primitives: Vec<Primitive> =
            self.memory.read(words, context).into_iter().map(|one| self.with_known_page(one)).collect();
        if primitives.iter().any(|one| self.callees.lacks_log_in(one)) && parts::gives_credentials(words) {
            primitives = vec![blocked(NEEDS_PAGE.to_owned())];
        }
        if sends_password(&primitives, words, before) {
            return vec![(
                blocked(format!("{NEEDS_PAGE}\nafter a password, `{words}` may name a button")),
                Some(open(words.to_owned())),
            )];
        }
        let Some(refusal) = primitives.iter().position(Primitive::is_blocked) else {
            // No other reading says as much as one of an order.
            let may_differ = context.block.is_none()
                && !primitives.iter().any(|one| matches!(one.check(), Some(Check::Order(_))))
                && primitives.iter().all(|one| one.target().is_some() && !one.reads_values() || is_plain_sequel(one));
            let mut rival = may_differ.then(|| open(words.to_owned()));
            return primitives.into_iter().map(|primitive| (primitive, rival.take())).collect();
        };
        let refusal = primitives.swap_remove(refusal);
        let Some(words) = grammar::open_words(words, context) else { return vec![(refusal, None)] };
        let (mut read, mut certain): (Read, Vec<String>) = Default::default();
        let pieces = parts::pieces(&words, context);
        let is_cut = parts::gives_credentials(&words);
        for piece in pieces {
            match piece {
                Piece::Plain(sentence) => {
                    read.extend(plain(&sentence).into_iter().map(|primitive| (primitive, None)));
                    certain.push(sentence);
                }
                Piece::Open(words) => {
                    read.push((
                        if is_cut { blocked(NEEDS_PAGE.to_owned()) } else { refusal.clone() },
                        Some(Box::new(Open { before: std::mem::take(&mut certain), ..*open(words) })),
                    ));
                }
            }
        }
        if let Some(last) = read.iter_mut().rev().find_map(|(_, open)| open.as_mut()) {
            last.after = certain;
        }
        read
    }

    /// Only the config or a scan can tell which address a name stands for. The page may show the name, though.
    fn with_known_page(&self, primitive: Primitive) -> Primitive {
        if let Primitive::ExpectPage { page } = &primitive
            && defaults::route(page, self.catalog, self.config).is_none()
        {
            let name = page.name.as_ref().map(ToString::to_string).unwrap_or_default();
            let reason = format!(
                "{NEEDS_PAGE}\nthe address of the page \"{name}\" is not known, so its heading or title must tell it; \
                 or add it under `pages` in journeys.config.yml"
            );
            return Primitive::Blocked { reason, rewrite: None };
        }
        primitive
    }
}

fn is_plain_sequel(primitive: &Primitive) -> bool {
    matches!(
        primitive,
        Primitive::Press { .. }
            | Primitive::GotoPage { .. }
            | Primitive::ExpectToast { .. }
            | Primitive::ExpectUrl { .. }
            | Primitive::ExpectTitle { .. }
    )
}

/// Whether a bare "Log in" follows the typing of a password, and so is the form's button and not the whole flow.
fn sends_password(primitives: &[Primitive], words: &str, before: &[Step]) -> bool {
    let is_login = |primitive: &Primitive| matches!(primitive, Primitive::CallModule { module, method, args } if args.is_empty() && Flow::LOGIN.split_once('.') == Some((module, method)));
    let is_typing = |primitive: &Primitive| {
        matches!(primitive.action(), Some(Action::Fill(_) | Action::Select(_) | Action::Check))
            || primitive.is_blocked()
    };
    let says_password = |sentence: &str| sentence.to_lowercase().contains("password");
    match primitives.iter().position(is_login) {
        Some(0) => {
            let mut form = before.iter().rev().take_while(|step| is_typing(&step.primitive));
            form.any(|step| says_password(&step.origin.sentence))
        }
        Some(at) => is_typing(&primitives[at - 1]) && says_password(words),
        None => false,
    }
}
