//! Which of some strategies are worth their cost.

use std::cmp::Ordering;

use crate::number::Quantity;

/// How a strategy stands among the others.
#[derive(Clone, Debug)]
pub(crate) struct Standing {
    /// Another gives as much for no more, or a mix of two others gives more for less.
    pub(crate) is_dominated: bool,
    /// The added cost for each added unit, over the next cheaper that is not dominated.
    pub(crate) ratio: Option<Quantity>,
}

/// Of finite costs and effects. Figures that no bound tells apart count as equal, and of two equal
/// strategies the first stands.
pub(crate) fn standings(strategies: &[[Quantity; 2]]) -> Vec<Standing> {
    let compare = |one: &Quantity, other: &Quantity| one.order(other).unwrap_or(Ordering::Equal);
    let beats = |one: usize, other: usize| {
        let [cost, effect] =
            [0, 1].map(|side| compare(&strategies[one][side], &strategies[other][side]));
        cost.is_le() && effect.is_ge() && (cost.is_lt() || effect.is_gt() || one < other)
    };
    let all = 0..strategies.len();
    let mut left: Vec<_> =
        all.clone().filter(|&own| !all.clone().any(|other| beats(other, own))).collect();
    left.sort_by(|&a, &b| {
        strategies[a][0]
            .to_wide()
            .partial_cmp(&strategies[b][0].to_wide())
            .unwrap_or(Ordering::Equal)
    });

    let ratio = |cheaper: usize, dearer: usize| {
        let [cost, effect] =
            [0, 1].map(|side| strategies[dearer][side].minus(&strategies[cheaper][side]));
        cost.over(&effect)
    };
    let mut frontier: Vec<usize> = Vec::new();
    for next in left {
        while let [.., before, last] = frontier[..]
            && compare(&ratio(before, last), &ratio(last, next)).is_gt()
        {
            frontier.pop();
        }
        frontier.push(next);
    }
    let standing = |own: usize| match frontier.iter().position(|&on| on == own) {
        Some(place) => Standing {
            is_dominated: false,
            ratio: place.checked_sub(1).map(|at| ratio(frontier[at], own)),
        },
        None => Standing { is_dominated: true, ratio: None },
    };
    all.map(standing).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dominance_is_plain_or_by_a_mix() {
        let strategies = [[100, 9], [0, 0], [50, 1], [60, 5], [70, 4], [60, 5], [160, 10]];
        let found =
            standings(&strategies.map(|pair| pair.map(|figure| Quantity::exact(figure.into()))));
        let shown = found.iter().map(|own| match &own.ratio {
            _ if own.is_dominated => "out".to_owned(),
            ratio => ratio.as_ref().map_or("first".to_owned(), Quantity::to_string),
        });
        assert_eq!(shown.collect::<Vec<_>>(), ["100/9", "first", "out", "out", "out", "out", "60"]);
    }
}
