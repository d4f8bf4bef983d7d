//! Numbers that mean exactly what was written.

mod parse;

use std::cmp::Ordering;
use std::fmt;
use std::io::{self, Write};
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use dashu_base::{BitTest, Sign, UnsignedAbs};
use dashu_int::{IBig, UBig};

pub(crate) use self::parse::append_many_digits;
use super::digits::{decimal, plain, scientific};
use super::{Fraction, Long, Wide};
use crate::error::{Error, Result};

static POWERS_OF_TEN: LazyLock<[f64; 280]> = LazyLock::new(|| {
    std::array::from_fn(|power| format!("1e{power}").parse().expect("a valid double"))
});

/// An exact number, as input: `0.1` is one tenth, and `1/3`, `25%` and `1e-400` lose nothing.
///
/// A double stands for the shortest decimal that prints it, so `0.1_f64` is one tenth too.
///
/// ```
/// use hedgewalk::Number;
///
/// assert_eq!("25%".parse::<Number>()?, Number::try_from(0.25)?);
/// assert!(Number::from(-3) < "1e-400".parse()?);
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
    /// A model's transitions share a few of these.
    Big(Arc<Fraction>),
}

impl Number {
    /// The most roundings that [`Number::to_wide`] makes.
    pub(crate) const ROUNDINGS: f64 = 3.0;
    pub(crate) const ZERO: Self = Self::ratio(0, 1);
    pub(crate) const ONE: Self = Self::ratio(1, 1);

    /// The most roundings in any floating sum of shares, each a weight over the sum of `count`.
    pub(crate) fn share_roundings(count: usize) -> f64 {
        2.0 * (Self::ROUNDINGS + count as f64)
    }

    /// `top / bottom`, where `bottom` is not zero.
    pub(crate) const fn ratio(top: u32, bottom: u32) -> Self {
        Self(Written::Ratio { top, bottom })
    }

    pub(crate) fn from_fraction(value: Fraction) -> Self {
        match (value.numerator().try_into(), value.denominator().try_into()) {
            (Ok(top), Ok(bottom)) => Self::ratio(top, bottom),
            _ => Self(Written::Big(Arc::new(value))),
        }
    }

    /// The same, with more work to find a form that becomes a float quickly.
    pub(crate) fn compact(value: Fraction) -> Self {
        let number = Self::from_fraction(value);
        let Written::Big(value) = &number.0 else { return number };
        let decimal = as_decimal(value).and_then(|(digits, places)| {
            Self::decimal(number.is_negative(), digits.try_into().ok()?, -(places as i64))
        });
        decimal.unwrap_or(number)
    }

    pub(crate) fn is_whole(&self) -> bool {
        match self.0 {
            Written::Decimal { exponent: 0.., .. } => true,
            Written::Double(value) => value.fract() == 0.0,
            _ => self.to_fraction().is_int(),
        }
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        Self::from_fraction(self.to_fraction() + other.to_fraction())
    }

    #[inline]
    pub(crate) fn is_zero(&self) -> bool {
        matches!(self.0, Written::Decimal { digits: 0, .. } | Written::Ratio { top: 0, .. })
    }

    #[inline]
    pub(crate) fn is_negative(&self) -> bool {
        match &self.0 {
            Written::Decimal { negative, digits, .. } => *negative && *digits != 0,
            Written::Ratio { .. } => false,
            Written::Double(value) => *value < 0.0,
            Written::Big(value) => value.sign() == Sign::Negative,
        }
    }

    /// The nearest double, give or take the last bit or two.
    #[inline(always)]
    pub fn to_f64(&self) -> f64 {
        match self.0 {
            Written::Decimal { negative: false, exponent: exponent @ -200..=0, digits } => {
                digits as f64 / POWERS_OF_TEN[exponent.unsigned_abs() as usize]
            }
            Written::Ratio { top, bottom } => f64::from(top) / f64::from(bottom),
            Written::Double(value) => value,
            _ => self.to_wide().to_f64(),
        }
    }

    #[inline]
    pub(crate) fn to_wide(&self) -> Wide {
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

    /// The digits as written and the power of ten of the last, if this is a short decimal.
    pub(crate) fn printed(&self) -> Option<(u64, i32)> {
        match self.0 {
            Written::Decimal { exponent, digits, .. } => Some((digits, exponent)),
            Written::Double(value) => Self::shortest_decimal(value).printed(),
            _ => None,
        }
    }

    /// Whether the number has a finite decimal expansion.
    pub(crate) fn is_decimal(&self) -> bool {
        matches!(self.0, Written::Decimal { .. } | Written::Double(_))
            || as_decimal(&self.to_fraction()).is_some()
    }

    /// Roughly how many digits the number has as a fraction, if that is over a thousand, else 0.
    pub(crate) fn bulk(&self) -> usize {
        let digits = match &self.0 {
            Written::Decimal { exponent, .. } => exponent.unsigned_abs() as usize,
            Written::Big(value) => {
                value.numerator().bit_len().max(value.denominator().bit_len()) * 3 / 10
            }
            _ => 0,
        };
        if digits > 1000 { digits } else { 0 }
    }

    /// Exactly how far the sum of non-negative `terms` is below 1, if it is.
    pub(crate) fn shortfall(terms: &[Self]) -> Option<Self> {
        // Short decimals add up as integers, in units of the finest place so far.
        let add = |(sum, places): (u128, u32), term: &Self| {
            let (digits, exponent) = term.printed()?;
            let own = u32::try_from(-exponent).ok()?;
            let finest = own.max(places);
            let shift = |value: u128, by: u32| value.checked_mul(10u128.checked_pow(by)?);
            let sum = shift(sum, finest - places)?;
            Some((sum.checked_add(shift(digits.into(), finest - own)?)?, finest))
        };
        if let Some((sum, places)) = terms.iter().try_fold((0, 0), add)
            && let Some(one) = 10u128.checked_pow(places)
        {
            let missing = one.checked_sub(sum).filter(|&missing| missing > 0)?;
            if let Ok(digits) = missing.try_into() {
                return Self::decimal(false, digits, -i64::from(places));
            }
        }
        let missing = terms.iter().fold(Fraction::ONE, |rest, term| rest - term.to_fraction());
        (missing > Fraction::ZERO).then(|| Self::from_fraction(missing))
    }

    /// For a message: exact if that is short.
    pub(crate) fn shown(&self) -> String {
        let exact = (self.bulk() == 0).then(|| self.to_string()).filter(|text| text.len() <= 40);
        exact.unwrap_or_else(|| decimal(self.to_wide(), 12))
    }

    fn shortest_decimal(value: f64) -> Self {
        let mut text = io::Cursor::new([0; 32]);
        write!(text, "{value:e}").expect("a double prints in 24 characters");
        let text = &text.get_ref()[..text.position() as usize];
        Self::parse_short(text).expect("a double has at most 17 digits")
    }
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
            0.0 => Ok(Self::ZERO),
            _ if value.is_finite() => Ok(Self::shortest_decimal(value)),
            _ => Err(Error::invalid(format!("{value} is not a finite number"))),
        }
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Number {
            fn from(value: $integer) -> Self {
                let value = value as i128;
                let digits = value.unsigned_abs() as u64;
                Self(Written::Decimal { negative: value < 0, exponent: 0, digits })
            }
        }
    )*};
}

from_integers!(i32, i64, u32, u64, usize);

/// Zero.
impl Default for Number {
    fn default() -> Self {
        Self::ZERO
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.to_fraction() == other.to_fraction()
    }
}

impl Eq for Number {}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        self.to_fraction().cmp(&other.to_fraction())
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Without loss: a decimal where one is exact, and a fraction in lowest terms otherwise.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rust writes a double in the same way, only sooner.
        if let (Written::Double(value), None, None) = (&self.0, f.width(), f.precision())
            && value.abs() >= 1e-6
        {
            return write!(f, "{value}");
        }
        let (digits, last) = match self.printed() {
            _ if self.is_zero() => return f.pad("0"),
            Some((digits, exponent)) => (digits.to_string(), i64::from(exponent)),
            None => {
                let value = self.to_fraction();
                let Some((digits, places)) = as_decimal(&value) else {
                    return f.pad(&value.to_string());
                };
                (digits.to_string(), -(places as i64))
            }
        };
        let first = last + digits.len() as i64 - 1;
        let notation = if first < -6 { scientific } else { plain };
        let sign = if self.is_negative() { "-" } else { "" };
        f.pad(&format!("{sign}{}", notation(digits.trim_end_matches('0'), first)))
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
        fn the_short_cuts_agree_with_big_arithmetic(
            texts in prop::collection::vec("0?\\.[0-9]{1,22}(e-[0-9]{1,2})?%?|[0-9]/[1-9]{2}", 0..4)
        ) {
            let mut missing = Fraction::ONE;
            let terms: Vec<Number> = texts.iter().map(|text| text.parse().unwrap()).collect();
            for (text, term) in texts.iter().zip(&terms) {
                prop_assert_eq!(term, &Number::parse_long(text.as_bytes()).unwrap());
                missing -= term.to_fraction();
            }
            let shortfall = Number::shortfall(&terms).map(|number| number.to_fraction());
            prop_assert_eq!(shortfall, (missing > Fraction::ZERO).then_some(missing));
        }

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
