//! One student's work on one problem: reading it, and giving its grade back to the student.

use super::Class;
use super::alias::Alias;
use crate::error::Result;
use crate::fingerprint::Fingerprint;
use crate::model::Note;
use crate::model::Verdict;
use crate::model::results::Outcome;
use crate::model::results::{
    Counterexample, Grade, Marking, SourceText, StudentId, SubmissionResult, Unassigned,
    Unexplained,
};
use crate::problem::Problem;
use crate::submission::intake::{HandIn, Share, shares};
use crate::submission::{NoProgram, Sources, Submission};
use crate::workflow::diagnose::SmallInput;

/// The overview shows this much of each student's source.
const SOURCE_BYTES: usize = 24 * 1024;

pub struct Work<'a> {
    hand_in: &'a HandIn,
    pub problem: &'a Problem,
    /// The problem's position among the class's.
    pub problem_index: usize,
    pub submission: Result<Submission, NoProgram>,
    /// The same for identical programs. `None` where there is no program, or no toolchain for it.
    pub fingerprint: Option<Fingerprint>,
    /// It scores 0 as missing, though the student may think that they handed it in.
    pub has_files_but_no_program: bool,
    /// About the hand-in's files that played no part.
    leftovers: Vec<Note>,
    /// Why only a pass would show that the right file was graded.
    doubt_if_it_fails: Option<String>,
    alias: Option<Alias>,
    /// The file or folder of the download that holds it and no other work.
    path: Option<String>,
}

impl Work<'_> {
    pub fn student(&self) -> StudentId {
        self.hand_in.student_id()
    }

    pub fn sources(&self) -> Option<&Sources> {
        self.submission.as_ref().ok()?.sources()
    }
}

/// A work with its grade, which still calls its file by the alias.
pub struct GradedWork<'a> {
    pub work: &'a Work<'a>,
    pub grade: Grade,
    pub counterexample: Option<Counterexample>,
    pub unexplained: Option<Unexplained>,
    pub small_input: Option<SmallInput>,
}

/// A work before its files are read.
struct Unread<'a> {
    hand_in: &'a HandIn,
    problem_index: usize,
    share: Share,
}

impl<'a> Class<'a> {
    /// A work for each problem and each student of this shard. Programs that belong to no problem
    /// are added to `unassigned`.
    pub(super) fn read_works(
        &self,
        hand_ins: &'a [HandIn],
        unassigned: &mut Vec<Unassigned>,
    ) -> Result<Vec<Work<'a>>> {
        let session = self.session;
        let mut unread = Vec::new();
        for (position, hand_in) in hand_ins.iter().enumerate() {
            if self.options.shard.is_some_and(|it| !it.holds(position)) {
                continue;
            }
            let (shares, strays) = shares(hand_in, &session.problems, session.is_set);
            unassigned.extend(strays);
            for (problem_index, share) in shares.into_iter().enumerate() {
                unread.push(Unread {
                    hand_in,
                    problem_index,
                    share,
                });
            }
        }
        session.engine.map(&unread, |it| Ok(self.read_work(it)))
    }

    fn read_work(&self, unread: &Unread<'a>) -> Work<'a> {
        let problem = &self.session.problems[unread.problem_index];
        let language = self.session.options.language.as_deref();
        let mut work = Work {
            hand_in: unread.hand_in,
            problem,
            problem_index: unread.problem_index,
            submission: unread.share.read(problem, language),
            fingerprint: None,
            has_files_but_no_program: false,
            leftovers: Vec::new(),
            doubt_if_it_fails: None,
            alias: None,
            path: self.path_of(unread),
        };
        if let Ok(submission) = &mut work.submission {
            work.leftovers = unread.share.leftovers(submission, problem);
            work.doubt_if_it_fails = unread.share.doubt_if_it_fails(submission, problem);
            if !problem.submissions.commands.names_matter() {
                work.alias = Alias::give(submission);
            }
            work.fingerprint = self.fingerprint(submission, problem);
        }
        // Among several problems, a student's files may all be meant for the others.
        let has_files = !self.session.is_set && !unread.hand_in.items.is_empty();
        work.has_files_but_no_program =
            has_files && matches!(work.submission, Err(NoProgram::Missing(_)));
        work
    }

    fn path_of(&self, unread: &Unread<'a>) -> Option<String> {
        let path = match unread.share.only_file() {
            Some(file) => file,
            None if self.session.is_set => return None,
            None => unread.hand_in.folder.as_deref()?,
        };
        // What came out of an archive is gone after the run.
        let download = self.options.download.canonicalize().ok()?;
        let path = path.canonicalize().ok()?;
        let inside = path.strip_prefix(download).ok()?;
        super::path_from_here(&self.options.download.join(inside))
    }

    /// Covers the program, its toolchain and the isolation that it runs under.
    fn fingerprint(&self, submission: &Submission, problem: &Problem) -> Option<Fingerprint> {
        let engine = &self.session.engine;
        let languages = &problem.submissions.languages;
        let program = engine.builder().fingerprint(submission, languages).ok()?;
        let fingerprint = Fingerprint::of_result("program")
            .part(program)
            .value(&engine.sandbox().protection().level);
        Some(fingerprint.finish())
    }
}

impl GradedWork<'_> {
    /// The grade as this student's, with the notes on their hand-in.
    pub fn into_result(self) -> SubmissionResult {
        let work = self.work;
        let mut notes = work.hand_in.notes.clone();
        if let Ok(submission) = &work.submission {
            notes.extend_from_slice(submission.notes());
        }
        notes.extend_from_slice(&self.grade.notes);
        notes.extend_from_slice(&work.leftovers);
        let mut result = SubmissionResult {
            problem: work.problem.name().to_owned(),
            student: work.student(),
            grade: Grade {
                notes,
                ..self.grade
            },
            counterexample: self.counterexample,
            unexplained: self.unexplained,
            sources: source_texts(work),
            path: work.path.clone(),
            receipt: work.hand_in.receipt.clone(),
            marking: Marking::default(),
        };
        if let Some(reason) = work.doubt_if_it_fails.clone()
            && result.grade.score().is_some()
            && result.grade.verdict() != Verdict::Accepted
        {
            result.grade.outcome = Outcome::Unclear { reason };
        }
        match &work.alias {
            Some(alias) => alias.undo(result),
            None => result,
        }
    }
}

fn source_texts(work: &Work<'_>) -> Vec<SourceText> {
    let Ok(submission) = &work.submission else {
        return Vec::new();
    };
    let sources = submission.own_sources();
    let files = sources.iter().map(|(_, file)| (&*file.name, &*file.text));
    SourceText::starts_of(files, SOURCE_BYTES)
}
