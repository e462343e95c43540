//! Whether the locators of a code file were confirmed on a live page.

use crate::host::Session;
use crate::source::{Diagnostic, SourceFile, code};
use crate::workflow::project::Project;

pub(super) fn check(file: &SourceFile, _: &Project, _: &Session) -> Result<(), Diagnostic> {
    Err(Diagnostic::error(code::ADO_NOT_GROUNDED, "nothing shows that this file was grounded").in_file(&file.path))
}
