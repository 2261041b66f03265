//! Finding the line of the student's own source that a hint is about.

use crate::language::Language;
use crate::model::results::{Exception, Place, Pointer, SourceLine};
use crate::submission::{SourceFile, Submission};

/// The student's own sources, each with its language. None of the staff's is among them.
#[derive(Default)]
pub struct OwnFiles(Vec<(Language, SourceFile)>);

impl OwnFiles {
    pub fn of(submission: &Submission) -> Self {
        Self(submission.own_sources())
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Language, SourceFile)> {
        self.0.iter()
    }

    /// The line that a message means by `place`, where it can mean only one, and that has code.
    pub fn line_at(&self, place: &Place) -> Option<SourceLine> {
        let files = || self.0.iter().map(|(_, file)| file);
        let name = place.file.as_str();
        // A runtime may leave out the folders, or name a file after its class. A long name is cut.
        let fits = |file: &&SourceFile| match name.strip_suffix('…') {
            Some(start) => file.name.starts_with(start),
            None => file.name.ends_with(name),
        };
        let file = only(files().filter(|it| it.name == name))
            .or_else(|| only(files().filter(|it| it.base_name() == name)))
            .or_else(|| only(files().filter(fits)))?;
        line_of(file, place.line as usize, "").filter(|line| !line.text.is_empty())
    }

    /// The line at which `exception` arose, marked where its runtime points.
    pub fn line_of_exception(&self, exception: &Exception) -> Option<SourceLine> {
        let line = self.line_at(exception.place.as_ref()?)?;
        let bytes = match exception.pointer {
            Some(Pointer::Stretch { start, end }) => {
                line.marked.start + start..line.marked.start + end
            }
            Some(Pointer::Column(column)) => {
                let is_in_word = |(_, it): &(usize, char)| it.is_alphanumeric() || *it == '_';
                let characters = line.text.char_indices().skip(column);
                let word: Vec<_> = characters.take_while(is_in_word).collect();
                match (word.first(), word.last()) {
                    (Some((start, _)), Some((end, last))) => *start..end + last.len_utf8(),
                    _ => return Some(line),
                }
            }
            None => return Some(line),
        };
        Some(line.marking(bytes))
    }

    /// The first line on which each recursive function calls itself.
    pub fn recursive_calls(&self) -> Vec<SourceLine> {
        let mut lines = Vec::new();
        for (language, file) in &self.0 {
            for call in language.recursive_calls(&file.text) {
                lines.extend(line_of(file, call.line, ""));
            }
        }
        lines
    }
}

/// The line of `file` with this number, with `words` marked where it has them.
pub fn line_of(file: &SourceFile, number: usize, words: &str) -> Option<SourceLine> {
    let place = Place {
        file: file.name.clone(),
        line: number.try_into().ok()?,
    };
    let line = SourceLine::of(&file.text, place)?;
    Some(match line.text.find(words) {
        Some(start) => line.marking(start..start + words.len()),
        None => line,
    })
}

/// The item, where there is exactly one.
pub fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    let first = items.next()?;
    items.next().is_none().then_some(first)
}
