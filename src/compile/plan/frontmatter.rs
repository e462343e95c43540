//! The steps that a Journey's frontmatter stands for: completion signals and negative paths.

use crate::grammar;
use crate::ir::{Action, Check, Comparison, Expected, Hint, NegativeCase, Origin, Primitive, Section, Step, Target};
use crate::ir::{Nuance, ToastKind};
use crate::journey::{Journey, NegativePath, Signal, SignalKind};
use crate::source::{Diagnostic, SourceFile, code};
use crate::words::fold;

pub(super) fn signal_step(signal: &Signal, file: &SourceFile) -> Step {
    let text = grammar::text(&signal.value, &grammar::StepContext::default());
    let contains = || Expected::new(Comparison::Contains, text.clone());
    let primitive = match signal.kind {
        SignalKind::Url => Primitive::ExpectUrl { expected: contains(), wait: false },
        SignalKind::Title => Primitive::ExpectTitle { expected: contains() },
        SignalKind::Text => Primitive::Expect { target: Target::named(text), check: Check::Visible },
        SignalKind::Toast => Primitive::ExpectToast { kind: None, text: Some(text) },
        SignalKind::Element => Primitive::Expect { target: selected_by(&signal.value), check: Check::Visible },
        SignalKind::ElementGone => Primitive::Expect { target: selected_by(&signal.value), check: Check::NotVisible },
        SignalKind::Api => Primitive::WaitForResponse { url_pattern: text },
    };
    let context = grammar::StepContext::default();
    let fault =
        grammar::unknown_name(&signal.value, &context).or_else(|| grammar::unfilled_selector(&primitive, &context));
    let primitive = fault.map_or(primitive, |reason| Primitive::Blocked { reason, rewrite: None });
    let sentence = format!("{}: {}", signal.kind.name(), signal.value);
    Step::new(primitive, Origin { file: file.path.clone(), span: signal.span, sentence })
}

/// The Journey with other input, up to the action that submits it, and then the error.
pub(super) fn negative_case(
    path: &NegativePath,
    main: &[Section],
    journey: &Journey,
) -> Result<NegativeCase, Diagnostic> {
    let invalid =
        |message: String| Diagnostic::error(code::JOURNEY_SCHEMA_INVALID, message).at(&journey.file, path.span);
    let context = grammar::StepContext::default();
    let mut values =
        path.input.iter().map(|(_, value)| value).chain([&path.expected_error]).chain(&path.expected_element);
    if let Some(reason) = values.find_map(|value| grammar::unknown_name(value, &context)) {
        return Err(grammar::diagnostic(&reason).at(&journey.file, path.span));
    }
    let text = |raw: &str| grammar::text(raw, &context);
    let letters = |name: &str| fold(name).replace([' ', '_', '-'], "");
    let mut steps: Vec<Step> = main.iter().flat_map(|section| section.steps.clone()).collect();
    let mut last_changed = 0;
    for (field, value) in &path.input {
        let typed = steps.iter_mut().enumerate().find_map(|(at, step)| {
            let Primitive::Act { target, action: Action::Fill(typed) | Action::Select(typed) } = &mut step.primitive
            else {
                return None;
            };
            target.name.as_ref().filter(|name| letters(&name.to_string()) == letters(field)).map(|_| (at, typed))
        });
        let (at, typed) = typed.ok_or_else(|| {
            invalid(format!("no step fills the field \"{field}\""))
                .help("name each field under `input` as a step names it")
        })?;
        *typed = text(value);
        last_changed = last_changed.max(at);
    }
    let submits = |step: &Step| {
        matches!(
            step.primitive,
            Primitive::Press { .. } | Primitive::Act { action: Action::Click | Action::Press(_), .. }
        )
    };
    let rest = &steps[last_changed.min(steps.len())..];
    let until_check =
        rest.iter().skip_while(|step| !submits(step)).take_while(|step| !step.primitive.is_check()).count();
    let first_submit = rest.iter().position(submits).ok_or_else(|| {
        invalid(format!("no step submits the input of \"{}\"", path.name))
            .help("add the click or key press that submits it")
    })?;
    steps.truncate(last_changed + first_submit + until_check);
    // The checks between the changed fields and the submit speak of the other input.
    let mut at = 0;
    steps.retain(|step| (at += 1, at <= last_changed || !step.primitive.is_check()).1);

    let error = text(&path.expected_error);
    let primitive = match &path.expected_element {
        Some(selector) => Primitive::Expect { target: selected_by(selector), check: Check::Text(error) },
        None => {
            let nuance = Nuance { kind: Some(ToastKind::Error), ..Nuance::default() };
            Primitive::Expect { target: Target { nuance, ..Target::named(error) }, check: Check::Visible }
        }
    };
    let origin = Origin {
        file: journey.file.path.clone(),
        span: path.span,
        sentence: format!("error: {}", path.expected_error),
    };
    let check = Step { key: format!("{} error", path.name), ..Step::new(primitive, origin) };
    let section = |id: &str, steps| Section { id: id.to_owned(), steps, ..Section::default() };
    Ok(NegativeCase {
        title: format!("Negative path: {}", path.name),
        sections: vec![section("Input", steps), Section { is_of_frontmatter: true, ..section("Error", vec![check]) }],
    })
}

fn selected_by(selector: &str) -> Target {
    Target { hint: Hint { selector: Some(selector.to_owned()), ..Hint::default() }, ..Target::default() }
}
