//! The files that a source opens, as far as its text tells.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Language;
use crate::text::pattern;

/// Stands for the folder of the source at the start of a path.
pub const BESIDE_SOURCE: &str = "…/";

/// A string literal that looks like a file's name.
#[derive(Debug, PartialEq)]
pub struct NamedPath {
    pub line: usize,
    /// One that starts in the folder of the source has `…` for that.
    pub path: String,
    /// It is opened for reading, under no condition that we can see.
    pub is_always_opened: bool,
}

static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["'`]([^"'`\n]*\.\w{1,4})["'`]"#));
/// Code that builds a path from the folder of its own source.
static OWN_FOLDER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(__dirname|__file__|__dir__|import\.meta)\b"));
/// A part of a literal that is filled in as the program runs, and all before it.
static FILLED_IN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^.*\}/"));
/// The calls that let a program go on in silence where its file is missing.
static QUIET_OPEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(freopen|fopen)(_s)?\b.*\x22rt?\x22|\bifstream\b|\.open\(|\bos\.Open\b")
});
static CONDITION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\bif\b|\bONLINE_JUDGE\b|\bLOCAL\b|\bDEBUG\b"));

impl Language {
    /// The literals in `text` that look like the names of files to open.
    pub fn named_paths(&self, text: &str) -> Vec<NamedPath> {
        let code = self.without_comments(text);
        let mut found = Vec::new();
        let mut open_conditionals = 0_usize;
        let mut previous = "";
        for (index, line) in code.lines().map(str::trim_start).enumerate() {
            if line.starts_with("#if") {
                open_conditionals += 1;
            } else if line.starts_with("#endif") {
                open_conditionals = open_conditionals.saturating_sub(1);
            }
            if !line.starts_with("#include") {
                let is_guarded = open_conditionals > 0
                    || CONDITION.is_match(line)
                    || CONDITION.is_match(previous);
                let is_always_opened = !is_guarded && QUIET_OPEN.is_match(line);
                for literal in FILE_NAME.captures_iter(line) {
                    let before = &line[..literal.get(0).map_or(0, |it| it.start())];
                    if before.ends_with("require(") || before.ends_with("from ") {
                        continue;
                    }
                    let mut path = FILLED_IN.replace(&literal[1], "").into_owned();
                    if OWN_FOLDER.is_match(line) {
                        path = format!(
                            "{BESIDE_SOURCE}{}",
                            path.trim_start_matches("./").trim_start_matches('/')
                        );
                    }
                    found.push(NamedPath {
                        line: index + 1,
                        path,
                        is_always_opened,
                    });
                }
            }
            previous = line;
        }
        found
    }

    /// Whether `text` seems to take a file in place of standard input where there is one. Such a
    /// program is right only as long as that file is missing.
    pub fn may_swap_input_for_file(&self, text: &str) -> bool {
        let code = self.family().syntax().only_code(text);
        let swaps = self.family().input_swaps();
        swaps.iter().any(|swap| pattern(swap).is_match(&code))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::built_in;

    #[test]
    fn a_path_has_its_line_and_says_whether_it_is_always_opened() {
        let text = "#include \"a.h\"\n// \"b.txt\"\nfopen(\"c.txt\", \"r\");\n\
                    #ifdef X\n\n\nfopen(\"d.txt\", \"r\");\n#endif";
        let named = |line, path: &str, is_always_opened| NamedPath {
            line,
            path: path.into(),
            is_always_opened,
        };
        assert_eq!(
            built_in("c").named_paths(text),
            [named(3, "c.txt", true), named(7, "d.txt", false)]
        );
    }

    #[test]
    fn a_file_in_place_of_standard_input_is_told_from_one_beside_it() {
        for (language, text, swaps) in [
            ("c", "if (fopen(N, R)) freopen(N, R, stdin);", true),
            ("c", "FILE *f = fopen(N, R); if (!f) f = stdin;", true),
            (
                "c",
                "FILE *f = fopen(N, R); if (!f) return 1;\nscanf(D, &a);",
                false,
            ),
            (
                "cpp",
                "ifstream f(N); istream &in = f ? f : std::cin;",
                true,
            ),
            (
                "cpp",
                "ifstream f(N); if (f) f >> a; else { cin >> a; }",
                true,
            ),
            ("cpp", "ifstream f(N); f >> k; getline(std::cin, s);", false),
            (
                "java",
                "try { s = open(N); } catch (E e) {\ns = new Scanner(System.in); }",
                true,
            ),
            ("java", "k = open(N); s = new Scanner(System.in);", false),
            ("python", "if os.path.exists(N):\n  f = open(N)", true),
            (
                "python",
                "try:\n  f = open(N)\nexcept OSError:\n  f = sys.stdin",
                true,
            ),
            (
                "python",
                "input = sys.stdin.readline\nk = open(N).read()",
                false,
            ),
            (
                "javascript",
                "fs.readFileSync(fs.existsSync(N) ? N : 0)",
                true,
            ),
            (
                "rust",
                "match File::open(N) { Err(_) => Box::new(stdin()),",
                true,
            ),
            (
                "go",
                "in := os.Stdin\nif f, err := os.Open(N); err == nil { in = f }",
                true,
            ),
        ] {
            assert_eq!(
                built_in(language).may_swap_input_for_file(text),
                swaps,
                "{text}"
            );
        }
    }
}
