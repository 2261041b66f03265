//! One submission's report.

use unicode_width::UnicodeWidthStr;

use super::{BOLD, CYAN, DIM, Page, YELLOW, paint, style_of};
use crate::model::results::{
    CaseResult, Counterexample, InputPreview, Picture, ProblemInfo, SubmissionResult,
};
use crate::model::{Presentation, Show, Size, Time, Verdict};
use crate::report::analysis::verdict_counts;
use crate::report::{score_text, student_text};
use crate::text;

const FAILURES_IN_FULL: usize = 3;
const MOST_LISTED: usize = 12;
const INPUT_LINES: usize = 10;

/// Commands that the report can suggest.
#[derive(Default)]
pub struct Commands {
    /// What comes before and after `--case NAME`.
    pub rerun: Option<(String, String)>,
    pub stress: Option<String>,
}

impl Page {
    pub fn submission(
        &mut self,
        result: &SubmissionResult,
        problem: Option<&ProblemInfo>,
        look: &Presentation,
        commands: &Commands,
    ) {
        if look.show != Show::Summary {
            self.gap();
            let title = problem
                .and_then(|problem| problem.title.as_ref())
                .map(|title| format!(" {title}"));
            let language = result
                .language
                .as_ref()
                .map(|language| format!(" ({language})"));
            let heading = format!(
                "{}: {}{}",
                title.unwrap_or_default(),
                student_text(result),
                language.unwrap_or_default()
            );
            self.prose(&text::one_line(&result.problem), BOLD, &heading);
            self.body(result, problem, look, commands);
            if self.text.lines().count() > 1 {
                self.gap();
            }
        }
        self.summary(result);
    }

    fn body(
        &mut self,
        result: &SubmissionResult,
        problem: Option<&ProblemInfo>,
        look: &Presentation,
        commands: &Commands,
    ) {
        if let Some(message) = &result.message {
            self.gap();
            self.line(paint(style_of(result.verdict), result.verdict.words()));
            message.lines().for_each(|line| self.prose("  ", DIM, line));
        }
        let input =
            |index: usize| problem.and_then(|problem| problem.cases.get(index)?.input.as_ref());
        let mut in_full = Vec::from_iter(result.failures());
        if look.show != Show::All {
            in_full.sort_by_key(|(index, _)| input(*index).map_or(u64::MAX, |input| input.bytes));
            // Each kind of failure is shown once before any is shown twice.
            let kinds = Vec::from_iter(in_full.iter().map(|(_, case)| case.verdict));
            let mut position = 0..;
            in_full.sort_by_cached_key(|(_, case)| {
                position.next() != kinds.iter().position(|kind| *kind == case.verdict)
            });
            in_full.truncate(FAILURES_IN_FULL);
            in_full.sort_by_key(|(index, _)| *index);
        }
        for (index, case) in &in_full {
            self.failure(case, input(*index), look, commands);
        }
        let is_listed = |(index, case): &(usize, &CaseResult)| {
            look.show == Show::All
                || case.close
                || (case.verdict.is_failure() && in_full.iter().all(|shown| shown.0 != *index))
        };
        let listed = Vec::from_iter(
            result
                .cases
                .iter()
                .enumerate()
                .filter(is_listed)
                .map(|(_, case)| case),
        );
        self.list(
            &listed,
            if look.show == Show::All {
                usize::MAX
            } else {
                MOST_LISTED
            },
        );
        self.groups(result);
        result
            .counterexample
            .iter()
            .for_each(|found| self.counterexample(found));
        self.timeouts(&[result]);
        self.advice(result, commands);
    }

    fn failure(
        &mut self,
        case: &CaseResult,
        input: Option<&InputPreview>,
        look: &Presentation,
        commands: &Commands,
    ) {
        self.gap();
        let (name, usage) = (text::one_line(&case.name), usage(case));
        let name = text::clip(
            &name,
            self.width
                .saturating_sub(case.verdict.words().len() + usage.len() + 8)
                .max(10),
        );
        let verdict = paint(
            style_of(case.verdict),
            format!("{} {}", case.verdict, case.verdict.words()),
        );
        self.line(format!(
            "{verdict}  {}  {}",
            paint(BOLD, name),
            paint(DIM, usage)
        ));
        if let Some(input) = input {
            let lines = Vec::from_iter(input.text.lines().take(INPUT_LINES + 1));
            let is_whole = lines.len() <= INPUT_LINES && input.text.len() as u64 >= input.bytes;
            let shown = if is_whole || input.picture.is_some() {
                input.text.clone()
            } else {
                lines[..lines.len().min(4)].join("\n")
                    + &format!("\n… {} in all", Size(input.bytes))
            };
            self.input(&shown, input.picture.as_ref());
        }
        if let Some(message) = &case.message {
            self.prose("  ", DIM, message);
        }
        if let Some(detail) = &case.detail {
            detail
                .difference
                .iter()
                .for_each(|difference| self.diff(difference, look, ["expected", "printed"]));
            let texts = [
                ("output", &detail.output),
                ("dialogue  < to the program  > from it", &detail.dialogue),
                ("for staff", &detail.staff_message),
                ("standard error", &detail.stderr),
            ];
            texts
                .iter()
                .filter_map(|(heading, text)| Some((heading, text.as_ref()?)))
                .for_each(|(heading, text)| self.block(heading, text));
        }
        if let Some((before, after)) = &commands.rerun {
            let separator = if case.name.starts_with('-') { '=' } else { ' ' };
            self.command(
                "  again:",
                &format!(
                    "{before} --case{separator}{}{after}",
                    text::shell_word(&case.name)
                ),
            );
        }
    }

    /// A command is never clipped; a long one goes on after a backslash, as a shell reads it.
    fn command(&mut self, label: &str, command: &str) {
        let fits = label.len() + 1 + command.width() <= self.width;
        let command = if fits {
            command.to_owned()
        } else {
            command.replacen(" --case", " \\\n      --case", 1)
        };
        self.line(format!("{} {command}", paint(CYAN, label)));
    }

    /// The picture stands beside the input where there is room, else under it.
    fn input(&mut self, input: &str, picture: Option<&Picture>) {
        let Some(drawn) = picture.and_then(|picture| picture.text.as_deref()) else {
            return self.block("input", input);
        };
        let widest = |text: &str| text.lines().map(UnicodeWidthStr::width).max().unwrap_or(0);
        if widest(input) + widest(drawn) + 8 > self.width {
            self.block("input", input);
            return self.block("picture", drawn);
        }
        let (mut left, mut right) = (input.lines(), drawn.lines());
        let beside = std::iter::from_fn(|| match (left.next(), right.next()) {
            (None, None) => None,
            (left, right) => Some(format!(
                "{}    {}\n",
                text::fit(left.unwrap_or_default(), widest(input)),
                right.unwrap_or_default()
            )),
        });
        self.block("input", &beside.collect::<String>());
    }

    fn list(&mut self, cases: &[&CaseResult], most: usize) {
        if cases.is_empty() {
            return;
        }
        self.gap();
        let (shown, rest) = cases.split_at(cases.len().min(most));
        let columns = shown
            .iter()
            .map(|case| case.name.width())
            .max()
            .unwrap_or(0)
            .min(self.width - 30);
        for case in shown {
            let usage = if case.verdict == Verdict::Skipped {
                case.message.clone().unwrap_or_default()
            } else {
                usage(case)
            };
            let remark = if case.close {
                paint(YELLOW, "  close to a limit")
            } else {
                String::new()
            };
            let verdict = paint(style_of(case.verdict), format!("{:<4}", case.verdict));
            self.line(format!(
                "{verdict} {}  {}{remark}",
                text::fit(&text::one_line(&case.name), columns),
                paint(DIM, text::one_line(usage))
            ));
        }
        if !rest.is_empty() {
            self.line(format!(
                "… and {} more ({}); -v shows every case",
                rest.len(),
                verdict_counts(rest.iter().map(|case| case.verdict))
            ));
        }
    }

    fn groups(&mut self, result: &SubmissionResult) {
        let columns = result
            .groups
            .iter()
            .map(|group| group.name.width())
            .max()
            .unwrap_or(0)
            .min(self.width - 24);
        for (index, group) in result.groups.iter().enumerate() {
            if index == 0 {
                self.gap();
            }
            let name = text::fit(&text::one_line(&group.name), columns);
            self.line(format!(
                "group {name}  {}/{}",
                text::points(group.score),
                text::points(group.max_score)
            ));
        }
    }

    pub fn counterexample(&mut self, found: &Counterexample) {
        self.gap();
        self.line(format!(
            "{} on this input",
            paint(
                style_of(found.verdict),
                format!("{} {}", found.verdict, found.verdict.words())
            )
        ));
        self.input(
            &text::first_lines(&found.input, 40, 1000),
            found.picture.as_ref(),
        );
        for (heading, output) in [("expected", &found.expected), ("printed", &found.actual)] {
            self.block(
                heading,
                &if output.is_empty() {
                    "(nothing)".into()
                } else {
                    text::first_lines(output, 12, 1000)
                },
            );
        }
        found
            .message
            .iter()
            .for_each(|message| self.prose("  ", DIM, message));
        found
            .stderr
            .iter()
            .for_each(|stderr| self.block("standard error", stderr));
        if found.unstable {
            let text = "The output changes from run to run on this input. Look for a variable that is never set, an index out of range, or randomness.";
            self.prose("unstable: ", YELLOW.bold(), text);
        }
    }

    fn advice(&mut self, result: &SubmissionResult, commands: &Commands) {
        let can_stress = result
            .failures()
            .any(|(_, case)| case.verdict != Verdict::JudgeError);
        let stress = commands.stress.as_ref().filter(|_| can_stress);
        if !result.hints.is_empty() || stress.is_some() {
            self.gap();
        }
        result
            .hints
            .iter()
            .for_each(|hint| self.prose("hint: ", YELLOW.bold(), &hint.text));
        result
            .notes
            .iter()
            .for_each(|note| self.prose("note: ", BOLD, note));
        if !result.isolation_gaps.is_empty() {
            self.prose(
                "note: ",
                BOLD,
                &format!(
                    "isolation was partial: {}",
                    result.isolation_gaps.join("; ")
                ),
            );
        }
        stress
            .iter()
            .for_each(|command| self.command("find a small failing input:", command));
    }

    fn summary(&mut self, result: &SubmissionResult) {
        let skipped = result
            .cases
            .iter()
            .filter(|case| case.verdict == Verdict::Skipped)
            .count();
        let mut line = format!("{}/{} passed", result.passed, result.total);
        line.extend((skipped > 0).then(|| format!(", {skipped} not run")));
        line += &format!(
            ", {}{}",
            if result.score.is_some() { "score " } else { "" },
            score_text(result)
        );
        line.extend(result.slowest().map(|case| {
            format!(
                ", slowest {} on {}",
                Time::from_ms(case.cpu_ms),
                text::one_line(&case.name)
            )
        }));
        let verdict = result.verdict.to_string();
        self.line(format!(
            "{}  {}",
            paint(style_of(result.verdict), &verdict),
            text::clip(&line, self.width - verdict.len() - 2)
        ));
    }
}

fn usage(case: &CaseResult) -> String {
    let memory =
        (case.memory_kib > 0).then(|| format!(", {}", Size(case.memory_kib.saturating_mul(1024))));
    format!(
        "{}{}",
        Time::from_ms(case.cpu_ms),
        memory.unwrap_or_default()
    )
}
