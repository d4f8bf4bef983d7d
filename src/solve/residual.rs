//! Error bounds from residuals, which hold however the solution was found.
//!
//! N has no negative entry. So if |b − A x̂| ≤ ρ b in every row, then |x − x̂| ≤ ρ N b = ρ x. A row
//! whose terms are far larger than its b is better charged as a change of its entries: if its residual
//! is a share η of its terms, x̂ solves it exactly for entries within η, and that costs 2η.

use super::matrix::Matrix;
use super::signed::Signed;
use super::solver::Side;
use super::structure::Structure;
use crate::number::{Number, UNIT_ROUNDOFF, Wide, compounded, relative_bound};
use crate::parallel;

const ROWS_A_TASK: usize = 256;

/// A solution as the sum of two vectors. The second may be empty, and counts only directly.
#[derive(Clone, Copy)]
pub(super) struct Guess<'a> {
    pub(super) high: &'a [Wide],
    pub(super) low: &'a [Wide],
}

/// For each row, a bound on |b − A x̂| with all rounding, and the size of its terms.
///
/// The rows of A are those of the chain as written, but for a factor from the rounding of their totals.
/// It acts on b directly and on x when transposed, so it adds one row's bound to any found from these.
pub(super) struct Residuals(pub(super) Vec<[Wide; 2]>);

impl Residuals {
    /// They are found in doubles only where nothing can underflow.
    pub(super) fn new<T: Signed>(
        system: &Structure,
        matrix: &Matrix<T>,
        side: Side,
        b: &[Wide],
        x: Guess,
    ) -> Self {
        let unit = Wide::unit_of(b);
        let scaled = |vector| T::in_units_of(unit, vector);
        let Some(((b, high), low)) = scaled(b).zip(scaled(x.high)).zip(scaled(x.low)) else {
            return Self(rows(system, &T::in_wide(matrix), side, b, [x.high, x.low], Wide::ONE));
        };
        Self(rows(system, matrix, side, &b, [&high, &low], unit))
    }

    /// The relative error of x̂, or infinity if they cannot tell.
    pub(super) fn bound(&self, system: &Structure, side: Side, b: &[Wide]) -> f64 {
        // For each power of two, from 1 down: the largest ρ of that size, and the η of those rows.
        type Bins = [[f64; 2]; 64];
        let of_rows = |(rows, b): (&[[Wide; 2]], &[Wide])| {
            let mut bins: Bins = [[0.0; 2]; 64];
            for (&[residual, size], &b) in rows.iter().zip(b).filter(|(row, _)| !row[0].is_zero()) {
                let ratio = |over: Wide| {
                    if over.is_zero() { f64::INFINITY } else { (residual / over).to_f64() }
                };
                let (rho, eta) =
                    (ratio(b), if side == Side::Backward { ratio(size) } else { f64::INFINITY });
                let bin =
                    &mut bins[1023usize.saturating_sub((rho.to_bits() >> 52) as usize).min(63)];
                *bin = [bin[0].max(rho), bin[1] + eta];
            }
            bins
        };
        let parts = parallel::map(self.0.chunks(1 << 13).zip(b.chunks(1 << 13)), of_rows);
        let (mut changes, mut best) = (0.0, f64::INFINITY);
        for bin in 0..64 {
            let [rho, eta] = parts
                .iter()
                .fold([0.0f64; 2], |all, own| [all[0].max(own[bin][0]), all[1] + own[bin][1]]);
            if rho > 0.0 {
                best = best.min(compounded(rho, relative_bound(2.0 * changes / UNIT_ROUNDOFF)));
            }
            changes += eta;
        }
        let best = best.min(relative_bound(2.0 * changes / UNIT_ROUNDOFF));
        compounded(best * 1.001, system.entry_bound() + 2.0 * UNIT_ROUNDOFF)
    }
}

fn rows<T: Signed>(
    system: &Structure,
    matrix: &Matrix<T>,
    side: Side,
    b: &[T],
    [high, low]: [&[T]; 2],
    unit: Wide,
) -> Vec<[Wide; 2]> {
    // An entry has its weight's roundings and a division's, and an exit those of its sum too.
    let row = |i: usize, sum: T, size: T, terms: usize, extra: T| {
        let roundings = Number::ROUNDINGS + 6.0 + terms as f64;
        let leaving = matrix.exits[i].times(&high[i]).abs() * system.entry_roundings();
        let rounding = (size * roundings + leaving + extra) * (1.01 * UNIT_ROUNDOFF);
        [(b[i] - sum).abs() + rounding, size + b[i]].map(|figure| figure.widened() * unit)
    };
    match side {
        // (A x)ᵢ = exitᵢ xᵢ + Σ pᵢⱼ (xᵢ − xⱼ). The differences keep the rounding small.
        Side::Backward => parallel::tabulate(high.len(), ROWS_A_TASK, |i| {
            let mut sum = matrix.exits[i].times(&high[i]);
            let mut size = sum.abs();
            for (j, p) in matrix.moves.row(i) {
                let fall = high[i] - high[j];
                let term = p.times(&if low.is_empty() { fall } else { fall + (low[i] - low[j]) });
                (sum, size) = (sum + term, size + term.abs());
            }
            // Where two high parts are close, their low parts' difference has the only rounding.
            let lows = if low.is_empty() {
                T::zero()
            } else {
                matrix.diagonal(i).times(&high[i]) * (4.0 * UNIT_ROUNDOFF)
            };
            row(i, sum, size, matrix.moves.span(i).len(), lows)
        }),
        Side::Forward => {
            let mut inflows = vec![(T::zero(), 0); high.len()];
            matrix.moves.entries().for_each(|(i, j, p)| {
                inflows[j] = (inflows[j].0 + p.times(&high[i]), inflows[j].1 + 1);
            });
            let of_state = |j: usize| {
                let ((inflow, terms), outflow) = (inflows[j], matrix.diagonal(j).times(&high[j]));
                row(
                    j,
                    outflow - inflow,
                    outflow + inflow,
                    terms.max(matrix.moves.span(j).len()),
                    T::zero(),
                )
            };
            parallel::tabulate(high.len(), ROWS_A_TASK, of_state)
        }
    }
}
