//! What kind of wrong a wrong output is.

use std::io;

use bstr::ByteSlice;

use super::{compare, is_space};
use crate::files::Blob;
use crate::model::results::Clue;
use crate::model::{Comparison, Mode};

pub fn symptoms(rules: &Comparison, expected: &Blob, actual: &Blob) -> io::Result<Vec<Clue>> {
    let passes =
        |rules: Comparison| Ok::<_, io::Error>(compare(&rules, expected, actual)?.is_none());
    let tokens = Comparison {
        mode: Mode::Tokens,
        ..*rules
    };
    if compare(&tokens, &Blob::default(), actual)?.is_none() {
        return Ok(vec![Clue::NoOutput]);
    }
    if passes(tokens)? {
        return Ok(vec![Clue::WhiteSpace]);
    }
    if passes(Comparison {
        ignore_case: true,
        ..tokens
    })? {
        return Ok(vec![Clue::LetterCase]);
    }
    let (Some(expected), Some(actual)) = (expected.in_memory(), actual.in_memory()) else {
        return Ok(Vec::new());
    };
    let digest = |bytes: &[u8]| blake3::hash(bytes.trim()).to_hex()[..8].to_owned();
    let mut clues = vec![Clue::Digests(digest(expected), digest(actual))];
    let whole = |bytes: &[u8]| str::from_utf8(bytes.trim()).ok()?.parse::<i64>().ok();
    if let (Some(wanted), Some(got)) = (whole(expected), whole(actual)) {
        clues.extend(
            got.checked_sub(wanted)
                .filter(|offset| *offset != 0)
                .map(Clue::OffBy),
        );
    } else if holds_answer(expected, actual) {
        clues.push(Clue::ExtraOutput);
    }
    Ok(clues)
}

/// Whether all the expected tokens are there in order, among others or right after a prompt.
fn holds_answer(expected: &[u8], actual: &[u8]) -> bool {
    let tokens =
        |text| <[u8]>::split(text, |byte| is_space(*byte)).filter(|token| !token.is_empty());
    let ends_prompt = |prompt: &[u8]| prompt.last().is_none_or(|last| b":=>?".contains(last));
    let mut printed = tokens(actual);
    tokens(expected).next().is_some()
        && tokens(expected)
            .all(|wanted| printed.any(|token| token.strip_suffix(wanted).is_some_and(ends_prompt)))
}
