//! From unchecked weights to a chain, for the builder and the file readers alike.

use super::sums::Sums;
use super::{Entries, Fault, Options, Rows, check_size, exit, undirected};
use crate::chain::{Chain, Names, Repeats, Unfolding};
use crate::error::{Error, Result};
use crate::message::{Warning, and_more, quoted};

impl Options {
    /// The chain of `count` states with these entries, whose states are all below `count`.
    pub(crate) fn assemble(
        self,
        mut entries: Entries,
        count: usize,
        names: Names,
        warnings: &mut Vec<Warning>,
    ) -> Result<Chain, Fault> {
        check_size(count, entries.weights.len())?;
        if self.transpose {
            entries.transpose();
        }
        self.finish(Rows::from_entries(entries, count), names, warnings)
    }

    /// The process whose choices, counted from 0, have these entries.
    pub(crate) fn assemble_choices(
        self,
        mut entries: Entries,
        unfolding: &Unfolding,
        warnings: &mut Vec<Warning>,
    ) -> Result<Chain> {
        self.check_for_choices()?;
        entries.sources.iter_mut().for_each(|choice| *choice += unfolding.states as u32);
        let options = Self { are_choices: true, ..self };
        let unfolded = options.assemble(entries, unfolding.count(), unfolding.names(), warnings);
        Ok(unfolding.fold(&unfolded.map_err(|fault| fault.error)?))
    }

    pub(crate) fn check_for_choices(self) -> Result<()> {
        match self.transpose || self.undirected || self.rates || self.observed {
            true => Err(Error::usage(
                "this is a decision process, which takes none of {transpose}, {undirected}, {rates} and {observed}",
            )),
            false => Ok(()),
        }
    }

    /// The chain with these rows, which are sorted, and transposed if they need to be.
    pub(crate) fn finish(
        self,
        mut rows: Rows,
        names: Names,
        warnings: &mut Vec<Warning>,
    ) -> Result<Chain, Fault> {
        if self.undirected {
            rows = undirected::rows(rows, &names, self.rates)?;
        }
        if self.normalize && self.substochastic {
            let message = "{normalize} leaves no missing mass for {substochastic}; choose one";
            return Err(Error::invalid(message).into());
        }
        if self.normalize && self.rates {
            let message = "the entries are rates, which {normalize} would turn into the chances \
                           of a jump; leave it out";
            return Err(Error::invalid(message).into());
        }
        let sums = Sums::new(&rows, &names, self);
        if self.observed && sums.are_of_a_generator() {
            let message =
                "the entries are rates, and no counts; {!solve} takes them without {observed}";
            return Err(Error::invalid(message).into());
        }
        let has_rates = self.rates || (!self.normalize && sums.are_of_a_generator());
        let shortfalls =
            if has_rates { sums.check_rates(warnings)? } else { sums.check(warnings)? };
        let (rows, repeats) = match sums.are_plain() {
            true => (rows, Repeats::new()),
            false => rows.merged(),
        };
        if let Some((&(from, to), _)) = repeats.first_key_value() {
            let (from, to) = (quoted(&names.of(from)), quoted(&names.of(to)));
            warnings.push(Warning::note(format!(
                "the transition from {from} to {to}{} is repeated, and its entries are added up",
                and_more(repeats.len())
            )));
        }
        let chain = match self.substochastic {
            true => exit::chain(&rows, names, shortfalls)?,
            false => Chain { shortfalls, ..Chain::new(rows.into_sparse(), names) },
        };
        Ok(Chain { repeats, has_rates, ..chain })
    }
}
