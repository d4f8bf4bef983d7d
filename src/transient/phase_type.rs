//! The part of a walk on which it can still arrive, and what a method can tell of it.

use std::sync::OnceLock;

use dashu_int::UBig;

use super::in_steps::InSteps;
use super::interval::Interval;
use super::limits::{LONGEST_STRIDE_PERIOD, head_start};
use super::power_iteration::{PowerIteration, Probe};
use super::tail::Mode;
use super::uniformized::{Count, Uniformized};
use crate::chain::graph::{UNREACHED, distances, phases};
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

/// Where the walk is after so many steps, and the most that all entries together are off by.
#[derive(Clone)]
pub(super) struct Landmark {
    pub(super) time: UBig,
    pub(super) vector: Vec<f64>,
    pub(super) error: f64,
}

/// A way of finding the distribution, which can tell more the more work it is given.
pub(super) trait CdfMethod {
    /// Works on, until it has spent `budget` multiplications in all or has nothing more to learn.
    /// True if it only pauses, since what it has found may be enough.
    fn advance(&mut self, phase_type: &PhaseType, budget: f64) -> Result<bool>;

    /// `None` for a time that it cannot tell yet, and then for all later ones too.
    fn read(&mut self, phase_type: &PhaseType, count: &Count) -> Option<CdfBounds>;

    /// Where it has found the walk to be, at some late times.
    fn landmarks(&self) -> &[Landmark] {
        &[]
    }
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
    phases: OnceLock<(usize, Vec<u32>)>,
    /// The most steps that a walk needs to get to any state.
    depth: OnceLock<u32>,
}

impl<'a> PhaseType<'a> {
    pub(super) fn new(passage: &'a FirstPassage<'a>) -> Result<Self> {
        let walk = &passage.walk;
        // Strides factor many matrices of one pattern.
        let host = passage.host().clone().sharing();
        let system = System::of_classes(walk, |class| class.is_reachable && class.can_hit, &host);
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
            phases: OnceLock::new(),
            depth: OnceLock::new(),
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

    /// The period, and each state's phase in it.
    pub(super) fn phases(&self) -> &(usize, Vec<u32>) {
        self.phases.get_or_init(|| phases(&self.moves))
    }

    /// Only a thin chain is searched for one.
    pub(super) fn has_a_long_period(&self) -> bool {
        self.system.is_thin() && self.phases().0 > LONGEST_STRIDE_PERIOD
    }

    /// The multiplications of one step.
    pub(super) fn step_work(&self) -> f64 {
        (self.moves.entry_count() + self.start.len() + 100) as f64
    }

    /// The work that the more precise methods get before shift-and-invert.
    pub(super) fn head_start(&self) -> f64 {
        let farthest = || self.distances().into_iter().filter(|&own| own != UNREACHED).max();
        let depth = *self.depth.get_or_init(|| farthest().unwrap_or(0));
        head_start(self.start.len(), depth, self.step_work())
    }

    fn distances(&self) -> Vec<u32> {
        distances(&self.moves, (0..self.start.len()).filter(|&place| !self.start[place].is_zero()))
    }

    /// The fewest steps in which a walk can arrive, if it can.
    pub(super) fn soonest(&self) -> Option<u32> {
        let distances = self.distances();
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
