//! The sentences for what `verify` finds.

use std::fmt;

use super::out_of;
use crate::model::Verdict;
use crate::model::results::{Breach, Observation, Scores, TooSlow};
use crate::text;

/// A finding names this many cases or solutions, and counts the rest.
const MOST_NAMED: usize = 8;
/// And this many sets of duplicates.
const MOST_SETS: usize = 4;
/// It quotes this much of a compiler's errors.
const ERROR_LINES: usize = 6;
const ERROR_COLUMNS: usize = 200;

impl fmt::Display for Observation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&sentence(self))
    }
}

fn sentence(observation: &Observation) -> String {
    match observation {
        Observation::Quoted(text) => text.clone(),
        Observation::AboutCases(warning) => warning.to_string(),
        Observation::Unchecked(what) => format!("not checked: {what}"),
        Observation::NoValidator => "there is no validator, so the inputs were not checked".into(),
        Observation::InvalidInput { case, reason } => {
            format!("{case} is not a valid input: {reason}")
        }
        Observation::NotRejected { case } => format!("no validator rejects {case}"),
        Observation::Duplicates { sets } => duplicates(sets),
        Observation::UnreachedBounds { file, bounds } => format!(
            "no case comes near a bound of {file}: {}; add a case, or tighten the bound",
            some(bounds)
        ),
        Observation::NoAnswers { problem, cases } => {
            format!(
                "no expected output for {}; {} writes them",
                some(cases),
                regen(problem)
            )
        }
        Observation::AnswerRejected { case } => {
            format!("the output validator rejects the answer of {case}")
        }
        Observation::ReferenceFails { problem, cases } => format!(
            "the reference does not pass {}; if the answers are stale, {} writes them again",
            some(cases),
            regen(problem)
        ),
        Observation::SuiteWithoutEach { suite } => format!(
            "suite {suite} has no `each` command, so one test that crashes or hangs may fail all"
        ),
        Observation::NotJudged { solution, cause } => {
            format!("{solution} could not be judged: {cause}")
        }
        Observation::UnknownLanguage { solutions } => format!(
            "{} could not be judged: no language is known for their files; \
             a [language] table in gradekit.toml adds one",
            some(solutions)
        ),
        Observation::Undeclared { solution, verdict } => {
            format!("{solution} lies in a folder that declares no verdict; it got {verdict}")
        }
        Observation::Breached {
            solution,
            breach,
            scores,
            lacked_runtime,
        } => {
            let mut text = format!("{solution} {breach}");
            if let Some(scores) = scores {
                text += &format!("; it scored {scores}");
            }
            if let Some(runtime) = lacked_runtime {
                text += &format!("; it is meant for {runtime}, which is not installed here");
            }
            text
        }
        Observation::Undecided { solutions } => format!(
            "too few cases were run to tell whether these do what is declared: {}",
            some(solutions)
        ),
        Observation::CaughtOnce { solution, case } => {
            format!("{solution} is caught only by {case}; `gradekit stress` can find another case")
        }
        Observation::NoWrongSolution => "no wrong solution shows that the cases catch any".into(),
        Observation::FasterRuntime { title, name } => format!(
            "solutions ran on {title}, as this package's judge runs them; \
             `run` and `class` use it with `--language {name}`"
        ),
        Observation::TimeMargins {
            limit,
            slowest_right,
            fastest_too_slow,
        } => format!(
            "time limit {limit}: the slowest right solution, {}, uses {}% of its limit{}",
            slowest_right.solution,
            (slowest_right.share * 100.0).ceil(),
            fastest_too_slow.as_ref().map(too_slow).unwrap_or_default()
        ),
    }
}

fn duplicates(sets: &[Vec<String>]) -> String {
    let named: Vec<_> = sets.iter().take(MOST_SETS).map(|set| some(set)).collect();
    let mut text = format!("duplicate cases, with the same input: {}", named.join("; "));
    if sets.len() > MOST_SETS {
        text += &format!("; and {}", text::count(sets.len() - MOST_SETS, "more set"));
    }
    text
}

fn too_slow(fastest: &TooSlow) -> String {
    format!(
        "; the fastest too-slow one, {}, needs {}{:.0}%",
        fastest.time.solution,
        if fastest.was_stopped {
            "more than "
        } else {
            ""
        },
        fastest.time.share * 100.0
    )
}

/// The words follow the solution's name.
impl fmt::Display for Breach {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DoesNotCompile { errors } => {
                write!(out, "does not compile:\n{}", first_errors(errors))
            }
            Self::BreaksRule { reason } => write!(out, "breaks the {reason}"),
            Self::WrongVerdict {
                wanted,
                got,
                case,
                errors,
            } => {
                write!(out, "should get {}, but got {got}", either(wanted))?;
                match (case, errors) {
                    (Some(case), _) => write!(out, " on {case}"),
                    (None, Some(errors)) => write!(out, ":\n{}", first_errors(errors)),
                    (None, None) => Ok(()),
                }
            }
            Self::PassesEveryCase => out.write_str(
                "is meant to be wrong, but passes every case; \
                 `gradekit stress --save` can find one for it",
            ),
            Self::NotPermitted {
                permitted,
                got,
                case,
            } => {
                write!(
                    out,
                    "may only get {}, but got {got} on {case}",
                    either(permitted)
                )
            }
            Self::NeverGets { required } => {
                write!(
                    out,
                    "must get {} on some case, and does not",
                    either(required)
                )
            }
            Self::WrongScore {
                group,
                least,
                most,
                scored,
            } => {
                write!(out, "should score from {least} to {most}")?;
                if let Some(group) = group {
                    write!(out, " in {group}")?;
                }
                let scored = scored.map_or("nothing".to_owned(), text::points);
                write!(out, ", but scored {scored}")
            }
            Self::NotPartOfThePoints { got } => {
                write!(out, "should get part of the points, but got {got}")
            }
            Self::LosesPoints {
                failure: Some((got, case)),
            } => {
                write!(out, "should get all the points, but got {got} on {case}")
            }
            Self::LosesPoints { failure: None } => {
                out.write_str("fails no case, but does not get all the points")
            }
            Self::FailsUnscoredCase { got, case } => {
                write!(out, "gets all the points, but got {got} on {case}")
            }
            Self::NeverSays { text } => write!(out, "never makes the validator say `{text}`"),
        }
    }
}

/// "40/100 (small 40/40, large 0/60)".
impl fmt::Display for Scores {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut groups = Vec::new();
        for group in &self.groups {
            let name = group.name.strip_prefix("secret/").unwrap_or(&group.name);
            groups.push(format!("{name} {}", out_of(group.score, group.max_score)));
        }
        write!(
            out,
            "{} ({})",
            out_of(self.score, self.max_score),
            groups.join(", ")
        )
    }
}

fn some(names: &[String]) -> String {
    text::some_of(names, MOST_NAMED)
}

fn regen(problem: &str) -> String {
    format!("`gradekit regen {}`", text::shell_word(problem))
}

fn first_errors(errors: &str) -> String {
    text::first_lines(errors, ERROR_LINES, ERROR_COLUMNS)
}

/// "WA or TLE".
fn either(verdicts: &[Verdict]) -> String {
    let codes: Vec<_> = verdicts.iter().map(Verdict::to_string).collect();
    codes.join(" or ")
}
