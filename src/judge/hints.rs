//! What a student should change, said once and only on evidence. A hint never changes a verdict.

use std::collections::HashSet;

use regex_lite::Regex;

use crate::model::Verdict;
use crate::model::results::{CaseResult, Clue, Hint, SubmissionResult};
use crate::problem::Problem;
use crate::submission::{SourceFile, Sources, code};

const NOT_FOUND_SIGNS: [&str; 5] = ["FileNotFound", "NoSuchFile", "ENOENT", "No such file", "no such file"];

/// A word in the compiler's errors, and what to do about it.
const COMPILE_HINTS: [(&str, &str, &str); 9] = [
    (
        "Missing parentheses in call to 'print'",
        "python2",
        "This is Python 2. Write print(x) with parentheses, and input() for raw_input().",
    ),
    ("conio.h", "visual-studio", "conio.h exists only on Windows. Remove it, along with getch() and the like."),
    ("indows.h", "visual-studio", "windows.h exists only on Windows. Remove it and what it is used for."),
    ("::main' must return 'int'", "visual-studio", "Only Visual Studio accepts `void main`. Write `int main`."),
    (
        "_s' was not declared",
        "visual-studio",
        "Functions that end in _s are Visual Studio's own. Use the one without _s.",
    ),
    ("_s'\n", "visual-studio", "Functions that end in _s are Visual Studio's own. Use the one without _s."),
    ("itoa'", "visual-studio", "itoa is not standard. Use sprintf, or std::to_string in C++."),
    (
        "symbol:   class ",
        "missing-class",
        "A class is used that is neither imported nor among the files. Import it, or hand in its file too.",
    ),
    ("undefined reference to `main'", "no-main", "There is no `main` function for the program to start in."),
];

fn hint(code: &str, text: impl Into<String>) -> Hint {
    Hint { code: code.to_owned(), text: text.into(), quotes_case: None }
}

fn clues(case: &CaseResult) -> &[Clue] {
    case.detail.as_ref().map_or(&[], |detail| &detail.clues)
}

fn stderr(case: &CaseResult) -> &str {
    case.detail.as_ref().and_then(|detail| detail.stderr.as_deref()).unwrap_or_default()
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
        let errors = result.message.as_deref().unwrap_or_default().replace(['‘', '’'], "'");
        return COMPILE_HINTS
            .iter()
            .filter(|known| errors.contains(known.0))
            .take(1)
            .map(|known| hint(known.1, known.2))
            .collect();
    }
    let failures: Vec<_> =
        result.failures().map(|(_, case)| case).filter(|case| case.verdict != Verdict::JudgeError).collect();
    if failures.is_empty() {
        return Vec::new();
    }
    let evidence = Evidence { problem, sources, result, failures };
    // These two explain every other symptom.
    if let Some(cause) = evidence.reads_file().or_else(|| evidence.python2()) {
        return vec![cause];
    }
    let mut hints = evidence.by_clue();
    hints.extend(
        [evidence.exception(), evidence.off_by(), evidence.same_output(), evidence.exit_code()].into_iter().flatten(),
    );
    hints
}

impl Evidence<'_> {
    fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.sources.iter().flat_map(|sources| &sources.files)
    }

    fn by_clue(&self) -> Vec<Hint> {
        let output_file = self.problem.output_file.as_ref().map(|name| name.display().to_string()).unwrap_or_default();
        let writes_file = format!("The answer must be written to the file {output_file}, not printed.");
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
            let showing = self.failures.iter().filter(|case| clues(case).contains(clue)).count();
            showing > 0 && (*clue != Clue::ExtraOutput || showing * 2 > self.failures.len())
        };
        known.iter().filter(|known| is_shown(&known.0)).map(|known| hint(known.1, known.2)).collect()
    }

    fn recursion_advice(&self) -> &'static str {
        match self.failures.iter().any(|case| stderr(case).contains("RecursionError")) {
            true => {
                "The recursion went deeper than Python allows. Use a loop with a stack or queue, or raise sys.setrecursionlimit."
            }
            false => {
                "The recursion went so deep that the stack overflowed. Check that it ends, or use a loop with a stack or queue."
            }
        }
    }

    /// The path is taken from the source, so the hint holds nothing of any case.
    fn reads_file(&self) -> Option<Hint> {
        let literal = Regex::new(r#"["']([^"'\n]*\.\w{1,4})["']"#).ok()?;
        let opens = Regex::new(r"\b(freopen|fopen)(_s)?\b.*\x22rt?\x22|\bifstream\b|\.open\(|\bos\.Open\b").ok()?;
        let complaints: Vec<_> = self
            .failures
            .iter()
            .map(|case| stderr(case))
            .filter(|text| NOT_FOUND_SIGNS.iter().any(|sign| text.contains(sign)))
            .collect();
        let ignores_input = self.result.passed * 4 <= self.failures.len() && self.distinct_outputs().len() <= 1;
        for file in self.files() {
            let is_python = file.name.to_lowercase().ends_with(".py");
            let is_guarded = ["ONLINE_JUDGE", "LOCAL", "BOJ", "DEBUG"].iter().any(|guard| file.text.contains(guard));
            for (index, line) in
                code::without_comments(&file.text, if is_python { "#" } else { "//" }, true).lines().enumerate()
            {
                let Some(path) = literal.captures(line).and_then(|found| found.get(1)).map(|path| path.as_str()) else {
                    continue;
                };
                let base = path.rsplit(['/', '\\']).next().unwrap_or(path);
                let is_named = complaints
                    .iter()
                    .any(|text| text.contains(base) || text.contains("Os {") || !text.contains(['"', '\'', '(']));
                let is_provided =
                    self.problem.input_file.as_deref().is_some_and(|given| given == path.trim_start_matches("./"));
                let is_import =
                    line.contains("require(") && !line.contains("read") || line.trim_start().starts_with("#include");
                if !is_provided && !is_import && (is_named || (ignores_input && !is_guarded && opens.is_match(line))) {
                    let (line, name, path) = (index + 1, &file.name, crate::text::one_line(path));
                    return Some(hint(
                        "reads-file",
                        format!(
                            "Line {line} of {name} opens the file \"{path}\", which is not there when it is graded. Read from standard input instead."
                        ),
                    ));
                }
            }
        }
        None
    }

    fn python2(&self) -> Option<Hint> {
        let (old, new) = [("raw_input", "input"), ("xrange", "range")].into_iter().find(|(old, _)| {
            let complaint = format!("name '{old}' is not defined");
            self.failures.iter().any(|case| stderr(case).contains(&complaint))
                && self.files().any(|file| file.text.contains(old))
        })?;
        Some(hint("python2", format!("{old}() is Python 2. In Python 3, write {new}().")))
    }

    fn exception(&self) -> Option<Hint> {
        let mut crashes = self.failures.iter().filter(|case| !clues(case).contains(&Clue::DeepStack));
        crashes.find_map(|case| {
            let (name, place) = clues(case)
                .iter()
                .find_map(|clue| if let Clue::Exception(name, place) = clue { Some((name, place)) } else { None })?;
            let place = place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
            Some(Hint {
                quotes_case: Some(case.name.clone()),
                ..hint("exception", format!("The program ended with an uncaught {name}{place}."))
            })
        })
    }

    fn digests(&self) -> impl Iterator<Item = (&str, &str)> {
        self.failures.iter().flat_map(|case| clues(case)).filter_map(|clue| match clue {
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
            && self.digests().map(|(expected, _)| expected).collect::<HashSet<_>>().len() > 1
    }

    fn off_by(&self) -> Option<Hint> {
        let offset = |case: &CaseResult| {
            clues(case).iter().find_map(|clue| if let Clue::OffBy(offset) = clue { Some(*offset) } else { None })
        };
        let first = offset(self.failures[0])
            .filter(|first| self.shows_a_pattern() && self.failures.iter().all(|case| offset(case) == Some(*first)))?;
        let text = format!(
            "Every wrong answer is too {} by exactly {}. Check what is counted at the start and at the end.",
            if first > 0 { "large" } else { "small" },
            first.unsigned_abs()
        );
        Some(Hint { quotes_case: Some(self.failures[0].name.clone()), ..hint("off-by", text) })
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
        (self.shows_a_pattern() && self.distinct_outputs().len() == 1).then(|| hint("same-output", text))
    }

    fn exit_code(&self) -> Option<Hint> {
        let is_quiet_exit = |case: &&CaseResult| {
            case.verdict == Verdict::RuntimeError && case.exit_code.is_some() && stderr(case).is_empty()
        };
        let has_void_main =
            self.sources?.language.has_headers() && self.files().any(|file| file.text.contains("void main"));
        let text = "`void main` leaves the exit code to chance outside Visual Studio. Write `int main`, and return 0.";
        (has_void_main && self.failures.iter().any(is_quiet_exit)).then(|| hint("visual-studio", text))
    }
}
