//! Direct simulation: whole walks from the start to the target.

use std::sync::atomic::{AtomicU64, Ordering};

use dashu_int::UBig;
use rayon::prelude::*;

use super::alias::Alias;
use super::limits::{LARGEST_PIECE, MOST_STEPS, SMALLEST_PIECE};
use super::quarters::Quarters;
use super::{Course, Random, Sample, stream};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::number::Wide;

/// The mean of so many walks.
pub(crate) fn direct(course: &Course, walks: u64, seed: u64, host: &Host) -> Result<Sample> {
    let tally = Walkers::fastest(course).run(course, walks, seed, &Tally::default(), host)?;
    Ok(tally.sample(course, walks))
}

/// The same walks' steps or times, ascending.
pub(crate) fn lengths(course: &Course, walks: u64, seed: u64, host: &Host) -> Result<Vec<Wide>> {
    let empty = Tally { lengths: Some(Vec::new()), ..Tally::default() };
    let tally = Walkers::fastest(course).run(course, walks, seed, &empty, host)?;
    let mut lengths = tally.lengths.unwrap_or_default();
    lengths.par_sort_unstable_by(|a, b| a.partial_cmp(b).expect("a wide float is a number"));
    Ok(lengths)
}

/// What is kept of finished walks.
#[derive(Clone, Default)]
struct Tally {
    /// Their steps, and the squares of those. Integers add up to the same in any order.
    steps: u64,
    squares: u128,
    /// With rates, each piece's sum of times and of their squares. Floats must be added in order.
    times: Vec<[Wide; 2]>,
    /// Each walk's time or else its steps, if they are wanted.
    lengths: Option<Vec<Wide>>,
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, steps: u64, time: Option<Wide>) {
        self.steps += steps;
        self.squares += u128::from(steps).pow(2);
        if let Some(time) = time {
            let [sum, squares] = self.times.pop().unwrap_or([Wide::ZERO; 2]);
            self.times.push([sum + time, squares + time * time]);
        }
        if let Some(lengths) = &mut self.lengths {
            lengths.push(time.unwrap_or((steps as f64).into()));
        }
    }

    fn merged(mut self, other: Self) -> Self {
        self.steps += other.steps;
        self.squares += other.squares;
        self.times.extend(other.times);
        if let (Some(lengths), Some(more)) = (&mut self.lengths, other.lengths) {
            lengths.extend(more);
        }
        self
    }

    fn sample(&self, course: &Course, walks: u64) -> Sample {
        let (mean, squared_error) = if course.stays.is_some() {
            let [mean, square] = [0, 1].map(|power| {
                self.times.iter().map(|sums| sums[power]).sum::<Wide>() / Wide::from(walks as f64)
            });
            (mean, (walks > 1).then(|| (square - mean * mean) / Wide::from(walks as f64 - 1.0)))
        } else {
            // The squared standard error is (W Σx² − (Σx)²) / (W² (W − 1)).
            let [count, steps] = [walks, self.steps].map(UBig::from);
            let scatter = &count * self.squares - steps.sqr();
            let divisor = count.sqr() * (walks - 1);
            let mean = Wide::from_ratio(&steps, &count);
            (mean, (walks > 1).then(|| Wide::from_ratio(&scatter, &divisor)))
        };
        let standard_error = squared_error.map(Wide::sqrt);
        Sample { walks, steps: self.steps, mean: Some(mean), standard_error }
    }
}

enum Walkers {
    Quarters(Quarters),
    Alias(Alias),
}

impl Walkers {
    fn fastest(course: &Course) -> Self {
        let quarters = course.stays.is_none().then(|| Quarters::new(course)).flatten();
        quarters.map_or_else(|| Self::Alias(Alias::to_target(course)), Self::Quarters)
    }

    /// Every walk that starts is finished, since dropping the long ones would bias the mean.
    fn run(
        &self,
        course: &Course,
        walks: u64,
        seed: u64,
        empty: &Tally,
        host: &Host,
    ) -> Result<Tally> {
        let piece_size = (walks / 16).clamp(SMALLEST_PIECE, LARGEST_PIECE);
        let done = AtomicU64::new(0);
        let pieces = (0..walks.div_ceil(piece_size)).into_par_iter().map(|piece| {
            let count = piece_size.min(walks - piece * piece_size);
            let tally = self.walk(course, count, &mut stream(seed, piece), empty.clone());
            host.progress((done.fetch_add(count, Ordering::Relaxed) + count) as f64 / walks as f64);
            host.check_cancelled()?;
            tally.ok_or_else(|| {
                Error::limit(format!("a walk went past the limit of {MOST_STEPS:e} steps"))
                    .advise("use {method=splitting}")
            })
        });
        pieces.try_reduce(|| empty.clone(), |a, b| Ok(a.merged(b)))
    }

    /// `None` if a walk goes past the limit of steps.
    fn walk(
        &self,
        course: &Course,
        count: u64,
        random: &mut Random,
        mut tally: Tally,
    ) -> Option<Tally> {
        let budget = MOST_STEPS as u64;
        let is_finished = match self {
            Self::Quarters(table) => {
                table.walk(course, count, budget, random, |steps| tally.add(steps, None))
            }
            Self::Alias(table) if course.stays.is_some() => (0..count).all(|_| {
                let start = &table.nodes[course.draw_start(random)];
                let walk = table.timed_walk(start, budget, random, |node| node.level > 0);
                walk.map(|(_, jumps, time)| tally.add(jumps, Some(time))).is_some()
            }),
            Self::Alias(table) => {
                let starts: Vec<_> =
                    (0..count).map(|_| &table.nodes[course.draw_start(random)]).collect();
                table.walk(starts.into_iter(), 1, budget, random, |_, steps| tally.add(steps, None))
            }
        };
        is_finished.then_some(tally)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chain::Chain;
    use crate::maze::{Corridor, Inlets, Rule};
    use crate::simulate::Rng;
    use crate::testing::Dice;

    fn course(chain: &Chain) -> Course {
        let states = (0..chain.state_count()).filter(|state| !chain.exits.contains(state));
        Course::new(chain, states.collect(), [(chain.initial[0].0, Wide::ONE)].into_iter())
    }

    /// One guest at a time, by the cumulative chances.
    fn plain(course: &Course, walks: u64) -> Sample {
        let (random, mut sums) = (&mut stream(0, 0), Tally::default());
        for _ in 0..walks {
            let (mut state, mut length) = (course.draw_start(random), 0);
            while state != course.target() {
                let mut left = random.next_u64() as f64 / 2f64.powi(64);
                let passed = course.moves.row(state).find(|(_, chance)| {
                    left -= **chance;
                    left < 0.0
                });
                (state, length) = (passed.map_or(state, |(to, _)| to), length + 1);
            }
            sums.add(length, None);
        }
        sums.sample(course, walks)
    }

    fn general(course: &Course) -> Walkers {
        Walkers::Alias(Alias::to_target(course))
    }

    fn sample(walkers: &Walkers, course: &Course, walks: u64, seed: u64) -> Sample {
        let tally = walkers.run(course, walks, seed, &Tally::default(), &Host::disk());
        tally.unwrap().sample(course, walks)
    }

    #[test]
    fn fast_walkers_match_a_plain_loop() {
        let quarters = course(&Corridor::new(4).unwrap().chain(Rule::Rct2));
        let uneven = course(&Dice::new(1).chain(6, 4, 0));
        assert!(Quarters::new(&uneven).is_none());
        let cases = [
            (&quarters, Walkers::Quarters(Quarters::new(&quarters).unwrap())),
            (&quarters, general(&quarters)),
            (&uneven, general(&uneven)),
        ];
        for (course, walkers) in cases {
            let figures =
                |s: Sample| (s.mean.unwrap().to_f64(), s.standard_error.unwrap().to_f64());
            let (mean, error) = figures(sample(&walkers, course, 50_000, 1));
            let (plain_mean, plain_error) = figures(plain(course, 50_000));
            assert!(
                (mean - plain_mean).abs() < 4.0 * error.hypot(plain_error),
                "{mean} and {plain_mean}"
            );
            assert!((error / plain_error - 1.0).abs() < 0.05);
        }
    }

    #[test]
    fn every_step_is_counted_once() {
        for n in [1, 30, 31, 32, 63, 100] {
            let corridor = Corridor::with_inlets(n, "none".parse::<Inlets>().unwrap()).unwrap();
            let course = course(&corridor.chain(Rule::Rct2));
            for walkers in [Walkers::Quarters(Quarters::new(&course).unwrap()), general(&course)] {
                let sample = sample(&walkers, &course, 77, 0);
                assert_eq!(
                    (sample.steps, sample.standard_error),
                    (77 * (n as u64 + 1), Some(Wide::ZERO))
                );
            }
        }
    }
}
