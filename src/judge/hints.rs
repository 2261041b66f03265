//! What a student should change, said once and only on evidence. A hint never changes a verdict.

use std::collections::HashSet;

use regex_lite::Regex;

use crate::model::Verdict;
use crate::model::results::{CaseResult, Clue, Hint, SubmissionResult};
use crate::problem::Problem;
use crate::submission::{SourceFile, Sources, code};

const NOT_FOUND_SIGNS: [&str; 5] = [
    "FileNotFound",
    "NoSuchFile",
    "ENOENT",
    "No such file",
    "no such file",
];

const MISSING_FILE: &str = "It uses a header or module that is neither installed nor among the files. If that is your own, give the folder with all your files.";

/// A pattern in the compiler's errors, and what to do about it.
const COMPILE_HINTS: [(&str, &str, &str); 9] = [
    (
        "Missing parentheses in call to 'print'",
        "python2",
        "This is Python 2. Write print(x) with parentheses, and input() for raw_input().",
    ),
    (
        "conio.h",
        "visual-studio",
        "conio.h exists only on Windows. Remove it, along with getch() and the like.",
    ),
    (
        "indows.h",
        "visual-studio",
        "windows.h exists only on Windows. Remove it and what it is used for.",
    ),
    (
        "::main' must return 'int'",
        "visual-studio",
        "Only Visual Studio accepts `void main`. Write `int main`.",
    ),
    (
        r"\b(\w*(scanf|printf|open|time)|(str|wcs|mem|get|_ito|fread|qsort)[a-z]*)_s'",
        "visual-studio",
        "Functions that end in _s are Visual Studio's own. Use the one without _s.",
    ),
    (r"\.h(pp)?: No such file", "missing-file", MISSING_FILE),
    (
        "itoa'",
        "visual-studio",
        "itoa is not standard. Use sprintf, or std::to_string in C++.",
    ),
    (
        "symbol:   class ",
        "missing-class",
        "A class is used that is neither imported nor among the files. Import it, or give the folder with all your files.",
    ),
    (
        "undefined reference to `main'",
        "no-main",
        "There is no `main` function for the program to start in.",
    ),
];

fn hint(code: &str, text: impl Into<String>) -> Hint {
    Hint {
        code: code.to_owned(),
        text: text.into(),
        quotes_case: None,
    }
}

fn clues(case: &CaseResult) -> &[Clue] {
    case.detail.as_ref().map_or(&[], |detail| &detail.clues)
}

fn stderr(case: &CaseResult) -> &str {
    case.detail
        .as_ref()
        .and_then(|detail| detail.stderr.as_deref())
        .unwrap_or_default()
}

struct Evidence<'a> {
    problem: &'a Problem,
    sources: Option<&'a Sources>,
    result: &'a SubmissionResult,
    /// In report order, and so samples first.
    failures: Vec<&'a CaseResult>,
}

pub fn hints(problem: &Problem, sources: Option<&Sources>, result: &SubmissionResult) -> Vec<Hint> {
    if result.verdict == Verdict::CompileError {
        let errors = result
            .message
            .as_deref()
            .unwrap_or_default()
            .replace(['‘', '’'], "'");
        return COMPILE_HINTS
            .iter()
            .filter(|known| Regex::new(known.0).is_ok_and(|pattern| pattern.is_match(&errors)))
            .take(1)
            .map(|known| hint(known.1, known.2))
            .collect();
    }
    let failures: Vec<_> = result
        .failures()
        .map(|(_, case)| case)
        .filter(|case| case.verdict != Verdict::JudgeError)
        .collect();
    if failures.is_empty() {
        return Vec::new();
    }
    let evidence = Evidence {
        problem,
        sources,
        result,
        failures,
    };
    // These explain every other symptom.
    let causes = [
        Evidence::missing_module,
        Evidence::reads_file,
        Evidence::python2,
        Evidence::windows_format,
    ];
    if let Some(cause) = causes.iter().find_map(|cause| cause(&evidence)) {
        return vec![cause];
    }
    let mut hints = evidence.by_clue();
    hints.extend(
        [
            evidence.exception(),
            evidence.off_by(),
            evidence.same_output(),
            evidence.exit_code(),
        ]
        .into_iter()
        .flatten(),
    );
    hints
}

impl Evidence<'_> {
    fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.sources.iter().flat_map(|sources| &sources.files)
    }

    fn by_clue(&self) -> Vec<Hint> {
        let output_file = self
            .problem
            .rules
            .output_file
            .as_ref()
            .map(|name| name.display().to_string())
            .unwrap_or_default();
        let writes_file =
            format!("The answer must be written to the file {output_file}, not printed.");
        let known: [(Clue, &str, &str); 9] = [
            (
                Clue::NoOutput,
                "no-output",
                "The program printed nothing. Print the answer to standard output, and flush any buffer before it ends.",
            ),
            (
                Clue::ExtraOutput,
                "extra-output",
                "The answer is there, but so is other text. Remove prompts, and send debug prints to standard error.",
            ),
            (
                Clue::WhiteSpace,
                "white-space",
                "Only the white space differs. Check the blanks, line breaks and empty lines.",
            ),
            (
                Clue::LetterCase,
                "letter-case",
                "Only upper and lower case differ. Spell the output exactly as the statement does.",
            ),
            (Clue::DeepStack, "recursion", self.recursion_advice()),
            (
                Clue::HeapExhausted,
                "heap",
                "The heap is full. Look for a queue or list that keeps growing, or an array that is too large.",
            ),
            (
                Clue::Idle,
                "idle",
                "The program waited instead of computing. Remove sleeps and pauses, and read only the input that there is.",
            ),
            (
                Clue::Deadlock,
                "flush",
                "Both sides were waiting. Flush standard output after each line: fflush(stdout), std::endl or flush=True.",
            ),
            (Clue::NoOutputFile, "no-output-file", &writes_file),
        ];
        // A short answer turns up in a wrong output by chance, so one case among many is no evidence.
        let is_shown = |clue: &Clue| {
            let showing = self
                .failures
                .iter()
                .filter(|case| clues(case).contains(clue))
                .count();
            showing > 0 && (*clue != Clue::ExtraOutput || showing * 2 > self.failures.len())
        };
        known
            .iter()
            .filter(|known| is_shown(&known.0))
            .map(|known| hint(known.1, known.2))
            .collect()
    }

    fn recursion_advice(&self) -> &'static str {
        match self
            .failures
            .iter()
            .any(|case| stderr(case).contains("RecursionError"))
        {
            true => {
                "The recursion went deeper than Python allows. Use a loop with a stack or queue, or raise sys.setrecursionlimit."
            }
            false => {
                "The recursion went so deep that the stack overflowed. Check that it ends, or use a loop with a stack or queue."
            }
        }
    }

    fn reads_file(&self) -> Option<Hint> {
        let is_complaint = |line: &&str| NOT_FOUND_SIGNS.iter().any(|sign| line.contains(sign));
        let complaint = self
            .failures
            .iter()
            .find_map(|case| Some((case, stderr(case).lines().rfind(is_complaint)?)));
        let ignores_input =
            self.result.passed * 4 <= self.failures.len() && self.distinct_outputs().len() <= 1;
        let provided = [
            &self.problem.rules.input_file,
            &self.problem.rules.output_file,
        ];
        let is_provided = |path: &str| {
            provided
                .into_iter()
                .flatten()
                .any(|given| given == path.trim_start_matches("./"))
        };
        let is_named = |path: &str| {
            let base = path.rsplit(['/', '\\']).next().unwrap_or(path);
            complaint.is_some_and(|(_, text)| {
                text.contains(base) || text.contains("Os {") || !text.contains(['"', '\'', '('])
            })
        };
        let paths = Vec::from_iter(self.files().flat_map(|file| {
            code::paths(file)
                .into_iter()
                .map(move |named| (file, named))
        }));
        let (file, named) = paths.iter().find(|(_, named)| {
            !is_provided(&named.path)
                && (is_named(&named.path) || (ignores_input && named.is_always_opened))
        })?;
        let advice = self
            .problem
            .rules
            .input_file
            .as_ref()
            .map_or("Read from standard input instead".into(), |given| {
                format!("Open {} in the working folder instead", given.display())
            });
        let (line, name, path) = (named.line, &file.name, crate::text::one_line(&named.path));
        let text = format!(
            "Line {line} of {name} opens the file \"{path}\", which is not there when it is graded. {advice}."
        );
        // A program that names more than an input and an output could pick one by a secret input.
        let quotes_case = complaint
            .filter(|_| paths.len() > 2)
            .map(|(case, _)| case.name.clone());
        Some(Hint {
            quotes_case,
            ..hint("reads-file", text)
        })
    }

    fn missing_module(&self) -> Option<Hint> {
        let is_missing = |case: &&CaseResult| {
            ["ModuleNotFoundError", "Cannot find module"]
                .iter()
                .any(|sign| stderr(case).contains(sign))
        };
        self.failures
            .iter()
            .all(is_missing)
            .then(|| hint("missing-file", MISSING_FILE))
    }

    fn windows_format(&self) -> Option<Hint> {
        let uses = |file: &SourceFile| {
            !file.text.contains("%ll")
                && code::without_comments(&file.text, "//", true).contains("%I64")
        };
        self.files().any(uses).then(|| {
            hint(
                "visual-studio",
                "%I64d means a 64-bit number only on Windows. Write %lld.",
            )
        })
    }

    fn python2(&self) -> Option<Hint> {
        let (old, new) = [("raw_input", "input"), ("xrange", "range")]
            .into_iter()
            .find(|(old, _)| {
                let complaint = format!("name '{old}' is not defined");
                self.failures
                    .iter()
                    .any(|case| stderr(case).contains(&complaint))
                    && self.files().any(|file| file.text.contains(old))
            })?;
        Some(hint(
            "python2",
            format!("{old}() is Python 2. In Python 3, write {new}()."),
        ))
    }

    fn exception(&self) -> Option<Hint> {
        let mut crashes = self
            .failures
            .iter()
            .filter(|case| !clues(case).contains(&Clue::DeepStack));
        crashes.find_map(|case| {
            let (name, place) = clues(case).iter().find_map(|clue| {
                if let Clue::Exception(name, place) = clue {
                    Some((name, place))
                } else {
                    None
                }
            })?;
            let place = place
                .as_ref()
                .map(|place| format!(" at {place}"))
                .unwrap_or_default();
            Some(Hint {
                quotes_case: Some(case.name.clone()),
                ..hint(
                    "exception",
                    format!("The program ended with an uncaught {name}{place}."),
                )
            })
        })
    }

    fn digests(&self) -> impl Iterator<Item = (&str, &str)> {
        self.failures
            .iter()
            .flat_map(|case| clues(case))
            .filter_map(|clue| match clue {
                Clue::Digests(expected, actual) => Some((expected.as_str(), actual.as_str())),
                _ => None,
            })
    }

    fn distinct_outputs(&self) -> HashSet<&str> {
        self.digests().map(|(_, actual)| actual).collect()
    }

    /// Whether every failure is a wrong answer, and they do not all expect the same.
    fn shows_a_pattern(&self) -> bool {
        self.digests().count() == self.failures.len()
            && self
                .digests()
                .map(|(expected, _)| expected)
                .collect::<HashSet<_>>()
                .len()
                > 1
    }

    fn off_by(&self) -> Option<Hint> {
        let offset = |case: &CaseResult| {
            clues(case).iter().find_map(|clue| {
                if let Clue::OffBy(offset) = clue {
                    Some(*offset)
                } else {
                    None
                }
            })
        };
        let first = offset(self.failures[0]).filter(|first| {
            self.shows_a_pattern()
                && self
                    .failures
                    .iter()
                    .all(|case| offset(case) == Some(*first))
        })?;
        let text = format!(
            "Every wrong answer is too {} by exactly {}. Check what is counted at the start and at the end.",
            if first > 0 { "large" } else { "small" },
            first.unsigned_abs()
        );
        Some(Hint {
            quotes_case: Some(self.failures[0].name.clone()),
            ..hint("off-by", text)
        })
    }

    fn same_output(&self) -> Option<Hint> {
        let text = match self.result.passed * 4 <= self.failures.len() {
            true => {
                "The output never changes with the input. Check that the input is read, and that no sample is pasted into the code."
            }
            false => {
                "Every failing case gets the same wrong output. Look for a starting value or a \"not found\" that is printed as the answer."
            }
        };
        (self.shows_a_pattern() && self.distinct_outputs().len() == 1)
            .then(|| hint("same-output", text))
    }

    fn exit_code(&self) -> Option<Hint> {
        let is_quiet_exit = |case: &&CaseResult| {
            case.verdict == Verdict::RuntimeError
                && case.exit_code.is_some()
                && stderr(case).is_empty()
        };
        let has_void_main = self.sources?.language.has_headers()
            && self.files().any(|file| file.text.contains("void main"));
        let text = "`void main` leaves the exit code to chance outside Visual Studio. Write `int main`, and return 0.";
        (has_void_main && self.failures.iter().any(is_quiet_exit))
            .then(|| hint("visual-studio", text))
    }
}
