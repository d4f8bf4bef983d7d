//! Retelling an answer for groups of states, such as a maze cell's headings.

use std::collections::BTreeMap;

use super::{Answer, Ending, Figures, PerState};
use crate::number::Quantity;

impl Answer {
    /// With each group of states standing as the one that `leader` gives for its members.
    ///
    /// A group is a run of states with its leader first, and lies in the target wholly or not at
    /// all. Visits and endings are summed, and the other figures are the leader's.
    pub(crate) fn lumped(mut self, states: usize, leader: impl Fn(usize) -> usize) -> Self {
        self.transient_states -= (0..states).filter(|&state| leader(state) != state).count();
        let mut groups = BTreeMap::<usize, Vec<usize>>::new();
        for (index, ending) in self.endings.iter().enumerate() {
            groups.entry(leader(ending.state)).or_default().push(index);
        }
        self.per_state = self.per_state.map(|table| {
            let leads = |&row: &usize| leader(table.states[row]) == table.states[row];
            let rows: Vec<_> = (0..table.states.len()).filter(leads).collect();
            let of_leaders =
                |column: &Figures| rows.iter().map(|&row| column[row].clone()).collect();
            let ends = rows.iter().copied().skip(1).chain([table.states.len()]);
            let ending_column = |columns: &[Figures], group: &[usize]| {
                rows.iter()
                    .map(|&row| sum(group.iter().map(|&index| &columns[index][row])))
                    .collect()
            };
            PerState {
                states: rows.iter().map(|&row| table.states[row]).collect(),
                expected_steps: of_leaders(&table.expected_steps),
                reach_probability: of_leaders(&table.reach_probability),
                visits: rows
                    .iter()
                    .zip(ends)
                    .map(|(&row, end)| sum(&table.visits[row..end]))
                    .collect(),
                endings: table.endings.as_ref().map(|columns| {
                    groups.values().map(|group| ending_column(columns, group)).collect()
                }),
            }
        });
        let merged = |(&state, group): (&usize, &Vec<usize>)| {
            let endings = || group.iter().map(|&index| &self.endings[index]);
            Ending {
                state,
                size: endings().map(|ending| ending.size).sum(),
                is_target: endings().all(|ending| ending.is_target),
                probability: sum(endings().map(|ending| &ending.probability)),
            }
        };
        self.endings = groups.iter().map(merged).collect();
        self
    }
}

/// The sum of at least one figure. Zeros are skipped, since adding one would loosen the bound.
pub(crate) fn sum<'a>(figures: impl IntoIterator<Item = &'a Quantity>) -> Quantity {
    let add = |sum: Quantity, next: Quantity| match (sum.is_zero(), next.is_zero()) {
        (true, true) if sum.is_surely_zero() && !next.is_surely_zero() => next,
        (_, true) => sum,
        (true, _) => next,
        _ => sum.plus(&next),
    };
    figures.into_iter().cloned().reduce(add).expect("a group has a member")
}
