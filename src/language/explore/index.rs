//! From a state to its number.
//!
//! Look-ups wait for memory, and are much of a search. A table with open addressing has one place to
//! wait for, which a general hash table does not, and can fetch those of many states at once.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::language::States;

/// The look-ups whose slots are fetched together.
const AT_ONCE: usize = 64;

pub(super) struct Index {
    /// Their count is a power of two, and a state's own is told by the top bits of its hash.
    slots: Vec<Slot>,
}

/// A state's number plus 1, or 0 for none, and its hash.
type Slot = [u32; 2];

#[inline(always)]
pub(super) fn hash(words: &[u64]) -> u32 {
    let fold = |hash: u64, &word: &u64| FixedState::default().hash_one((hash, word));
    (words.iter().fold(0, fold) >> 32) as u32
}

impl Index {
    pub(super) fn new() -> Self {
        Self { slots: vec![[0; 2]; 4 * AT_ONCE] }
    }

    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    /// The slot of a state, or the empty one that it would have.
    #[inline(always)]
    fn slot(&self, hash: u32, is_same: impl Fn(usize) -> bool) -> usize {
        let mut at = self.home(hash);
        loop {
            match self.slots[at] {
                [0, _] => return at,
                [number, own] if own == hash && is_same(number as usize - 1) => return at,
                _ => at = (at + 1) & (self.slots.len() - 1),
            }
        }
    }

    pub(super) fn find(&self, states: &States, words: &[u64]) -> Option<usize> {
        let at = self.slot(hash(words), |number| states.get(number).is(words));
        (self.slots[at][0] as usize).checked_sub(1)
    }

    /// Replaces the hash of each of the `sought` states by its number. A new one gets the next.
    pub(super) fn number(&mut self, states: &mut States, sought: &[u64], hashes: &mut [u32]) {
        let width = states.width;
        for (sought, hashes) in sought.chunks(AT_ONCE * width).zip(hashes.chunks_mut(AT_ONCE)) {
            if 3 * (states.count() + AT_ONCE) > 2 * self.slots.len() {
                self.grow();
            }
            std::hint::black_box(
                hashes.iter().fold(0, |any, &hash| any | self.slots[self.home(hash)][0]),
            );
            for (words, hash) in sought.chunks_exact(width).zip(hashes) {
                let at = self.slot(*hash, |number| states.get(number).is(words));
                if self.slots[at][0] == 0 {
                    self.slots[at] = [states.push(words) as u32 + 1, *hash];
                }
                *hash = self.slots[at][0] - 1;
            }
        }
    }

    fn grow(&mut self) {
        let larger = vec![[0; 2]; 2 * self.slots.len()];
        for slot in
            std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| slot[0] != 0)
        {
            let at = self.slot(slot[1], |_| false);
            self.slots[at] = slot;
        }
    }
}
