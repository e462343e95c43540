//! The time of day, for reports. Nothing that is committed holds it.

use std::time::{SystemTime, UNIX_EPOCH};

/// In UTC, as ISO 8601 with milliseconds.
pub fn now() -> String {
    humantime::format_rfc3339_millis(SystemTime::now().max(UNIX_EPOCH)).to_string()
}
