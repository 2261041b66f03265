//! What a class costs when much of it fails.

use std::fs;

use crate::bench::{Bench, solution};
use crate::class::{compile, write_class_of_executables};
use crate::table::{ratio, row};

const CASES: usize = 40;
const LINES: usize = 20;
const NUMBERS_IN_A_LINE: usize = 200;

/// Prints other numbers on every run, so that no two students have a failure in common.
const PRINTS_NOISE: &str = r#"
    #include <stdio.h>
    #include <time.h>
    int main() {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        for (int i = 1; i <= 20 * 200; i++)
            printf("%ld%c", now.tv_nsec * i % 1000003, i % 200 ? ' ' : '\n');
    }"#;

/// The memory and the files of a class that fails every case, on long lines.
pub fn long_lines(bench: &Bench) {
    for case in 0..CASES {
        let line = format!("{} ", 100_000 + case).repeat(NUMBERS_IN_A_LINE);
        bench.write(&format!("long/{case}.in"), format!("{case}\n"));
        let answer = format!("{}\n", line.trim_end()).repeat(LINES);
        bench.write(&format!("long/{case}.out"), answer);
    }
    bench.write("noise.c", PRINTS_NOISE);
    let program = compile(bench, "noise.c");
    let megabytes = |name: &str| {
        let file = bench.path(&format!("graded-long/{name}"));
        fs::metadata(file).unwrap().len() as f64 / (1024.0 * 1024.0)
    };
    for (students, written) in [(1500, "1,500"), (15_000, "15,000")] {
        write_class_of_executables(bench, students, std::slice::from_ref(&program));
        let peak = bench.peak(&format!(
            "./gradekit class long class-{students} --out graded-long"
        ));
        row(
            &format!(
                "{written} students who fail 40 cases with long lines: memory, `results.json`, `index.html`"
            ),
            &format!(
                "{peak}, {:.0} MB, {:.0} MB",
                megabytes("results.json"),
                megabytes("index.html")
            ),
        );
        bench.shell(&format!("rm -r graded-long class-{students}"));
    }
}

/// A language's solution, and the edits that each make it wrong in one way.
struct Solution {
    file: &'static str,
    opening: &'static str,
    bugs: &'static [(&'static str, &'static str)],
}

const SOLUTIONS: [Solution; 3] = [
    Solution {
        file: "bfs.cpp",
        opening: "#include <bits/stdc++.h>\n// ",
        bugs: &[
            ("emplace(0, 0, 1)", "emplace(0, 0, 0)"),
            ("{-1, 1}", "{1}"),
            ("r >= n", "r > n"),
            ("c < 0", "c <= 0 && r > 0 || c < 0"),
            ("r == n - 1 && c == m - 1", "r == m - 1 && c == n - 1"),
        ],
    },
    Solution {
        file: "Main.java",
        opening: "// ",
        bugs: &[
            ("{0, 0, 1}", "{0, 0, 0}"),
            ("step = -1", "step = 1"),
            ("r >= n", "r > n"),
            ("queue.poll()", "queue.pollLast()"),
            ("println(at[2])", "println((byte) at[2])"),
        ],
    },
    Solution {
        file: "bfs.py",
        opening: "# ",
        bugs: &[
            ("cells[-1][-1]", "cells[-1][-1] - 1"),
            ("(row - 1, column), ", ""),
            ("0 <= c < m", "0 <= c <= m"),
            ("popleft()", "pop()"),
            ("0 <= r < n", "-n <= r < n"),
        ],
    },
];
const STUDENTS: usize = 60;

/// What `--explain` adds to a class in C++, Java and Python of which every second student is wrong.
pub fn explain(bench: &Bench) {
    for student in 0..STUDENTS {
        let Solution {
            file,
            opening,
            bugs,
        } = SOLUTIONS[student % SOLUTIONS.len()];
        let mut source = fs::read_to_string(solution(&format!("accepted/{file}"))).unwrap();
        if student % 2 == 1 {
            let (right, wrong) = bugs[student / 6 % bugs.len()];
            assert!(source.contains(right), "{file} lacks {right}");
            source = source.replace(right, wrong);
        }
        let path = format!("half-wrong/student-{student:02}/{file}");
        bench.write(&path, format!("{opening}{student}\n{source}"));
    }
    let class = |name: &str, flags: &str| {
        format!(
            "sh -c 'rm -rf cache {name} && exec ./gradekit class 2178 half-wrong --out {name} {flags}'"
        )
    };
    let [plain, searched, explained] = bench.race(
        1,
        "",
        [
            &class("plain", ""),
            &class("searched", "--explain --no-diagnosis"),
            &class("explained", "--explain"),
        ],
    );
    let results = fs::read(bench.path("explained/results.json")).unwrap();
    let results: serde_json::Value = serde_json::from_slice(&results).unwrap();
    let results = results["results"].as_array().unwrap();
    let wrong = results.iter().filter(|it| it["verdict"] != "AC").count();
    let with_input = results
        .iter()
        .filter(|it| it["counterexample"].is_object())
        .count();
    row(
        "`class --explain` on 60 programs in C++, Java and Python, half of them wrong, against `class`",
        &format!(
            "{}, or {} with `--no-diagnosis`; {with_input} of {wrong} explained",
            ratio(explained, plain),
            ratio(searched, plain)
        ),
    );
}
