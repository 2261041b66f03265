//! Finding a problem by its name in the folders that the user lists.

use crate::support::*;

const LISTS_A: &str = "problem_folders = ['a']\n";
const USER_FILE: &str = if cfg!(target_os = "macos") {
    "home/Library/Application Support/gradekit/config.toml"
} else {
    ".config/gradekit/config.toml"
};

/// The problem `77` in three folders. Its one case is named after the folder.
fn collections() -> Place {
    let place = Place::new();
    for (folder, case) in [("a", "from-a"), ("b", "from-b"), ("home/c", "from-c")] {
        place.write(&format!("{folder}/77/{case}.in"), "1\n");
        place.write(&format!("{folder}/77/{case}.out"), "1\n");
    }
    place
}

#[test]
fn the_variable_comes_before_the_course_and_the_course_before_the_user() {
    let place = collections();
    let home = place.path("home");
    let list = |folders| {
        let home = ("HOME", home.to_str().unwrap());
        place.run_with_variables("list 77", &[home, ("GRADEKIT_PROBLEM_FOLDERS", folders)])
    };
    list("").exits(2).says("there is no problem 77");
    place.write(USER_FILE, "\u{feff}problem_folders = ['~/c']\r\n");
    list("").exits(0).says("from-c");
    place.write("gradekit.toml", LISTS_A);
    list("").exits(0).says("from-a");
    list("gone:b").exits(0).says("from-b");
    place.write("77/here.in", "1\n");
    list("b").exits(0).says("here");
}

#[test]
fn a_course_speaks_for_the_problems_that_it_lists() {
    let place = collections();
    let settings = "problem_folders = ['../a']\npoints = 7\n";
    place.write("course/gradekit.toml", settings);
    place.write("course/week/wrong.sh", script("echo 2"));
    let mut command = place.command("run 77 wrong.sh");
    Outcome::of(command.current_dir(place.path("course/week")))
        .exits(1)
        .says("score 0/7")
        .says("gradekit run 77 wrong.sh");
    place
        .run("list 77 --config course/gradekit.toml")
        .says("from-a");
}

#[test]
fn add_makes_no_folder_that_would_hide_a_listed_problem() {
    let place = collections();
    place.write("gradekit.toml", LISTS_A);
    place.run_with_input("add 77 --answer 5", "5\n").exits(0);
    assert!(!place.path("77").exists());
    assert_eq!(place.snapshot("a/77").len(), 4);
}

#[test]
fn a_name_that_is_nowhere_gets_the_folders_that_were_searched() {
    let place = collections();
    place
        .run_with_variables("list 78", &[("GRADEKIT_PROBLEM_FOLDERS", "a:gone")])
        .exits(2)
        .says("or in a, or in gone (which is no folder)");
}

#[test]
fn a_key_in_the_wrong_file_is_refused() {
    let place = collections();
    let home = place.path("home");
    let run = |command| place.run_with_variables(command, &[("HOME", home.to_str().unwrap())]);
    place.write(USER_FILE, "points = 5\n");
    run("list 77").exits(2).says("takes only `problem_folders`");
    // A path needs no list.
    run("list a/77").exits(0);
    place.write("a/77/problem.toml", LISTS_A);
    run("list a/77").exits(2).says("move this to gradekit.toml");
}
