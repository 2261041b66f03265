//! The contents of files that tests write: programs, archives and text in other encodings.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

/// A zip archive of these names and contents.
pub fn zip<N: AsRef<str>, C: AsRef<[u8]>>(entries: impl IntoIterator<Item = (N, C)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(name.as_ref(), SimpleFileOptions::default())
            .unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Text as Windows saves "Unicode": little-endian UTF-16 after a byte order mark.
pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// Text as Korean Windows saves it.
pub fn cp949(text: &str) -> Vec<u8> {
    encoding_rs::EUC_KR.encode(text).0.into_owned()
}

/// A shell script with this body.
pub fn script(body: &str) -> String {
    format!("#!/bin/sh\n{body}\n")
}

/// A C program with this as the body of `main`, and the numbers `a` and `b` at hand.
///
/// The body starts on line 4. An alarm ends the program even if gradekit fails to.
pub fn c_main(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n\
         int main(int argc, char **argv) {{ long a = 0, b = 0; alarm(60); {body} return 0; }}\n"
    )
}
