//! Running every passing program on one input, and deciding whether that input counts.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Instant;

use crate::build::WarmRuntime;
use crate::error::{Context, Error, Result};
use crate::files::Blob;
use crate::judge::{Judge, Judged, Trial};
use crate::model::Verdict;
use crate::sandbox;
use crate::workflow::class::PassingProgram;
use crate::workflow::stress::Options;

/// With no reference, fewer programs than this that agree may just share a mistake.
const FEWEST_FOR_AN_ANSWER: usize = 3;
/// One program alone is no majority against the reference.
const FEWEST_AGAINST_THE_REFERENCE: usize = 2;

/// A cell that waits makes a run quick, but a large class would use up processes and descriptors.
const MOST_WITH_CELLS: usize = 64;

/// What decides the answer to an input, and whether the input is a fair one.
#[derive(Clone, Copy, PartialEq)]
pub enum Authority {
    /// The problem says which inputs are valid.
    Reference,
    /// The input may be invalid, so most other programs must give the reference's answer too.
    ReferenceAndMajority,
    Majority,
}

impl Authority {
    /// With fewer distinct programs, none could ever be found wrong.
    pub fn fewest_programs(self) -> usize {
        match self {
            Self::Reference => 1,
            Self::ReferenceAndMajority => 2,
            Self::Majority => FEWEST_FOR_AN_ANSWER + 1,
        }
    }

    /// Whether an answer stands that `agreeing` of all the `programs` give.
    fn is_convinced(self, agreeing: usize, programs: usize) -> bool {
        match self {
            Self::Reference => true,
            // The program that is accused has no vote.
            Self::ReferenceAndMajority => agreeing * 2 > programs - 1,
            Self::Majority => agreeing >= FEWEST_FOR_AN_ANSWER && agreeing * 3 >= programs * 2,
        }
    }
}

/// How an input fared.
pub enum Poll {
    Counts(Tally),
    /// Most programs give one answer, and the reference another.
    Disputed {
        trial: Trial<'static>,
        their_answer: Blob,
        agreeing: usize,
    },
    /// Too few programs agree on any answer.
    Undecided,
}

pub struct Tally {
    /// With the answer that stands.
    pub trial: Trial<'static>,
    pub agreeing: usize,
    /// By the position of the program.
    pub failures: BTreeMap<usize, Judged>,
}

/// The passing programs, which are known by their positions.
pub struct Panel<'a> {
    pub judge: &'a Judge<'a>,
    pub programs: &'a [PassingProgram],
    /// Those that are known to be wrong by running out of time. Each further run could take the
    /// whole limit, so they get none, and count as agreeing with nobody.
    retired: Vec<AtomicBool>,
    warm: Vec<WarmRuntime>,
    deadline: Instant,
}

impl<'a> Panel<'a> {
    /// No program is started once the budget is spent, which begins now.
    pub fn new(judge: &'a Judge<'a>, programs: &'a [PassingProgram], options: Options) -> Self {
        Self {
            judge,
            programs,
            retired: programs.iter().map(|_| AtomicBool::new(false)).collect(),
            warm: warm_runtimes(judge, programs, options),
            deadline: Instant::now() + options.budget,
        }
    }

    pub fn retire(&self, program: usize) {
        self.retired[program].store(true, Ordering::Relaxed);
    }

    /// `trial` has the reference's answer, if there is a reference. Fails with [`Error::Internal`]
    /// where any run could not be judged.
    pub fn poll(&self, trial: Trial<'static>, authority: Authority) -> Result<Poll> {
        match authority {
            Authority::Majority => self.poll_for_answer(trial),
            _ => self.poll_against_reference(trial, authority),
        }
    }

    fn poll_against_reference(&self, trial: Trial<'static>, authority: Authority) -> Result<Poll> {
        let mut failures = self.run_all(|position| {
            let program = &self.programs[position].program;
            let limits = self.judge.limits_for(program, &trial);
            let warm = &self.warm[position];
            self.judge.judge_warm(program, warm, limits, &trial)
        })?;
        // Those that had no turn might have outvoted the reference.
        if Instant::now() >= self.deadline && failures.len() < self.programs.len() {
            return Ok(Poll::Undecided);
        }
        let runs = failures.len();
        failures.retain(|_, run| run.result.verdict != Verdict::Accepted);
        let agreeing = runs - failures.len();

        if let Some((their_answer, agreeing)) = self.rival_answer(&trial, &failures)? {
            return Ok(Poll::Disputed {
                trial,
                their_answer,
                agreeing,
            });
        }
        if !authority.is_convinced(agreeing, self.programs.len()) {
            return Ok(Poll::Undecided);
        }
        Ok(Poll::Counts(Tally {
            trial,
            agreeing,
            failures,
        }))
    }

    /// The answer that most programs give in place of the reference's, and how many give it.
    fn rival_answer(
        &self,
        trial: &Trial<'_>,
        failures: &BTreeMap<usize, Judged>,
    ) -> Result<Option<(Blob, usize)>> {
        let needed = FEWEST_AGAINST_THE_REFERENCE.max(self.programs.len() / 2 + 1);
        let outputs = outputs_with(Verdict::WrongAnswer, failures);
        if outputs.len() < needed || !self.judge.problem.rules.checking.is_batch() {
            return Ok(None);
        }
        let Some(rival) = commonest(&outputs)? else {
            return Ok(None);
        };
        let rival_trial = Trial {
            expected: rival.clone(),
            ..trial.clone()
        };
        let mut agreeing = 0;
        for output in outputs {
            match self.judge.accepts(&rival_trial, output) {
                Ok(true) => agreeing += 1,
                // A checker may well fail where a wrong output is given to it as the answer.
                Ok(false) | Err(Error::Internal(_)) => {}
                Err(other) => return Err(other),
            }
        }
        Ok((agreeing >= needed).then_some((rival, agreeing)))
    }

    fn poll_for_answer(&self, mut trial: Trial<'static>) -> Result<Poll> {
        // Their outputs become the answer, so no run is warm.
        let produce =
            |position: usize| self.judge.produce(&self.programs[position].program, &trial);
        let runs = self.run_all(produce)?;
        let Some(answer) = commonest(&outputs_with(Verdict::Accepted, &runs))? else {
            return Ok(Poll::Undecided);
        };
        trial.expected = answer;

        let mut agreeing = 0;
        let mut suspects = Vec::new();
        for (&position, run) in &runs {
            if run.result.verdict == Verdict::Accepted && self.judge.accepts(&trial, &run.output)? {
                agreeing += 1;
            } else {
                suspects.push(position);
            }
        }
        if !Authority::Majority.is_convinced(agreeing, self.programs.len()) {
            return Ok(Poll::Undecided);
        }
        // Only a run that is judged as a case would be can accuse a program.
        let mut failures = BTreeMap::new();
        for position in suspects {
            let run = self.run_one(position, &trial)?;
            if run.result.verdict != Verdict::Accepted {
                failures.insert(position, run);
            }
        }
        Ok(Poll::Counts(Tally {
            trial,
            agreeing,
            failures,
        }))
    }

    /// Its verdict is never a JE.
    fn run_one(&self, position: usize, trial: &Trial<'_>) -> Result<Judged> {
        unless_our_failure(self.judge.judge(&self.programs[position].program, trial)?)
    }

    /// Leaves out the retired, and the rest once time is up or most have run out of theirs.
    fn run_all(
        &self,
        run: impl Fn(usize) -> Result<Judged> + Sync,
    ) -> Result<BTreeMap<usize, Judged>> {
        let timeouts = AtomicUsize::new(0);
        let positions: Vec<usize> = (0..self.programs.len()).collect();
        let runs = self.judge.engine.map(&positions, |&position| {
            if self.retired[position].load(Ordering::Relaxed)
                || timeouts.load(Ordering::Relaxed) * 2 > positions.len()
                || Instant::now() >= self.deadline
            {
                return Ok(None);
            }
            let judged = unless_our_failure(run(position)?)?;
            if position >= MOST_WITH_CELLS {
                self.programs[position].program.close_cells();
            }
            if judged.result.verdict == Verdict::TimeLimit {
                timeouts.fetch_add(1, Ordering::Relaxed);
            }
            Ok(Some((position, judged)))
        })?;
        Ok(runs.into_iter().flatten().collect())
    }
}

/// A server keeps its memory between inputs, so only as many programs get one as half of the free
/// memory would hold at their limits.
fn warm_runtimes(
    judge: &Judge<'_>,
    programs: &[PassingProgram],
    options: Options,
) -> Vec<WarmRuntime> {
    let mut room = sandbox::available_memory().unwrap_or(0) / 2;
    let mut runtimes = Vec::new();
    for (position, passing) in programs.iter().enumerate() {
        let warm = options.warm_runtime(&passing.program);
        let memory = passing.program.limits(judge.problem.rules.limits).memory;
        if warm.is_possible() && position < MOST_WITH_CELLS && memory <= room {
            room -= memory;
            runtimes.push(warm);
        } else {
            runtimes.push(WarmRuntime::default());
        }
    }
    runtimes
}

fn unless_our_failure(run: Judged) -> Result<Judged> {
    if run.result.verdict == Verdict::JudgeError {
        return Err(Error::internal(run.result.message.unwrap_or_default()));
    }
    Ok(run)
}

fn outputs_with(verdict: Verdict, runs: &BTreeMap<usize, Judged>) -> Vec<&Blob> {
    let runs = runs.values().filter(|run| run.result.verdict == verdict);
    runs.map(|run| &run.output).collect()
}

/// Of several that are as common, the first.
fn commonest(outputs: &[&Blob]) -> Result<Option<Blob>> {
    let mut digests = Vec::new();
    let mut counts: HashMap<blake3::Hash, usize> = HashMap::new();
    for output in outputs {
        let digest = output.digest().trying_to("read a program's output")?;
        *counts.entry(digest).or_default() += 1;
        digests.push(digest);
    }
    let best = (0..outputs.len()).min_by_key(|&index| Reverse(counts[&digests[index]]));
    Ok(best.map(|index| outputs[index].clone()))
}
