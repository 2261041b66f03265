//! How a command ended, and checks on it that can be chained.

use std::io::ErrorKind;
use std::process::{Command, Output};

use serde_json::Value;

/// The exit code of a command and all that it printed.
pub struct Outcome {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

fn output_of(command: &mut Command) -> Output {
    loop {
        match command.output() {
            // Another test's child may hold a program that we have just written.
            Err(cause) if cause.kind() == ErrorKind::ExecutableFileBusy => {}
            output => return output.unwrap(),
        }
    }
}

impl Outcome {
    /// Runs a command to its end. A panic of gradekit fails the test, whatever it expects.
    pub fn of(command: &mut Command) -> Self {
        let output = output_of(command);
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(!stderr.contains("panicked at src"), "{stderr}");
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr,
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Both streams, with one blank for each run of white space.
    fn text(&self) -> String {
        let both = format!("{} {}", self.stdout, self.stderr);
        both.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Checks that either stream has this text, whatever lines it was wrapped to.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.text().contains(text),
            "`{text}` is not in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(
            !self.text().contains(text),
            "`{text}` is in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Standard output as JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(cause) => panic!("{cause}:\n{}{}", self.stdout, self.stderr),
        }
    }

    /// The first result of the report on standard output.
    #[track_caller]
    pub fn result(&self) -> Value {
        self.json()["results"][0].take()
    }
}
