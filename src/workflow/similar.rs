//! Compares a download's hand-ins with each other and with earlier ones. No program is run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{Event, Session};
use crate::error::{Result, refuse};
use crate::model::results::{
    Author, CaseResult, Report, Similarity, StudentId, SubmissionResult, Unassigned,
};
use crate::problem::Problem;
use crate::sandbox::Folder;
use crate::similarity::{self, Entry, Listing, Source, WrongOutput};
use crate::submission::Code;
use crate::submission::intake::{self, HandIn, Intake, Roster};
use crate::{files, text};

/// What hand-ins are held against, besides each other.
pub struct SimilarOptions {
    /// Code that everybody was given.
    pub starter: Vec<PathBuf>,
    /// Downloads of other years or sections.
    pub earlier: Vec<PathBuf>,
    pub listing: Listing,
}

/// A download that is compared without being graded.
pub struct Download<'a> {
    pub path: &'a Path,
    pub roster: Option<&'a Path>,
    pub pattern: Option<&'a str>,
    /// The files that the command writes.
    pub outputs: Vec<PathBuf>,
}

/// The session has one problem, with no cases.
pub fn compare_download(
    session: &Session<'_>,
    download: &Download<'_>,
    options: &SimilarOptions,
) -> Result<Report> {
    let problems = &session.problems;
    let read_roster = |path| Roster::read(path, problems);
    let roster = download.roster.map(read_roster).transpose()?;
    let background = Background::read(session, options, download.pattern)?;
    let scratch = session.engine.sandbox().folder()?;
    let mut ignored = [&download.outputs[..], &options.starter, &options.earlier].concat();
    ignored.extend(download.roster.map(Path::to_owned));
    let mut intake = intake::receive(
        download.path,
        scratch.path(),
        problems,
        &ignored,
        download.pattern,
    )?;
    session.events.send(Event::DownloadRead {
        path: download.path,
        layout: intake.layout.title(),
        hand_ins: intake.hand_ins.len(),
    });
    intake::enrol(&mut intake, roster.as_ref());
    let mut similarity = background
        .compare(session, &intake.hand_ins, &[])?
        .remove(0);
    similarity.problem = None;
    similarity.left_out.extend(intake.unassigned);
    Ok(Report {
        similarity: vec![similarity],
        ..Report::default()
    })
}

/// The starter code and the earlier downloads. They are read first, so that a wrong path stops a
/// class before it is graded.
pub struct Background {
    /// For each problem.
    starter: Vec<Vec<Source>>,
    earlier: Vec<Earlier>,
    listing: Listing,
}

struct Earlier {
    name: String,
    intake: Intake,
    /// Its archives are unpacked here.
    _scratch: Folder,
}

impl Background {
    pub fn read(
        session: &Session<'_>,
        options: &SimilarOptions,
        pattern: Option<&str>,
    ) -> Result<Self> {
        let mut earlier = Vec::new();
        for path in &options.earlier {
            let scratch = session.engine.sandbox().folder()?;
            let receive =
                |pattern| intake::receive(path, scratch.path(), &session.problems, &[], pattern);
            // Another year's files may well be named in another way.
            let mut intake = match receive(pattern) {
                Err(_) if pattern.is_some() => receive(None)?,
                received => received?,
            };
            intake::enrol(&mut intake, None);
            earlier.push(Earlier {
                name: text::one_line(files::file_name(path)),
                intake,
                _scratch: scratch,
            });
        }
        let starter = session.problems.iter().map(|it| starter_of(it, options));
        Ok(Self {
            starter: starter.collect::<Result<_>>()?,
            earlier,
            listing: options.listing,
        })
    }

    /// One comparison for each problem. The `results` tell who printed the same wrong output.
    pub fn compare(
        &self,
        session: &Session<'_>,
        hand_ins: &[HandIn],
        results: &[SubmissionResult],
    ) -> Result<Vec<Similarity>> {
        let mut all: Vec<(&HandIn, Option<&String>)> =
            hand_ins.iter().map(|it| (it, None)).collect();
        for earlier in &self.earlier {
            all.extend(
                earlier
                    .intake
                    .hand_ins
                    .iter()
                    .map(|it| (it, Some(&earlier.name))),
            );
        }
        let mut comparisons = Vec::new();
        for (position, problem) in session.problems.iter().enumerate() {
            let codes = session.engine.map(&all, |(hand_in, _)| {
                let (shares, _) = intake::shares(hand_in, &session.problems, session.is_set);
                Ok(Code::among(shares[position].items(), problem))
            })?;
            let mut entrance = Entrance::new(problem, results);
            for ((hand_in, earlier), code) in all.iter().zip(codes) {
                entrance.admit(hand_in, *earlier, code, session.is_set);
            }
            let compare =
                || similarity::compare(&entrance.entries, &self.starter[position], self.listing);
            let mut similarity = session.engine.install(compare);
            session.engine.cancel().check()?;
            similarity.problem = Some(problem.name().to_owned());
            similarity.left_out.extend(entrance.left_out);
            comparisons.push(similarity);
        }
        Ok(comparisons)
    }
}

/// What the user names, and the files that the problem adds to every submission.
fn starter_of(problem: &Problem, options: &SimilarOptions) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for path in &options.starter {
        let code = Code::of_starter(path, problem)?;
        if let Some(file) = code.unread.first() {
            refuse!("--starter {}: {}", path.display(), file.reason);
        }
        if code.sources.is_empty() {
            refuse!(
                "--starter {} holds no code; name the file, folder or zip that students were given",
                path.display()
            );
        }
        sources.extend(code.sources);
    }
    let rules = &problem.submissions;
    let included = rules.included.iter().map(|it| it.folder.as_path());
    for folder in rules.drivers.folders().chain(included) {
        sources.extend(Code::of_starter(folder, problem)?.sources);
    }
    Ok(sources)
}

/// Collects the entries for one problem.
struct Entrance<'a> {
    results: HashMap<&'a StudentId, &'a SubmissionResult>,
    entries: Vec<Entry>,
    /// The positions of each team's entries, by its download and its name.
    teams: HashMap<(Option<String>, String), Vec<usize>>,
    left_out: Vec<Unassigned>,
}

impl<'a> Entrance<'a> {
    fn new(problem: &Problem, results: &'a [SubmissionResult]) -> Self {
        let own = results.iter().filter(|it| it.problem == problem.name());
        Self {
            results: own.map(|result| (&result.student, result)).collect(),
            entries: Vec::new(),
            teams: HashMap::new(),
            left_out: Vec::new(),
        }
    }

    /// `is_set` is where the hand-in's files may all be meant for other problems.
    fn admit(&mut self, hand_in: &HandIn, earlier: Option<&String>, code: Code, is_set: bool) {
        let author = Author {
            student: hand_in.student_id(),
            team: hand_in.receipt.team.clone().or(hand_in.listed_team.clone()),
            earlier: earlier.cloned(),
            sources: Vec::new(),
        };
        if code.sources.is_empty() && code.unread.is_empty() && !hand_in.items.is_empty() && !is_set
        {
            self.left_out.push(Unassigned {
                path: author.to_string(),
                reason: "the hand-in has no code".into(),
            });
        }
        for file in code.unread {
            let path = format!("{author}: {}", file.path);
            self.left_out.push(Unassigned { path, ..file });
        }
        if code.sources.is_empty() {
            return;
        }
        if let Some(team) = author.team.clone() {
            // Each member has a copy of the team's work, which would look common.
            let known = self.teams.entry((earlier.cloned(), team)).or_default();
            let texts = code.sources.iter().map(|it| &it.text);
            let is_same = |entry: &Entry| entry.sources.iter().map(|it| &it.text).eq(texts.clone());
            if known
                .iter()
                .any(|position| is_same(&self.entries[*position]))
            {
                return;
            }
            known.push(self.entries.len());
        }
        let cases = match self.results.get(&author.student) {
            Some(result) if earlier.is_none() => &result.grade.cases[..],
            _ => &[],
        };
        self.entries.push(Entry {
            author,
            sources: code.sources,
            wrong_outputs: cases.iter().filter_map(wrong_output).collect(),
        });
    }
}

fn wrong_output(case: &CaseResult) -> Option<WrongOutput> {
    Some(WrongOutput {
        case: case.name.clone(),
        digest: case.digests()?.actual.to_owned(),
    })
}
