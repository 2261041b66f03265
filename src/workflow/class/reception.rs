//! All that is read and checked before a program runs: the download, the roster and the
//! adjustments.

use std::path::Path;

use super::ClassOptions;
use crate::error::Result;
use crate::marking::{Adjustments, Decisions, Named};
use crate::model::TimeSource;
use crate::report::worksheet;

use crate::model::results::{Match, Moment, Preview};
use crate::problem::Problem;
use crate::sandbox::Folder;
use crate::submission::intake::{self, Enrolment, HandIn, Intake, Roster};
use crate::submission::{NoProgram, Submission};
use crate::workflow::{Event, Session};

pub struct Reception {
    /// It has one hand-in for each student.
    pub intake: Intake,
    pub enrolment: Enrolment,
    pub decisions: Decisions,
    /// Archives are unpacked here, so it must stay until all is graded.
    _scratch: Folder,
}

pub fn receive(session: &Session<'_>, options: &ClassOptions) -> Result<Reception> {
    let problems = &session.problems;
    let read_roster = |path| Roster::read(path, problems);
    let roster = options.roster.as_deref().map(read_roster).transpose()?;
    let read_adjustments = |path| Adjustments::read(path, intake::decoder_of(problems));
    let adjustments = options
        .adjustments
        .as_deref()
        .map(read_adjustments)
        .transpose()?;

    let scratch = session.engine.sandbox().folder()?;
    let mut ignored = options.staff_paths();
    ignored.extend(problems.iter().map(|it| it.root().to_owned()));
    let mut intake = intake::receive(
        &options.download,
        scratch.path(),
        problems,
        &ignored,
        options.pattern.as_deref(),
    )?;
    let download_read = Event::DownloadRead {
        path: &options.download,
        layout: intake.layout.title(),
        hand_ins: intake.hand_ins.len(),
    };
    let enrolment = intake::enrol(&mut intake, roster.as_ref());
    worksheet::check(enrolment.worksheet.as_ref(), &options.import)?;

    if let Some(source) = problems
        .iter()
        .find_map(|it| it.submissions.late.as_ref()?.time)
    {
        for hand_in in &mut intake.hand_ins {
            set_time(hand_in, source, scratch.path());
        }
    }

    let mut decisions = Decisions::default();
    if let Some(adjustments) = adjustments {
        let students: Vec<Named<'_>> = intake.hand_ins.iter().map(named).collect();
        let names: Vec<&str> = problems.iter().map(Problem::name).collect();
        decisions = adjustments.decide(&students, &names)?;
        if let Some(warning) = adjustments.warning() {
            session.events.warn(warning);
        }
    }
    session.events.send(download_read);
    Ok(Reception {
        intake,
        enrolment,
        decisions,
        _scratch: scratch,
    })
}

/// Takes the student's word for the time, where the course asks for that.
fn set_time(hand_in: &mut HandIn, source: TimeSource, unpacked: &Path) {
    hand_in.receipt.time = match source {
        TimeSource::Lms => return,
        TimeSource::Files => newest_file(hand_in, unpacked),
        TimeSource::Commit => intake::commit_time(hand_in),
    };
}

/// A file that we have `unpacked` bears today's date, which says nothing.
fn newest_file(hand_in: &HandIn, unpacked: &Path) -> Option<Moment> {
    let mut newest = None;
    for path in hand_in.items.iter().filter_map(|item| item.path.as_ref()) {
        if path.starts_with(unpacked) {
            return None;
        }
        newest = newest.max(Some(path.metadata().ok()?.modified().ok()?));
    }
    Some(Moment::Exact(newest?.try_into().ok()?))
}

fn named(hand_in: &HandIn) -> Named<'_> {
    Named {
        id: hand_in.student_id(),
        lasting_ids: &hand_in.receipt.lasting_ids,
    }
}

/// Who would be graded on which files. It runs no program and writes nothing.
pub fn preview(session: &Session<'_>, options: &ClassOptions) -> Result<Preview> {
    let reception = receive(session, options)?;
    let mut preview = Preview {
        matches: Vec::new(),
        unassigned: reception.intake.unassigned.clone(),
        open_questions: reception.enrolment.open_questions.clone(),
    };
    let language = session.options.language.as_deref();
    for hand_in in &reception.intake.hand_ins {
        let (shares, strays) = intake::shares(hand_in, &session.problems, session.is_set);
        preview.unassigned.extend(strays);
        for (share, problem) in shares.iter().zip(&session.problems) {
            preview.matches.push(Match {
                student: hand_in.student_id(),
                problem: problem.name().to_owned(),
                files: file_names(share.read(problem, language)),
                receipt: hand_in.receipt.clone(),
                notes: hand_in.notes.clone(),
            });
        }
    }
    Ok(preview)
}

fn file_names(submission: Result<Submission, NoProgram>) -> Result<Vec<String>, String> {
    match submission {
        Ok(Submission::Sources(sources)) => {
            Ok(sources.own_files().map(|file| file.name.clone()).collect())
        }
        Ok(Submission::Project(project)) => {
            Ok(project.own.into_iter().map(|file| file.name).collect())
        }
        Ok(Submission::Scripted(files)) => Ok(files
            .iter()
            .map(|(name, _)| name.display().to_string())
            .collect()),
        Ok(_) => Ok(vec!["an executable".to_owned()]),
        Err(NoProgram::Missing(reason)) => Err(format!("MISSING: {reason}")),
        Err(why) => Err(format!("not graded: {why}")),
    }
}
