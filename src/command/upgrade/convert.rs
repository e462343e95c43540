//! `upgrade --encoding`: converts the files that people write to UTF-8, from an encoding that they name.

use std::collections::BTreeSet;

use encoding_rs::Encoding;

use crate::command::init::changes::Changes;
use crate::host::{Session, fs};
use crate::source::{Diagnostic, code, encoding};
use crate::workspace::{ENV_FILE, Location, Project, locate};

/// The project as it will be, and the conversions. The configs come first, since they say where the rest is.
pub(super) fn open(name: &str, location: &Location, session: &Session) -> Result<(Project, Changes), Diagnostic> {
    let charset = Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| {
        Diagnostic::error(code::USAGE, format!("there is no encoding `{name}`"))
            .help("use a name that browsers know, such as windows-1252, iso-8859-2, shift_jis, gbk or utf-16le")
    })?;
    let mut project = locate(location, session)?.with_instance(location)?;
    let mut changes = Changes::new(&project.root);
    convert(&project.config_file.clone().unwrap_or_default(), charset, &mut project, &mut changes)?;
    project.load_settings()?;
    convert(&project.journeys_config_file(), charset, &mut project, &mut changes)?;
    let mut project = project.load()?;
    for file in written_by_people(&project)? {
        convert(&file, charset, &mut project, &mut changes).unwrap_or_else(|error| changes.report(error));
    }
    Ok((project, changes))
}

fn written_by_people(project: &Project) -> Result<BTreeSet<String>, Diagnostic> {
    let settings = &project.config.settings;
    let mut files = fs::list_except(&project.root, "", |_| true)?;
    let features_dir = settings.gherkin.cucumber.features_dir.as_str();
    for folder in [features_dir, "features", &settings.paths.test_dir, &settings.paths.journeys_dir] {
        files.extend(project.list(folder)?);
    }
    files.retain(|file| file.ends_with(".feature"));
    files.extend(project.markdown_files(&settings.paths.journeys_dir)?);
    files.extend([ENV_FILE, ".gitignore"].into_iter().filter(|file| project.path(file).is_file()).map(str::to_owned));
    Ok(files.into_iter().collect())
}

/// A file that can be read as it is stays as it is.
fn convert(
    file: &str,
    charset: &'static Encoding,
    project: &mut Project,
    changes: &mut Changes,
) -> Result<(), Diagnostic> {
    let Some(bytes) = project.bytes(file)?.filter(|bytes| encoding::decode(bytes).is_err()) else { return Ok(()) };
    let help = "it was not converted: name the encoding that it has, or save it as UTF-8 in an editor";
    let text = encoding::decode_as(charset, &bytes).map_err(|fault| fault.in_file(file).help(help))?;
    // Converting would garble such a line. With several bytes to a letter, a short one is valid UTF-8 by chance.
    let is_utf8 = |line: &[u8]| !line.is_ascii() && std::str::from_utf8(line).is_ok();
    if let Some(at) = bytes.split(|&byte| byte == b'\n').position(is_utf8).filter(|_| charset.is_single_byte()) {
        let fault = encoding::NotText { line: at as u32 + 1, cause: "is UTF-8, and other lines are not".into() };
        return Err(fault.in_file(file).help("it was not converted: open it as UTF-8, and retype the damaged letters"));
    }
    project.set_unsaved(file, text.clone());
    changes.write(file, text)
}
