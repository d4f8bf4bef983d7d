//! Transitions as a file lists them, with the lines that errors will need.

use super::Account;
use crate::chain::builder::{Entries, Fault, Options, Site, check_size};
use crate::chain::{Chain, Names, Unfolding};
use crate::error::{Error, Result};
use crate::message::grouped;
use crate::number::Number;

/// The most states that a file may claim beyond those that its transitions could mention.
const MOST_UNMENTIONED: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Listing {
    entries: Entries,
    /// Each entry's line, source and target.
    places: Vec<[u32; 3]>,
}

impl Listing {
    pub(super) fn push(&mut self, line: usize, from: usize, to: usize, weight: Number) {
        self.places.push([line, from, to].map(|index| index as u32));
        self.entries.push(from, to, weight);
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    /// Each entry's line, source, target and weight.
    pub(super) fn entries_mut(&mut self) -> impl Iterator<Item = ([usize; 3], &mut Number)> {
        let places = self.places.iter().map(|place| place.map(|index| index as usize));
        places.zip(&mut self.entries.weights)
    }

    /// For each of `count` states, whether any transition leaves it.
    pub(super) fn has_way_out(&self, count: usize, transposed: bool) -> Vec<bool> {
        let mut has = vec![false; count];
        let sources = if transposed { &self.entries.targets } else { &self.entries.sources };
        sources.iter().for_each(|&state| has[state as usize] = true);
        has
    }

    /// Makes each state i into `states[i]`.
    pub(super) fn renumber(&mut self, states: &[usize]) {
        let listed = self.entries.sources.iter_mut().chain(&mut self.entries.targets);
        let placed = self.places.iter_mut().flat_map(|[_, from, to]| [from, to]);
        listed.chain(placed).for_each(|state| *state = states[*state as usize] as u32);
    }

    /// Gives each entry another source.
    pub(super) fn set_sources(&mut self, sources: &[usize]) {
        for ((listed, [_, placed, _]), &source) in
            self.entries.sources.iter_mut().zip(&mut self.places).zip(sources)
        {
            (*listed, *placed) = (source as u32, source as u32);
        }
    }

    /// Its sources are the states that stand for choices.
    pub(super) fn into_process(
        self,
        unfolding: &Unfolding,
        options: Options,
        account: &mut Account,
    ) -> Result<Chain> {
        options.check_for_choices()?;
        Ok(unfolding.fold(&self.into_chain(
            unfolding.count(),
            unfolding.names(),
            options,
            account,
        )?))
    }

    pub(super) fn into_chain(
        self,
        count: usize,
        names: Names,
        options: Options,
        account: &mut Account,
    ) -> Result<Chain> {
        let places = self.places.iter().map(|place| place.map(|index| index as usize));
        let chain = options.assemble(self.entries, count, names, &mut account.warnings);
        chain.map_err(|fault| locate(fault, options, places))
    }
}

/// A fault's error with its line, given the line, source and target of every entry as written.
pub(super) fn locate(
    Fault { error, site }: Fault,
    options: Options,
    places: impl Iterator<Item = [usize; 3]>,
) -> Error {
    let turned = |[line, from, to]: [usize; 3]| {
        if options.transpose { (line, to, from) } else { (line, from, to) }
    };
    let mut places = places.map(turned);
    let found = match site {
        Site::Nowhere => None,
        Site::Row(row) => places.find(|&(_, from, _)| from == row),
        Site::Entry(row, column, earlier) => {
            places.filter(|&(_, from, to)| (from, to) == (row, column)).nth(earlier)
        }
    };
    match found {
        Some((line, ..)) => error.at_line(line),
        None => error,
    }
}

/// Refuses a count of states that only a header or a lone index vouches for.
pub(super) fn check_claim(states: usize, transitions: usize) -> Result<()> {
    check_size(states, transitions)?;
    if states <= MOST_UNMENTIONED + 2 * transitions {
        return Ok(());
    }
    let (states, most) = (grouped(states), grouped(MOST_UNMENTIONED));
    Err(Error::limit(format!(
        "{states} states are past the limit of {most}, plus two for each transition; number \
         the states without gaps"
    )))
}
