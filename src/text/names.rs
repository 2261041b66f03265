//! Comparing names as people do.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

/// The Jaro-Winkler similarity above which a word is a slip, and not another word.
const SIMILAR_ENOUGH: f64 = 0.75;

/// The choice that `word` is probably a slip for.
pub fn nearest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    choices
        .into_iter()
        .map(|choice| (choice, strsim::jaro_winkler(&word, choice)))
        .filter(|(_, similarity)| *similarity > SIMILAR_ENOUGH)
        .max_by(|(_, a), (_, b)| a.total_cmp(b))
        .map(|(choice, _)| choice)
}

/// Orders `2` before `10`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    alphanumeric_sort::compare_str(a, b).then_with(|| a.cmp(b))
}

/// Only letters and digits, in lower case and without accents: how Canvas writes names too.
pub fn folded(text: &str) -> String {
    text.nfkd()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .nfc()
        .collect()
}

/// [`folded`], unless nothing would be left.
pub fn folded_name(name: &str) -> String {
    let folded = folded(name);
    if folded.is_empty() {
        name.to_owned()
    } else {
        folded
    }
}

/// The same for "One, Student" and "student one".
pub fn words_in_any_order(name: &str) -> String {
    let words = name.split(|it: char| it.is_whitespace() || it == ',' || it == '_');
    let mut words: Vec<_> = words.filter(|it| !it.is_empty()).map(folded_name).collect();
    words.sort();
    words.join(" ")
}
