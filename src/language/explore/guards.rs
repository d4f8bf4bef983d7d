//! Which commands a state enables, without trying each of them.
//!
//! Most of a guard is a conjunction of tests on one variable each. For every 64 commands and every
//! variable, a table has the commands that each of its values leaves open.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::language::Term;
use crate::language::state::{Field, State};
use crate::number::set_bits;

/// A variable with more values has an entry for each range of them that its tests treat alike.
const MOST_VALUES: u64 = 256;

pub(in crate::language) struct Guards {
    blocks: Vec<Block>,
}

struct Block {
    /// The commands whose guards are not simply false.
    possible: u64,
    sieves: Vec<Sieve>,
    /// What the sieves leave of each guard, in its order.
    rests: Vec<Term>,
}

struct Sieve {
    field: Field,
    /// The first value of each range, or nothing if each value has an entry.
    starts: Vec<i64>,
    open: Vec<u64>,
}

impl Guards {
    pub(in crate::language) fn new(guards: &[&Term], width: usize) -> Self {
        Self { blocks: guards.chunks(64).map(|guards| Block::new(guards, width)).collect() }
    }

    /// In ascending order.
    #[inline]
    pub(super) fn find_enabled(&self, state: State, enabled: &mut Vec<usize>) -> Result<()> {
        enabled.clear();
        for (first, block) in (0..).step_by(64).zip(&self.blocks) {
            let mut open = block.possible;
            for sieve in &block.sieves {
                open &= sieve.open_in(state.words);
            }
            for bit in set_bits(open) {
                if block.rests[bit].holds(state)? {
                    enabled.push(first + bit);
                }
            }
        }
        Ok(())
    }
}

impl Block {
    fn new(guards: &[&Term], width: usize) -> Self {
        let mut words = vec![0; width];
        let mut tests = BTreeMap::<Field, Vec<(usize, &Term)>>::new();
        let mut block = Self { possible: 0, sieves: Vec::new(), rests: Vec::new() };
        for (bit, guard) in guards.iter().enumerate() {
            let mut rest = Vec::new();
            for conjunct in guard.conjuncts() {
                match only_variable(conjunct, &mut words) {
                    Some(field) => tests.entry(field).or_default().push((bit, conjunct)),
                    None => rest.push(conjunct.clone()),
                }
            }
            block.possible |= u64::from(!matches!(guard, Term::Constant(0))) << bit;
            block.rests.push(Term::all(rest));
        }
        for (field, tests) in tests {
            block.sieves.push(Sieve::new(field, &tests, &mut words));
        }
        block
    }
}

impl Sieve {
    fn new(field: Field, tests: &[(usize, &Term)], words: &mut [u64]) -> Self {
        let mut starts = Vec::new();
        if !is_narrow(field) {
            starts.push(field.low);
            for (_, term) in tests {
                if let Term::Test(test) = term {
                    starts.extend([test.low, test.high.saturating_add(1).min(field.high)]);
                }
            }
            starts.sort_unstable();
            starts.dedup();
        }
        let values =
            if is_narrow(field) { (field.low..=field.high).collect() } else { starts.clone() };
        let open = values.into_iter().map(|value| {
            let closed =
                tests.iter().filter(|(_, test)| holds(test, field, value, words) == Some(false));
            closed.fold(u64::MAX, |open, (bit, _)| open & !(1 << bit))
        });
        Self { field, starts, open: open.collect() }
    }

    #[inline(always)]
    fn open_in(&self, words: &[u64]) -> u64 {
        if self.starts.is_empty() {
            return self.open[self.field.offset(words) as usize];
        }
        let value = self.field.get(words);
        self.open[self.starts.partition_point(|&start| start <= value) - 1]
    }
}

fn is_narrow(field: Field) -> bool {
    field.high.abs_diff(field.low) < MOST_VALUES
}

/// The variable whose table can stand for a conjunct. One that may fail is evaluated in its turn.
fn only_variable(conjunct: &Term, words: &mut [u64]) -> Option<Field> {
    if let Term::Test(test) = conjunct {
        return Some(test.field);
    }
    let [field] = conjunct.fields()[..] else { return None };
    let mut values = field.low..=field.high;
    (is_narrow(field) && values.all(|value| holds(conjunct, field, value, words).is_some()))
        .then_some(field)
}

fn holds(term: &Term, field: Field, value: i64, words: &mut [u64]) -> Option<bool> {
    field.set(words, value);
    term.holds(State { words, number: 0 }).ok()
}
