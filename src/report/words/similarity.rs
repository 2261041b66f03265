//! The words for a comparison of hand-ins. They state what is shared, and accuse nobody.

use std::fmt;

use crate::model::results::{Author, QuirkKind, SharedQuirk, Similarity};
use crate::text;

pub const CAUTION: &str = "Similarity is evidence, not a verdict. Code can be alike because of a \
    lecture, a book or a shared template, and a score does not say who wrote it first. It changes no mark.";

impl Author {
    /// The student's name without their id. One from an earlier download has that before it.
    pub fn label(&self) -> String {
        match &self.earlier {
            Some(download) => format!("{download}/{}", self.student.name),
            None => self.student.name.clone(),
        }
    }
}

impl fmt::Display for Author {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(download) = &self.earlier {
            write!(out, "{}/", text::one_line(download))?;
        }
        write!(out, "{}", self.student)?;
        match &self.team {
            Some(team) => write!(out, " [team {}]", text::one_line(team)),
            None => Ok(()),
        }
    }
}

impl fmt::Display for SharedQuirk {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = text::one_line(&self.text);
        match self.kind {
            QuirkKind::Name => write!(out, "the name {text}"),
            QuirkKind::Number => write!(out, "the number {text}"),
            QuirkKind::Text => write!(out, "the text {text}"),
            QuirkKind::Comment => write!(out, "the comment \"{text}\""),
            QuirkKind::WrongOutput => write!(out, "the same wrong output on {text}"),
        }?;
        if self.others > 0 {
            write!(out, " (like {})", text::count(self.others, "other"))?;
        }
        Ok(())
    }
}

impl Similarity {
    /// Such as "2 pairs stand out among 30 hand-ins".
    pub fn headline(&self) -> String {
        let pairs = match self.pairs.iter().filter(|it| it.group.is_some()).count() {
            0 => "no pair stands out".to_owned(),
            1 => "1 pair stands out".to_owned(),
            count => format!("{count} pairs stand out"),
        };
        format!("{pairs} among {}", text::count(self.compared, "hand-in"))
    }

    /// What a reader needs to weigh the scores.
    pub fn remarks(&self) -> Vec<String> {
        const WHY: &str = "too little code beyond what the class has in common";
        let mut remarks = Vec::new();
        let threshold = self.threshold;
        if self.too_short * 2 > self.compared {
            remarks.push(format!(
                "This task is too short to tell copies from honest work: {} of {} hand-ins have {WHY}, and do not stand out however alike they are.",
                self.too_short, self.compared
            ));
        } else if self.too_short > 0 {
            remarks.push(format!(
                "Too short to tell, with {WHY}: {}.",
                text::count(self.too_short, "hand-in")
            ));
        }
        remarks.push(match self.spread {
            Some(spread) => format!(
                "Scores go from 0 to 1. A typical pair here has {:.2}, with a spread of {:.2}, and a pair stands out from {threshold:.2}.",
                spread.typical, spread.width
            ),
            None => format!(
                "Scores go from 0 to 1, and a pair stands out from {threshold:.2}. So few hand-ins do not show what is usual, so name any code that all were given with --starter."
            ),
        });
        remarks
    }
}
