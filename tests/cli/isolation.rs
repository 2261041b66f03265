//! Each guard's probe must succeed without isolation, and fail with it. The probes aim only at
//! files, processes and loopback sockets that the test made.

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::path::Path;

use crate::running::{in_every_setting, probe};
use crate::support::*;

#[track_caller]
fn assert_guarded(place: &Place, level: &str, orders: &[String]) {
    let orders = Vec::from_iter(orders.iter().map(String::as_str));
    for (order, case) in orders.iter().zip(probe(place, level, &orders)) {
        assert_eq!(
            case["verdict"],
            if level.ends_with("none") { "AC" } else { "WA" },
            "{order}: {case:#}"
        );
    }
}

fn aimed(place: &Place, orders: &[(&str, &str)]) -> Vec<String> {
    orders
        .iter()
        .map(|(verb, name)| format!("{verb} {}", place.path(name).display()))
        .collect()
}

#[test]
fn files_cannot_be_read_or_changed() {
    in_every_setting(|place, level| {
        for name in ["home/notes", "other/main.c", ".cache/entry", "a", "b", "c"] {
            place.write(name, "text").set_mode(name, 0o666);
        }
        let reads = [
            ("read", "p/0.out"),
            ("read", "p/1.in"),
            ("read", "home/notes"),
            ("read", "other/main.c"),
            ("read", ".cache/entry"),
            ("list", "p"),
        ];
        let orders = aimed(
            place,
            &[
                &reads[..],
                &[("write", "a"), ("empty", "b"), ("remove", "c")],
            ]
            .concat(),
        );
        assert_guarded(place, level, &[orders, vec!["change-self".into()]].concat());

        probe(
            place,
            &format!("{level} --case 0"),
            &[&aimed(place, &[("chmod", "a")])[0]],
        );
        assert_eq!(
            place.path("a").metadata().unwrap().permissions().mode() & 0o777 == 0,
            level.ends_with("none")
        );
        place.remove("a");
    });
}

#[test]
fn a_problem_among_the_systems_files_is_hidden_too() {
    if !is_root() || !isolates() {
        return;
    }
    let place = Place::under(Path::new("/usr/local/lib"));
    place
        .compile("probe.c", "probe", &[])
        .write(".cache/entry", "text")
        .write("library", "text");
    for level in ["none", "partial", "auto"].map(|level| format!("--isolation {level}")) {
        assert_guarded(
            &place,
            &level,
            &aimed(&place, &[("read", "p/0.out"), ("read", ".cache/entry")]),
        );
        assert_verdict(
            &probe(&place, &level, &[&aimed(&place, &[("read", "library")])[0]])[0],
            "AC",
        );
    }
}

#[test]
fn the_network_and_other_processes_are_out_of_reach() {
    in_every_setting(|place, level| {
        let sockets = tempfile::tempdir_in(place.path("")).unwrap();
        let (stream, datagram) = (sockets.path().join("s"), sockets.path().join("d"));
        let _listeners = (
            UnixListener::bind(&stream).unwrap(),
            UnixDatagram::bind(&datagram).unwrap(),
        );
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut bystander = place
            .program(Path::new("/bin/sleep"), "60")
            .spawn()
            .unwrap();
        let mut orders = vec![
            format!("tcp {}", tcp.local_addr().unwrap().port()),
            format!("unix {}", stream.display()),
            format!("unix-datagram {}", datagram.display()),
        ];
        // Old kernels leave signals open and say so, and Yama refuses tracing by itself.
        if !place.echo_problem().grade(&format!("right.sh {level}"))["isolation_gaps"]
            .to_string()
            .contains("signalled")
        {
            orders.push(format!("signal {}", bystander.id()));
        }
        if !std::fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope")
            .is_ok_and(|scope| scope.trim() != "0")
        {
            orders.push(format!("inspect {}", bystander.id()));
        }
        assert_guarded(place.remove("p"), level, &orders);
        bystander.kill().and_then(|()| bystander.wait()).unwrap();
    });
}

#[test]
fn what_programs_need_is_there_and_nothing_else() {
    in_every_setting(|place, level| {
        let needed = [
            "read /dev/urandom",
            "write /dev/null",
            "read /proc/self/status",
            "utf8",
            "variable PATH",
        ];
        let cases = probe(
            place,
            level,
            &[&needed[..], &["variable GRADEKIT_CACHE", "change-input"]].concat(),
        );
        assert_eq!(each(&cases.into(), "verdict"), "AC AC AC AC AC WA WA");
        assert_eq!(place.read("p/6.in"), "change-input");
    });
}

#[test]
fn a_command_of_the_users_own_keeps_their_folder_and_environment() {
    let place = Place::new();
    let result = place
        .case("1", "\n", "yes\n")
        .write("here", "yes\n")
        .grade("-- sh -c 'test -n \"$GRADEKIT_CACHE\" && cat here'");
    assert_eq!(
        (&result["verdict"], &result["isolation"]),
        (&"AC".into(), &"none".into())
    );
    place.run("run p --isolation required -- cat").exits(2);
}

#[test]
fn roots_rights_are_not_kept() {
    in_every_setting(|place, level| {
        if place.user.is_none() && is_root() {
            assert_guarded(place, level, &["root".into()]);
        }
    });
}

#[test]
fn a_link_is_no_output_file() {
    in_every_setting(|place, level| {
        place
            .case("1", &aimed(place, &[("link", "p/1.out")])[0], "yes\n")
            .write("p/problem.toml", "io.output = 'output.txt'");
        assert_mentions(
            &place.grade(&format!("probe {level}"))["cases"][0]["message"],
            "did not write output.txt",
        );
    });
}

#[test]
fn without_namespaces_it_falls_back_and_says_so() {
    if !isolates() {
        return;
    }
    let place = Place::new();
    place
        .echo_problem()
        .write("class/student-01.sh", script("cat"));
    place
        .compile("without-namespaces.c", "container", &[])
        .compile(
            "without-namespaces.c",
            "old-kernel",
            &["-DWITHOUT_LANDLOCK"],
        );
    let inside = |wrapper: &str, arguments: &str| {
        Outcome::of(&mut place.program(&place.path(wrapper), &format!("{GRADEKIT} {arguments}")))
    };

    let outcome = inside("container", "run p right.sh --json -")
        .exits(0)
        .says("isolation was partial: ");
    assert_eq!(
        (
            outcome.stderr.matches("warning:").count(),
            &outcome.result()["isolation"]
        ),
        (1, &"partial".into())
    );
    inside("container", "run p right.sh --isolation required").exits(0);
    inside("container", "doctor")
        .says("isolation partial")
        .says("namespaces are refused")
        .says("to mend");

    inside("old-kernel", "run p right.sh")
        .exits(0)
        .says("no Landlock");
    inside("old-kernel", "run p right.sh --isolation required").exits(2);
    inside("old-kernel", "class p class --out graded")
        .exits(2)
        .says("--isolation none");
    inside("old-kernel", "class p class --out graded --isolation none").exits(0);
}
