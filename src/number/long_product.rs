//! The product of two matrices of long floats, in machine words.
//!
//! A number is a few digits in the base 2⁵⁶, with an exponent in that base. So terms are aligned by
//! whole digits, and thousands of them add up in 128 bits without a carry.

use dashu_base::BitTest;
use dashu_int::UBig;

use super::Long;
use crate::parallel;

const DIGIT_BITS: usize = 56;
const MOST_DIGITS: usize = 7;
/// More terms could overflow a sum.
const MOST_TERMS: usize = 1 << 13;
/// The exponent of zero, which is below that of any product.
const NONE: i64 = i64::MIN / 4;
/// The terms that are worth a task.
const TASK: usize = 1 << 14;

/// A row or a column: each entry's digits from the highest, and the exponent of that one.
struct Line {
    digits: Vec<[u64; MOST_DIGITS]>,
    exponents: Vec<i64>,
}

/// The digits that keep what a sum of so many terms leaves out below one rounding at `bits`. `None` if
/// they are too many.
pub(crate) fn digits_for(terms: usize, bits: usize) -> Option<usize> {
    let spare = (4 * MOST_DIGITS * terms.max(1)).ilog2() as usize + 1;
    Some((bits + spare).div_ceil(DIGIT_BITS) + 1)
        .filter(|&own| own <= MOST_DIGITS && terms <= MOST_TERMS)
}

/// `left` times the square matrix `right`, each entry within two roundings down. `None` if the precision
/// is too high for it.
pub(crate) fn long_product(
    left: &[Vec<Long>],
    right: &[Vec<Long>],
    bits: usize,
) -> Option<Vec<Vec<Long>>> {
    let size = right.len();
    let count = digits_for(size, bits)?;
    let lines_a_task = (TASK / (size * size).max(1)).max(1);
    let columns = parallel::tabulate(size, lines_a_task, |j| {
        Line::new(right.iter().map(|row| &row[j]), count)
    });
    Some(parallel::tabulate(left.len(), lines_a_task, |i| {
        let row = Line::new(left[i].iter(), count);
        // With a constant count, the loops over digits are unrolled.
        let entry = |column: &Line| match count {
            ..=3 => row.times(column, 3),
            4 => row.times(column, 4),
            5 => row.times(column, 5),
            6 => row.times(column, 6),
            _ => row.times(column, MOST_DIGITS),
        };
        columns.iter().map(|column| entry(column).rounded(bits)).collect()
    }))
}

impl Line {
    fn new<'a>(entries: impl Iterator<Item = &'a Long>, count: usize) -> Self {
        let split = |entry: &Long| {
            let mut digits = [0; MOST_DIGITS];
            if entry.is_zero() {
                return (digits, NONE);
            }
            let top = (entry.exponent + entry.mantissa.bit_len() as i64 - 1)
                .div_euclid(DIGIT_BITS as i64);
            let bytes =
                entry.in_units_of((top + 1 - count as i64) * DIGIT_BITS as i64).to_le_bytes();
            for (digit, bytes) in digits[..count].iter_mut().rev().zip(bytes.chunks(DIGIT_BITS / 8))
            {
                *digit = bytes.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte));
            }
            (digits, top)
        };
        let (digits, exponents) = entries.map(split).unzip();
        Self { digits, exponents }
    }

    /// Σ aₖbₖ, to one digit more than `count` below the first digit of its greatest term.
    #[inline(always)]
    fn times(&self, other: &Self, count: usize) -> Long {
        let exponents = || self.exponents.iter().zip(&other.exponents).map(|(a, b)| a + b);
        let Some(top) = exponents().max().filter(|&top| top > NONE / 2) else {
            return Long::default();
        };
        let mut sums = [0u128; 2 * MOST_DIGITS + 2];
        for ((a, b), exponent) in self.digits.iter().zip(&other.digits).zip(exponents()) {
            if top - exponent <= count as i64 {
                let sums = &mut sums[(top - exponent) as usize..][..=count];
                for (place, sum) in sums.iter_mut().enumerate() {
                    let pairs = (place + 1).saturating_sub(count)..count.min(place + 1);
                    *sum +=
                        pairs.map(|p| u128::from(a[p]) * u128::from(b[place - p])).sum::<u128>();
                }
            }
        }
        let whole =
            sums[..=count].iter().fold(UBig::ZERO, |whole, &sum| (whole << DIGIT_BITS) + sum);
        Long::new(whole, (top - count as i64) * DIGIT_BITS as i64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::Fraction;
    use crate::testing::Dice;

    #[test]
    fn entries_are_just_below_the_exact_ones() {
        let dice = &mut Dice::new(1);
        for (size, bits, range) in
            [(1, 60, 1), (9, 100, 3), (20, 150, 300), (7, 210, 60), (5, 260, 400), (30, 320, 900)]
        {
            let mut entry = |_| {
                let [top, bottom] = [dice.below(5), 1 + dice.below(999)].map(UBig::from);
                Long::from_ratio(&top, &(bottom << dice.below(range)), bits)
            };
            let mut matrix =
                || Vec::from_iter((0..size).map(|_| Vec::from_iter((0..size).map(&mut entry))));
            let (left, right) = (matrix(), matrix());
            let share = Fraction::from_parts(4.into(), UBig::ONE << bits);
            for (row, found) in left.iter().zip(long_product(&left, &right, bits).unwrap()) {
                for (j, found) in found.iter().map(Long::to_fraction).enumerate() {
                    let terms = row.iter().zip(&right).map(|(a, b)| a.times(&b[j]).to_fraction());
                    let truth = terms.fold(Fraction::ZERO, |sum, term| sum + term);
                    assert!(found <= truth && &truth - found <= truth * &share);
                }
            }
        }
    }
}
