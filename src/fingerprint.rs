//! Digests of all that a stored result depends on. Every key of the cache and the journal is one.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Equal fingerprints mean equal parts, added in the same order for the same purpose.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fingerprint([u8; Self::BYTES]);

impl Fingerprint {
    /// Too many bits to collide by chance, and few enough for a file's name.
    const BYTES: usize = 16;
    /// The length of its text.
    pub const DIGITS: usize = Self::BYTES * 2;

    /// For content, which has the same fingerprint in every release and on every machine.
    /// `purpose` keeps the keys of different things apart.
    pub fn of(purpose: &str) -> FingerprintBuilder {
        FingerprintBuilder(blake3::Hasher::new()).bytes(purpose)
    }

    /// For what gradekit itself worked out, such as a verdict or a compiled program. Another
    /// release may work it out differently or store it in another shape, so it gets other keys.
    pub fn of_result(purpose: &str) -> FingerprintBuilder {
        Self::of(purpose).bytes(env!("GRADEKIT_SOURCE_DIGEST"))
    }

    /// Reads back what `Display` wrote.
    pub fn parse(digits: &[u8]) -> Option<Self> {
        let number = u128::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?;
        (digits.len() == Self::DIGITS).then(|| Self(number.to_be_bytes()))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:032x}", u128::from_be_bytes(self.0))
    }
}

/// Takes the parts of a [`Fingerprint`]. Where one part ends and the next begins counts too.
#[derive(Clone)]
#[must_use]
pub struct FingerprintBuilder(blake3::Hasher);

impl FingerprintBuilder {
    /// Adds text, a file's content or a path's bytes.
    pub fn bytes(mut self, bytes: impl AsRef<[u8]>) -> Self {
        let bytes = bytes.as_ref();
        self.0.update(&(bytes.len() as u64).to_le_bytes());
        self.0.update(bytes);
        self
    }

    /// Adds plain data, by its serialized form. A path need not be UTF-8 and then has none, so
    /// add paths with [`Self::path`].
    pub fn value(self, value: &impl Serialize) -> Self {
        self.bytes(serde_json::to_vec(value).expect("plain data can be serialized"))
    }

    pub fn path(self, path: impl AsRef<std::ffi::OsStr>) -> Self {
        self.bytes(path.as_ref().as_encoded_bytes())
    }

    /// Adds all that another fingerprint covers.
    pub fn part(self, part: Fingerprint) -> Self {
        self.bytes(part.0)
    }

    pub fn finish(self) -> Fingerprint {
        let mut bytes = [0; Fingerprint::BYTES];
        self.0.finalize_xof().fill(&mut bytes);
        Fingerprint(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_border_between_parts_counts() {
        let one = Fingerprint::of("test").bytes("ab").bytes("c").finish();
        let other = Fingerprint::of("test").bytes("a").bytes("bc").finish();
        assert_ne!(one, other);
    }

    #[test]
    fn the_purpose_counts() {
        let build = Fingerprint::of("build").value(&1).finish();
        assert_ne!(build, Fingerprint::of("case").value(&1).finish());
        assert_ne!(build, Fingerprint::of_result("build").value(&1).finish());
    }

    #[test]
    fn its_text_is_read_back() {
        let fingerprint = Fingerprint::of("test").finish();
        let text = fingerprint.to_string();
        assert_eq!(Fingerprint::parse(text.as_bytes()), Some(fingerprint));
        assert_eq!(Fingerprint::parse(&text.as_bytes()[1..]), None);
    }
}
