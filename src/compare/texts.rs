//! Two texts under any mode: made ready, compared, and their difference described.

use std::io::{self, Read};

use super::line_ends::trim_line_ends;
use super::{Shortfall, compare, contains, difference, is_space, numbers, pattern, symptoms};
use crate::files::Blob;
use crate::model::results::{Clue, Difference, LooserRule};
use crate::model::{Comparison, Mode};

/// An expected text and an output, with all taken out that does not count.
pub struct Texts {
    rules: Comparison,
    expected: Blob,
    actual: Blob,
    /// The output with all that was taken out.
    printed: Blob,
}

/// Why an output does not pass.
pub struct Failure {
    pub message: String,
    pub difference: Difference,
    pub clues: Vec<Clue>,
}

impl Texts {
    /// `ignored` are the patterns to take out.
    pub fn new(
        rules: Comparison,
        ignored: &[String],
        expected: &Blob,
        actual: &Blob,
    ) -> io::Result<Self> {
        let expected = match rules.mode {
            Mode::Regex => expected.clone(),
            _ => prepared(&rules, ignored, expected)?,
        };
        Ok(Self {
            rules,
            expected,
            actual: prepared(&rules, ignored, actual)?,
            printed: actual.clone(),
        })
    }

    /// `None` if the output passes. The difference has `context` equal lines before it.
    pub fn failure(&self, context: usize) -> io::Result<Option<Failure>> {
        let Some(Shortfall { at, mut message }) = self.shortfall(&self.rules)? else {
            return Ok(None);
        };
        let difference = difference(&self.rules, &self.expected, &self.actual, at, context)?;
        if message.is_empty() {
            message = format!(
                "first difference at line {}, column {}",
                difference.line, difference.column
            );
        }
        let mut clues = symptoms(&self.rules, &self.expected, &self.actual)?;
        // The other clues take the expected text for a whole output.
        if self.rules.mode.is_loose() {
            clues.retain(|clue| *clue == Clue::NoOutput);
        }
        if clues == [Clue::NoOutput] && trimmed(&self.printed)?.len() > 0 {
            clues.clear();
            "printed only text that is ignored, such as a prompt".clone_into(&mut message);
        }
        clues.extend(self.looser_rules()?.into_iter().map(Clue::PassesWith));
        Ok(Some(Failure {
            message,
            difference,
            clues,
        }))
    }

    /// Whether the expected text is such that its mode tells no outputs apart by it.
    pub fn expects_nothing(&self) -> io::Result<bool> {
        match self.rules.mode {
            Mode::Lines | Mode::Tokens | Mode::Exact => Ok(false),
            Mode::Contains | Mode::Regex => Ok(trimmed(&self.expected)?.len() == 0),
            Mode::Numbers => Ok(!numbers::has_number(&self.expected)?),
        }
    }

    fn shortfall(&self, rules: &Comparison) -> io::Result<Option<Shortfall>> {
        let (expected, actual) = (&self.expected, &self.actual);
        match rules.mode {
            Mode::Contains => contains::compare(rules, expected, actual),
            Mode::Regex => pattern::compare(rules, expected, actual),
            Mode::Numbers => numbers::compare(rules, expected, actual),
            Mode::Lines | Mode::Tokens | Mode::Exact => {
                let mismatch = compare(rules, expected, actual)?;
                if mismatch.is_some() && rules.joins_lines && rules.mode == Mode::Lines {
                    let joined = |text| trim_line_ends(text, b' ');
                    if compare(rules, &joined(expected)?, &joined(actual)?)?.is_none() {
                        return Ok(None);
                    }
                }
                Ok(mismatch.map(|at| Shortfall {
                    at,
                    message: String::new(),
                }))
            }
        }
    }

    /// The changes of one key under which a rejected output would pass. Large texts get none.
    fn looser_rules(&self) -> io::Result<Vec<LooserRule>> {
        let mut passing = Vec::new();
        if self.expected.in_memory().is_none() || self.actual.in_memory().is_none() {
            return Ok(passing);
        }
        for rule in LooserRule::ALL {
            let mut rules = self.rules;
            match rule {
                LooserRule::IgnoreCase => rules.ignore_case = true,
                _ if rules.mode.is_loose() => continue,
                LooserRule::Tokens => rules.mode = Mode::Tokens,
                LooserRule::Contains => rules.mode = Mode::Contains,
                LooserRule::Numbers => rules.mode = Mode::Numbers,
            }
            let looser = Self {
                rules,
                expected: self.expected.clone(),
                actual: self.actual.clone(),
                printed: self.printed.clone(),
            };
            if looser.shortfall(&rules)?.is_none() && !looser.expects_nothing()? {
                passing.push(rule);
            }
        }
        Ok(passing)
    }
}

fn prepared(rules: &Comparison, ignored: &[String], text: &Blob) -> io::Result<Blob> {
    let mut text = text.clone();
    // The other modes pass over line endings by themselves, but a pattern would see them.
    let meets_pattern = rules.mode == Mode::Regex || !ignored.is_empty();
    if rules.reads_like_classroom || (meets_pattern && rules.mode != Mode::Exact) {
        text = text.cleaned()?;
    }
    if !ignored.is_empty() {
        text = pattern::without(ignored, rules, &text)?;
    }
    if rules.reads_like_classroom {
        text = trimmed(&text)?;
    }
    Ok(text)
}

/// Without white space at its start and its end.
fn trimmed(text: &Blob) -> io::Result<Blob> {
    let mut first = None;
    let mut end = 0;
    for (offset, byte) in (0..).zip(text.buffered().bytes()) {
        if !is_space(byte?) {
            first.get_or_insert(offset);
            end = offset + 1;
        }
    }
    let start = first.unwrap_or(0);
    let mut kept = text.skip(start).reader().take(end - start);
    text.rewritten(|out| io::copy(&mut kept, out).map(drop))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rules(mode: Mode) -> Comparison {
        Comparison {
            mode,
            ..Comparison::default()
        }
    }

    fn failure(
        rules: Comparison,
        ignored: &[&str],
        expected: &str,
        actual: &[u8],
    ) -> Option<Failure> {
        let ignored: Vec<String> = ignored.iter().map(ToString::to_string).collect();
        let expected = Blob::from(expected.as_bytes().to_vec());
        let texts = Texts::new(rules, &ignored, &expected, &actual.to_vec().into());
        texts.unwrap().failure(3).unwrap()
    }

    fn assert_table(rules: Comparison, table: &[(&str, &str, bool)]) {
        for &(expected, actual, passes) in table {
            let failure = failure(rules, &[], expected, actual.as_bytes());
            assert_eq!(failure.is_none(), passes, "{expected:?} and {actual:?}");
        }
    }

    #[test]
    fn contains_finds_whole_words_and_numbers_in_order() {
        assert_table(
            rules(Mode::Contains),
            &[
                ("5\n", "Sum: 5.\n", true),
                ("5\n", "15 then 5cm", true),
                ("5\n", "1-5", true),
                ("5\n", "wait...5", true),
                ("5\n", "15 51 -5 5.5 0.5 .5 5e3", false),
                ("-5\n", "x=-5", true),
                ("valid\n", "invalid validity", false),
                ("a \r\n\r\nb\r\n", "> a, b", true),
                ("a\nb\n", "b\na\n", false),
                ("a\na\n", "a\n", false),
                ("답\n", "정답은", true),
                ("", "anything", true),
            ],
        );
    }

    #[test]
    fn contains_takes_a_tolerance_and_any_letter_case() {
        let lenient = Comparison {
            ignore_case: true,
            absolute_tolerance: Some(0.01),
            ..rules(Mode::Contains)
        };
        assert_table(
            lenient,
            &[
                ("area 3.14 m\n", "r? AREA 3.14159 m", true),
                ("area 3.14\n", "area 3.2", false),
                ("3.14\n", "13.14 -3.14", false),
            ],
        );
    }

    #[test]
    fn numbers_are_compared_by_their_exact_value() {
        assert_table(
            rules(Mode::Numbers),
            &[
                ("5 0.5 1000 0", "a=05.0, b=.50; 1e3 -0.", true),
                ("3 5", "3-5", true),
                ("5", "-5", false),
                ("5", "50", false),
                ("5", "5 5", false),
                ("5 6", "5", false),
                ("9007199254740993", "9007199254740992", false),
            ],
        );
    }

    #[test]
    fn a_pattern_is_found_anywhere_and_anchors_at_lines() {
        assert_table(
            rules(Mode::Regex),
            &[
                ("^sum \\d+$\r\n", "n?\r\nsum 12\r\nbye", true),
                ("^sum \\d+$\n", "sum 12x\n", false),
                ("a\nb\n", "a\r\nb", true),
                ("^caf.$", "café", true),
                ("^[가-힣]{2}$", "정답", true),
                ("\\b5\\b", "15", false),
                ("(a*)*b", &"a".repeat(10_000), false),
            ],
        );
    }

    #[test]
    fn classroom_trims_both_texts_and_finds_any_part() {
        let classroom = |mode| Comparison {
            reads_like_classroom: true,
            ..rules(mode)
        };
        let included = [
            ("5", "15", true),
            ("a\nb", "a\r\nb", true),
            ("a\nb", "a\n\nb", false),
        ];
        assert_table(classroom(Mode::Contains), &included);
        let exact = [("a\nb", "\n a\r\nb \n", true), ("a\nb", "a \nb", false)];
        assert_table(classroom(Mode::Exact), &exact);
        assert_table(
            classroom(Mode::Regex),
            &[("^a$", " a\n", true), ("^a$", "b\na", false)],
        );
    }

    #[test]
    fn an_answer_is_found_after_bad_bytes_and_across_a_windows_edge() {
        for padding in [1, 73_780, 73_785, 73_790, 200_000] {
            let output = [vec![0xff; padding], b"sum 12345".to_vec()].concat();
            for mode in [Mode::Contains, Mode::Numbers, Mode::Regex] {
                assert!(failure(rules(mode), &[], "sum 12345", &output).is_none());
                assert!(failure(rules(mode), &[], "sum 12346", &output).is_some());
            }
        }
    }

    #[test]
    fn ignored_text_is_taken_out_of_both_sides() {
        let ignored = ["Enter [^:]*: *", "^debug.*\n"];
        let output = b"Enter a: Enter b: 3\r\ndebug \xff\r\n4";
        assert!(failure(rules(Mode::Lines), &ignored, "Enter x: 3\n4\n", output).is_none());
        assert!(failure(rules(Mode::Lines), &ignored, "3\n5\n", output).is_some());
    }

    #[test]
    fn a_failure_says_how_far_it_got() {
        for (mode, expected, part) in [
            (
                Mode::Contains,
                "sum\n7\n",
                "found 1 expected line, then looked for `7`",
            ),
            (
                Mode::Regex,
                "sum \\d+ cm",
                "its start matches, but not `cm`",
            ),
            (
                Mode::Numbers,
                "12 4",
                "number 2 of the output should be `4`, and is `3`",
            ),
        ] {
            let failure = failure(rules(mode), &[], expected, b"sum 12 m 3").unwrap();
            assert!(failure.message.contains(part), "{}", failure.message);
        }
    }
}
