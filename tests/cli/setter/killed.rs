//! `regen` and `gen` are all or nothing, at whatever moment they are killed.

use std::process::Command;

use crate::support::*;

/// Kills its process before the call that `KILL_AT` counts to, among those that open, rename or
/// remove one of the files of a change.
const KILLER: &str = r#"
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static void count(const char *path) {
    static int calls;
    const char *at = getenv("KILL_AT");
    if (at && strstr(path, "/.gradekit-") && ++calls == atoi(at)) raise(SIGKILL);
}

int open64(const char *path, int flags, int mode) {
    count(path);
    return ((int (*)(const char *, int, ...))dlsym(RTLD_NEXT, "open64"))(path, flags, mode);
}

int rename(const char *from, const char *to) {
    count(from);
    return ((int (*)(const char *, const char *))dlsym(RTLD_NEXT, "rename"))(from, to);
}

int unlink(const char *path) {
    count(path);
    return ((int (*)(const char *))dlsym(RTLD_NEXT, "unlink"))(path);
}
"#;

/// Far more calls than these small changes make.
const MOST_CALLS: usize = 40;

/// Kills `command` at each moment in turn, and checks what the next command leaves of `p`.
fn assert_all_or_nothing(place: &Place, command: &str) {
    place.write("killer.c", KILLER);
    let mut compiler = Command::new("cc");
    compiler.args([
        "-shared",
        "-fPIC",
        "-w",
        "-o",
        "killer.so",
        "killer.c",
        "-ldl",
    ]);
    Outcome::of(compiler.current_dir(place.path(""))).exits(0);

    let old = place.snapshot("p");
    place.run(command).exits(0);
    let new = place.snapshot("p");
    let mut fates = Vec::new();
    for moment in 1..MOST_CALLS {
        place.remove("p");
        for (name, content) in &old {
            place.write(&format!("p/{name}"), content);
        }
        let mut killed = place.command(command);
        killed.env("LD_PRELOAD", place.path("killer.so"));
        if Outcome::of(killed.env("KILL_AT", moment.to_string())).code == Some(0) {
            break;
        }
        place.run("list p").exits(0);
        let left = place.snapshot("p");
        assert!(left == old || left == new, "killed at {moment}: {left:?}");
        fates.push(if left == old { "undone" } else { "finished" });
    }
    fates.dedup();
    assert_eq!(fates, ["undone", "finished"]);
}

#[test]
fn a_killed_regen_leaves_the_old_answers_or_the_new() {
    if !installed(&["cc"]) {
        return;
    }
    let place = Place::new();
    place.echo_problem().write("new.sh", script("echo new"));
    assert_all_or_nothing(&place, "regen p --with new.sh");
}

#[test]
fn a_killed_gen_leaves_the_old_cases_or_the_new() {
    if !installed(&["cc"]) {
        return;
    }
    let settings =
        "reference = 'r.sh'\n[[generate]]\nname = 'old/g'\ngenerator = 'g.sh'\ncount = 1";
    let place = Place::new();
    place.write_all(&[
        ("p/problem.toml", settings),
        ("p/r.sh", &script("cat")),
        ("p/g.sh", &script("echo $1")),
    ]);
    place.run("gen p").exits(0);
    place.edit("p/problem.toml", "old/g", "new/deep/g");
    assert_all_or_nothing(&place, "gen p");
}
