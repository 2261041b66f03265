//! The Markdown table that the benchmark prints.

pub fn header() {
    println!("| work | measured |\n|---|---|");
}

pub fn row(work: &str, measured: &str) {
    println!("| {work} | {measured} |");
}

/// Two times in seconds, as in "1.25× (500.0 ms against 400.0 ms)".
pub fn ratio(time: f64, baseline: f64) -> String {
    format!(
        "{:.2}× ({} against {})",
        time / baseline,
        duration(time),
        duration(baseline)
    )
}

fn duration(seconds: f64) -> String {
    if seconds < 1.0 {
        format!("{:.1} ms", seconds * 1000.0)
    } else {
        format!("{seconds:.2} s")
    }
}
