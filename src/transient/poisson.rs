//! The Poisson mixture of a matrix's powers, which is its exponential.

use super::limits::WORK_FOR_TINY_ENTRIES;
use super::power_iteration::PowerIteration;
use crate::error::Result;
use crate::host::Host;
use crate::number::{UNIT_ROUNDOFF, Wide};

/// About how many steps a mixture takes.
pub(super) fn length(mean: f64) -> f64 {
    mean + 10.0 * mean.sqrt() + 30.0
}

/// Turns the vector v into Σ e⁻ᵐ mᵏ/k! Pᵏ v, for the `mean` m. What any entry may lack beyond its
/// relative error counts as lost.
///
/// If the kth term is at most ε of the sum in every entry, then all later terms together are at most
/// (k + 1) ε of the whole. For they are made of the kth as each earlier term's successors are made
/// of that, but with smaller factors.
pub(super) fn mix(power: &mut PowerIteration, mean: Wide, host: &Host) -> Result<()> {
    if mean.is_zero() {
        return Ok(());
    }
    let (mut sum, mut k) = (power.vector.clone(), 0.0);
    let (mut weight, mut total) = (Wide::ONE, Wide::ONE);
    loop {
        host.check_cancelled()?;
        let next = |_| {
            k += 1.0;
            weight = weight * mean / Wide::from(k);
            total += weight;
            weight
        };
        let weights: Vec<Wide> =
            (0..(mean.to_f64().sqrt() as usize).clamp(8, 64)).map(next).collect();
        power.advance(weights.len(), &weights, &mut sum);
        let share = UNIT_ROUNDOFF / (k + 1.0);
        if weight > total * share {
            continue;
        }
        if sum.iter().zip(&power.vector).all(|(&sum, &entry)| weight * entry <= sum * share) {
            break;
        }
        let over_budget =
            power.is_lossy || power.steps as f64 * power.cost() > WORK_FOR_TINY_ENTRIES;
        if over_budget && weight <= total * Wide::two_to(if power.is_lossy { -700 } else { -1100 })
        {
            // The weights fall geometrically from here, and entries grow linearly at most.
            let (size, fall) =
                (power.vector.iter().copied().sum::<Wide>(), 1.0 - mean.to_f64() / k);
            power.lost += weight / total * size * (2.0 / (fall * fall));
            break;
        }
    }
    power.vector = sum.into_iter().map(|sum| sum / total).collect();
    Ok(())
}
