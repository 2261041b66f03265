//! Bytes to text, and text made safe and short enough to show.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::Write;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The encoding that a file's first bytes give away, and the length of its BOM.
pub fn evident_encoding(start: &[u8]) -> Option<(&'static Encoding, usize)> {
    Encoding::for_bom(start).or(match start {
        [1..128, 0, 1..128, 0, ..] => Some((UTF_16LE, 0)),
        [0, 1..128, 0, 1..128, ..] => Some((UTF_16BE, 0)),
        _ => None,
    })
}

/// Decodes a text file in whatever encoding it was saved.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Some((encoding, bom)) = evident_encoding(bytes) {
        return encoding.decode_without_bom_handling(&bytes[bom..]).0;
    }
    match str::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => legacy_encoding(bytes).decode_without_bom_handling(bytes).0,
    }
}

/// The likeliest encoding of bytes that are not UTF-8.
pub fn legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    // A name or a short comment is too little for statistics, but few other texts read as
    // nothing but everyday Hangul syllables, whose two bytes both lie in these ranges.
    let (mut rest, mut hangul) = (bytes, true);
    while hangul && !rest.is_empty() {
        match rest {
            [0..0x80, tail @ ..] | [0xB0..=0xC8, 0xA1..=0xFE, tail @ ..] => rest = tail,
            _ => hangul = false,
        }
    }
    if hangul {
        return EUC_KR;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// A file name as its owner typed it: macOS stores Korean names decomposed.
pub fn name_of(name: impl AsRef<std::ffi::OsStr>) -> String {
    let bytes = name.as_ref().as_encoded_bytes();
    let name = decode(bytes);
    if name.is_ascii() {
        name.into_owned()
    } else {
        name.nfc().collect()
    }
}

/// Untrusted bytes as inert text: whatever could steer a terminal or break a format is spelled
/// out. Line feeds and tabs stay.
pub fn escape_controls(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::with_capacity(bytes.as_ref().len());
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            let _ = match character {
                '\n' | '\t' => text.write_char(character),
                '\r' => text.write_str("\\r"),
                '\0'..='\x1f' | '\x7f' => write!(text, "\\x{:02x}", u32::from(character)),
                '\u{80}'..='\u{a0}'
                | '\u{200b}'..='\u{200f}'
                | '\u{2028}'..='\u{202e}'
                | '\u{2066}'..='\u{2069}'
                | '\u{feff}'
                | '\u{fffe}'
                | '\u{ffff}' => write!(text, "{}", character.escape_unicode()),
                _ => text.write_char(character),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// [`escape_controls`], on one line.
pub fn one_line(text: impl AsRef<[u8]>) -> String {
    escape_controls(text).replace(['\n', '\t'], " ")
}

/// The start of `text` that fits in `columns` terminal cells, with `…` where it was cut.
pub fn clip(text: &str, columns: usize) -> Cow<'_, str> {
    if text.width() <= columns {
        return Cow::Borrowed(text);
    }
    let mut used = 1;
    let fits = |character: &char| {
        used += character.width().unwrap_or(1);
        used <= columns
    };
    Cow::Owned(text.chars().take_while(fits).chain(['…']).collect())
}

/// `text`, clipped or filled with blanks to exactly `columns` cells.
pub fn fit(text: &str, columns: usize) -> String {
    let text = clip(text, columns);
    format!("{text}{}", " ".repeat(columns.saturating_sub(text.width())))
}

/// The first `most` lines, each clipped, and a note of what was left out.
pub fn first_lines(text: &str, most: usize, columns: usize) -> String {
    let mut lines: Vec<_> = text
        .lines()
        .take(most)
        .map(|line| clip(line, columns))
        .collect();
    let more = text.lines().count().saturating_sub(most);
    if more > 0 {
        lines.push(format!("… {}", count(more, "more line")).into());
    }
    lines.join("\n")
}

/// The last `most` lines, each clipped.
pub fn last_lines(text: &str, most: usize, columns: usize) -> String {
    let skipped = text.lines().count().saturating_sub(most);
    let kept = text.lines().skip(skipped).map(|line| clip(line, columns));
    (skipped > 0)
        .then(|| "…".into())
        .into_iter()
        .chain(kept)
        .collect::<Vec<_>>()
        .join("\n")
}

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b, c and 4 more".
pub fn some_of<T: AsRef<str>>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<_> = items
        .by_ref()
        .take(most)
        .map(|item| item.as_ref().to_owned())
        .collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The choice that `word` is probably a slip for.
pub fn nearest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let scored = choices
        .into_iter()
        .map(|choice| (strsim::jaro_winkler(&word, choice), choice));
    scored
        .filter(|(score, _)| *score > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|best| best.1)
}

/// Orders `2` before `10`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    alphanumeric_sort::compare_str(a, b).then_with(|| a.cmp(b))
}

/// One word of a shell command, which stays one inert word whatever it holds.
pub fn shell_word(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "_-./:=,+@".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        return word.to_owned();
    }
    if one_line(word) != word {
        let bytes: String = word.bytes().map(|byte| format!("\\x{byte:02x}")).collect();
        return format!("$'{bytes}'");
    }
    format!("'{}'", word.replace('\'', "'\\''"))
}

/// A score without needless digits.
pub fn points(value: f64) -> String {
    format!("{value:.2}")
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_bytes_are_spelled_out() {
        assert_eq!(
            escape_controls(b"\xff\x00\x1b[2J\r\n"),
            "\\xff\\x00\\x1b[2J\\r\n"
        );
        assert_eq!(escape_controls("미로\u{202e}"), "미로\\u{202e}");
    }

    #[test]
    fn korean_text_is_clipped_by_its_width() {
        assert_eq!(clip("미로 탐색", 6), "미로 …");
        assert_eq!(fit("미로", 6), "미로  ");
    }

    #[test]
    fn short_legacy_texts_are_decoded() {
        assert_eq!(decode(&EUC_KR.encode("학생").0), "학생");
        assert_eq!(decode(b"caf\xe9 cr\xe8me"), "café crème");
    }

    #[test]
    fn shell_words_cannot_run_anything() {
        assert_eq!(shell_word("a$(b)'c"), "'a$(b)'\\''c'");
        assert_eq!(shell_word("a\n"), "$'\\x61\\x0a'");
    }
}
