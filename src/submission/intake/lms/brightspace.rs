//! Brightspace: `<user id>-<folder id> - NAME - Oct 5, 2026 926 PM/FILE`, or flat with ` - FILE`.
//!
//! The download holds every attempt. Students often send a forgotten file in an attempt of its
//! own, so a later attempt replaces only the files of the same name.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use jiff::civil::{Date, DateTime};
use regex_lite::{Captures, Regex};

use super::{Claim, Download, DownloadLayout, file_named, pattern, time};
use crate::model::results::Moment;
use crate::submission::intake::file_kind::first_part;

/// The date is in the language of whoever downloads. It has a year, and no word of it is a dash.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?s)^(?<id>\d+)-\d+ - (?<student>[^/]+?) - ",
        r"(?<time>(?<date>(?:[^/ -][^/ ]* )*?[^/ ]*\d{4}[^/ ]*(?: [^/ -][^/ ]*)*?) ",
        r"(?<hour>\d\d?)[:_.h]?(?<minute>\d\d)(?:[ \x{202f}]?(?<half>[AaPp])\.?[Mm]\.?)?)",
        r"(?:/| - )(?<file>.*)$",
    ))
});

/// Dates of digits alone are left out, unless the year comes first: 5-10 is May or October.
const DATE_FORMATS: [&str; 5] = ["%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d"];

pub struct Brightspace;

impl DownloadLayout for Brightspace {
    fn title(&self) -> &'static str {
        "a Brightspace download"
    }

    fn recognises(&self, download: &Download<'_>) -> bool {
        download.names().any(|name| self.is_own_name(name))
    }

    fn claims(&self, download: &Download<'_>) -> Vec<Option<Claim>> {
        let names: Vec<_> = download.names().map(|name| NAME.captures(name)).collect();
        let mut times_by_id: HashMap<&str, HashSet<&str>> = HashMap::new();
        for parts in names.iter().flatten() {
            let times = times_by_id.entry(&parts["id"]).or_default();
            times.insert(&parts["time"]);
        }
        let claim_for = |parts: &Captures<'_>| claim(parts, times_by_id[&parts["id"]].len());
        names.iter().map(|it| it.as_ref().map(claim_for)).collect()
    }

    fn is_own_name(&self, name: &str) -> bool {
        NAME.is_match(name)
    }

    fn is_no_work(&self, name: &str) -> bool {
        name == "index.html"
    }
}

/// `attempts` is how many this student has in the download.
fn claim(parts: &Captures<'_>, attempts: usize) -> Claim {
    let clock = clock_time(parts);
    let mut doubt = None;
    if clock.is_none() && attempts > 1 {
        doubt = Some(format!(
            "the date \"{}\" cannot be read, so the latest attempt is not known; remove the \
             earlier ones, or download in English",
            &parts["time"]
        ));
    }
    Claim {
        student: parts["student"].to_owned(),
        id: Some(parts["id"].to_owned()),
        file: file_named(&parts["file"]),
        attempt: clock.map_or(0, time::as_attempt),
        slot: first_part(&parts["file"]).to_owned(),
        time: clock.map(Moment::Local),
        doubt,
        ..Claim::default()
    }
}

fn clock_time(parts: &Captures<'_>) -> Option<DateTime> {
    let written = parts["date"].replace([',', '.'], "");
    let date = DATE_FORMATS
        .iter()
        .find_map(|format| Date::strptime(format, &written).ok())?;
    let hour: i8 = parts["hour"].parse().ok()?;
    let hour = match parts.name("half").map(|half| half.as_str()) {
        Some("A" | "a") => hour % 12,
        Some(_) => hour % 12 + 12,
        None => hour,
    };
    let minute = parts["minute"].parse().ok()?;
    DateTime::new(date.year(), date.month(), date.day(), hour, minute, 0, 0).ok()
}
