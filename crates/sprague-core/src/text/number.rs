//! Numbers of any size: `1_000_000`, `1e6`, `10^100+7`, `10^{18}`, `2**64-1`, `4*10^99`.

use bytesize::ByteSize;
use dashu_base::BitTest;

use super::{shorten, tidy};
use crate::{Error, Natural, Result};

/// About 100,000 digits: far beyond any use, and still quick to read and to print.
const MAX_BITS: usize = 332_200;
const MAX_TOWER: usize = 8;

/// Reads text that can only be one number, so that `1,000,000` and `1 000 000` are a million.
///
/// ```
/// use sprague_core::text::single_number;
///
/// assert_eq!(single_number("1,000,000")?, single_number("10^6")?);
/// # Ok::<(), sprague_core::Error>(())
/// ```
pub fn single_number(text: &str) -> Result<Natural> {
    let text = tidy(text);
    let groups: Vec<&str> = text.trim().split([',', ' ', '\'']).collect();
    if is_grouped_in_thousands(&groups) {
        return number(&groups.concat());
    }
    let spaced_operators = ["+", "-", "*", "×", "^"].iter();
    let joined = spaced_operators.fold(text.trim().to_owned(), |text, operator| {
        itertools::join(text.split(operator).map(str::trim), operator)
    });
    number(&joined)
}

/// Reads a size of memory: `500MB`, `2GiB`, or a number of bytes.
pub fn byte_size(text: &str) -> Result<u64> {
    let bytes = single_number(text).ok().and_then(|bytes| u64::try_from(bytes).ok());
    bytes.or_else(|| text.trim().parse().ok().map(|ByteSize(bytes)| bytes)).ok_or_else(|| {
        Error::input(format!("`{}` is not a size such as 500MB or 2GiB", shorten(text)))
    })
}

/// Whether the groups could be one number written with separators of thousands.
pub(super) fn is_grouped_in_thousands(groups: &[&str]) -> bool {
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups.split_first().is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && digits(first)
            && !first.starts_with('0')
            && !rest.is_empty()
            && rest.iter().all(|group| group.len() == 3 && digits(group))
    })
}

/// Whether a token is a power, after which a sign continues the number.
pub(super) fn is_power(token: &str) -> bool {
    token.contains(['^', 'e', 'E']) || token.contains("**")
}

/// Reads one token as a number.
pub fn number(token: &str) -> Result<Natural> {
    if let Ok(small) = token.parse::<u64>() {
        return Ok(small.into());
    }
    let spelled =
        || token.replace("**", "^").replace(['×', '·'], "*").replace('E', "e").replace("e+", "e");
    let value = match token.len() <= 4 * MAX_BITS {
        true => evaluate(&spelled()),
        false if token.starts_with(|c: char| c.is_ascii_digit()) => Err(Fault::Huge),
        false => Err(Fault::Syntax),
    };
    let shown = if value.is_err() { shorten(token) } else { String::new() };
    value.map_err(|fault| match fault {
        Fault::Syntax => Error::input(format!("`{shown}` is not a number"))
            .with_help("write a whole number, as in 12, 1_000_000, 1e6 or 10^100+7"),
        Fault::Negative => Error::input(format!("`{shown}` is negative"))
            .with_help("heaps and counts are whole numbers from 0 up"),
        Fault::Fraction => Error::input(format!("`{shown}` is not written as a whole number"))
            .with_help("leave out the point; thousands are grouped as in 1_000"),
        Fault::Signs => Error::input(format!("`{shown}` could be one number or several"))
            .with_help("one + or - may follow a power, as in 10^100+7; put spaces between heaps"),
        Fault::Huge => Error::input(format!("`{shown}` is over the limit of 100,000 digits")),
    })
}

enum Fault {
    Syntax,
    Negative,
    Fraction,
    Signs,
    Huge,
}

fn evaluate(text: &str) -> Result<Natural, Fault> {
    if text.contains("e-") || text.contains("^-") {
        return Err(Fault::Fraction);
    }
    let Some(at) = text.find(['+', '-']) else { return product(text) };
    let (left, adds, right) = (&text[..at], text.as_bytes()[at] == b'+', &text[at + 1..]);
    if left.is_empty() {
        return product(right).and_then(|size| if adds { Ok(size) } else { Err(Fault::Negative) });
    }
    if !is_power(left) || right.contains(['+', '-']) {
        return Err(if text.starts_with(|c: char| c.is_ascii_digit()) {
            Fault::Signs
        } else {
            Fault::Syntax
        });
    }
    match (product(left)?, product(right)?) {
        (left, right) if adds => Ok(left + right),
        (left, right) if left >= right => Ok(left - right),
        _ => Err(Fault::Negative),
    }
}

fn product(text: &str) -> Result<Natural, Fault> {
    match text.split_once('*') {
        Some((factor, power)) if power.contains('^') => scale(factor, tower(power)?),
        Some(_) => Err(Fault::Syntax),
        None => match text.split_once('e') {
            Some((factor, exponent)) => scale(factor, power(10u8.into(), digits(exponent)?)?),
            None => tower(text),
        },
    }
}

/// A decimal such as `1.5`, times `unit`.
fn scale(decimal: &str, unit: Natural) -> Result<Natural, Fault> {
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    let scaled = digits(&[whole, fraction].concat())? * unit;
    let divisor = power(10u8.into(), fraction.len().into())?;
    if (&scaled % &divisor).is_zero() { bounded(scaled / divisor) } else { Err(Fault::Fraction) }
}

fn tower(text: &str) -> Result<Natural, Fault> {
    if text.matches('^').count() > MAX_TOWER {
        return Err(Fault::Huge);
    }
    let Some((base, exponent)) = text.split_once('^') else { return digits(text) };
    let unwrapped = |(open, close)| exponent.strip_prefix(open)?.strip_suffix(close);
    let exponent = [('{', '}'), ('(', ')')].into_iter().find_map(unwrapped).unwrap_or(exponent);
    power(digits(base)?, tower(exponent)?)
}

fn power(base: Natural, exponent: Natural) -> Result<Natural, Fault> {
    let exponent = usize::try_from(exponent).map_err(|_| Fault::Huge)?;
    if exponent.saturating_mul(base.bit_len().max(2) - 1) > MAX_BITS {
        return Err(Fault::Huge);
    }
    bounded(base.pow(exponent))
}

fn digits(text: &str) -> Result<Natural, Fault> {
    let numeric = |c: char| c.is_ascii_digit() || c == '_' || c == '.';
    if !text.starts_with(|c: char| c.is_ascii_digit()) || !text.chars().all(numeric) {
        return Err(Fault::Syntax);
    }
    // Spreadsheets write 5.0, but 5.000 may be five thousand.
    let text = text.strip_suffix(".0").unwrap_or(text);
    if text.contains('.') {
        return Err(Fault::Fraction);
    }
    if text.len() > MAX_BITS {
        return Err(Fault::Huge);
    }
    bounded(text.replace('_', "").parse().map_err(|_| Fault::Syntax)?)
}

fn bounded(number: Natural) -> Result<Natural, Fault> {
    if number.bit_len() <= MAX_BITS { Ok(number) } else { Err(Fault::Huge) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings() {
        for (text, expected) in [
            ("1_000_000", "1000000"),
            ("1,000,000", "1000000"),
            ("1\u{202f}000\u{202f}000", "1000000"),
            ("1e6", "1000000"),
            ("1.5E+06", "1500000"),
            ("1e3-1", "999"),
            ("10^{18}", "1000000000000000000"),
            ("10¹⁸ + 1", "1000000000000000001"),
            ("2**64-1", "18446744073709551615"),
            ("2^3^2", "512"),
            ("3×10^5", "300000"),
            ("10^3+10^2", "1100"),
            ("１２", "12"),
        ] {
            assert_eq!(single_number(text).unwrap().to_string(), expected, "{text}");
        }
    }

    #[test]
    fn faults_are_named() {
        for (text, cause) in [
            ("-3", "negative"),
            ("2^3-9", "negative"),
            ("1.000", "whole number"),
            ("1.25e1", "whole number"),
            ("1e-3", "whole number"),
            ("10^10^10", "100,000 digits"),
            ("1e999999999999999999999", "100,000 digits"),
            ("10^3+1+2", "one number or several"),
            ("ten", "not a number"),
            ("1,5", "not a number"),
            ("", "not a number"),
        ] {
            let error = single_number(text).unwrap_err();
            assert!(error.message().contains(cause), "{text}: {error}");
        }
    }
}
