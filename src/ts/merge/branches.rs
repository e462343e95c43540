//! Merges two branches' versions of a file, piece by piece. Generated code gives way to a person's, and either side's
//! will do where both are generated, since it is about to be generated again.

use std::collections::BTreeSet;

use super::pieces::{Key, Piece, Pieces, join, pieces};
use crate::source::SourceFile;
use crate::source::conflict::{Clash, Entries, Side, Versions, merge_keyed, merge_lines, merge_remarks};
use crate::ts::print::print_import;
use crate::ts::token::{Kind, Tokens};
use crate::ts::{Import, parse};

#[derive(Debug)]
pub struct MergedBranches {
    pub text: String,
    pub overruled: Vec<Overruled>,
}

/// A member of which a person's version was kept, though the other branch generated a new one.
#[derive(Debug)]
pub struct Overruled {
    pub name: String,
    pub by: Side,
    /// The digest of the version that both began from: `Some(None)` if there was none, `None` if that is not known.
    pub base: Option<Option<String>>,
}

/// `is_generated` judges a member or a block by its digest.
pub fn merge_branches(
    path: &str,
    texts: &Versions<String>,
    is_generated: &dyn Fn(&str) -> bool,
) -> Result<MergedBranches, Clash> {
    let all = texts.read(|text| pieces(&SourceFile::new(path, text))).ok_or_else(Clash::unreadable)?;
    let mut merge = Merge { is_generated, overruled: Vec::new() };
    let mut merged = merge.list(all.map(Vec::as_slice))?;
    drop_imports(&mut merged, &all);
    let file = SourceFile::new(path, join(&merged));
    parse(&file, |_| ()).map_err(|_| Clash::new("the two branches' changes do not fit together"))?;
    Ok(MergedBranches { text: file.text, overruled: merge.overruled })
}

struct Merge<'a> {
    is_generated: &'a dyn Fn(&str) -> bool,
    overruled: Vec<Overruled>,
}

impl Merge<'_> {
    fn list(&mut self, lists: Versions<&[(Key, Piece)]>) -> Result<Pieces, Clash> {
        // As in a new file: packages before local files, and locators before methods.
        let rank = |(key, piece): &(Key, Piece)| match key {
            Key::Header => Some((0, String::new())),
            Key::Import(from, _) => Some((1 + u8::from(from.starts_with('.')), from.clone())),
            Key::Named(name) => Some((3 + u8::from(piece.code.starts_with("async ")), name.clone())),
            _ => None,
        };
        let before =
            |ours: &_, theirs: &_| rank(theirs).is_none_or(|theirs| rank(ours).is_some_and(|ours| ours < theirs));
        merge_keyed(lists, before, |key, all| self.piece(key, all))
    }

    fn piece(&mut self, key: &Key, all: Entries<Piece>) -> Result<Option<Piece>, Clash> {
        let (Some(ours), Some(theirs)) = (all.ours, all.theirs) else { return self.one_sided(key, all) };
        let remarks = |of: fn(&Piece) -> &str| merge_remarks(all.map(|piece| piece.map_or("", of)));
        let merged = if !ours.members.is_empty() && !theirs.members.is_empty() {
            let members = self.list(all.map(|piece| piece.map_or(&[][..], |piece| &piece.members)))?;
            Piece { code: join(&members), members, ..ours.clone() }
        } else if let (Key::Import(from, _), false) = (key, ours.imported.is_empty()) {
            let added = theirs.imported.iter().filter(|(local, _)| ours.imported.iter().all(|own| own.0 != *local));
            importing(ours, from, ours.imported.iter().chain(added).cloned().collect())
        } else {
            self.code(key, all, ours, theirs)?
        };
        let trail = remarks(|piece| &piece.trail);
        let trail =
            if trail.trim().is_empty() { ours.trail.clone() } else { trail.trim_start_matches('\n').to_owned() };
        Ok(Some(Piece { lead: remarks(|piece| &piece.lead), trail, ..merged }))
    }

    fn one_sided(&self, key: &Key, all: Entries<Piece>) -> Result<Option<Piece>, Clash> {
        let Some(kept) = all.ours.or(all.theirs) else { return Ok(None) };
        let has_own_remarks = |base: &Piece| *kept != Piece { digest: kept.digest.clone(), ..base.clone() };
        match all.plain() {
            // Whether it is still needed shows only once the code is merged.
            _ if !kept.imported.is_empty() => Ok(Some(kept.clone())),
            Some(side) => Ok(all.side(side).cloned()),
            None if (self.is_generated)(&kept.digest) && !all.base.flatten().is_some_and(has_own_remarks) => Ok(None),
            // What was pruned on one branch has become a person's on the other.
            None if matches!(key, Key::Named(_)) => Ok(Some(kept.clone())),
            None => {
                let message = format!("{} was deleted on one branch and edited on the other", described(key));
                Err(Clash::between(message, &kept.code, ""))
            }
        }
    }

    fn code(&mut self, key: &Key, all: Entries<Piece>, ours: &Piece, theirs: &Piece) -> Result<Piece, Clash> {
        let digests = all.map(|piece| piece.map(|piece| piece.digest.clone()));
        let side = |side| if side == Side::Ours { ours.clone() } else { theirs.clone() };
        let by_hand = match [ours, theirs].map(|piece| (self.is_generated)(&piece.digest)) {
            _ if digests.plain().is_some() => return Ok(side(digests.plain().unwrap_or(Side::Ours))),
            [true, true] => return Ok(ours.clone()),
            [false, true] => Some(Side::Ours),
            [true, false] => Some(Side::Theirs),
            [false, false] => None,
        };
        if let Some(by) = by_hand {
            self.overruled.extend(name_of(key).map(|name| Overruled { name: name.to_owned(), by, base: digests.base }));
            return Ok(side(by));
        }
        let lines = all.map(|piece| piece.map_or(String::new(), |piece| format!("{}\n", piece.code)));
        let merged = merge_lines(lines.map(String::as_str)).map(|code| ours.with_code(code.trim_end().to_owned()));
        let message = format!("{} was edited by hand on both branches", described(key));
        merged.ok_or_else(|| Clash::between(message, &ours.code, &theirs.code))
    }
}

fn name_of(key: &Key) -> Option<&str> {
    if let Key::Named(name) = key { Some(name) } else { None }
}

fn described(key: &Key) -> String {
    match key {
        Key::Named(name) | Key::Other(name, _) => format!("`{name}`"),
        Key::Import(from, _) => format!("the import of {from}"),
        _ => "this code".to_owned(),
    }
}

/// The import `line` with these names.
fn importing(line: &Piece, from: &str, imported: Vec<(String, String)>) -> Piece {
    if imported == line.imported {
        return line.clone();
    }
    let mut import = Import { from: from.to_owned(), names: Vec::new(), types: Vec::new() };
    for (_, written) in &imported {
        match written.strip_prefix("type ") {
            Some(name) => import.types.push(name.to_owned()),
            None => import.names.push(written.clone()),
        }
    }
    import.names.sort();
    import.types.sort();
    Piece { imported, ..line.with_code(print_import(&import)) }
}

/// A name that one side no longer imports goes, unless the merged code needs it and has it from nowhere else.
fn drop_imports(merged: &mut Pieces, sides: &Versions<Pieces>) {
    let names = |pieces: &Pieces| -> BTreeSet<(Key, String)> {
        let of_line =
            |(key, line): &(Key, Piece)| Vec::from_iter(line.imported.iter().map(|name| (key.clone(), name.0.clone())));
        pieces.iter().flat_map(of_line).collect()
    };
    let Versions { base: Some(base), ours, theirs } = sides.map(names) else { return };
    let dropped: BTreeSet<_> = base.into_iter().filter(|name| !ours.contains(name) || !theirs.contains(name)).collect();
    let code = merged.iter().filter(|(key, _)| !matches!(key, Key::Import(..))).map(|(_, piece)| piece.code.as_str());
    let mut needed: BTreeSet<String> =
        code.flat_map(Tokens::of).filter(|token| token.kind == Kind::Word).map(|token| token.text.to_owned()).collect();
    for (_, provided) in names(merged).difference(&dropped) {
        needed.remove(provided);
    }
    merged.retain_mut(|(key, line)| {
        let (Key::Import(from, _), false) = (&*key, line.imported.is_empty()) else { return true };
        let stays =
            |(local, _): &&(String, String)| needed.contains(local) || !dropped.contains(&(key.clone(), local.clone()));
        *line = importing(line, from, line.imported.iter().filter(stays).cloned().collect());
        !line.imported.is_empty()
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ts::token_digest;

    fn module(imports: &str, members: &[&str]) -> String {
        format!(
            "// Ours.\nimport {{ {imports} }} from \"x\";\n\nexport const shop = {{\n  {}\n}};\n",
            members.join("\n\n  ")
        )
    }

    /// A member is generated if it holds a number.
    fn merged(base: Option<String>, ours: String, theirs: String) -> String {
        let generated: Vec<String> = ["a: 1", "a: 2", "a: 3", "b: 1", "c: 1"].map(token_digest).into();
        merge_branches("a.ts", &Versions { base, ours, theirs }, &|digest| {
            generated.iter().any(|known| known == digest)
        })
        .map_or_else(|clash| clash.message, |merged| merged.text)
    }

    #[test]
    fn members_and_imports_of_both_sides_are_kept_in_order() {
        let (ours, theirs) = (module("p", &["c: 1,", "z: p,"]), module("q", &["// Mine.\n  b: q, // too", "z: p,"]));
        assert_eq!(merged(None, ours, theirs), module("p, q", &["// Mine.\n  b: q, // too", "c: 1,", "z: p,"]));
        let base = module("p, q, r", &["a: 1,"]);
        let (ours, theirs) = (module("r", &["a: 2,"]), module("p, q, r", &["a: 1,", "m: q,"]));
        assert_eq!(merged(Some(base), ours, theirs), module("q, r", &["a: 2,", "m: q,"]));
    }

    #[test]
    fn a_persons_version_wins_and_two_of_them_clash() {
        let with = |ours, theirs| merged(Some(module("p", &["a: 1,"])), module("p", &[ours]), module("p", &[theirs]));
        assert_eq!(with("a: 2,", "a: 3,"), module("p", &["a: 2,"]));
        assert_eq!(with("a: 2,", "a: mine,"), module("p", &["a: mine,"]));
        assert_eq!(with("a: 2,", "// Why.\n  a: 1, // So."), module("p", &["// Why.\n  a: 2, // So."]));
        assert_eq!(with("a: yours,", "a: mine,"), "`a` was edited by hand on both branches");
    }

    #[test]
    fn statements_that_both_sides_append_are_kept() {
        let (base, ours, theirs) = ("f();\n", "f();\ntest(\"a\", g);", "f();\ntest(\"b\", g);\n");
        let text = merged(Some(base.into()), ours.into(), theirs.into());
        assert_eq!(text, "f();\ntest(\"a\", g);\ntest(\"b\", g);\n");
        assert!(merged(Some("f(1);\n".into()), "f(2);\n".into(), "f(3);\n".into()).contains("`f` was edited"));
    }
}
