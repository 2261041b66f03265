//! Text from standard input, which a person may be pasting.

use std::io::{self, IsTerminal, Read};
use std::path::Path;

use super::console::Console;
use crate::error::{Context, Result, refuse};
use crate::files::Blob;
use crate::model::{MB, Size};

const LARGEST: u64 = 256 * MB;
/// A terminal on Linux silently drops what a line has beyond this.
const LONGEST_PASTED_LINE: usize = 4095;

/// Whether there is a person to ask. Only a terminal can be read again after its end.
pub fn is_possible() -> bool {
    io::stdin().is_terminal()
}

/// Reads `what` up to the end of the input, or to Ctrl-D. `by_file` is how to give it as a file.
pub fn read(what: &str, by_file: &str, console: &Console) -> Result<Blob> {
    if is_possible() {
        console.prompt(&format!(
            "Type or paste {what}, then press Ctrl-D on a new line."
        ));
    }
    let mut text = Vec::new();
    io::stdin()
        .take(LARGEST + 1)
        .read_to_end(&mut text)
        .reading(Path::new("standard input"))?;
    if text.len() as u64 > LARGEST {
        refuse!("{what} is larger than {}", Size(LARGEST));
    }
    if is_possible() {
        let mut lines = text.split(|byte| *byte == b'\n');
        if let Some(index) = lines.position(|line| line.len() >= LONGEST_PASTED_LINE) {
            refuse!(
                "line {} of {what} is too long for a terminal, which cuts it short; save it in a \
                 file, and give that with {by_file}",
                index + 1
            );
        }
        // What is printed next would go on in the pasted line.
        if text.last().is_some_and(|byte| *byte != b'\n') {
            console.prompt("");
        }
    }
    Ok(text.into())
}
