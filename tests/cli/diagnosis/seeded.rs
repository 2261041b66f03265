//! Programs with one seeded bug each, whose first hint must name its line.
//!
//! The task is to print the sum of N numbers, and how many of them are distinct. A comment `BUG`
//! marks the line of the fault. A slow loop has one on its head and one on its body.

use std::collections::HashSet;
use std::fs;

use crate::support::*;

const FOLDER: &str = "tests/fixtures/seeded-bugs";

/// valgrind notices a value that was never set only where it is printed. The hint is at that line,
/// and its text names the faulty one.
const SHOWN_AT_ITS_USE: &str = "no-start.cpp";

fn problem() -> Place {
    let place = Place::new();
    place.write("p/problem.toml", "[limits]\ntime = \"1s\"\n");
    let many = (0..200_000).map(|index| index * 7919 % 200_003 - 100_000);
    for (name, numbers) in [
        ("sample/1", vec![4, 9, 4]),
        ("sample/2", vec![5, 1, 3, 2]),
        ("secret/big", vec![2_000_000_000, 2_000_000_000, 7]),
        ("secret/many", many.collect::<Vec<i64>>()),
    ] {
        let words: Vec<_> = numbers.iter().map(i64::to_string).collect();
        let input = format!("{}\n{}\n", numbers.len(), words.join(" "));
        let distinct = numbers.iter().collect::<HashSet<_>>().len();
        let answer = format!("{} {distinct}\n", numbers.iter().sum::<i64>());
        place.write(&format!("p/{name}.in"), input);
        place.write(&format!("p/{name}.out"), answer);
    }
    place
}

fn assert_each_line_is_named(extension: &str, tools: &[&str]) {
    if !installed(tools) {
        return;
    }
    let place = problem();
    let mut tried = 0;
    let mut misses = Vec::new();
    for entry in fs::read_dir(repository(FOLDER)).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if !name.ends_with(extension) {
            continue;
        }
        tried += 1;
        let source = read_repository(&format!("{FOLDER}/{name}"));
        let result = place.grade_source(&name, &source);
        let hint = &result["hints"][0];
        let line = if name == SHOWN_AT_ITS_USE {
            let (_, origin) = hint["text"]
                .as_str()
                .unwrap()
                .split_once("allocated on line ")
                .unwrap();
            origin.split(',').next().unwrap().parse().ok()
        } else {
            hint["line"].as_u64()
        };
        let named = line.and_then(|line| source.lines().nth(line as usize - 1));
        if !named.is_some_and(|text| text.ends_with("BUG")) || hint["file"] != name {
            misses.push(format!("{name}: {} {hint}", result["verdict"]));
        }
    }
    assert!(tried >= 5, "{tried} programs");
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn in_c() {
    assert_each_line_is_named(".c", &["gcc", "valgrind", "addr2line"]);
}

#[test]
fn in_cpp() {
    assert_each_line_is_named(".cpp", &["g++", "valgrind", "addr2line"]);
}

#[test]
fn in_java() {
    assert_each_line_is_named(".java", &["javac"]);
}

#[test]
fn in_python() {
    assert_each_line_is_named(".py", &["python3"]);
}

#[test]
fn in_javascript() {
    assert_each_line_is_named(".js", &["node"]);
}
