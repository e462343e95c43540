//! The foundation files whose older versions let a broken app pass.
//!
//! A digest cannot tell an edit of the old version from an edit of the new one, so a file is judged by whether it has
//! the code that mends it.

use crate::compile::emit::foundation;
use crate::source::{Diagnostic, code, path};
use crate::workspace::Project;

struct Mend {
    module: &'static str,
    /// A name that the strict version cannot do without, and that no earlier one has.
    sign: &'static str,
    fault: &'static str,
}

const MENDS: &[Mend] = &[
    Mend {
        module: "checks",
        sign: "./sight",
        fault: "it takes a part of a value, a stale toast, covered or transparent text, and absence on a broken page",
    },
    Mend {
        module: "dialogs",
        sign: "answerNext",
        fault: "once a step has answered one browser dialog, it dismisses every later one in silence",
    },
    Mend {
        module: "evidence",
        sign: "dialogGuard",
        fault: "a browser dialog that no step expects does not fail the test",
    },
    Mend {
        module: "nav",
        sign: "url-parts",
        fault: "it takes a part of an address, such as /login?next=/home for /home, or /orders/12 for /orders/1",
    },
    Mend { module: "waits", sign: "./sight", fault: "it keeps no watch on what appears after an action" },
];

impl Mend {
    fn is_lacking_in(&self, text: &str) -> bool {
        let ours = foundation::FILES.iter().find(|(name, _)| name.strip_suffix(".ts") == Some(self.module));
        !text.contains(self.sign) && ours.is_some_and(|(_, ours)| ours.contains(self.sign))
    }
}

/// What is loose in this version of a foundation file, if anything is.
pub fn fault_of(file: &str, text: &str) -> Option<&'static str> {
    let module = path::file_name(file).strip_suffix(".ts").filter(|_| path::parent(file).ends_with("foundation"))?;
    MENDS.iter().find(|mend| mend.module == module && mend.is_lacking_in(text)).map(|mend| mend.fault)
}

/// One for the whole foundation. A file that is missing will be written anew.
pub fn warning(project: &Project) -> Option<Diagnostic> {
    let folder = &project.config.settings.paths.modules_dir;
    let is_loose = |mend: &&Mend| {
        let file = project.source(&foundation::path(folder, mend.module)).ok().flatten();
        file.is_some_and(|file| mend.is_lacking_in(&file.text))
    };
    let names: Vec<String> = MENDS.iter().filter(is_loose).map(|mend| format!("{}.ts", mend.module)).collect();
    let message = format!("the foundation has loose checks from an older release, in {}", names.join(", "));
    let help = "a broken app may pass; run `npx artk-autogen upgrade`, which replaces the files that you have not \
                edited, and says what is loose in the others";
    let found = Diagnostic::warning(code::OLD_FOUNDATION, message).help(help);
    Some(found.in_file(path::join(folder, &format!("foundation/{}", names.first()?))))
}
