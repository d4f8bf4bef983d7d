//! A multiset of numbers that finds its least absent number in a few steps.

#[derive(Clone, Debug)]
pub(super) struct Tally {
    counts: Vec<u32>,
    /// The first level has a bit for each number present, and each later level a bit for each
    /// full word of the level before. The last is one word.
    levels: Vec<Vec<u64>>,
}

impl Tally {
    /// An empty tally of numbers up to `largest`.
    pub(super) fn new(largest: u32) -> Self {
        let numbers = largest as usize + 1;
        let widths = std::iter::successors(Some(numbers / 64 + 1), |&words| {
            (words > 1).then_some(words / 64 + 1)
        });
        Self { counts: vec![0; numbers], levels: widths.map(|words| vec![0; words]).collect() }
    }

    pub(super) fn add(&mut self, number: u32) {
        let mut bit = number as usize;
        self.counts[bit] += 1;
        for level in &mut self.levels {
            level[bit / 64] |= 1 << (bit % 64);
            bit /= 64;
            if level[bit] != u64::MAX {
                break;
            }
        }
    }

    pub(super) fn remove(&mut self, number: u32) {
        let mut bit = number as usize;
        self.counts[bit] -= 1;
        let is_gone = u64::from(self.counts[bit] == 0);
        for level in &mut self.levels {
            level[bit / 64] &= !(is_gone << (bit % 64));
            bit /= 64;
        }
    }

    pub(super) fn least_absent(&self) -> u32 {
        self.levels.iter().rfold(0, |word, level| word * 64 + level[word as usize].trailing_ones())
    }
}
