//! Several saved reports as one: the parts of an assignment, or the assignments of a term.

mod assignments;
mod people;
mod term;

use std::collections::HashSet;

use self::assignments::is_same_version;
pub use self::term::is_term;
use crate::error::{Result, refuse};
use crate::model::results::{ProblemInfo, Report, Shard, SubmissionResult};
use crate::text;

/// A saved report.
pub struct Part {
    /// Its file's path, for errors and to tell assignments apart.
    pub file: String,
    pub report: Report,
}

/// The order of a class's results, whatever order they were made in.
pub fn sort_class(results: &mut [SubmissionResult], problems: &[ProblemInfo]) {
    let position =
        |result: &SubmissionResult| problems.iter().position(|it| it.name == result.problem);
    results.sort_by(|a, b| {
        text::natural_order(&a.student.name, &b.student.name)
            .then_with(|| a.student.lms_id.cmp(&b.student.lms_id))
            .then_with(|| position(a).cmp(&position(b)))
    });
}

/// Refuses parts that would add up to a wrong or an incomplete gradebook.
pub fn merge(parts: Vec<Part>) -> Result<Report> {
    for Part { file, report } in &parts {
        if report.interrupted && report.class.is_some() {
            refuse!(
                "{file} is from a run that was interrupted; run the same command again to finish it"
            );
        }
    }
    if parts.iter().any(|part| part.report.class.is_none()) {
        return merge_assignment(parts).map(|whole| whole.report);
    }
    if parts.len() > 1
        && let Some(term) = parts.iter().find(|part| is_term(&part.report))
    {
        refuse!(
            "{} is a term's gradebook already; name each assignment's own results.json",
            term.file
        );
    }
    let mut wholes = Vec::new();
    for parts in assignments::group(parts) {
        wholes.push(merge_assignment(parts)?);
    }
    if wholes.len() == 1 {
        return Ok(wholes.remove(0).report);
    }
    let mut term = term::gradebook(wholes)?;
    sort_class(&mut term.results, &term.problems);
    Ok(term)
}

/// Joins the shards or sections of one assignment, under the first one's path.
fn merge_assignment(parts: Vec<Part>) -> Result<Part> {
    let file = parts.first().map(|it| it.file.clone()).unwrap_or_default();
    check_versions(&parts)?;
    check_shards(&parts)?;
    let mut whole = Report::default();
    for part in parts {
        add(&mut whole, part.report);
    }
    if let Some(class) = &mut whole.class {
        if class.shard.take().is_some() {
            class.split_digest.clear();
        }
        class.unassigned.sort_by(|a, b| a.path.cmp(&b.path));
        class.unassigned.dedup();
        sort_class(&mut whole.results, &whole.problems);
        check_each_result_is_there_once(&whole.results)?;
    }
    Ok(Part {
        file,
        report: whole,
    })
}

fn add(whole: &mut Report, part: Report) {
    for problem in part.problems {
        let Some(known) = whole.problems.iter_mut().find(|it| it.name == problem.name) else {
            whole.problems.push(problem);
            continue;
        };
        // Each part has only the inputs that its own students failed on.
        for (known, case) in known.cases.iter_mut().zip(problem.cases) {
            if known.input.is_none() {
                known.input = case.input;
            }
        }
    }
    whole.results.extend(part.results);
    whole.findings.extend(part.findings);
    whole.similarity.extend(part.similarity);
    whole.interrupted |= part.interrupted;
    whole.is_partial |= part.is_partial;
    if let Some(other) = part.class {
        let Some(class) = &mut whole.class else {
            whole.class = Some(other);
            return;
        };
        class.unassigned.extend(other.unassigned);
        for question in other.open_questions {
            if !class.open_questions.contains(&question) {
                class.open_questions.push(question);
            }
        }
    }
}

fn check_each_result_is_there_once(results: &[SubmissionResult]) -> Result<()> {
    let mut seen = HashSet::new();
    for result in results {
        if !seen.insert((&result.student, &result.problem)) {
            refuse!(
                "{} has two results for {}; give each part once",
                text::one_line(&result.student.name),
                text::one_line(&result.problem)
            );
        }
    }
    Ok(())
}

fn check_versions(parts: &[Part]) -> Result<()> {
    let mut firsts: Vec<(&str, &ProblemInfo)> = Vec::new();
    for Part { file, report } in parts {
        for problem in &report.problems {
            let Some((first_file, first)) = firsts.iter().find(|(_, it)| it.name == problem.name)
            else {
                firsts.push((file, problem));
                continue;
            };
            if !is_same_version(first, problem) {
                refuse!(
                    "{first_file} and {file} come from different versions of the problem {}; \
                     grade the outdated part again, or leave it out. If they are two assignments, \
                     give their problems' folders different names",
                    text::one_line(&problem.name)
                );
            }
        }
    }
    Ok(())
}

struct ShardFile<'a> {
    file: &'a str,
    shard: Shard,
    split_digest: &'a str,
}

fn check_shards(parts: &[Part]) -> Result<()> {
    /// A file may claim any count, and each missing shard is looked for.
    const MOST_SHARDS: usize = 100_000;
    const MOST_NAMED: usize = 20;

    let mut shards: Vec<ShardFile<'_>> = Vec::new();
    for Part { file, report } in parts {
        let Some(class) = &report.class else { continue };
        let Some(shard) = class.shard else { continue };
        if let Some(first) = shards.first()
            && (shard.count != first.shard.count || class.split_digest != first.split_digest)
        {
            refuse!(
                "{} and {file} are not parts of one split: they differ in the number of shards, \
                 the hand-ins, the problems or the flags",
                first.file
            );
        }
        if let Some(earlier) = shards.iter().find(|earlier| earlier.shard == shard) {
            refuse!(
                "{} and {file} are both shard {}/{}; give each part once",
                earlier.file,
                shard.index,
                shard.count
            );
        }
        shards.push(ShardFile {
            file,
            shard,
            split_digest: &class.split_digest,
        });
    }
    let count = shards.first().map_or(0, |first| first.shard.count);
    let missing: Vec<_> = (1..=count.min(MOST_SHARDS))
        .filter(|index| shards.iter().all(|it| it.shard.index != *index))
        .map(|index| format!("{index}/{count}"))
        .collect();
    if !missing.is_empty() {
        let missing = text::some_of(missing, MOST_NAMED);
        refuse!("these shards are missing: {missing}; name every part's results.json");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::results::ClassInfo;
    use crate::report::samples::{report, result, scored};

    fn shard(index: usize, student: &str) -> Part {
        let mut report = report(vec![result(student, scored(0.0), vec![])]);
        report.class = Some(ClassInfo {
            shard: Some(Shard { index, count: 2 }),
            ..ClassInfo::default()
        });
        let file = format!("part-{index}");
        Part { file, report }
    }

    #[test]
    fn shards_merge_into_natural_order() {
        let whole = merge(vec![shard(2, "student-10"), shard(1, "student-9")]).unwrap();
        let names: Vec<_> = whole.results.iter().map(|it| &it.student.name).collect();
        assert_eq!(names, ["student-9", "student-10"]);
    }

    #[test]
    fn parts_that_do_not_make_one_class_are_refused() {
        for (parts, words) in [
            (vec![shard(1, "a")], "missing: 2/2"),
            (vec![shard(1, "a"), shard(1, "b")], "both shard 1/2"),
            (vec![shard(1, "a"), shard(2, "a")], "a has two results"),
        ] {
            let error = merge(parts).unwrap_err().to_string();
            assert!(error.contains(words), "{error}");
        }
    }
}
