//! Every built-in language, and source files as people really write them.

mod built_in;
mod habits;
mod projects;
mod settings;
mod sources;

use crate::support::*;

// Statements that solve the sum problem.
const JAVA_SUM: &str = "java.util.Scanner in = new java.util.Scanner(System.in); \
                        System.out.println(in.nextInt() + in.nextInt());";
const PYTHON_SUM: &str = "print(sum(map(int, input().split())))";
const C_SUM: &str = "scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", a + b);";

/// A place with `p`, which adds two numbers.
fn sum_place() -> Place {
    let place = Place::new();
    place.sum_problem();
    place
}
