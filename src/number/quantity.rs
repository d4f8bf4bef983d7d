//! A computed figure, together with how far it can be trusted.

use std::cmp::Ordering;
use std::fmt;

use super::digits::decimal;
use super::{Fraction, Number, Real, UNIT_ROUNDOFF, Wide, compounded};

/// A computed figure: an exact fraction, a float of any magnitude with a guaranteed error bound,
/// or infinity.
///
/// `{}` prints the fraction, or as many digits as the bound justifies. A precision, as in `{:.4}`,
/// asks for a decimal of at most that many significant digits. `{:#}` prints the fraction or all
/// 17 digits of the float, for another program to read.
///
/// ```
/// use hedgewalk::Question;
/// use hedgewalk::maze::{Corridor, Rule};
///
/// let chain = Corridor::new(5000)?.chain(Rule::Rct2);
/// let answer = Question::new(&chain).solve()?;
/// let steps = answer.expected_steps();
/// assert_eq!(format!("{steps:.4}"), "8.843e731");
/// assert!(steps.error_bound() < 1e-9);
/// assert_eq!(steps.to_f64(), f64::INFINITY); // too large for a double
/// assert_eq!(steps.log10().floor(), 731.0);
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Quantity(Value);

#[derive(Clone, Debug, PartialEq)]
enum Value {
    Exact(Box<Fraction>),
    /// |`value` − truth| ≤ `bound` · |truth|.
    Rounded {
        value: Wide,
        bound: f64,
    },
    Infinite,
}

impl Quantity {
    pub(crate) const INFINITE: Self = Self(Value::Infinite);

    pub(crate) fn exact(value: Fraction) -> Self {
        Self(Value::Exact(Box::new(value)))
    }

    pub(crate) fn rounded(value: Wide, bound: f64) -> Self {
        Self(Value::Rounded { value, bound })
    }

    /// A value that is within `radius` of the truth.
    pub(crate) fn within(value: Wide, radius: Wide) -> Self {
        let least = value.abs() - radius;
        let bound = match () {
            () if radius.is_zero() => 0.0,
            () if value.is_zero() => 1.0,
            () if least > Wide::ZERO => padded((radius / least).to_f64()),
            () => f64::INFINITY,
        };
        Self::rounded(value, bound)
    }

    /// The nearest double. A figure outside the doubles' range gives infinity or zero: use
    /// [`Quantity::log10`] or print it.
    pub fn to_f64(&self) -> f64 {
        self.to_wide().map_or(f64::INFINITY, Wide::to_f64)
    }

    /// The decimal logarithm of the magnitude, which always fits a double.
    pub fn log10(&self) -> f64 {
        self.to_wide().map_or(f64::INFINITY, Wide::log10)
    }

    /// A guaranteed bound on |this − truth| / |truth|. It is 0 for exact and infinite figures.
    pub fn error_bound(&self) -> f64 {
        match self.0 {
            Value::Rounded { bound, .. } => bound,
            Value::Exact(_) | Value::Infinite => 0.0,
        }
    }

    /// Whether this is an exact fraction.
    pub fn is_exact(&self) -> bool {
        matches!(self.0, Value::Exact(_))
    }

    /// Whether the figure is truly infinite, not merely too large for a double.
    pub fn is_infinite(&self) -> bool {
        matches!(self.0, Value::Infinite)
    }

    /// Whether the figure is zero, not merely too small for a double.
    pub fn is_zero(&self) -> bool {
        self.to_wide().is_some_and(Wide::is_zero)
    }

    /// Whether it is zero, and that is not for want of digits.
    pub(crate) fn is_surely_zero(&self) -> bool {
        self.is_zero() && self.error_bound() < 1.0
    }

    /// `None` for infinity.
    pub(crate) fn to_wide(&self) -> Option<Wide> {
        match &self.0 {
            Value::Exact(value) => Some(Wide::from(&**value)),
            Value::Rounded { value, .. } => Some(*value),
            Value::Infinite => None,
        }
    }

    pub(crate) fn as_fraction(&self) -> Option<&Fraction> {
        match &self.0 {
            Value::Exact(value) => Some(value),
            _ => None,
        }
    }

    /// A finite figure, as input for more work.
    pub(crate) fn to_number(&self) -> Number {
        match &self.0 {
            Value::Exact(value) => Number::from_fraction((**value).clone()),
            _ => self.to_wide().expect("it is finite").into_number(),
        }
    }

    /// The relative error of that.
    pub(crate) fn bound_as_number(&self) -> f64 {
        if self.is_exact() { 0.0 } else { compounded(self.error_bound(), UNIT_ROUNDOFF) }
    }

    /// The same figure in floating point.
    pub(crate) fn to_rounded(&self) -> Self {
        self.parts().map_or(Self::INFINITE, |(value, bound)| Self::rounded(value, bound))
    }

    /// With a further relative error, if it is floating.
    pub(crate) fn loosened(self, further: f64) -> Self {
        match self.0 {
            Value::Rounded { value, bound } => Self::rounded(value, compounded(bound, further)),
            _ => self,
        }
    }

    /// Of two findings of one figure.
    pub(crate) fn or_tighter(self, other: Self) -> Self {
        if other.error_bound() < self.error_bound() { other } else { self }
    }

    /// `None` if the bounds leave it open.
    pub(crate) fn order(&self, other: &Self) -> Option<Ordering> {
        if let Some((one, other)) = self.as_fraction().zip(other.as_fraction()) {
            return Some(one.cmp(other));
        }
        let (Some(a), Some(b)) = (self.to_wide(), other.to_wide()) else {
            return Some(self.is_infinite().cmp(&other.is_infinite()));
        };
        let difference = self.minus(other);
        let are_apart = !difference.is_zero() && difference.error_bound().is_finite();
        (are_apart || (self.is_its_float() && other.is_its_float())).then(|| a.partial_cmp(&b))?
    }

    /// Whether its float is the truth itself.
    fn is_its_float(&self) -> bool {
        self.is_surely_zero()
            || self.as_fraction().map_or(self.error_bound() == 0.0, Fraction::is_one)
    }

    /// Whether this difference is far less certain than a term of it.
    pub(crate) fn has_cancelled(&self, term: &Self) -> bool {
        self.error_bound() > 100.0 * term.error_bound()
    }

    /// The floating value and its bound; `None` for infinity.
    fn parts(&self) -> Option<(Wide, f64)> {
        let bound = if self.is_exact() { UNIT_ROUNDOFF } else { self.error_bound() };
        Some((self.to_wide()?, bound))
    }

    /// Applies `exact` to two fractions, or else `floating` to two values with their bounds.
    fn combine(
        &self,
        other: &Self,
        exact: impl FnOnce(&Fraction, &Fraction) -> Fraction,
        floating: impl FnOnce((Wide, f64), (Wide, f64)) -> Self,
    ) -> Self {
        if let (Some(left), Some(right)) = (self.as_fraction(), other.as_fraction()) {
            return Self::exact(exact(left, right));
        }
        self.parts()
            .zip(other.parts())
            .map_or(Self::INFINITE, |(left, right)| floating(left, right))
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a + b, floating_sum)
    }

    pub(crate) fn minus(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a - b, |a, (b, bound)| floating_sum(a, (-b, bound)))
    }

    pub(crate) fn times(&self, other: &Self) -> Self {
        self.combine(
            other,
            |a, b| a * b,
            |(a, x), (b, y)| Self::rounded(a * b, product_bound(x, y)),
        )
    }

    /// The quotient, by a finite figure that is not zero.
    pub(crate) fn over(&self, other: &Self) -> Self {
        self.combine(
            other,
            |a, b| a / b,
            |(a, x), (b, y)| Self::rounded(a / b, product_bound(x, y)),
        )
    }

    /// The square root, in floating point.
    pub(crate) fn sqrt(&self) -> Self {
        self.parts().map_or(Self::INFINITE, |(value, bound)| {
            Self::rounded(value.sqrt(), product_bound(bound / 2.0, bound * bound))
        })
    }

    /// A decimal of about this many significant digits. It has more if that spares a short number
    /// an exponent: `1234`, not `1.2e3`.
    pub(crate) fn to_digits(&self, digits: usize) -> String {
        let whole_digits = (self.log10() + 1.001) as usize;
        format!("{self:.*}", if whole_digits <= 7 { digits.max(whole_digits) } else { digits })
    }

    /// The significant digits that leave an error of at most one unit in the last of them.
    fn justified_digits(value: Wide, bound: f64) -> usize {
        let leading = 10f64.powf(value.log10().rem_euclid(1.0));
        ((0.5 / (bound * leading)).log10().floor() + 1.0).clamp(1.0, 15.0) as usize
    }
}

/// The least decimal of so many digits that is no less than a bound.
pub(crate) fn rounded_up(bound: f64, digits: usize) -> f64 {
    let rounded = |x: f64| format!("{x:.0$e}", digits - 1).parse().unwrap_or(x);
    match rounded(bound) {
        nearest if nearest >= bound => nearest,
        below => rounded(below + 10f64.powf(bound.log10().floor() + 1.0 - digits as f64)),
    }
}

/// A bound enlarged to cover the rounding of its own computation.
fn padded(bound: f64) -> f64 {
    bound * (1.0 + 16.0 * UNIT_ROUNDOFF)
}

/// The bound of a rounded product or quotient of figures with these bounds.
fn product_bound(left: f64, right: f64) -> f64 {
    if right < 1.0 { padded((left + right) / (1.0 - right)) + UNIT_ROUNDOFF } else { f64::INFINITY }
}

/// Absolute errors add, so the relative bound of a sum that cancels shows the cancellation.
fn floating_sum((a, a_bound): (Wide, f64), (b, b_bound): (Wide, f64)) -> Quantity {
    if a_bound.max(b_bound) >= 1.0 {
        return Quantity::rounded(a + b, f64::INFINITY);
    }
    let radius = |value: Wide, bound: f64| value.abs() * (bound / (1.0 - bound));
    let sum = a + b;
    Quantity::within(sum, radius(a, a_bound) + radius(b, b_bound) + sum.abs() * UNIT_ROUNDOFF)
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match (&self.0, self.parts()) {
            (Value::Exact(value), _) if f.precision().is_none() => value.to_string(),
            (_, None) => "inf".to_owned(),
            (_, Some((value, _))) if value.is_zero() => "0".to_owned(),
            (_, Some((value, _))) if f.alternate() => decimal(value, 17),
            (_, Some((value, bound))) => {
                let most = f.precision().unwrap_or(usize::MAX).max(1);
                decimal(value, Self::justified_digits(value, bound).min(most))
            }
        };
        // Unlike `pad`, this does not take the precision for a length to cut the text to.
        f.pad_integral(true, "", &text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn about(value: f64, bound: f64) -> Quantity {
        Quantity::rounded(value.into(), bound)
    }

    #[test]
    fn only_justified_digits_are_shown() {
        assert_eq!(about(1.23456789, 1e-5).to_string(), "1.2346");
        assert_eq!(about(9.87654321, 1e-5).to_string(), "9.877");
        assert_eq!(format!("{:.3}", about(1.23456789, 1e-5)), "1.23");
        assert_eq!(format!("{:#}", about(0.1, 1e-5)), "0.10000000000000001");
        assert_eq!(format!("{:>5}", Quantity::INFINITE), "  inf");
    }

    #[test]
    fn a_bound_is_never_rounded_down() {
        let bounds =
            [1.234e-15, 9.994e-13, 2.5e-7, 0.0, f64::INFINITY].map(|bound| rounded_up(bound, 3));
        assert_eq!(bounds, [1.24e-15, 1e-12, 2.5e-7, 0.0, f64::INFINITY]);
    }

    #[test]
    fn each_operation_has_the_bound_of_its_worst_case() {
        let (a, b) = (about(6.0, 1e-3), about(2.0, 2e-3));
        let cases = [
            (a.times(&b), 12.0, 3e-3),
            (a.over(&b), 3.0, 3e-3),
            (a.plus(&b), 8.0, 1.25e-3),
            (a.minus(&b), 4.0, 2.5e-3),
            (about(9.0, 1e-3).sqrt(), 3.0, 5e-4),
            (a.clone().loosened(1e-3), 6.0, 2e-3),
            (a.clone().or_tighter(b.clone()), 6.0, 1e-3),
            (b.clone().or_tighter(a.clone()), 6.0, 1e-3),
        ];
        for (found, value, bound) in cases {
            assert_eq!(found.to_f64(), value);
            assert!((bound..1.01 * bound).contains(&found.error_bound()), "{found:?}");
        }
        assert!(about(0.5, 0.0).plus(&about(0.1, 0.0)).error_bound() >= UNIT_ROUNDOFF);
        assert!(about(0.0, 0.0).is_surely_zero() && !about(0.0, 1.0).is_surely_zero());
        assert!(about(1.0, 0.26).has_cancelled(&b) && !about(1.0, 0.2).has_cancelled(&b));
    }

    #[test]
    fn a_short_number_keeps_its_whole_digits() {
        let shown = [1234.5678, 123_456_789.0].map(|value| about(value, 1e-12).to_digits(2));
        assert_eq!(shown, ["1235", "1.2e8"]);
        assert_eq!(
            format!("{0} {0:.2}", Quantity::exact(Fraction::ONE / Fraction::from(3))),
            "1/3 0.33"
        );
    }

    #[test]
    fn cancellation_shows_in_the_bound() {
        let difference = about(1000.001, 1e-12).minus(&about(1000.0, 1e-12));
        assert!((1.9e-6..2.1e-6).contains(&difference.error_bound()));
        let noise = about(1.0 + 1e-13, 1e-12).minus(&about(1.0, 1e-12));
        assert_eq!(noise.error_bound(), f64::INFINITY);
    }
}
