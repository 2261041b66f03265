//! Finding a toolchain, and what happens when there is none that works.

use regex_lite::Regex;

use super::{stamped_place, write_stamping_compiler};
use crate::support::*;

#[test]
fn a_missing_toolchain_costs_no_marks() {
    let place = stamped_place();
    place.write("a.java", "class A {}");
    let outcome = place
        .run_with_variables("run p a.java --json -", &[("PATH", "/nowhere")])
        .exits(3)
        .says("`javac`")
        .says("install a JDK");
    assert_our_failure(&outcome.result());
}

#[test]
fn a_broken_compiler_costs_no_marks() {
    let place = stamped_place();
    write_stamping_compiler(&place, "-lno-such-library");
    let outcome = place
        .run("run p a.c --json -")
        .exits(3)
        .says("cannot compile even a trivial program");
    assert_our_failure(&outcome.result());
}

#[test]
fn a_broken_runtime_costs_no_marks() {
    let place = stamped_place();
    let settings = "[language.odd]\nextensions = ['odd']\nrun = ['false']\nprobe = 'x'";
    place.write("gradekit.toml", settings).write("a.odd", "x");
    let outcome = place
        .run("run p a.odd --json -")
        .exits(3)
        .says("cannot run even a trivial program");
    assert_our_failure(&outcome.result());
}

/// Writes a version manager into `home`. Its shim logs each call and starts its `node`, which
/// prints a file of its own installation, and the manager's token if it can read that.
fn write_version_manager(place: &Place) {
    let manager = place.path("home/.manager").display().to_string();
    let log = place.path("log").display().to_string();
    let bin = format!("{manager}/versions/1/bin");
    let shim = format!("echo asked >> {log}; exec {bin}/node \"$@\"");
    let node = format!(
        "case $1 in -p) echo {bin}/node;; --check) ;; *) cat {bin}/../lib/answer;; esac; \
         cat {manager}/token 2> /dev/null; true"
    );
    place
        .write_executable("home/.manager/shims/node", &shim)
        .write_executable("home/.manager/versions/1/bin/node", &node)
        .write("home/.manager/versions/1/lib/answer", "3\n")
        .write("home/.manager/token", "");
}

#[test]
fn a_toolchain_behind_a_shim_in_the_home_folder_is_shown_without_the_rest() {
    if !isolates() {
        return;
    }
    let place = Place::new();
    write_version_manager(&place);
    place.case("1", "\n", "3\n").write("a.js", "x");
    let home = place.path("home").display().to_string();
    let path = format!("{home}/.manager/shims:/usr/bin:/bin");
    let run_at = |level: &str| {
        let arguments = format!("run p a.js --isolation {level}");
        place.run_with_variables(&arguments, &[("HOME", &home), ("PATH", &path)])
    };

    run_at("none").exits(0);
    // A token that can be read spoils the answer.
    place.write("home/.manager/token", "secret\n");
    run_at("none").exits(1);
    run_at("partial").exits(0);
    run_at("auto").exits(0);
    assert_eq!(place.read("log"), "asked\n");
}

#[test]
fn doctor_lists_the_toolchains() {
    let outcome = Place::new()
        .run("doctor")
        .exits(0)
        .says("isolation")
        .says("kotlin");
    let c_with_version = Regex::new(r"(?m)^c +\d+\.\d+").unwrap();
    assert!(
        c_with_version.is_match(&outcome.stdout),
        "{}",
        outcome.stdout
    );
}
