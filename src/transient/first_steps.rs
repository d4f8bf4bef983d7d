//! The walks that arrive within the first steps, found without touching the rest of a large chain.

use super::limits::{
    BETWEEN_SIFTINGS, LEAST_FOLLOWED_IN_DOUBLES, LEAST_MOVE_IN_DOUBLES, MOST_DROPPED,
    NEGLIGIBLE_ON_RETRY,
};
use crate::chain::graph::distances;
use crate::chain::{Absorbing, Packed, Sparse};
use crate::error::Result;
use crate::number::{Number, Quantity, Scalar, Wide, relative_bound};
use crate::solve::FirstPassage;

/// The place of the target.
const ARRIVED: usize = 0;

/// What following the first steps finds.
pub(crate) struct FirstSteps<'a> {
    passage: &'a FirstPassage<'a>,
    /// P(T = t), and the roundings that each step adds to it.
    arrivals: Vec<Wide>,
    step_roundings: f64,
    /// The chance of not arriving in time, and the terms of that sum.
    late: Wide,
    late_terms: f64,
    /// The chance that was too small to follow.
    dropped: Wide,
}

impl<'a> FirstSteps<'a> {
    /// For so many times, from 0 on. A chance below `negligible` is not followed further.
    pub(crate) fn new(
        passage: &'a FirstPassage<'a>,
        times: usize,
        negligible: Wide,
    ) -> Result<Self> {
        let near = Surroundings::new(passage, times, negligible);
        let sources = near.moves.transposed();
        // A chance that is followed then stays a normal double until the next sifting.
        let least = near.moves.entries().map(|(.., &p)| p).fold(Wide::ONE, Wide::min);
        if negligible < Wide::from(LEAST_FOLLOWED_IN_DOUBLES)
            || least < Wide::from(LEAST_MOVE_IN_DOUBLES)
        {
            return near.follow(
                |wide| wide,
                |now, next, end| step_in_wide_floats(&sources, now, &mut next[..end]),
            );
        }
        let packed = Packed::new(&sources, |p| p.to_f64());
        near.follow(Wide::to_f64, |now, next, end| step_in_doubles(&packed, now, next, end))
    }

    /// P(T > `steps`), as accurate when tiny as when large. Where too much was dropped for that,
    /// the walk is followed again.
    pub(crate) fn survival(&self, steps: usize) -> Result<Quantity> {
        if !self.passage.walk.can_hit() {
            return Ok(Quantity::rounded(Wide::ONE, 0.0));
        }
        let mut found = self.known_survival(steps);
        for negligible in [NEGLIGIBLE_ON_RETRY, 0.0] {
            if found.is_none() {
                found =
                    Self::new(self.passage, steps + 1, negligible.into())?.known_survival(steps);
            }
        }
        Ok(found.expect("at last nothing is dropped"))
    }

    fn known_survival(&self, steps: usize) -> Option<Quantity> {
        let late = self.arrivals.get(steps + 1..)?.iter().fold(self.late, |sum, &own| sum + own);
        let roundings = self.arrivals.len() as f64 * (self.step_roundings + 1.0) + self.late_terms;
        let found = Quantity::within(late.min(Wide::ONE), self.dropped * 1.01);
        let bound = relative_bound(roundings) + self.passage.walk.start_bound();
        (self.dropped <= late * MOST_DROPPED).then(|| found.loosened(bound))
    }

    /// Σₜ P(T = t) · `worth[t]`, and the most that it is off by.
    pub(crate) fn mean_of(&self, worth: &[Wide]) -> (Wide, Wide) {
        let mut sum = Wide::ZERO;
        let mut error = self.dropped * worth.iter().copied().fold(Wide::ZERO, Wide::max);
        for (time, (&chance, &value)) in self.arrivals.iter().zip(worth).enumerate() {
            sum += chance * value;
            let roundings = time as f64 * self.step_roundings + 4.0;
            let bound = relative_bound(roundings) + self.passage.walk.start_bound();
            error += chance * value * bound + (chance * value).min(sum * f64::EPSILON);
        }
        (sum, error * 1.01)
    }
}

fn step_in_wide_floats(sources: &Sparse<Wide>, now: &[Wide], next: &mut [Wide]) {
    for (to, next) in next.iter_mut().enumerate() {
        *next = sources.row(to).map(|(from, &p)| now[from] * p).sum();
    }
}

/// It need only fill the places before the `end`.
fn step_in_doubles(sources: &Packed, now: &[f64], next: &mut [f64], end: usize) {
    sources.in_pieces([next], |rows, [next]| {
        if rows.start < end {
            sources.multiply(&rows, now, next);
        }
    });
}

/// The states within so many steps of a start. The whole target is one of them, and the others are
/// numbered as a breadth-first search finds them.
struct Surroundings<'a> {
    passage: &'a FirstPassage<'a>,
    moves: Sparse<Wide>,
    starts: Vec<(usize, Wide)>,
    times: usize,
    negligible: Wide,
}

/// That numbering, with each state's distance from the starts.
struct Frontier {
    places: Vec<u32>,
    found: Vec<(usize, usize)>,
}

impl Frontier {
    fn place(&mut self, walk: &Absorbing, state: usize, distance: usize) -> usize {
        if self.places[state] == 0 && !walk.is_target(state) {
            self.places[state] = self.found.len() as u32;
            self.found.push((state, distance));
        }
        self.places[state] as usize
    }
}

impl<'a> Surroundings<'a> {
    fn new(passage: &'a FirstPassage<'a>, times: usize, negligible: Wide) -> Self {
        let walk = &passage.walk;
        let mut frontier =
            Frontier { places: vec![0; walk.chain.state_count()], found: vec![(0, times)] };
        let starts =
            walk.start_chances().map(|(state, p)| (frontier.place(walk, state, 0), p)).collect();
        let mut moves = Sparse::default();
        while let Some(&(state, distance)) = frontier.found.get(moves.row_count()) {
            if distance < times && walk.class(state).can_hit {
                for (to, p) in walk.chain.probabilities(state) {
                    moves.push(frontier.place(walk, to, distance + 1), p);
                }
            } else if moves.row_count() != ARRIVED {
                moves.push(moves.row_count(), Wide::ONE); // until it is sifted out
            }
            moves.end_row();
        }
        Self { passage, moves, starts, times, negligible }
    }

    /// For each place, the end of those that a step from it or from an earlier one can lead to.
    fn horizons(&self) -> Vec<usize> {
        let mut end = 1;
        let mut horizons = Vec::with_capacity(self.moves.row_count());
        for place in 0..self.moves.row_count() {
            end = self.moves.columns(place).iter().fold(end, |end, &to| end.max(to as usize + 1));
            horizons.push(end);
        }
        horizons
    }

    /// Steps in the kind of number that `narrow` gives. Now and then it sifts out the walks that can
    /// no longer arrive in time, and those that are negligible.
    fn follow<T: Scalar + Copy + PartialOrd + Into<Wide>>(
        &self,
        narrow: impl Fn(Wide) -> T,
        step: impl Fn(&[T], &mut [T], usize),
    ) -> Result<FirstSteps<'a>> {
        let sources = self.moves.reversed();
        let steps_left = distances(&sources, [ARRIVED]);
        let horizons = self.horizons();
        let mut now = vec![T::zero(); self.moves.row_count()];
        let mut next = now.clone();
        let mut too_small = Wide::ZERO;
        // All places from `filled` on have always been empty, and those from `end` on are now.
        let mut filled = 1;
        let mut end = 1;
        for &(place, chance) in &self.starts {
            match chance < self.negligible {
                true => too_small += chance,
                false => now[place].increase(&narrow(chance)),
            }
            filled = filled.max(place + 1);
        }
        let negligible = narrow(self.negligible);
        let mut arrivals = vec![Wide::ZERO; self.times];
        let mut late = T::zero();
        let mut late_terms = 0.0;
        let mut dropped = T::zero();
        for (time, arrival) in arrivals.iter_mut().enumerate() {
            *arrival = now[ARRIVED].into();
            let left = self.times - time;
            if time % BETWEEN_SIFTINGS == 0 || left == 1 {
                self.passage.host().check_cancelled()?;
                end = 0;
                for (place, chance) in now[..filled].iter_mut().enumerate().skip(1) {
                    if steps_left[place] as usize >= left {
                        late_terms += f64::from(!chance.is_zero());
                        late.increase(&std::mem::replace(chance, T::zero()));
                    } else if *chance <= negligible {
                        dropped.increase(&std::mem::replace(chance, T::zero()));
                    } else {
                        end = place + 1;
                    }
                }
                if end == 0 {
                    break;
                }
            }
            end = horizons[end - 1];
            filled = filled.max(end);
            step(&now, &mut next, filled);
            std::mem::swap(&mut now, &mut next);
        }
        let widest_rows = self.passage.walk.chain.weights.widest_row() + sources.widest_row();
        Ok(FirstSteps {
            passage: self.passage,
            arrivals,
            step_roundings: 2.0 * Number::ROUNDINGS + widest_rows as f64,
            late: late.into(),
            late_terms,
            dropped: too_small + dropped.into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Question;
    use crate::maze::{Corridor, Guest, Route, Rule};
    use crate::query::WithinAndBeyond;

    #[test]
    fn doubles_that_drop_the_negligible_agree_with_wide_floats_that_drop_nothing() {
        let worth: Vec<_> = (1..700).map(|time| Wide::from(1.0 / f64::from(time))).collect();
        let corridors = [
            (3, "left", Rule::Rct2),
            (90, "both,none", Rule::Uniform),
            (150, "left", Rule::Rct2),
            (200, "right", Rule::Rct2),
        ]
        .map(|(n, inlets, rule)| {
            Corridor::with_inlets(n, inlets.parse().unwrap()).unwrap().chain(rule)
        });
        // This one is stepped in several pieces.
        let row = |first, last| format!("{first}{}{last}\n", ".".repeat(58));
        let field = [row('S', '.'), row('.', '.').repeat(58), row('.', 'E')].concat();
        let field = Guest::new(&field.parse().unwrap(), Rule::OpenRct2, &Route::new()).unwrap();
        for chain in corridors.into_iter().chain([field.into_chain()]) {
            let problem = Question::new(&chain).pose(&[]).unwrap();
            let [quick, plain] =
                [1e-30, 0.0].map(|least: f64| problem.first_steps(699, least.into()).unwrap());
            let [(sum, error), (plain_sum, plain_error)] =
                [&quick, &plain].map(|own| own.mean_of(&worth));
            assert!((sum - plain_sum).abs() <= error + plain_error && !plain_sum.is_zero());
            // The first is known from those steps, and the second is followed anew.
            for steps in [300, 750] {
                let [_, truth] = problem.ask(&WithinAndBeyond(steps.into())).unwrap();
                let found = quick.survival(steps).unwrap();
                assert!((found.to_f64() / truth.to_f64() - 1.0).abs() < 1e-9);
            }
        }
    }
}
