//! A double whose exponent cannot run out.

use std::cmp::Ordering;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use dashu_base::{BitTest, DivRem, Sign, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::Fraction;

/// The value `mantissa` · 2^(512 · `scale`), with 2⁻²⁵⁶ ≤ |`mantissa`| < 2²⁵⁶ unless it is zero.
///
/// Each operation rounds once, exactly as a double with an unbounded exponent would. The coarse
/// scale makes the usual case one floating operation and a range check.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wide {
    mantissa: f64,
    scale: i64,
}

const SCALE_BITS: i64 = 512;
const STEP_UP: f64 = power_of_two(SCALE_BITS);
const STEP_DOWN: f64 = power_of_two(-SCALE_BITS);

/// 2^`exponent`, for the exponent of a normal double.
const fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// ⌊log₂ |x|⌋ for a normal double.
const fn exponent_of(x: f64) -> i64 {
    ((x.to_bits() >> 52) & 0x7ff) as i64 - 1023
}

impl Wide {
    /// Zero's scale is below all others, so that addition needs no special case for it.
    pub(crate) const ZERO: Self = Self { mantissa: 0.0, scale: i64::MIN / 4 };
    pub(crate) const ONE: Self = Self { mantissa: 1.0, scale: 0 };

    #[inline]
    fn new(mantissa: f64, scale: i64) -> Self {
        if (-SCALE_BITS / 2..SCALE_BITS / 2).contains(&exponent_of(mantissa)) {
            Self { mantissa, scale }
        } else if mantissa == 0.0 {
            Self::ZERO
        } else {
            Self::rescaled(mantissa, scale)
        }
    }

    #[cold]
    fn rescaled(mantissa: f64, scale: i64) -> Self {
        assert!(mantissa.is_finite(), "a wide float is always finite");
        if mantissa.abs() < 1.0 {
            Self::new(mantissa * STEP_UP, scale - 1)
        } else {
            Self::new(mantissa * STEP_DOWN, scale + 1)
        }
    }

    /// 2^`exponent`.
    #[inline]
    pub(crate) fn two_to(exponent: i64) -> Self {
        let scale = (exponent + SCALE_BITS / 2).div_euclid(SCALE_BITS);
        Self { mantissa: power_of_two(exponent - scale * SCALE_BITS), scale }
    }

    /// 2^`exponent`, which is the same on every system.
    pub(crate) fn exp2(exponent: f64) -> Self {
        Self::two_to(exponent.floor() as i64) * libm::exp2(exponent - exponent.floor())
    }

    /// The power of two in which the largest of `values` lies from 1 to 2, if any is not zero.
    pub(crate) fn unit_of(values: &[Self]) -> Self {
        Self::two_to(values.iter().filter_map(|value| value.exponent()).max().unwrap_or(0))
    }

    /// ⌊log₂ |self|⌋, or `None` for zero.
    #[inline]
    pub(crate) fn exponent(self) -> Option<i64> {
        (!self.is_zero()).then(|| self.scale * SCALE_BITS + exponent_of(self.mantissa))
    }

    #[inline]
    pub(crate) fn is_zero(self) -> bool {
        self.mantissa == 0.0
    }

    #[inline]
    pub(crate) fn abs(self) -> Self {
        Self { mantissa: self.mantissa.abs(), ..self }
    }

    pub(crate) fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    pub(crate) fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    /// The square root of the magnitude.
    pub(crate) fn sqrt(self) -> Self {
        let odd = if self.scale % 2 == 0 { 1.0 } else { STEP_UP };
        Self::new((self.mantissa.abs() * odd).sqrt(), self.scale.div_euclid(2))
    }

    /// The decimal logarithm of the magnitude; −∞ for zero.
    pub(crate) fn log10(self) -> f64 {
        let scale_digits = SCALE_BITS as f64 * std::f64::consts::LOG10_2;
        self.mantissa.abs().log10() + self.scale as f64 * scale_digits
    }

    /// The natural logarithm of a positive value, which is the same on every system.
    pub(crate) fn ln(self) -> f64 {
        libm::log(self.mantissa) + (self.scale * SCALE_BITS) as f64 * std::f64::consts::LN_2
    }

    /// The nearest double, which is infinite or zero outside the doubles' range.
    #[inline]
    pub(crate) fn to_f64(self) -> f64 {
        match self.scale {
            0 => self.mantissa,
            -1 => self.mantissa * STEP_DOWN,
            -2 => self.mantissa * STEP_DOWN * STEP_DOWN,
            ..-2 => 0.0,
            1 => self.mantissa * STEP_UP,
            2 => self.mantissa * STEP_UP * STEP_UP,
            3.. => self.mantissa * f64::INFINITY,
        }
    }

    /// The value, if it is 0 or so moderate that products of two such doubles are as good as wide.
    #[inline]
    pub(crate) fn moderate(self) -> Option<f64> {
        ((self.scale == 0) | self.is_zero()).then_some(self.mantissa)
    }

    /// The integer m and the exponent e with self = m · 2^e.
    pub(crate) fn decode(self) -> (i64, i64) {
        let exponent = self.exponent().map_or(0, |exponent| exponent - 52);
        ((self * Self::two_to(-exponent)).to_f64() as i64, exponent)
    }

    pub(crate) fn to_fraction(self) -> Fraction {
        let (integer, exponent) = self.decode();
        let (up, down) = (exponent.max(0) as usize, (-exponent).max(0) as usize);
        Fraction::from_parts(IBig::from(integer) << up, UBig::ONE << down)
    }

    /// `top / bottom`, correctly rounded.
    pub(crate) fn from_ratio(top: &UBig, bottom: &UBig) -> Self {
        // A quotient of about 100 bits, whose last bit records whether anything was left over.
        let shift = 100 + bottom.bit_len() as i64 - top.bit_len() as i64;
        let (quotient, rest) =
            (top << shift.max(0) as usize).div_rem(bottom << (-shift).max(0) as usize);
        let quotient = u128::try_from(quotient).expect("the quotient has at most 101 bits");
        Self::from((quotient | u128::from(!rest.is_zero())) as f64) * Self::two_to(-shift)
    }

    /// Σ a · b, rounded as term after term would be. Terms of one scale, as nearly all neighbours
    /// are, add up as plain doubles.
    #[inline(always)]
    pub(crate) fn sum_of_products(pairs: impl Iterator<Item = (Self, Self)> + Clone) -> Self {
        let (mut sum, mut lowest, mut highest) = (0.0, i64::MAX, i64::MIN / 2);
        for (a, b) in pairs.clone() {
            let (product, scale) = (a.mantissa * b.mantissa, a.scale + b.scale);
            sum += product;
            lowest = lowest.min(if product == 0.0 { lowest } else { scale });
            highest = highest.max(scale);
        }
        if lowest >= highest { Self::new(sum, highest) } else { pairs.map(|(a, b)| a * b).sum() }
    }

    #[cold]
    fn add_across_scales(self, other: Self) -> Self {
        let (high, low) = if self.scale > other.scale { (self, other) } else { (other, self) };
        if high.scale - low.scale > 1 {
            return high; // the other is below 2⁻⁵¹² of it
        }
        Self::new(high.mantissa + low.mantissa * STEP_DOWN, high.scale)
    }
}

impl From<f64> for Wide {
    #[inline]
    fn from(value: f64) -> Self {
        Self::new(value, 0)
    }
}

impl From<&UBig> for Wide {
    fn from(value: &UBig) -> Self {
        Self::from_ratio(value, &UBig::ONE)
    }
}

impl From<&Fraction> for Wide {
    fn from(value: &Fraction) -> Self {
        let magnitude = Self::from_ratio(&value.numerator().unsigned_abs(), value.denominator());
        if value.sign() == Sign::Negative { -magnitude } else { magnitude }
    }
}

impl Add for Wide {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        if self.scale == other.scale {
            Self::new(self.mantissa + other.mantissa, self.scale)
        } else if self.is_zero() {
            other
        } else if other.is_zero() {
            self
        } else {
            self.add_across_scales(other)
        }
    }
}

impl AddAssign for Wide {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Wide {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Wide {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { mantissa: 0.0 - self.mantissa, ..self }
    }
}

impl Mul for Wide {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::new(self.mantissa * other.mantissa, self.scale + other.scale)
    }
}

impl Mul<f64> for Wide {
    type Output = Self;

    #[inline]
    fn mul(self, other: f64) -> Self {
        self * Self::from(other)
    }
}

impl Div for Wide {
    type Output = Self;

    #[inline]
    fn div(self, other: Self) -> Self {
        Self::new(self.mantissa / other.mantissa, self.scale - other.scale)
    }
}

impl Sum for Wide {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl PartialOrd for Wide {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match self.scale == other.scale {
            true => self.mantissa.partial_cmp(&other.mantissa),
            false => (*self - *other).mantissa.partial_cmp(&0.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn any_wide() -> impl Strategy<Value = Wide> {
        (-2.0..2.0f64, -1500..1500i64).prop_map(|(m, e)| Wide::two_to(e) * m)
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn every_operation_is_correctly_rounded(a in any_wide(), b in any_wide()) {
            let (x, y) = (a.to_fraction(), b.to_fraction());
            prop_assert_eq!(a + b, Wide::from(&(&x + &y)));
            prop_assert_eq!(a - b, Wide::from(&(&x - &y)));
            prop_assert_eq!(a * b, Wide::from(&(&x * &y)));
            prop_assert_eq!(a / b, Wide::from(&(&x / &y)));
            prop_assert_eq!(a < b, x < y);
            prop_assert_eq!((a * a).sqrt(), a.abs());
        }

        #[test]
        fn a_sum_of_products_is_the_plain_one(
            pairs in prop::collection::vec((prop_oneof![Just(Wide::ZERO), Just(Wide::ONE), any_wide()], -300..300i64), 0..4)
        ) {
            let pairs = pairs.iter().map(|&(a, exponent)| (a, Wide::two_to(exponent) * 0.7));
            prop_assert_eq!(Wide::sum_of_products(pairs.clone()), pairs.map(|(a, b)| a * b).sum());
        }
    }

    #[test]
    fn doubles_survive_a_round_trip() {
        for x in [0.0, 5e-324, f64::MIN_POSITIVE, -1e-100, 1.0, 1e100, f64::MAX] {
            assert_eq!(Wide::from(x).to_f64(), x);
        }
        assert_eq!(Wide::two_to(1024).to_f64(), f64::INFINITY);
        assert_eq!(Wide::ZERO.sqrt(), Wide::ZERO);
    }
}
