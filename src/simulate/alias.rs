//! Walkers for any chain, by Walker's alias method: one look-up and one comparison a step.

use super::limits::LONGEST_STRETCH;
use super::{Course, Random, Rng};
use crate::number::Wide;

/// Walkers side by side, so that the look-ups of one overlap with those of the others.
const LANES: usize = 8;

/// A state, with all that a walker needs to leave it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Node {
    /// Where its slots begin, which also identifies it.
    first: u32,
    slots: u32,
    /// Walkers stop on dropping below some level.
    pub(super) level: u32,
}

/// An equal share of a state's chances, split between at most two successors.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Slot {
    /// The first successor's part of the share, out of 2⁶⁴.
    threshold: u64,
    successors: [Node; 2],
}

pub(super) struct Alias {
    slots: Vec<Slot>,
    pub(super) nodes: Vec<Node>,
    /// With rates, for each slot the mean length of a visit to its state.
    stays: Vec<Wide>,
}

impl Alias {
    pub(super) fn new(course: &Course, level: impl Fn(usize) -> u32) -> Self {
        let moves = &course.moves;
        let node = |state| {
            let span = moves.span(state);
            Node { first: span.start as u32, slots: span.len() as u32, level: level(state) }
        };
        let nodes: Vec<Node> = (0..moves.row_count()).map(node).collect();
        let mut slots = Vec::with_capacity(moves.entry_count());
        for state in 0..moves.row_count() {
            // Vose's construction: each successor short of a share is topped up by one with too
            // much.
            let count = moves.columns(state).len() as f64;
            let shares = moves.row(state).map(|(to, chance)| (nodes[to], chance * count));
            let (mut short, mut ample): (Vec<_>, Vec<_>) =
                shares.partition(|&(_, share)| share < 1.0);
            while let Some((own, share)) = short.pop() {
                let (other, surplus) = ample.pop().unwrap_or((own, f64::NAN));
                slots.push(Slot {
                    threshold: (share * 2f64.powi(64)) as u64,
                    successors: [own, other],
                });
                match surplus + share - 1.0 {
                    left @ 1.0.. => ample.push((other, left)),
                    left @ ..1.0 => short.push((other, left)),
                    _ => {} // only rounding left it short
                }
            }
            slots.extend(ample.iter().map(|&(own, _)| Slot { threshold: 0, successors: [own; 2] }));
        }
        let by_slot = |stays: &Vec<Wide>| moves.entries().map(|(state, ..)| stays[state]).collect();
        Self { slots, nodes, stays: course.stays.as_ref().map(by_slot).unwrap_or_default() }
    }

    /// For whole walks: the target has level 0, and all else level 1.
    pub(super) fn to_target(course: &Course) -> Self {
        Self::new(course, |state| u32::from(state != course.target()))
    }

    /// The course's number for a node.
    pub(super) fn state_of(&self, node: &Node) -> usize {
        self.nodes.partition_point(|other| other.first < node.first)
    }

    #[inline]
    pub(super) fn step(&self, node: &Node, random: &mut Random) -> &Node {
        // The whole part of uniform · slots picks the slot, and the fraction decides within it.
        let scaled = u128::from(random.next_u64()) * u128::from(node.slots);
        let slot = &self.slots[node.first as usize + (scaled >> 64) as usize];
        &slot.successors[usize::from(scaled as u64 >= slot.threshold)]
    }

    /// Walks from each start until it is below `level`, and reports where it stopped after how
    /// many steps. False if that takes more than `budget` steps in a lane.
    pub(super) fn walk<'a>(
        &'a self,
        mut starts: impl Iterator<Item = &'a Node>,
        level: u32,
        budget: u64,
        random: &mut Random,
        mut on_stop: impl FnMut(&'a Node, u64),
    ) -> bool {
        // A lane holds a slot's successor rather than a copy, so that a step moves one word.
        let mut lanes: Vec<(&Node, u64)> =
            starts.by_ref().take(LANES).map(|node| (node, 0)).collect();
        let mut now = 0;
        while !lanes.is_empty() && now <= budget {
            lanes.retain_mut(|(node, since)| {
                while node.level < level {
                    on_stop(node, now - *since);
                    let Some(start) = starts.next() else { return false };
                    (*node, *since) = (start, now);
                }
                true
            });
            now += match <&mut [_; LANES]>::try_from(&mut lanes[..]) {
                Ok(all) => self.until_one_stops(all, level, random),
                Err(_) => self.until_one_stops(&mut lanes, level, random),
            };
        }
        lanes.is_empty()
    }

    /// With rates, walks from `node` for as long as it `goes_on`, and draws each visit's length.
    /// Gives where it stopped, its jumps and its time, unless that takes more than `budget` jumps.
    pub(super) fn timed_walk<'a>(
        &'a self,
        mut node: &'a Node,
        budget: u64,
        random: &mut Random,
        mut goes_on: impl FnMut(&Node) -> bool,
    ) -> Option<(&'a Node, u64, Wide)> {
        let mut time = Wide::ZERO;
        for jumps in 0..=budget {
            if !goes_on(node) {
                return Some((node, jumps, time));
            }
            let uniform = ((random.next_u64() >> 12) as f64 + 0.5) / (1u64 << 52) as f64;
            time += self.stays[node.first as usize] * -libm::log(uniform);
            node = self.step(node, random);
        }
        None
    }

    /// Steps all lanes together, and says how often.
    #[inline(always)]
    fn until_one_stops<'a>(
        &'a self,
        lanes: &mut [(&'a Node, u64)],
        level: u32,
        random: &mut Random,
    ) -> u64 {
        let mut local = random.clone(); // so that it can stay in registers
        let (mut steps, mut lowest) = (0, u32::MAX);
        while lowest >= level && steps < LONGEST_STRETCH && !lanes.is_empty() {
            for (node, _) in lanes.iter_mut() {
                *node = self.step(node, &mut local);
                lowest = lowest.min(node.level);
            }
            steps += 1;
        }
        *random = local;
        steps
    }
}
