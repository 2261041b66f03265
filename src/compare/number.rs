//! Which tokens are numbers.

/// A longer token is text, never a number.
pub const LONGEST_NUMBER: usize = 4096;

/// A finite number in decimal notation: not `nan`, `inf` or `0x1p0`.
pub fn decimal(token: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(token)
        .ok()
        .filter(|_| token.len() <= LONGEST_NUMBER)?
        .parse()
        .ok()?;
    number.is_finite().then_some(number)
}

/// A finite number as glibc's `scanf` reads one: also in hexadecimal, or with an exponent that has no digits.
pub fn like_scanf(token: &[u8]) -> Option<f64> {
    let token = token
        .split(|byte| *byte == 0)
        .next()
        .filter(|_| token.len() <= LONGEST_NUMBER)?;
    decimal(token).or_else(|| {
        let text = str::from_utf8(token).ok()?.to_ascii_lowercase();
        let completed = |mark: char| {
            let lacks_digits = text
                .strip_suffix(['+', '-'])
                .unwrap_or(&text)
                .ends_with(mark);
            format!("{text}{}", if lacks_digits { "0" } else { "" })
        };
        decimal(completed('e').as_bytes()).or_else(|| hexadecimal(&completed('p')))
    })
}

fn hexadecimal(text: &str) -> Option<f64> {
    let digits = text
        .strip_prefix(['+', '-'])
        .unwrap_or(text)
        .strip_prefix("0x")?;
    let (digits, exponent) = digits.split_once('p').unwrap_or((digits, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut all = whole.chars().chain(fraction.chars()).peekable();
    all.peek()?;
    let significand = all.try_fold(0.0, |sum, digit| {
        Some(sum * 16.0 + f64::from(digit.to_digit(16)?))
    })?;
    let exponent = f64::from(exponent.parse::<i32>().ok()?) - 4.0 * fraction.len() as f64;
    let size = Some(significand * exponent.exp2()).filter(|size| size.is_finite())?;
    Some(if text.starts_with('-') { -size } else { size })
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
            assert_eq!(
                (decimal(token.as_bytes()), like_scanf(token.as_bytes())),
                (None, Some(number)),
                "{token}"
            );
        }
        for token in [
            "0x", "e", "1ee", "0xg", "nan", "inf", "1e400", "0x1p9999", "1.0abc",
        ] {
            assert_eq!(like_scanf(token.as_bytes()), None, "{token}");
        }
    }
}
