//! Updates a page object, member by member.

use super::head::merge_head;
use super::members::{Members, Role};
use super::outline::Outline;
use super::{Head, Ours};
use crate::source::{Diagnostic, SourceFile, Span, code, unified_diff};
use crate::ts::print::{print_block, print_head, print_object};
use crate::ts::{PrintedObject, token_digest};

#[derive(Debug)]
pub struct MergedObject {
    pub text: String,
    pub head: Head,
    /// The wanted members in their order, then the file's other members.
    pub members: Vec<MergedMember>,
}

#[derive(Debug)]
pub struct MergedMember {
    pub name: String,
    /// Of our version; empty for a member that is neither wanted nor ours.
    pub digest: String,
    pub state: MemberState,
    /// Where it started in the existing file.
    pub offset: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub enum MemberState {
    Current,
    Written,
    /// Wanted, but a person's version stands in its place. The diff leads from theirs to ours.
    Theirs {
        digest: String,
        diff: String,
    },
    /// Ours, unedited and no longer wanted, with its code. It stays until [`remove_members`] is called.
    Unwanted(String),
    /// Not wanted, and written, edited or commented on by a person.
    Foreign,
}

/// `id` names the marked block. It is added if `add_markers` is set, and respected wherever it is found:
/// a member outside the markers is a person's.
pub fn merge_object(
    existing: Option<&SourceFile>,
    wanted: &PrintedObject,
    (id, add_markers): (&str, bool),
    ours: &Ours,
) -> Result<MergedObject, Diagnostic> {
    let printed: Vec<&str> = wanted.members.iter().map(|member| member.code.as_str()).collect();
    let state = || if existing.is_some() { MemberState::Current } else { MemberState::Written };
    let mut merged: Vec<MergedMember> = (wanted.members.iter().zip(&printed))
        .map(|(member, code)| MergedMember {
            name: member.name.clone(),
            digest: token_digest(code),
            state: state(),
            offset: 0,
        })
        .collect();
    let fresh = fresh_text(wanted, &printed, add_markers.then_some(id));
    let Some(file) = existing.filter(|file| file.text != fresh) else {
        return Ok(MergedObject { text: fresh, head: Head::of(&wanted.header, &wanted.imports), members: merged });
    };

    let outline = Outline::of(file)?;
    let mut members = read_members(file, &outline, &wanted.object, id)?;
    for (member, code) in merged.iter_mut().zip(&printed) {
        update(&mut members, member, code, file, ours)?;
    }
    let others = others(&mut members, &merged, ours);
    if add_markers && !members.items.iter().any(|item| item.role == Role::Begin) {
        mark_ours(&mut members, id, merged.iter().chain(&others));
    }
    for (index, code) in printed.iter().enumerate() {
        if members.position(&merged[index].name).is_none() {
            members.insert(place_for(&members, &merged, index), &merged[index].name, code);
            merged[index].state = MemberState::Written;
        }
    }
    merged.extend(others);

    let header = Some(&wanted.header[..]).filter(|header| !header.is_empty());
    let (text, head) = merge_head(file, &outline, members.into_edit(), header, &wanted.imports, ours)?;
    Ok(MergedObject { text, head, members: merged })
}

/// Takes out the named members if they are ours, and the imports that only they used.
pub fn remove_members(
    file: &SourceFile,
    (object, id): (&str, &str),
    names: &[&str],
    ours: &Ours,
) -> Result<(String, Head), Diagnostic> {
    let outline = Outline::of(file)?;
    let mut members = read_members(file, &outline, object, id)?;
    for name in names {
        if let Some((at, _)) = members.position(name).and_then(|at| members.claim(at, |digest| ours.has(digest))) {
            members.remove(at);
        }
    }
    merge_head(file, &outline, members.into_edit(), None, &[], ours)
}

fn fresh_text(wanted: &PrintedObject, printed: &[&str], marked_as: Option<&str>) -> String {
    let mut body = printed.join("\n\n");
    if let Some(id) = marked_as {
        body = print_block(id, &if body.is_empty() { body } else { body + "\n" }, "  ");
    }
    print_head(&wanted.header, &wanted.imports) + &print_object(&wanted.object, &body)
}

fn read_members<'a>(file: &'a SourceFile, outline: &Outline, name: &str, id: &str) -> Result<Members<'a>, Diagnostic> {
    let object = outline.object(name).ok_or_else(|| {
        Diagnostic::error(code::MERGE_CONFLICT, format!("{} has no object `{name}`, so it was left alone", file.path))
            .help(format!("add `export const {name} = {{}};` to it, or rename the file"))
            .in_file(&file.path)
    })?;
    let markers = outline.markers(file, id)?;
    let members = Members::of(file, outline, object, markers);
    match markers.filter(|_| !members.items.iter().any(|item| item.role == Role::Begin)) {
        Some(astray) => {
            Err(Diagnostic::error(code::MERGE_CONFLICT, format!("these markers are not among the members of `{name}`"))
                .help("put both between its members, or delete both")
                .at(file, astray.begin))
        }
        None => Ok(members),
    }
}

/// Brings a member that the file already has up to date, if it is ours.
fn update(
    members: &mut Members,
    member: &mut MergedMember,
    code: &str,
    file: &SourceFile,
    ours: &Ours,
) -> Result<(), Diagnostic> {
    let Some(at) = members.position(&member.name) else { return Ok(()) };
    member.offset = members.items[at].offset;
    if let Some(second) = members.items[at + 1..].iter().find(|item| item.role == members.items[at].role) {
        return Err(Diagnostic::error(code::MERGE_CONFLICT, format!("`{}` is defined twice", member.name))
            .help("delete one of the two")
            .at(file, Span::at(second.offset)));
    }
    let may_change = members.region().contains(&at);
    match members.claim(at, |digest| digest == member.digest || (may_change && ours.has(digest))) {
        Some((_, digest)) if digest == member.digest => {}
        Some((at, _)) => {
            members.replace(at, code);
            member.state = MemberState::Written;
        }
        None => {
            let theirs = members.text_of(members.with_comments(at));
            let diff = unified_diff(&file.path, &format!("  {}\n", theirs.replace('\r', "")), &format!("{code}\n"));
            member.state = MemberState::Theirs { digest: token_digest(&theirs), diff };
        }
    }
    Ok(())
}

/// The file's members that are not wanted.
fn others(members: &mut Members, wanted: &[MergedMember], ours: &Ours) -> Vec<MergedMember> {
    let mut others = Vec::new();
    let mut next = 0;
    while let Some(item) = members.items.get(next) {
        let (at, offset) = (next, item.offset);
        next += 1;
        let Role::Member(name) = item.role.clone() else { continue };
        if wanted.iter().any(|member| member.name == name) {
            continue;
        }
        let may_be_ours =
            ours.names.as_ref().is_none_or(|names| names.contains(&name)) && members.region().contains(&at);
        let claimed = may_be_ours.then(|| members.claim(at, |digest| ours.has(digest))).flatten();
        let Some((at, digest)) = claimed else {
            others.push(MergedMember { name, digest: String::new(), state: MemberState::Foreign, offset });
            continue;
        };
        next = at + 1;
        let has_remarks = members.with_comments(at).len() > 1;
        let state =
            if has_remarks { MemberState::Foreign } else { MemberState::Unwanted(members.items[at].text.clone()) };
        others.push(MergedMember { name, digest, state, offset });
    }
    others
}

/// Marks the run from our first member to our last, or an empty block at the end.
fn mark_ours<'a>(members: &mut Members, id: &str, all: impl Iterator<Item = &'a MergedMember>) {
    let ours = all.filter(|member| !matches!(member.state, MemberState::Theirs { .. }) && !member.digest.is_empty());
    let ranges = ours.filter_map(|member| members.position(&member.name)).map(|at| members.with_comments(at));
    let end = members.region().end;
    let range = ranges.reduce(|all, next| all.start.min(next.start)..all.end.max(next.end));
    members.mark(id, range.unwrap_or(end..end));
}

/// A new member goes where a new file would have it: beside its neighbours there.
fn place_for(members: &Members, wanted: &[MergedMember], index: usize) -> usize {
    let region = members.region();
    let find = |member: &MergedMember| members.position(&member.name).filter(|at| region.contains(at));
    let after_previous = wanted[..index].iter().rev().find_map(find).map(|at| members.with_comments(at).end);
    let before_next = || wanted[index..].iter().find_map(find).map(|at| members.with_comments(at).start);
    after_previous.or_else(before_next).unwrap_or(region.end)
}
