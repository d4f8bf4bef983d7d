//! One solve of rows that belong to no chain, such as those that a strategy picks.

use super::gth::{Gth, Rest};
use super::limits::{MOST_PRECISE_WORK, MOST_STATES_BY_ROUNDS};
use super::matrix::Matrix;
use super::solver::{Factors, Side};
use super::{Method, Solvable, System};
use crate::chain::{Chain, Names, Sparse};
use crate::error::Result;
use crate::host::Host;
use crate::number::{Number, Precise, Real};

/// What each state collects until it exits, without a bound. With `bits` it is worked out to so many.
///
/// A row has no diagonal, and sums to 1 with its exit. Gains and losses are solved for apart.
pub(crate) fn totals<T: Solvable>(
    moves: Sparse<T>,
    exits: Vec<T>,
    incomes: &[T],
    bits: Option<usize>,
    host: &Host,
) -> Result<Vec<T>> {
    let matrix = Matrix { moves, exits };
    if let Some(bits) = bits {
        let precise = |value: &T| Precise::new(&value.clone().into_number().to_fraction(), bits);
        let most_work = MOST_PRECISE_WORK / (bits as f64 / 64.0).powf(1.5);
        let factors = Gth::new(&matrix.map(precise), &Rest::Rounds { most_work }, host)?;
        net(incomes, |b| {
            let mut x: Vec<_> = b.iter().map(precise).collect();
            factors.substitute(Side::Backward, &mut x);
            Ok(x.iter()
                .map(|own| T::from_number(&Number::from_fraction(own.to_fraction())))
                .collect())
        })
    } else if matrix.size() <= MOST_STATES_BY_ROUNDS && !T::IS_EXACT {
        let factors = Gth::new(&matrix, &Rest::Rounds { most_work: f64::INFINITY }, host)?;
        net(incomes, |mut x| {
            factors.substitute(Side::Backward, &mut x);
            Ok(x)
        })
    } else {
        let chain = chain_of(&matrix);
        let system = System::among(&chain, |state| state < matrix.size(), host);
        let solver = T::solver(&system, Method::default(), 1)?;
        net(incomes, |b| {
            let x = solver.solve(Side::Backward, system.gather(b.into_iter().enumerate()))?.values;
            Ok((0..x.len()).filter_map(|state| Some(x[system.place(state)?].clone())).collect())
        })
    }
}

fn net<T: Real>(incomes: &[T], solve: impl Fn(Vec<T>) -> Result<Vec<T>>) -> Result<Vec<T>> {
    let part = |is_loss: bool| {
        let size = |own: &T| {
            if (*own < T::zero()) == is_loss { own.clone().magnitude() } else { T::zero() }
        };
        let b: Vec<_> = incomes.iter().map(size).collect();
        if b.iter().all(T::is_zero) { Ok(b) } else { solve(b) }
    };
    Ok(part(false)?.iter().zip(part(true)?).map(|(gains, losses)| gains.minus(&losses)).collect())
}

/// The exit is its last state.
fn chain_of<T: Real>(Matrix { moves, exits }: &Matrix<T>) -> Chain {
    let mut weights = Sparse::with_capacity(exits.len() + 1, moves.entry_count() + exits.len());
    for (state, exit) in exits.iter().enumerate() {
        for (to, chance) in moves.row(state).chain((!exit.is_zero()).then_some((exits.len(), exit)))
        {
            weights.push(to, chance.clone().into_number());
        }
        weights.end_row();
    }
    weights.end_row();
    Chain::new(weights, Names::Numbered { first: 0 })
}
