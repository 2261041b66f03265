//! Several saved reports as one.

use std::collections::HashSet;

use crate::error::{Result, refuse};
use crate::model::results::{ProblemInfo, Report, SubmissionResult};
use crate::text;

/// The order of a class's results, whatever order they were made in.
pub fn sort_class(results: &mut [SubmissionResult], problems: &[ProblemInfo]) {
    let place = |result: &SubmissionResult| {
        problems
            .iter()
            .position(|problem| problem.name == result.problem)
    };
    results.sort_by(|a, b| {
        text::natural_order(&a.submission, &b.submission)
            .then_with(|| (&a.student_id, place(a)).cmp(&(&b.student_id, place(b))))
    });
}

/// Each part comes with the name of its file.
pub fn merge(mut parts: Vec<(String, Report)>) -> Result<Report> {
    if let Some((file, _)) = parts
        .iter()
        .find(|(_, part)| part.interrupted && part.class.is_some())
    {
        refuse!(
            "{file} is from a run that was interrupted; run the same command again to finish it"
        );
    }
    check_versions(&parts)?;
    check_shards(&parts)?;
    let (_, mut whole) = parts.remove(0);
    for (_, part) in parts {
        for problem in part.problems {
            match whole
                .problems
                .iter_mut()
                .find(|known| known.name == problem.name)
            {
                Some(known) => known
                    .cases
                    .iter_mut()
                    .zip(problem.cases)
                    .for_each(|(known, case)| known.input = known.input.take().or(case.input)),
                None => whole.problems.push(problem),
            }
        }
        whole.results.extend(part.results);
        whole.findings.extend(part.findings);
        whole.interrupted |= part.interrupted;
        match (&mut whole.class, part.class) {
            (Some(class), Some(other)) => class.unassigned.extend(other.unassigned),
            (class, other) => *class = class.take().or(other),
        }
    }
    if let Some(class) = &mut whole.class {
        if class.shard.take().is_some() {
            class.students_digest.clear();
        }
        class.unassigned.sort_by(|a, b| a.path.cmp(&b.path));
        class.unassigned.dedup();
        sort_class(&mut whole.results, &whole.problems);
        let mut seen = HashSet::new();
        if let Some(twice) = whole
            .results
            .iter()
            .find(|result| !seen.insert((result.student(), &result.problem)))
        {
            refuse!(
                "{} has two results for {}; give each part once",
                text::one_line(&twice.submission),
                text::one_line(&twice.problem)
            );
        }
    }
    Ok(whole)
}

fn check_versions(parts: &[(String, Report)]) -> Result<()> {
    let problems = Vec::from_iter(
        parts
            .iter()
            .flat_map(|(file, part)| part.problems.iter().map(move |problem| (file, problem))),
    );
    for (file, problem) in &problems {
        let Some((first_file, first)) = problems
            .iter()
            .find(|(_, first)| first.name == problem.name)
        else {
            continue;
        };
        let has_same_cases = first
            .cases
            .iter()
            .map(|case| &case.name)
            .eq(problem.cases.iter().map(|case| &case.name));
        if !has_same_cases
            || first
                .version
                .as_ref()
                .zip(problem.version.as_ref())
                .is_some_and(|(a, b)| a != b)
        {
            let name = text::one_line(&problem.name);
            refuse!(
                "{first_file} and {file} come from different versions of the problem {name}; grade the outdated part again"
            );
        }
    }
    Ok(())
}

fn check_shards(parts: &[(String, Report)]) -> Result<()> {
    let shards = Vec::from_iter(parts.iter().filter_map(|(file, part)| {
        Some((
            file,
            part.class.as_ref()?.shard?,
            &part.class.as_ref()?.students_digest,
        ))
    }));
    let Some(&(first_file, first, students)) = shards.first() else {
        return Ok(());
    };
    for (position, (file, shard, their_students)) in shards.iter().enumerate() {
        if shard.count != first.count || their_students != &students {
            refuse!(
                "{first_file} and {file} are not parts of one split: they differ in the number of shards, the hand-ins, the problems or the flags"
            );
        }
        if let Some((earlier, ..)) = shards[..position]
            .iter()
            .find(|earlier| earlier.1 == *shard)
        {
            refuse!(
                "{earlier} and {file} are both shard {}/{}; give each part once",
                shard.index,
                shard.count
            );
        }
    }
    let missing = (1..=first.count.min(100_000))
        .filter(|index| shards.iter().all(|(_, shard, _)| shard.index != *index));
    match text::some_of(missing.map(|index| format!("{index}/{}", first.count)), 20) {
        none if none.is_empty() => Ok(()),
        missing => refuse!("these shards are missing: {missing}; name every part's results.json"),
    }
}
