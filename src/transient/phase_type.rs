//! The part of a walk on which it can still arrive, and what a method can tell of it.

use super::in_steps::InSteps;
use super::interval::Interval;
use super::power_iteration::{PowerIteration, Probe};
use super::tail::Mode;
use super::uniformized::{Count, Uniformized};
use crate::chain::graph::distances;
use crate::chain::{Absorbing, Sparse};
use crate::error::Result;
use crate::number::{UNIT_ROUNDOFF, Wide};
use crate::solve::{FirstPassage, Method, Side, Solution, Solver, System};

/// The distribution at one time t.
#[derive(Clone, Copy, Debug)]
pub(super) struct CdfBounds {
    /// P(T ≤ t).
    pub(super) cdf: Interval,
    /// P(t < T < ∞).
    pub(super) survival: Interval,
}

/// A way of finding the distribution, which can tell more the more work it is given.
pub(super) trait CdfMethod {
    /// Works on, until it has spent `budget` multiplications in all or has nothing more to learn.
    /// True if it only pauses, since what it has found may be enough.
    fn advance(&mut self, phase_type: &PhaseType, budget: f64) -> Result<bool>;

    /// `None` for a time that it cannot tell yet, and then for all later ones too.
    fn read(&mut self, phase_type: &PhaseType, count: &Count) -> Option<CdfBounds>;
}

/// The transient states that a walk can reach and arrive from, with what it takes to follow it there.
pub(super) struct PhaseType<'a> {
    pub(super) passage: &'a FirstPassage<'a>,
    pub(super) system: System<'a>,
    pub(super) uniformized: Uniformized<'a>,
    /// The steps among those states, stays included.
    pub(super) moves: Sparse<Wide>,
    pub(super) start: Vec<Wide>,
    /// The chance of stepping into the target.
    pub(super) last_steps: Probe,
    /// The chance of arriving at all, from each state.
    pub(super) reach_probability: Solution<Wide>,
    /// P(T = 0) and P(T < ∞).
    pub(super) at_once: Interval,
    pub(super) ever: Interval,
}

impl<'a> PhaseType<'a> {
    pub(super) fn new(passage: &'a FirstPassage<'a>) -> Result<Self> {
        let walk = &passage.walk;
        let system =
            System::of_classes(walk, |class| class.is_reachable && class.can_hit, passage.host());
        let states = system.states.iter().map(|&state| state as usize);
        let uniformized = Uniformized::new(walk.chain, states.clone());
        let last_steps = uniformized.steps_into(&system, |state| walk.is_target(state));
        let mut this = Self {
            passage,
            uniformized,
            moves: uniformized.moves(states, |to| system.place(to)),
            start: system.gather(walk.start_chances()),
            last_steps: Probe::new(&last_steps),
            reach_probability: Solution { values: vec![Wide::ONE; system.size()], bound: 0.0 },
            at_once: chance_of_starting(walk, |state| walk.is_target(state)),
            ever: Interval::ONE,
            system,
        };
        if walk.can_miss() {
            this.reach_probability = this.chances_of_taking(last_steps)?;
            this.ever = this.at_once + this.at_the_start(&this.reach_probability);
        }
        Ok(this)
    }

    pub(super) fn walk(&self) -> &'a Absorbing<'a> {
        &self.passage.walk
    }

    /// P(T = ∞), which is no difference from 1.
    pub(super) fn never(&self) -> Result<Interval> {
        let walk = self.walk();
        if !walk.can_miss() {
            return Ok(Interval::ZERO);
        }
        let later = self.at_the_start(&self.chances_of_taking(self.failures())?);
        Ok(chance_of_starting(walk, |state| !walk.class(state).can_hit) + later)
    }

    /// Each state's chance of a step after which the walk can no longer arrive.
    pub(super) fn failures(&self) -> Vec<Wide> {
        self.uniformized.steps_into(&self.system, |state| !self.walk().is_target(state))
    }

    /// From each state, the chance of ever taking one of these steps out of the system.
    fn chances_of_taking(&self, steps: Vec<Wide>) -> Result<Solution<Wide>> {
        Ok(self.solver()?.solve(Side::Backward, steps)?.loosened(self.system.entry_bound()))
    }

    fn at_the_start(&self, chances: &Solution<Wide>) -> Interval {
        Interval::of(&chances.weighted(&self.start, self.walk().start_bound()))
    }

    fn solver(&self) -> Result<InSteps<'_>> {
        Ok(InSteps {
            solver: self.passage.floating_solver(Method::Elimination)?,
            whole: &self.passage.system,
            part: &self.system,
            uniformized: self.uniformized,
        })
    }

    /// A stepper of where the walk is, or of each state's chance of arriving later.
    pub(super) fn power(&self, side: Side) -> PowerIteration {
        let vector =
            if side == Side::Backward { &self.reach_probability.values } else { &self.start };
        let bound =
            self.walk().start_bound() + self.reach_probability.bound + self.system.entry_bound();
        PowerIteration::new(
            &self.uniformized,
            &self.moves,
            side,
            vector.clone(),
            bound / UNIT_ROUNDOFF,
        )
    }

    pub(super) fn mode(&self, side: Side, power: &PowerIteration) -> Result<Option<Mode>> {
        Mode::slowest(&self.solver()?, side, power)
    }

    /// The fewest steps in which a walk can arrive, if it can.
    pub(super) fn soonest(&self) -> Option<u32> {
        let starts = (0..self.start.len()).filter(|&place| !self.start[place].is_zero());
        let distances = distances(&self.moves, starts);
        let later = self.last_steps.weights.iter().map(|&(place, _)| distances[place] + 1).min();
        if self.at_once.high.is_zero() { later } else { Some(0) }
    }

    /// Whether walks that arrive can take any number of steps, however large.
    pub(super) fn has_cycle(&self) -> bool {
        self.system.blocks().any(|block| block.len() > 1)
            || self.moves.entries().any(|(i, j, _)| i == j)
    }
}

fn chance_of_starting(walk: &Absorbing, test: impl Fn(usize) -> bool) -> Interval {
    let starts = walk.start_chances::<Wide>().filter(|&(state, _)| test(state));
    Interval::around(starts.map(|(_, chance)| chance).sum(), walk.start_bound())
}
