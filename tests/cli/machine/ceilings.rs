//! A `ulimit`, a small disk, and a temporary folder that runs nothing.

use super::*;

const DEEP: &str = "#include <stdio.h>
int down(int n) { volatile char pad[64]; pad[0] = 0; return n ? down(n - 1) + pad[0] : 0; }
int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b + down(500000)); }";
/// Without all of its threads it prints a wrong sum, and ends well.
const THREADS: &str = "#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
void *wait(void *none) { usleep(100000); return none; }
int main(void) {
    int a, b; pthread_t thread; pthread_attr_t small;
    pthread_attr_init(&small); pthread_attr_setstacksize(&small, 1 << 18);
    scanf(\"%d %d\", &a, &b);
    for (int i = 0; i < 64; i++) a += pthread_create(&thread, &small, wait, 0) != 0;
    printf(\"%d\\n\", a + b);
}";
const WHOLE_LIBRARY: &str = "#include <bits/stdc++.h>
int main() { int a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }";
const LARGE_TABLE: &str = "#include <stdio.h>
int t[1000000] = {1};
int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b + t[a + 1]); }";
const WRONG_SUM: &str = "#include <stdio.h>\nint main(void) { puts(\"0\"); }";

fn run_under(place: &Place, ulimit: &str, arguments: &str) -> Outcome {
    Outcome::of(&mut after(place, &format!("ulimit {ulimit}"), arguments))
}

#[test]
fn a_failure_under_a_hard_limit_gets_no_mark_and_names_the_limit() {
    if !installed(&["bash", "gcc", "g++"]) {
        return;
    }
    for (ulimit, name, source) in [
        ("-s 8192", "a.c", DEEP),
        ("-v 200000", "a.cpp", WHOLE_LIBRARY),
        ("-f 1000", "a.cpp", WHOLE_LIBRARY),
    ] {
        let place = Place::new();
        place.sum_problem().write(name, source);
        let named = format!("`ulimit {}`", &ulimit[..2]);
        for level in LEVELS {
            let arguments = format!("run p {name} --json - --isolation {level}");
            let result = run_under(&place, ulimit, &arguments).exits(3).result();
            assert_our_failure(&result);
            assert_mentions(&result, &named);
        }
        run_under(&place, ulimit, "doctor").exits(0).says(&named);
        assert_verdict(&place.grade(name), "AC");
    }
}

#[test]
fn a_soft_limit_is_lifted() {
    if !installed(&["bash", "gcc", "g++"]) {
        return;
    }
    let place = Place::new();
    place
        .sum_problem()
        .write("a.c", DEEP)
        .write("a.cpp", WHOLE_LIBRARY);
    run_under(&place, "-S -s 8192", "run p a.c").exits(0);
    run_under(&place, "-S -v 200000", "run p a.cpp").exits(0);
}

#[test]
fn a_wrong_answer_that_no_limit_explains_stands() {
    if !installed(&["bash", "gcc"]) {
        return;
    }
    let place = Place::new();
    place.sum_problem().write("a.c", WRONG_SUM);
    assert_verdict(&place.grade("a.c"), "WA");
    for ulimit in ["-s 8192", "-v 200000", "-f 1000", "-n 200"] {
        let result = run_under(&place, ulimit, "run p a.c --json -").result();
        assert_eq!(result["verdict"], "WA", "{ulimit}: {result:#}");
    }
}

/// The kernel counts all of a user's tasks, so this needs a user who has no others.
fn as_user_without_processes(user: u32) -> Option<Place> {
    if !has_root_to("become a user with no processes") || !installed(&["bash", "gcc"]) {
        return None;
    }
    let mut place = Place::as_ordinary_user();
    place.user = Some(user);
    place.sum_problem();
    Some(place)
}

#[test]
fn too_few_threads_excuse_only_a_program_that_starts_some() {
    let Some(place) = as_user_without_processes(23457) else {
        return;
    };
    place
        .write("threads.c", THREADS)
        .write("wrong.c", WRONG_SUM);
    for level in LEVELS {
        let grade = |name| {
            let arguments = format!("run p {name} --jobs 1 --json - --isolation {level}");
            run_under(&place, "-u 40", &arguments).result()
        };
        let result = grade("threads.c");
        assert_our_failure(&result);
        assert_mentions(&result, "`ulimit -u`");
        assert_verdict(&grade("wrong.c"), "WA");
    }
    assert_verdict(&place.grade("threads.c"), "AC");
}

#[test]
fn with_no_thread_to_be_had_a_command_says_so() {
    let Some(place) = as_user_without_processes(23458) else {
        return;
    };
    place.write("hand-ins/student-01.c", WRONG_SUM);
    for tasks in 1..=4 {
        let ulimit = format!("-u {tasks}");
        for arguments in [
            "run p hand-ins/student-01.c",
            "class p hand-ins --out out --isolation none",
        ] {
            run_under(&place, &ulimit, arguments)
                .exits(3)
                .never_says("panicked");
        }
    }
}

#[test]
fn a_compiler_that_runs_out_of_disk_gives_no_mark_and_is_not_cached() {
    if !can_mount() || !installed(&["gcc"]) {
        return;
    }
    let place = Place::new();
    place.sum_problem().write("a.c", LARGE_TABLE);
    let arguments = "run p a.c --isolation partial --json -";
    let result = Outcome::of(&mut with_mount(&place, "size=3m", "true", arguments)).result();
    assert_our_failure(&result);
    assert_mentions(&result, "TMPDIR");
    assert_verdict(&place.grade("a.c --isolation partial"), "AC");
}

#[test]
fn another_folder_is_used_where_tmpdir_runs_no_programs() {
    if !can_mount() || !installed(&["gcc"]) {
        return;
    }
    let place = Place::new();
    place.sum_problem().write("a.c", DEEP);
    for level in LEVELS {
        let arguments = format!("run p a.c --isolation {level}");
        Outcome::of(&mut with_mount(&place, "noexec", "true", &arguments)).exits(0);
    }
}

#[test]
fn a_checkers_reply_is_no_crash_under_a_limit_on_addresses() {
    if !installed(&["bash"]) {
        return;
    }
    let place = Place::new();
    let settings = "[compare]\nchecker = 'check.sh'\nprotocol = 'kattis'";
    place
        .echo_problem()
        .write("p/problem.toml", settings)
        .write("p/check.sh", script("cmp -s $2 - && exit 42; exit 43"));
    run_under(&place, "-v 7000000", "run p right.sh").exits(0);
    run_under(&place, "-v 7000000", "run p wrong.sh").exits(1);
}
