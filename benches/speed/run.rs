//! What `gradekit run` costs: for each case, for many cases, and for large outputs.

use serde_json::Value;

use crate::bench::{Bench, repository, solution};
use crate::table::{ratio, row};

/// What a case costs beyond starting the program, and what a cached compilation costs.
pub fn start(bench: &Bench) {
    isolation_levels(bench);
    warm_cache(bench);
}

fn isolation_levels(bench: &Bench) {
    bench.mazes("2000", 2000, "out");
    let run = "./gradekit run 2000 solution --no-cache";
    let bare_start = "./baselines bare ./solution 2000 2000";
    let [bare, full, partial, none, one_job, bare_one_job] = bench.race(
        9,
        "",
        [
            &format!("{bare_start} {}", bench.cores),
            &format!("{run} --isolation required"),
            &format!("{run} --isolation partial"),
            &format!("{run} --isolation none"),
            &format!("{run} -j 1"),
            &format!("{bare_start} 1"),
        ],
    );
    row(
        "a static C++ solution on 2,000 mazes at `full`, against its bare start",
        &ratio(full, bare),
    );
    row("the same at `partial`", &ratio(partial, bare));
    row("the same at `none`", &ratio(none, bare));

    let cores = bench.cores as f64;
    let scaling = one_job / full / cores;
    let bare_scaling = bare_one_job / bare / cores;
    row(
        "all cores against one job",
        &format!("{scaling:.2} of linear (the bare start: {bare_scaling:.2})"),
    );
}

fn warm_cache(bench: &Bench) {
    let run_source = format!("./gradekit run 2178 {}", solution("accepted/bfs.cpp"));
    let [from_source, from_binary] =
        bench.race(41, "", [&run_source, "./gradekit run 2178 solution"]);
    row(
        "a source file with the cache warm, beyond its binary",
        &format!("{:+.1} ms", (from_source - from_binary) * 1000.0),
    );
}

/// The whole of a small run, with the built-in solver.
pub fn builtin(bench: &Bench) {
    let case_files: Vec<String> = walkdir::WalkDir::new(repository("problems/2178"))
        .into_iter()
        .flatten()
        .map(|entry| entry.path().display().to_string())
        .filter(|path| path.ends_with(".in") || path.ends_with(".out"))
        .collect();
    let quoted = shlex::try_join(case_files.iter().map(String::as_str)).unwrap();
    let [ours, cat] = bench.race(201, "", ["./gradekit run 2178", &format!("cat {quoted}")]);
    row(
        "`gradekit run 2178`, against `cat` of its cases",
        &ratio(ours, cat),
    );
}

/// How time and memory grow with the number of cases.
pub fn many_cases(bench: &Bench) {
    let [run_small, run_middle, run_large] = [1000, 10_000, 100_000].map(|count| {
        bench.mazes(&count.to_string(), count, "out");
        format!("./gradekit run {count} builtin:2178")
    });
    let plain_loop = "./baselines loop 10000 10000";
    let [small, middle, large, plain] =
        bench.race(5, "", [&run_small, &run_middle, &run_large, plain_loop]);
    row(
        "10,000 mazes with the built-in solver, against a plain loop in C",
        &ratio(middle, plain),
    );
    row("10,000 cases against 1,000", &ratio(middle, small));
    row(
        "100,000 cases against 10,000",
        &format!("{}, in {}", ratio(large, middle), bench.peak(&run_large)),
    );
}

/// The time and memory that comparing a huge output takes.
pub fn large_output(bench: &Bench) {
    let run = "./gradekit run big baselines --output-limit 1GB --time-limit 60s";
    let pipe = "sh -c './baselines < big/1.in | cmp - big/1.out'";

    write_big_problem(bench, 200);
    for mode in ["lines", "tokens", "exact"] {
        let command = format!("{run} --compare {mode}");
        let [ours, piped] = bench.race(5, "", [&command, pipe]);
        row(
            &format!("200 MB of output in `{mode}` mode, against a pipe into `cmp`"),
            &format!("{}, in {}", ratio(ours, piped), bench.peak(&command)),
        );
    }

    write_big_problem(bench, 500);
    let peak = bench.peak(&format!("{run} --compare lines"));
    row("comparing two outputs of 500 MB", &peak);
    bench.shell("rm -r big");
}

/// Writes `big`, whose one answer has this size.
fn write_big_problem(bench: &Bench, megabytes: usize) {
    bench.shell(&format!(
        "mkdir -p big && echo {megabytes} > big/1.in && ./baselines < big/1.in > big/1.out"
    ));
}

/// How far a program that keeps growing gets past its memory limit.
pub fn overshoot(bench: &Bench) {
    let measured = [32.0, 192.0].map(|limit| {
        let percent = (highest_peak(bench, limit) / limit - 1.0) * 100.0;
        format!("{percent:.1}% at {limit} MB")
    });
    row(
        "how far a runaway passes the memory limit, the worst of 41 cases",
        &measured.join(", "),
    );
}

/// The most megabytes that a runaway reaches on any case, under a limit in megabytes.
fn highest_peak(bench: &Bench, limit: f64) -> f64 {
    let run = format!("./gradekit run 2178 --memory-limit {limit} --json - -- ./baselines grow");
    let report: Value = serde_json::from_str(&bench.output(&run)).unwrap();
    let result = &report["results"][0];
    assert_eq!(result["verdict"], "MLE");
    let cases = result["cases"].as_array().unwrap();
    cases
        .iter()
        .map(|case| case["memory_kib"].as_f64().unwrap() / 1024.0)
        .fold(0.0, f64::max)
}
