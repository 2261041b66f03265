//! Bytes to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;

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
    // nothing but everyday Hangul syllables.
    if is_ascii_or_hangul(bytes) {
        return EUC_KR;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// Whether `bytes` hold only ASCII, and pairs that are everyday Hangul syllables in EUC-KR.
fn is_ascii_or_hangul(mut bytes: &[u8]) -> bool {
    loop {
        match bytes {
            [] => return true,
            [0..0x80, rest @ ..] | [0xB0..=0xC8, 0xA1..=0xFE, rest @ ..] => bytes = rest,
            _ => return false,
        }
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_legacy_texts_are_decoded() {
        assert_eq!(decode(&EUC_KR.encode("학생").0), "학생");
        assert_eq!(decode(b"caf\xe9 cr\xe8me"), "café crème");
    }
}
