//! A fault at its place, and the hint that is made of it.

use std::ops::Range;

use crate::judge::rules::OwnSources;
use crate::language::SourceFile;
use crate::model::results::{Advice, Fault, Hint, Place, SourceLine, Unset};

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub fault: Fault,
    pub place: Place,
    /// The byte of the line at which a tool points, counted from 1.
    pub column: Option<usize>,
}

impl Finding {
    pub fn new(fault: Fault, place: Place) -> Self {
        Self {
            fault,
            place,
            column: None,
        }
    }

    /// `case` is the one that the program ran on.
    pub fn into_hint(self, sources: &OwnSources, case: Option<&str>) -> Hint {
        let advice = |fault| Advice::Fault {
            line: self.place.line,
            fault,
        };
        let mut hint = Hint::from(advice(self.fault.clone()));
        if let Some(file) = file_of(&self.place, sources)
            && let Some(line) = SourceLine::of(&file.text, self.place.clone())
        {
            let marked = self.marked_in(&line.text).unwrap_or_default();
            hint.line = Some(line.marking(marked));
        }
        if let Some(case) = case
            && let Some(plain) = self.fault.without_values()
        {
            hint.quotes_case = Some(case.to_owned());
            hint.without_case = Some(advice(plain));
        }
        hint
    }

    /// The variable or the operator that is at fault.
    fn marked_in(&self, line: &str) -> Option<Range<usize>> {
        match &self.fault {
            Fault::Uninitialised(Unset::Variable { name, .. }) => find_word(line, name),
            Fault::Overflow { .. } | Fault::Shift | Fault::DivisionByZero => {
                let start = self.column?.checked_sub(1)?;
                let length = line.get(start..)?.find(|it| !"+-*/%<>=".contains(it))?;
                Some(start..start + length)
            }
            _ => None,
        }
    }
}

pub fn file_of<'s>(place: &Place, sources: &'s OwnSources) -> Option<&'s SourceFile> {
    let mut files = sources.iter().map(|(_, file)| file);
    files.find(|file| file.name == place.file)
}

/// Where `word` stands in `line`, if it does so once.
fn find_word(line: &str, word: &str) -> Option<Range<usize>> {
    let is_letter = |it: char| it.is_alphanumeric() || it == '_';
    let mut whole_words = line
        .match_indices(word)
        .map(|(start, _)| start..start + word.len())
        .filter(|it| {
            !line[..it.start].ends_with(is_letter) && !line[it.end..].starts_with(is_letter)
        });
    let first = whole_words.next()?;
    whole_words.next().is_none().then_some(first)
}
