//! The time of day, for reports. Nothing that is committed holds it.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// In UTC, as ISO 8601 with milliseconds.
pub fn now() -> String {
    timestamp(SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default())
}

fn timestamp(since_1970: Duration) -> String {
    let seconds = since_1970.as_secs();
    let (mut year, mut month, mut day) = (1970, 1, seconds / 86_400 + 1);
    while day > days_in(year, month) {
        day -= days_in(year, month);
        (year, month) = if month == 12 { (year + 1, 1) } else { (year, month + 1) };
    }
    let (hour, minute, second) = (seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{:03}Z", since_1970.subsec_millis())
}

fn days_in(year: u32, month: u32) -> u64 {
    match month {
        2 => 28 + u64::from(year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400))),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leap_days_are_counted() {
        assert_eq!(timestamp(Duration::ZERO), "1970-01-01T00:00:00.000Z");
        assert_eq!(timestamp(Duration::from_millis(1_709_251_199_007)), "2024-02-29T23:59:59.007Z");
    }
}
