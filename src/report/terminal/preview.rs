//! What `class --dry-run` shows.

use super::{BOLD, Page};
use crate::model::results::{Match, Preview};
use crate::model::{Deadline, Note};

impl Page {
    pub fn preview(&mut self, preview: &Preview) {
        self.open_questions(&preview.open_questions);
        let first_problem = preview.matches.first().map(|it| &it.problem);
        let is_set = preview
            .matches
            .iter()
            .any(|it| Some(&it.problem) != first_problem);
        let lines = preview.matches.iter().map(|it| line(it, is_set));
        self.section("Who would be graded on which files", lines);
        self.unassigned(&preview.unassigned);
        self.gap();
        self.prose("--dry-run: ", BOLD, "nothing was run or written");
    }
}

fn line(found: &Match, names_problem: bool) -> String {
    let mut line = found.student.to_string();
    if names_problem {
        line += &format!(" on {}", found.problem);
    }
    let mut parts = vec![match &found.files {
        Ok(files) => files.join(", "),
        Err(reason) => reason.clone(),
    }];
    if let Some(team) = &found.receipt.team {
        parts.push(format!("team {team}"));
    }
    if let Some(time) = found.receipt.time {
        parts.push(format!("handed in {}", Deadline::from(time)));
    }
    parts.extend(found.notes.iter().map(Note::to_string));
    format!("{line}: {}", parts.join("; "))
}
