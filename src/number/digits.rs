//! Decimal digits, and where their point goes.

use dashu_int::UBig;

use super::{Long, Wide};

/// `value` rounded to `count` significant digits, without trailing zeros: `5.6`, `2.2e146129`.
pub(super) fn decimal(value: Wide, count: usize) -> String {
    if value.is_zero() {
        return "0".to_owned();
    }
    let (digits, exponent) = significant(value.abs(), count);
    let sign = if value < Wide::ZERO { "-" } else { "" };
    let digits = digits.trim_end_matches('0');
    // Plain notation, unless it would need many zeros or ones that are not significant.
    let notation = if (-4..count as i64).contains(&exponent) { plain } else { scientific };
    format!("{sign}{}", notation(digits, exponent))
}

/// As in `1200` or `0.012`. The `exponent` is the first digit's power of ten.
pub(super) fn plain(digits: &str, exponent: i64) -> String {
    match usize::try_from(exponent + 1) {
        Ok(whole) if whole >= digits.len() => digits.to_owned() + &"0".repeat(whole - digits.len()),
        Ok(whole @ 1..) => format!("{}.{}", &digits[..whole], &digits[whole..]),
        _ => format!("0.{}{digits}", "0".repeat((-exponent - 1) as usize)),
    }
}

/// As in `1.2e3`.
pub(super) fn scientific(digits: &str, exponent: i64) -> String {
    format!("{}e{exponent}", plain(digits, 0))
}

/// 1, 2, 5, 10, 20, 50 and so on.
pub(crate) fn round_numbers() -> impl Iterator<Item = usize> {
    (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)))
}

/// The first `count` digits of a positive value, and the power of ten of the first.
fn significant(value: Wide, count: usize) -> (String, i64) {
    let double = value.to_f64();
    if double.is_normal() {
        let text = format!("{double:.*e}", count - 1);
        let (digits, exponent) = text.split_once('e').expect("scientific notation has an e");
        return (digits.replace('.', ""), exponent.parse().expect("an exponent is an integer"));
    }
    let (integer, shift) = value.decode();
    let exact = Long::new(UBig::from(integer.unsigned_abs()), shift);
    // The logarithm is a guess. Start below it, and go up until the digits are few enough.
    let guess = value.log10();
    let mut exponent = (guess - guess.abs() * 1e-15).floor() as i64 - 1;
    loop {
        let scaled = exact.times(&Long::power_of_ten(count as i64 - 1 - exponent));
        let digits = scaled.round().to_string();
        if digits.len() <= count {
            return (digits, exponent);
        }
        exponent += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::Number;

    fn shown(text: &str, count: usize) -> String {
        decimal(text.parse::<Number>().unwrap().to_wide(), count)
    }

    #[test]
    fn notation_follows_the_magnitude() {
        assert_eq!(shown("5.6", 15), "5.6");
        assert_eq!(shown("5.6", 17), "5.5999999999999996");
        assert_eq!(shown("1200", 6), "1200");
        assert_eq!(shown("1234", 2), "1.2e3");
        assert_eq!(shown("0.5", 3), "0.5");
        assert_eq!(shown("-0.00012", 3), "-0.00012");
        assert_eq!(shown("0.000012", 3), "1.2e-5");
    }

    #[test]
    fn digits_are_right_beyond_the_doubles() {
        assert_eq!(shown("2.19838253715678e99999", 15), "2.19838253715678e99999");
        assert_eq!(shown("9.9996e-400", 4), "1e-399");
        assert_eq!(shown("1e400", 15), "1e400");
        assert_eq!(decimal(Wide::two_to(10_000), 17), "1.9950631168807584e3010");
    }
}
