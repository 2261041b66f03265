//! How small the inputs are that `stress` finds from a format. Each problem is a format and a C
//! program in `tests/fixtures/shrinking`, which is right or wrong by its `HAS_BUG`.

use crate::support::*;

/// A place with the problem as `p`, and its wrong program as `wrong.c`, which passes the sample.
fn problem(name: &str, sample: &str, answer: &str) -> Place {
    let fixture = |ending| read_repository(&format!("tests/fixtures/shrinking/{name}.{ending}"));
    let source = fixture("c");
    let place = Place::new();
    place.case("sample/1", sample, answer);
    place.write("p/input.format", fixture("format"));
    place.write("p/problem.toml", "reference = \"right.c\"\n");
    place.write("p/right.c", format!("#define HAS_BUG 0\n{source}"));
    place.write("wrong.c", format!("#define HAS_BUG 1\n{source}"));
    place
}

/// `smallest` is a failing input with the fewest bytes.
#[track_caller]
fn assert_within_twice(place: &Place, smallest: &str) {
    for seed in [1, 2] {
        let arguments = format!("stress p wrong.c --seed {seed} --budget 120s --json -");
        let result = place.run(&arguments).exits(1).result();
        let found = result["counterexample"]["input"].as_str().unwrap();
        let sizes = smallest.len()..=2 * smallest.len();
        assert!(sizes.contains(&found.len()), "seed {seed} found\n{found}");
    }
}

#[test]
fn a_list_comes_within_twice_the_smallest() {
    // Among three elements, taking the next larger one never blocks two others.
    assert_within_twice(&problem("list", "2\n1 2\n", "2\n"), "4\n1 4 2 3\n");
}

#[test]
fn strings_come_within_twice_the_smallest() {
    // A match must start within a failed one of at least two letters.
    assert_within_twice(&problem("string", "ab\nb\n", "yes\n"), "aaab\naab\n");
}

#[test]
fn a_maze_comes_within_twice_the_smallest() {
    let place = problem("maze", "2 2\n11\n01\n", "3\n");
    place.edit("p/problem.toml", "\n", "\nvalidator = \"right.c\"\n");
    // The true path must turn back to the left, which takes five rows.
    assert_within_twice(&place, "5 2\n11\n01\n11\n10\n11\n");
}

#[test]
fn a_tree_comes_within_twice_the_smallest() {
    // Two branches of two edges each must meet below the root.
    let smallest = "6\n1 2\n2 3\n3 4\n2 5\n5 6\n";
    assert_within_twice(&problem("tree", "2\n1 2\n", "1\n"), smallest);
}

#[test]
fn a_connected_weighted_graph_comes_within_twice_the_smallest() {
    // A vertex must have two paths to it.
    let smallest = "3 3\n1 2 1\n2 3 1\n1 3 3\n";
    assert_within_twice(&problem("graph", "2 1\n1 2 5\n", "5\n"), smallest);
}

#[test]
fn several_tests_come_within_twice_the_smallest() {
    let place = problem("several-tests", "1\n2\n4 4\n", "1\n");
    assert_within_twice(&place, "2\n1\n1\n1\n1\n");
}
