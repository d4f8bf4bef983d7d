//! Counting moves between named states.

use foldhash::HashMap;

use crate::chain::builder::{Entries, Options};
use crate::chain::{Chain, Names};
use crate::error::{Error, Result};
use crate::format::Account;
use crate::format::table::numbering::Numbering;
use crate::format::table::roles::{Roles, ask};
use crate::format::table::spelling;
use crate::message::counted;

#[derive(Default)]
pub(super) struct Tally<'a> {
    names: Numbering<'a>,
    /// Each way of writing a state.
    spellings: HashMap<&'a str, u32>,
    /// For each state, how early in a record it has come, and how often at that place.
    earliest: Vec<(usize, u64)>,
    moves: HashMap<(u32, u32), u64>,
    /// The states that the reading adds for walks to end in.
    endings: Vec<u32>,
}

impl<'a> Tally<'a> {
    /// A program that holds a column as floats writes state 3 as `3.0`.
    #[inline]
    pub(super) fn state(&mut self, text: &'a str) -> u32 {
        *self.spellings.entry(text).or_insert_with(|| {
            let whole =
                text.strip_suffix(".0").filter(|rest| spelling::whole_number(rest).is_some());
            let state = self.names.of(whole.unwrap_or(text));
            self.earliest.resize(self.names.texts.len(), (usize::MAX, 0));
            state
        })
    }

    pub(super) fn name(&self, state: u32) -> &'a str {
        self.names.texts[state as usize]
    }

    pub(super) fn names(&self) -> &[&'a str] {
        &self.names.texts
    }

    pub(super) fn has_moves(&self) -> bool {
        !self.moves.is_empty()
    }

    /// Notes that so many records have this state at this place, counted from 0.
    #[inline]
    pub(super) fn seen(&mut self, state: u32, place: usize, count: u64) {
        let earliest = &mut self.earliest[state as usize];
        if place < earliest.0 {
            *earliest = (place, 0);
        }
        if place == earliest.0 {
            earliest.1 += count;
        }
    }

    #[inline]
    pub(super) fn moved(&mut self, from: u32, to: u32, count: u64) {
        *self.moves.entry((from, to)).or_default() += count;
    }

    /// A state that the reading adds for walks to end in.
    pub(super) fn ending(&mut self, name: &'a str) -> u32 {
        let state = self.state(name);
        if !self.endings.contains(&state) {
            self.endings.push(state);
        }
        state
    }

    /// Adds so many of one walk, in which `None` is a gap.
    pub(super) fn walked(&mut self, walk: impl IntoIterator<Item = Option<u32>>, count: u64) {
        let mut before = None;
        for (place, state) in
            walk.into_iter().skip_while(Option::is_none).enumerate().filter(|_| count > 0)
        {
            state.into_iter().for_each(|state| self.seen(state, place, count));
            before.zip(state).into_iter().for_each(|(from, to)| self.moved(from, to, count));
            before = state;
        }
    }

    /// Neither the order of its states nor its start depends on the order of the file's lines.
    pub(super) fn into_chain(self, roles: &Roles, account: &mut Account) -> Result<Chain> {
        let Self { names: Numbering { texts: names, .. }, earliest, moves, endings, .. } = self;
        if moves.is_empty() {
            return Err(Error::invalid(
                "no move was observed, since no record has two states in a row; in a log, the id must be \
                 the same on all lines of one subject",
            ));
        }
        let mut leaves = vec![false; names.len()];
        moves.keys().for_each(|&(from, to)| leaves[from as usize] |= from != to);
        let mut order: Vec<_> = (0..names.len()).filter(|&state| earliest[state].1 > 0).collect();
        let rank = |state: usize| (earliest[state].0, u64::MAX - earliest[state].1, names[state]);
        order.sort_by_key(|&state| (!leaves[state], rank(state)));
        let start = order[0];
        if order.iter().all(|&state| spelling::whole_number(names[state]).is_some()) {
            order.sort_by_key(|&state| spelling::whole_number(names[state]));
        }
        let mut places = vec![0; names.len()];
        order.iter().zip(0..).for_each(|(&state, place)| places[state] = place);

        let mut entries = Entries::default();
        for (&(from, to), &count) in &moves {
            entries.push(places[from as usize], places[to as usize], count.into());
        }
        let names: Vec<_> = order.iter().map(|&state| names[state].to_owned()).collect();
        let total = counted(moves.values().sum::<u64>() as usize, "move");
        account.took(format!("with {total} among {}", counted(names.len(), "state")));
        if !roles.are_declared {
            ask::check_twins(&names, roles, |_| true)?;
        }
        account.endings = endings.iter().map(|&state| places[state as usize]).collect();
        let options = Options { normalize: true, ..Options::default() };
        let chain =
            options.assemble(entries, names.len(), Names::Listed(names), &mut account.warnings);
        let initial = vec![(places[start], 1.into())];
        Ok(Chain { initial, ..chain.map_err(|fault| fault.error)? })
    }
}
