//! Recognises an input that would give a secret case away.

use std::collections::HashSet;

use crate::error::{Context, Result};
use crate::files::Blob;
use crate::judge::Judge;
use crate::model::Reveal;

/// A format with bounds as tight as a larger case is too rare to be worth the memory.
const LARGEST_COMPARED: u64 = 64 * 1024;

/// The inputs of the cases that students may not see.
#[derive(Default)]
pub struct Secrets {
    digests: HashSet<blake3::Hash>,
    /// Those that are compared word by word as well.
    texts: Vec<Vec<u8>>,
}

impl Secrets {
    /// With `near_copies`, an input that is nearly a secret case counts as one. That is for inputs
    /// which are made from what the cases show.
    pub fn of(judge: &Judge<'_>, near_copies: bool) -> Result<Self> {
        let problem = judge.problem;
        let mut secrets = Self::default();
        if problem.reveal == Reveal::All {
            return Ok(secrets);
        }
        for case in problem.cases.iter().filter(|case| !case.sample) {
            let path = &case.input.path;
            let input = judge.text_of(&case.input, &case.options)?;
            secrets.digests.insert(input.digest().reading(path)?);
            if near_copies && input.len() <= LARGEST_COMPARED {
                let text = input.head(LARGEST_COMPARED).reading(path)?;
                secrets.texts.push(text);
            }
        }
        Ok(secrets)
    }

    pub fn is_empty(&self) -> bool {
        self.digests.is_empty()
    }

    /// An input that cannot be read is taken for a secret.
    pub fn include(&self, input: &Blob) -> bool {
        if self.is_empty() {
            return false;
        }
        let (Ok(digest), Ok(text)) = (input.digest(), input.head(LARGEST_COMPARED)) else {
            return true;
        };
        self.digests.contains(&digest) || self.texts.iter().any(|it| is_near_copy(&text, it))
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
}

/// Whether more than three quarters of the words of `secret` stand in their places in `input`.
fn is_near_copy(input: &[u8], secret: &[u8]) -> bool {
    let pairs = words(input).zip(words(secret));
    let same = pairs.filter(|(ours, theirs)| ours == theirs).count();
    let has_more_words = words(input).nth(same * 4 / 3 + 1).is_some();
    same > 0 && !has_more_words && words(secret).take(same * 2).count() * 3 < same * 4
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_copy_has_most_words_in_their_places() {
        for (input, secret, is_near) in [
            ("7 8\n", "7  8", true),
            ("4\n9 8 7 1\n", "4\n9 8 7 6\n", true),
            ("4\n9 8 1 1\n", "4\n9 8 7 6\n", false),
            ("1\n5\n", "1\n7\n", false),
            ("4\n", "4\n9 8 7 6\n", false),
            ("4 1 2 3 4\n", "4\n", false),
        ] {
            let found = is_near_copy(input.as_bytes(), secret.as_bytes());
            assert_eq!(found, is_near, "{input:?} and {secret:?}");
        }
    }
}
