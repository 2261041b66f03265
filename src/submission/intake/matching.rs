//! Which of a student's files are for which problem.

use std::ops::Range;
use std::path::PathBuf;

use super::{HandIn, Item, is_document};
use crate::model::results::Unassigned;
use crate::problem::Problem;
use crate::submission::{Reader, Submission, Unfit, is_executable};
use crate::text;

const SEPARATORS: [char; 4] = ['-', '_', ' ', '.'];

pub struct ProblemNames(Vec<String>);

impl ProblemNames {
    pub fn new(problems: &[Problem]) -> Self {
        Self::of(problems.iter().map(Problem::name))
    }

    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().map(|name| name.replace(SEPARATORS, "").to_lowercase()).collect())
    }

    /// Each problem that `text` names, and where. A name inside a longer one does not count.
    fn places(&self, text: &str) -> Vec<(usize, Range<usize>)> {
        let found = self.0.iter().enumerate().filter_map(|(problem, name)| {
            let place = |start| {
                Some(start..spelled_from(text, start, name)?)
                    .filter(|place| is_boundary(text, place.start) && is_boundary(text, place.end))
            };
            Some((problem, text.char_indices().find_map(|(start, _)| place(start))?))
        });
        let found = Vec::from_iter(found);
        let is_inside = |own: &Range<usize>| {
            found.iter().any(|(_, other)| other != own && other.start <= own.start && own.end <= other.end)
        };
        found.iter().filter(|(_, place)| !is_inside(place)).cloned().collect()
    }

    /// By the file's own name, else by the nearest folder that names any.
    pub fn named_in(&self, path: &str) -> Vec<usize> {
        let without_extension =
            path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(stem, _)| stem);
        let named = without_extension.rsplit('/').map(|part| self.places(part)).find(|places| !places.is_empty());
        named.into_iter().flatten().map(|(problem, _)| problem).collect()
    }

    /// `student-01_2178` and `student-01_sum` are one student's.
    pub fn removed_from(&self, stem: &str) -> String {
        let rest = match &self.places(stem)[..] {
            [(_, place)] if self.0.len() > 1 => {
                [stem[..place.start].trim_end_matches(SEPARATORS), &stem[place.end..]].concat()
            }
            _ => String::new(),
        };
        Some(rest.trim_matches(SEPARATORS)).filter(|rest| !rest.is_empty()).unwrap_or(stem).to_owned()
    }
}

/// Where `name` ends, if `text` spells it from `start` on in any case and with any separators.
fn spelled_from(text: &str, start: usize, name: &str) -> Option<usize> {
    let mut rest = Some(&text[start..]).filter(|rest| !name.is_empty() && !rest.starts_with(SEPARATORS))?;
    for wanted in name.chars() {
        rest = rest.trim_start_matches(SEPARATORS).strip_prefix(|own: char| own.to_lowercase().eq([wanted]))?;
    }
    Some(text.len() - rest.len())
}

/// Between a word and a number, before a capital, or at anything that is neither.
fn is_boundary(text: &str, at: usize) -> bool {
    let (Some(before), Some(after)) = (text[..at].chars().next_back(), text[at..].chars().next()) else { return true };
    !before.is_alphanumeric()
        || !after.is_alphanumeric()
        || before.is_numeric() != after.is_numeric()
        || (before.is_lowercase() && after.is_uppercase())
}

/// A student's work on one problem.
pub struct Share {
    items: Vec<Item>,
    /// Why no file can be taken for it with certainty.
    doubt: Option<String>,
}

/// One share for each problem, and the programs that belong to none.
pub fn shares(hand_in: &HandIn, problems: &[Problem], is_set: bool) -> (Vec<Share>, Vec<Unassigned>) {
    if !is_set {
        return (vec![Share { items: hand_in.items.clone(), doubt: hand_in.doubt.clone() }], Vec::new());
    }
    let names = ProblemNames::new(problems);
    let named = Vec::from_iter(hand_in.items.iter().map(|item| (item, names.named_in(&item.name))));
    let could_be_program =
        |item: &Item| item.trouble.is_some() || problems.iter().any(|it| it.languages.of(item.name.as_ref()).is_some());
    let unclear = Vec::from_iter(named.iter().filter(|(item, matches)| matches.len() != 1 && could_be_program(item)));
    let share = |problem: usize| {
        let is_header =
            |item: &Item| problems[problem].languages.iter().any(|language| language.is_header(item.name.as_ref()));
        let own =
            named.iter().filter(|(item, matches)| matches[..] == [problem] || (matches.is_empty() && is_header(item)));
        let items = Vec::from_iter(own.map(|(item, _)| (*item).clone()));
        let maybe = Vec::from_iter(
            unclear
                .iter()
                .filter(|(_, matches)| matches.is_empty() || matches.contains(&problem))
                .map(|(item, _)| &item.name),
        );
        let is_open = !maybe.is_empty() && !items.iter().any(could_be_program);
        let doubt = is_open
            .then(|| format!("no file is named for this problem alone; it might be {}", text::some_of(maybe, 4)));
        Share { items, doubt: hand_in.doubt.clone().or(doubt) }
    };
    let unassigned = unclear.iter().filter(|(item, _)| item.trouble.is_none()).map(|(item, matches)| Unassigned {
        path: format!("{}: {}", hand_in.student, item.name),
        reason: format!(
            "its name has {}",
            if matches.is_empty() { "no problem in it" } else { "several problems in it" }
        ),
    });
    ((0..problems.len()).map(share).collect(), unassigned.collect())
}

impl Share {
    pub fn read(&self, problem: &Problem, language: Option<&str>) -> Result<Submission, Unfit> {
        if let Some(doubt) = &self.doubt {
            return Err(Unfit::Unclear(doubt.clone()));
        }
        let reader = Reader::for_solutions(problem);
        let listed: Vec<(String, PathBuf)> =
            self.items.iter().filter_map(|item| Some((item.name.clone(), item.path.clone()?))).collect();
        let read = match reader.read_files(&listed, language, None) {
            // Someone who hands in the whole week's work has still named this problem's file.
            Err(Unfit::Unclear(reason)) => {
                let names = ProblemNames::of([problem.name()]);
                let named = Vec::from_iter(listed.iter().filter(|(name, _)| !names.named_in(name).is_empty()).cloned());
                reader.read_files(&named, language, None).map_err(|_| Unfit::Unclear(reason))
            }
            Err(Unfit::Empty(_)) => match &Vec::from_iter(listed.iter().filter(|(_, path)| is_executable(path)))[..] {
                [] => Err(self.without_program()),
                [(_, only)] => reader.read_executable(only).map_err(Into::into),
                several => Err(Unfit::two_programs(several.iter().map(|(name, _)| name))),
            },
            read => read,
        };
        // One student's unreadable file must not stop the class.
        read.map_err(|unfit| match unfit {
            Unfit::Failed(crate::error::Error::Usage(reason)) => Unfit::Unclear(
                listed.iter().fold(reason, |reason, (name, path)| reason.replace(&*path.to_string_lossy(), name)),
            ),
            other => other,
        })
    }

    fn without_program(&self) -> Unfit {
        let names = || text::some_of(self.items.iter().map(|item| &item.name), 4);
        match self.items.iter().find_map(|item| Some((&item.name, item.trouble.clone()?))) {
            Some((name, Unfit::Unclear(reason))) => Unfit::Unclear(format!("{name}: {reason}")),
            Some((_, ours)) => ours,
            None if self.items.is_empty() => Unfit::Empty("nothing handed in".into()),
            None if self.items.iter().all(|item| is_document(&item.name)) => {
                Unfit::Empty(format!("no program handed in, only {}", names()))
            }
            None => Unfit::Unclear(format!("no source file in a known language among {}", names())),
        }
    }

    /// Names the files that played no part.
    pub fn leftovers(&self, submission: &Submission) -> Option<String> {
        let used = &submission.sources()?.files;
        let unused = Vec::from_iter(
            self.items.iter().map(|item| &item.name).filter(|name| used.iter().all(|file| file.name != **name)),
        );
        (!unused.is_empty()).then(|| format!("not graded: {}", text::one_line(text::some_of(unused, 3))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn problems_are_found_in_names_only_as_whole_words() {
        let names = ProblemNames::of(["2178", "sum", "sum-path"]);
        for (path, problems) in [
            ("boj_2178_maze.cpp", vec![0]),
            ("P2178.java", vec![0]),
            ("2178/src/Main.java", vec![0]),
            ("21780.py", vec![]),
            ("checksum.py", vec![]),
            ("mySum.kt", vec![1]),
            ("SumPath.java", vec![2]),
            ("2178_sum.zip/sum.py", vec![1]),
            ("2178_and_sum.py", vec![0, 1]),
        ] {
            assert_eq!(names.named_in(path), problems, "{path}");
        }
    }
}
