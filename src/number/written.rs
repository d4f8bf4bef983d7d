//! Numbers that mean exactly what was written.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use dashu_base::{Sign, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::{Fraction, Long, Wide, grouped};
use crate::error::{Error, Result, quoted};

/// The largest power of ten, and the most characters, that a written number may have.
const LONGEST: usize = 100_000;

/// An exact number, as input: `0.1` is one tenth, and `1/3`, `25%` and `1e-400` lose nothing.
///
/// A double stands for the shortest decimal that prints it, so `0.1_f64` is one tenth too.
///
/// ```
/// use hedgewalk::Number;
///
/// assert_eq!("25%".parse::<Number>()?, Number::try_from(0.25)?);
/// assert_eq!("2/6".parse::<Number>()?.to_string(), "1/3");
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Number(pub(crate) Written);

/// The usual forms fit in 16 bytes and become floats without big arithmetic.
#[derive(Clone, Debug)]
pub(crate) enum Written {
    /// ±`digits` · 10^`exponent`, with the trailing zeros that were written.
    Decimal {
        negative: bool,
        exponent: i32,
        digits: u64,
    },
    Ratio {
        top: u32,
        bottom: u32,
    },
    /// A normal double.
    Double(f64),
    Big(Box<Fraction>),
}

impl Number {
    /// The most roundings that [`Number::to_wide`] makes.
    pub(crate) const ROUNDINGS: f64 = 3.0;
    pub(crate) const ONE: Self = Self::ratio(1, 1);

    /// `top / bottom`, where `bottom` is not zero.
    pub(crate) const fn ratio(top: u32, bottom: u32) -> Self {
        Self(Written::Ratio { top, bottom })
    }

    pub(crate) fn from_fraction(value: Fraction) -> Self {
        match (value.numerator().try_into(), value.denominator().try_into()) {
            (Ok(top), Ok(bottom)) => Self::ratio(top, bottom),
            _ => Self(Written::Big(Box::new(value))),
        }
    }

    /// Reads a decimal, a fraction of two decimals, or a percentage.
    #[inline]
    pub(crate) fn parse(text: &[u8]) -> Result<Self> {
        Self::parse_short(text).map_or_else(|| Self::parse_long(text), Ok)
    }

    /// A decimal of at most 19 significant digits.
    #[inline]
    fn parse_short(text: &[u8]) -> Option<Self> {
        let (negative, mantissa, exponent) = split_decimal(text)?;
        let mut digits = 0u64;
        for byte in mantissa.iter().filter(|&&byte| byte != b'.') {
            digits = digits.checked_mul(10)?.checked_add(u64::from(byte - b'0'))?;
        }
        let within_limit = exponent.unsigned_abs() <= LONGEST as u64;
        within_limit.then_some(Self(Written::Decimal {
            negative,
            exponent: exponent as i32,
            digits,
        }))
    }

    #[cold]
    fn parse_long(text: &[u8]) -> Result<Self> {
        let shown = || quoted(&String::from_utf8_lossy(text));
        let decimal = |part: &[u8]| {
            let (negative, mantissa, exponent) =
                split_decimal(part.trim_ascii()).ok_or_else(|| {
                    Error::invalid(format!(
                        "{} is not a number; write it like 0.25, 1/4 or 25%",
                        shown()
                    ))
                })?;
            if mantissa.len() > LONGEST || exponent.unsigned_abs() > LONGEST as u64 {
                let (shown, limit) = (shown(), grouped(LONGEST));
                return Err(Error::limit(format!(
                    "{shown} is past the limit of {limit} for a number's length and its exponent"
                )));
            }
            let digits = String::from_utf8_lossy(mantissa).replace('.', "");
            Ok(scaled(negative, digits.parse().expect("the mantissa is all digits"), exponent))
        };
        let Some(slash) = text.iter().position(|&byte| byte == b'/') else {
            return decimal(text).map(Self::from_fraction);
        };
        let (top, bottom) = (decimal(&text[..slash])?, decimal(&text[slash + 1..])?);
        if bottom.is_zero() {
            return Err(Error::invalid(format!("{} divides by zero", shown())));
        }
        Ok(Self::from_fraction(top / bottom))
    }

    pub(crate) fn is_zero(&self) -> bool {
        matches!(self.0, Written::Decimal { digits: 0, .. } | Written::Ratio { top: 0, .. })
    }

    pub(crate) fn is_negative(&self) -> bool {
        match &self.0 {
            Written::Decimal { negative, digits, .. } => *negative && *digits != 0,
            Written::Ratio { .. } => false,
            Written::Double(value) => *value < 0.0,
            Written::Big(value) => value.sign() == Sign::Negative,
        }
    }

    /// The nearest double, give or take the last bit or two.
    pub fn to_f64(&self) -> f64 {
        self.to_wide().to_f64()
    }

    #[inline]
    pub(crate) fn to_wide(&self) -> Wide {
        static POWERS_OF_TEN: LazyLock<[f64; 280]> = LazyLock::new(|| {
            std::array::from_fn(|power| format!("1e{power}").parse().expect("a valid double"))
        });
        match &self.0 {
            &Written::Decimal { negative, exponent, digits } => {
                let digits = if negative { -(digits as f64) } else { digits as f64 };
                match POWERS_OF_TEN.get(exponent.unsigned_abs() as usize) {
                    Some(power) if exponent < 0 => Wide::from(digits / power),
                    Some(power) => Wide::from(digits * power),
                    None => Long::power_of_ten(exponent.into()).to_wide() * digits,
                }
            }
            &Written::Ratio { top, bottom } => Wide::from(f64::from(top) / f64::from(bottom)),
            &Written::Double(value) => Wide::from(value),
            Written::Big(value) => Wide::from(&**value),
        }
    }

    pub(crate) fn to_fraction(&self) -> Fraction {
        match &self.0 {
            &Written::Decimal { negative, exponent, digits } => {
                scaled(negative, digits.into(), exponent.into())
            }
            &Written::Ratio { top, bottom } => Fraction::from_parts(top.into(), bottom.into()),
            &Written::Double(value) => Self::shortest_decimal(value).to_fraction(),
            Written::Big(value) => (**value).clone(),
        }
    }

    fn shortest_decimal(value: f64) -> Self {
        Self::parse_short(format!("{value:e}").as_bytes()).expect("a double has at most 17 digits")
    }
}

/// The sign, the digits with their point, and the power of ten of the last digit.
#[inline]
fn split_decimal(text: &[u8]) -> Option<(bool, &[u8], i64)> {
    fn signed(text: &[u8]) -> (bool, &[u8]) {
        match text {
            [b'-', rest @ ..] => (true, rest),
            [b'+', rest @ ..] | rest => (false, rest),
        }
    }
    let count_digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();

    let (negative, text) = signed(text);
    let (text, percent) = text.strip_suffix(b"%").map_or((text, 0), |rest| (rest, 2));
    let whole = count_digits(text);
    let point = usize::from(text.get(whole) == Some(&b'.'));
    let places = count_digits(&text[whole + point..]);
    let (mantissa, rest) = text.split_at(whole + point + places);
    let exponent = match rest {
        [] => 0,
        [b'e' | b'E', rest @ ..] => {
            let (negative, digits) = signed(rest);
            if digits.is_empty() || count_digits(digits) < digits.len() {
                return None;
            }
            let push = |sum: i64, byte: &u8| (sum * 10 + i64::from(byte - b'0')).min(1 << 40);
            digits.iter().fold(0, push) * if negative { -1 } else { 1 }
        }
        _ => return None,
    };
    (whole + places > 0).then_some((negative, mantissa, exponent - places as i64 - percent))
}

/// ±`digits` · 10^`exponent`.
fn scaled(negative: bool, digits: UBig, exponent: i64) -> Fraction {
    let power = UBig::from(10u8).pow(exponent.unsigned_abs() as usize);
    let digits = IBig::from_parts(Sign::from(negative), digits);
    if exponent < 0 { Fraction::from_parts(digits, power) } else { (digits * power).into() }
}

/// The digits and the places after the point, if the fraction has a finite decimal expansion.
fn as_decimal(value: &Fraction) -> Option<(UBig, usize)> {
    let twos = value.denominator().trailing_zeros()?;
    let mut odd = value.denominator() >> twos;
    let fives = odd.remove(&UBig::from(5u8))?;
    let places = twos.max(fives);
    let top = value.numerator().unsigned_abs();
    odd.is_one().then(|| ((top * UBig::from(5u8).pow(places - fives)) << (places - twos), places))
}

impl FromStr for Number {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text.trim().as_bytes())
    }
}

impl TryFrom<f64> for Number {
    type Error = Error;

    #[inline]
    fn try_from(value: f64) -> Result<Self> {
        match value {
            _ if value.is_normal() => Ok(Self(Written::Double(value))),
            0.0 => Ok(Self::ratio(0, 1)),
            _ if value.is_finite() => Ok(Self::shortest_decimal(value)),
            _ => Err(Error::invalid(format!("{value} is not a finite number"))),
        }
    }
}

impl From<u64> for Number {
    fn from(digits: u64) -> Self {
        Self(Written::Decimal { negative: false, exponent: 0, digits })
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.to_fraction() == other.to_fraction()
    }
}

impl Eq for Number {}

/// Without loss: a decimal where one is exact, and a fraction in lowest terms otherwise.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.to_fraction();
        let Some((digits, places)) = as_decimal(&value) else {
            return f.pad(&value.to_string());
        };
        let (digits, sign) = (digits.to_string(), if self.is_negative() { "-" } else { "" });
        f.pad(&match places.checked_sub(digits.len()) {
            _ if places == 0 => format!("{sign}{digits}"),
            None => {
                let (whole, rest) = digits.split_at(digits.len() - places);
                format!("{sign}{whole}.{rest}")
            }
            Some(zeros @ ..6) => format!("{sign}0.{}{digits}", "0".repeat(zeros)),
            Some(zeros) => {
                let point = if digits.len() > 1 { "." } else { "" };
                format!("{sign}{}{point}{}e-{}", &digits[..1], &digits[1..], zeros + 1)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ErrorKind;
    use crate::number::UNIT_ROUNDOFF;
    use crate::testing::seeded;

    #[test]
    fn numbers_mean_what_is_written() {
        let cases = [
            ("0.1", "1/10"),
            (".5", "1/2"),
            ("5.", "5"),
            ("-12.5%", "-1/8"),
            ("+2E+2", "200"),
            ("2 / 6", "1/3"),
            ("0.99999999999999999999", "99999999999999999999/100000000000000000000"),
        ];
        for (text, fraction) in cases {
            assert_eq!(text.parse::<Number>().unwrap().to_fraction().to_string(), fraction);
        }
        assert_eq!("10e-401".parse::<Number>().unwrap().to_string(), "1e-400");
        assert_eq!(Number::try_from(0.1).unwrap().to_fraction().to_string(), "1/10");
    }

    #[test]
    fn what_is_no_number_is_refused() {
        for text in ["", ".", "e5", "1e", "1e+", "1.2.3", "1/0", "1/", "--1", "nan", "inf", "0x10"]
        {
            assert_eq!(text.parse::<Number>().unwrap_err().kind(), ErrorKind::Invalid, "{text}");
        }
        let huge = "1e-99999999999999999999999".parse::<Number>();
        assert_eq!(huge.unwrap_err().kind(), ErrorKind::Limit);
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn printing_and_floating_are_faithful(
            text in "-?[1-9][0-9]{0,12}(\\.[0-9]{1,12})?(e-?[0-9]{1,3}|%|/[1-9][0-9]{0,11})?"
        ) {
            let number: Number = text.parse().unwrap();
            prop_assert_eq!(&number.to_string().parse::<Number>().unwrap(), &number);
            let error = number.to_wide().to_fraction() / number.to_fraction() - Fraction::ONE;
            prop_assert!(Wide::from(&error).abs().to_f64() <= Number::ROUNDINGS * UNIT_ROUNDOFF);
        }
    }
}
