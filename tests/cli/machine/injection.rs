//! Each disturbance, at random moments of a class of right programs.

use std::thread::sleep;
use std::time::Duration;

use fastrand::Rng;

use super::*;

/// Each naps, so that most moments find a program or a compiler at work.
const PROGRAMS: [(&str, &str); 4] = [
    (
        "student-01.c",
        "#include <stdio.h>\n#include <unistd.h>\nint t[200000] = {1};\n\
         int main(void) { int a, b; scanf(\"%d %d\", &a, &b); usleep(60000); printf(\"%d\\n\", a + b + t[a]); }",
    ),
    (
        "student-02.cpp",
        "#include <iostream>\n#include <unistd.h>\n\
         int main() { int a, b; std::cin >> a >> b; usleep(60000); std::cout << a + b << '\\n'; }",
    ),
    (
        "student-03.py",
        "import time\nopen('sum', 'w').write(str(sum(map(int, input().split()))))\n\
         time.sleep(0.06)\nprint(open('sum').read())",
    ),
    (
        "student-04.py",
        "import time\ntime.sleep(0.06)\nprint(sum(map(int, input().split())))",
    ),
];

fn right_class() -> Option<Place> {
    if !isolates() || !installed(&["gcc", "g++", "python3"]) {
        return None;
    }
    let place = Place::new();
    place.write("p/problem.toml", "[limits]\nwall = '1s'\n");
    for number in 1..=4 {
        place.case(
            &number.to_string(),
            format!("{number} 1\n"),
            format!("{}\n", number + 1),
        );
    }
    for (name, source) in PROGRAMS {
        place.write(&format!("hand-ins/{name}"), source);
    }
    Some(place)
}

/// Starts a class by `start`, and calls `disturb` a few times while it runs. No mark may be lost,
/// and the same command must then mend every JE.
fn inject(
    start: impl Fn(&Place, &str) -> Command,
    mut disturb: impl FnMut(&Child, &mut Rng),
    times: usize,
) {
    let mut random = Rng::with_seed(13);
    for level in LEVELS {
        let Some(place) = right_class() else {
            return;
        };
        let arguments = format!("class p hand-ins --out out --isolation {level}");
        let mut gradekit = start_quietly(start(&place, &arguments));
        wait_until("the sandbox is at work", || tree_of(&gradekit).len() > 3);
        for _ in 0..times {
            sleep(Duration::from_millis(random.u64(0..200)));
            if !is_running(&mut gradekit) {
                break;
            }
            disturb(&gradekit, &mut random);
        }
        // A run that cannot go on at all says so, and writes no marks.
        let exit_code = gradekit.wait().unwrap().code();
        if place.path("out/results.json").exists() {
            for mark in marks(&place.json("out/results.json")) {
                assert!(
                    mark.ends_with(":AC") || mark.ends_with(":JE"),
                    "{mark} at {level}"
                );
            }
        } else {
            assert!(matches!(exit_code, Some(2 | 3)), "{exit_code:?} at {level}");
        }
        let healthy = place.run(&format!("{arguments} --json -")).exits(0).json();
        assert_eq!(each(&healthy["results"], "verdict"), "AC AC AC AC");
    }
}

#[test]
fn pauses_cost_no_mark() {
    let pause = |gradekit: &Child, _: &mut Rng| {
        let tree = tree_of(gradekit);
        signal_all(&tree, Signal::STOP);
        sleep(Duration::from_millis(1200));
        signal_all(&tree, Signal::CONT);
    };
    inject(Place::command, pause, 3);
}

#[test]
fn kills_cost_no_mark() {
    // The last ones are programs and compilers, and those before them are the sandbox's own.
    let kill_one = |gradekit: &Child, random: &mut Rng| {
        let descendants = tree_of(gradekit).split_off(1);
        let victim = if random.u8(0..4) == 0 {
            random.choice(&descendants)
        } else {
            descendants.last()
        };
        let signal = if random.bool() {
            Signal::KILL
        } else {
            Signal::TERM
        };
        if let Some(victim) = victim {
            signal_all(&[*victim], signal);
        }
    };
    inject(Place::command, kill_one, 20);
}

#[test]
fn a_disk_that_fills_and_empties_costs_no_mark() {
    if !can_mount() {
        return;
    }
    let start = |place: &Place, arguments: &str| with_mount(place, "size=32m", "true", arguments);
    let fill = |gradekit: &Child, random: &mut Rng| {
        // The small disk exists only among gradekit's own mounts.
        let filler = format!("/proc/{}/cwd/small/filler", gradekit.id());
        let _ = fs::write(&filler, vec![0; 32 << 20]);
        sleep(Duration::from_millis(random.u64(20..200)));
        let _ = fs::remove_file(&filler);
    };
    inject(start, fill, 8);
}

#[test]
fn hard_limits_cost_no_mark() {
    for ulimit in ["ulimit -v 150000", "ulimit -f 500"] {
        inject(
            |place, arguments| after(place, ulimit, arguments),
            |_, _| {},
            0,
        );
    }
}
