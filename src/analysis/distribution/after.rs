//! Where a walk is after a given number of steps, on any chain.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::UBig;
use rayon::prelude::*;

use super::arrival::Arrival;
use super::range::Range;
use super::stepper::Stepper;
use super::tail::{Mode, Tail};
use super::{MOST_WORK, cannot_vouch, exact, whole_steps};
use crate::analysis::walk::{Walk, start_chances, stopping_states};
use crate::analysis::{Figures, LongRun, Question};
use crate::chain::graph::{UNREACHED, distances};
use crate::chain::{Chain, Names, Sparse};
use crate::error::Result;
use crate::number::{Fraction, Long, Number, Quantity, Real, UNIT_ROUNDOFF, Wide};
use crate::solve::{Side, Solution, Solvable, System};

/// The most single steps, which keeps their rounding near 1e-8.
const MOST_STEPS: f64 = 5e6;

/// The part of a chain that a walk can reach, with the states where it stops made absorbing.
pub(super) struct Reachable {
    /// Its starts are the walk's.
    chain: Chain,
    /// The original number of each state.
    pub(super) states: Vec<usize>,
}

impl Reachable {
    pub(super) fn new(question: &Question) -> Result<Self> {
        let (whole, starts, stops) =
            (question.chain, question.starts()?, stopping_states(question)?);
        let row = |state: usize| {
            let is_resting = stops[state] || whole.weights.columns(state).is_empty();
            let onward = whole.weights.row(state).filter(move |_| !is_resting);
            onward
                .map(|(to, weight)| (to, weight.clone()))
                .chain(is_resting.then_some((state, Number::ONE)))
        };
        let edges = || {
            (0..whole.state_count()).flat_map(|from| row(from).map(move |(to, _)| (from, to, ())))
        };
        let distance = distances(
            &Sparse::from_entries(whole.state_count(), (), edges),
            starts.iter().map(|(state, _)| *state),
        );
        let states: Vec<usize> =
            (0..whole.state_count()).filter(|&state| distance[state] != UNREACHED).collect();
        let place = |state: usize| states.partition_point(|&other| other < state);
        let mut weights = Sparse::default();
        for &state in &states {
            row(state).for_each(|(to, weight)| weights.push(place(to), weight));
            weights.end_row();
        }
        let mut chain = Chain::new(weights, Names::Numbered { first: 0 });
        chain.initial = starts.into_iter().map(|(state, weight)| (place(state), weight)).collect();
        Ok(Self { chain, states })
    }

    fn moves_and_start<T: Real>(&self) -> (Sparse<T>, Vec<T>) {
        let mut moves = Sparse::default();
        for state in 0..self.states.len() {
            self.chain.probabilities(state).for_each(|(to, p)| moves.push(to, p));
            moves.end_row();
        }
        let mut start = vec![T::zero(); self.states.len()];
        start_chances(&self.chain.initial).for_each(|(state, chance)| start[state] = chance);
        (moves, start)
    }

    /// Numerators and their denominator.
    pub(super) fn exactly(&self, time: &UBig, most_work: f64) -> Result<(Vec<UBig>, UBig)> {
        let count = self.states.len();
        Fraction::admit(&System::new(&self.chain, (0..count as u32).collect(), vec![count]))?;
        let (moves, start) = self.moves_and_start();
        exact::after(&moves, &start, time, most_work)
    }

    fn stepper(&self) -> Stepper {
        let ((moves, start), starts) = (self.moves_and_start(), self.chain.initial.len() as f64);
        Stepper::new(
            &self.chain,
            &moves,
            Side::Transposed,
            start,
            2.0 * (Number::ROUNDINGS + starts),
        )
    }

    fn floating(&self, time: &UBig) -> Result<Vec<Quantity>> {
        let mut stepper = self.stepper();
        let steps = Wide::from(time).to_f64();
        let stepping = if steps <= MOST_STEPS { steps * stepper.cost() } else { f64::INFINITY };
        let bits = time.bit_len() as f64;
        let squaring =
            (self.states.len() as f64).powi(3) * bits * (30.0 + (bits / 64.0).powi(2) / 2.0);
        if squaring <= MOST_WORK && (squaring <= stepping || squaring <= 1e8) {
            return Ok(self.by_squaring(time));
        }
        if stepping <= MOST_WORK {
            (0..steps as usize).for_each(|_| stepper.step());
            let bound = stepper.bound(stepper.steps, 0);
            return Ok(stepper
                .vector
                .into_iter()
                .map(|chance| Quantity::rounded(chance, bound))
                .collect());
        }
        let long_run = LongRun::new(&self.chain)?;
        let ranges = match long_run.classes() {
            classes if classes.iter().all(|class| class.states.len() == 1) => {
                self.while_leaving(time)?
            }
            [only] => {
                let mut shape = Solution {
                    values: vec![Wide::ZERO; self.states.len()],
                    bound: only.distribution.error_bound(),
                };
                for (&state, share) in only.states.iter().zip(only.distribution.iter()) {
                    shape.values[state] = share.to_wide().unwrap_or(Wide::ZERO);
                }
                let mode = Mode::new(shape, Range::ZERO, &stepper);
                let tail = settle(&mut stepper, &mode, |_| ()).ok_or_else(cannot_vouch)?;
                in_mode(&mode, &tail, tail.after(&(time - stepper.steps)))
            }
            _ => return Err(cannot_vouch()),
        };
        Ok(ranges.into_iter().map(Range::to_quantity).collect())
    }

    /// With so many bits that even an error that doubles with each squaring stays below a rounding.
    fn by_squaring(&self, time: &UBig) -> Vec<Quantity> {
        let (size, (moves, start)) = (self.states.len(), self.moves_and_start::<Fraction>());
        let bits = time.bit_len() + 80;
        let long =
            |p: &Fraction| Long::from_ratio(&p.numerator().unsigned_abs(), p.denominator(), bits);
        let mut power = vec![vec![Long::default(); size]; size];
        moves.entries().for_each(|(from, to, p)| power[from][to] = long(p));
        let times = |vector: &[Long], matrix: &[Vec<Long>]| -> Vec<Long> {
            let entry = |to: usize| {
                Long::sum(vector.iter().zip(matrix).map(|(x, row)| x.times(&row[to])), bits)
            };
            (0..size).map(entry).collect()
        };
        let mut chances: Vec<Long> = start.iter().map(long).collect();
        for bit in 0..time.bit_len() {
            if bit > 0 {
                power = power.par_iter().map(|row| times(row, &power)).collect();
            }
            if time.bit(bit) {
                chances = times(&chances, &power);
            }
        }
        let quantity = |chance: &Long| match chance.has_vanished() {
            true => Quantity::rounded(Wide::ZERO, 1.0),
            false => Quantity::rounded(chance.to_wide(), 2.0 * UNIT_ROUNDOFF),
        };
        chances.iter().map(quantity).collect()
    }

    /// For a chain whose closed classes are single states: the transient states follow the
    /// slowest mode, and an absorbing one holds all that has flowed into it.
    fn while_leaving(&self, time: &UBig) -> Result<Vec<Range>> {
        let arrival = Arrival::new(Walk::new(&Question::new(&self.chain))?, |_| true)?;
        let mut stepper = arrival.stepper(Side::Transposed);
        let mode = arrival.mode(Side::Transposed, &stepper)?.ok_or_else(cannot_vouch)?;
        let mut visits = vec![Wide::ZERO; stepper.vector.len()];
        let count = |vector: &[Wide]| {
            visits.iter_mut().zip(vector).for_each(|(sum, &chance)| *sum += chance)
        };
        let tail = settle(&mut stepper, &mode, count).ok_or_else(cannot_vouch)?;
        let later = time - stepper.steps;
        let bound = stepper.bound(stepper.steps, stepper.steps);

        let mut ranges = vec![tail.outside; self.states.len()];
        start_chances(&self.chain.initial).for_each(|(state, chance)| {
            ranges[state] = ranges[state] + Range::around(chance, bound)
        });
        let now = in_mode(&mode, &tail, tail.after(&later));
        for (place, later_visits) in
            in_mode(&mode, &tail, tail.total(&later)).into_iter().enumerate()
        {
            let state = arrival.system.states[place] as usize;
            let visits = Range::around(visits[place], bound) + later_visits;
            for (to, p) in arrival.system.steps_out(place) {
                ranges[to] = ranges[to] + visits * Range::around(p, bound);
            }
            ranges[state] = now[place];
        }
        Ok(ranges)
    }
}

/// Steps until the vector fits the mode, showing `visit` each vector before that.
fn settle(stepper: &mut Stepper, mode: &Mode, mut visit: impl FnMut(&[Wide])) -> Option<Tail> {
    const BETWEEN_LOOKS: usize = 100;
    let smallest =
        mode.shape.values.iter().copied().filter(|value| !value.is_zero()).reduce(Wide::min)?;
    let negligible = smallest / mode.shape.values.iter().copied().sum() * 1e-30;
    (0..(MOST_WORK / stepper.cost()).min(MOST_STEPS) as usize / BETWEEN_LOOKS).find_map(|_| {
        for _ in 0..BETWEEN_LOOKS {
            visit(&stepper.vector);
            stepper.step();
        }
        mode.fit(stepper, negligible)
    })
}

/// Each state's part of the mode, given the multiple for each phase.
fn in_mode(mode: &Mode, tail: &Tail, multiples: Vec<Range>) -> Vec<Range> {
    let entry = |(&shape, &phase): (&Wide, &u32)| {
        multiples[phase as usize] * Range::around(shape, mode.shape.bound) + tail.outside
    };
    mode.shape.values.iter().zip(&mode.phases).map(entry).collect()
}

pub(in crate::analysis) fn after(question: &Question, steps: &Number) -> Result<Figures> {
    let (time, reachable) = (whole_steps(steps)?, Reachable::new(question)?);
    let (zero, chances) = if question.is_exact {
        let (numerators, denominator) = reachable.exactly(&time, exact::MOST_WORK)?;
        let chance =
            |top: UBig| Quantity::exact(Fraction::from_parts(top.into(), denominator.clone()));
        (chance(UBig::ZERO), numerators.into_iter().map(chance).collect())
    } else {
        (Quantity::rounded(Wide::ZERO, 0.0), reachable.floating(&time)?)
    };
    let mut figures = vec![zero; question.chain.state_count()];
    reachable.states.into_iter().zip(chances).for_each(|(state, chance)| figures[state] = chance);
    Ok(Figures(figures))
}
