//! The rates behind the matrix of one period: its principal logarithm, with negative rates set to 0.

use nalgebra::DMatrix;

use crate::analysis::Question;
use crate::chain::Chain;
use crate::chain::graph::{UNREACHED, distances};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::message::quoted;
use crate::number::{Number, Wide};

const MOST_STATES: usize = 200;
/// The logarithm is found in doubles, to about the first of these. A smaller rate is noise, and a
/// chance below the second would lose its digits.
const NOISE: f64 = 1e-14;
const LEAST_CHANCE: f64 = 1e-8;
const MOST_ITERATIONS: usize = 60;

/// The chain of rates, and the most by which its matrix for one period differs from the given one.
pub(crate) fn embed(chain: &Chain, host: &Host) -> Result<(Chain, f64)> {
    let matrix = matrix(chain)?;
    let log = logarithm(&matrix).ok_or_else(|| {
        Error::invalid(
            "no rates can be found for this matrix: it has an eigenvalue that is negative or too near 0, and so no real principal \
             logarithm; leave out {embed}, or give the matrix of a shorter period",
        )
    })?;
    let mut rates = Vec::new();
    for from in 0..chain.state_count() {
        let distance = distances(&chain.weights, [from]);
        for to in (0..distance.len())
            .filter(|&to| to != from && distance[to] != UNREACHED && log[(from, to)] > NOISE)
        {
            rates.push((from, to, Number::try_from(log[(from, to)])?));
        }
    }
    let embedded = chain.with_rates(&rates);
    let mut change = 0.0f64;
    for from in 0..chain.state_count() {
        let chances = Question::new(&embedded).from([from]).on(host).after(&Number::ONE)?;
        let changes = chances
            .into_iter()
            .enumerate()
            .map(|(to, chance)| (chance.to_f64() - matrix[(from, to)]).abs());
        change = changes.fold(change, f64::max);
    }
    Ok((embedded, change))
}

fn matrix(chain: &Chain) -> Result<DMatrix<f64>> {
    let count = chain.state_count();
    if chain.has_rates {
        return Err(Error::usage("this model has rates already; leave out {embed}"));
    } else if count > MOST_STATES {
        return Err(Error::limit(format!("{count} states are past the limit of {MOST_STATES}"))
            .advise("leave out {embed}"));
    }
    let mut matrix = DMatrix::zeros(count, count);
    for from in 0..count {
        matrix[(from, from)] = f64::from(chain.weights.span(from).is_empty());
        for (to, chance) in chain.probabilities::<Wide>(from) {
            matrix[(from, to)] = chance.to_f64();
            if matrix[(from, to)] < LEAST_CHANCE {
                let [from, to] = [from, to].map(|state| quoted(&chain.name(state)));
                let fault = format!(
                    "the chance from {from} to {to} is below the limit of {LEAST_CHANCE:e} for a logarithm"
                );
                return Err(Error::limit(fault)
                    .advise("write 0 if it does not matter, or leave out {embed}"));
            }
        }
    }
    Ok(matrix)
}

/// By inverse scaling and squaring: ln A = 2ˢ ln A^(1/2ˢ), and ln A = 2 Σ Zᵏ/k over odd k, with
/// Z = (A − I)(A + I)⁻¹.
fn logarithm(matrix: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let identity = DMatrix::identity(matrix.nrows(), matrix.nrows());
    // What is nearly singular has a logarithm without any sure digit.
    matrix.clone().try_inverse().filter(|inverse| norm(inverse) < 1e6)?;
    let (mut root, mut scale) = (matrix.clone(), 2.0);
    while norm(&(&root - &identity)) > 0.5 {
        root = square_root(&root).filter(|_| scale < 1e6)?;
        scale *= 2.0;
    }
    let ratio = (&root - &identity) * (&root + &identity).try_inverse()?;
    let square = &ratio * &ratio;
    let powers = std::iter::successors(Some(ratio), |power| Some(power * &square));
    // The norm of Z is at most 1/3.
    powers
        .zip(0..18)
        .map(|(power, k)| power * (scale / f64::from(2 * k + 1)))
        .reduce(|sum, term| sum + term)
}

/// The iteration of Denman and Beavers, which finds none if an eigenvalue is negative.
fn square_root(matrix: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let (mut root, mut inverse) =
        (matrix.clone(), DMatrix::identity(matrix.nrows(), matrix.nrows()));
    for _ in 0..MOST_ITERATIONS {
        let next = (&root + inverse.clone().try_inverse()?) / 2.0;
        inverse = (inverse + root.clone().try_inverse()?) / 2.0;
        let change = norm(&(&next - std::mem::replace(&mut root, next.clone())));
        // It converges quadratically, so the next change would be below the rounding.
        if change < 1e-9 {
            return (norm(&(&root * &root - matrix)) < 1e-11).then_some(root);
        }
    }
    None
}

fn norm(matrix: &DMatrix<f64>) -> f64 {
    matrix.abs().column_sum().max()
}
