//! A program of one file is graded under a name that is nobody's. Identical programs are then
//! graded once whatever they are called, and no student's result names another's file.

use std::sync::Arc;

use crate::model::results::{Clue, SubmissionResult};
use crate::submission::Submission;
use crate::text;

pub struct Alias {
    neutral: String,
    own: String,
}

impl Alias {
    pub fn give(submission: &mut Submission) -> Option<Self> {
        let Submission::Sources(sources) = submission else {
            return None;
        };
        let [file] = &mut sources.files[..] else {
            return None;
        };
        let neutral = format!("hand_in_source.{}", file.path().extension()?.to_str()?);
        Some(Self {
            own: text::one_line(std::mem::replace(&mut file.name, neutral.clone())),
            neutral,
        })
    }

    /// Puts the student's own name back.
    pub fn undo(&self, result: &mut SubmissionResult) {
        let restore = |text: &mut String| *text = text.replace(&self.neutral, &self.own);
        result.message.iter_mut().for_each(restore);
        result
            .hints
            .iter_mut()
            .map(|hint| &mut hint.text)
            .for_each(restore);
        result
            .sources
            .iter_mut()
            .map(|source| &mut source.name)
            .for_each(restore);
        result
            .counterexample
            .iter_mut()
            .flat_map(|found| &mut found.stderr)
            .for_each(restore);
        let details = result.cases.iter_mut().flat_map(|case| &mut case.detail);
        for detail in details
            .filter(|detail| detail.stderr.is_some())
            .map(Arc::make_mut)
        {
            detail.stderr.iter_mut().for_each(restore);
            for clue in &mut detail.clues {
                if let Clue::Exception(_, Some(place)) = clue {
                    restore(place);
                }
            }
        }
    }
}
