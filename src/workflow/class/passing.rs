//! Grades a class without keeping anything, for a closer look at the programs that pass.

use std::collections::HashMap;

use super::work::GradedWork;
use super::{Class, ClassOptions, OutDir, receive_to_run};
use crate::build::Program;
use crate::error::{Error, Result};
use crate::judge::Judge;
use crate::model::Verdict;
use crate::model::results::{Counterexample, Report, StudentId};
use crate::workflow::Session;

/// A program that passes every case, and all who handed it in.
pub struct PassingProgram {
    pub program: Program,
    pub students: Vec<StudentId>,
}

/// Grades the class on the problem of `judge`, and shows `examine` the distinct programs that pass.
/// It returns a counterexample or none for each, in their order, and the report has those.
pub fn examine_passing(
    session: &Session<'_>,
    judge: &Judge<'_>,
    options: &ClassOptions,
    examine: impl FnOnce(&[PassingProgram]) -> Result<Vec<Option<Counterexample>>>,
) -> Result<Report> {
    let reception = receive_to_run(session, options)?;
    let scratch = session.engine.sandbox().folder()?;
    let class = Class {
        judges: Class::judges_of(session),
        session,
        options,
    };
    let graded = class.grade(&reception, OutDir::open(scratch.path())?, |graded, _, _| {
        session.engine.cancel().check()?;
        let groups = passing_groups(graded);
        let programs = session
            .engine
            .map(&groups, |group| build(judge, graded, group))?;
        for (group, counterexample) in groups.iter().zip(examine(&programs)?) {
            for &position in group {
                graded[position].counterexample.clone_from(&counterexample);
            }
        }
        Ok(())
    })?;
    match graded.explain_failure {
        Some(failure) => Err(failure),
        None => Ok(graded.report),
    }
}

/// The positions of the works that pass, with identical programs together.
fn passing_groups(graded: &[GradedWork<'_>]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut group_of_program = HashMap::new();
    for (position, graded) in graded.iter().enumerate() {
        if graded.grade.verdict() != Verdict::Accepted {
            continue;
        }
        let group = match graded.work.fingerprint {
            Some(program) => *group_of_program.entry(program).or_insert(groups.len()),
            None => groups.len(),
        };
        if group == groups.len() {
            groups.push(Vec::new());
        }
        groups[group].push(position);
    }
    groups
}

fn build(judge: &Judge<'_>, graded: &[GradedWork<'_>], group: &[usize]) -> Result<PassingProgram> {
    let work = graded[group[0]].work;
    let built = match &work.submission {
        Ok(submission) => judge.build(submission),
        Err(why) => Err(why.clone()),
    };
    judge.engine.cancel().check()?;
    let program = built.map_err(|why| {
        let student = work.student();
        Error::internal(format!(
            "the program of {student} passed, but could not be built again: {why}"
        ))
    })?;
    Ok(PassingProgram {
        program,
        students: group.iter().map(|&it| graded[it].work.student()).collect(),
    })
}
