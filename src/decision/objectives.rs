//! Each thing to make least or greatest, as a task in which idling cannot win.

use std::cell::OnceCell;

use super::graph::{Graph, both, not};
use super::induction::{Horizon, Stretch};
use super::task::{Optimum, Task};
use crate::chain::{Best, Choices};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::number::{Fraction, Number, Wide};

/// Answers questions about one process. In each, a walk goes on only from the `open` states.
pub(crate) struct Optimiser<'a> {
    pub(crate) choices: &'a Choices,
    is_exact: bool,
    host: Host,
    graph: OnceCell<Graph<'a>>,
}

/// Where the best chance of a goal is above 0, and where it is 1.
struct Extremes {
    possible: Vec<bool>,
    sure: Vec<bool>,
    /// For the least chance, they avoid the goal, or lead to where it can be avoided.
    picks: Vec<u32>,
}

impl<'a> Optimiser<'a> {
    pub(crate) fn new(choices: &'a Choices, is_exact: bool, host: &Host) -> Self {
        Self { choices, is_exact, host: host.clone(), graph: OnceCell::new() }
    }

    fn graph(&self) -> &Graph<'a> {
        self.graph.get_or_init(|| Graph::new(self.choices, &self.host))
    }

    fn solve(&self, task: Task) -> Result<Optimum> {
        if self.is_exact {
            task.solve::<Fraction>(self.graph())
        } else {
            task.solve::<Wide>(self.graph())
        }
    }

    /// A task in which nothing is earned, idle or final.
    fn task<'t>(&self, best: Best, allowed: Vec<bool>, picks: Vec<u32>) -> Task<'t> {
        let (free, nowhere) = (vec![false; allowed.len()], vec![false; picks.len()]);
        Task {
            best,
            allowed,
            free,
            ones: nowhere.clone(),
            infinite: nowhere,
            earnings: &[],
            discount: Number::ZERO,
            picks,
        }
    }

    fn extremes(&self, best: Best, open: &[bool], goal: &[bool]) -> Result<Extremes> {
        let (graph, mut picks) = (self.graph(), self.choices.firsts());
        let all = graph.choices_of(open);
        let mut kept = all.clone();
        if best == Best::Max {
            let possible = graph.may_reach(goal, &all, &mut picks);
            let sure = graph.can_ensure(goal, &mut kept, &mut picks)?;
            return Ok(Extremes { possible, sure, picks });
        }
        let possible = graph.cannot_avoid(goal, &mut kept);
        graph.pick_any(&kept, &mut picks);
        let sure = not(&graph.may_reach(&not(&possible), &all, &mut picks));
        Ok(Extremes { possible, sure, picks })
    }

    /// The chance of coming to the `goal`, or with `misses` that of not doing so. No open state is a goal.
    pub(crate) fn chance(
        &self,
        best: Best,
        open: &[bool],
        goal: &[bool],
        misses: bool,
    ) -> Result<Optimum> {
        let of_arriving = if misses { best.opposite() } else { best };
        let Extremes { possible, sure, picks } = self.extremes(of_arriving, open, goal)?;
        let mut task =
            self.task(best, self.graph().choices_of(&both(&possible, &not(&sure))), picks);
        if of_arriving == Best::Max {
            task.free.clone_from(&task.allowed);
        }
        task.ones = if misses { not(&possible) } else { sure };
        self.solve(task)
    }

    /// What is earned until the `goal`. It is infinite where the strategy may miss that.
    ///
    /// A cost is made least among the strategies that surely arrive, and so is a profit with costs in
    /// it made greatest. Without costs, a strategy that can miss the goal is the greatest.
    pub(crate) fn until(
        &self,
        best: Best,
        open: &[bool],
        goal: &[bool],
        earnings: &[Number],
    ) -> Result<Optimum> {
        let graph = self.graph();
        if best == Best::Max && !self.has_costs(open, earnings) {
            let Extremes { sure, picks, .. } = self.extremes(Best::Min, open, goal)?;
            let task = self.task(best, graph.choices_of(&both(&sure, open)), picks);
            return self.solve(Task { infinite: not(&sure), earnings, ..task });
        }
        let (mut allowed, mut picks) = (graph.choices_of(open), self.choices.firsts());
        let sure = graph.can_ensure(goal, &mut allowed, &mut picks)?;
        let is_favourable =
            |own: &Number| !own.is_zero() && own.is_negative() == (best == Best::Min);
        if earnings.iter().any(is_favourable) {
            let looping = graph.end_components(allowed.clone())?.is_internal;
            if looping.iter().zip(earnings).any(|(&loops, earned)| loops && is_favourable(earned)) {
                return Err(Error::invalid(
                    "a strategy can gain from a choice that it repeats for as long as it likes, so there may be no \
                     best one; add a {horizon} or a {discount}",
                ));
            }
        }
        let free = both(&allowed, &zeros(earnings));
        self.solve(Task { free, infinite: not(&sure), earnings, ..self.task(best, allowed, picks) })
    }

    pub(crate) fn has_costs(&self, open: &[bool], earnings: &[Number]) -> bool {
        earnings
            .iter()
            .zip(&self.graph().owners)
            .any(|(earned, &owner)| open[owner as usize] && earned.is_negative())
    }

    /// What is earned for ever.
    pub(crate) fn total(
        &self,
        best: Best,
        open: &[bool],
        earnings: &[Number],
        discount: &Number,
    ) -> Result<Optimum> {
        let (graph, mut picks) = (self.graph(), self.choices.firsts());
        let all = graph.choices_of(open);
        if !discount.is_zero() {
            return self.solve(Task {
                earnings,
                discount: discount.clone(),
                ..self.task(best, all, picks)
            });
        } else if self.has_costs(open, earnings) {
            return Err(Error::invalid(
                "negative rewards without an end may have no total; give a target, a horizon or a discount",
            ));
        }
        let owning = |choices: &[bool]| -> Vec<bool> {
            (0..open.len())
                .map(|state| self.choices.of(state).any(|choice| choices[choice]))
                .collect()
        };
        if best == Best::Min {
            // The earning ends where a strategy can idle for free.
            let idling = graph.end_components(both(&all, &zeros(earnings)))?.is_internal;
            let earning = both(open, &not(&owning(&idling)));
            let mut optimum = self.until(best, &earning, &not(&earning), earnings)?;
            graph.pick_any(&idling, &mut optimum.picks);
            return Ok(optimum);
        }
        let looping = graph.end_components(all.clone())?.is_internal;
        let paying = both(&looping, &not(&zeros(earnings)));
        let infinite = graph.may_reach(&owning(&paying), &all, &mut picks);
        graph.may_reach(&owning(&paying), &looping, &mut picks);
        graph.pick_any(&paying, &mut picks);
        let allowed = graph.choices_of(&both(open, &not(&infinite)));
        self.solve(Task {
            free: both(&allowed, &looping),
            infinite,
            earnings,
            ..self.task(best, allowed, picks)
        })
    }

    /// Any `plan` gets the strategy, which depends on the time.
    pub(crate) fn within(
        &self,
        best: Best,
        horizon: &Horizon,
        plan: Option<&mut Vec<Stretch>>,
    ) -> Result<Optimum> {
        match self.is_exact {
            true => horizon.solve::<Fraction>(self.choices, best, &self.host, plan),
            false => horizon.solve::<Wide>(self.choices, best, &self.host, plan),
        }
    }
}

fn zeros(earnings: &[Number]) -> Vec<bool> {
    earnings.iter().map(Number::is_zero).collect()
}
