//! What `gradekit class` costs: with much to compile, and with many students.

use std::fs;

use crate::bench::{Bench, repository, solution};
use crate::table::{ratio, row};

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

const MIXED_STUDENTS: usize = 60;

/// A class in C++, Java and Python: with a cold cache, and again after one file has changed.
pub fn mixed_languages(bench: &Bench) {
    bench.shell(&format!(
        "cp -r {} samples",
        repository("problems/2178/sample")
    ));
    bench.write("usual.sh", USUAL_WAY);
    write_mixed_class(bench);

    let xargs = format!(
        "sh -c 'ls mixed/*/* | xargs -P {} -n 1 sh usual.sh'",
        bench.cores
    );
    let class = "./gradekit class samples mixed --out mixed-graded";
    let after_changing = |file: &str| format!("sh -c 'echo >> mixed/{file} && exec {class}'");
    let [usual, first, cpp, java, python] = bench.race(
        3,
        "rm -rf cache mixed-graded",
        [
            &xargs,
            class,
            &after_changing("student-00/bfs.cpp"),
            &after_changing("student-01/Main.java"),
            &after_changing("student-02/bfs.py"),
        ],
    );
    let gradebook = fs::read_to_string(bench.path("mixed-graded/gradebook.csv")).unwrap();
    assert_eq!(gradebook.matches(",AC,").count(), MIXED_STUDENTS);

    row(
        "`xargs -P` on 60 programs in C++, Java and Python, against `class` with a cold cache",
        &ratio(usual, first),
    );
    let [cpp, java, python] = [cpp, java, python].map(|again| again / first * 100.0);
    row(
        "that class after one file changed, against its first run",
        &format!("C++ {cpp:.1}%, Java {java:.1}%, Python {python:.1}%"),
    );
}

/// Writes `mixed`. Each student's number stands in a comment, so that no two programs are the same.
fn write_mixed_class(bench: &Bench) {
    let languages = [
        ("bfs.cpp", "#include <bits/stdc++.h>\n// "),
        ("Main.java", "// "),
        ("bfs.py", "# "),
    ];
    for student in 0..MIXED_STUDENTS {
        let (file, opening) = languages[student % languages.len()];
        let source = fs::read_to_string(solution(&format!("accepted/{file}"))).unwrap();
        bench.write(
            &format!("mixed/student-{student:02}/{file}"),
            format!("{opening}{student}\n{source}"),
        );
    }
}

/// How time and memory grow with the number of students, and what a run with no change costs.
pub fn many_students(bench: &Bench) {
    bench.mazes("50", 50, "out");
    let sources = [
        "accepted/bfs.c",
        "wrong_answer/never-up.c",
        "accepted/bfs.c",
        "wrong_answer/counts-steps.c",
    ];
    let programs = sources.map(|source| compile(bench, &solution(source)));
    write_class_of_executables(bench, 100, &programs);
    write_class_of_executables(bench, 1000, &programs);

    let small_class = "./gradekit class 50 class-100 --out graded-100";
    let large_class = "./gradekit class 50 class-1000 --out graded-1000";
    let [small, large, again] = bench.race(
        3,
        "rm -rf graded-*",
        [small_class, large_class, large_class],
    );
    bench.shell("rm -r graded-*");
    row(
        "1,000 students × 50 cases, against 100 students",
        &format!("{}, in {}", ratio(large, small), bench.peak(large_class)),
    );
    row(
        "that class again with nothing changed, against its first run",
        &format!("{:.1}% ({:.0} ms)", again / large * 100.0, again * 1000.0),
    );
}

/// What large inputs cost a class whose programs read only the start of them.
pub fn large_inputs(bench: &Bench) {
    for (problem, lines) in [("small-inputs", 1), ("large-inputs", 2_000_000)] {
        for case in 0..5 {
            bench.write(&format!("{problem}/{case}.in"), "1234 5678\n".repeat(lines));
            bench.write(&format!("{problem}/{case}.out"), "1");
        }
    }
    bench.write(
        "first.c",
        "#include <stdio.h>\nint main() { putchar(getchar()); }",
    );
    write_class_of_executables(bench, 200, &[compile(bench, "first.c")]);
    let [small, large] = bench.race(
        3,
        "rm -rf graded-*",
        [
            "./gradekit class small-inputs class-200 --out graded-small",
            "./gradekit class large-inputs class-200 --out graded-large",
        ],
    );
    row(
        "200 students × 5 inputs of 20 MB that they hardly read, against inputs of one line",
        &ratio(large, small),
    );
}

/// The executable of a program in C.
pub fn compile(bench: &Bench, source: &str) -> Vec<u8> {
    bench.shell(&format!("cc -O2 -o program {source}"));
    fs::read(bench.path("program")).unwrap()
}

/// Writes `class-STUDENTS`, whose students hand in the programs by turns.
pub fn write_class_of_executables(bench: &Bench, students: usize, programs: &[Vec<u8>]) {
    for student in 0..students {
        let mut program = programs[student % programs.len()].clone();
        // A different ending keeps the programs from being graded as one.
        program.extend(student.to_le_bytes());
        bench.write(&format!("class-{students}/student-{student}"), program);
    }
}
