//! Powers of a small chain's matrix in long floats, for what doubles cannot tell.
//!
//! Every operation rounds down, and an error can double with each squaring. So for a time of b
//! bits, b + 72 bits of precision leave less than one rounding of a double, and each squaring needs one
//! bit fewer than the last.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::UBig;

use super::ladder::{Ladder, raised};
use super::limits::{JUMPS_A_PART, MOST_LONG_WORK, QUANTILE_BITS};
use super::search::{Bracket, first_time};
use crate::chain::Sparse;
use crate::number::{Fraction, Long, digits_for, long_product};
use crate::parallel;

/// A power of the transition matrix.
pub(super) struct Power {
    rows: Vec<Vec<Long>>,
    bits: usize,
}

impl Power {
    pub(super) fn first(moves: &Sparse<Fraction>, bits: usize) -> Self {
        let mut rows = vec![vec![Long::default(); moves.row_count()]; moves.row_count()];
        moves.entries().for_each(|(from, to, p)| rows[from][to] = long(p, bits));
        Self { rows, bits }
    }

    fn times(&self, other: &Self) -> Self {
        let plainly = || parallel::tabulate(self.rows.len(), 8, |row| other.carry(&self.rows[row]));
        let bits = self.bits.min(other.bits) - usize::from(self.bits == other.bits);
        Self { rows: long_product(&self.rows, &other.rows, bits).unwrap_or_else(plainly), bits }
    }

    /// The mixture of its first few powers, by the weights of a Poisson number with this small `mean`.
    pub(super) fn mixed(&self, mean: &Fraction) -> Self {
        let mut weights = vec![Fraction::ONE];
        (1..=JUMPS_A_PART).for_each(|k| weights.push(&weights[k - 1] * mean / Fraction::from(k)));
        let total = weights.iter().fold(Fraction::ZERO, |sum, weight| sum + weight);
        let size = self.rows.len();
        let mut sum = Self { rows: vec![vec![Long::default(); size]; size], ..*self };
        for weight in weights.iter().rev().map(|weight| long(&(weight / &total), self.bits)) {
            sum = sum.times(self);
            for (at, row) in sum.rows.iter_mut().enumerate() {
                row[at] = Long::sum([row[at].clone(), weight.clone()].into_iter(), self.bits);
            }
        }
        sum
    }

    /// Where walks are after these steps.
    fn carry(&self, chances: &[Long]) -> Vec<Long> {
        let into =
            |to: usize| chances.iter().zip(&self.rows).map(move |(x, row)| x.times(&row[to]));
        (0..self.rows.len()).map(|to| Long::sum(into(to), self.bits)).collect()
    }
}

fn long(p: &Fraction, bits: usize) -> Long {
    Long::from_ratio(&p.numerator().unsigned_abs(), p.denominator(), bits)
}

/// The multiplications of words in the squarings for a time of this many bits.
pub(super) fn cost(states: usize, bits: usize) -> f64 {
    let (size, words) = (states as f64, bits as f64 / 64.0 + 1.0);
    let a_product = match digits_for(states, 2 * bits / 3 + 72) {
        Some(digits) => size * size * (size * (digits * digits) as f64 / 4.0 + 300.0),
        None => size.powi(3) * (30.0 + words * words / 2.0),
    };
    a_product * bits as f64
}

pub(super) fn longs(vector: &[Fraction], bits: usize) -> Vec<Long> {
    vector.iter().map(|p| long(p, bits)).collect()
}

/// The vector after so many `steps`, and after as many again, `repeats` times in all.
pub(super) fn after(
    step: Power,
    mut vector: Vec<Long>,
    (steps, repeats): (&UBig, usize),
) -> impl Iterator<Item = Vec<Long>> + use<> {
    // To take the steps once, only the vector need be carried through them, not a whole matrix.
    let unit = |row| (0..vector.len()).map(|to| Long::new(u8::from(to == row).into(), 0)).collect();
    let rows =
        if repeats > 1 { (0..vector.len()).map(unit).collect() } else { vec![vector.clone()] };
    let mut carried = raised(Power { rows, ..step }, step, steps, Power::times);
    (0..repeats).map(move |_| {
        vector = if repeats > 1 { carried.carry(&vector) } else { carried.rows.remove(0) };
        vector.clone()
    })
}

/// When the `share`, which is reached, is first in the `target`. The precision doubles until that is
/// known to a step or to 16 digits. `None` if that is past the limit of work.
pub(super) fn quantile(
    moves: &Sparse<Fraction>,
    start: &[Fraction],
    target: &[usize],
    share: &Fraction,
) -> Option<Bracket> {
    let precisions = std::iter::successors(Some(256), |bits| Some(2 * bits));
    let mut precisions = precisions.take_while(|&bits| cost(start.len(), bits) <= MOST_LONG_WORK);
    precisions.find_map(|bits| {
        let ladder = Ladder::new(longs(start, bits));
        Arrivals { powers: vec![Power::first(moves, bits)], ladder, target, bits }.quantile(share)
    })
}

/// The chance of having arrived, at one precision.
struct Arrivals<'a> {
    /// P^(2ᵏ).
    powers: Vec<Power>,
    ladder: Ladder<Vec<Long>>,
    target: &'a [usize],
    bits: usize,
}

impl Arrivals<'_> {
    /// The share is searched for twice, nudged up and down by more than the rounding.
    fn quantile(&mut self, share: &Fraction) -> Option<Bracket> {
        let surely = long(&(share + share * half_to(self.bits - 4)), self.bits);
        while !self.reach(&surely, &(UBig::ONE << (self.powers.len() - 1))) {
            let last = self.powers.last().filter(|_| self.powers.len() + 80 < self.bits)?;
            self.powers.push(last.times(last));
        }
        let doubt = half_to(self.bits - self.powers.len() - 20);
        let possibly = long(&(share - share * doubt), self.bits);
        let (_, earliest) = first_time(self.bits, |time| self.reach(&possibly, time))?;
        let (_, latest) = first_time(self.bits, |time| self.reach(&surely, time))?;
        let is_narrow = latest <= &earliest + UBig::ONE + (&earliest >> QUANTILE_BITS);
        Some(Bracket::between(earliest, latest)).filter(|bracket| is_narrow || bracket.is_tie())
    }

    /// Whether the share has arrived by then. It has at any time past the last power.
    fn reach(&mut self, share: &Long, time: &UBig) -> bool {
        if time.bit_len() > self.powers.len() {
            return true;
        }
        let chances = self.ladder.at(time, |bit, chances| self.powers[bit].carry(chances));
        let arrived = self.target.iter().map(|&state| chances[state].clone());
        Long::sum(arrived, self.bits).is_at_least(share)
    }
}

fn half_to(power: usize) -> Fraction {
    Fraction::from_parts(1.into(), UBig::ONE << power)
}
