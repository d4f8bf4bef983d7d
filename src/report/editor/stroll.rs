//! Guests to watch. For each that gets out or is trapped, a new one comes in.
//!
//! Those who are out first are the quick ones, so their mean is too low. Each guest's walk is
//! therefore played to its end as the guest comes in, and counted then. What is watched is a replay.
//! The simulator's walkers cannot give one, since they share a stream of random numbers.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use super::plan::Draft;
use crate::chain::Sparse;
use crate::chain::graph::UNREACHED;
use crate::error::Result;
use crate::maze::Guest;
use crate::number::Quantity;
use crate::report::page::Style;
use crate::report::run::Run;
use crate::simulate::uniform;

const GUESTS: usize = 24;
const MOST_STEPS: u64 = 100_000;
/// A request plays a walk ahead by at least so many steps, and by so many times those that it shows.
const LEAST_AHEAD: u64 = 100_000;
const LEAD: u64 = 50;

#[derive(Debug, Deserialize)]
pub(super) struct Stroll {
    #[serde(flatten)]
    draft: Draft,
    /// As the last reply left it.
    crowd: Option<Crowd>,
    steps: u64,
    /// For a new crowd.
    seed: u32,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(super) struct Crowd {
    guests: Vec<Walker>,
    /// The latest of those who will never come out.
    lost: Vec<Walker>,
    next_number: u32,
    entered: u64,
    out: u64,
    trapped: u64,
    /// Of the walks that end at the exit: their count, their steps, and the squares of those.
    sums: [f64; 3],
    /// It is renewed only while the end of every walk is known, or it would lack the longest.
    estimate: Option<Estimate>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
struct Estimate {
    walks: f64,
    mean: f64,
    /// Two standard errors.
    doubt: f64,
    said: String,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
struct Walker {
    /// It decides the whole walk.
    number: u32,
    cell: Option<usize>,
    seen: Point,
    ahead: Point,
}

/// A point of a walk.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
struct Point {
    state: usize,
    steps: u64,
}

/// The chain, as a walk needs it.
struct Paths {
    chances: Sparse<f64>,
    starts: Vec<usize>,
    /// The fewest steps from each state to an exit.
    left: Vec<u32>,
}

impl Stroll {
    pub(super) fn find(&self, run: &Run) -> Result<Crowd> {
        let guest = self.draft.guest(run)?;
        let paths = Paths::new(&guest);
        let steps = self.steps.min(MOST_STEPS);
        let mut crowd = self.crowd.clone().unwrap_or_else(|| Crowd::new(&paths, self.seed));
        let guests = std::mem::take(&mut crowd.guests).into_iter();
        crowd.guests = guests.map(|walker| crowd.watch(walker, steps, &paths)).collect();
        crowd.lost.drain(..crowd.lost.len().saturating_sub(GUESTS));
        for Walker { number, seen, .. } in &mut crowd.lost {
            // They only need to be seen to move.
            paths.walk(*number, seen, steps.min(9), |_| false);
        }
        for walker in crowd.guests.iter_mut().chain(&mut crowd.lost) {
            walker.cell = guest.cell(walker.seen.state);
        }
        if crowd.guests.iter().all(|walker| paths.is_over(walker.ahead.state)) {
            crowd.estimate = Estimate::new(crowd.sums);
        }
        Ok(crowd)
    }
}

impl Crowd {
    fn new(paths: &Paths, seed: u32) -> Self {
        let mut crowd = Self { next_number: seed, ..Self::default() };
        let guests = (0..GUESTS).map(|_| crowd.admit(paths)).collect();
        match paths.starts.iter().all(|&state| paths.left[state] == UNREACHED) {
            true => Self { lost: guests, trapped: crowd.entered, ..crowd },
            false => Self { guests, ..crowd },
        }
    }

    fn admit(&mut self, paths: &Paths) -> Walker {
        let number = self.next_number;
        (self.next_number, self.entered) = (number.wrapping_add(1), self.entered + 1);
        let state = paths.starts[(draw(number, 0) * paths.starts.len() as f64) as usize];
        let start = Point { state, steps: 0 };
        Walker { number, cell: None, seen: start, ahead: self.play(number, start, 0, paths) }
    }

    /// Plays a walk on, well ahead of the `steps` to be watched, and counts it if it comes to the exit.
    fn play(&mut self, number: u32, mut ahead: Point, steps: u64, paths: &Paths) -> Point {
        paths.walk(number, &mut ahead, LEAST_AHEAD.max(LEAD * steps), |state| paths.is_over(state));
        if paths.left[ahead.state] == 0 {
            self.sums.iter_mut().zip(0..).for_each(|(sum, power)| {
                *sum += (ahead.steps as f64).powi(power);
            });
        }
        ahead
    }

    /// The guest who has this one's place after so many `steps`.
    fn watch(&mut self, mut walker: Walker, mut steps: u64, paths: &Paths) -> Walker {
        while steps > 0 {
            if !paths.is_over(walker.ahead.state) {
                walker.ahead = self.play(walker.number, walker.ahead, steps, paths);
            }
            let to_go = walker.ahead.steps - walker.seen.steps;
            if to_go > steps || !paths.is_over(walker.ahead.state) {
                paths.walk(walker.number, &mut walker.seen, steps, |_| false);
                break;
            }
            if paths.left[walker.ahead.state] == 0 {
                self.out += 1;
            } else {
                self.trapped += 1;
                self.lost.push(Walker { seen: walker.ahead, ..walker });
            }
            (walker, steps) = (self.admit(paths), steps - to_go.max(1));
        }
        walker
    }
}

impl Estimate {
    fn new([walks, steps, squares]: [f64; 3]) -> Option<Self> {
        if walks < 2.0 {
            return None;
        }
        let mean = steps / walks;
        let doubt = 2.0 * ((squares - steps * mean).max(0.0) / (walks - 1.0) / walks).sqrt();
        let [figure, error] = [mean, doubt].map(|own| Quantity::rounded(own.into(), 0.0));
        let said = Style::USUAL.about(&figure, (doubt > 0.0).then_some(&error));
        Some(Self { walks, mean, doubt, said })
    }
}

impl Paths {
    fn new(guest: &Guest) -> Self {
        let chain = guest.chain();
        Self {
            chances: chain.weights.map(|chance| chance.to_f64()),
            starts: chain.initial.iter().map(|&(state, _)| state).collect(),
            left: guest.steps_left(),
        }
    }

    /// Whether a guest here is out, or trapped.
    fn is_over(&self, state: usize) -> bool {
        matches!(self.left[state], 0 | UNREACHED)
    }

    fn walk(&self, number: u32, at: &mut Point, steps: u64, stops: impl Fn(usize) -> bool) {
        let end = at.steps + steps;
        while at.steps < end && !stops(at.state) {
            at.steps += 1;
            let mut rest = draw(number, at.steps);
            for (state, chance) in self.chances.row(at.state) {
                (at.state, rest) = (state, rest - chance);
                if rest < 0.0 {
                    break;
                }
            }
        }
    }
}

/// From 0 to 1, and the same in a replay. Each guest has a stretch of SplitMix's sequence, which
/// can be entered at any place by a multiple of its increment.
fn draw(number: u32, step: u64) -> f64 {
    const INCREMENT: u64 = 0x9e37_79b9_7f4a_7c15;
    let place = (u64::from(number) << 32).wrapping_add(step);
    uniform(SplitMix64::seed_from_u64(place.wrapping_mul(INCREMENT)).next_u64())
}
