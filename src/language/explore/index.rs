//! From a state to its number.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::language::States;

/// Each entry has a state's number and its hash, so that growing reads no state.
#[derive(Default)]
pub(in crate::language) struct Index(HashTable<(u32, Hash)>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::language) struct Hash(u32);

impl Hash {
    #[inline(always)]
    pub(in crate::language) fn of(words: &[u64]) -> Self {
        let fold = |hash: u64, &word: &u64| FixedState::default().hash_one((hash, word));
        Self((words.iter().fold(0, fold) >> 32) as u32)
    }

    /// The table looks at both ends of 64 bits.
    #[inline(always)]
    fn spread(self) -> u64 {
        u64::from(self.0).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

impl Index {
    #[inline(always)]
    pub(in crate::language) fn find(
        &self,
        states: &States,
        words: &[u64],
        hash: Hash,
    ) -> Option<u32> {
        let entry = self.0.find(hash.spread(), |entry| is_of(entry, states, words, hash));
        entry.map(|&(number, _)| number)
    }

    /// A new state gets the next number.
    #[inline(always)]
    pub(super) fn find_or_add(&mut self, states: &mut States, words: &[u64], hash: Hash) -> u32 {
        let is_same = |entry: &(u32, Hash)| is_of(entry, states, words, hash);
        let entry = self.0.entry(hash.spread(), is_same, |(_, hash)| hash.spread());
        entry.or_insert_with(|| (states.push(words) as u32, hash)).get().0
    }
}

#[inline(always)]
fn is_of(&(number, own): &(u32, Hash), states: &States, words: &[u64], hash: Hash) -> bool {
    own == hash && states.get(number as usize).words.iter().zip(words).all(|(a, b)| a == b)
}
