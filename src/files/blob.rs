//! Bytes of any size that can be read again and again.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::model::MB;
use crate::text;

/// Anything larger stays in its file.
const LARGEST_IN_MEMORY: u64 = MB;
const CHUNK: usize = 64 * 1024;

#[derive(Debug, Clone)]
enum Storage {
    Memory(Arc<Vec<u8>>),
    File(Arc<File>),
}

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
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::from_file(File::open(path)?)
    }

    pub fn from_file(file: File) -> io::Result<Self> {
        let size = file.metadata()?.len();
        Self::from_file_of_size(file, size)
    }

    pub fn from_file_of_size(file: File, size: u64) -> io::Result<Self> {
        if size > LARGEST_IN_MEMORY {
            return Ok(Self {
                storage: Storage::File(Arc::new(file)),
                start: 0,
                end: size,
            });
        }
        let mut bytes = vec![0; size as usize];
        file.read_exact_at(&mut bytes, 0)?;
        Ok(bytes.into())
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

    pub fn reader(&self) -> impl Read + use<> {
        Remaining(self.clone())
    }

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
        while let chunk @ [_, ..] = reader.fill_buf()? {
            let length = chunk.len();
            visit(chunk)?;
            reader.consume(length);
        }
        Ok(())
    }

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
            Some((encoding, bom)) => self.rewritten(|out| {
                let mut reader = DecodeReaderBytesBuilder::new()
                    .encoding(Some(encoding))
                    .build(self.skip(bom as u64).reader());
                io::copy(&mut reader, out).map(drop)
            }),
        }
    }

    /// [`Blob::decoded`], with every line ending in a plain line feed.
    pub fn cleaned(self) -> io::Result<Self> {
        let text = self.decoded()?;
        let (mut has_return, mut last) = (false, b'\n');
        text.each_chunk(|chunk| {
            has_return |= chunk.find_byte(b'\r').is_some();
            last = chunk.last().copied().unwrap_or(last);
            Ok(())
        })?;
        if !has_return && last == b'\n' {
            return Ok(text);
        }
        text.rewritten(|out| {
            // A return is held back until the next byte shows whether it ends a line.
            let mut held = 0;
            text.each_chunk(|chunk| {
                for piece in chunk.split_inclusive(|byte| *byte == b'\r') {
                    let plain = piece.strip_suffix(b"\r").unwrap_or(piece);
                    if let Some(&next) = plain.first() {
                        let kept = if next == b'\n' { 0 } else { held };
                        io::copy(&mut io::repeat(b'\r').take(kept), out)?;
                        out.write_all(plain)?;
                        held = 0;
                    }
                    held += (piece.len() - plain.len()) as u64;
                }
                Ok(())
            })?;
            if last == b'\n' {
                Ok(())
            } else {
                out.write_all(b"\n")
            }
        })
    }

    fn rewritten(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Self> {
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

struct Remaining(Blob);

impl Read for Remaining {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let blob = &mut self.0;
        let length = blob.len().min(buffer.len() as u64) as usize;
        match &blob.storage {
            Storage::Memory(bytes) => {
                buffer[..length].copy_from_slice(&bytes[blob.start as usize..][..length])
            }
            // A file that shrinks while it is read is an error, never a shorter text.
            Storage::File(file) => file.read_exact_at(&mut buffer[..length], blob.start)?,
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
        assert_eq!(cleaned(b"a\rb\n"), b"a\rb\n");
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
