//! Executables that start with a `#!` line.

use std::path::Path;

use bstr::ByteSlice;

use super::toolchain::InstalledTool;
use crate::error::{Context, Error, Result};
use crate::files::Blob;
use crate::model::MB;
use crate::text;

/// No system reads more of a `#!` line.
const LONGEST_LINE: u64 = 512;
/// A larger file carries data behind its script, whose bytes must stay as they are.
const LARGEST_TEXT: u64 = 16 * MB;
/// Where `env` looks for a script's interpreter in the sandbox.
const SEARCH_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// What follows the `#!` of a script, up to the line feed.
fn first_line(content: &Blob) -> Result<Option<Vec<u8>>> {
    let start = content.head(LONGEST_LINE).trying_to("read a program")?;
    let Some(rest) = start.strip_prefix(b"#!") else {
        return Ok(None);
    };
    Ok(rest.split_str("\n").next().map(<[u8]>::to_vec))
}

/// A script that was saved on Windows, with the line ends that a kernel and a shell expect.
pub fn with_plain_line_ends(content: &Blob) -> Result<Blob> {
    let is_from_windows = first_line(content)?.is_some_and(|line| line.ends_with(b"\r"));
    if !is_from_windows || content.len() > LARGEST_TEXT {
        return Ok(content.clone());
    }
    let script = content.head(LARGEST_TEXT).trying_to("read a program")?;
    Ok(script.replace("\r\n", "\n").into())
}

/// The program that runs a script, if `content` is one. That it is missing is no fault of the
/// script's, and so is an error.
///
/// A stranger chose this program, so it is only looked at, and never started here.
pub fn interpreter(content: &Blob) -> Result<Option<InstalledTool>> {
    let Some(line) = first_line(content)? else {
        return Ok(None);
    };
    let line = line.to_str_lossy();
    if let Some(first) = line.split_whitespace().next()
        && !Path::new(first).is_absolute()
    {
        return Err(Error::internal(format!(
            "the script's `#!` line names `{}`, where it takes a full path such as /usr/bin/env",
            text::one_line(first)
        )));
    }
    let Some(name) = interpreter_name(&line) else {
        return Ok(None);
    };
    let Ok(path) = which::which_in(name, Some(SEARCH_PATH), "/") else {
        return Err(Error::internal(format!(
            "the script's `#!` line needs `{}`, which was not found; install it for all users",
            text::one_line(name)
        )));
    };
    Ok(InstalledTool::as_it_is(&path))
}

/// `None` where that takes more than looking, as after an option of `env` that changes the search.
fn interpreter_name(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace();
    let first = words.next()?;
    if !Path::new(first).ends_with("env") {
        return Some(first);
    }
    let name = words.find(|word| *word != "-S")?;
    let is_plain = !name.starts_with('-') && !name.contains(['=', '"', '\'', '$']);
    is_plain.then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interpreter_is_the_first_word_or_the_one_that_env_starts() {
        for (line, name) in [
            ("/bin/sh -e", Some("/bin/sh")),
            (" /usr/bin/env ruby\r", Some("ruby")),
            ("/usr/bin/env -S perl -w", Some("perl")),
            ("/usr/bin/env -S PATH=/opt perl", None),
            ("/usr/bin/env -i perl", None),
            ("", None),
        ] {
            assert_eq!(interpreter_name(line), name, "{line}");
        }
    }
}
