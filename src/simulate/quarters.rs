//! The fastest walkers, for chains whose chances are all quarters, as the guest rule's are.

use super::limits::MOST_QUARTERED_STATES;
use super::{Course, Random, Rng};
use crate::number::set_bits;

/// Walkers side by side, in groups that fit the registers.
const LANES: usize = 32;
const GROUP: usize = 8;
/// Steps between two looks at who has arrived.
const BURST: usize = 32;
/// The outcomes of two steps.
const PAIRS: u32 = 16;

/// For each state, where each pair of quarters leads: two steps are one look-up with four random
/// bits.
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
        let target = Some(course.target()).filter(|&states| states <= MOST_QUARTERED_STATES)?;
        let mut steps = Vec::new();
        for (_, to, chance) in course.moves.entries() {
            let quarters = (4.0 * chance).round();
            if quarters == 0.0 || (4.0 * chance - quarters).abs() > 1e-14 {
                return None;
            }
            steps.extend(std::iter::repeat_n(to, quarters as usize));
        }
        let last = target + BURST;
        steps.extend((target..=last).flat_map(|state| [last.min(state + 1); 4]));
        let pairs = steps.iter().flat_map(|&between| &steps[4 * between..][..4]);
        let mut next: Vec<u32> = pairs.map(|&to| PAIRS * to as u32).collect();
        next.resize(next.len().next_power_of_two(), 0);
        Some(Self { next, target: PAIRS * target as u32 })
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
            for lane in set_bits(arrived.into()) {
                if let Some(since) = since[lane].take() {
                    on_arrival(
                        (now - since) * BURST as u64
                            - u64::from((states[lane] - self.target) / PAIRS),
                    );
                    unfinished -= 1;
                }
                states[lane] = self.target;
                if unstarted > 0 {
                    (states[lane], since[lane]) =
                        (PAIRS * course.draw_start(random) as u32, Some(now));
                    unstarted -= 1;
                }
            }
            if unfinished == 0 {
                return true;
            }
            burst(&self.next, &mut states, random);
        }
        false
    }
}

/// `BURST` steps in every lane. The look-ups of a group do not wait for one another, which keeps
/// the processor as busy as its gather instructions would.
#[inline(never)]
fn burst(next: &[u32], states: &mut [u32; LANES], random: &mut Random) {
    // Masking with the length proves each look-up to be in bounds.
    let mask = next.len() - 1;
    let next = &next[..=mask];
    let words: [u64; LANES] = std::array::from_fn(|_| random.next_u64());
    for (group, words) in states.as_chunks_mut::<GROUP>().0.iter_mut().zip(words.chunks(BURST / 4))
    {
        let mut lanes = group.map(|state| state as usize);
        for &word in words {
            for bits in [word as u32, (word >> 32) as u32] {
                for (lane, state) in lanes.iter_mut().enumerate() {
                    *state =
                        next[(*state + ((bits >> (4 * lane)) % PAIRS) as usize) & mask] as usize;
                }
            }
        }
        *group = lanes.map(|state| state as u32);
    }
}
