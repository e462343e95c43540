//! Updates a page object, member by member.

use std::collections::{BTreeSet, HashMap};

use super::head::merge_head;
use super::members::{Claimed, Members, Role};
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
    let by_name: HashMap<&str, usize> = wanted.members.iter().map(|member| member.name.as_str()).zip(0..).collect();
    drop_repeats(&mut members, file, |name, digest| {
        ours.has(digest) || by_name.get(name).is_some_and(|&index| merged[index].digest == digest)
    })?;
    let (mut others, region) = (Vec::new(), members.region());
    for at in 0..members.items.len() {
        let Some(name) = members.name_at(at).map(str::to_owned) else { continue };
        let ours = Some(ours).filter(|_| region.contains(&at));
        match by_name.get(&*name) {
            Some(&index) => update(&mut members, at, &mut merged[index], printed[index], file, ours),
            None => others.push(other(&mut members, at, name, ours)),
        }
    }
    members.compact();
    if add_markers && !members.items.iter().any(|item| item.role == Role::Begin) {
        mark_ours(&mut members, id, merged.iter().chain(&others));
    }
    let missing = places_of_missing(&members, &merged);
    missing.iter().for_each(|&(index, _)| merged[index].state = MemberState::Written);
    members.insert(missing.into_iter().map(|(index, at)| (at, &*merged[index].name, printed[index])).collect());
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
    let names = BTreeSet::from_iter(names.iter().copied());
    for at in 0..members.items.len() {
        if members.name_at(at).is_some_and(|name| names.contains(name))
            && members.claim(at, |digest| ours.has(digest)).is_some()
        {
            members.remove(at..at + 1);
        }
    }
    members.compact();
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

/// Two branches may each have added a member, in different places. The one that is generated, or says the same, goes.
fn drop_repeats(
    members: &mut Members,
    file: &SourceFile,
    is_generated: impl Fn(&str, &str) -> bool,
) -> Result<(), Diagnostic> {
    let (mut kept, mut going) = (HashMap::new(), Vec::new());
    for at in 0..members.items.len() {
        let Some(name) = members.name_at(at).filter(|name| !name.is_empty()) else { continue };
        let Some(first) = kept.insert(name, at) else { continue };
        let [earlier, later] = [first, at].map(|at| token_digest(&members.text_of(members.with_comments(at))));
        if earlier == later || is_generated(name, &later) {
            kept.insert(name, first);
            going.push(members.with_comments(at));
        } else if is_generated(name, &earlier) {
            going.push(members.with_comments(first));
        } else {
            return Err(Diagnostic::error(code::MERGE_CONFLICT, format!("`{name}` is defined twice"))
                .help("delete one of the two")
                .at(file, Span::at(members.items[at].offset)));
        }
    }
    going.into_iter().for_each(|range| members.remove(range));
    members.compact();
    Ok(())
}

/// Brings a wanted member up to date, if it is ours. Outside the markers, nothing is `ours`.
fn update(
    members: &mut Members,
    at: usize,
    member: &mut MergedMember,
    code: &str,
    file: &SourceFile,
    ours: Option<&Ours>,
) {
    member.offset = members.items[at].offset;
    match members.claim(at, |digest| digest == member.digest || ours.is_some_and(|ours| ours.has(digest))) {
        Some(claimed) if claimed.digest == member.digest => {}
        Some(_) => {
            members.replace(at, code);
            member.state = MemberState::Written;
        }
        None => {
            let theirs = members.text_of(members.with_comments(at));
            let diff = unified_diff(&file.path, &format!("  {}\n", theirs.replace('\r', "")), &format!("{code}\n"));
            member.state = MemberState::Theirs { digest: token_digest(&theirs), diff };
        }
    }
}

/// A member that is not wanted.
fn other(members: &mut Members, at: usize, name: String, ours: Option<&Ours>) -> MergedMember {
    let ours = ours.filter(|ours| ours.names.as_ref().is_none_or(|names| names.contains(&name)));
    let (digest, state) = match ours.and_then(|ours| members.claim(at, |digest| ours.has(digest))) {
        None => (String::new(), MemberState::Foreign),
        Some(Claimed { digest, has_remarks: true }) => (digest, MemberState::Foreign),
        Some(Claimed { digest, .. }) => (digest, MemberState::Unwanted(members.items[at].text.clone())),
    };
    MergedMember { name, digest, state, offset: members.items[at].offset }
}

/// Marks the run from our first member to our last, or an empty block at the end.
fn mark_ours<'a>(members: &mut Members, id: &str, all: impl Iterator<Item = &'a MergedMember>) {
    let ours = all.filter(|member| !matches!(member.state, MemberState::Theirs { .. }) && !member.digest.is_empty());
    let positions = members.positions();
    let ranges = ours.filter_map(|member| positions.get(&*member.name)).map(|&at| members.with_comments(at));
    let end = members.region().end;
    let range = ranges.reduce(|all, next| all.start.min(next.start)..all.end.max(next.end));
    members.mark(id, range.unwrap_or(end..end));
}

/// The index of each wanted member that the file lacks, and its place: beside its neighbours in a new file.
fn places_of_missing(members: &Members, wanted: &[MergedMember]) -> Vec<(usize, usize)> {
    let (positions, region) = (members.positions(), members.region());
    let position = |member: &MergedMember| positions.get(&*member.name).copied();
    let first = wanted.iter().filter_map(position).find(|at| region.contains(at));
    let (mut place, mut missing) = (first.map_or(region.end, |at| members.with_comments(at).start), Vec::new());
    for (index, member) in wanted.iter().enumerate() {
        match position(member) {
            Some(at) if region.contains(&at) => place = members.with_comments(at).end,
            Some(_) => {}
            None => missing.push((index, place)),
        }
    }
    missing
}
