//! What kind of wrong a wrong output is.

use std::io;

use bstr::ByteSlice;

use super::{compare, is_space};
use crate::files::Blob;
use crate::model::results::Clue;
use crate::model::{Comparison, Mode};

/// Enough to tell the outputs of one problem apart.
const DIGEST_DIGITS: usize = 8;
/// The last character of a prompt such as `Answer:`.
const PROMPT_ENDS: &[u8] = b":=>?";

/// Clues for the hints, from an output that `rules` have rejected.
pub fn symptoms(rules: &Comparison, expected: &Blob, actual: &Blob) -> io::Result<Vec<Clue>> {
    let any_spacing = Comparison {
        mode: Mode::Tokens,
        ..*rules
    };
    let any_letter_case = Comparison {
        ignore_case: true,
        ..any_spacing
    };
    if compare(&any_spacing, &Blob::default(), actual)?.is_none() {
        return Ok(vec![Clue::NoOutput]);
    }
    if compare(&any_spacing, expected, actual)?.is_none() {
        return Ok(vec![Clue::WhiteSpace]);
    }
    if compare(&any_letter_case, expected, actual)?.is_none() {
        return Ok(vec![Clue::LetterCase]);
    }
    let (Some(expected), Some(actual)) = (expected.in_memory(), actual.in_memory()) else {
        return Ok(Vec::new());
    };
    let mut clues = vec![Clue::Digests {
        expected: digest(expected),
        actual: digest(actual),
    }];
    if let (Some(wanted), Some(got)) = (whole_number(expected), whole_number(actual)) {
        if let Some(offset) = got.checked_sub(wanted)
            && offset != 0
        {
            clues.push(Clue::OffBy(offset));
        }
    } else if holds_answer(expected, actual) {
        clues.push(Clue::ExtraOutput);
    }
    Ok(clues)
}

fn digest(text: &[u8]) -> String {
    blake3::hash(text.trim()).to_hex()[..DIGEST_DIGITS].to_owned()
}

fn whole_number(text: &[u8]) -> Option<i64> {
    str::from_utf8(text.trim()).ok()?.parse().ok()
}

/// Whether all the expected tokens are there in order, among others or right after a prompt.
fn holds_answer(expected: &[u8], actual: &[u8]) -> bool {
    let mut wanted = tokens(expected).peekable();
    if wanted.peek().is_none() {
        return false;
    }
    for printed in tokens(actual) {
        wanted.next_if(|token| is_token_after_prompt(printed, token));
    }
    wanted.peek().is_none()
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| is_space(*byte))
        .filter(|token| !token.is_empty())
}

/// Whether `printed` is `token`, alone or joined to the end of a prompt.
fn is_token_after_prompt(printed: &[u8], token: &[u8]) -> bool {
    let Some(prompt) = printed.strip_suffix(token) else {
        return false;
    };
    prompt.last().is_none_or(|last| PROMPT_ENDS.contains(last))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_output_shows_its_kind() {
        for (expected, actual, clue) in [
            ("1 2\n", " \n", Some(Clue::NoOutput)),
            ("1 2\n", "1\n2\n", Some(Clue::WhiteSpace)),
            ("YES\n", "yes\n", Some(Clue::LetterCase)),
            ("15\n", "14\n", Some(Clue::OffBy(-1))),
            ("15\n", "015\n", None),
            ("1 2\n", "Answer:1 and 2\n", Some(Clue::ExtraOutput)),
            ("1 2\n", "2 1\n", None),
            ("1 2\n", "11 2\n", None),
            ("", "debug\n", None),
        ] {
            let blob = |text: &str| Blob::from(text.as_bytes().to_vec());
            let mut clues =
                symptoms(&Comparison::default(), &blob(expected), &blob(actual)).unwrap();
            clues.retain(|clue| !matches!(clue, Clue::Digests { .. }));
            assert_eq!(clues, clue.as_slice(), "{actual:?}");
        }
    }
}
