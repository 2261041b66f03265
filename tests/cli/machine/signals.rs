//! Pauses and kills, from outside and by the program itself.

use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use super::*;

/// Longer than the wall limit of [`slow_problem`].
const PAUSE: Duration = Duration::from_millis(2500);

/// One case, and `slow.py`, which is right and takes long enough to be found.
fn slow_problem() -> Place {
    let place = Place::new();
    place
        .case("1", "7\n", "7\n")
        .write("p/problem.toml", "[limits]\nwall = '2s'\n")
        .write(
            "slow.py",
            "import time\ntime.sleep(0.3)\ntime.sleep(0.1)\nprint(input())\n",
        );
    place
}

/// Starts grading `slow.py`, and returns once that runs.
fn start(place: &Place, level: &str) -> Child {
    let arguments = format!("run p slow.py --json r.json --isolation {level}");
    let gradekit = start_quietly(place.command(&arguments));
    wait_until("the program runs", || !program_of(&gradekit).is_empty());
    gradekit
}

fn program_of(gradekit: &Child) -> Vec<i32> {
    descendants_named(gradekit, "../program/")
}

fn result_of(mut gradekit: Child, place: &Place) -> Value {
    gradekit.wait().unwrap();
    place.json("r.json")["results"][0].clone()
}

fn pause(processes: &[i32]) {
    signal_all(processes, Signal::STOP);
    sleep(PAUSE);
    signal_all(processes, Signal::CONT);
}

#[test]
fn a_case_runs_again_after_the_whole_tree_was_paused() {
    if !installed(&["python3"]) {
        return;
    }
    for level in LEVELS {
        let place = slow_problem();
        let gradekit = start(&place, level);
        pause(&tree_of(&gradekit));
        assert_verdict(&result_of(gradekit, &place), "AC");
    }
}

#[test]
fn a_case_runs_again_after_the_program_alone_was_stopped() {
    if !installed(&["python3"]) {
        return;
    }
    let place = slow_problem();
    let gradekit = start(&place, "auto");
    signal_all(&program_of(&gradekit), Signal::STOP);
    assert_verdict(&result_of(gradekit, &place), "AC");
}

#[test]
fn a_dialogue_is_held_again_after_ctrl_z() {
    if !installed(&["python3"]) {
        return;
    }
    let place = slow_problem();
    let settings = "[limits]\nwall = '2s'\n[compare]\ninteractor = 'talk.sh'\nprotocol = 'testlib'";
    place
        .write("p/problem.toml", settings)
        .write("p/talk.sh", script("read hello; cat $1; read answer; test \"$answer\" = 7"))
        .write(
            "slow.py",
            "import time\ntime.sleep(0.3)\nprint('hello', flush=True)\nn = input()\ntime.sleep(0.3)\nprint(n)\n",
        );
    let gradekit = start(&place, "auto");
    pause(&tree_of(&gradekit)[..1]);
    assert_verdict(&result_of(gradekit, &place), "AC");
}

#[test]
fn a_case_runs_again_after_a_kill_from_outside() {
    if !installed(&["python3"]) {
        return;
    }
    for level in LEVELS {
        let place = slow_problem();
        let gradekit = start(&place, level);
        signal_all(&program_of(&gradekit), Signal::KILL);
        assert_verdict(&result_of(gradekit, &place), "AC");
    }
}

#[test]
fn a_program_that_is_killed_every_time_gets_no_mark() {
    if !installed(&["python3"]) {
        return;
    }
    for level in LEVELS {
        let place = slow_problem();
        // It sends a signal too, but another one, as a pool of workers does.
        let source = "import os, signal, time\nsignal.signal(15, signal.SIG_IGN)\nos.kill(os.getpid(), 15)\ntime.sleep(30)\n";
        place.write("slow.py", source);
        let mut gradekit = start(&place, level);
        while is_running(&mut gradekit) {
            let program = program_of(&gradekit);
            sleep(Duration::from_millis(200));
            signal_all(&program, Signal::KILL);
        }
        let result = result_of(gradekit, &place);
        assert_our_failure(&result);
        assert_mentions(&result, "killed or stopped from outside");
    }
}

#[test]
fn what_a_program_does_to_itself_stands() {
    let place = Place::new();
    place.case("1", "7\n", "7\n");
    for level in ["auto", "partial", "none"] {
        for (body, verdict) in [
            ("kill -KILL $$", "RE"),
            ("kill -TERM $$", "RE"),
            ("exit 137", "RE"),
            ("kill -STOP $$", "TLE"),
        ] {
            place.write("a.sh", script(body));
            let result = place.grade(&format!("a.sh --wall-limit 0.4s --isolation {level}"));
            assert_eq!(result["verdict"], verdict, "{body} at {level}: {result:#}");
        }
    }
}

#[test]
fn a_closed_terminal_interrupts_a_run_unless_it_is_under_nohup() {
    if !installed(&["python3", "bash"]) {
        return;
    }
    for (first, exit_code) in [("true", 130), ("trap '' HUP", 0)] {
        let place = slow_problem();
        let mut gradekit = start_quietly(after(&place, first, "run p slow.py"));
        wait_until("the program runs", || !program_of(&gradekit).is_empty());
        send(&gradekit, Signal::HUP);
        assert_eq!(gradekit.wait().unwrap().code(), Some(exit_code), "{first}");
    }
}
