//! Dixon's method: factor once modulo a prime p, find the solution's digits in base p one after
//! another, recover the fractions from them, and check them exactly.

use dashu_base::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};
use rayon::prelude::*;

use super::modular::{PRIME, Residue};
use super::{WholeNumbers, afford};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::number::{Fraction, Quantity, common_denominator};
use crate::parallel;
use crate::solve::blocks::Blocks;
use crate::solve::gth::Rest;
use crate::solve::solver::{Factors, Side, Solution, Solver};
use crate::solve::structure::Structure;

pub(in crate::solve) struct Lifting {
    whole: WholeNumbers,
    factors: Blocks<Residue>,
    host: Host,
}

/// Fractions over one denominator, not reduced.
struct Vector {
    numerators: Vec<IBig>,
    denominator: UBig,
}

impl Vector {
    fn new(fractions: &[Fraction]) -> Self {
        let denominator = common_denominator(fractions);
        let scaled = |x: &Fraction| x.numerator() * (&denominator / x.denominator());
        Self { numerators: fractions.iter().map(scaled).collect(), denominator }
    }

    fn dot(&self, other: &Self) -> Quantity {
        let sum: IBig = self.numerators.par_iter().zip(&other.numerators).map(|(a, b)| a * b).sum();
        Quantity::exact(Fraction::from_parts(sum, &self.denominator * &other.denominator))
    }
}

impl Lifting {
    pub(in crate::solve) fn new(
        system: &Structure,
        whole: WholeNumbers,
        most_work: f64,
    ) -> Result<Self> {
        let residues = whole.matrix.map(Residue::of_natural);
        if whole.diagonal.iter().any(|entry| Residue::of_natural(entry).0 == 0) {
            return Err(Error::unverified("the prime divides a pivot"));
        }
        let factors = Blocks::new(system, &residues, &Rest::Rounds { most_work })?;
        Ok(Self { whole, factors, host: system.host.clone() })
    }

    pub(super) fn widest_step(&self) -> usize {
        self.factors.gth().map(|gth| gth.widest_step).max().unwrap_or(0)
    }

    /// Solves the chain's own system, whose rows are the whole ones over their multipliers.
    fn solve_scaled(&self, side: Side, b: &[Fraction]) -> Result<Vector> {
        let multipliers = &self.whole.multipliers;
        let b = match side {
            Side::Backward => {
                Vector::new(&b.iter().zip(multipliers).map(|(b, m)| b * m).collect::<Vec<_>>())
            }
            Side::Forward => Vector::new(b),
        };
        let mut x = self.lift(side, &b.numerators)?;
        x.denominator *= b.denominator;
        if side == Side::Forward {
            x.numerators.iter_mut().zip(multipliers).for_each(|(x, m)| *x *= m);
        }
        Ok(x)
    }

    fn lift(&self, side: Side, b: &[IBig]) -> Result<Vector> {
        let expected_digits = self.whole.bits / 31.0;
        let in_factors: usize = self.factors.gth().map(|gth| gth.entries).sum();
        let a_digit = (in_factors + 10 * self.whole.matrix.moves.entry_count()) as f64;
        afford(expected_digits * (a_digit + expected_digits * b.len() as f64 / 2.0))?;

        let mut rest = b.to_vec();
        let mut digits: Vec<Vec<Residue>> = Vec::new();
        loop {
            for _ in 0..2 + digits.len() / 4 {
                self.host.check_cancelled()?;
                let mut digit: Vec<Residue> = rest.iter().map(Residue::of_integer).collect();
                self.factors.substitute(side, &mut digit);
                let as_integers: Vec<IBig> = digit.iter().map(|digit| digit.0.into()).collect();
                self.subtract_product(side, &as_integers, &mut rest);
                rest.iter_mut().for_each(|rest| *rest /= PRIME);
                digits.push(digit);
            }
            if let Some(x) = reconstruct(&digits) {
                let mut residual: Vec<IBig> = b.iter().map(|b| b * &x.denominator).collect();
                self.subtract_product(side, &x.numerators, &mut residual);
                if residual.iter().all(IBig::is_zero) {
                    return Ok(x);
                }
            }
        }
    }

    /// rest −= A x, or Aᵀ x.
    fn subtract_product(&self, side: Side, x: &[IBig], rest: &mut [IBig]) {
        for (i, diagonal) in self.whole.diagonal.iter().enumerate() {
            rest[i] -= diagonal * &x[i];
            for (j, entry) in self.whole.matrix.moves.row(i) {
                let (to, from) = if side == Side::Backward { (i, j) } else { (j, i) };
                rest[to] += entry * &x[from];
            }
        }
    }
}

/// The fractions with these digits, lowest first, if there are digits enough to tell.
fn reconstruct(digits: &[Vec<Residue>]) -> Option<Vector> {
    let modulus = UBig::from(PRIME).pow(digits.len());
    let most_bits = modulus.bit_len() / 2 - 16;
    let value = |digit_of: &dyn Fn(&[Residue]) -> u128| {
        digits.iter().rev().fold(UBig::ZERO, |value, digit| value * PRIME + digit_of(digit))
    };
    // A mixture of all entries has nearly their common denominator, and tells early if it is too
    // soon.
    let mixture = |digit: &[Residue]| digit.iter().zip(1..).map(|(d, w)| u128::from(d.0) * w).sum();
    let mut denominator = denominator_of(value(&mixture) % &modulus, &modulus, most_bits)?;
    let values = parallel::tabulate(digits[0].len(), 1, |i| value(&|digit| digit[i].0.into()));
    loop {
        // The solution has no negative entry, so a numerator is simply a small residue.
        let numerators =
            parallel::tabulate(values.len(), 1, |i| &values[i] * &denominator % &modulus);
        let Some(large) = numerators.iter().find(|top| top.bit_len() > 2 * most_bits) else {
            return Some(Vector {
                numerators: numerators.into_iter().map(IBig::from).collect(),
                denominator,
            });
        };
        let missing =
            denominator_of(large.clone(), &modulus, most_bits).filter(|factor| !factor.is_one())?;
        denominator *= missing;
        if denominator.bit_len() > most_bits {
            return None;
        }
    }
}

/// The d with `value` ≡ n/d, where n and d have at most `most_bits`: Euclid's algorithm, stopped
/// halfway.
fn denominator_of(value: UBig, modulus: &UBig, most_bits: usize) -> Option<UBig> {
    let (mut previous, mut current) = ((modulus.clone(), IBig::ZERO), (value, IBig::ONE));
    while current.0.bit_len() > most_bits {
        let (quotient, remainder) = previous.0.div_rem(&current.0);
        let next = (remainder, previous.1 - quotient * &current.1);
        previous = std::mem::replace(&mut current, next);
    }
    Some(current.1.unsigned_abs()).filter(|denominator| denominator.bit_len() <= most_bits)
}

impl Solver<Fraction> for Lifting {
    fn solve(&self, side: Side, b: Vec<Fraction>) -> Result<Solution<Fraction>> {
        let Vector { numerators, denominator } = self.solve_scaled(side, &b)?;
        let reduced =
            numerators.into_par_iter().map(|top| Fraction::from_parts(top, denominator.clone()));
        Ok(Solution { values: reduced.collect(), bound: 0.0 })
    }

    /// As (`start` N)(N `b`), and only the two results are brought to lowest terms.
    fn moments(&self, start: &[Fraction], b: Vec<Fraction>) -> Result<[Quantity; 2]> {
        let (totals, visits) = rayon::join(
            || self.solve_scaled(Side::Backward, &b),
            || self.solve_scaled(Side::Forward, start),
        );
        let totals = totals?;
        Ok([totals.dot(&Vector::new(start)), totals.dot(&visits?)])
    }
}
