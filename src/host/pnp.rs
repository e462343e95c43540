//! Yarn's Plug'n'Play has no `node_modules`. Packages lie in archives, which only a Node that Yarn started can read.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub fn is_used_in(folder: &Path) -> bool {
    folder.ancestors().any(|above| above.join(".pnp.cjs").is_file())
}

pub(super) fn find_package(folder: &Path, name: &str) -> Option<PathBuf> {
    ask(folder, r#"require("pnpapi").resolveToUnqualified(process.argv[1], process.cwd() + path.sep)"#, name.as_ref())
        .map(|place| PathBuf::from(place.trim_end()).components().collect())
}

/// The text of a file in a package.
pub fn read(folder: &Path, file: &Path) -> Option<String> {
    ask(folder, r#"fs.readFileSync(process.argv[1], "utf8")"#, file)
}

/// We run inside Node, and a child inherits the `NODE_OPTIONS` by which Yarn has set it up.
fn ask(folder: &Path, expression: &str, argument: &Path) -> Option<String> {
    let mut node = Command::new(std::env::current_exe().ok().filter(|_| is_used_in(folder))?);
    let said =
        node.args(["--print", expression]).arg(argument).current_dir(folder).stdin(Stdio::null()).output().ok()?;
    String::from_utf8(said.stdout).ok().filter(|_| said.status.success())
}
