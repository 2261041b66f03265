//! Interactive cases. Every byte passes through here, and neither side sees the other's end
//! before we have, so the order in which they failed is never a race.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::case::Attempt;
use super::verdict::{Ruling, broken_limit};
use super::{Judge, Tool, Trial, checker};
use crate::build::{Lease, Program, Run};
use crate::error::{Context, Result};
use crate::files::Blob;
use crate::model::results::Clue;
use crate::model::{Limits, MB, Verdict};
use crate::sandbox::{Breach, Execution, Launch};
use crate::text;

const TICK: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 20_000_000,
};
/// A side that is this far behind is not reading, and what else is said to it is dropped.
const LONGEST_QUEUE: usize = 64 * MB as usize;
const TRANSCRIPT_BYTES: usize = 4096;
/// One look at a process can fall between two of its steps. It waits only if it seems to for this long.
const CALM: Duration = Duration::from_millis(60);

/// One side of the dialogue.
struct Party<'a> {
    cell: Lease<'a>,
    speech: PipeReader,
    /// `None` once it has been told that nothing more will come.
    hearing: Option<PipeWriter>,
    unheard: VecDeque<u8>,
    spoken: u64,
    end: Option<Execution>,
    /// Its own ends, held so that no write of ours or theirs meets a closed pipe.
    _ends: (PipeReader, PipeWriter),
}

impl<'a> Party<'a> {
    fn start(
        mut cell: Lease<'a>,
        command: Vec<std::ffi::OsString>,
        limits: Limits,
        attached: &[BorrowedFd<'_>],
    ) -> Result<Self> {
        let connect = || -> io::Result<_> {
            let ((stdin, hearing), (speech, stdout)) = (io::pipe()?, io::pipe()?);
            rustix::io::ioctl_fionbio(&hearing, true)?;
            rustix::io::ioctl_fionbio(&speech, true)?;
            // Lets a program that runs as another user open `/dev/stdin` and `/dev/stdout`.
            for end in [stdin.as_fd(), stdout.as_fd()] {
                let _ = rustix::fs::fchmod(end, rustix::fs::Mode::from_raw_mode(0o666));
            }
            Ok((stdin, hearing, speech, stdout))
        };
        let (stdin, hearing, speech, stdout) = connect().trying_to("connect an interactor")?;
        cell.start(Launch {
            command,
            limits,
            descriptors: &[&[stdin.as_fd(), stdout.as_fd()], attached].concat(),
        })?;
        Ok(Self {
            cell,
            speech,
            hearing: Some(hearing),
            unheard: VecDeque::new(),
            spoken: 0,
            end: None,
            _ends: (stdin, stdout),
        })
    }

    /// What it has said since the last call.
    fn speak(&mut self, mark: u8, transcript: &mut Transcript) -> Vec<u8> {
        let mut speech = vec![0; rustix::io::ioctl_fionread(&self.speech).unwrap_or(0) as usize];
        let length = self.speech.read(&mut speech).unwrap_or(0);
        speech.truncate(length);
        self.spoken += length as u64;
        transcript.add(mark, &speech);
        speech
    }

    /// Gives it as much of `speech`, and of what it has yet to hear, as it takes.
    fn hear(&mut self, speech: &[u8]) {
        if self.end.is_none() && self.unheard.len() < LONGEST_QUEUE {
            self.unheard.extend(speech);
        }
        if let Some(hearing) = self.hearing.as_mut().filter(|_| !self.unheard.is_empty()) {
            let written = hearing.write(self.unheard.as_slices().0).unwrap_or(0);
            self.unheard.drain(..written);
        }
    }

    fn waits(&self) -> impl Iterator<Item = PollFd<'_>> {
        let writable = self
            .hearing
            .iter()
            .filter(|_| self.end.is_none() && !self.unheard.is_empty())
            .map(|pipe| PollFd::new(pipe, PollFlags::OUT));
        let cell = self
            .end
            .is_none()
            .then(|| PollFd::new(&*self.cell, PollFlags::IN));
        cell.into_iter()
            .chain(writable)
            .chain([PollFd::new(&self.speech, PollFlags::IN)])
    }

    fn has_just_ended(&self) -> bool {
        let now = Timespec::default();
        self.end.is_none()
            && (self.cell.has_finished()
                || poll(&mut [PollFd::new(&*self.cell, PollFlags::IN)], Some(&now)) == Ok(1))
    }
}

#[derive(Default)]
struct Transcript {
    bytes: Vec<u8>,
    /// Who is in the middle of a line.
    speaker: Option<u8>,
}

impl Transcript {
    fn add(&mut self, mark: u8, speech: &[u8]) {
        for line in speech[speech.len().saturating_sub(TRANSCRIPT_BYTES)..]
            .split_inclusive(|byte| *byte == b'\n')
        {
            if self.speaker != Some(mark) {
                self.bytes
                    .extend(self.speaker.map(|_| b'\n').into_iter().chain([mark, b' ']));
            }
            self.bytes.extend(line);
            self.speaker = (!line.ends_with(b"\n")).then_some(mark);
        }
        if self.bytes.len() > 2 * TRANSCRIPT_BYTES {
            self.bytes.drain(..self.bytes.len() - TRANSCRIPT_BYTES);
        }
    }
}

struct Dialogue<'a> {
    student: Party<'a>,
    interactor: Party<'a>,
    transcript: Transcript,
    started: Instant,
    /// Since when the interactor owes an answer.
    asked: Option<Instant>,
    /// The time that it took for its answers, which is not the student's.
    credited: Duration,
    /// Since when the student is past its wall limit with no answer being worked on.
    overdue: Option<Instant>,
}

impl Dialogue<'_> {
    /// Waits for something to happen, and passes on what was said. Tells whether anything was.
    fn exchange(&mut self, judge: &Judge<'_>) -> Result<bool> {
        judge.engine.cancel().check()?;
        let _ = poll(
            &mut Vec::from_iter(self.student.waits().chain(self.interactor.waits())),
            Some(&TICK),
        );
        // Ends are noticed before the last words are read, so that none of those is lost.
        for party in [&mut self.student, &mut self.interactor]
            .into_iter()
            .filter(|party| party.has_just_ended())
        {
            party.end = Some(party.cell.finish(judge.engine.cancel())?);
        }
        let answer = self.interactor.speak(b'<', &mut self.transcript);
        self.student.hear(&answer);
        if let Some(asked) = self.asked.take_if(|_| !answer.is_empty()) {
            self.credited += asked.elapsed();
        }
        let question = self.student.speak(b'>', &mut self.transcript);
        self.interactor.hear(&question);
        if !question.is_empty() {
            self.asked = Some(Instant::now());
        }
        Ok(!answer.is_empty() || !question.is_empty())
    }

    /// The limit that only we can see the student break.
    fn breach(&mut self, limits: &Limits) -> Result<Option<Breach>> {
        if self.student.spoken > limits.output {
            return Ok(Some(Breach::Output));
        }
        let may_think = self.asked.is_some() && self.interactor.end.is_none();
        let has_time = self.started.elapsed() < limits.wall() + self.credited;
        let is_excused = has_time || (may_think && !self.interactor.cell.is_reading()?);
        self.overdue = (!is_excused).then(|| self.overdue.unwrap_or_else(Instant::now));
        Ok(self
            .overdue
            .filter(|since| since.elapsed() > CALM)
            .map(|_| Breach::Wall))
    }

    /// Lets the interactor finish with what a student said before it crashed: a wrong answer there came first.
    fn settle(&mut self, judge: &Judge<'_>) -> Result<()> {
        let (since, mut calm_ticks) = (Instant::now(), 0);
        while self.student.spoken > 0
            && self.interactor.end.is_none()
            && calm_ticks < 3
            && since.elapsed() < Duration::from_secs(1)
        {
            let is_calm = !self.exchange(judge)?
                && self.interactor.end.is_none()
                && self.interactor.cell.is_reading()?;
            calm_ticks = if is_calm { calm_ticks + 1 } else { 0 };
        }
        Ok(())
    }
}

impl Judge<'_> {
    /// The attempt's output is what a testlib interactor left for the checker.
    pub(super) fn converse(
        &self,
        program: &Program,
        limits: Limits,
        tool: &Tool,
        trial: &Trial<'_>,
        feedback: &mut Vec<(PathBuf, Blob)>,
    ) -> Result<Attempt> {
        let sandbox = &self.engine.sandbox();
        let files = [
            sandbox.input_file(&trial.input)?,
            sandbox.input_file(&trial.expected)?,
            sandbox.output_file(tool.limits.output)?,
        ];
        // Each may wait for the other, so the supervisors' clocks only back up ours.
        let both = limits.wall() + tool.limits.wall();
        let command = tool.program.command(
            &tool.limits,
            &checker::arguments(self.problem.rules.checking.protocol, trial),
        );
        let attached = files.each_ref().map(AsFd::as_fd);
        let interactor = Party::start(
            tool.program.lease(sandbox, feedback)?,
            command,
            Limits {
                wall: Some(both),
                ..tool.limits
            },
            &attached,
        )?;
        let cell = program.lease(sandbox, &self.working_files(program, &trial.options)?)?;
        let student = Party::start(
            cell,
            program.command(&limits, &trial.options.args),
            Limits {
                wall: Some(both * 2),
                ..limits
            },
            &[],
        )?;
        let started = Instant::now();
        let mut dialogue = Dialogue {
            student,
            interactor,
            transcript: Transcript::default(),
            started,
            asked: Some(started),
            credited: Duration::ZERO,
            overdue: None,
        };

        let student_failure = self.talk(&mut dialogue, program, &limits)?;
        let Dialogue {
            mut student,
            interactor,
            mut transcript,
            ..
        } = dialogue;
        let verdict = interactor.end.map(|execution| {
            self.interpret(
                tool,
                Run {
                    execution,
                    stdout: Blob::default(),
                    cell: Some(interactor.cell),
                },
                trial,
                feedback,
            )
        });
        let is_accepting = matches!(&verdict, Some(Ok(ruling)) if matches!(ruling.verdict, Verdict::Accepted | Verdict::Partial));
        let execution = match student.end.take() {
            Some(execution) => execution,
            None if is_accepting => self.await_exit(&mut student, &limits, &mut transcript)?,
            None => student
                .cell
                .stop(Breach::Dismissed)
                .and_then(|()| student.cell.finish(self.engine.cancel()))?,
        };
        let execution = Execution {
            output_bytes: student.spoken,
            ..execution
        };
        let late_failure = if is_accepting {
            self.failure(program, &execution, &limits)
        } else {
            broken_limit(&execution, &limits)
        };
        let mut ruling = match (student_failure, verdict) {
            (_, Some(Err(fault))) => return Err(fault),
            (_, Some(Ok(ruling))) => late_failure.unwrap_or(ruling),
            (failure, None) => late_failure.or(failure).unwrap_or_else(Ruling::accepted),
        };
        if ruling.detail.clues.contains(&Clue::Idle) {
            ruling.detail.clues = vec![Clue::Deadlock];
        }
        ruling.detail.dialogue = Some(text::last_lines(
            &text::escape_controls(&transcript.bytes),
            12,
            200,
        ));
        let [_, _, written] = files;
        Ok(Attempt {
            execution,
            output: Blob::from_file(written).trying_to("read an interactor's output")?,
            ruling,
        })
    }

    /// Returns when the interactor has ended, or the student has failed.
    fn talk(
        &self,
        dialogue: &mut Dialogue<'_>,
        program: &Program,
        limits: &Limits,
    ) -> Result<Option<Ruling>> {
        let mut is_stopped = false;
        loop {
            dialogue.exchange(self)?;
            if let Some(failure) = dialogue
                .student
                .end
                .as_ref()
                .and_then(|end| self.failure(program, end, limits))
            {
                if failure.verdict == Verdict::RuntimeError {
                    dialogue.settle(self)?;
                }
                return Ok(Some(failure));
            }
            if dialogue.interactor.end.is_some() {
                return Ok(None);
            }
            if dialogue.student.end.is_some() {
                dialogue
                    .interactor
                    .hearing
                    .take_if(|_| dialogue.interactor.unheard.is_empty());
            } else if !is_stopped && let Some(breach) = dialogue.breach(limits)? {
                dialogue.student.cell.stop(breach)?;
                is_stopped = true;
            }
        }
    }

    /// After the interactor has accepted, the student must still end well.
    fn await_exit(
        &self,
        student: &mut Party<'_>,
        limits: &Limits,
        transcript: &mut Transcript,
    ) -> Result<Execution> {
        let since = Instant::now();
        while !student.has_just_ended() {
            self.engine.cancel().check()?;
            student.hear(&[]);
            student.hearing.take_if(|_| student.unheard.is_empty());
            let _ = poll(&mut Vec::from_iter(student.waits()), Some(&TICK));
            student.speak(b'>', transcript);
            let breaches = [
                (student.spoken > limits.output, Breach::Output),
                (since.elapsed() > limits.wall(), Breach::Wall),
            ];
            if let Some((_, breach)) = breaches.into_iter().find(|breach| breach.0) {
                student.cell.stop(breach)?;
                break;
            }
        }
        student.cell.finish(self.engine.cancel())
    }
}
