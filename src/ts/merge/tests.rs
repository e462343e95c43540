//! Merges of single files. The laws that hold over a whole history are tested in `compile::reconcile`.

use super::block::MergedBlock;
use super::object::MergedObject;
use super::*;
use crate::source::{Diagnostic, SourceFile, code};
use crate::ts::{
    BlockFile, Body, Expr, Function, Member, ObjectFile, Param, Stmt, print_block_file, print_object_file,
};

fn import(from: &str, names: &[&str], types: &[&str]) -> Import {
    let owned = |names: &[&str]| names.iter().map(|name| name.to_string()).collect();
    Import { from: from.into(), names: owned(names), types: owned(types) }
}

/// A member whose name starts with `expect` needs that import.
fn module(members: &[(&str, &str)]) -> ObjectFile {
    let member = |&(name, text): &(&str, &str)| {
        let locator = Expr::word("page").method("getByText", [Expr::str(text)]);
        let is_async = name.starts_with("expect");
        let check = Expr::word("expect").call([locator.clone()]).method("toBeVisible", []).await_stmt();
        let body = if is_async { Body::Block(vec![check]) } else { Body::Expr(locator) };
        let params = vec![Param::Named("page".into(), Some("Page".into()))];
        Member { name: name.into(), comments: vec![], function: Function { is_async, params, body } }
    };
    let names: &[&str] = if members.iter().any(|(name, _)| name.starts_with("expect")) { &["expect"] } else { &[] };
    let imports = vec![import("@playwright/test", names, &["Page"])];
    ObjectFile {
        header: vec!["Ours.".into()],
        imports,
        object: "shop".into(),
        members: members.iter().map(member).collect(),
    }
}

fn spec(object: &str, from: &str) -> BlockFile {
    let statements = vec![Expr::word(object).method("open", [Expr::word("test")]).await_stmt()];
    let imports = vec![import("./fixtures.js", &["test"], &[]), import(from, &[object], &[])];
    BlockFile { header: vec![format!("Uses {object}.")], imports, id: "JRN-1".into(), statements }
}

fn merge_object(
    existing: Option<&SourceFile>,
    wanted: &ObjectFile,
    markers: (&str, bool),
    ours: &Ours,
) -> Result<MergedObject, Diagnostic> {
    super::merge_object(existing, &wanted.clone().printed(), markers, ours)
}

fn merge_block(existing: Option<&SourceFile>, wanted: &BlockFile, ours: &Ours) -> Result<MergedBlock, Diagnostic> {
    super::merge_block(existing, &wanted.clone().printed(), ours)
}

fn file(text: &str) -> SourceFile {
    SourceFile::new("a.ts", text)
}

fn after_writing(wanted: &ObjectFile) -> Ours {
    let first = merge_object(None, wanted, ("m", false), &Ours::default()).unwrap();
    Ours { head: first.head, digests: first.members.into_iter().map(|member| member.digest).collect(), names: None }
}

fn after_writing_spec(wanted: &BlockFile) -> Ours {
    let first = merge_block(None, wanted, &Ours::default()).unwrap();
    Ours { head: first.head, digests: [first.digest].into(), names: None }
}

fn merged(text: &str, old: &ObjectFile, new: &ObjectFile) -> MergedObject {
    merge_object(Some(&file(text)), new, ("m", false), &after_writing(old)).unwrap()
}

#[test]
fn an_unedited_file_ends_as_a_new_one_would() {
    let old = module(&[("b", "B"), ("d", "D")]);
    let new = module(&[("a", "A"), ("b", "B2"), ("c", "C"), ("d", "D"), ("expectE", "E")]);
    let grown = merged(&print_object_file(&old), &old, &new).text;
    assert_eq!(grown, print_object_file(&new));
    let (shrunk, _) =
        remove_members(&file(&grown), ("shop", "m"), &["a", "c", "expectE"], &after_writing(&new)).unwrap();
    let empty = ObjectFile { imports: vec![], ..module(&[]) };
    assert_eq!(merged(&print_object_file(&empty), &empty, &new).text, grown);
    assert_eq!(shrunk, print_object_file(&module(&[("b", "B2"), ("d", "D")])));
}

#[test]
fn line_ends_a_byte_order_mark_and_hand_written_templates_survive() {
    let (old, new) = (module(&[("a", "A")]), module(&[("a", "A"), ("expectB", "${n}/*")]));
    let dress = |text: String| format!("\u{feff}{text}const glob = `${{dir}}/*\n`;\n").replace('\n', "\r\n");
    assert_eq!(merged(&dress(print_object_file(&old)), &old, &new).text, dress(print_object_file(&new)));
}

#[test]
fn an_edited_member_is_kept_and_a_comment_above_is_no_edit() {
    let (old, new) = (module(&[("a", "A"), ("b", "B")]), module(&[("a", "A2"), ("b", "B2")]));
    let edit = |text: String, from| text.replace(from, "\"mine\"").replace("  b:", "  /** Why. */\n  b:");
    let result = merged(&edit(print_object_file(&old), "\"A\""), &old, &new);
    assert_eq!(result.text, edit(print_object_file(&new), "\"A2\""));
    let MemberState::Theirs { diff, .. } = &result.members[0].state else { panic!("{result:?}") };
    assert!(diff.contains("-  a: (page: Page) => page.getByText(\"mine\"),\n+  a:"), "{diff}");
}

#[test]
fn a_hand_written_object_is_extended_in_place() {
    let text = "import { type Locator } from '@playwright/test'\nexport const shop = { mine: 1 /* one */ } as const\n";
    let result = merge_object(Some(&file(text)), &module(&[("expectA", "A")]), ("m", true), &Ours::default()).unwrap();
    let expected = "import { expect, type Page, type Locator } from '@playwright/test'
export const shop = { mine: 1, /* one */

  // ARTK:BEGIN GENERATED id=m
  async expectA(page: Page) {
    await expect(page.getByText(\"A\")).toBeVisible();
  },
  // ARTK:END GENERATED
} as const
";
    assert_eq!(result.text, expected);
}

/// Merging does not parse its result, so this does.
#[test]
fn any_hand_written_layout_still_parses_and_keeps_its_code() {
    const MEMBERS: [&str; 6] =
        ["k: 1", "'k k': `,${1}}`", "...k", "get k() { return /[,}]/ }", "k", "[k]: (a, b) => a"];
    const GAPS: [&str; 7] = ["", " ", "\n", "\r\n\t", " // a, b }\n", "/* , */", "\n\n  /** c */\n"];
    const HEADS: [&str; 4] = ["", "\u{feff}", "// Mine\n", "import k, { type Locator } from '@playwright/test'; "];
    let mut random = fastrand::Rng::with_seed(3);
    let wanted = module(&[("a", "A"), ("expectB", "B")]);
    for _ in 0..600 {
        let mut pieces = vec![HEADS[random.usize(..HEADS.len())], "export const shop = {"];
        let (count, mut left) = (random.usize(..4), MEMBERS.to_vec());
        for at in 0..count {
            let mut gap = || GAPS[random.usize(..GAPS.len())];
            let (before, after) = (gap(), gap());
            let comma = if at + 1 < count || random.bool() { "," } else { "" };
            let member = left.swap_remove(random.usize(..left.len()));
            let is_k = |member: &str| member.starts_with(['k', 'g']);
            left.retain(|other| !is_k(member) || !is_k(other));
            pieces.extend([before, member, after, comma]);
        }
        pieces.extend([GAPS[random.usize(..GAPS.len())], "}"]);
        let (text, markers) = (pieces.concat(), ("m", random.bool()));
        let first = merge_object(Some(&file(&text)), &wanted, markers, &Ours::default()).unwrap().text;
        let members =
            object_members(&file(&first), "shop").unwrap_or_else(|_| panic!("{text}\ngave\n{first}")).unwrap();
        assert!(members.contains_key("a") && members.contains_key("expectB"), "{first}");
        let kept = pieces[1..].iter().try_fold(&*first, |rest, piece| Some(rest.split_once(piece.trim())?.1));
        assert!(kept.is_some(), "{text}\ngave\n{first}");
        assert_eq!(merge_object(Some(&file(&first)), &wanted, markers, &Ours::default()).unwrap().text, first);
    }
}

#[test]
fn a_member_moved_out_of_the_markers_is_a_persons() {
    let (old, new) = (module(&[("a", "A")]), module(&[("a", "A2")]));
    let text = print_object_file(&old).replace("};", "  // ARTK:BEGIN GENERATED id=m\n  // ARTK:END GENERATED\n};");
    assert_eq!(merged(&text, &old, &new).text, text);
}

#[test]
fn files_that_cannot_be_merged_are_refused() {
    let wanted = module(&[("a", "A")]);
    let refusal =
        |text: &str| merge_object(Some(&file(text)), &wanted, ("m", false), &Ours::default()).unwrap_err().message;
    assert!(refusal("export const shop = {").contains("syntax error"));
    assert!(refusal("<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n").contains("conflict marker"));
    assert!(refusal("export class Shop {}").contains("no object `shop`"));
    assert!(refusal("export const shop = { a: 1, a: 2 }").contains("twice"));
    assert!(refusal("class Page {}\nexport const shop = {}").contains("needs the name `Page`"));
    assert!(refusal("export const shop = {\n// ARTK:BEGIN GENERATED id=m\n}").contains("no end marker"));
}

#[test]
fn a_spec_follows_its_modules_and_keeps_what_is_outside_the_block() {
    let (old, new) = (spec("cart", "./cart.js"), spec("till", "./till.js"));
    let ours = after_writing_spec(&old);
    let merge = |text: String| merge_block(Some(&file(&text)), &new, &ours).unwrap().text;
    assert_eq!(merge(print_block_file(&old)), print_block_file(&new));
    assert!(merge(print_block_file(&old) + "cart.close();\n").contains("import { cart } from \"./cart.js\";"));
    let redirect = |text: String| text.replace("./fixtures.js", "./mine.js") + "import unused from 'x';\n";
    assert_eq!(merge(redirect(print_block_file(&old))), redirect(print_block_file(&new)));
    let moved = spec("cart", "./new/cart.js");
    assert_eq!(
        merge_block(Some(&file(&print_block_file(&old))), &moved, &ours).unwrap().text,
        print_block_file(&moved)
    );
}

#[test]
fn an_edited_block_or_a_file_without_one_is_never_overwritten() {
    let wanted = spec("cart", "./cart.js");
    let (ours, text) = (after_writing_spec(&wanted), print_block_file(&wanted));
    let in_a_string = "const a = `\n// ARTK:BEGIN GENERATED id=JRN-1\n// ARTK:END GENERATED\n`";
    for text in [&text.replace("open", "shut"), &text.replace("await", "// Mine.\nawait"), "test('mine')", in_a_string]
    {
        assert_eq!(merge_block(Some(&file(text)), &wanted, &ours).unwrap_err().code, code::MERGE_CONFLICT);
        assert!(!is_wholly_ours(&file(text), "JRN-1", None, &ours));
    }
    assert!(is_wholly_ours(&file(&text.replace('"', "'")), "JRN-1", None, &ours));
    assert!(!is_wholly_ours(&file(&format!("{text}// Mine.")), "JRN-1", None, &ours));
    let emptied = text.replace("await cart.open(test);\n", "");
    assert_eq!(merge_block(Some(&file(&emptied)), &wanted, &ours).unwrap().text, text);
}

#[test]
fn leaf_statements_are_found_however_they_are_laid_out() {
    let mut wanted = spec("cart", "./cart.js");
    wanted.statements = vec![Stmt::Comment("body".into())];
    let body = "test('a', async () => { test.skip(x); const a = 1; for (const b of c) { await d(() => e)\n f = g }
        await test.step('h', async () => { throw i }) })";
    let text = file(&(print_block_file(&wanted).replace("// body", body) + "outside()"));
    let found: Vec<&str> = block_statements(&text, "JRN-1").unwrap().into_iter().map(|span| text.slice(span)).collect();
    assert_eq!(found, ["await d(() => e)", "f = g", "throw i"]);
}

#[test]
fn uses_are_followed_through_aliases_and_destructuring() {
    let uses = member_uses("import { shop as s } from './shop.js'; s.a(); s?.['b']; const { c } = s; // s.d");
    let of_shop = uses.iter().filter(|found| found.object == "shop" && found.from == Some("./shop.js"));
    assert_eq!(of_shop.map(|found| found.member).collect::<Vec<_>>(), ["a", "b", "c"]);
    assert_eq!(imported_paths("import a from 'a'; export * from \"b\"; require('c'); f('d')"), ["a", "b", "c"]);
}
