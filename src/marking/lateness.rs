//! Whether a hand-in is late, and what that costs. Where that is not known, it costs nothing.

use jiff::tz::TimeZone;
use jiff::{Unit, ZonedDateTime};

use crate::model::results::{LatenessDoubt, Moment, Receipt};
use crate::model::{Deadline, LateRule};
use crate::text;

#[derive(Debug, PartialEq)]
pub enum Lateness {
    OnTime,
    /// `days` counts those begun, where the time is known.
    Late {
        days: Option<u32>,
        reason: String,
    },
    Unknown(LatenessDoubt),
}

/// `extension` is a deadline that staff gave to this student. It outranks all that the LMS says.
pub fn judge(rule: &LateRule, receipt: &Receipt, extension: Option<Deadline>) -> Lateness {
    let due = extension
        .map(Deadline::moment)
        .or(receipt.own_due)
        .or(rule.due.map(Deadline::moment));
    let (Some(time), Some(due)) = (receipt.time, due) else {
        return by_lms_word(rule, receipt, extension);
    };
    let zone = match course_zone(rule) {
        Some(zone) => zone,
        // Two readings of one clock compare alike in any zone, and so do two exact times.
        None if is_exact(time) == is_exact(due) => TimeZone::UTC,
        None => return Lateness::Unknown(LatenessDoubt::NoZone),
    };
    let Some((time, due)) = placed(time, due, &zone) else {
        return Lateness::Unknown(LatenessDoubt::NoTime);
    };
    if time.duration_since(&due) <= rule.grace.unwrap_or_default().0 {
        return Lateness::OnTime;
    }
    if receipt.is_late == Some(false) && extension.is_none() {
        return Lateness::Unknown(LatenessDoubt::OnTimeForLms);
    }
    let Some(days) = days_begun(&due, &time) else {
        return Lateness::Unknown(LatenessDoubt::NoTime);
    };
    let shown = |it: &ZonedDateTime| it.strftime("%Y-%m-%d %H:%M:%S").to_string();
    Lateness::Late {
        days: Some(days),
        reason: format!(
            "{} late (handed in {}, due {})",
            text::count(days as usize, "day"),
            shown(&time),
            shown(&due)
        ),
    }
}

/// The points that late work loses.
pub fn penalty(rule: &LateRule, days: Option<u32>, max_score: f64) -> f64 {
    let mut points = rule.flat.map_or(0.0, |flat| flat.of(max_score));
    if let (Some(per_day), Some(days)) = (rule.per_day, days) {
        points += per_day.of(max_score) * f64::from(days);
    }
    match rule.most {
        Some(most) => points.min(most.of(max_score)),
        None => points,
    }
}

/// "Late" alone serves only a rule that does not ask how late.
fn by_lms_word(rule: &LateRule, receipt: &Receipt, extension: Option<Deadline>) -> Lateness {
    let has_grace = rule.grace.is_some_and(|grace| !grace.0.is_zero());
    let needs_time = rule.per_day.is_some() || has_grace || extension.is_some();
    match receipt.is_late {
        Some(false) => Lateness::OnTime,
        Some(true) if needs_time => Lateness::Unknown(LatenessDoubt::NotHowLate),
        Some(true) => Lateness::Late {
            days: None,
            reason: "late".to_owned(),
        },
        None if receipt.time.is_some() => Lateness::Unknown(LatenessDoubt::NoDeadline),
        None => Lateness::Unknown(LatenessDoubt::NoTime),
    }
}

/// A deadline at +09:00 tells what the course's clocks show. One in UTC may only be converted.
fn course_zone(rule: &LateRule) -> Option<TimeZone> {
    if let Some(zone) = &rule.zone {
        return Some(zone.0.clone());
    }
    let offset = rule.due?.offset.filter(|offset| offset.seconds() != 0)?;
    Some(offset.to_time_zone())
}

fn is_exact(moment: Moment) -> bool {
    matches!(moment, Moment::Exact(_))
}

/// When clocks go back, an hour comes twice. The student gets the better reading of both times.
fn placed(time: Moment, due: Moment, zone: &TimeZone) -> Option<(ZonedDateTime, ZonedDateTime)> {
    let time = match time {
        Moment::Exact(exact) => exact.to_zoned_datetime(zone.clone()),
        Moment::Local(clock) => zone.to_ambiguous_zoned_datetime(clock).earlier().ok()?,
    };
    let due = match due {
        Moment::Exact(exact) => exact.to_zoned_datetime(zone.clone()),
        Moment::Local(clock) => zone.to_ambiguous_zoned_datetime(clock).later().ok()?,
    };
    Some((time, due))
}

/// Days of the calendar, so the one on which summer time begins ends an hour sooner.
fn days_begun(due: &ZonedDateTime, time: &ZonedDateTime) -> Option<u32> {
    let span = due.until((Unit::Day, time)).ok()?;
    let has_rest = !span.days(0).is_zero();
    Some(u32::try_from(span.get_days()).ok()? + u32::from(has_rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule(keys: &str) -> LateRule {
        toml::from_str(keys).unwrap()
    }

    fn handed_in(time: &str) -> Receipt {
        Receipt {
            time: Some(time.parse::<Deadline>().unwrap().moment()),
            ..Receipt::default()
        }
    }

    /// 0 for on time.
    fn days_late(keys: &str, receipt: &Receipt) -> Result<u32, LatenessDoubt> {
        match judge(&rule(keys), receipt, None) {
            Lateness::OnTime => Ok(0),
            Lateness::Late { days, .. } => Ok(days.unwrap_or(1)),
            Lateness::Unknown(doubt) => Err(doubt),
        }
    }

    #[test]
    fn days_count_from_the_deadline_once_the_grace_is_over() {
        let keys = "due = 2026-10-05T23:59:00+09:00\ngrace = '15m'";
        for (time, days) in [
            ("2026-10-05 23:59", 0),
            ("2026-10-06 00:14", 0),
            ("2026-10-06 00:14:01", 1),
            ("2026-10-06 23:59", 1),
            ("2026-10-06 23:59:01", 2),
            ("2026-10-05 08:14 -07:00", 0),
            ("2026-10-05 15:15Z", 1),
        ] {
            assert_eq!(days_late(keys, &handed_in(time)), Ok(days), "{time}");
        }
    }

    #[test]
    fn a_day_ends_at_the_deadlines_time_though_the_clocks_change() {
        for (due, time, days) in [
            // The 29th of March has 23 hours, and the 25th of October 25.
            ("2026-03-28 23:59", "2026-03-29 21:59Z", 1),
            ("2026-03-28 23:59", "2026-03-29 22:30Z", 2),
            ("2026-10-24 23:59", "2026-10-25 22:30Z", 1),
            ("2026-10-24 23:59", "2026-10-25 23:30", 1),
            // 02:45 came twice, and the first was before the second 02:30.
            ("2026-10-25 02:30", "2026-10-25 02:45", 0),
        ] {
            let keys = format!("due = '{due}'\nzone = 'Europe/Berlin'");
            assert_eq!(days_late(&keys, &handed_in(time)), Ok(days), "{time}");
        }
    }

    #[test]
    fn an_unknown_zone_matters_only_between_two_clocks() {
        for (due, time, days) in [
            ("2026-10-05 23:59", "2026-10-06 01:00", Ok(1)),
            ("2026-10-05 23:59Z", "2026-10-06 01:00Z", Ok(1)),
            (
                "2026-10-05 23:59",
                "2026-10-06 01:00Z",
                Err(LatenessDoubt::NoZone),
            ),
            (
                "2026-10-05 23:59Z",
                "2026-10-06 01:00",
                Err(LatenessDoubt::NoZone),
            ),
        ] {
            let keys = format!("due = '{due}'");
            assert_eq!(days_late(&keys, &handed_in(time)), days, "{due} {time}");
        }
    }

    #[test]
    fn the_word_late_serves_only_a_flat_penalty() {
        let late = Receipt {
            is_late: Some(true),
            ..Receipt::default()
        };
        assert_eq!(days_late("flat = 5", &late), Ok(1));
        for keys in ["per_day = 5", "flat = 5\ngrace = '1h'"] {
            assert_eq!(days_late(keys, &late), Err(LatenessDoubt::NotHowLate));
        }
    }

    #[test]
    fn an_extension_in_the_lms_is_never_overruled() {
        let keys = "due = 2026-10-05";
        let mut receipt = handed_in("2026-10-07 12:00");
        receipt.is_late = Some(false);
        assert_eq!(days_late(keys, &receipt), Err(LatenessDoubt::OnTimeForLms));
        receipt.own_due = handed_in("2026-10-08 12:00").time;
        assert_eq!(days_late(keys, &receipt), Ok(0));
    }

    #[test]
    fn a_penalty_is_a_share_of_the_full_score_or_points_up_to_the_most() {
        for (keys, points) in [
            ("per_day = '10%'", 15.0),
            ("per_day = 2", 6.0),
            ("per_day = '30%'\nmost = '50%'", 25.0),
            ("flat = '20%'", 10.0),
        ] {
            assert_eq!(penalty(&rule(keys), Some(3), 50.0), points, "{keys}");
        }
    }
}
