//! A second look at each failing program of a class. What it finds is journaled.

use std::collections::HashMap;

use super::Class;
use super::journal::Journal;
use super::keys::ProblemKeys;
use super::work::GradedWork;
use crate::error::Result;
use crate::fingerprint::Fingerprint;
use crate::model::results::Hint;
use crate::workflow::Stage;
use crate::workflow::diagnose::{self, FailedProgram};

impl Class<'_> {
    /// Adds the findings to the hints, where the user asked for them. Copies of one program are
    /// looked at once.
    pub(super) fn diagnose(
        &self,
        graded: &mut [GradedWork<'_>],
        keys: &[ProblemKeys],
        journal: &Journal,
    ) -> Result<()> {
        if !self.options.diagnoses {
            return Ok(());
        }
        let look_keys: Vec<_> = graded.iter().map(|it| key_of_look(it, keys)).collect();
        let mut distinct = HashMap::new();
        for (work, key) in graded.iter().zip(&look_keys) {
            if let Some(key) = key {
                distinct.entry(*key).or_insert(work);
            }
        }
        let looks: Vec<_> = distinct.into_iter().collect();
        let events = self.session.events;
        events.begin(Stage::Diagnosing, looks.len());
        let found = self.session.engine.map(&looks, |(key, work)| {
            let findings = self.findings(*key, work, journal)?;
            events.advance(1);
            Ok((*key, findings))
        })?;
        let found: HashMap<_, _> = found.into_iter().collect();
        for (work, key) in graded.iter_mut().zip(look_keys) {
            if let Some(key) = key {
                diagnose::add(&mut work.grade.hints, found[&key].clone());
            }
        }
        journal.check()
    }

    fn findings(
        &self,
        key: Fingerprint,
        graded: &GradedWork<'_>,
        journal: &Journal,
    ) -> Result<Vec<Hint>> {
        if let Some(known) = journal.recall(key) {
            return Ok(known);
        }
        let Ok(submission) = &graded.work.submission else {
            return Ok(Vec::new());
        };
        let failed = FailedProgram {
            submission,
            grade: &graded.grade,
            small_input: graded.small_input.as_ref(),
        };
        let findings = diagnose::findings(&self.judges[graded.work.problem_index], &failed)?;
        journal.record(key, &findings);
        Ok(findings)
    }
}

/// All that a look at this work depends on, or `None` where it needs none.
fn key_of_look(graded: &GradedWork<'_>, keys: &[ProblemKeys]) -> Option<Fingerprint> {
    let work = graded.work;
    if !diagnose::is_wanted(work.problem, &graded.grade) {
        return None;
    }
    let failures = graded.grade.failures();
    let failures =
        failures.map(|(index, case)| (index, case.verdict, work.problem.cases[index].sample));
    let key = Fingerprint::of("diagnosis")
        .part(work.fingerprint?)
        .part(keys[work.problem_index].version)
        .value(&failures.collect::<Vec<_>>())
        .value(&graded.small_input);
    Some(key.finish())
}
