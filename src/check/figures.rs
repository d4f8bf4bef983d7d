//! Comparing figures, where their bounds allow it.

use std::cmp::Ordering;

use crate::number::Quantity;

/// Of at least one figure.
pub(super) fn least(figures: &[Quantity]) -> Quantity {
    extreme(figures, Ordering::Less)
}

pub(super) fn greatest(figures: &[Quantity]) -> Quantity {
    extreme(figures, Ordering::Greater)
}

/// Any figure that might lie further to this `side` lends its bound.
fn extreme(figures: &[Quantity], side: Ordering) -> Quantity {
    let is_further = |one: &Quantity, other: &Quantity| {
        one.order(other).or_else(|| one.to_wide().partial_cmp(&other.to_wide())) == Some(side)
    };
    let best = figures.iter().reduce(|best, next| if is_further(next, best) { next } else { best });
    let best = best.expect("there is a figure");
    let rivals = figures.iter().filter(|figure| figure.order(best).is_none());
    let bound = rivals.map(|rival| rival.to_rounded().error_bound()).reduce(f64::max);
    match bound.zip(best.to_wide()) {
        Some((bound, value)) => {
            Quantity::rounded(value, bound.max(best.to_rounded().error_bound()))
        }
        None => best.clone(),
    }
}

/// One figure for all from `min` to `max`, unless those are known to differ.
pub(super) fn common(min: &Quantity, max: &Quantity) -> Option<Quantity> {
    match min.order(max) {
        Some(order) => order.is_eq().then(|| min.clone()),
        None => {
            let [min, max] = [min, max].map(Quantity::to_rounded);
            let (low, high) = (min.to_wide()?, max.to_wide()?);
            Some(
                Quantity::within(low, high - low)
                    .loosened(min.error_bound().max(max.error_bound())),
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn about(value: f64, bound: f64) -> Quantity {
        Quantity::rounded(value.into(), bound)
    }

    #[test]
    fn figures_are_in_order_only_if_their_bounds_say_so() {
        let one = Quantity::exact(1.into());
        assert_eq!(about(1.0, 0.0).order(&one), Some(Ordering::Equal));
        assert_eq!(about(1.0, 1e-9).order(&one), None);
        assert_eq!(about(0.999, 1e-2).order(&one), None);
        assert_eq!(about(0.999, 1e-4).order(&one), Some(Ordering::Less));
        assert_eq!(about(0.0, 1.0).order(&one), None);
        assert_eq!(Quantity::INFINITE.order(&one), Some(Ordering::Greater));
    }

    #[test]
    fn an_extreme_has_the_bound_of_its_rivals_alone() {
        let figures = [about(1.0, 1e-12), about(1.001, 1e-2), about(5.0, 1e-1), about(9.0, 0.0)];
        assert_eq!([least(&figures), greatest(&figures)], [about(1.0, 1e-2), about(9.0, 0.0)]);
        assert!(common(&figures[0], &figures[1]).unwrap().error_bound() > 1.1e-2);
        assert_eq!(common(&figures[0], &figures[2]), None);
    }
}
