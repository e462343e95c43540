//! Verdicts from made-up reports. The messages have the form that Playwright gives them.

use super::report::RunStatus;
use super::subject::PlacedSite;
use super::*;
use crate::compile::emit::{Site, SiteKind};
use crate::journey::Journey;
use crate::source::{SourceFile, Span};

const SPEC: &str = "tests/a.spec.ts";
const TEST_LINE: usize = 10;
const NO_SAVE: &str = "TimeoutError: locator.click: Timeout 5000ms exceeded.\nCall log:\n  \
                       - waiting for getByRole('button', { name: 'Save', exact: true })\n";
const NO_TEXT: &str = "Error: Expected to see \"Saved\"\n\nexpect(received).toBeGreaterThan(expected)\n\n\
                       Expected: > 0\nReceived:   0";

fn journey(sentences: &[&str]) -> Journey {
    Journey { id: "JRN-1".into(), file: SourceFile::new("a.md", sentences.join("\n")), ..Journey::default() }
}

/// One test, with one line of the spec for each line of the Journey.
fn subject(journey: &Journey) -> Subject<'_> {
    let place = |(index, sentence): (usize, &str)| {
        let kind = match sentence.split(' ').next() {
            Some("See") => SiteKind::Check,
            Some("Log") => SiteKind::Call,
            _ => SiteKind::Act,
        };
        let span: Span = journey.file.line_span(index + 1);
        let (file, criterion, sentence) = ("a.md".into(), "AC-1".into(), sentence.into());
        let line = TEST_LINE + 1 + index;
        PlacedSite {
            site: Site { file, span, criterion, sentence, kind, is_clean_up: false, statement: crate::ts::Stmt::Blank },
            lines: line..=line,
        }
    };
    let sites = journey.file.text.lines().enumerate().map(place).collect();
    Subject { journey, spec: SourceFile::new(SPEC, ""), test_count: 1, generated: 5..=30, sites }
}

fn run(status: RunStatus, repeat: u32) -> TestRun {
    let frames = vec![
        Frame { file: "tests/m.ts".into(), line: 12, ..Frame::default() },
        Frame { file: SPEC.into(), line: TEST_LINE + 1, ..Frame::default() },
    ];
    let errors = Vec::from_iter((status == RunStatus::Failed).then(|| RunError { message: NO_SAVE.into(), frames }));
    TestRun { file: SPEC.into(), line: TEST_LINE, status, repeat, errors, ..TestRun::default() }
}

fn verdict_of(tests: Vec<TestRun>, repeats: u32) -> Verdict {
    let journey = journey(&["Click \"Save\"", "See \"Saved\""]);
    judge(&subject(&journey), &Report { tests, ..Report::default() }, &RunFacts { repeats, ..RunFacts::default() })
}

/// The class and the cause when the last sentence fails with `message`.
fn explain(sentences: &[&str], message: &str, path: &str, snapshot: &str, requests: &[&str]) -> String {
    let evidence = Evidence {
        url: Some(format!("http://app.test{path}")),
        aria_snapshot: Some(snapshot.into()),
        failed_requests: requests.iter().map(|request| request.to_string()).collect(),
        ..Evidence::default()
    };
    let frames = vec![Frame { file: SPEC.into(), line: TEST_LINE + sentences.len(), ..Frame::default() }];
    let errors = vec![RunError { message: message.into(), frames }];
    let tests = vec![TestRun { errors, evidence, ..run(RunStatus::Failed, 0) }];
    let failure = judge(&subject(&journey(sentences)), &Report { tests, ..Report::default() }, &RunFacts::default())
        .failure
        .unwrap();
    format!("{}: {}", failure.class.label(), failure.cause)
}

#[test]
fn a_lost_element_is_named_without_its_locator() {
    let cause = |message: &str| explain(&["Click Save"], message, "/", "", &[]);
    let lost = |element: &str| format!("selector: expected to click {element}; the page showed no such button");
    assert_eq!(cause(NO_SAVE), lost("the button \"Save\""));
    let by_pattern = |pattern| cause(&NO_SAVE.replace("'Save', exact: true", pattern));
    assert_eq!(by_pattern(r"/^[\s:]*Don[\x27\u2019]t[\s]+save\?[\s:]*$/i"), lost("the button \"Don't save?\""));
    assert_eq!(by_pattern(r"/^Save \d+$/"), lost("this step's button"));
}

#[test]
fn the_pattern_of_repeats_gives_the_status() {
    use {RunStatus::*, VerdictStatus as Status};
    for (statuses, expected) in [
        ([Passed, Passed, Passed], Status::Passed),
        ([Failed, Failed, Failed], Status::Failed),
        ([Passed, Failed, Failed], Status::NotRepeatable),
        ([Passed, Failed, Passed], Status::Flaky),
        ([Failed, Passed, Passed], Status::Flaky),
        ([Passed, Skipped, Passed], Status::NotRun),
        ([Passed, Passed, Interrupted], Status::NotRun),
    ] {
        let runs = statuses.iter().zip(0..).map(|(status, repeat)| run(*status, repeat)).collect();
        assert_eq!(verdict_of(runs, 3).status, expected, "{statuses:?}");
    }
    assert!(verdict_of(vec![run(Failed, 0), TestRun { retry: 1, ..run(Passed, 0) }], 1).passed_on_retry());
    assert_eq!(verdict_of(vec![run(Passed, 0)], 2).status, Status::NotRun);
}

#[test]
fn a_hand_written_test_neither_proves_nor_fails_the_journey() {
    let by_hand = |status| TestRun { line: 40, ..run(status, 0) };
    assert_eq!(verdict_of(vec![by_hand(RunStatus::Passed)], 1).status, VerdictStatus::NotRun);
    assert!(verdict_of(vec![run(RunStatus::Passed, 0), by_hand(RunStatus::Failed)], 1).passed());
}

#[test]
fn a_timeout_is_traced_through_its_second_error() {
    let mut timed_out = TestRun { status: RunStatus::TimedOut, ..run(RunStatus::Failed, 0) };
    timed_out.errors.insert(0, RunError { message: "Test timeout of 30000ms exceeded.".into(), frames: Vec::new() });
    let verdict = verdict_of(vec![timed_out], 1);
    assert_eq!(
        verdict.steps.iter().map(|step| step.status).collect::<Vec<_>>(),
        [StepStatus::Failed, StepStatus::NotRun]
    );
    let failure = verdict.failure.unwrap();
    assert_eq!((failure.site, failure.line, failure.symptom), (Some(0), Some(1), Symptom::NotFound));
}

#[test]
fn evidence_outranks_the_message() {
    let save = |snapshot, requests| explain(&["Click \"Save\""], NO_SAVE, "/a", snapshot, requests);
    let not_found = "expected to click the button \"Save\"; the page showed no such button";
    assert_eq!(
        save("- button \"Cancel\"\n- 'button \"Save: now\"'", &[]),
        format!("selector: {not_found}; its buttons are \"Save: now\", \"Cancel\"")
    );
    for (request, class, seen) in [
        ("500 document GET http://app.test/a", "app bug", "GET /a answered 500"),
        ("503 document GET http://app.test/a", "environment", "GET /a answered 503"),
        ("403 document GET http://app.test/a", "auth", "GET /a answered 403"),
        ("404 document GET http://app.test/a", "navigation", "GET /a answered 404"),
        ("409 fetch POST http://api.app.test:81/b", "data", "POST /b answered 409"),
    ] {
        assert_eq!(
            explain(&["Click \"Save\""], NO_SAVE, "/a", "", &[request]),
            format!("{class}: {not_found}; {seen}")
        );
    }
    let noise = ["401 fetch GET http://app.test/me", "net::ERR_FAILED fetch POST http://ads.example/x"];
    assert_eq!(save("", &noise), format!("selector: {not_found}"));
    assert_eq!(save("- text: Loading…", &[]), format!("timing: {not_found}; the page was still loading"));
}

#[test]
fn a_failed_check_says_what_was_there() {
    let see = |snapshot| explain(&["See \"Saved\""], NO_TEXT, "/a", snapshot, &[]);
    let expected = "expected to see \"Saved\"; the page showed nothing like it";
    assert_eq!(see("- alert: No room"), format!("app bug: {expected}; the page says \"No room\""));
    assert_eq!(see("- paragraph: Not saved"), format!("app bug: {expected}; the closest text is \"Not saved\""));
    assert_eq!(
        see("- listitem: It already exists."),
        format!("data: {expected}; the page says \"It already exists.\"")
    );
}

#[test]
fn a_helpers_two_lines_pass_through_as_a_check_that_did_not_hold() {
    for showed in ["\"Partially paid\"", "it under a cover", "no such place", "\"element(s) not found\""] {
        let message = format!("Error: Expected to see \"Paid\" as the whole of Status\nThe page showed {showed}");
        assert_eq!(
            explain(&["See \"Paid\""], &message, "/a", "- heading \"Bills\"", &[]),
            format!("app bug: expected to see \"Paid\" as the whole of Status; the page showed {showed}")
        );
    }
    let nothing = "Error: Expected to see \"Paid\"\nThe page showed nothing like it";
    assert!(explain(&["See \"Paid\""], nothing, "/a", "- text: Unpaid", &[]).ends_with("closest text is \"Unpaid\""));
    assert!(explain(&["See \"Paid\""], nothing, "/a", "- text: Loading…", &[]).starts_with("timing"));
}

#[test]
fn an_unexpected_dialog_is_laid_to_the_action_before_it() {
    let message = "Error: Expected no dialog from the browser\nThe page showed the alert \"No\"";
    let at_check = vec![Frame { file: SPEC.into(), line: TEST_LINE + 2, ..Frame::default() }];
    let errors = [NO_TEXT, message].map(|message| RunError { message: message.into(), frames: at_check.clone() });
    let failure = verdict_of(vec![TestRun { errors: errors.into(), ..run(RunStatus::Failed, 0) }], 1).failure.unwrap();
    assert_eq!((failure.line, failure.class), (Some(1), FailureClass::AppBug));
    assert_eq!(failure.account.showed.unwrap(), "the alert \"No\"");
}

#[test]
fn a_log_in_page_is_an_auth_failure_only_when_the_journey_is_past_it() {
    let class = |sentences: &[&str], message| explain(sentences, message, "/login", "", &[]);
    let (password, submit) = ("Fill \"Password\" with {{actor.password}}", "Click \"Go\"");
    assert!(class(&[password, submit, "See \"Saved\""], NO_TEXT).starts_with("auth"));
    assert!(class(&["Fill \"PIN\" with {{actor.pin}}", "Press Enter", "Click \"Save\""], NO_SAVE).starts_with("auth"));
    assert!(class(&["Go to /orders", "Click \"Save\""], NO_SAVE).starts_with("auth"));
    assert!(class(&[password, "Click \"Save\""], NO_SAVE).starts_with("selector"));
    assert!(class(&["Log in"], NO_SAVE).starts_with("selector"));
    assert!(class(&["Fill \"Password\" with \"wrong\"", submit, "See \"Saved\""], NO_TEXT).starts_with("app bug"));
    assert!(class(&["Log in", "Click \"Log out\"", "See \"Saved\""], NO_TEXT).starts_with("app bug"));
}

#[test]
fn the_authors_text_is_no_symptom() {
    assert_eq!(Symptom::of("Error: Expected to see \"net::ERR_X, Test ended\""), Symptom::Mismatch);
}

#[test]
fn shards_join_and_a_missing_one_is_no_pass() {
    let journey = journey(&["Click \"Save\""]);
    let part = |index, status, finished_at: &str| {
        let report = Report { tests: vec![run(status, index)], ..Report::default() };
        let facts = RunFacts { repeats: 2, shard: Some(Shard { index, total: 2 }), ..RunFacts::default() };
        let text = Record::new(judge(&subject(&journey), &report, &facts), finished_at.into()).to_json();
        Record::parse(&SourceFile::new("a.json", text)).unwrap()
    };
    let status = |parts| merge_records(parts)[0].verdict.status;
    let (first, second) = (part(1, RunStatus::Passed, "2"), part(2, RunStatus::Passed, "2"));
    assert_eq!(status(vec![first.clone(), first.clone()]), VerdictStatus::NotRun);
    assert_eq!(status(vec![first.clone(), part(2, RunStatus::Failed, "1"), second.clone()]), VerdictStatus::Passed);
    assert_eq!(status(vec![first, part(2, RunStatus::Failed, "3"), second]), VerdictStatus::Failed);
}

#[test]
fn a_newer_record_is_refused() {
    let error = Record::parse(&SourceFile::new("a.json", r#"{ "version": 2 }"#)).unwrap_err();
    assert_eq!(
        error.message,
        "a.json was written by a newer release: it has format version 2, and this one reads up to 1"
    );
}
