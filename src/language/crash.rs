//! Telling a crash from an exit code that a program chose, by what is on its standard error.
//!
//! Only the words that a runtime or a shell adds count. A program that catches an exception and
//! prints it has not crashed.

use std::sync::LazyLock;

use regex_lite::Regex;

/// How the runtimes report an exception that ends the program.
const UNCAUGHT: [&str; 8] = [
    r"Traceback \(most recent call last\):$",
    r#"Exception in thread "main" "#,
    r"terminate called ",
    r"thread 'main'.* panicked at",
    r"goroutine \d+ .*\[running\]:$",
    r"\[ERROR\] FATAL UNHANDLED EXCEPTION: ",
    r"Node\.js v\d+\.\d+\.\d+$",
    r"\S+\.rb:\d+:in .* \([A-Z][\w:]*\)$",
];

/// What the C library calls the signals of a crash.
const SIGNALS: &str = "Segmentation fault|Aborted|Floating point exception|Bus error|\
                       Illegal instruction|Trace/breakpoint trap";

static UNCAUGHT_LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!("(?m)^(?:{})", UNCAUGHT.join("|"))).expect("the pattern is valid")
});

/// dash prints the signal alone, and bash puts it between a process number and the command.
static SIGNAL_LINE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = format!(r"(?m)^({SIGNALS})(?: \(core dumped\))?$|: line \d+: +\d+ ({SIGNALS})");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// Whether any language's runtime says that an exception ended a program.
pub fn reports_uncaught_exception(stderr: &str) -> bool {
    UNCAUGHT_LINE.is_match(stderr)
}

/// The signal that a shell says has ended one of its commands, in the shell's words.
pub fn signal_reported_by_shell(stderr: &str) -> Option<&str> {
    let found = SIGNAL_LINE.captures(stderr)?;
    Some(found.get(1).or(found.get(2))?.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exception_is_uncaught_only_in_a_runtimes_own_words() {
        for (stderr, is_uncaught) in [
            ("Traceback (most recent call last):\nKeyError: 1", true),
            ("Exception in thread \"main\" java.lang.Error", true),
            ("\nthread 'main' (7) panicked at a.rs:3:5:", true),
            ("panic: no\n\ngoroutine 1 [running]:\nmain.main()", true),
            ("Error: no\n    at f (a.js:3:1)\n\nNode.js v20.1.0\n", true),
            ("a.rb:1:in `<main>': no (RuntimeError)", true),
            ("Error: no\n    at f (a.js:3:1)\n", false),
            ("java.io.IOException: no\n\tat A.main(A.java:9)", false),
            ("ValueError: 3 is not 4", false),
        ] {
            assert_eq!(reports_uncaught_exception(stderr), is_uncaught, "{stderr}");
        }
    }

    #[test]
    fn a_shells_report_of_a_signal_is_told_from_a_programs_message() {
        for (stderr, signal) in [
            ("x\nSegmentation fault\n", Some("Segmentation fault")),
            ("Aborted (core dumped)\n", Some("Aborted")),
            ("bash: line 1:   7 Bus error    ./a\n", Some("Bus error")),
            ("Aborted by the user\n", None),
        ] {
            assert_eq!(signal_reported_by_shell(stderr), signal, "{stderr}");
        }
    }
}
