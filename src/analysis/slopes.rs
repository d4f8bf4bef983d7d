//! How a figure changes when a transition is raised at the cost of its row's diagonal.
//!
//! With h the figure from each state, raising i → j changes it by Nᵢ(hⱼ − hᵢ). In a well, that
//! difference is far below the rounding of h. So it is found again from an *anchor* a in the well:
//! hⱼ − hₐ = uⱼ − qⱼhₐ, where u is the figure until the walk comes to a or ends, and q its chance of
//! ending first. Both are found without subtraction, and both are small in the well.

use std::collections::HashMap;

use super::earnings::Earnings;
use super::factored::Factored;
use crate::chain::{Absorbing, Reward};
use crate::error::{Error, Result};
use crate::number::{Ball, Number, Wide, compounded, relative_bound};
use crate::solve::{Method, Side, Solution, Solvable, System};

/// A doubt about an elasticity that is worth another factorisation, even of a large chain.
const SERIOUS: f64 = 1e-7;
/// The transitions that may be factored again for such doubts, and the anchors that are always allowed.
const MOST_WORK: usize = 2_000_000;
const LEAST_ANCHORS: usize = 4;

/// A figure of a walk, which must be finite.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Measure<'a> {
    /// The expected steps or time.
    Time,
    /// This reward until the target.
    Reward(&'a Reward),
    /// The chance of reaching the target.
    Arrival,
    /// The chance of the ending with this index.
    Ending(u32),
    /// The steps of those walks that arrive.
    StepsOfArrivals,
}

impl Measure<'_> {
    pub(super) fn check(self, walk: &Absorbing) -> Result<()> {
        let fault = match self {
            Self::Time | Self::Reward(_) if walk.can_miss() => "the walk can miss the target",
            Self::StepsOfArrivals if !walk.can_hit() => "the walk cannot reach the target",
            Self::Ending(index) if index as usize >= walk.endings.len() => {
                "there is no such ending"
            }
            _ => return Ok(()),
        };
        Err(Error::invalid(format!("{fault}, so that figure has no slopes")))
    }
}

/// A transition that a walk can take, to another state.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub(super) from: usize,
    pub(super) to: usize,
}

/// A figure, and a number for each move.
pub(super) struct Slopes<T> {
    pub(super) total: Ball<T>,
    pub(super) each: Vec<Ball<T>>,
}

impl<T: Solvable> Slopes<T> {
    fn minus(self, other: &Self) -> Self {
        let each = self.each.iter().zip(&other.each).map(|(own, other)| own.minus(other));
        Self { total: self.total.minus(&other.total), each: each.collect() }
    }
}

/// What all figures of one walk share.
pub(super) struct Differentiator<'a, T> {
    factored: &'a Factored<'a, T>,
    /// By source, and then by target.
    pub(super) moves: Vec<Move>,
    /// Each move's probability or rate.
    pub(super) entries: Vec<Ball<T>>,
    /// The visits to each place of the system, and the steps or the time that they take.
    visits: Solution<T>,
    stays: Solution<T>,
    /// The transitions that may be factored again for the digits of a move that hardly matters.
    patience: usize,
}

impl<'a, T: Solvable> Differentiator<'a, T> {
    pub(super) fn new(factored: &'a Factored<'a, T>, patience: usize) -> Result<Self> {
        let (walk, chain) = (factored.walk, factored.walk.chain);
        let (mut moves, mut entries, bound) = (Vec::new(), Vec::new(), chain.row_bound());
        for from in 0..chain.state_count() {
            if walk.class(from).is_reachable && walk.class(from).ending.is_none() {
                let total = if chain.has_rates { T::one() } else { chain.total(from) };
                for (to, weight) in chain.departures(from) {
                    moves.push(Move { from, to });
                    entries.push(Ball::new(T::from_number(weight).over(&total), bound));
                }
            }
        }
        let visits = factored.visits()?;
        Ok(Self {
            factored,
            moves,
            entries,
            stays: factored.timed(visits.clone()),
            visits,
            patience,
        })
    }

    /// The figure, and its derivative by each move's entry.
    pub(super) fn slopes(&self, measure: Measure) -> Result<Slopes<T>> {
        let Factored { walk, .. } = self.factored;
        let gaps = match measure {
            Measure::Time => {
                let (values, bound) = (self.factored.lengths(), self.factored.length_bound());
                self.gaps(Solution { values, bound }, &|_| false)?
            }
            Measure::Reward(reward) => self.of_reward(reward)?,
            Measure::Arrival => self.of_chance(&|state| walk.is_target(state))?,
            Measure::Ending(ending) => {
                self.of_chance(&|state| walk.class(state).ending == Some(ending))?
            }
            Measure::StepsOfArrivals => return self.of_arrivals(),
        };
        Ok(self.times_stays(gaps))
    }

    fn times_stays(&self, mut gaps: Slopes<T>) -> Slopes<T> {
        for (gap, own) in gaps.each.iter_mut().zip(&self.moves) {
            *gap = gap
                .times(&at(self.factored.system, &self.stays, own.from).expect("it is transient"));
        }
        gaps
    }

    fn of_reward(&self, reward: &Reward) -> Result<Slopes<T>> {
        let walk = self.factored.walk;
        let part = |earnings: Earnings<T>| self.gaps(self.factored.incomes(&earnings), &|_| false);
        let (gains, losses) =
            Earnings::of(walk.chain, reward, |state| walk.class(state).ending.is_some())?;
        let mut gaps = losses.map(part).transpose()?.iter().fold(part(gains)?, Slopes::minus);
        let mut paid = HashMap::new();
        for (from, to, value) in &reward.per_transition {
            let value = Ball::new(T::from_number(value), relative_bound(Number::ROUNDINGS));
            paid.entry((*from, *to)).and_modify(|sum| *sum = value.plus(sum)).or_insert(value);
        }
        // A step that moves on no longer earns what staying did. A jump takes no other's place.
        for (gap, &Move { from, to }) in gaps.each.iter_mut().zip(&self.moves) {
            let lost = paid.get(&(from, from)).filter(|_| !walk.chain.has_rates).map(Ball::negated);
            *gap =
                paid.get(&(from, to)).into_iter().chain(&lost).fold(gap.clone(), |a, b| a.plus(b));
        }
        Ok(gaps)
    }

    fn last_steps(&self, is_won: &(dyn Fn(usize) -> bool + Sync)) -> Solution<T> {
        let system = self.factored.system;
        Solution { values: system.chances_into(is_won), bound: system.entry_bound() }
    }

    /// Differences of chances near 1 cancel. So above 1/2 it takes those of losing, and negates them.
    fn of_chance(&self, is_won: &(dyn Fn(usize) -> bool + Sync)) -> Result<Slopes<T>> {
        let last = self.last_steps(is_won);
        if T::dot(&self.visits.values, &last.values).to_wide() <= 0.5.into() {
            return self.gaps(last, is_won);
        }
        let is_lost = |state| !is_won(state);
        let Slopes { total, each } = self.gaps(self.last_steps(&is_lost), &is_lost)?;
        let total = Ball::exactly(T::one()).minus(&total);
        Ok(Slopes { total, each: each.iter().map(Ball::negated).collect() })
    }

    /// The quotient of c N D h by c h, for the chances of arriving h and the lengths D. N and h change.
    fn of_arrivals(&self) -> Result<Slopes<T>> {
        let is_won = |state| self.factored.walk.is_target(state);
        let (last, chance) = (self.last_steps(&is_won), self.of_chance(&is_won)?);
        let arriving = self.factored.timed(self.factored.solve(last.values, last.bound)?);
        let steps = self.times_stays(self.gaps(arriving, &|_| false)?);
        let twice = self.factored.solver.solve(Side::Forward, self.stays.values.clone())?;
        let twice = self.factored.timed(twice.loosened(self.stays.bound));
        let over = chance.total.reciprocal().expect("some walks arrive");
        let total = steps.total.times(&over);
        let slope = |((own, steps), gap): ((&Move, &Ball<T>), &Ball<T>)| {
            let [once, twice] = [&self.stays, &twice]
                .map(|visits| at(self.factored.system, visits, own.from).expect("it is transient"));
            steps.plus(&gap.times(&twice.minus(&total.times(&once)))).times(&over)
        };
        let each = self.moves.iter().zip(&steps.each).zip(&chance.each).map(slope).collect();
        Ok(Slopes { total, each })
    }

    /// For h = N `b`, which is 1 in the endings that are won: c h, and hⱼ − hᵢ for each move.
    fn gaps(&self, b: Solution<T>, is_won: &(dyn Fn(usize) -> bool + Sync)) -> Result<Slopes<T>> {
        let Factored { walk, system, .. } = self.factored;
        let h = self.factored.solve(b.values.clone(), b.bound)?;
        let ended = |state| Ball::exactly(if is_won(state) { T::one() } else { T::zero() });
        let value = |state| at(system, &h, state).unwrap_or_else(|| ended(state));
        let share = |(state, chance)| Ball::new(chance, walk.start_bound()).times(&value(state));
        let total = walk.start_chances().map(share).reduce(|a, b| a.plus(&b)).expect("a start");
        let each = self.moves.iter().map(|own| value(own.to).minus(&value(own.from))).collect();
        let (mut gaps, mut anchors) = (Slopes { total, each }, Vec::new());

        while let Some(anchor) = self.next_anchor(&gaps, h.bound, &anchors) {
            anchors.push(anchor);
            let others = system.without(anchor);
            let solver = T::solver(&others, Method::Elimination, 6)?;
            let incomes = system.states.iter().map(|&state| state as usize).zip(b.values.clone());
            let u = solver.solve(Side::Backward, others.gather(incomes))?.loosened(b.bound);
            let q = solver.solve(Side::Backward, others.chances_into(|state| state != anchor))?;
            let (q, own) = (q.loosened(others.entry_bound()), value(anchor));
            let above = |state| match at(&others, &u, state).zip(at(&others, &q, state)) {
                Some((u, q)) => u.minus(&q.times(&own)),
                None if state == anchor => Ball::exactly(T::zero()),
                None => ended(state).minus(&own),
            };
            for (gap, own) in gaps.each.iter_mut().zip(&self.moves) {
                let again = above(own.to).minus(&above(own.from));
                if again.radius < gap.radius {
                    *gap = again;
                }
            }
        }
        Ok(gaps)
    }

    /// An end of the move whose elasticity is most in doubt, if that is worth the work.
    fn next_anchor(&self, gaps: &Slopes<T>, bound: f64, anchors: &[usize]) -> Option<usize> {
        let Factored { walk, system, .. } = self.factored;
        let fine = compounded(1e-11, 100.0 * bound);
        let is_free = |state: &usize| system.place(*state).is_some() && !anchors.contains(state);
        let doubt = |((own, entry), gap): ((&Move, &Ball<T>), &Ball<T>)| {
            (gap.error() > gap.size() * fine).then_some(())?;
            let taken = at(system, &self.stays, own.from)?.size() * entry.size();
            Some((taken * gap.radius, [own.from, own.to].into_iter().find(is_free)?))
        };
        let doubts = self.moves.iter().zip(&self.entries).zip(&gaps.each).filter_map(doubt);
        let (doubt, anchor) = doubts.reduce(|a, b| if b.0 > a.0 { b } else { a })?;
        let work = (anchors.len() + 1) * (system.transitions + walk.chain.state_count());
        let is_serious = doubt > gaps.total.size() * Wide::from(SERIOUS.max(10.0 * fine));
        let is_allowed = anchors.len() < LEAST_ANCHORS || work <= MOST_WORK;
        ((is_serious && is_allowed) || work <= self.patience).then_some(anchor)
    }
}

/// A state's entry in a solution, if it is in the system.
fn at<T: Solvable>(system: &System, solution: &Solution<T>, state: usize) -> Option<Ball<T>> {
    Some(Ball::new(solution.values[system.place(state)?].clone(), solution.bound))
}
