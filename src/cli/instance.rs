//! What `init` and `upgrade` print.

use super::Style;
use crate::command::Outcome;
use crate::command::init::{Init, InstanceFile, InstanceFileAction};
use crate::command::upgrade::Upgrade;
use crate::source::path;

const NOTHING_WRITTEN: &str = "This was a dry run: nothing was written.\n";

pub fn init_summary(outcome: &Outcome<Init>, style: Style) -> String {
    let Init { root_dir, journeys_dir, files, written } = &outcome.details;
    let list = file_list(files, root_dir, *written, style);
    if !written {
        return list + NOTHING_WRITTEN;
    }
    if !files.iter().any(is_changed) {
        return "Everything is in place. After updating the package, run `npx artk-autogen upgrade`.\n".into();
    }
    let has_example = files.iter().any(|file| file.path.ends_with("example.md"));
    let example = if has_example { ", starting from example.md" } else { "" };
    let enter = if root_dir.is_empty() { String::new() } else { format!("In {root_dir}, run") };
    format!(
        "{list}{}\n  1. Write a Journey in {}/{example}, and set `status: clarified`.\n  2. Start your app.\n  \
         3. {}: ARTK_BASE_URL=<its address> npx artk-autogen implement\n",
        style.bold("Next"),
        path::join(root_dir, journeys_dir),
        if enter.is_empty() { "Run" } else { &enter },
    )
}

pub fn upgrade_summary(outcome: &Outcome<Upgrade>, style: Style) -> String {
    let Upgrade { to_version, files, backup_dir, written, .. } = &outcome.details;
    let list = file_list(files, "", *written, style);
    if !files.iter().any(is_changed) {
        return format!("The instance is current with {to_version}.\n");
    }
    if !written {
        return list + NOTHING_WRITTEN;
    }
    let backup =
        backup_dir.as_ref().map(|folder| format!(" The files as they were are in {folder}.")).unwrap_or_default();
    let findings = if outcome.ok { "" } else { "Validation found the errors above.\n" };
    format!("{list}Upgraded to {to_version}.{backup}\n{findings}")
}

fn is_changed(file: &InstanceFile) -> bool {
    !matches!(file.action, InstanceFileAction::Kept | InstanceFileAction::Unchanged)
}

/// The diffs of files that exist, then a line for each file. A folder of new files takes one line.
fn file_list(files: &[InstanceFile], root: &str, written: bool, style: Style) -> String {
    let is_new = |file: &InstanceFile| file.action == InstanceFileAction::Created;
    let diffs = files.iter().filter(|file| !is_new(file)).filter_map(|file| file.diff.as_ref());
    let mut text: String = diffs.map(|diff| format!("{diff}\n")).collect();
    let mut listed = Vec::from_iter(files.iter().filter(|file| file.action != InstanceFileAction::Unchanged));
    listed.sort_by_key(|file| path::parent(&file.path));
    for group in listed
        .chunk_by(|left, right| is_new(left) && is_new(right) && path::parent(&left.path) == path::parent(&right.path))
    {
        let verb = match group[0].action {
            InstanceFileAction::Created if !written => style.good("would create"),
            InstanceFileAction::Updated if !written => style.caution("would update"),
            InstanceFileAction::Created => style.good("created"),
            InstanceFileAction::Updated => style.caution("updated"),
            InstanceFileAction::Kept | InstanceFileAction::Unchanged => style.dim("kept   "),
        };
        let folder = path::parent(&group[0].path);
        if group.len() > 3 && !folder.is_empty() {
            text += &format!("{verb} {}/ ({} files)\n", path::join(root, folder), group.len());
        } else {
            text.extend(group.iter().map(|file| format!("{verb} {}\n", path::join(root, &file.path))));
        }
    }
    text + "\n"
}
