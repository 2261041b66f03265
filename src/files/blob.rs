//! Bytes of any size that can be read again and again.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::sync::{Arc, Weak};

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use tempfile::SpooledData;

use crate::model::MB;
use crate::{os, text};

/// Anything larger stays in its file.
const LARGEST_IN_MEMORY: u64 = MB;
/// How much of a file is read or written at once.
const CHUNK: usize = 64 * 1024;

#[derive(Debug, Clone)]
enum Storage {
    Memory(Arc<Vec<u8>>),
    File(Arc<File>),
}

/// An input, answer or output. A clone shares the bytes, and each reader has its own position.
#[derive(Debug, Clone)]
pub struct Blob {
    storage: Storage,
    start: u64,
    end: u64,
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self {
            start: 0,
            end: bytes.len() as u64,
            storage: Storage::Memory(Arc::new(bytes)),
        }
    }
}

impl Default for Blob {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl Blob {
    /// The content of the file at `path`.
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::from_file(File::open(path)?)
    }

    /// The whole content of `file`, wherever its position is.
    pub fn from_file(file: File) -> io::Result<Self> {
        let size = file.metadata()?.len();
        Self::from_file_of_size(file, size)
    }

    /// The first `size` bytes of `file`.
    pub fn from_file_of_size(file: File, size: u64) -> io::Result<Self> {
        if size > LARGEST_IN_MEMORY {
            return Ok(Self {
                storage: Storage::File(Arc::new(file)),
                start: 0,
                end: size,
            });
        }
        let mut bytes = vec![0; size as usize];
        os::read_exact_at(&file, &mut bytes, 0)?;
        Ok(bytes.into())
    }

    /// What `write` writes. It goes to a nameless file once it is too large for memory.
    pub fn spooled(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Self> {
        let spool = tempfile::spooled_tempfile(LARGEST_IN_MEMORY as usize);
        let mut out = BufWriter::with_capacity(CHUNK, spool);
        write(&mut out)?;
        match out.into_inner()?.into_inner() {
            SpooledData::InMemory(bytes) => Ok(bytes.into_inner().into()),
            SpooledData::OnDisk(file) => Self::from_file(file),
        }
    }

    /// Tells this blob and its clones from all others, where it is a whole file.
    pub fn identity(&self) -> Option<Weak<File>> {
        match &self.storage {
            Storage::File(file) if self.start == 0 => Some(Arc::downgrade(file)),
            _ => None,
        }
    }

    pub fn len(&self) -> u64 {
        self.end - self.start
    }

    /// Everything from `offset` on.
    pub fn skip(&self, offset: u64) -> Self {
        Self {
            start: self.end.min(self.start + offset),
            ..self.clone()
        }
    }

    /// With what [`Blob::skip`] left out.
    pub fn unskipped(&self) -> Self {
        Self {
            start: 0,
            ..self.clone()
        }
    }

    /// The bytes, where they are few enough to be held in memory.
    pub fn in_memory(&self) -> Option<&[u8]> {
        match &self.storage {
            Storage::Memory(bytes) => Some(&bytes[self.start as usize..self.end as usize]),
            Storage::File(_) => None,
        }
    }

    /// Reads it from its start.
    pub fn reader(&self) -> impl Read + use<> {
        Remaining(self.clone())
    }

    /// [`Blob::reader`], with a buffer no larger than it needs.
    pub fn buffered(&self) -> impl BufRead + use<> {
        BufReader::with_capacity(self.len().clamp(1, CHUNK as u64) as usize, self.reader())
    }

    /// At most the first `limit` bytes.
    pub fn head(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.len().min(limit) as usize];
        self.reader().read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// Calls `visit` on one piece after the other.
    pub fn each_chunk(&self, mut visit: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        if let Some(bytes) = self.in_memory() {
            return visit(bytes);
        }
        let mut reader = self.buffered();
        loop {
            let chunk = reader.fill_buf()?;
            if chunk.is_empty() {
                return Ok(());
            }
            let length = chunk.len();
            visit(chunk)?;
            reader.consume(length);
        }
    }

    /// The hash of its bytes.
    pub fn digest(&self) -> io::Result<blake3::Hash> {
        let mut hasher = blake3::Hasher::new();
        self.each_chunk(|chunk| hasher.write_all(chunk))?;
        Ok(hasher.finalize())
    }

    /// The same text without a BOM, and in UTF-8 if it was UTF-16.
    pub fn decoded(self) -> io::Result<Self> {
        match text::evident_encoding(&self.head(4)?) {
            None => Ok(self),
            Some((encoding, bom)) if encoding == UTF_8 => Ok(self.skip(bom as u64)),
            Some((encoding, bom)) => self.skip(bom as u64).transcoded(encoding),
        }
    }

    /// In UTF-8, from `encoding`.
    pub fn transcoded(&self, encoding: &'static Encoding) -> io::Result<Self> {
        self.rewritten(|out| {
            let mut reader = DecodeReaderBytesBuilder::new()
                .encoding(Some(encoding))
                .build(self.reader());
            io::copy(&mut reader, out).map(drop)
        })
    }

    pub fn is_utf8(&self) -> io::Result<bool> {
        if let Some(bytes) = self.in_memory() {
            return Ok(bytes.is_utf8());
        }
        // What a chunk leaves of a character that the next one ends.
        let mut pending = Vec::new();
        let mut reader = self.reader();
        while reader
            .by_ref()
            .take(CHUNK as u64)
            .read_to_end(&mut pending)?
            > 0
        {
            let whole = match str::from_utf8(&pending) {
                Ok(text) => text.len(),
                Err(fault) if fault.error_len().is_none() => fault.valid_up_to(),
                Err(_) => return Ok(false),
            };
            pending.drain(..whole);
        }
        Ok(pending.is_empty())
    }

    /// [`Blob::decoded`], with every line ending in a plain line feed.
    pub fn cleaned(self) -> io::Result<Self> {
        let text = self.decoded()?;
        let mut has_return = false;
        // An empty text has no line to end.
        let mut ends_in_line_feed = true;
        text.each_chunk(|chunk| {
            has_return |= chunk.find_byte(b'\r').is_some();
            if let Some(&last) = chunk.last() {
                ends_in_line_feed = last == b'\n';
            }
            Ok(())
        })?;
        if !has_return && ends_in_line_feed {
            return Ok(text);
        }
        text.rewritten(|out| {
            text.write_without_final_returns(out)?;
            if !ends_in_line_feed {
                out.write_all(b"\n")?;
            }
            Ok(())
        })
    }

    /// Writes it without the carriage returns that end a line or the text.
    fn write_without_final_returns(&self, out: &mut dyn Write) -> io::Result<()> {
        // Returns are held back until the next byte shows whether they end a line.
        let mut held_returns = 0;
        self.each_chunk(|chunk| {
            for piece in chunk.split_inclusive(|byte| *byte == b'\r') {
                let plain = piece.strip_suffix(b"\r").unwrap_or(piece);
                if let Some(&next) = plain.first() {
                    if next != b'\n' {
                        io::copy(&mut io::repeat(b'\r').take(held_returns), out)?;
                    }
                    held_returns = 0;
                    out.write_all(plain)?;
                }
                if piece.ends_with(b"\r") {
                    held_returns += 1;
                }
            }
            Ok(())
        })
    }

    /// What `write` writes, kept in memory or in a file as this blob is.
    pub fn rewritten(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        if self.in_memory().is_some() {
            let mut bytes = Vec::with_capacity(self.len() as usize + 1);
            write(&mut bytes)?;
            return Ok(bytes.into());
        }
        let mut file = BufWriter::with_capacity(CHUNK, tempfile::tempfile()?);
        write(&mut file)?;
        Self::from_file(file.into_inner()?)
    }
}

/// A reader, as the part of a blob that it has yet to read.
struct Remaining(Blob);

impl Read for Remaining {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let blob = &mut self.0;
        let length = blob.len().min(buffer.len() as u64) as usize;
        let buffer = &mut buffer[..length];
        match &blob.storage {
            Storage::Memory(bytes) => {
                let start = blob.start as usize;
                buffer.copy_from_slice(&bytes[start..start + length]);
            }
            // A file that shrinks while it is read is an error, never a shorter text.
            Storage::File(file) => os::read_exact_at(file, buffer, blob.start)?,
        }
        blob.start += length as u64;
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cleaned(bytes: &[u8]) -> Vec<u8> {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(bytes).unwrap();
        Blob::from_file(file)
            .unwrap()
            .cleaned()
            .unwrap()
            .head(u64::MAX)
            .unwrap()
    }

    #[test]
    fn saved_forms_are_undone() {
        for form in [
            &b"1\n2"[..],
            b"1\r\n2\r\n",
            b"1\r\r\n2\r",
            b"\xef\xbb\xbf1\n2\n",
            b"\xff\xfe1\0\r\0\n\x002\0",
        ] {
            assert_eq!(cleaned(form), b"1\n2\n", "{form:?}");
        }
    }

    #[test]
    fn a_character_may_straddle_two_chunks() {
        let is_utf8 = |bytes: &[u8]| {
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(bytes).unwrap();
            Blob::from_file(file).unwrap().is_utf8().unwrap()
        };
        let text = "미".repeat(400_000).into_bytes();
        assert!(is_utf8(&text));
        assert!(!is_utf8(&text[..text.len() - 1]));
        assert!(!is_utf8(&text[1..]));
    }

    #[test]
    fn a_return_inside_a_line_stays() {
        assert_eq!(cleaned(b"a\rb\n"), b"a\rb\n");
    }

    #[test]
    fn an_empty_text_gets_no_line_feed() {
        assert_eq!(cleaned(b""), b"");
    }

    #[test]
    fn a_line_ending_may_straddle_two_chunks() {
        assert_eq!(
            cleaned(&b"123\r\n".repeat(400_000)),
            b"123\n".repeat(400_000)
        );
    }
}
