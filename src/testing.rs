//! What the crate's tests share.

use std::path::Path;

/// Fails if a generated file differs from `text`. With `ARTK_UPDATE=1` it rewrites the file.
pub fn assert_file_is_current(path: &str, text: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("ARTK_UPDATE").is_some() {
        crate::host::fs::write(&file, text).unwrap();
    }
    let stored = std::fs::read_to_string(&file).unwrap_or_default();
    let diff = crate::source::unified_diff(path, &stored, text);
    assert!(stored == text, "{path} is stale; run `ARTK_UPDATE=1 cargo test`\n{diff}");
}
