//! Numbers: as a file writes them, as the solvers compute with them, and as answers report them.

mod ball;
mod bits;
mod digits;
mod long;
mod long_product;
mod precise;
mod quantity;
mod scalar;
mod stored;
mod wide;
mod written;

pub(crate) use ball::Ball;
pub(crate) use bits::set_bits;
pub(crate) use dashu_ratio::RBig as Fraction;
pub(crate) use digits::round_numbers;
pub(crate) use long::Long;
pub(crate) use long_product::{digits_for, long_product};
pub(crate) use precise::Precise;
pub use quantity::Quantity;
pub(crate) use quantity::rounded_up;
pub(crate) use scalar::{
    PART, Real, Scalar, UNIT_ROUNDOFF, common_denominator, compounded, relative_bound,
    sum_roundings,
};
pub(crate) use wide::Wide;
pub use written::Number;
pub(crate) use written::append_many_digits;
