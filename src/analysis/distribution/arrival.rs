//! The part of a walk on which it can still arrive, and what a method can tell of it.

use dashu_int::UBig;

use super::range::Range;
use super::stepper::Stepper;
use super::tail::Mode;
use crate::analysis::walk::{Fate, Walk};
use crate::chain::Sparse;
use crate::chain::graph::distances;
use crate::error::Result;
use crate::number::{Scalar, UNIT_ROUNDOFF, Wide};
use crate::solve::{Method, Side, Solution, Solvable, System};

/// The distribution at one time t.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    /// P(T ≤ t).
    pub(super) done: Range,
    /// P(t < T < ∞).
    pub(super) left: Range,
}

/// A way of finding the distribution, which can tell more the more work it is given.
pub(super) trait Curve {
    /// Works on, until it has spent `budget` multiplications in all or has nothing more to learn.
    fn advance(&mut self, arrival: &Arrival, budget: f64) -> Result<()>;

    /// `None` for a time that it cannot tell yet, and then for all later ones too.
    fn read(&mut self, arrival: &Arrival, time: &UBig) -> Option<Reading>;
}

/// Transient states, with what is needed to follow a walk through them.
pub(super) struct Arrival<'a> {
    pub(super) walk: Walk<'a>,
    pub(super) system: System<'a>,
    /// The transitions among those states, stays included.
    pub(super) moves: Sparse<Wide>,
    pub(super) start: Vec<Wide>,
    /// The chance of stepping into the target, from the states that have one.
    pub(super) last_steps: Vec<(usize, Wide)>,
    /// The chance of arriving at all, from each state.
    pub(super) prospects: Solution<Wide>,
    /// P(T = 0) and P(T < ∞).
    pub(super) at_once: Range,
    pub(super) ever: Range,
}

impl<'a> Arrival<'a> {
    /// For the reachable transient states whose fate passes the test.
    pub(super) fn new(walk: Walk<'a>, keep: impl Fn(Fate) -> bool) -> Result<Self> {
        let system = walk.system::<Wide>(|fate| fate.is_reachable && keep(fate))?;
        let mut moves = Sparse::default();
        for &state in &system.states {
            let steps = walk.chain.probabilities::<Wide>(state as usize);
            steps
                .filter_map(|(to, p)| Some((system.place(to)?, p)))
                .for_each(|(to, p)| moves.push(to, p));
            moves.end_row();
        }
        let start = system.gather(walk.start_chances());
        let last_steps = system.chances_into(|state| walk.is_target(state));
        let in_target = walk.start_chances::<Wide>().filter(|&(state, _)| walk.is_target(state));
        let at_once = Range::around(in_target.map(|(_, chance)| chance).sum(), walk.start_bound());
        let (prospects, ever) = if walk.can_miss() {
            let solution = Wide::with_solver(&system, Method::Elimination, 3, |solver| {
                solver.solve(Side::Direct, last_steps.clone())
            })?;
            let prospects = solution.loosened(system.entry_bound());
            let later = Range::of(&prospects.weighted(&start, walk.start_bound()));
            (prospects, at_once + later)
        } else {
            (Solution { values: vec![Wide::ONE; start.len()], bound: 0.0 }, Range::ONE)
        };
        Ok(Self {
            walk,
            system,
            moves,
            start,
            last_steps: nonzero(&last_steps),
            prospects,
            at_once,
            ever,
        })
    }

    /// A stepper of where the walk is, or of each state's chance of arriving later.
    pub(super) fn stepper(&self, side: Side) -> Stepper {
        let vector = if side == Side::Direct { &self.prospects.values } else { &self.start };
        let bound = self.walk.start_bound() + self.prospects.bound + self.system.entry_bound();
        Stepper::new(self.walk.chain, &self.moves, side, vector.clone(), bound / UNIT_ROUNDOFF)
    }

    pub(super) fn mode(&self, side: Side, stepper: &Stepper) -> Result<Option<Mode>> {
        Wide::with_solver(&self.system, Method::Elimination, Mode::USUAL_SOLVES, |solver| {
            Mode::slowest(solver, side, stepper)
        })
    }

    /// The fewest steps in which a walk can arrive, if it can.
    pub(super) fn soonest(&self) -> Option<u32> {
        let starts = nonzero(&self.start).into_iter().map(|(place, _)| place);
        let distances = distances(&self.moves, starts);
        let later = self.last_steps.iter().map(|&(place, _)| distances[place] + 1).min();
        if self.at_once.high.is_zero() { later } else { Some(0) }
    }

    /// Whether walks that arrive can take any number of steps, however large.
    pub(super) fn has_cycle(&self) -> bool {
        self.system.blocks().any(|block| block.len() > 1)
            || self.moves.entries().any(|(i, j, _)| i == j)
    }
}

pub(super) fn nonzero(vector: &[Wide]) -> Vec<(usize, Wide)> {
    vector.iter().copied().enumerate().filter(|(_, value)| !Scalar::is_zero(value)).collect()
}
