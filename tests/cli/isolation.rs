//! Each guard's probe must succeed without isolation, and fail with it. The probes aim only at
//! files, processes and loopback sockets that the test made.

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::path::Path;

use crate::probe::{assert_probe, expect, in_every_setting, isolation_flags, probe};
use crate::support::*;

fn is_unguarded(level: &str) -> bool {
    level == "--isolation none"
}

/// Each order succeeds without isolation, and fails at any other level.
#[track_caller]
fn assert_guarded(place: &Place, level: &str, orders: &[String]) {
    let verdict = if is_unguarded(level) { "AC" } else { "WA" };
    for (order, case) in orders.iter().zip(probe(place, level, orders)) {
        assert_eq!(case["verdict"], verdict, "{order}: {case:#}");
    }
}

/// The order to do something to a file of the place, by its full path.
fn on_file(place: &Place, verb: &str, name: &str) -> String {
    format!("{verb} {}", place.path(name).display())
}

#[test]
fn files_cannot_be_read_or_changed() {
    in_every_setting(|place, level| {
        for name in ["home/notes", "other/main.c", ".cache/entry", "a", "b", "c"] {
            place.write(name, "text").set_mode(name, 0o666);
        }
        let orders = [
            on_file(place, "read", "p/0.out"),
            on_file(place, "read", "p/1.in"),
            on_file(place, "read", "home/notes"),
            on_file(place, "read", "other/main.c"),
            on_file(place, "read", ".cache/entry"),
            on_file(place, "list", "p"),
            on_file(place, "write", "a"),
            on_file(place, "empty", "b"),
            on_file(place, "remove", "c"),
            "change-self".to_owned(),
        ];
        assert_guarded(place, level, &orders);
    });
}

#[test]
fn the_mode_of_a_file_cannot_be_changed() {
    in_every_setting(|place, level| {
        place.write("a", "text").set_mode("a", 0o666);
        probe(place, level, &[on_file(place, "chmod", "a")]);
        let mode = place.path("a").metadata().unwrap().permissions().mode();
        let was_changed = mode & 0o777 == 0;
        assert_eq!(was_changed, is_unguarded(level));
        place.remove("a");
    });
}

#[test]
fn a_problem_among_the_systems_files_is_hidden_too() {
    if !has_root_to("put a problem among the system's files") || !isolates() {
        return;
    }
    let place = Place::under(Path::new("/usr/local/lib"));
    place
        .compile("probe.c", "probe", &[])
        .write(".cache/entry", "text")
        .write("library", "text");
    let read_ours = [
        on_file(&place, "read", "p/0.out"),
        on_file(&place, "read", ".cache/entry"),
    ];
    let read_library = [on_file(&place, "read", "library")];
    for level in isolation_flags() {
        assert_guarded(&place, level, &read_ours);
        assert_verdict(&probe(&place, level, &read_library)[0], "AC");
    }
}

#[test]
fn the_network_is_out_of_reach() {
    in_every_setting(|place, level| {
        let sockets = tempfile::tempdir_in(place.path("")).unwrap();
        let stream_path = sockets.path().join("s");
        let datagram_path = sockets.path().join("d");
        let _stream = UnixListener::bind(&stream_path).unwrap();
        let _datagram = UnixDatagram::bind(&datagram_path).unwrap();
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let orders = [
            format!("tcp {}", tcp.local_addr().unwrap().port()),
            format!("unix {}", stream_path.display()),
            format!("unix-datagram {}", datagram_path.display()),
        ];
        assert_guarded(place, level, &orders);
    });
}

/// Old kernels cannot guard signals, and gradekit says so.
fn leaves_signals_open(place: &Place, level: &str) -> bool {
    let result = place.echo_problem().grade(&format!("right.sh {level}"));
    place.remove("p");
    result["isolation_gaps"].to_string().contains("signalled")
}

/// Where Yama refuses tracing by itself, the probe fails even without isolation.
fn kernel_refuses_tracing() -> bool {
    let scope = std::fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope");
    scope.is_ok_and(|scope| scope.trim() != "0")
}

#[test]
fn other_processes_are_out_of_reach() {
    in_every_setting(|place, level| {
        let mut bystander = place
            .program(Path::new("/bin/sleep"), "60")
            .spawn()
            .unwrap();
        let mut orders = Vec::new();
        if !leaves_signals_open(place, level) {
            orders.push(format!("signal {}", bystander.id()));
        }
        if !kernel_refuses_tracing() {
            orders.push(format!("inspect {}", bystander.id()));
        }
        if !orders.is_empty() {
            assert_guarded(place, level, &orders);
        }
        bystander.kill().unwrap();
        bystander.wait().unwrap();
    });
}

#[test]
fn what_programs_need_is_there_and_nothing_else() {
    in_every_setting(|place, level| {
        let table = [
            expect("read /dev/urandom", "AC"),
            expect("write /dev/null", "AC"),
            expect("read /proc/self/status", "AC"),
            expect("utf8", "AC"),
            expect("variable PATH", "AC"),
            expect("variable GRADEKIT_CACHE", "WA"),
            expect("change-input", "WA"),
        ];
        assert_probe(place, level, &table);
        assert_eq!(place.read("p/6.in"), "change-input");
    });
}

#[test]
fn a_command_of_the_users_own_keeps_their_folder_and_environment() {
    let place = Place::new();
    place.case("1", "\n", "yes\n").write("here", "yes\n");
    let result = place.grade("-- sh -c 'test -n \"$GRADEKIT_CACHE\" && cat here'");
    assert_verdict(&result, "AC");
    assert_eq!(result["isolation"], "none");
}

#[test]
fn a_command_of_the_users_own_is_refused_where_isolation_is_required() {
    let place = Place::new();
    place.case("1", "\n", "yes\n");
    place.run("run p --isolation required -- cat").exits(2);
}

#[test]
fn roots_rights_are_not_kept() {
    if !has_root_to("see that a program loses root's rights") {
        return;
    }
    let place = Place::new();
    place.compile("probe.c", "probe", &[]);
    for level in isolation_flags() {
        assert_guarded(&place, level, &["root".to_owned()]);
    }
}

#[test]
fn a_link_is_no_output_file() {
    in_every_setting(|place, level| {
        place.case("1", on_file(place, "link", "p/1.out"), "yes\n");
        place.write("p/problem.toml", "io.output = 'output.txt'");
        let result = place.grade(&format!("probe {level}"));
        assert_mentions(&result["cases"][0]["message"], "did not write output.txt");
    });
}

/// A course and `restricted`, a wrapper that refuses namespaces to the command that it starts.
fn without_namespaces(compiler_flags: &[&str]) -> Place {
    let place = Place::new();
    place
        .echo_problem()
        .write("class/student-01.sh", script("cat"))
        .compile("without-namespaces.c", "restricted", compiler_flags);
    place
}

fn run_restricted(place: &Place, arguments: &str) -> Outcome {
    let wrapper = place.path("restricted");
    Outcome::of(&mut place.program(&wrapper, &format!("{GRADEKIT} {arguments}")))
}

#[test]
fn without_namespaces_isolation_is_partial_and_says_so() {
    if !isolates() {
        return;
    }
    let place = without_namespaces(&[]);
    let outcome = run_restricted(&place, "run p right.sh --json -")
        .exits(0)
        .says("isolation was partial: ");
    assert_eq!(outcome.stderr.matches("warning:").count(), 1);
    assert_eq!(outcome.result()["isolation"], "partial");

    run_restricted(&place, "run p right.sh --isolation required").exits(0);
    run_restricted(&place, "doctor")
        .says("isolation partial")
        .says("namespaces are refused")
        .says("to mend");
}

#[test]
fn with_no_isolation_to_be_had_a_class_must_ask_for_none() {
    if !isolates() {
        return;
    }
    let place = without_namespaces(&["-DWITHOUT_LANDLOCK"]);
    run_restricted(&place, "run p right.sh")
        .exits(0)
        .says("no Landlock");
    run_restricted(&place, "run p right.sh --isolation required").exits(2);
    run_restricted(&place, "class p class --out graded")
        .exits(2)
        .says("--isolation none");
    run_restricted(&place, "class p class --out graded --isolation none").exits(0);
}
