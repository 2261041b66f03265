//! Bytes to text. Nothing else in gradekit chooses an encoding.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::sync::LazyLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;

/// Windows's names for its East Asian code pages, each with the web's name for it.
const CODE_PAGES: [(&str, &str); 4] = [
    ("cp932", "shift_jis"),
    ("cp936", "gbk"),
    ("cp949", "euc-kr"),
    ("cp950", "big5"),
];

static LOCALE_HINT: LazyLock<Option<String>> = LazyLock::new(|| {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
        .into_iter()
        .filter_map(|variable| std::env::var(variable).ok())
        .find(|value| !value.is_empty())?;
    hint_of(&locale)
});

/// Reads Unicode as it is, and other text in the encoding that it was given. The default one was
/// given none, and guesses.
#[derive(Debug, Clone, Copy, Default)]
pub struct Decoder {
    given: Option<&'static Encoding>,
}

/// A text, and how it was read.
pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
    /// Some bytes mean nothing in that encoding, and became U+FFFD.
    pub has_bad_bytes: bool,
    pub guess: Option<Guess>,
}

/// An encoding that nobody stated.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Guess {
    pub encoding: &'static str,
    /// The first line that is not UTF-8.
    pub line: usize,
}

impl Decoder {
    pub fn of(encoding: &'static Encoding) -> Self {
        Self {
            given: Some(encoding),
        }
    }

    /// For a value of the `encoding` key. `None` if there is no such encoding.
    pub fn named(name: &str) -> Option<Self> {
        let code_page = CODE_PAGES
            .iter()
            .find(|(windows_name, _)| name.eq_ignore_ascii_case(windows_name));
        let label = code_page.map_or(name, |(_, web_name)| web_name);
        Encoding::for_label_no_replacement(label.as_bytes()).map(Self::of)
    }

    /// The encoding that it was given, unless that is UTF-8.
    pub fn legacy_encoding(self) -> Option<&'static Encoding> {
        self.given.filter(|encoding| *encoding != UTF_8)
    }

    pub fn guesses(self) -> bool {
        self.given.is_none()
    }

    pub fn decode(self, bytes: &[u8]) -> Decoded<'_> {
        let mut guess = None;
        let encoding = match (evident_encoding(bytes), str::from_utf8(bytes), self.given) {
            (Some((evident, _)), _, _) => evident,
            (None, Ok(_), _) => UTF_8,
            (None, Err(_), Some(given)) => given,
            (None, Err(fault), None) => {
                let detected = detect(bytes);
                let lines_before = memchr::memchr_iter(b'\n', &bytes[..fault.valid_up_to()]);
                guess = Some(Guess {
                    encoding: detected.name(),
                    line: lines_before.count() + 1,
                });
                detected
            }
        };
        let (text, has_bad_bytes) = encoding.decode_with_bom_removal(bytes);
        Decoded {
            text,
            encoding,
            has_bad_bytes,
            guess,
        }
    }

    /// A file name as its owner typed it: macOS stores Korean names decomposed.
    pub fn name_of(self, name: impl AsRef<OsStr>) -> String {
        let name = self.decode(name.as_ref().as_encoded_bytes()).text;
        if name.is_ascii() {
            name.into_owned()
        } else {
            name.nfc().collect()
        }
    }
}

/// For text that the `encoding` key does not cover, such as the settings themselves.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    Decoder::default().decode(bytes).text
}

/// [`Decoder::name_of`], for a name that the `encoding` key does not cover.
pub fn name_of(name: impl AsRef<OsStr>) -> String {
    Decoder::default().name_of(name)
}

/// The form of Unicode that a file's first bytes give away, and the length of its BOM. The
/// detector knows no UTF-16, which some tools write without a BOM.
pub fn evident_encoding(start: &[u8]) -> Option<(&'static Encoding, usize)> {
    Encoding::for_bom(start).or(match start {
        [1..128, 0, 1..128, 0, ..] => Some((UTF_16LE, 0)),
        [0, 1..128, 0, 1..128, ..] => Some((UTF_16BE, 0)),
        _ => None,
    })
}

/// The likeliest encoding of bytes that are not UTF-8.
fn detect(bytes: &[u8]) -> &'static Encoding {
    // The detector misreads one Korean word in five, and with a Korean hint it misreads all
    // Chinese. So no hint can stand in for this.
    if is_ascii_or_hangul(bytes) {
        return EUC_KR;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let hint = LOCALE_HINT.as_deref().map(str::as_bytes);
    detector.guess(hint, Utf8Detection::Deny)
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

/// The detector's hint for a locale such as `zh_CN.GBK`, which is its country. A hint all but
/// rules out other countries' encodings, so a UTF-8 locale, which says nothing of them, gives none.
fn hint_of(locale: &str) -> Option<String> {
    let (country, charset) = locale.split_once('_')?.1.split_once('.')?;
    let is_country = country.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_unicode = charset.to_ascii_lowercase().starts_with("utf");
    (is_country && !is_unicode).then(|| country.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use encoding_rs::GBK;

    use super::*;

    #[test]
    fn short_legacy_texts_are_decoded() {
        assert_eq!(decode(&EUC_KR.encode("학생").0), "학생");
        assert_eq!(decode(b"caf\xe9 cr\xe8me"), "café crème");
    }

    #[test]
    fn a_given_encoding_is_no_guess_and_leaves_unicode_alone() {
        let decoder = Decoder::named("CP936").unwrap();
        for bytes in [
            &*GBK.encode("李明").0,
            "李明".as_bytes(),
            b"\xff\xfe\x4e\x67\x0e\x66",
        ] {
            let decoded = decoder.decode(bytes);
            assert_eq!((&*decoded.text, decoded.guess), ("李明", None));
        }
    }

    #[test]
    fn a_guess_has_the_first_line_that_is_not_utf_8() {
        let decoded = Decoder::default().decode(b"caf\xc3\xa9\n\nna\xefve\n");
        assert_eq!(decoded.guess.unwrap().line, 3);
    }

    #[test]
    fn only_a_locale_with_a_legacy_charset_is_a_hint() {
        for (locale, hint) in [
            ("zh_CN.GBK", Some("cn")),
            ("ru_RU.KOI8-R", Some("ru")),
            ("zh_CN.UTF-8", None),
            ("ko_KR.utf8", None),
            ("xx_É.latin1", None),
            ("C", None),
        ] {
            assert_eq!(hint_of(locale).as_deref(), hint, "{locale}");
        }
    }
}
