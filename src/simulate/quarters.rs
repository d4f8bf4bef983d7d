//! The fastest walkers, for chains whose chances are all quarters, as the guest rule's are.

use multiversion::multiversion;

use super::{Course, Random, Rng};

/// Walkers side by side.
const LANES: usize = 32;
/// Steps between two looks at who has arrived: one random word for each walker.
const BURST: usize = 32;

/// Four next states for each state, so that a step is one look-up with two random bits.
///
/// After the target come `BURST` more states in a row. How far along them a walker is at the end
/// of a burst tells when it arrived, so the burst itself counts nothing.
pub(super) struct Quarters {
    /// Each state is held as the index of its first entry. The length is a power of two.
    next: Vec<u32>,
    target: u32,
}

impl Quarters {
    pub(super) fn new(course: &Course) -> Option<Self> {
        let target = course.target();
        let mut next = Vec::new();
        for (_, to, chance) in course.moves.entries() {
            let quarters = (4.0 * chance).round();
            if quarters == 0.0 || (4.0 * chance - quarters).abs() > 1e-14 {
                return None;
            }
            next.extend(std::iter::repeat_n(4 * to as u32, quarters as usize));
        }
        next.extend((target..=target + BURST).flat_map(|state| [4 * (state + 1) as u32; 4]));
        next.resize(next.len().next_power_of_two(), 0);
        Some(Self { next, target: 4 * target as u32 })
    }

    /// Takes `count` walks to their ends, unless that needs more than `budget` steps.
    pub(super) fn walk(
        &self,
        course: &Course,
        count: u64,
        budget: u64,
        random: &mut Random,
        mut on_arrival: impl FnMut(u64),
    ) -> bool {
        // A lane's walker has been under way since some burst. An idle lane waits at the target.
        let (mut states, mut since) = ([self.target; LANES], [None::<u64>; LANES]);
        let (mut unstarted, mut unfinished) = (count, count);
        for now in 0..=budget / BURST as u64 + 1 {
            let arrived = (0..LANES)
                .fold(0u32, |mask, lane| mask | u32::from(states[lane] >= self.target) << lane);
            for lane in bits_of(arrived) {
                if let Some(since) = since[lane].take() {
                    on_arrival(
                        (now - since) * BURST as u64 - u64::from((states[lane] - self.target) / 4),
                    );
                    unfinished -= 1;
                }
                states[lane] = self.target;
                if unstarted > 0 {
                    (states[lane], since[lane]) = (4 * course.draw_start(random) as u32, Some(now));
                    unstarted -= 1;
                }
            }
            if unfinished == 0 {
                return true;
            }
            burst(&self.next, &mut states, &std::array::from_fn(|_| random.next_u64()));
        }
        false
    }
}

/// The positions of the set bits.
fn bits_of(mask: u32) -> impl Iterator<Item = usize> {
    let masks = std::iter::successors(Some(mask), |mask| Some(mask & mask.wrapping_sub(1)));
    masks.take_while(|&mask| mask != 0).map(|mask| mask.trailing_zeros() as usize)
}

/// `BURST` steps in every lane. Each word gives one step to all of them.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+bmi2", "x86_64+avx2+bmi2"))]
fn burst(next: &[u32], states: &mut [u32; LANES], words: &[u64; BURST]) {
    // Masking with the length proves each look-up to be in bounds.
    let Some(mask) = next.len().checked_sub(1) else { return };
    let mut lanes = *states;
    for word in words {
        for (lane, state) in lanes.iter_mut().enumerate() {
            *state = next[(*state + (word >> (2 * lane)) as u32 % 4) as usize & mask];
        }
    }
    *states = lanes;
}
