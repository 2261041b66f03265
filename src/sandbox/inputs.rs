//! Sealed copies of large inputs, which serve one program after another.

use std::fs::File;
use std::ops::Deref;
use std::sync::Weak;

use parking_lot::Mutex;

use super::Native;
use super::backend::Backend;
use crate::error::Result;
use crate::files::Blob;
use crate::model::MB;

/// The copies lie in memory, and each takes a descriptor.
const MOST_BYTES: u64 = 256 * MB;
const MOST_COPIES: usize = 64;

/// The copies that no program has now. One that is in use is never given out again, so that a
/// program cannot lock it, or take its permissions away, while another reads it.
#[derive(Debug, Default)]
pub struct SpareInputs(Mutex<Vec<SealedCopy>>);

#[derive(Debug)]
struct SealedCopy {
    /// It is kept for as long as somebody holds what it is a copy of.
    of: Weak<File>,
    size: u64,
    file: File,
}

impl SpareInputs {
    /// A spare copy of `content`, or else the one that `copy` makes.
    pub fn lend(&self, content: &Blob, copy: impl FnOnce() -> Result<File>) -> Result<Input<'_>> {
        let original = content.identity();
        let file = match original.as_ref().and_then(|it| self.take(it)) {
            Some(file) => file,
            None => copy()?,
        };
        Ok(Input {
            file,
            original,
            size: content.len(),
            spares: self,
        })
    }

    fn take(&self, original: &Weak<File>) -> Option<File> {
        let mut spares = self.0.lock();
        spares.retain(|it| it.of.strong_count() > 0);
        let position = spares.iter().position(|it| it.of.ptr_eq(original))?;
        Some(spares.swap_remove(position).file)
    }

    fn keep(&self, copy: SealedCopy) {
        let mut spares = self.0.lock();
        let bytes: u64 = spares.iter().map(|it| it.size).sum();
        if spares.len() < MOST_COPIES && bytes + copy.size <= MOST_BYTES {
            spares.push(copy);
        }
    }
}

/// A program's input. Drop it only when the program has ended.
pub struct Input<'a> {
    file: File,
    original: Option<Weak<File>>,
    size: u64,
    spares: &'a SpareInputs,
}

impl Deref for Input<'_> {
    type Target = File;

    fn deref(&self) -> &File {
        &self.file
    }
}

impl Drop for Input<'_> {
    fn drop(&mut self) {
        if let Some(of) = self.original.take()
            && let Some(file) = Native::reopen_sealed(&self.file)
        {
            let size = self.size;
            self.spares.keep(SealedCopy { of, size, file });
        }
    }
}
