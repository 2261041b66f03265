//! Times as downloads write them.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

/// The time whose digits run from the year to the minute or the second, whatever is between them.
pub fn from_digits(text: &str) -> Option<DateTime> {
    let digits: String = text.chars().filter(char::is_ascii_digit).collect();
    let two = |start: usize| digits.get(start..start + 2)?.parse::<i8>().ok();
    let year = digits.get(..4)?.parse().ok()?;
    let second = two(12).unwrap_or(0);
    DateTime::new(year, two(4)?, two(6)?, two(8)?, two(10)?, second, 0).ok()
}

pub fn in_utc(clock: DateTime) -> Option<Timestamp> {
    Offset::UTC.to_timestamp(clock).ok()
}

/// A [`Claim::attempt`](super::Claim::attempt) that is larger for a later time.
pub fn as_attempt(clock: DateTime) -> u128 {
    let since_the_earliest = clock.duration_since(DateTime::MIN);
    u128::from(since_the_earliest.as_secs().unsigned_abs())
}
