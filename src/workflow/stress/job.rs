//! `stress` on one submission: build it, search, and save what was found as a case.

use super::{Audience, Options, SearchResult, Searcher, Target};
use crate::error::{Result, refuse};
use crate::judge::{ScheduleOptions, Unobserved};
use crate::model::results::{Outcome, Report, SubmissionResult};
use crate::submission::Reader;
use crate::workflow::run::Subject;
use crate::workflow::{Session, Stage, scaffold};

pub struct Stressed {
    /// It has one problem and one result.
    pub report: Report,
    /// `None` where the submission could not be built; its result says why.
    pub search: Option<SearchResult>,
    /// The case that was saved.
    pub saved: Option<scaffold::NewCase>,
}

/// With `save_as`, a failing input becomes the problem's case of that name.
pub fn stress(
    session: &mut Session<'_>,
    subject: &Subject,
    options: Options,
    save_as: Option<&str>,
) -> Result<Stressed> {
    let source = subject.source(session, &session.problems[0])?;
    if source.path().is_some() {
        session.warn_of_weak_isolation();
    }
    session.infer_time_limits()?;
    let judge = session.only_judge()?;
    let problem = judge.problem;
    if problem.authoring.reference.is_none() {
        refuse!(
            "{} has no reference solution to compare with; give a right program with \
             --reference FILE, or name one in its problem.toml: reference = \"FILE\"",
            problem.location.argument
        );
    }
    // A name that cannot be used is refused before the search, not after it.
    let place = match save_as {
        Some(name) => Some(scaffold::place_for(problem, Some(name))?),
        None => None,
    };
    let report_of = |result| Report {
        problems: vec![problem.info()],
        results: vec![result],
        ..Report::default()
    };

    session.events.begin(Stage::Searching, 1);
    let submission = Reader::for_solutions(problem).read(&source);
    let (searcher, built) = judge.engine.join(
        || Searcher::new(&judge, Audience::Staff),
        || judge.build(&submission.clone()?),
    );
    let searcher = searcher?;
    let program = match built {
        Ok(program) => program,
        Err(no_program) => {
            let grade = judge.grade(&Err(no_program), &ScheduleOptions::default(), &Unobserved)?;
            judge.engine.cancel().check()?;
            if let Some(reason) = grade.why_no_program() {
                refuse!("{}: {reason}", source.label());
            }
            return Ok(Stressed {
                report: report_of(SubmissionResult::new(
                    problem.name(),
                    &source.label(),
                    grade,
                )),
                search: None,
                saved: None,
            });
        }
    };

    let can_be_judged = |index: &usize| {
        !problem.cases[*index].expected.is_empty() || !problem.rules.checking.compares()
    };
    let cases: Vec<usize> = (0..problem.cases.len()).filter(can_be_judged).collect();
    let target = Target {
        program: &program,
        verdict: None,
        cases: &cases,
    };
    let search = searcher.search(&target, options, &[])?;
    for warning in searcher.source.seed_warnings() {
        session.events.warn(warning);
    }
    let inputs = search.inputs_tried + search.cases_tried;
    if inputs == 0 {
        refuse!("no input was tried; raise --budget, or check that valid inputs can be made");
    }
    let mut saved = None;
    if let (Some(found), Some(place)) = (&search.found, place) {
        scaffold::add_case(
            &judge,
            &place,
            found.input.clone(),
            Some(found.expected.clone()),
        )?;
        saved = Some(place);
    }

    let counterexample = search.found.as_ref().map(|it| it.counterexample.clone());
    let outcome = match &counterexample {
        Some(found) => Outcome::SearchFailed {
            verdict: found.verdict,
        },
        None => Outcome::SearchPassed { inputs },
    };
    let grade = judge.grade_without_cases(submission.as_ref().ok(), outcome);
    Ok(Stressed {
        report: report_of(SubmissionResult {
            counterexample,
            ..SubmissionResult::new(problem.name(), &source.label(), grade)
        }),
        search: Some(search),
        saved,
    })
}
