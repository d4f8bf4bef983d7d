//! The values of real expressions: fractions, which stay exact unless a function is irrational.

use std::cmp::Ordering;

use dashu_base::{BitTest, UnsignedAbs};
use dashu_float::FBig;
use dashu_float::round::mode::HalfEven;
use dashu_int::IBig;

use super::limits::{LOOSEST_WEIGHT, MOST_DIGITS};
use super::syntax::Arithmetic;
use crate::error::{Error, Result};
use crate::message::grouped;
use crate::number::{Fraction, Number, Quantity, Real, UNIT_ROUNDOFF, Wide};

/// The precision of a logarithm or an exponential, beyond the bits of its argument. Those make up
/// for what a difference such as 1 − exp(−x) cancels.
const SPARE_BITS: usize = 320;
const MOST_BITS: usize = 4000;
/// The highest root that is tried exactly.
const MOST_DEGREE: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Amount {
    /// The truth is within `radius` of `middle`.
    Finite { middle: Fraction, radius: Wide },
    /// An expected reward can be.
    Infinite,
}

impl From<Fraction> for Amount {
    fn from(middle: Fraction) -> Self {
        Self::Finite { middle, radius: Wide::ZERO }
    }
}

impl From<i64> for Amount {
    fn from(whole: i64) -> Self {
        Fraction::from(whole).into()
    }
}

impl Amount {
    pub(crate) fn of(figure: &Quantity) -> Result<Self> {
        let (Some(value), bound) = (figure.to_wide(), figure.error_bound()) else {
            return Ok(Self::Infinite);
        };
        if let Some(exact) = figure.as_fraction() {
            return Ok(exact.clone().into());
        } else if bound >= 1.0 {
            return Err(undecided());
        }
        let radius = value.abs() * (bound / (1.0 - bound));
        if value.is_zero() || value.log10() < -(MOST_DIGITS as f64) {
            return Self::ball(Fraction::ZERO, value.abs() + radius);
        }
        check_digits(value.log10())?;
        Self::ball(value.to_fraction(), radius)
    }

    /// With room for the rounding of the radius itself.
    fn ball(middle: Fraction, radius: Wide) -> Result<Self> {
        check_digits(bits(&middle) as f64 * std::f64::consts::LOG10_2)?;
        Ok(Self::Finite { middle, radius: radius * (1.0 + 32.0 * UNIT_ROUNDOFF) })
    }

    pub(crate) fn to_quantity(&self) -> Quantity {
        match self {
            Self::Infinite => Quantity::INFINITE,
            Self::Finite { middle, radius } if radius.is_zero() => Quantity::exact(middle.clone()),
            Self::Finite { middle, radius } => {
                Quantity::within(middle.into(), *radius + size(middle) * UNIT_ROUNDOFF)
            }
        }
    }

    pub(crate) fn exactly(&self) -> Option<&Fraction> {
        self.parts().ok().filter(|(_, radius)| radius.is_zero()).map(|(middle, _)| middle)
    }

    /// As a weight, a reward or a time, which must be right to many more digits than a double has.
    pub(crate) fn precisely(&self) -> Result<&Fraction> {
        match self.parts()? {
            (middle, radius) if radius.is_zero() || radius <= size(middle) * LOOSEST_WEIGHT => {
                Ok(middle)
            }
            _ => Err(Error::unverified("too many digits cancel in this; write it another way")),
        }
    }

    /// Whether nothing is left of it, though a radius may be.
    pub(crate) fn is_about_zero(&self) -> bool {
        self.parts().is_ok_and(|(middle, _)| middle.is_zero())
    }

    /// Its power of two, unless the amount is exact.
    pub(super) fn size_of_radius(&self) -> Option<i64> {
        self.parts().ok()?.1.exponent()
    }

    /// For a message.
    pub(crate) fn shown(&self) -> String {
        self.parts()
            .map_or("inf".to_owned(), |(middle, _)| Number::from_fraction(middle.clone()).shown())
    }

    fn parts(&self) -> Result<(&Fraction, Wide)> {
        match self {
            Self::Finite { middle, radius } => Ok((middle, *radius)),
            Self::Infinite => Err(Error::invalid("this has no value, since a part is infinite")),
        }
    }

    /// The least and the greatest that it can be.
    fn ends(&self) -> Result<[Fraction; 2]> {
        let (middle, radius) = self.parts()?;
        // A radius far below the limit on digits would be a huge fraction.
        let radius = radius.max(Wide::two_to(-4 * MOST_DIGITS as i64)).to_fraction();
        Ok([middle - &radius, middle + radius])
    }

    /// An error if the radii leave it open.
    pub(crate) fn compare(&self, other: &Self) -> Result<Ordering> {
        let (Ok((one, r)), Ok((two, s))) = (self.parts(), other.parts()) else {
            return Ok((*self == Self::Infinite).cmp(&(*other == Self::Infinite)));
        };
        match (r + s).is_zero() || size(&(one - two)) > (r + s) * 1.001 {
            true => Ok(one.cmp(two)),
            false => Err(undecided()),
        }
    }

    pub(super) fn abs(&self) -> Result<Self> {
        self.parts().and_then(|(middle, radius)| Self::ball(middle.clone().magnitude(), radius))
    }

    pub(super) fn floor(&self) -> Result<IBig> {
        if let Some(exact) = self.exactly() {
            return Ok(exact.floor());
        }
        let [low, high] = self.ends()?.map(|end| end.floor());
        if low == high { Ok(low) } else { Err(undecided()) }
    }

    pub(crate) fn apply(&self, operation: Arithmetic, other: &Self) -> Result<Self> {
        let (Ok((a, r)), Ok((b, s))) = (self.parts(), other.parts()) else {
            return self.apply_to_infinity(operation, other);
        };
        let is_exact = r.is_zero() && s.is_zero();
        match operation {
            Arithmetic::Plus => Self::ball(a + b, r + s),
            Arithmetic::Minus => Self::ball(a - b, r + s),
            Arithmetic::Times if is_exact => Self::ball(a * b, r),
            Arithmetic::Times => Self::ball(a * b, size(a) * s + (size(b) + s) * r),
            Arithmetic::Over if b.is_zero() && s.is_zero() => Err(division_by_zero()),
            Arithmetic::Over if is_exact => Self::ball(a / b, r),
            Arithmetic::Over if size(b) <= s * 2.0 => Err(undecided()),
            Arithmetic::Over => Self::ball(a / b, (r + size(&(a / b)) * s) / (size(b) - s)),
            Arithmetic::Min | Arithmetic::Max => match self.compare(other) {
                Ok(order) if order.is_lt() == (operation == Arithmetic::Min) => Ok(self.clone()),
                Ok(_) => Ok(other.clone()),
                Err(_) => Self::ball(a.clone(), size(&(a - b)) + r + s),
            },
            Arithmetic::Power => self.power(other),
            Arithmetic::Log => self.logarithm(other),
            Arithmetic::Mod => unreachable!("mod takes integers"),
        }
    }

    fn apply_to_infinity(&self, operation: Arithmetic, other: &Self) -> Result<Self> {
        let finite = if *self == Self::Infinite { other } else { self };
        let is_positive = || finite.compare(&0.into()).map(Ordering::is_gt);
        match (operation, other) {
            (Arithmetic::Plus | Arithmetic::Max, _) => Ok(Self::Infinite),
            (Arithmetic::Min, _) => Ok(finite.clone()),
            (Arithmetic::Minus, Self::Finite { .. }) => Ok(Self::Infinite),
            (Arithmetic::Times, _) | (Arithmetic::Over, Self::Finite { .. }) if is_positive()? => {
                Ok(Self::Infinite)
            }
            (Arithmetic::Over, Self::Infinite) => self.parts().map(|_| 0.into()),
            _ => Self::Infinite.parts().map(|_| Self::Infinite),
        }
    }

    fn power(&self, exponent: &Self) -> Result<Self> {
        if let Some(exponent) = exponent.exactly() {
            let degree = usize::try_from(exponent.denominator()).unwrap_or(usize::MAX);
            if let Some(root) = self.exact_root(degree) {
                return root.whole_power(exponent.numerator());
            }
        }
        match self.compare(&0.into())? {
            Ordering::Greater => self.ln()?.apply(Arithmetic::Times, exponent)?.exp(),
            Ordering::Equal if exponent.compare(&0.into())?.is_gt() => Ok(0.into()),
            Ordering::Equal => Err(division_by_zero()),
            Ordering::Less => Err(Error::invalid("a negative number has only whole powers")),
        }
    }

    fn exact_root(&self, degree: usize) -> Option<Self> {
        if degree == 1 {
            return Some(self.clone());
        }
        let value = self.exactly().filter(|own| degree <= MOST_DEGREE && **own > Fraction::ZERO)?;
        let top = value.numerator().unsigned_abs().nth_root(degree);
        let root = Fraction::from_parts(top.into(), value.denominator().nth_root(degree));
        (root.pow(degree as isize) == *value).then(|| root.into())
    }

    /// By repeated squaring, which soon meets the limit on digits if the power is too high.
    fn whole_power(&self, exponent: &IBig) -> Result<Self> {
        let (count, mut power) = (exponent.unsigned_abs(), Self::from(1));
        for bit in (0..count.bit_len()).rev() {
            power = power.apply(Arithmetic::Times, &power)?;
            if count.bit(bit) {
                power = power.apply(Arithmetic::Times, self)?;
            }
        }
        if *exponent < IBig::ZERO {
            Self::from(1).apply(Arithmetic::Over, &power)
        } else {
            Ok(power)
        }
    }

    /// It is exact where it is a simple fraction, so that `floor(log(8, 2))` is 3.
    fn logarithm(&self, base: &Self) -> Result<Self> {
        let near = self.ln()?.apply(Arithmetic::Over, &base.ln()?)?;
        let [low, high] = near.ends()?;
        let simplest = Fraction::simplest_in(low, high);
        let is_simple = self.exactly().is_some() && *simplest.denominator() <= MOST_DEGREE.into();
        let simplest = Self::from(simplest);
        Ok(if is_simple && base.power(&simplest).is_ok_and(|back| back == *self) {
            simplest
        } else {
            near
        })
    }

    pub(super) fn ln(&self) -> Result<Self> {
        let (middle, radius) = self.parts()?;
        if self.compare(&0.into())?.is_le() {
            return Err(Error::invalid("only a positive number has a logarithm"));
        } else if middle.is_one() && radius.is_zero() {
            return Ok(0.into());
        }
        let (argument, rounding) = to_float(middle);
        let value = to_fraction(&argument.ln());
        let error = radius / (size(middle) - radius) + rounding * (Wide::ONE + size(&value));
        Self::ball(value, error * 1.01)
    }

    pub(super) fn exp(&self) -> Result<Self> {
        let (middle, radius) = self.parts()?;
        if middle.is_zero() && radius.is_zero() {
            return Ok(1.into());
        } else if radius > Wide::from(0.5) {
            return Err(undecided());
        }
        check_digits(size(middle).to_f64() * std::f64::consts::LOG10_E)?;
        let (argument, rounding) = to_float(middle);
        let value = to_fraction(&argument.exp());
        // eʳ − 1 ≤ 2r for r ≤ 1.
        let error = size(&value) * (radius + rounding * (Wide::ONE + size(middle))) * 2.0;
        Self::ball(value, error)
    }
}

fn size(value: &Fraction) -> Wide {
    value.to_wide().abs()
}

fn bits(value: &Fraction) -> usize {
    value.numerator().bit_len().max(value.denominator().bit_len())
}

/// A long float, and more than the relative error of any one operation on it.
fn to_float(value: &Fraction) -> (FBig<HalfEven>, Wide) {
    let precision = (SPARE_BITS + bits(value)).min(MOST_BITS);
    let long = |whole: IBig| FBig::from(whole).with_precision(precision).value();
    let quotient = long(value.numerator().clone()) / long(value.denominator().clone().into());
    (quotient, Wide::two_to(4 - precision as i64))
}

fn to_fraction(value: &FBig<HalfEven>) -> Fraction {
    Fraction::from(2).pow(value.repr().exponent()) * value.repr().significand()
}

pub(super) fn check_digits(digits: f64) -> Result<()> {
    if digits <= MOST_DIGITS as f64 {
        return Ok(());
    }
    Err(Error::limit(format!("this number is past the limit of {} digits", grouped(MOST_DIGITS))))
}

fn division_by_zero() -> Error {
    Error::invalid("this divides by zero")
}

pub(crate) fn undecided() -> Error {
    Error::unverified("this is undecided, since it hangs on digits beyond the error bound")
}
