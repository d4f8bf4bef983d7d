//! The part of a walk on which it can still arrive, and what a method can tell of it.

use std::sync::Arc;

use super::interval::Interval;
use super::tail::Mode;
use crate::analysis::Problem;
use crate::analysis::absorbing::{Absorbing, Class};
use crate::analysis::evolution::{Count, PowerIteration, Probe, Stepped};
use crate::chain::Sparse;
use crate::chain::graph::distances;
use crate::error::Result;
use crate::number::{UNIT_ROUNDOFF, Wide};
use crate::solve::{Side, Solution, Solver, System};

/// The distribution at one time t.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    /// P(T ≤ t).
    pub(super) cdf: Interval,
    /// P(t < T < ∞).
    pub(super) survival: Interval,
}

/// A way of finding the distribution, which can tell more the more work it is given.
pub(super) trait Curve {
    /// Works on, until it has spent `budget` multiplications in all or has nothing more to learn.
    /// True if it only pauses, since what it has found may be enough.
    fn advance(&mut self, phase_type: &PhaseType, budget: f64) -> Result<bool>;

    /// `None` for a time that it cannot tell yet, and then for all later ones too.
    fn read(&mut self, phase_type: &PhaseType, count: &Count) -> Option<Reading>;
}

/// Transient states, with what is needed to follow a walk through them.
pub(super) struct PhaseType<'a> {
    pub(super) problem: Arc<Problem<'a>>,
    pub(super) system: System<'a>,
    pub(super) stepped: Stepped<'a>,
    /// The steps among those states, stays included.
    pub(super) moves: Sparse<Wide>,
    pub(super) start: Vec<Wide>,
    /// The chance of stepping into the target.
    pub(super) last_steps: Probe,
    /// The chance of arriving at all, from each state.
    pub(super) prospects: Solution<Wide>,
    /// P(T = 0) and P(T < ∞).
    pub(super) at_once: Interval,
    pub(super) ever: Interval,
}

impl<'a> PhaseType<'a> {
    /// For the reachable transient states whose fate passes the test.
    pub(super) fn new(problem: Arc<Problem<'a>>, keep: impl Fn(Class) -> bool) -> Result<Self> {
        let walk = &problem.walk;
        let system = walk.system(&problem.question.host, |class| class.is_reachable && keep(class));
        let states = || system.states.iter().map(|&state| state as usize);
        let stepped = Stepped::new(walk.chain, states());
        let moves = stepped.moves(states(), |to| system.place(to));
        let start = system.gather(walk.start_chances());
        let last_steps = steps_into(&stepped, &system, |state| walk.is_target(state));
        let in_target = walk.start_chances::<Wide>().filter(|&(state, _)| walk.is_target(state));
        let at_once =
            Interval::around(in_target.map(|(_, chance)| chance).sum(), walk.start_bound());
        let (prospects, ever) = if walk.can_miss() {
            let solution = Part { problem: &problem, system: &system, stepped }
                .solve(Side::Direct, last_steps.clone())?;
            let prospects = solution.loosened(system.entry_bound());
            let later = Interval::of(&prospects.weighted(&start, walk.start_bound()));
            (prospects, at_once + later)
        } else {
            (Solution { values: vec![Wide::ONE; start.len()], bound: 0.0 }, Interval::ONE)
        };
        Ok(Self {
            problem,
            system,
            stepped,
            moves,
            start,
            last_steps: Probe::new(&last_steps),
            prospects,
            at_once,
            ever,
        })
    }

    pub(super) fn walk(&self) -> &Absorbing<'a> {
        &self.problem.walk
    }

    /// A stepper of where the walk is, or of each state's chance of arriving later.
    pub(super) fn power(&self, side: Side) -> PowerIteration {
        let vector = if side == Side::Direct { &self.prospects.values } else { &self.start };
        let bound = self.walk().start_bound() + self.prospects.bound + self.system.entry_bound();
        PowerIteration::new(&self.stepped, &self.moves, side, vector.clone(), bound / UNIT_ROUNDOFF)
    }

    pub(super) fn mode(&self, side: Side, power: &PowerIteration) -> Result<Option<Mode>> {
        let part = Part { problem: &self.problem, system: &self.system, stepped: self.stepped };
        Mode::slowest(&part, side, power)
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

/// Solves for some of a problem's states with the factors of all. No walk that leaves these states
/// comes back to them, so the others make no difference.
struct Part<'a> {
    problem: &'a Problem<'a>,
    system: &'a System<'a>,
    stepped: Stepped<'a>,
}

/// With rates the factors count visits, each of which lasts for Λ times its holding time in steps.
impl Solver<Wide> for Part<'_> {
    fn solve(&self, side: Side, b: Vec<Wide>) -> Result<Solution<Wide>> {
        let Stepped { chain, rate: Some(rate) } = self.stepped else {
            return self.in_visits(side, b);
        };
        let in_steps = |vector: Vec<Wide>| {
            let lengths =
                self.system.states.iter().map(|&state| chain.holding_time::<Wide>(state as usize));
            vector.into_iter().zip(lengths).map(|(x, length)| x * length * rate).collect()
        };
        let solution = match side {
            Side::Direct => self.in_visits(side, in_steps(b))?,
            Side::Transposed => {
                let Solution { values, bound } = self.in_visits(side, b)?;
                Solution { values: in_steps(values), bound }
            }
        };
        Ok(solution.loosened(self.system.entry_bound()))
    }
}

impl Part<'_> {
    fn in_visits(&self, side: Side, b: Vec<Wide>) -> Result<Solution<Wide>> {
        let (whole, solver) = (&self.problem.system, self.problem.floating_solver()?);
        if whole.size() == self.system.size() {
            return solver.solve(side, b);
        }
        let states = || self.system.states.iter().map(|&state| state as usize);
        let Solution { values, bound } = solver.solve(side, whole.gather(states().zip(b)))?;
        Ok(Solution {
            values: states().filter_map(|state| Some(values[whole.place(state)?])).collect(),
            bound,
        })
    }
}

/// For each place, the chance that a step leaves the system for a state that passes the test.
pub(super) fn steps_into(
    stepped: &Stepped,
    system: &System,
    test: impl Fn(usize) -> bool,
) -> Vec<Wide> {
    let chance = |&state: &u32| {
        let mut sum = Wide::ZERO;
        stepped.for_each_step(state as usize, |to, p: Wide| {
            if system.place(to).is_none() && test(to) {
                sum += p;
            }
        });
        sum
    };
    system.states.iter().map(chance).collect()
}
