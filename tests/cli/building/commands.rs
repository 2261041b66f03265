//! Programs that are started by a course's own command, or by their `#!` line.

use crate::support::*;

fn sum_place(settings: &str) -> Place {
    let place = Place::new();
    place.sum_problem().write("gradekit.toml", settings);
    place
}

#[test]
fn a_crash_under_a_filter_is_the_students() {
    let place = sum_place("[language.c]\nrun = ['sh', '-c', '{binary} | grep .']");
    assert_verdict(&place.grade_source("a.c", c_main("abort();")), "RE");
}

#[test]
fn a_crash_under_a_driver_is_the_students() {
    if !installed(&["python3"]) {
        return;
    }
    let driver = "import runpy, sys; print(runpy.run_path(sys.argv[1])['add'](1, 2))";
    let place = sum_place(&format!(
        "[language.python]\nrun = ['python3', '-c', \"{driver}\", '{{entry}}']"
    ));
    let result = place.grade_source("a.py", "def add(a, b): return a / 0");
    assert_verdict(&result, "RE");
}

#[test]
fn a_run_command_that_never_reaches_the_program_costs_no_marks() {
    let place = sum_place("[language.c]\nrun = ['sh', '-c', 'no-such-tool {binary}']");
    let result = place.grade_source("a.c", c_main(""));
    assert_our_failure(&result);
    assert_mentions(&result, "no-such-tool");
}

#[test]
fn the_key_static_decides_how_a_program_is_linked() {
    let source = "#include <stdio.h>\n#include <sys/auxv.h>\n\
                  int main(void) { puts(getauxval(AT_BASE) ? \"dynamic\" : \"static\"); }";
    for (settings, linking) in [("", "static"), ("[language.c]\nstatic = false", "dynamic")] {
        let place = Place::new();
        place
            .case("1", "", linking)
            .write("gradekit.toml", settings);
        assert_verdict(&place.grade_source("a.c", source), "AC");
    }
}

#[test]
fn a_script_from_windows_runs() {
    for first_line in ["#!/bin/sh", "#!/usr/bin/env sh"] {
        let script = format!("{first_line}\r\nread a b\r\necho $((a + b))\r\n");
        assert_verdict(&sum_place("").grade_source("sum", script), "AC");
    }
}

#[test]
fn a_missing_interpreter_is_named_and_costs_no_marks() {
    for interpreter in ["/opt/no-such-shell", "/usr/bin/env no-such-shell"] {
        let result = sum_place("").grade_source("sum", format!("#!{interpreter}\n"));
        assert_our_failure(&result);
        assert_mentions(&result, "no-such-shell`, which was not found");
    }
}

#[test]
fn an_interpreter_without_its_path_is_named() {
    let result = sum_place("").grade_source("sum", "#!sh\n");
    assert_our_failure(&result);
    assert_mentions(&result, "names `sh`");
}
