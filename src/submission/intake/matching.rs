//! Which problem a file's name stands for.

use std::ops::Range;

use crate::problem::Problem;

/// What may stand between the words of a name, or be left out: `sum-path` is `SumPath`.
const SEPARATORS: [char; 4] = ['-', '_', ' ', '.'];
/// What sets a problem's label off from a person's name. A blank does not.
const LABEL_SEPARATORS: [char; 2] = ['-', '_'];
/// Anything shorter, such as the `1` of `team-1`, may well be part of a student's name.
const SHORTEST_LABEL: usize = 3;

/// The problems' names, in lower case and without separators.
pub struct ProblemNames(Vec<String>);

/// Where a text names a problem.
#[derive(Clone)]
struct Mention {
    problem: usize,
    place: Range<usize>,
}

impl Mention {
    fn lies_inside(&self, other: &Self) -> bool {
        self.place != other.place
            && other.place.start <= self.place.start
            && self.place.end <= other.place.end
    }
}

impl ProblemNames {
    pub fn new(problems: &[Problem]) -> Self {
        Self::of(problems.iter().map(Problem::name))
    }

    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let plain = |name: &str| name.replace(SEPARATORS, "").to_lowercase();
        Self(names.into_iter().map(plain).collect())
    }

    /// The indices of the problems that the file's own name has, or else the nearest folder that
    /// has any.
    pub fn named_in(&self, path: &str) -> Vec<usize> {
        let without_extension = match path.rsplit_once('.') {
            Some((stem, extension)) if !extension.contains('/') => stem,
            _ => path,
        };
        for part in without_extension.rsplit('/') {
            let mentions = self.mentions(part);
            if !mentions.is_empty() {
                return mentions.iter().map(|mention| mention.problem).collect();
            }
        }
        Vec::new()
    }

    /// `stem` without the problem that it names, so that `student-01_2178` and `student-01_sum`
    /// are one student's. A program's name has to hold its problem, but that of an archive may
    /// just be a person's or a team's: `team-1`.
    pub fn removed_from(&self, stem: &str, is_archive: bool) -> String {
        let mentions = self.mentions(stem);
        let [Mention { place, .. }] = &mentions[..] else {
            return stem.to_owned();
        };
        let is_set = self.0.len() > 1;
        if !is_set || (is_archive && !is_label(stem, place)) {
            return stem.to_owned();
        }
        let before = stem[..place.start].trim_end_matches(SEPARATORS);
        let joined = format!("{before}{}", &stem[place.end..]);
        match joined.trim_matches(SEPARATORS) {
            "" => stem.to_owned(),
            rest => rest.to_owned(),
        }
    }

    /// The first mention of each problem in `text`. A name inside a longer one does not count.
    fn mentions(&self, text: &str) -> Vec<Mention> {
        let mut found = Vec::new();
        for (problem, name) in self.0.iter().enumerate() {
            if let Some(place) = find_whole_word(text, name) {
                found.push(Mention { problem, place });
            }
        }
        found
            .iter()
            .filter(|mention| !found.iter().any(|other| mention.lies_inside(other)))
            .cloned()
            .collect()
    }
}

fn is_label(stem: &str, place: &Range<usize>) -> bool {
    let is_set_off = stem[..place.start].ends_with(LABEL_SEPARATORS)
        || stem[place.end..].starts_with(LABEL_SEPARATORS);
    place.len() >= SHORTEST_LABEL && is_set_off
}

fn find_whole_word(text: &str, name: &str) -> Option<Range<usize>> {
    for (start, _) in text.char_indices() {
        if let Some(end) = spelled_from(text, start, name)
            && is_boundary(text, start)
            && is_boundary(text, end)
        {
            return Some(start..end);
        }
    }
    None
}

/// Where `name` ends, if `text` spells it from `start` on in any case and with any separators.
fn spelled_from(text: &str, start: usize, name: &str) -> Option<usize> {
    let mut rest = &text[start..];
    if name.is_empty() || rest.starts_with(SEPARATORS) {
        return None;
    }
    for wanted in name.chars() {
        rest = rest
            .trim_start_matches(SEPARATORS)
            .strip_prefix(|own: char| own.to_lowercase().eq([wanted]))?;
    }
    Some(text.len() - rest.len())
}

/// Between a word and a number, before a capital, or at anything that is neither.
fn is_boundary(text: &str, at: usize) -> bool {
    let before = text[..at].chars().next_back();
    let after = text[at..].chars().next();
    let (Some(before), Some(after)) = (before, after) else {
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

    #[test]
    fn a_programs_name_without_its_problem_is_the_students() {
        let names = ProblemNames::of(["2178", "sum", "1"]);
        for (stem, student) in [
            ("student-07_2178", "student-07"),
            ("sum student-07", "student-07"),
            ("student_sum_07", "student_07"),
            ("student-1", "student"),
            ("sum", "sum"),
            ("student_2178_sum", "student_2178_sum"),
        ] {
            assert_eq!(names.removed_from(stem, false), student, "{stem}");
        }
    }

    #[test]
    fn an_archives_name_loses_only_a_clear_label() {
        let names = ProblemNames::of(["sum", "1"]);
        for (stem, student) in [
            ("student_sum", "student"),
            ("team-1", "team-1"),
            ("Student Sum", "Student Sum"),
        ] {
            assert_eq!(names.removed_from(stem, true), student, "{stem}");
        }
    }

    #[test]
    fn with_one_problem_a_name_stays_whole() {
        let names = ProblemNames::of(["sum"]);
        assert_eq!(names.removed_from("student_sum", false), "student_sum");
    }
}
