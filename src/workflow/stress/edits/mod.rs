//! The ways to make an input smaller.

mod by_format;
mod cuts;
mod document;
mod tokens;

pub use self::by_format::FormatShrinker;
use self::document::{Document, Edit};

/// Proposes simpler versions of an input. They need not be valid: the validator throws out those
/// that are not. One input always gets the same edits in the same order, the most promising first,
/// and every chain of edits must come to an end.
pub trait Shrinker: Sync {
    fn edits(&self, input: &[u8]) -> Box<dyn Edits>;
}

/// The edits of one input. Each is carried out only when it is wanted, as there may be thousands.
pub trait Edits: Sync {
    fn count(&self) -> usize;

    /// The input after the edit at `index`, unless that edit comes to nothing.
    fn apply(&self, index: usize) -> Option<Vec<u8>>;
}

/// Knows no problem. It guesses at an input's structure: which number counts which lines, and
/// which lines form a grid or a test.
pub struct GuessingShrinker;

/// Changing single tokens is worth its many runs only once an input is this short.
const SHORT_INPUT: usize = 1500;

struct Guesses {
    document: Document,
    edits: Vec<Edit>,
}

impl Shrinker for GuessingShrinker {
    fn edits(&self, input: &[u8]) -> Box<dyn Edits> {
        // An input that is no text has no lines, and so gets no edits.
        let document = Document::parse(str::from_utf8(input).unwrap_or_default());
        let mut edits = cuts::largest_first(&document);
        if input.len() <= SHORT_INPUT {
            edits.extend(tokens::renumberings(&document));
            edits.extend(tokens::simplifications(&document));
        }
        Box::new(Guesses { document, edits })
    }
}

impl Edits for Guesses {
    fn count(&self) -> usize {
        self.edits.len()
    }

    fn apply(&self, index: usize) -> Option<Vec<u8>> {
        Some(self.document.edited(&self.edits[index]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_can_become(input: &str, smaller: &str) {
        let edits = GuessingShrinker.edits(input.as_bytes());
        assert!((0..edits.count()).any(|index| edits.apply(index).unwrap() == smaller.as_bytes()));
    }

    #[test]
    fn lines_are_dropped_together_with_their_count() {
        assert_can_become("3 2\nab\ncd\nef\n", "2 2\nab\nef\n");
        assert_can_become("5 3\n1 2\n2 3\n3 4\n", "5 2\n1 2\n3 4\n");
    }

    #[test]
    fn columns_are_dropped_together_with_their_count() {
        assert_can_become("2 3\nabc\ndef\n", "2 2\nac\ndf\n");
        assert_can_become("4\n9 8 7 6\n", "2\n7 6\n");
        assert_can_become("3 9 8 7\n", "2 9 7\n");
    }

    #[test]
    fn a_square_loses_a_row_and_a_column_at_once() {
        assert_can_become("3\n1 2 3\n4 5 6\n7 8 9\n", "2\n1 3\n7 9\n");
    }

    #[test]
    fn one_of_several_tests_is_dropped_whole() {
        assert_can_become("3\n2\n5 6\n1\n7\n2\n8 9\n", "2\n2\n5 6\n2\n8 9\n");
        assert_can_become("2\n9 3\n1 2\n2 3\n3 4\n9 1\n5 6\n", "1\n9 1\n5 6\n");
    }

    #[test]
    fn numbers_are_lowered_and_characters_simplified() {
        assert_can_become("-70 x\n", "0 x\n");
        assert_can_become("1000\n", "500\n");
        assert_can_become("zebra\n", "aebra\n");
    }

    #[test]
    fn a_label_is_changed_wherever_it_stands() {
        assert_can_become("17 2\n16 17\n16 1\n", "17 2\n2 17\n2 1\n");
    }

    #[test]
    fn no_edit_leaves_the_input_as_it_is() {
        let input = b"2 4\n0101\n0101\n";
        let edits = GuessingShrinker.edits(input);
        assert!((0..edits.count()).all(|index| edits.apply(index).unwrap() != input));
    }

    #[test]
    fn an_input_that_is_empty_or_no_text_gets_no_edits() {
        assert_eq!(GuessingShrinker.edits(b"").count(), 0);
        assert_eq!(GuessingShrinker.edits(b"1\n\xff\n").count(), 0);
    }
}
