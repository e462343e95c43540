//! How watchers and the editor notice that files have changed, without reading them.

use std::collections::BTreeMap;
use std::time::SystemTime;

use super::Project;

/// Files, each with its size and the time of its last change.
pub type Stamps = BTreeMap<String, (u64, Option<SystemTime>)>;

impl Project {
    /// A file that is not there has no stamp.
    pub fn stamps_of(&self, files: impl Iterator<Item = String>) -> Stamps {
        let stamp =
            |file: String| self.path(&file).metadata().ok().map(|about| (file, (about.len(), about.modified().ok())));
        files.filter_map(stamp).collect()
    }
}
