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

/// TypeScript texts as the installed Prettier formats them.
pub fn prettier(texts: &[String], settings: &serde_json::Value) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let files: Vec<_> = (0..texts.len()).map(|index| folder.path().join(format!("{index}.ts"))).collect();
    files.iter().zip(texts).for_each(|(file, text)| std::fs::write(file, text).unwrap());
    std::fs::write(folder.path().join(".prettierrc"), settings.to_string()).unwrap();
    let cli = Path::new(env!("CARGO_MANIFEST_DIR")).join("node_modules/prettier/bin/prettier.cjs");
    let run = std::process::Command::new("node").arg(cli).args(["--write", "."]).current_dir(&folder).output().unwrap();
    assert!(run.status.success(), "Prettier failed; has `npm ci` run?\n{}", String::from_utf8_lossy(&run.stderr));
    files.iter().map(|file| std::fs::read_to_string(file).unwrap()).collect()
}
