//! Which tokens are numbers.

/// A longer token is text, never a number.
pub const LONGEST_NUMBER: usize = 4096;

/// A finite number in decimal notation: not `nan`, `inf` or `0x1p0`.
pub fn decimal(token: &[u8]) -> Option<f64> {
    if token.len() > LONGEST_NUMBER {
        return None;
    }
    let number: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    number.is_finite().then_some(number)
}

/// A finite number as glibc's `scanf` reads one: also in hexadecimal, or with an exponent that has
/// no digits.
pub fn like_scanf(token: &[u8]) -> Option<f64> {
    if token.len() > LONGEST_NUMBER {
        return None;
    }
    let before_nul = token.split(|byte| *byte == 0).next()?;
    if let Some(number) = decimal(before_nul) {
        return Some(number);
    }
    let text = str::from_utf8(before_nul).ok()?.to_ascii_lowercase();
    decimal(with_exponent_digits(&text, 'e').as_bytes())
        .or_else(|| hexadecimal(&with_exponent_digits(&text, 'p')))
}

/// `text`, with a 0 added if it ends in the exponent's `mark` or in the sign after that.
fn with_exponent_digits(text: &str, mark: char) -> String {
    let before_sign = text.strip_suffix(['+', '-']).unwrap_or(text);
    if before_sign.ends_with(mark) {
        format!("{text}0")
    } else {
        text.to_owned()
    }
}

/// A finite number such as `-0x1.8p3`, in lower case.
fn hexadecimal(text: &str) -> Option<f64> {
    const BITS_PER_DIGIT: f64 = 4.0;
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let digits = unsigned.strip_prefix("0x")?;
    let (digits, exponent) = digits.split_once('p').unwrap_or((digits, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut significand = 0.0;
    for digit in whole.chars().chain(fraction.chars()) {
        significand = significand * 16.0 + f64::from(digit.to_digit(16)?);
    }
    let exponent = f64::from(exponent.parse::<i32>().ok()?);
    let size = significand * (exponent - BITS_PER_DIGIT * fraction.len() as f64).exp2();
    let number = if text.starts_with('-') { -size } else { size };
    number.is_finite().then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scanf_takes_more_than_decimals() {
        for (token, number) in [
            ("0x1.8p1", 3.0),
            ("-0XAe", -174.0),
            ("0x1p", 1.0),
            ("2e", 2.0),
            ("2E-", 2.0),
            ("7\0x", 7.0),
        ] {
            assert_eq!(decimal(token.as_bytes()), None, "{token}");
            assert_eq!(like_scanf(token.as_bytes()), Some(number), "{token}");
        }
    }

    #[test]
    fn scanf_takes_only_whole_tokens_that_are_finite() {
        for token in [
            "0x", "e", "1ee", "0xg", "nan", "inf", "1e400", "0x1p9999", "1.0abc",
        ] {
            assert_eq!(like_scanf(token.as_bytes()), None, "{token}");
        }
    }
}
