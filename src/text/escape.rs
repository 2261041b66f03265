//! Text from strangers, made harmless for a terminal or a shell.

use std::fmt::Write;

/// Untrusted bytes as harmless text: whatever could steer a terminal or break a format is spelled
/// out. Line feeds and tabs stay.
pub fn escape_controls(bytes: impl AsRef<[u8]>) -> String {
    let bytes = bytes.as_ref();
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\n' | '\t' => text.push(character),
                '\r' => text.push_str("\\r"),
                _ if character.is_ascii_control() => push_hex(&mut text, character as u8),
                _ if is_invisible(character) => text.extend(character.escape_unicode()),
                _ => text.push(character),
            }
        }
        for &byte in chunk.invalid() {
            push_hex(&mut text, byte);
        }
    }
    text
}

/// Characters beyond ASCII that cannot be seen, or that act on the text around them.
fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{80}'..='\u{a0}' // controls, and the no-break space
        | '\u{200b}'..='\u{200f}' // zero-width characters
        | '\u{2028}'..='\u{202e}' // line separators, and changes of direction
        | '\u{2066}'..='\u{2069}' // more changes of direction
        | '\u{feff}' // the byte order mark
        | '\u{fffe}'..='\u{ffff}' // not allowed in XML
    )
}

fn push_hex(text: &mut String, byte: u8) {
    // Writing to a `String` cannot fail.
    let _ = write!(text, "\\x{byte:02x}");
}

/// [`escape_controls`], on one line.
pub fn one_line(text: impl AsRef<[u8]>) -> String {
    escape_controls(text).replace(['\n', '\t'], " ")
}

/// One word of a shell command, which stays one word and runs nothing, whatever it holds.
pub fn shell_word(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "_-./:=,+@".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    if one_line(word) == word {
        return format!("'{}'", word.replace('\'', "'\\''"));
    }
    // Plain quotes would let its control characters reach the terminal.
    let mut bytes = String::new();
    for byte in word.bytes() {
        push_hex(&mut bytes, byte);
    }
    format!("$'{bytes}'")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_bytes_are_spelled_out() {
        assert_eq!(
            escape_controls(b"\xff\x00\x1b[2J\r\n"),
            "\\xff\\x00\\x1b[2J\\r\n"
        );
        assert_eq!(escape_controls("미로\u{202e}"), "미로\\u{202e}");
    }

    #[test]
    fn shell_words_cannot_run_anything() {
        assert_eq!(shell_word("a$(b)'c"), "'a$(b)'\\''c'");
        assert_eq!(shell_word("a\n"), "$'\\x61\\x0a'");
    }
}
