//! Pages in real Chromium, with real mouse and key events.

use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use super::{Place, available, installed, repository};

/// Whether [`Place::browse`] can work here. Node finds `playwright-core` through `NODE_PATH`.
pub fn has_browser() -> bool {
    static HAS_DRIVER: LazyLock<bool> = LazyLock::new(|| {
        let mut node = Command::new("node");
        node.args(["-e", "require.resolve('playwright-core')"]);
        node.output().is_ok_and(|output| output.status.success())
    });
    installed(&["node", "chromium"]) && available(*HAS_DRIVER, "playwright-core, on NODE_PATH,")
}

impl Place {
    /// Opens `page` in a new browser of a desktop's size, and returns what `visit` saw there. That
    /// is a function which `script` in `tests/fixtures` exports, and it gets Playwright's page and
    /// `argument`. An error in the page's own script fails the test.
    #[track_caller]
    pub fn browse(&self, page: &str, script: &str, visit: &str, argument: Value) -> Value {
        let fixtures = repository("tests/fixtures");
        let output = self
            .program("node".as_ref(), "")
            .arg(fixtures.join("browse.js"))
            .arg(which::which("chromium").unwrap())
            .arg(self.path(page))
            .arg(fixtures.join(script))
            .args([visit, &argument.to_string()])
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{visit} failed on {page}:\n{}",
            String::from_utf8_lossy(&output.stderr)
        );
        serde_json::from_slice(&output.stdout).unwrap()
    }
}
