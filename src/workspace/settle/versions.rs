//! The three versions of a file, from its markers and from git.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::{Kind, is_unsettled};
use crate::host::history::{Branches, History, Stages};
use crate::source::SourceFile;
use crate::source::conflict::{self, Side, Versions};

/// Git is asked only once there is a reason to.
pub(super) struct Merge<'a> {
    pub history: History<'a>,
    /// The files that git still counts as conflicts.
    pub unmerged: BTreeMap<String, Stages>,
    once_unmerged: OnceCell<BTreeMap<String, Stages>>,
    branches: OnceCell<Option<Branches>>,
}

impl<'a> Merge<'a> {
    /// `unsettled` is any one such file.
    pub fn of(history: History<'a>, unsettled: Option<(Kind, &str)>) -> Self {
        let unmerged = if unsettled.is_some() || history.is_merging() { history.unmerged() } else { BTreeMap::new() };
        let is_committed = |(kind, file): &(Kind, &str)| {
            unmerged.is_empty() && history.text_at("HEAD", file).is_some_and(|text| is_unsettled(*kind, &text))
        };
        let branches = unsettled.filter(is_committed).map(|(_, file)| history.branches_behind(file));
        Self {
            history,
            unmerged,
            once_unmerged: OnceCell::new(),
            branches: branches.map(OnceCell::from).unwrap_or_default(),
        }
    }

    pub fn branches(&self) -> Option<&Branches> {
        self.branches.get_or_init(|| self.history.branches()).as_ref()
    }

    /// `None` if that side has no such file, or is not known.
    pub fn text_on(&self, side: Side, file: &str) -> Option<String> {
        let branches = self.branches()?;
        self.history.text_at(if side == Side::Ours { &branches.ours } else { branches.theirs.as_ref()? }, file)
    }

    pub fn only_side_with(&self, file: &str) -> Option<Side> {
        self.branches()?.theirs.as_ref()?;
        let [ours, theirs] = [Side::Ours, Side::Theirs].map(|side| self.text_on(side, file).map(|_| side));
        ours.xor(theirs)
    }

    fn is_as_merged(&self, file: &SourceFile) -> bool {
        self.history.text_as_merged(&file.path).is_some_and(|text| text == file.text)
    }

    /// Git takes two new files for rival names of a like one that both sides deleted, and mixes them. This is the one
    /// that its branch added.
    pub fn as_added(&self, file: &SourceFile) -> Option<String> {
        let side = match self.unmerged.get(&file.path)? {
            [None, Some(_), None] => Side::Ours,
            [None, None, Some(_)] => Side::Theirs,
            _ => return None,
        };
        self.text_on(side, &file.path).filter(|_| self.is_as_merged(file))
    }

    /// A file that was not there before has an empty base.
    pub fn versions(&self, file: &SourceFile) -> Option<Versions<String>> {
        let once = || self.once_unmerged.get_or_init(|| self.history.once_unmerged()).get(&file.path);
        let Some([base, Some(ours), Some(theirs)]) = self.unmerged.get(&file.path).or_else(once) else {
            let commit = self.branches().and_then(|branches| branches.base.as_ref());
            let base = commit.map(|commit| self.history.text_at(commit, &file.path).unwrap_or_default());
            return conflict::sides(&file.text).map(|marked| Versions { base: base.or(marked.base), ..marked });
        };
        let base = base.as_ref().map_or(Some(String::new()), |blob| self.history.blob(blob));
        // The markers also show what a person has done since, but git may have put a line in the wrong one of two like
        // members.
        let whole =
            || Some(Versions { base: None, ours: self.history.blob(ours)?, theirs: self.history.blob(theirs)? });
        let sides = self.is_as_merged(file).then(whole).flatten().or_else(|| conflict::sides(&file.text))?;
        Some(Versions { base: base.or(sides.base), ..sides })
    }
}
