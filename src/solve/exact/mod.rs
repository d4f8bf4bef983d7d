//! Exact answers: elimination over fractions for thin chains, p-adic lifting for the rest.

mod dual;
mod lifting;
mod modular;
mod thin;

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::UBig;

pub(super) use lifting::Lifting;
pub(super) use thin::Thin;

use super::matrix::Matrix;
use super::solver::Solver;
use super::system::System;
use crate::chain::builder::check_bulk;
use crate::error::{Error, ErrorKind, Result};
use crate::message::grouped;
use crate::number::{Fraction, common_denominator};
use crate::solve::limits::{
    MOST_DETERMINANT_BITS, MOST_EXACT_STATES, MOST_EXACT_TRANSITIONS, MOST_WORD_OPERATIONS,
};

/// Refuses a system, before any of its numbers is made, if it is certainly too large.
pub(crate) fn admit(system: &System) -> Result<()> {
    system.chain.check_exact()?;
    for (count, most, what) in [
        (system.size(), MOST_EXACT_STATES, "states"),
        (system.transitions, MOST_EXACT_TRANSITIONS, "transitions"),
    ] {
        if count > most {
            return Err(past_limit(&format!("{} {what}", grouped(count)), &grouped(most)));
        }
    }
    check_bulk(system.weights())
}

pub(super) fn solver(system: &System) -> Result<Box<dyn Solver<Fraction>>> {
    admit(system)?;
    let matrix = system.matrix();
    let whole = WholeNumbers::new(system, &matrix);
    if whole.bits > MOST_DETERMINANT_BITS {
        let digits = |bits: f64| grouped((bits * std::f64::consts::LOG10_2) as u64);
        let size = format!("numbers of up to {} digits", digits(whole.bits));
        return Err(past_limit(&size, &digits(MOST_DETERMINANT_BITS)));
    }
    let (states, words) = (system.size() as f64, whole.bits / 64.0);
    let thin = Box::new(Thin::new(system, matrix, whole.bits));
    // Eliminating modulo the prime shows whether the chain is thin. If lifting is out of the
    // question, that is all it is for, and it need not go on once the chain has filled in.
    let can_lift = afford(2.0 * states * words * words).is_ok();
    let most_work = if can_lift {
        MOST_WORD_OPERATIONS / 20.0
    } else {
        100.0 * whole.matrix.moves.entry_count() as f64
    };
    match Lifting::new(system, whole, most_work) {
        Ok(lifting) if !is_thin(system.size(), lifting.widest_step()) => Ok(Box::new(lifting)),
        Ok(lifting) => afford(3.0 * (lifting.widest_step() as f64).powf(1.5) * words * words)
            .map(|()| thin as _),
        Err(error) if error.kind() == ErrorKind::Limit => Err(too_much_work()),
        Err(_) => system.host.check_cancelled().map(|()| thin as _), // the prime divides a pivot
    }
}

/// Fractions pay for each entry of the widest step with long numbers, and lifting for each state.
fn is_thin(states: usize, widest_step: usize) -> bool {
    widest_step as f64 <= ((states as f64).powf(2.0 / 3.0) / 8.0).max(9.0)
}

fn past_limit(size: &str, limit: &str) -> Error {
    Error::limit(format!("an exact answer would involve {size}, past the limit of {limit}"))
        .advise("leave out {exact}")
}

fn too_much_work() -> Error {
    past_limit("too many operations", &format!("{MOST_WORD_OPERATIONS:e}"))
}

fn afford(work: f64) -> Result<()> {
    if work > MOST_WORD_OPERATIONS { Err(too_much_work()) } else { Ok(()) }
}

/// A system with each row multiplied by the least number that makes it whole.
pub(super) struct WholeNumbers {
    matrix: Matrix<UBig>,
    multipliers: Vec<UBig>,
    diagonal: Vec<UBig>,
    bits: f64,
}

impl WholeNumbers {
    pub(super) fn new(system: &System, Matrix { moves, exits }: &Matrix<Fraction>) -> Self {
        let rows = 0..system.size();
        let multipliers: Vec<UBig> = rows
            .clone()
            .map(|i| common_denominator(moves.values(i).iter().chain([&exits[i]])))
            .collect();
        let whole = |i: usize, p: &Fraction| {
            &multipliers[i] / p.denominator() * p.numerator().unsigned_abs()
        };
        let mut owners = moves.entries().map(|(i, ..)| i);
        let matrix = Matrix {
            moves: moves.map(|p| whole(owners.next().expect("one for each entry"), p)),
            exits: rows.clone().map(|i| whole(i, &exits[i])).collect::<Vec<_>>(),
        };
        let diagonal: Vec<UBig> =
            rows.map(|i| matrix.moves.values(i).iter().sum::<UBig>() + &matrix.exits[i]).collect();
        Self {
            bits: determinant_bits(system, &matrix, &multipliers),
            matrix,
            multipliers,
            diagonal,
        }
    }
}

/// About how long the answer's numbers can be. A block's determinant is at most the product of
/// its rows' multipliers, and the blocks along a path multiply.
fn determinant_bits(system: &System, matrix: &Matrix<UBig>, multipliers: &[UBig]) -> f64 {
    let mut bits = vec![0; system.size()];
    for block in system.blocks() {
        let successors = block.clone().flat_map(|i| matrix.moves.columns(i));
        let before = successors.map(|&j| bits[j as usize]).max().unwrap_or(0);
        let own: usize = block.clone().map(|i| (&multipliers[i] - UBig::ONE).bit_len()).sum();
        bits[block].fill(before + own);
    }
    bits.into_iter().max().unwrap_or(0) as f64
}
