//! A whole class, from its hand-ins to one report.

mod alias;
mod explain;
mod journal;
mod keys;
mod out_dir;

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use self::alias::Alias;
use self::journal::{Journal, Key};
use self::keys::ProblemKeys;
pub use self::out_dir::{Mark, OutDir};
use super::{Progress, stress};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::judge::{BuildFacts, Judge, Observer, ScheduleOptions};
use crate::model::Note;
use crate::model::Verdict;
use crate::model::results::{
    CaseResult, ClassInfo, ProblemInfo, Report, Shard, SourceText, SubmissionResult, Worksheet,
};
use crate::problem::Problem;
use crate::report::merge::sort_class;
use crate::submission::intake::{HandIn, Intake, Item, shares};
use crate::submission::{NoProgram, Submission};
use crate::text;

/// The overview shows this much of each student's source.
const SOURCE_BYTES: usize = 24 * 1024;

pub struct Class<'a> {
    pub judges: &'a [Judge<'a>],
    pub problems: &'a [Problem],
    /// Files must be matched to problems by name.
    pub is_set: bool,
    pub plan: ScheduleOptions,
    pub language: Option<String>,
    pub shard: Option<Shard>,
    pub explain: Option<stress::Options>,
    pub uses_earlier_results: bool,
}

pub struct Graded {
    pub report: Report,
    pub cases_run: usize,
    /// Why `--explain` stopped early. The marks stand all the same.
    pub explain_failure: Option<Error>,
}

/// One student's work on one problem.
struct Work {
    hand_in: usize,
    problem: usize,
    submission: Result<Submission, NoProgram>,
    /// The same for identical programs; `None` where there is no program.
    identity: Option<Key>,
    leftovers: Vec<Note>,
    alias: Option<Alias>,
}

struct Memory<'a> {
    journal: &'a Journal,
    identity: Option<Key>,
    keys: &'a ProblemKeys,
    progress: &'a dyn Progress,
    cases_run: AtomicUsize,
}

impl Memory<'_> {
    fn case_key(&self, index: usize) -> Option<Key> {
        Some(Key::of(&[
            self.identity?.bytes(),
            self.keys.cases[index].bytes(),
        ]))
    }
}

impl Observer for Memory<'_> {
    fn recall_build(&self) -> Option<BuildFacts> {
        self.journal.recall(self.identity?)
    }

    fn recall_case(&self, index: usize) -> Option<CaseResult> {
        self.journal.recall(self.case_key(index)?)
    }

    fn built(&self, facts: &BuildFacts) {
        self.identity
            .into_iter()
            .for_each(|key| self.journal.record(key, facts));
    }

    fn case_done(&self, index: usize, result: &CaseResult) {
        // Our own failure is tried again next time.
        self.case_key(index)
            .filter(|_| result.verdict != Verdict::JudgeError)
            .into_iter()
            .for_each(|key| self.journal.record(key, result));
        self.cases_run.fetch_add(1, Ordering::Relaxed);
        self.progress.advance(1);
    }
}

impl Class<'_> {
    /// An interrupted run returns the students that it finished.
    pub fn grade(
        &self,
        intake: Intake,
        worksheet: Option<Worksheet>,
        out: &OutDir,
        progress: &dyn Progress,
    ) -> Result<Graded> {
        let engine = self.judges[0].engine;
        let Intake {
            layout,
            hand_ins,
            unassigned,
        } = intake;
        let students_digest = self
            .shard
            .map(|_| self.digest_of_split(&hand_ins))
            .unwrap_or_default();
        let mut info = ClassInfo {
            layout: layout.title().into(),
            students_digest,
            shard: self.shard,
            unassigned,
            worksheet,
        };

        let (journal, keys) = engine.install(|| {
            rayon::join(
                || Journal::open(&out.journal(), self.uses_earlier_results),
                || self.judges.iter().map(keys::of).collect::<Result<Vec<_>>>(),
            )
        });
        let (journal, keys) = (journal?, keys?);
        let work = self.read(&hand_ins, &mut info)?;
        let (mut results, cases_run) = self.grade_all(&work, &journal, &keys, progress)?;

        let mut explain_failure = None;
        for (problem, options) in
            (0..self.judges.len()).filter_map(|problem| Some((problem, self.explain?)))
        {
            let graded = work
                .iter()
                .zip(&mut results)
                .filter(|(work, _)| work.problem == problem)
                .filter_map(|(work, result)| Some((work, result.as_mut()?)));
            let explained = explain::explain(
                &self.judges[problem],
                &keys[problem].version,
                options,
                graded.collect(),
                &journal,
                progress,
            );
            explain_failure = explain_failure.or(explained.err());
        }

        for (work, result) in work.iter().zip(&mut results) {
            result
                .iter_mut()
                .for_each(|result| personalise(result, work, &hand_ins[work.hand_in]));
        }
        let mut results = Vec::from_iter(results.into_iter().flatten());
        let describe = |(judge, keys): (&Judge<'_>, &ProblemKeys)| ProblemInfo {
            version: Some(keys.version.clone()),
            ..judge.describe(
                results
                    .iter()
                    .filter(|result| result.problem == judge.problem.name()),
            )
        };
        let problems = Vec::from_iter(self.judges.iter().zip(&keys).map(describe));
        sort_class(&mut results, &problems);
        info.unassigned.sort_by(|a, b| a.path.cmp(&b.path));
        info.unassigned.dedup();
        let interrupted = engine.cancel().is_cancelled();
        if !interrupted {
            journal.compact()?;
        }
        Ok(Graded {
            report: Report {
                class: Some(info),
                interrupted,
                ..Report::new(problems, results)
            },
            cases_run,
            explain_failure,
        })
    }

    /// What all the shards of one run have in common.
    fn digest_of_split(&self, hand_ins: &[HandIn]) -> String {
        let content = |item: &Item| {
            Blob::open(item.path.as_ref()?)
                .and_then(|content| content.digest())
                .ok()
        };
        let work = hand_ins.iter().map(|it| {
            (
                &it.student,
                &it.id,
                Vec::from_iter(it.items.iter().map(|item| (&item.name, content(item)))),
            )
        });
        let problems = Vec::from_iter(self.problems.iter().map(Problem::name));
        let all = (
            Vec::from_iter(work),
            problems,
            self.plan.fail_fast,
            self.plan.max_timeouts,
            &self.language,
        );
        blake3::hash(format!("{all:?}").as_bytes()).to_hex()[..16].to_owned()
    }

    fn read(&self, hand_ins: &[HandIn], info: &mut ClassInfo) -> Result<Vec<Work>> {
        let engine = self.judges[0].engine;
        let mut parts = Vec::new();
        for (index, hand_in) in hand_ins.iter().enumerate().filter(|(index, _)| {
            self.shard
                .is_none_or(|shard| index % shard.count + 1 == shard.index)
        }) {
            let (shares, unassigned) = shares(hand_in, self.problems, self.is_set);
            info.unassigned.extend(unassigned);
            parts.extend(
                shares
                    .into_iter()
                    .enumerate()
                    .map(|(problem, share)| (index, problem, share)),
            );
        }
        let level = engine.sandbox().protection().level.name();
        engine.map(&parts, |&(hand_in, problem, ref share)| {
            let mut submission = share.read(&self.problems[problem], self.language.as_deref());
            let leftovers = submission.as_ref().map_or(Vec::new(), |it| {
                share.leftovers(it, &self.problems[problem])
            });
            let alias = submission.as_mut().ok().and_then(Alias::give);
            let print = submission.as_ref().ok().and_then(|submission| {
                engine
                    .builder
                    .fingerprint(submission, &self.problems[problem].submissions.languages)
                    .ok()
            });
            let identity = print.map(|print| Key::of(&[print.as_bytes(), level.as_bytes()]));

            Ok(Work {
                hand_in,
                problem,
                submission,
                identity,
                leftovers,
                alias,
            })
        })
    }

    /// Returns a result for each work that was finished, and how many cases were run.
    fn grade_all(
        &self,
        all: &[Work],
        journal: &Journal,
        keys: &[ProblemKeys],
        progress: &dyn Progress,
    ) -> Result<(Vec<Option<SubmissionResult>>, usize)> {
        let engine = self.judges[0].engine;
        let mut firsts = HashMap::new();
        let model = |(index, work): (usize, &Work)| {
            work.identity.map_or(index, |identity| {
                *firsts.entry((work.problem, identity)).or_insert(index)
            })
        };
        let models = Vec::from_iter(all.iter().enumerate().map(model));
        let memory = |work: &Work| Memory {
            journal,
            identity: work.identity,
            keys: &keys[work.problem],
            progress,
            cases_run: AtomicUsize::new(0),
        };
        let unknown_cases = |work: &Work| {
            (0..keys[work.problem].cases.len())
                .filter(|case| {
                    memory(work)
                        .case_key(*case)
                        .is_some_and(|key| !journal.has(key))
                })
                .count()
        };
        let mut distinct = Vec::from_iter(
            (0..all.len())
                .filter(|index| models[*index] == *index)
                .map(|index| (index, unknown_cases(&all[index]))),
        );
        // The languages that are allowed the most time tend to take it, so they start first.
        let allowed = |work: &Work| {
            Some(
                work.submission
                    .as_ref()
                    .ok()?
                    .sources()?
                    .language
                    .limits(self.problems[work.problem].rules.limits)
                    .time,
            )
        };
        distinct.sort_by_key(|(index, _)| std::cmp::Reverse(allowed(&all[*index])));

        progress.begin("grading", distinct.iter().map(|(_, unknown)| unknown).sum());
        let with_unbuilt = |(index, unknown): (usize, usize)| {
            let work = &all[index];
            let is_unbuilt = work.identity.is_some_and(|identity| !journal.has(identity));
            (
                index,
                unknown,
                work.submission
                    .as_ref()
                    .ok()
                    .and_then(Submission::sources)
                    .filter(|_| is_unbuilt),
            )
        };
        let distinct = Vec::from_iter(distinct.into_iter().map(with_unbuilt));
        let (finished, cases_run) = (
            Vec::from_iter(all.iter().map(|_| std::sync::OnceLock::new())),
            AtomicUsize::new(0),
        );
        let outcome = engine.each_compiling(
            &distinct,
            |(.., unbuilt)| *unbuilt,
            |&(index, unknown, _)| {
                let (work, memory) = (&all[index], memory(&all[index]));
                let result =
                    self.judges[work.problem].grade("", &work.submission, &self.plan, &memory)?;
                engine.cancel().check()?;
                let run = memory.cases_run.into_inner();
                cases_run.fetch_add(run, Ordering::Relaxed);
                progress.advance(unknown.saturating_sub(run));
                finished[index].get_or_init(|| result);
                journal.check()
            },
        );
        if !matches!(outcome, Err(Error::Interrupted)) {
            outcome?;
        }
        let mut results = Vec::from_iter(finished.into_iter().map(std::sync::OnceLock::into_inner));
        (0..all.len())
            .filter(|index| models[*index] != *index)
            .for_each(|twin| results[twin] = results[models[twin]].clone());
        Ok((results, cases_run.into_inner()))
    }
}

fn personalise(result: &mut SubmissionResult, work: &Work, hand_in: &HandIn) {
    (result.submission, result.student_id) = (hand_in.student.clone(), hand_in.id.clone());
    result
        .notes
        .splice(..0, hand_in.notes.iter().map(ToString::to_string));
    result
        .notes
        .extend(work.leftovers.iter().map(ToString::to_string));
    let mut room = SOURCE_BYTES;
    for file in work
        .submission
        .iter()
        .filter_map(Submission::sources)
        .flat_map(|sources| &sources.files)
    {
        let kept = &file.text[..file.text.floor_char_boundary(room)];
        room -= kept.len();
        result.sources.push(SourceText {
            name: text::one_line(&file.name),
            text: text::escape_controls(kept)
                + if kept.len() < file.text.len() {
                    "…"
                } else {
                    ""
                },
        });
    }
    work.alias.iter().for_each(|alias| alias.undo(result));
}
