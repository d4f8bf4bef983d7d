//! Direct simulation: whole walks from the start to the target.

use std::sync::atomic::{AtomicU64, Ordering};

use dashu_int::UBig;
use rayon::prelude::*;

use super::alias::Alias;
use super::quarters::Quarters;
use super::{Course, Sample, Watch, stream};
use crate::number::Wide;

/// Sums of walks' lengths. Integers add up to the same in any order.
#[derive(Clone, Copy, Default)]
struct PowerSums {
    steps: u64,
    squares: u128,
}

/// What is kept of finished walks.
trait Record: Default + Send {
    /// The `time` is zero unless the chain has rates.
    fn add(&mut self, length: u64, time: Wide);
    fn merged(self, other: Self) -> Self;
}

impl Record for PowerSums {
    #[inline]
    fn add(&mut self, length: u64, _: Wide) {
        self.steps += length;
        self.squares += u128::from(length).pow(2);
    }

    fn merged(self, other: Self) -> Self {
        Self { steps: self.steps + other.steps, squares: self.squares + other.squares }
    }
}

/// The steps, and each piece's sum of times and of their squares. Floats must be added in order.
#[derive(Default)]
struct TimeSums(u64, Vec<[Wide; 2]>);

impl Record for TimeSums {
    fn add(&mut self, length: u64, time: Wide) {
        let [sum, squares] = self.1.pop().unwrap_or([Wide::ZERO; 2]);
        self.1.push([sum + time, squares + time * time]);
        self.0 += length;
    }

    fn merged(mut self, other: Self) -> Self {
        self.1.extend(other.1);
        Self(self.0 + other.0, self.1)
    }
}

impl TimeSums {
    fn sample(self, walks: u64) -> Sample {
        let [mean, square] = [0, 1].map(|power| {
            self.1.iter().map(|sums| sums[power]).sum::<Wide>() / Wide::from(walks as f64)
        });
        let standard_error =
            (walks > 1).then(|| ((square - mean * mean) / Wide::from(walks as f64 - 1.0)).sqrt());
        Sample { walks, steps: self.0, mean: Some(mean), standard_error }
    }
}

/// Each walk's time, or else its steps.
impl Record for Vec<Wide> {
    fn add(&mut self, length: u64, time: Wide) {
        self.push(if time.is_zero() { (length as f64).into() } else { time });
    }

    fn merged(mut self, other: Self) -> Self {
        self.extend(other);
        self
    }
}

impl PowerSums {
    fn sample(self, walks: u64) -> Sample {
        // The squared standard error is (W Σx² − (Σx)²) / (W² (W − 1)).
        let (count, steps) = (UBig::from(walks), UBig::from(self.steps));
        let scatter = &count * self.squares - steps.sqr();
        let standard_error =
            (walks > 1).then(|| Wide::from_ratio(&scatter, &(count.sqr() * (walks - 1))).sqrt());
        Sample {
            walks,
            steps: self.steps,
            mean: Some(Wide::from_ratio(&steps, &count)),
            standard_error,
        }
    }
}

enum Walkers {
    Quarters(Quarters),
    Alias(Alias),
}

/// Every walk that starts is finished, since dropping the long ones would bias the mean. If one
/// outlasts `budget` steps, or `watch` ends them, there is no result.
pub(crate) fn direct(
    course: &Course,
    walks: u64,
    budget: u64,
    seed: u64,
    watch: Watch,
) -> Option<Sample> {
    let walkers = &fastest(course);
    Some(match course.stays {
        Some(_) => run::<TimeSums>(walkers, course, walks, budget, seed, watch)?.sample(walks),
        None => run::<PowerSums>(walkers, course, walks, budget, seed, watch)?.sample(walks),
    })
}

/// The same walks' lengths, ascending.
pub(crate) fn lengths(
    course: &Course,
    walks: u64,
    budget: u64,
    seed: u64,
    watch: Watch,
) -> Option<Vec<Wide>> {
    let mut lengths: Vec<Wide> = run(&fastest(course), course, walks, budget, seed, watch)?;
    lengths.par_sort_unstable_by(|a, b| a.partial_cmp(b).expect("a wide float is a number"));
    Some(lengths)
}

fn fastest(course: &Course) -> Walkers {
    let quarters = course.stays.is_none().then(|| Quarters::new(course)).flatten();
    quarters.map_or_else(|| general(course), Walkers::Quarters)
}

fn general(course: &Course) -> Walkers {
    Walkers::Alias(Alias::new(course, |state| u32::from(state != course.target())))
}

fn run<R: Record>(
    walkers: &Walkers,
    course: &Course,
    walks: u64,
    budget: u64,
    seed: u64,
    watch: Watch,
) -> Option<R> {
    // Pieces small enough to share out, and large enough that few lanes idle at their ends.
    let piece_size = (walks / 16).clamp(32, 8192);
    let done = AtomicU64::new(0);
    let piece = |piece: u64| {
        let count = piece_size.min(walks - piece * piece_size);
        let (random, mut sums) = (&mut stream(seed, piece), R::default());
        let is_finished = match walkers {
            Walkers::Quarters(table) => {
                table.walk(course, count, budget, random, |length| sums.add(length, Wide::ZERO))
            }
            Walkers::Alias(table) if course.stays.is_some() => (0..count).all(|_| {
                let start = &table.nodes[course.draw_start(random)];
                let walk = table.timed_walk(start, budget, random, |node| node.level > 0);
                walk.map(|(_, jumps, time)| sums.add(jumps, time)).is_some()
            }),
            Walkers::Alias(table) => {
                let starts: Vec<_> =
                    (0..count).map(|_| &table.nodes[course.draw_start(random)]).collect();
                table.walk(starts.into_iter(), 1, budget, random, |_, length| {
                    sums.add(length, Wide::ZERO)
                })
            }
        };
        let goes_on =
            watch((done.fetch_add(count, Ordering::Relaxed) + count) as f64 / walks as f64);
        (is_finished && goes_on).then_some(sums)
    };
    let pieces = (0..walks.div_ceil(piece_size)).into_par_iter();
    pieces.map(piece).try_reduce(R::default, |a, b| Some(a.merged(b)))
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
        let (random, mut sums) = (&mut stream(0, 0), PowerSums::default());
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
            sums.add(length, Wide::ZERO);
        }
        sums.sample(walks)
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
            let (mean, error) = figures(
                run::<PowerSums>(&walkers, course, 50_000, u64::MAX / 2, 1, &|_| true)
                    .unwrap()
                    .sample(50_000),
            );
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
                let sample =
                    run::<PowerSums>(&walkers, &course, 77, 1000, 0, &|_| true).unwrap().sample(77);
                assert_eq!(
                    (sample.steps, sample.standard_error),
                    (77 * (n as u64 + 1), Some(Wide::ZERO))
                );
            }
        }
    }
}
