//! Taking off the white space that a reader does not see.

use std::io::{self, BufRead, Read};

use crate::files::Blob;

/// `text` without blanks at the ends of its lines, or any white space at its end. `separator`
/// stands between the lines.
pub fn trim_line_ends(text: &Blob, separator: u8) -> io::Result<Blob> {
    let mut reader = text.buffered();
    text.rewritten(|out| {
        let mut line = Vec::new();
        // Separators are held back until more text follows.
        let mut held = 0;
        while reader.read_until(b'\n', &mut line)? > 0 {
            if let Some(last) = line.iter().rposition(|byte| !b" \t\r\n".contains(byte)) {
                io::copy(&mut io::repeat(separator).take(held), out)?;
                out.write_all(&line[..=last])?;
                held = 0;
            }
            held += 1;
            line.clear();
        }
        Ok(())
    })
}
