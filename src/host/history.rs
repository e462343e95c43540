//! What git knows of a merge. Each answer is optional, since a project need not be in a repository.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Session;
use crate::source::encoding;

pub struct History<'a> {
    root: &'a Path,
    session: &'a Session,
    /// The repository's own folder.
    git_dir: Option<PathBuf>,
}

/// The blobs of a conflicted file: the base, ours and theirs. `None` is no file on that side.
pub type Stages = [Option<String>; 3];

/// The commits that a merge joins.
#[derive(Debug)]
pub struct Branches {
    pub ours: String,
    pub theirs: Option<String>,
    pub base: Option<String>,
    /// A rebase has more of their commits to replay.
    pub has_more_of_theirs: bool,
}

impl<'a> History<'a> {
    pub fn of(root: &'a Path, session: &'a Session) -> Self {
        let git_dir = root.ancestors().map(|folder| folder.join(".git")).find(|place| place.exists()).map(|place| {
            // In a worktree or a submodule, it is a file that names the folder.
            let named = std::fs::read_to_string(&place).ok();
            named.map_or(place.clone(), |text| place.with_file_name(text.trim_start_matches("gitdir:").trim()))
        });
        Self { root, session, git_dir }
    }

    pub fn is_in_repository(&self) -> bool {
        self.git_dir.is_some()
    }

    /// Whether a merge, a rebase or a cherry-pick has stopped. It starts no process.
    pub fn is_merging(&self) -> bool {
        self.has("MERGE_MSG") || self.is_rebasing()
    }

    fn is_rebasing(&self) -> bool {
        self.has("rebase-merge") || self.has("rebase-apply")
    }

    fn has(&self, name: &str) -> bool {
        self.git_dir.as_ref().is_some_and(|folder| folder.join(name).exists())
    }

    /// The files that are in conflict, by their paths from the root.
    pub fn unmerged(&self) -> BTreeMap<String, Stages> {
        self.stages("--unmerged")
    }

    /// Those that were, until `git add`.
    pub fn once_unmerged(&self) -> BTreeMap<String, Stages> {
        self.stages("--resolve-undo")
    }

    fn stages(&self, which: &str) -> BTreeMap<String, Stages> {
        let mut files: BTreeMap<String, Stages> = BTreeMap::new();
        let listing = self.run(&["ls-files", which, "-z", "--", ":/"]).unwrap_or_default();
        for (about, file) in listing.split('\0').filter_map(|entry| entry.split_once('\t')) {
            if let [_, blob, stage] = about.split(' ').collect::<Vec<_>>()[..]
                && let Ok(stage @ 1..=3) = stage.parse::<usize>()
            {
                files.entry(file.to_owned()).or_default()[stage - 1] = Some(blob.to_owned());
            }
        }
        files
    }

    /// Of the merge that has yet to be committed, if there is one.
    pub fn branches(&self) -> Option<Branches> {
        let ours = self.commit("HEAD")?;
        let merged = self.commit("MERGE_HEAD");
        let rebased = self.is_rebasing().then(|| self.commit("REBASE_HEAD")).flatten();
        let has_more_of_theirs = rebased.is_some() && rebased != self.commit("ORIG_HEAD");
        let replayed = rebased.or_else(|| self.commit("CHERRY_PICK_HEAD"));
        let base = match (&merged, &replayed) {
            (Some(theirs), _) => self.line(&["merge-base", &ours, theirs]),
            (_, replayed) => replayed.as_ref().and_then(|theirs| self.commit(&format!("{theirs}^"))),
        };
        Some(Branches { ours, theirs: merged.or(replayed), base, has_more_of_theirs })
    }

    /// Of the last commit that changed `file`, for a conflict that was committed as it stood.
    pub fn branches_behind(&self, file: &str) -> Option<Branches> {
        let commit = self.line(&["rev-list", "-1", "HEAD", "--", file])?;
        let (ours, theirs) = (self.commit(&format!("{commit}^1"))?, self.commit(&format!("{commit}^2")));
        let base = theirs.as_ref().and_then(|theirs| self.line(&["merge-base", &ours, theirs]));
        Some(Branches { ours, theirs, base, has_more_of_theirs: false })
    }

    /// The latest commits behind `tips`, other than merges, that changed one of `files`.
    pub fn commits_that_changed(&self, tips: &[&str], files: &[&str], most: usize) -> Vec<String> {
        let most = format!("--max-count={most}");
        let args =
            [&["rev-list", "--no-merges", "--full-history", "--date-order", &most], tips, &["--"], files].concat();
        self.run(&args).unwrap_or_default().lines().map(str::to_owned).collect()
    }

    /// Whether the commit took a line that holds `text` out of a file in `folder`.
    pub fn removed_text(&self, commit: &str, folder: &str, text: &str) -> bool {
        let diff = self.run(&["diff-tree", "-p", "-U0", "--no-renames", commit, "--", folder]).unwrap_or_default();
        let count = |sign| diff.lines().filter(|line| line.starts_with(sign) && line.contains(text)).count();
        count('-') > count('+')
    }

    pub fn text_at(&self, commit: &str, file: &str) -> Option<String> {
        self.blob(&format!("{commit}:./{file}"))
    }

    /// The file as the merge left it, with its markers.
    pub fn text_as_merged(&self, file: &str) -> Option<String> {
        self.text_at("AUTO_MERGE", file)
    }

    /// Its lines end in `\n`.
    pub fn blob(&self, name: &str) -> Option<String> {
        self.run(&["cat-file", "blob", name]).map(|text| text.replace("\r\n", "\n"))
    }

    fn commit(&self, name: &str) -> Option<String> {
        self.line(&["rev-parse", "--quiet", "--verify", &format!("{name}^{{commit}}")])
    }

    fn line(&self, args: &[&str]) -> Option<String> {
        self.run(args)?.lines().next().map(str::to_owned)
    }

    fn run(&self, args: &[&str]) -> Option<String> {
        self.git_dir.as_ref()?;
        let mut git = Command::new("git");
        // A partial clone would ask its server for what it lacks.
        git.args(args).current_dir(self.root).envs(&self.session.env).env("GIT_NO_LAZY_FETCH", "1");
        let output = git.stdin(Stdio::null()).output().ok().filter(|output| output.status.success())?;
        encoding::decode(&output.stdout).map(|(text, _)| text).ok().or_else(|| String::from_utf8(output.stdout).ok())
    }
}
