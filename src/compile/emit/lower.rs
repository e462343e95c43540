//! A plan to a program: the one place that decides which listeners and waits go with a step.

use crate::catalog::Catalog;
use crate::ir::{Event, Flow, Group, Listener, Operation, Plan, Primitive, Program, Section, Step, Test, business};

pub fn lower<'a>(plan: &'a Plan, catalog: &Catalog) -> Program<'a> {
    let test = |title: &'a str, sections: &'a [Section]| {
        let mut all = sequence(&plan.id, sections.iter().flat_map(|section| &section.steps), catalog).into_iter();
        let group =
            |section: &'a Section| Group { section, operations: all.by_ref().take(section.steps.len()).collect() };
        Test { title, groups: sections.iter().map(group).collect() }
    };
    Program {
        plan,
        main: test(&plan.title, &plan.sections),
        negative_cases: plan.negative_cases.iter().map(|case| test(&case.title, &case.sections)).collect(),
        cleanup: sequence(&plan.id, &plan.cleanup, catalog),
    }
}

pub fn lower_flow<'a>(name: &'a str, flow: &'a Flow, catalog: &Catalog) -> Vec<Operation<'a>> {
    sequence(name, &flow.steps, catalog)
}

fn sequence<'a>(owner: &'a str, steps: impl IntoIterator<Item = &'a Step>, catalog: &Catalog) -> Vec<Operation<'a>> {
    let mut operations: Vec<Operation> = Vec::new();
    let mut trigger = 0;
    for (at, step) in steps.into_iter().enumerate() {
        let effect = effect(&step.primitive);
        if let Some(before) = operations.last_mut() {
            before.awaits_work &= effect == Effect::MayLeavePage;
        }
        let timing = catalog.timing(owner, &step.key);
        operations.push(Operation {
            owner,
            listeners: Vec::new(),
            settles_first: timing.settle,
            step,
            timeout: crate::grammar::stated_timeout(step).max(timing.timeout),
            // After the last step, anything may come.
            awaits_work: matches!(effect, Effect::StartsWork | Effect::Takes(Event::DialogToAccept { .. })),
        });
        match effect {
            // Several checks may be about one download.
            Effect::Takes(Event::Download)
                if operations[trigger].listeners.iter().any(|one| one.event == Event::Download) => {}
            Effect::Takes(event) => operations[trigger].listeners.push(Listener { event, distance: at - trigger }),
            Effect::StartsWork | Effect::MayLeavePage | Effect::Other => trigger = at,
            Effect::Observes => {}
        }
    }
    operations
}

/// What a step means for the steps around it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect<'a> {
    StartsWork,
    /// It would cut off the work of the step before. A call often begins with a navigation.
    MayLeavePage,
    /// It needs an event that an earlier step has set off.
    Takes(Event<'a>),
    Observes,
    Other,
}

fn effect(primitive: &Primitive) -> Effect<'_> {
    use Primitive::*;
    match primitive {
        Act { .. } | Press { .. } | DragTo { .. } => Effect::StartsWork,
        Goto { .. } | GotoPage { .. } | Reload | GoBack | GoForward | CallModule { .. } => Effect::MayLeavePage,
        AcceptDialog { prompt_text } => Effect::Takes(Event::DialogToAccept { prompt_text: prompt_text.as_ref() }),
        DismissDialog => Effect::Takes(Event::DialogToDismiss),
        SwitchToNewTab => Effect::Takes(Event::Tab),
        ExpectDownload { .. } => Effect::Takes(Event::Download),
        WaitForResponse { .. } => Effect::Takes(Event::Response),
        Business(step) if step.needs_download() => Effect::Takes(Event::Download),
        Business(business::Business::Request(_) | business::Business::Turn(_)) => Effect::MayLeavePage,
        WaitForLoading { .. }
        | Keep { .. }
        | Business(_)
        | Expect { .. }
        | ExpectUrl { .. }
        | ExpectTitle { .. }
        | ExpectPage { .. }
        | ExpectToast { .. }
        | ExpectDialog { .. } => Effect::Observes,
        SwitchToFirstTab | CloseTab | Blocked { .. } => Effect::Other,
    }
}
