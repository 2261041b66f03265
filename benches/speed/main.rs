//! `cargo bench [-- NAME…]` prints the table of docs/performance.md.

mod bench;

use std::fs;

use bench::{Bench, ratio, repository, row};

type Part = fn(&Bench);

const PARTS: [(&str, Part); 9] = [
    ("start", start),
    ("peers", peers),
    ("builtin", builtin),
    ("cases", many_cases),
    ("output", large_output),
    ("compile", mixed_class),
    ("class", large_class),
    ("stress", stress),
    ("overshoot", overshoot),
];

fn main() {
    let chosen = Vec::from_iter(
        std::env::args()
            .skip(1)
            .filter(|argument| !argument.starts_with('-')),
    );
    let bench = Bench::new();
    println!("| work | measured | target |\n|---|---|---|");
    PARTS
        .iter()
        .filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|own| own == name))
        .for_each(|(_, part)| part(&bench));
}

fn start(bench: &Bench) {
    bench.mazes("2000", 2000, "out");
    let at = |flags: &str| format!("./gradekit run 2000 solution --no-cache {flags}");
    let bare = |jobs: usize| format!("./baselines bare ./solution 2000 2000 {jobs}");
    let commands = [
        bare(bench.cores),
        at("--isolation required"),
        at("--isolation partial"),
        at("--isolation none"),
        at("-j 1"),
        bare(1),
    ];
    let [bare, full, partial, none, one_job, bare_one] =
        bench.race(9, "", commands.each_ref().map(String::as_str));
    row(
        "a static C++ solution on 2,000 mazes at `full`, against its bare start",
        ratio(full, bare),
        "1.5×",
    );
    row("the same at `partial`", ratio(partial, bare), "");
    row("the same at `none`", ratio(none, bare), "");
    let linear = |one: f64, all: f64| one / all / bench.cores as f64;
    row(
        "all cores against one job",
        format!(
            "{:.2} of linear (the bare start: {:.2})",
            linear(one_job, full),
            linear(bare_one, bare)
        ),
        "0.9",
    );

    let source = repository("problems/2178/submissions/accepted/bfs.cpp");
    let [from_source, from_binary] = bench.race(
        41,
        "",
        [
            &format!("./gradekit run 2178 {source}"),
            "./gradekit run 2178 solution",
        ],
    );
    row(
        "a source file with the cache warm, beyond its binary",
        format!("{:+.1} ms", (from_source - from_binary) * 1000.0),
        "10 ms",
    );
}

fn peers(bench: &Bench) {
    bench.mazes("200", 200, "out");
    // Each of the two tools knows the format by only one of its names.
    for (number, package, version) in [(1, "final", "2025-09"), (2, "draft", "2023-07-draft")] {
        bench.mazes(&format!("{package}/data/secret"), 200, "ans");
        bench.mazes(&format!("{package}/data/sample"), 1, "ans");
        let uuid = format!("5f0c2178-0000-4000-8000-00000000000{number}");
        let metadata = format!("name: {{en: Maze}}\nuuid: {uuid}\nlimits: {{time_limit: 1}}");
        bench.write(
            &format!("{package}/problem.yaml"),
            format!("problem_format_version: {version}\n{metadata}"),
        );
        bench.write(
            &format!("{package}/statement/problem.en.tex"),
            "\\problemname{Maze}",
        );
        let solution = fs::read(repository("problems/2178/submissions/accepted/bfs.cpp")).unwrap();
        bench.write(&format!("{package}/submissions/accepted/bfs.cpp"), solution);
    }
    let jobs = bench.cores;
    for (peer, command) in [
        (
            "oj test",
            format!("oj test -j {jobs} -t 1 --mle 192 -d 200 -c ./solution"),
        ),
        ("bt run", format!("bt run -B -j{jobs} --problem final")),
        (
            "verifyproblem",
            format!("verifyproblem draft -p submissions -j {jobs}"),
        ),
    ] {
        let work = format!("`{peer}` on 200 mazes, against gradekit");
        if which::which(peer.split(' ').next().unwrap()).is_err() {
            row(&work, "not installed".into(), "15×");
            continue;
        }
        let [theirs, ours] = bench.race(
            5,
            "",
            [
                &command,
                "./gradekit run 200 solution --no-cache --isolation required",
            ],
        );
        row(&work, ratio(theirs, ours), "15×");
    }
}

fn builtin(bench: &Bench) {
    let files = walkdir::WalkDir::new(repository("problems/2178"))
        .into_iter()
        .flatten()
        .map(|entry| entry.path().display().to_string());
    let cases =
        Vec::from_iter(files.filter(|path| path.ends_with(".in") || path.ends_with(".out")));
    let cat = format!(
        "cat {}",
        shlex::try_join(cases.iter().map(String::as_str)).unwrap()
    );
    let [ours, cat] = bench.race(201, "", ["./gradekit run 2178", &cat]);
    row(
        "`gradekit run 2178`, against `cat` of its cases",
        ratio(ours, cat),
        "3×",
    );
}

fn many_cases(bench: &Bench) {
    let run = |count: usize| {
        bench.mazes(&count.to_string(), count, "out");
        format!("./gradekit run {count} builtin:2178")
    };
    let [small, middle, large, plain] = bench.race(
        5,
        "",
        [
            &run(1000),
            &run(10_000),
            &run(100_000),
            "./baselines loop 10000 10000",
        ],
    );
    row(
        "10,000 mazes with the built-in solver, against a plain loop in C",
        ratio(middle, plain),
        "2×",
    );
    row("10,000 cases against 1,000", ratio(middle, small), "10×");
    row(
        "100,000 cases against 10,000",
        format!("{}, in {}", ratio(large, middle), bench.peak(&run(100_000))),
        "11×, 200 MB",
    );
}

fn large_output(bench: &Bench) {
    let problem = |megabytes: usize| {
        bench.shell(&format!(
            "mkdir -p big && echo {megabytes} > big/1.in && ./baselines < big/1.in > big/1.out"
        ))
    };
    let run = |mode: &str| {
        format!("./gradekit run big baselines --output-limit 1GB --time-limit 60s --compare {mode}")
    };
    problem(200);
    for mode in ["lines", "tokens", "exact"] {
        let [ours, piped] = bench.race(
            5,
            "",
            [
                &run(mode),
                "sh -c './baselines < big/1.in | cmp - big/1.out'",
            ],
        );
        row(
            &format!("200 MB of output in `{mode}` mode, against a pipe into `cmp`"),
            format!("{}, in {}", ratio(ours, piped), bench.peak(&run(mode))),
            "1.5×, 50 MB",
        );
    }
    problem(500);
    row(
        "comparing two outputs of 500 MB",
        bench.peak(&run("lines")),
        "50 MB",
    );
    bench.shell("rm -r big");
}

/// What a TA's own script does for one student's file.
const USUAL_WAY: &str = r#"
    work=$(mktemp -d -p .)
    case $1 in
        *.cpp) g++ -O2 -static -std=gnu++17 -o $work/a $1; program=$work/a;;
        *.java) javac -encoding UTF-8 -d $work $1; program="java -Xss512m -XX:+UseSerialGC -cp $work Main";;
        *.py) program="python3 $1";;
    esac
    for input in samples/*.in; do $program < $input | cmp - ${input%.in}.out || exit 255; done
    rm -r $work"#;

fn mixed_class(bench: &Bench) {
    bench.shell(&format!(
        "cp -r {} samples",
        repository("problems/2178/sample")
    ));
    bench.write("usual.sh", USUAL_WAY);
    for (index, (file, start)) in [
        ("bfs.cpp", "#include <bits/stdc++.h>\n// "),
        ("Main.java", "// "),
        ("bfs.py", "# "),
    ]
    .iter()
    .cycle()
    .take(60)
    .enumerate()
    {
        let source = fs::read_to_string(repository(&format!(
            "problems/2178/submissions/accepted/{file}"
        )))
        .unwrap();
        bench.write(
            &format!("mixed/student-{index:02}/{file}"),
            format!("{start}{index}\n{source}"),
        );
    }
    let usual = format!(
        "sh -c 'ls mixed/*/* | xargs -P {} -n 1 sh usual.sh'",
        bench.cores
    );
    let class = "./gradekit class samples mixed --out mixed-graded";
    let after_change = |file: &str| format!("sh -c 'echo >> mixed/{file} && exec {class}'");
    let changes = [
        "student-00/bfs.cpp",
        "student-01/Main.java",
        "student-02/bfs.py",
    ]
    .map(after_change);
    let [usual, first, cpp, java, python] = bench.race(
        3,
        "rm -rf cache mixed-graded",
        [&usual, class, &changes[0], &changes[1], &changes[2]],
    );
    assert_eq!(
        fs::read_to_string(bench.path("mixed-graded/gradebook.csv"))
            .unwrap()
            .matches(",AC,")
            .count(),
        60
    );
    row(
        "`xargs -P` on 60 programs in C++, Java and Python, against `class` with a cold cache",
        ratio(usual, first),
        "2.5×",
    );
    let [cpp, java, python] = [cpp, java, python].map(|again| again / first * 100.0);
    row(
        "that class after one file changed, against its first run",
        format!("C++ {cpp:.1}%, Java {java:.1}%, Python {python:.1}%"),
        "5%",
    );
}

fn large_class(bench: &Bench) {
    bench.mazes("50", 50, "out");
    let programs = [
        "accepted/bfs",
        "wrong_answer/never-up",
        "accepted/bfs",
        "wrong_answer/counts-steps",
    ]
    .map(|name| {
        bench.shell(&format!(
            "cc -O2 -o program {}",
            repository(&format!("problems/2178/submissions/{name}.c"))
        ));
        fs::read(bench.path("program")).unwrap()
    });
    // A different ending keeps the programs from being graded as one.
    for (students, student) in [100, 1000]
        .into_iter()
        .flat_map(|students| (0..students).map(move |student| (students, student)))
    {
        bench.write(
            &format!("class-{students}/student-{student}"),
            [&programs[student % 4][..], &student.to_le_bytes()].concat(),
        );
    }
    let class =
        |students: usize| format!("./gradekit class 50 class-{students} --out graded-{students}");
    let [small, large, again] = bench.race(
        3,
        "rm -rf graded-*",
        [&class(100), &class(1000), &class(1000)],
    );
    bench.shell("rm -r graded-*");
    row(
        "1,000 students × 50 cases, against 100 students",
        format!("{}, in {}", ratio(large, small), bench.peak(&class(1000))),
        "10×, 300 MB",
    );
    row(
        "that class again with nothing changed, against its first run",
        format!("{:.1}% ({:.0} ms)", again / large * 100.0, again * 1000.0),
        "2%",
    );
}

fn stress(bench: &Bench) {
    let small_bugs = [
        "never-up",
        "never-left",
        "right-and-down",
        "diagonal-steps",
        "counts-steps",
        "rows-for-columns",
        "wraps-rows",
        "strict-bounds",
        "stack-for-queue",
    ];
    let time = |name| {
        bench.time(&format!(
            "sh -c './gradekit stress 2178 {}/{name}.c; test $? = 1'",
            repository("problems/2178/submissions/wrong_answer")
        ))
    };
    row(
        "`stress` on the wrong solutions in C that fail on a small maze, the slowest",
        format!(
            "{:.1} s",
            small_bugs.map(time).into_iter().fold(0.0, f64::max)
        ),
        "5 s",
    );
}

fn overshoot(bench: &Bench) {
    let worst = |limit: f64| {
        let report: serde_json::Value = serde_json::from_str(&bench.output(&format!(
            "./gradekit run 2178 --memory-limit {limit} --json - -- ./baselines grow"
        )))
        .unwrap();
        assert_eq!(report["results"][0]["verdict"], "MLE");
        let peaks = report["results"][0]["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| case["memory_kib"].as_f64().unwrap() / 1024.0);
        format!(
            "{:.1}% at {limit} MB",
            (peaks.fold(0.0, f64::max) / limit - 1.0) * 100.0
        )
    };
    row(
        "how far a runaway passes the memory limit, the worst of 41 cases",
        [32.0, 192.0].map(worst).join(", "),
        "15%",
    );
}
