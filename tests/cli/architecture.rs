//! Holds the source against the claims of docs/architecture.md.

use std::collections::BTreeSet;

use regex_lite::Regex;

use crate::support::*;

/// These are the crate's roots and Cargo's build script, and lie in no layer.
const OUTSIDE_THE_LAYERS: [&str; 4] = ["lib.rs", "main.rs", "fuzzing.rs", "source_digest.rs"];

struct SourceFile {
    /// From `src/`.
    path: String,
    /// Without its comments and its unit tests.
    code: String,
}

impl SourceFile {
    fn is_under(&self, places: &[&str]) -> bool {
        places.iter().any(|place| self.path.starts_with(place))
    }

    /// The first name after `prefix::` in each path that starts so.
    fn names_after(&self, prefix: &str) -> BTreeSet<String> {
        let path = Regex::new(&format!(r"(?:^|[^:\w]){prefix}::(\{{[^;]*\}}|\w+)")).unwrap();
        let inner_list = Regex::new(r"::(\{[^}]*\}|\w+)").unwrap();
        let mut names = BTreeSet::new();
        for found in path.captures_iter(&self.code) {
            let list = inner_list.replace_all(&found[1], "");
            let words = list.split(|it: char| !it.is_alphanumeric() && it != '_');
            names.extend(words.filter(|it| !it.is_empty()).map(str::to_owned));
        }
        names
    }
}

fn sources() -> Vec<SourceFile> {
    let unit_tests = Regex::new(r"(?s)#\[cfg\(test\)\]\nmod \w+ \{.*").unwrap();
    let comment = Regex::new(r"(?m)^\s*//.*").unwrap();
    let mut files = Vec::new();
    for (path, content) in Place::new().snapshot(repository("src").to_str().unwrap()) {
        let is_test = path.ends_with("tests.rs");
        if path.ends_with(".rs") && !is_test && !OUTSIDE_THE_LAYERS.contains(&path.as_str()) {
            let text = String::from_utf8(content).unwrap();
            let code = comment
                .replace_all(&unit_tests.replace(&text, ""), "")
                .into_owned();
            files.push(SourceFile { path, code });
        }
    }
    files
}

/// The names in backticks in one column of the table under `heading`, from the top.
fn column_of_table(heading: &str, column: usize) -> Vec<String> {
    let page = std::fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let (_, rest) = page.split_once(&format!("## {heading}\n")).unwrap();
    let section = rest.split("\n## ").next().unwrap();
    let mut names = Vec::new();
    for row in section.lines().filter(|line| line.starts_with('|')) {
        let cell = row.split('|').nth(column + 1).unwrap();
        names.extend(cell.split('`').skip(1).step_by(2).map(str::to_owned));
    }
    assert!(!names.is_empty(), "{heading} has no table");
    names
}

/// Fails where a file that `applies` accepts has code that matches `pattern`.
#[track_caller]
fn assert_absent(pattern: &str, applies: impl Fn(&SourceFile) -> bool) {
    let pattern = Regex::new(pattern).unwrap();
    let files: Vec<_> = sources().into_iter().filter(applies).collect();
    assert!(!files.is_empty());
    let mut found = Vec::new();
    for file in files {
        if let Some(text) = pattern.find(&file.code) {
            found.push(format!("{}: {}", file.path, text.as_str()));
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn imports_point_down_the_table_of_layers() {
    let layers = column_of_table("Layers", 0);
    let depth = |module: &str| match layers.iter().position(|layer| layer == module) {
        Some(depth) => depth,
        None => panic!("{module} is not in the table of layers"),
    };
    for file in sources() {
        let own = depth(file.path.split(['/', '.']).next().unwrap());
        for module in file.names_after("crate") {
            assert!(
                depth(&module) >= own,
                "{} imports {module}, which lies above it",
                file.path
            );
        }
    }
}

#[test]
fn no_two_files_of_a_folder_import_each_other() {
    let mut imports = BTreeSet::new();
    for file in sources() {
        let module = file.path.trim_end_matches(".rs").trim_end_matches("/mod");
        if let Some((folder, _)) = module.rsplit_once('/') {
            for name in file.names_after("super") {
                imports.insert((module.to_owned(), format!("{folder}/{name}")));
            }
        }
    }
    for (user, used) in &imports {
        let back = (used.clone(), user.clone());
        assert!(
            !imports.contains(&back),
            "{user} and {used} import each other"
        );
    }
}

#[test]
fn each_file_to_touch_exists() {
    for path in column_of_table("Where to add things", 1) {
        // A new file is named after its neighbours.
        let folder_or_file = path.trim_end_matches("NAME.rs");
        assert!(repository("src").join(folder_or_file).exists(), "{path}");
    }
}

#[test]
fn unsafe_code_is_in_one_file() {
    assert_absent(r"\bunsafe(_code)?\b", |file| {
        !(file.is_under(&["sandbox/"]) && file.path.ends_with("/sys.rs"))
    });
}

#[test]
fn only_os_and_the_sandbox_make_unix_calls() {
    let calls = r"\b(os::(unix|fd)|libc|rustix|signal_hook)\b";
    assert_absent(calls, |file| !file.is_under(&["os/", "sandbox/"]));
}

#[test]
fn only_the_command_line_prints() {
    // The sandbox's helpers are processes of their own, whose streams lead to the grader.
    let printing = r"\be?print(ln)?!|\bio::std(out|err)\(";
    assert_absent(printing, |file| !file.is_under(&["cli/", "sandbox/"]));
}

#[test]
fn only_the_built_in_knows_mazes() {
    assert_absent(r"\bmaze::", |file| !file.is_under(&["builtin/"]));
}

#[test]
fn the_judge_and_the_search_do_not_know_the_built_in() {
    assert_absent("(?i)builtin", |file| {
        file.is_under(&["judge/", "workflow/stress/"])
    });
}

#[test]
fn the_judge_knows_no_layout_and_no_protocol() {
    let names = r"(?i)kattis|polygon|testlib|\bcms\b|\bboj\b|domjudge";
    assert_absent(names, |file| file.is_under(&["judge/", "workflow/"]));
}

#[test]
fn languages_are_named_only_in_their_own_layer() {
    let names = r#"(?i)java|kotlin|python|\bcpp\b|"c\+\+"|"node"|rustc|\bgcc\b"#;
    let layers = ["judge/", "build/", "submission/", "workflow/", "report/"];
    assert_absent(names, |file| file.is_under(&layers));
}

#[test]
fn verdicts_scores_and_protocols_do_no_input_or_output() {
    let pure = [
        "judge/verdict",
        "judge/hints",
        "protocol/",
        "score",
        "model/",
        "report/",
    ];
    assert_absent(r"\b(fs|process)::|\bSandbox\b", |file| file.is_under(&pure));
}

#[test]
fn only_format_1_gives_results_a_json_schema() {
    assert_absent("JsonSchema", |file| file.is_under(&["model/results"]));
}

#[test]
fn no_digest_is_made_of_debug_text() {
    assert_absent(r"(hash|bytes|update)\(\s*format!\([^;]*:\?\}", |_| true);
}
