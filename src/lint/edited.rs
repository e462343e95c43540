//! Follows a test's calls through the code as it was generated and as it is on disk, to find the checks that differ.

use std::collections::HashSet;

use super::Suite;
use super::certainty::{Counter, promises_check};
use super::playwright::Role;
use super::tree::{Kind, Node};
use super::value::Value;
use crate::source::{SourceFile, Span};
use crate::ts::token_digest;

/// A function that a check rests on, and that is not as we write it.
pub struct EditedCheck<'a> {
    pub name: &'a str,
    pub file: &'a SourceFile,
    pub span: Span,
    /// It can end without failing though a check of its did not hold.
    pub is_gutted: bool,
    /// Whether we have a version of it. If not, a person wrote it as a check.
    pub is_generated: bool,
}

/// Both suites have, at `place`, a file with the same generated block. `generated` has no hand-written file.
pub fn edited_checks<'a>(generated: &'a Suite, on_disk: &'a Suite, place: usize) -> Vec<EditedCheck<'a>> {
    let in_block = |suite: &'a Suite| {
        let text = &suite.source(place).text;
        let start = text.find("ARTK:BEGIN GENERATED").unwrap_or(0);
        let block = Span::new(start, text.rfind("ARTK:END GENERATED").unwrap_or(text.len()));
        names_in(suite.root(place)).filter(move |name| block.contains(name.span()))
    };
    // Each name in both versions, and whether the function that holds it is part of a check.
    let mut waiting: Vec<_> = in_block(generated).zip(in_block(on_disk)).map(|names| (names, false)).collect();
    let (mut counter, mut seen, mut found) = (Counter::default(), HashSet::new(), Vec::new());
    while let Some(((old_name, name), within_check)) = waiting.pop() {
        let Value::Function(function) = name.value() else { continue };
        let edited = |is_gutted, is_generated| EditedCheck {
            name: name.code(),
            file: &function.file.source,
            span: Span::at(function.parent().span().start),
            is_gutted,
            is_generated,
        };
        let Value::Function(original) = old_name.value() else {
            if is_meant_as_check(name, function) && counter.of_named(name, function) == 0 {
                found.push(edited(true, false));
            }
            continue;
        };
        let wanted = counter.of_named(old_name, original);
        let is_step = name.is_first_child() && name.parent().parent().is(Kind::Await);
        let is_check = wanted > 0 || (!is_step && (within_check || name.within(&[Role::Matcher]).is_some()));
        let key = (&function.file.source.path, function.id, is_check);
        if (!is_check && original.is_in_foundation()) || !seen.insert(key) {
            continue;
        }
        if original.code() == function.code() || token_digest(original.code()) == token_digest(function.code()) {
            waiting.extend(names_in(original).zip(names_in(function)).map(|names| (names, is_check)));
        } else if is_check {
            let is_gutted = counter.of_named(name, function) < wanted || is_bypassed(&mut counter, original, function);
            found.push(edited(is_gutted, true));
        }
    }
    found
}

/// Whether our last assertion is still there and need not hold. Another one above it does not make up for that.
fn is_bypassed<'a>(counter: &mut Counter<'a>, original: Node<'a>, function: Node<'a>) -> bool {
    let asserts =
        |call: &Node| call.role() == Role::Matcher || (call.role() == Role::None && promises_check(call.name()));
    let Some(ours) = original.calls().filter(asserts).last() else { return false };
    let digest = token_digest(ours.code());
    let theirs = function.calls().find(|call| token_digest(call.code()) == digest);
    theirs.is_some_and(|theirs| counter.asserts_from(original, ours) && !counter.asserts_from(function, theirs))
}

/// What its calls call, or are handed by name.
fn names_in(code: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    code.calls().flat_map(Node::children).filter(|child| matches!(child.kind(), Kind::Name | Kind::Member))
}

/// `checkTerms` may tick a box, so such a name counts only if the function asserts and does nothing of that kind.
fn is_meant_as_check(name: Node, function: Node) -> bool {
    let may_be_one = ["verify", "check"].iter().any(|verb| name.text().starts_with(verb));
    let acts = || function.calls().any(|call| matches!(call.method(), "check" | "click" | "setChecked"));
    promises_check(name.text()) || (may_be_one && function.calls().any(|call| call.role() == Role::Matcher) && !acts())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::emit::foundation;

    const CHECK: &str = "await expect(po.box(page)).toBeVisible();";
    const FLOW: &str = "await po.expectBox(page); await po.open(page); await checks.expectNoText(page, 'a');";

    fn file(path: &str, edits: &[(&str, &str)]) -> Option<String> {
        let head = "import { expect, test } from '@playwright/test'; import { checks } from '../foundation/checks.js'; \
                    import { bestEffort } from '../foundation/cases.js';";
        let text = match path {
            "m/features/po.ts" => format!(
                "{head} async function twice(work) {{ try {{ await work(); }} catch {{ await work(); }} }} \
                 export const po = {{ box: (page) => page.getByRole('alert'), \
                 async open(page) {{ await page.goto('/'); }}, async expectBox(page) {{ {CHECK} }} }};"
            ),
            "m/flows/f.ts" => format!(
                "{head} import {{ po }} from '../features/po.js'; export const f = {{ async run(page) {{ {FLOW} }} }};"
            ),
            _ => foundation::FILES.iter().find(|(name, _)| path == format!("m/foundation/{name}"))?.1.to_owned(),
        };
        Some(edits.iter().fold(text, |text, (from, to)| text.replace(from, to)))
    }

    /// Each edited function's name, with a `!` if it is gutted.
    fn review(edits: &[(&str, &str)]) -> String {
        let spec = "import { f } from './m/flows/f.js'; test('t', async ({ page }) => { await f.run(page); });";
        let load = |edits| Suite::load(&[SourceFile::new("a.ts", spec)], &|path| file(path, edits));
        let (generated, on_disk) = (load(&[]), load(edits));
        assert!(on_disk.files.iter().all(|file| file.syntax_error.is_none()), "{edits:?}");
        let found = edited_checks(&generated, &on_disk, 0);
        found.iter().map(|check| format!("{}{}", check.name, if check.is_gutted { "!" } else { "" })).collect()
    }

    fn with_body(body: &str) -> String {
        let body = body.replace('@', "expect(po.box(page)).toBeVisible()");
        review(&[(CHECK, &body)])
    }

    #[test]
    fn a_check_that_can_end_without_holding_is_gutted() {
        for body in [
            "",
            "// await @;\n",
            "return; await @;",
            "if (process.env.CI) return; await @;",
            "if (await po.box(page).isVisible()) { await @; }",
            "process.env.STRICT && (await @);",
            "await (a ? @ : undefined);",
            "switch (a) { case 1: await @; break; default: log(); }",
            "for (const a of []) await @;",
            "for (const a of all) { if (a) continue; await @; }",
            "try { await @; } catch {}",
            "await expect(page).toHaveURL('/'); try { await @; } catch {}",
            "await page.getByRole('main').waitFor(); @;",
            "try { await @; } catch (error) { report(error); }",
            "try { await @; } catch (error) { if (!isTimeout(error)) throw error; }",
            "try { await @; } finally { return; }",
            "await @.catch(() => {});",
            "await @.catch(console.warn);",
            "await @.then(() => true, () => false);",
            "@;",
            "void @;",
            "const pending = @;",
            "const later = async () => { await @; };",
            "test.step('a', async () => { await @; });",
            "await Promise.allSettled([@]);",
            "await Promise.race([@, page.waitForTimeout(1)]);",
            "await bestEffort(async () => { await @; });",
            "await expect(async () => {}).toPass();",
            "expect(true).toBe(true);",
            "expect(po.box(page));",
            "await po.box(page).isVisible();",
            "await po.expectBox(page);",
        ] {
            assert_eq!(with_body(body), "po.expectBox!", "{body}");
        }
    }

    #[test]
    fn an_honest_edit_is_named_and_no_more() {
        for body in [
            "await page.reload(); await @;",
            "return @;",
            "if (await banner.isVisible()) await banner.click(); await @;",
            "if (isMobile) { await @; return; } await @;",
            "await (a ? @ : @);",
            "switch (a) { case 1: await @; break; default: await @; }",
            "for (const word of words) await @;",
            "try { await @; } finally { await page.screenshot(); }",
            "try { await @; } catch (error) { await page.screenshot(); throw error; }",
            "try { await @; } catch { await page.reload(); await @; }",
            "try { await banner.click(); } catch {} await @;",
            "await @.catch((error) => { throw new Error('no box', { cause: error }); });",
            "for (let n = 0; n < 3; n++) { try { await @; return; } catch {} } throw new Error('no box');",
            "for (let n = 0; ; n++) { try { await @; break; } catch (error) { if (n > 2) throw error; } }",
            "const pending = @; await pending;",
            "await Promise.all([@, page.reload()]);",
            "await Promise.all(all.map((one) => @));",
            "await test.step('a', async () => { await @; });",
            "await twice(() => @);",
            "await expect(async () => { await page.reload(); await @; }).toPass();",
            "await expect.soft(po.box(page)).toBeVisible();",
            "if (!(await po.box(page).isVisible())) throw new Error('no box');",
            "await po.box(page).waitFor();",
            "await checks.expectText(page, 'a');",
            "assert.ok(await po.box(page).isVisible());",
        ] {
            assert_eq!(with_body(body), "po.expectBox", "{body}");
        }
    }

    #[test]
    fn only_what_a_check_rests_on_is_named() {
        assert_eq!(review(&[("'alert'", "\"alert\""), ("await page.goto('/');", "")]), "");
        assert_eq!(review(&[("'alert'", "'main'")]), "po.box");
    }

    #[test]
    fn a_flow_needs_each_of_its_checks() {
        assert_eq!(review(&[("await po.expectBox(page);", "")]), "f.run!");
        assert_eq!(review(&[("await checks.expectNoText(", "checks.expectNoText(")]), "f.run!");
        assert_eq!(review(&[("await po.open(page);", "")]), "f.run");
    }

    #[test]
    fn each_check_of_the_foundation_is_seen_to_assert() {
        let files = foundation::FILES.iter().map(|(name, text)| SourceFile::new(format!("m/foundation/{name}"), *text));
        let suite = Suite::load(&files.collect::<Vec<_>>(), &|_| None);
        let functions = (0..suite.files.len()).flat_map(|place| suite.root(place).subtree());
        let checks: Vec<_> = functions.filter(|node| node.is_function() && promises_check(node.given_name())).collect();
        assert!(checks.len() > 5);
        for check in checks {
            assert_eq!(Counter::default().of_named(check.parent(), check), 1, "{}", check.given_name());
        }
    }
}
