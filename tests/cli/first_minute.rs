//! `add` with no folder and no reference, and `try`.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;

use rustix::fs::{Mode, OFlags};
use rustix::process::Signal;
use rustix::pty::{self, OpenptFlags};

use crate::support::*;

const CTRL_D: &str = "\x04";

/// A command whose three streams are a real terminal.
struct OnTerminal {
    child: Child,
    terminal: File,
    screen: Vec<u8>,
}

impl OnTerminal {
    fn start(place: &Place, arguments: &str) -> Self {
        let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        rustix::io::fcntl_setfd(&ours, rustix::io::FdFlags::CLOEXEC).unwrap();
        pty::grantpt(&ours).unwrap();
        pty::unlockpt(&ours).unwrap();
        let name = pty::ptsname(&ours, Vec::new()).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let theirs = rustix::fs::open(name, flags, Mode::empty()).unwrap();
        rustix::io::ioctl_fionbio(&ours, true).unwrap();
        let child = place
            .command(&format!("{arguments} --color never"))
            .stdin(theirs.try_clone().unwrap())
            .stdout(theirs.try_clone().unwrap())
            .stderr(theirs)
            .spawn()
            .unwrap();
        Self {
            child,
            terminal: ours.into(),
            screen: Vec::new(),
        }
    }

    fn screen(&mut self) -> String {
        // It fails once there is nothing more for now, and keeps what it has read.
        let _ = self.terminal.read_to_end(&mut self.screen);
        String::from_utf8_lossy(&self.screen).replace("\r\n", "\n")
    }

    /// Waits to be asked for `what`, and ends `text` with Ctrl-D.
    fn paste(mut self, what: &str, text: &str) -> Self {
        wait_until(what, || self.screen().contains(&format!("paste {what}")));
        write!(self.terminal, "{text}{CTRL_D}").unwrap();
        self
    }

    fn finish(mut self) -> Outcome {
        wait_until("it ends", || {
            self.screen();
            self.child.try_wait().unwrap().is_some()
        });
        let code = self.child.wait().unwrap().code();
        Outcome {
            code,
            stdout: self.screen(),
            stderr: String::new(),
        }
    }
}

#[test]
fn two_pastes_make_a_problem() {
    let place = Place::new();
    OnTerminal::start(&place, "add sum")
        .paste("the input", "2\n1 2\n")
        .paste("the expected output", &format!("3{CTRL_D}"))
        .finish()
        .exits(0)
        .says("made the folder sum")
        .says("next: gradekit run sum PROGRAM");
    assert_eq!(place.read("sum/1.in"), "2\n1 2\n");
    assert_eq!(place.read("sum/1.out"), "3\n");
}

#[test]
fn with_a_reference_one_paste_is_enough() {
    let place = Place::new();
    place
        .echo_problem()
        .write("p/problem.toml", "reference = '../right.sh'");
    OnTerminal::start(&place, "add p new")
        .paste("the input", "7\n")
        .finish()
        .exits(0);
    assert_eq!(place.read("p/new.out"), "7\n");
}

#[test]
fn one_ctrl_d_too_many_saves_nothing() {
    let place = Place::new();
    OnTerminal::start(&place, "add sum")
        .paste("the input", &format!("1 2\n{CTRL_D}"))
        .finish()
        .exits(2)
        .says("no expected output was given");
    assert!(!place.path("sum").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_line_that_the_terminal_cut_is_not_saved() {
    let line = format!("{}\n", "1 ".repeat(2100));
    OnTerminal::start(&Place::new(), "add sum --answer 1")
        .paste("the input", &line)
        .finish()
        .exits(2)
        .says("line 1 of the input is too long for a terminal");
}

#[test]
fn ctrl_c_at_the_prompt_leaves_no_folder() {
    let place = Place::new();
    let mut add = OnTerminal::start(&place, "add week1/sum");
    wait_until("it asks", || add.screen().contains("Ctrl-D"));
    send(&add.child, Signal::INT);
    add.finish();
    assert!(!place.path("week1").exists());
}

#[test]
fn a_piped_input_needs_its_answer() {
    let place = Place::new();
    place
        .run_with_input("add sum", "1 2\n")
        .exits(2)
        .says("--answer TEXT");
    assert!(!place.path("sum").exists());
}

#[test]
fn a_slip_in_a_problems_name_makes_no_folder() {
    let place = Place::new();
    place.write("problems/maze/1.in", "1\n");
    for (typed, meant) in [("mzae", "problems/maze"), ("problms/maze", "problems")] {
        place
            .run_with_input(&format!("add {typed} --answer 1"), "1\n")
            .exits(2)
            .says(&format!("did you mean {meant}?"));
        assert!(!place.path(typed).exists());
    }
}

#[test]
fn a_name_under_problems_gets_no_second_folder() {
    let place = Place::new();
    place.write("problems/maze/problem.toml", "");
    place
        .run_with_input("add maze --answer 1", "1\n")
        .exits(0)
        .says("problems/maze/1.in");
}

/// A place with the script `s.sh`.
fn with_script(body: &str) -> Place {
    let place = Place::new();
    place.write("s.sh", script(body));
    place
}

#[test]
fn run_points_to_try_for_an_input_with_no_answer() {
    let place = with_script("cat");
    place.write("p/1.in", "5\n");
    place
        .run("run p s.sh")
        .exits(2)
        .says("`gradekit try p PROGRAM --input p/1.in`");
    assert_eq!(
        place.run("try p s.sh --input p/1.in").exits(0).stdout,
        "5\n"
    );
}

#[test]
fn try_needs_no_problem_and_gives_no_verdict_on_the_output() {
    let outcome = with_script("cat; echo debug >&2")
        .run_with_input("try s.sh", "5\n")
        .exits(0);
    assert_eq!(outcome.stdout, "5\n");
    assert_contains(
        &without_measurements(&outcome.stderr),
        "debug\nexited with code 0  …\n",
    );
}

const CONTROLS: &str = r"printf 'a\033[2J\377'; printf 'b\033[2J\377' >&2";

#[test]
fn piped_output_is_exact() {
    let output = with_script(CONTROLS).command("try s.sh").output().unwrap();
    assert_eq!(output.stdout, b"a\x1b[2J\xff");
    assert!(output.stderr.windows(6).any(|it| it == b"b\x1b[2J\xff"));
}

#[test]
fn output_cannot_steer_a_terminal() {
    OnTerminal::start(&with_script(CONTROLS), "try s.sh")
        .paste("the input", "")
        .finish()
        .exits(0)
        .says(r"a\x1b[2J\xff standard error: b\x1b[2J\xff exited")
        .never_says("\x1b");
}

#[test]
fn long_output_and_standard_error_are_whole() {
    let outcome = with_script("seq 200000; seq 200000 >&2")
        .run("try s.sh")
        .exits(0);
    let numbers: String = (1..=200_000).map(|it| format!("{it}\n")).collect();
    assert!(outcome.stdout == numbers);
    assert!(outcome.stderr.contains(&numbers));
}

#[test]
fn a_flood_of_standard_error_is_cut_and_that_is_said() {
    let outcome = with_script("head -c 9000000 /dev/zero >&2").run("try s.sh");
    assert!(outcome.stderr.len() < 9_000_000);
    assert!(outcome.stderr.contains("its middle is left out"));
}

#[test]
fn the_problems_limits_hold_and_the_output_so_far_is_shown() {
    let place = with_script("echo started; while :; do :; done");
    place.write("p/problem.toml", "limits.time = '100ms'");
    let outcome = place
        .run("try p s.sh")
        .exits(1)
        .says("TLE")
        .says("the limit is 100 ms");
    assert_eq!(outcome.stdout, "started\n");
}

#[test]
fn a_crash_gets_its_hint() {
    if !installed(&["python3"]) {
        return;
    }
    let place = Place::new();
    place.write("s.py", "a = []\nprint(a[0])\n");
    place
        .run("try s.py")
        .exits(1)
        .says("RE")
        .says("hint:")
        .says("IndexError");
}

#[test]
fn a_compile_error_is_shown() {
    let place = Place::new();
    place.write("s.c", "int main(void) { return missing; }");
    assert_eq!(
        place
            .run("try s.c")
            .exits(1)
            .says("CE")
            .says("missing")
            .stdout,
        ""
    );
}

#[test]
fn a_case_can_be_the_input() {
    let place = Place::new();
    place.echo_problem();
    assert_eq!(
        place.run("try p right.sh --case secret/2").exits(0).stdout,
        "300\n"
    );
    place
        .run("try p right.sh --case 'secret/*'")
        .exits(2)
        .says("matches 2 cases");
}

#[test]
fn the_output_of_a_problem_with_files_is_the_file() {
    let place = with_script("cat in.txt > out.txt");
    place.write(
        "p/problem.toml",
        "io = { input = 'in.txt', output = 'out.txt' }",
    );
    assert_eq!(
        place.run_with_input("try p s.sh", "5\n").exits(0).stdout,
        "5\n"
    );
}
