//! Other tools that run a solution on a folder of cases.

use std::fs;

use crate::bench::{Bench, solution};
use crate::table::{ratio, row};

/// Each peer that is installed, against gradekit on the same 200 mazes.
pub fn peers(bench: &Bench) {
    bench.mazes("200", 200, "out");
    // BAPCtools and problemtools each know the format by only one of its names.
    write_kattis_package(bench, "final", "2025-09", 1);
    write_kattis_package(bench, "draft", "2023-07-draft", 2);

    let jobs = bench.cores;
    compare_with(
        bench,
        "oj test",
        &format!("-j {jobs} -t 1 --mle 192 -d 200 -c ./solution"),
    );
    compare_with(bench, "bt run", &format!("-B -j{jobs} --problem final"));
    compare_with(
        bench,
        "verifyproblem",
        &format!("draft -p submissions -j {jobs}"),
    );
}

fn write_kattis_package(bench: &Bench, folder: &str, version: &str, last_uuid_digit: u8) {
    bench.mazes(&format!("{folder}/data/secret"), 200, "ans");
    bench.mazes(&format!("{folder}/data/sample"), 1, "ans");
    let metadata = format!(
        "problem_format_version: {version}\n\
         name: {{en: Maze}}\n\
         uuid: 5f0c2178-0000-4000-8000-00000000000{last_uuid_digit}\n\
         limits: {{time_limit: 1}}"
    );
    bench.write(&format!("{folder}/problem.yaml"), metadata);
    bench.write(
        &format!("{folder}/statement/problem.en.tex"),
        "\\problemname{Maze}",
    );
    let source = fs::read(solution("accepted/bfs.cpp")).unwrap();
    bench.write(&format!("{folder}/submissions/accepted/bfs.cpp"), source);
}

fn compare_with(bench: &Bench, peer: &str, arguments: &str) {
    let program = peer.split(' ').next().unwrap();
    let measured = if which::which(program).is_ok() {
        let run = "./gradekit run 200 solution --no-cache --isolation required";
        let [theirs, ours] = bench.race(5, "", [&format!("{peer} {arguments}"), run]);
        ratio(theirs, ours)
    } else {
        "not installed".to_owned()
    };
    row(
        &format!("`{peer}` on 200 mazes, against gradekit"),
        &measured,
    );
}
