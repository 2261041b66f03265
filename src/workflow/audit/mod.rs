//! Finds the programs of a class that pass every case and are still wrong.
//!
//! 1. The class is graded, and its distinct passing programs are built (`class/passing.rs`).
//! 2. They all run on made-up inputs, small ones first (`search.rs`). Their answers decide whether
//!    an input counts (`poll.rs`), and no input is put to them twice (`ballots.rs`).
//! 3. Few small inputs are chosen that expose them all (`cover.rs`), and each program must fail on
//!    its input once more (`propose.rs`).
//! 4. On request, those inputs become cases (`save.rs`).

mod ballots;
mod cover;
mod poll;
mod propose;
mod save;
mod search;

use self::ballots::Ballots;
use self::poll::{Authority, Panel};
use self::propose::Proposal;
use super::class::{self, ClassOptions, PassingProgram};
use super::scaffold::NewCase;
use super::stress::{self, Audience, InputSource, Reach};
use super::{Events, Session, Stage};
use crate::error::{Error, Result, refuse};
use crate::judge::{Judge, Tool};
use crate::model::results::{Audit, Report};
use crate::problem::Problem;
use crate::text;

pub struct AuditOptions {
    pub class: ClassOptions,
    /// Its budget is for the whole search.
    pub search: stress::Options,
    /// The folder of the problem that the proposed cases go to.
    pub save_in: Option<String>,
    /// Those beyond what the cases show go there too.
    pub saves_beyond: bool,
}

pub struct Audited {
    /// The class's marks on the cases as they were, with a counterexample for each wrong program.
    pub report: Report,
    /// `None` where no program passes every case.
    pub audit: Option<Audit>,
    /// The findings stand even where the cases could not be saved.
    pub saved: Result<Vec<NewCase>>,
}

pub fn audit(session: &mut Session<'_>, options: &AuditOptions) -> Result<Audited> {
    session.infer_time_limits()?;
    let judge = session.only_judge()?;
    let problem = judge.problem;
    require_auditable(problem)?;
    // A folder that cannot be used is refused before the search, not after it.
    if let Some(folder) = &options.save_in {
        save::places(problem, folder, 1)?;
    }
    let source = InputSource::new(&judge, Audience::Staff)?;
    if !source.makes(Reach::Within) {
        refuse!(
            "no new inputs can be made from the cases of {}; add an input.format or a generator",
            problem.location.argument
        );
    }
    let reference = match &problem.authoring.reference {
        Some(reference) => Some(judge.reference(reference)?),
        None => None,
    };

    let mut proposal = None;
    let report = class::examine_passing(session, &judge, &options.class, |programs| {
        if programs.is_empty() {
            return Ok(Vec::new());
        }
        let auditor = Auditor {
            judge: &judge,
            source: &source,
            reference: reference.as_ref(),
            events: session.events,
        };
        let found = proposal.insert(auditor.examine(programs, options.search)?);
        Ok(found.counterexamples.clone())
    })?;
    let Some(proposal) = proposal else {
        return Ok(Audited {
            report,
            audit: None,
            saved: Ok(Vec::new()),
        });
    };

    let mut trials = proposal.trials;
    if options.saves_beyond {
        trials.extend(proposal.trials_beyond);
    }
    let saved = match &options.save_in {
        Some(folder) if !trials.is_empty() => save::save(&judge, folder, &trials),
        _ => Ok(Vec::new()),
    };
    Ok(Audited {
        report,
        audit: Some(proposal.audit),
        saved,
    })
}

fn require_auditable(problem: &Problem) -> Result<()> {
    let name = &problem.location.argument;
    if let Some(mode) = stress::unfit_mode(problem) {
        refuse!(
            "{name} has mode = \"{mode}\", so no program's output says what to expect on a new \
             input; to audit it, use another mode with `ignore`, or a checker"
        );
    }
    if !problem.cases.iter().any(|it| it.options.suit_any_input()) {
        refuse!("audit varies only an input, and {name} has no case that is only that; add one");
    }
    if !problem.rules.checking.is_batch() {
        problem.require_reference()?;
    }
    Ok(())
}

/// A problem's means to find wrong programs.
struct Auditor<'a> {
    judge: &'a Judge<'a>,
    source: &'a InputSource<'a>,
    reference: Option<&'a Tool>,
    events: &'a dyn Events,
}

impl Auditor<'_> {
    fn examine(&self, programs: &[PassingProgram], options: stress::Options) -> Result<Proposal> {
        let is_inferred = self.source.is_guessing();
        let authority = match self.reference {
            Some(_) if is_inferred => Authority::ReferenceAndMajority,
            Some(_) => Authority::Reference,
            None => Authority::Majority,
        };
        if programs.len() < authority.fewest_programs() {
            let lacking = match self.reference {
                Some(_) => "an input format",
                None => "a reference",
            };
            refuse!(
                "only {} passed every case, too few for a majority; it takes {}, or add {lacking} \
                 to the problem",
                text::count(programs.len(), "distinct program"),
                authority.fewest_programs()
            );
        }

        self.events.begin(Stage::Searching, 1);
        let panel = Panel::new(self.judge, programs, options);
        let ballots = Ballots::new(panel, authority, self.reference);
        let findings = search::search(self.source, &ballots, options)?;
        let inputs = findings.inputs;
        if inputs.counted + inputs.disputed == 0 {
            // "No wrong program" would claim more than was seen.
            if let Some(failure) = findings.first_failure {
                return Err(Error::internal(format!("no input counted: {failure}")));
            }
            refuse!("no input counted; raise --budget, or add an input format to the problem");
        }

        let audit = Audit {
            passing_students: programs.iter().map(|it| it.students.len()).sum(),
            programs: programs.len(),
            origin: self.source.origin_of_inputs(),
            is_checked: self.source.is_checked(),
            is_inferred,
            has_reference: self.reference.is_some(),
            inputs,
            first_failure: findings.first_failure,
            dispute: findings.dispute,
            cases: Vec::new(),
            cases_beyond: Vec::new(),
        };
        propose::propose(self.source, &ballots, &findings.exposures, audit)
    }
}
