//! Which problem a file's name stands for.

use std::ops::Range;

use crate::problem::Problem;

const SEPARATORS: [char; 4] = ['-', '_', ' ', '.'];

pub struct ProblemNames(Vec<String>);

impl ProblemNames {
    pub fn new(problems: &[Problem]) -> Self {
        Self::of(problems.iter().map(Problem::name))
    }

    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(
            names
                .into_iter()
                .map(|name| name.replace(SEPARATORS, "").to_lowercase())
                .collect(),
        )
    }

    /// Each problem that `text` names, and where. A name inside a longer one does not count.
    fn places(&self, text: &str) -> Vec<(usize, Range<usize>)> {
        let found = self.0.iter().enumerate().filter_map(|(problem, name)| {
            let place = |start| {
                Some(start..spelled_from(text, start, name)?)
                    .filter(|place| is_boundary(text, place.start) && is_boundary(text, place.end))
            };
            Some((
                problem,
                text.char_indices().find_map(|(start, _)| place(start))?,
            ))
        });
        let found = Vec::from_iter(found);
        let is_inside = |own: &Range<usize>| {
            found
                .iter()
                .any(|(_, other)| other != own && other.start <= own.start && own.end <= other.end)
        };
        found
            .iter()
            .filter(|(_, place)| !is_inside(place))
            .cloned()
            .collect()
    }

    /// By the file's own name, else by the nearest folder that names any.
    pub fn named_in(&self, path: &str) -> Vec<usize> {
        let without_extension = path
            .rsplit_once('.')
            .filter(|(_, extension)| !extension.contains('/'))
            .map_or(path, |(stem, _)| stem);
        let named = without_extension
            .rsplit('/')
            .map(|part| self.places(part))
            .find(|places| !places.is_empty());
        named
            .into_iter()
            .flatten()
            .map(|(problem, _)| problem)
            .collect()
    }

    /// `student-01_2178` and `student-01_sum` are one student's. A program's name has to hold its
    /// problem, but that of an archive may just be a person's: `team-1`, `Kim Da Sum`.
    pub fn removed_from(&self, stem: &str, is_archive: bool) -> String {
        let is_label = |place: &Range<usize>| {
            place.len() > 2
                && (stem[..place.start].ends_with(['_', '-'])
                    || stem[place.end..].starts_with(['_', '-']))
        };
        let rest = match &self.places(stem)[..] {
            [(_, place)] if self.0.len() > 1 && (!is_archive || is_label(place)) => [
                stem[..place.start].trim_end_matches(SEPARATORS),
                &stem[place.end..],
            ]
            .concat(),
            _ => String::new(),
        };
        Some(rest.trim_matches(SEPARATORS))
            .filter(|rest| !rest.is_empty())
            .unwrap_or(stem)
            .to_owned()
    }
}

/// Where `name` ends, if `text` spells it from `start` on in any case and with any separators.
fn spelled_from(text: &str, start: usize, name: &str) -> Option<usize> {
    let mut rest =
        Some(&text[start..]).filter(|rest| !name.is_empty() && !rest.starts_with(SEPARATORS))?;
    for wanted in name.chars() {
        rest = rest
            .trim_start_matches(SEPARATORS)
            .strip_prefix(|own: char| own.to_lowercase().eq([wanted]))?;
    }
    Some(text.len() - rest.len())
}

/// Between a word and a number, before a capital, or at anything that is neither.
fn is_boundary(text: &str, at: usize) -> bool {
    let (Some(before), Some(after)) = (text[..at].chars().next_back(), text[at..].chars().next())
    else {
        return true;
    };
    !before.is_alphanumeric()
        || !after.is_alphanumeric()
        || before.is_numeric() != after.is_numeric()
        || (before.is_lowercase() && after.is_uppercase())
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
