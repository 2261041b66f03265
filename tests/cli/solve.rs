//! The built-in solver as a filter.

use crate::support::*;

#[test]
fn the_solver_reads_a_maze_with_any_white_space() {
    let maze = "2 3\r\n1\t1\t0\r\n\r\n0 1 1";
    let outcome = Place::new().run_with_input("solve 2178", maze).exits(0);
    assert_eq!(outcome.stdout, "4\n");
}

#[test]
fn the_solver_never_answers_a_broken_maze() {
    let outcome = Place::new()
        .run_with_input("solve 2178", "2 2\n1x\n11\n")
        .exits(2)
        .says("line 2, column 2");
    assert_eq!(outcome.stdout, "");
}
