//! The rules of docs/architecture.md.

use crate::support::*;

/// From the bottom. A module may import those before it.
const ORDER: [&str; 23] = [
    "os",
    "text",
    "model",
    "error",
    "cancel",
    "report",
    "fingerprint",
    "files",
    "score",
    "builtin",
    "compare",
    "language",
    "sandbox",
    "protocol",
    "problem",
    "submission",
    "build",
    "judge",
    "workflow",
    "cli",
    "api",
    "fuzzing",
    "lib",
];

fn sources() -> Vec<(String, String)> {
    let files = Place::new()
        .snapshot(repository("src").to_str().unwrap())
        .into_iter()
        .filter(|(name, _)| {
            name.ends_with(".rs") && name != "main.rs" && name != "source_digest.rs"
        });
    files
        .map(|(name, content)| (name, String::from_utf8(content).unwrap()))
        .collect()
}

#[test]
fn imports_point_down() {
    let import = regex_lite::Regex::new(r"crate::(?:\{([^}]*)\}|(\w+))").unwrap();
    let rank = |module: &str| {
        ORDER
            .iter()
            .position(|known| *known == module)
            .unwrap_or_else(|| panic!("{module} has no layer"))
    };
    for (name, source) in sources() {
        let own = rank(name.split(['/', '.']).next().unwrap());
        for found in import.captures_iter(&source) {
            for module in found
                .get(1)
                .or(found.get(2))
                .unwrap()
                .as_str()
                .split(',')
                .map(str::trim)
            {
                assert!(
                    rank(module) <= own,
                    "{name} imports {module}, which lies above it"
                );
            }
        }
    }
}

#[test]
fn unsafe_code_and_mazes_each_stay_in_their_place() {
    for (name, source) in sources() {
        assert!(
            !source.contains("unsafe_code") || name == "sandbox/sys.rs",
            "{name}"
        );
        assert!(
            !source.contains("maze::") || name.starts_with("builtin/"),
            "{name}"
        );
    }
}
