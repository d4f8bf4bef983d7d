//! A solver that counts the steps of a uniformised chain, for some of its system's states.

use super::uniformized::Uniformized;
use crate::error::Result;
use crate::number::Wide;
use crate::solve::{Side, Solution, Solver, System};

/// No walk that leaves the `part` comes back to it, so the other states make no difference.
pub(super) struct InSteps<'a> {
    pub(super) solver: &'a dyn Solver<Wide>,
    pub(super) whole: &'a System<'a>,
    pub(super) part: &'a System<'a>,
    pub(super) uniformized: Uniformized<'a>,
}

impl Solver<Wide> for InSteps<'_> {
    fn solve(&self, side: Side, b: Vec<Wide>) -> Result<Solution<Wide>> {
        let Some(rate) = self.uniformized.rate else { return self.in_visits(side, b) };
        let solution = match side {
            Side::Backward => self.in_visits(side, self.in_steps(b, rate))?,
            Side::Forward => {
                let Solution { values, bound } = self.in_visits(side, b)?;
                Solution { values: self.in_steps(values, rate), bound }
            }
        };
        Ok(solution.loosened(self.part.entry_bound()))
    }
}

impl InSteps<'_> {
    fn in_visits(&self, side: Side, b: Vec<Wide>) -> Result<Solution<Wide>> {
        if self.whole.size() == self.part.size() {
            return self.solver.solve(side, b);
        }
        let states = self.part.states.iter().map(|&state| state as usize);
        let Solution { values, bound } =
            self.solver.solve(side, self.whole.gather(states.clone().zip(b)))?;
        let values = states.filter_map(|state| Some(values[self.whole.place(state)?])).collect();
        Ok(Solution { values, bound })
    }

    /// With rates the factors count visits, each of which lasts Λ times its holding time in steps.
    fn in_steps(&self, visits: Vec<Wide>, rate: Wide) -> Vec<Wide> {
        let states = self.part.states.iter();
        let lengths =
            states.map(|&state| self.uniformized.chain.holding_time::<Wide>(state as usize));
        visits.into_iter().zip(lengths).map(|(visits, length)| visits * length * rate).collect()
    }
}
