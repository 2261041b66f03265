//! What this machine offers. A test that lacks something says that it skipped, and fails under CI.

use std::io::Write;
use std::sync::LazyLock;

use super::Place;

/// Whether the tests run as root. A test that covers less without root asks [`has_root_to`].
pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Returns `is_there`. On a user's machine a missing thing skips a test. Under CI it fails it.
pub fn available(is_there: bool, what: &str) -> bool {
    if !is_there {
        assert!(
            std::env::var_os("CI").is_none(),
            "{what} is missing, and CI must have it"
        );
        // The test harness would swallow `eprintln!` in a test that passes.
        let _ = writeln!(std::io::stderr(), "skipped: {what} is missing");
    }
    is_there
}

/// Whether the tests have the root that `purpose` needs.
pub fn has_root_to(purpose: &str) -> bool {
    available(is_root(), &format!("root, to {purpose},"))
}

/// Whether all these programs are on `PATH`.
pub fn installed(programs: &[&str]) -> bool {
    programs
        .iter()
        .all(|program| available(which::which(program).is_ok(), program))
}

/// Whether this machine gives `full` isolation.
pub fn isolates() -> bool {
    static IS_FULL: LazyLock<bool> = LazyLock::new(|| {
        let result = Place::new().echo_problem().grade("right.sh");
        result["isolation"] == "full"
    });
    available(*IS_FULL, "full isolation")
}
