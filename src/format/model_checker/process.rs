//! The transitions of a decision process, as PRISM and Storm list them.

use super::model;
use crate::chain::builder::{Options, check_size};
use crate::chain::{Chain, Names, Unfolding};
use crate::error::{Error, Result};
use crate::format::Account;
use crate::format::listing::{Listing, check_claim};
use crate::format::words::{self, Numbers, check_count, expected};

/// Lines `source choice target probability [action]`, in the order of their sources and choices. The
/// `counts` are PRISM's of the states, the choices and the transitions.
pub(super) fn read<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    counts: Option<[usize; 3]>,
    options: Options,
    account: &mut Account,
) -> Result<Chain> {
    let (numbers, mut entries, mut initial) = (Numbers::default(), Vec::new(), Vec::new());
    let state = |word| words::state(word, counts.map_or(u32::MAX as usize, |[states, ..]| states));
    words::parse_lines(lines, |number, line| {
        let malformed = || expected("'source choice target probability'", line);
        match line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
            ["-", .., start, "1"] | ["-", start] => initial.push(state(start)?),
            [from, choice, to, weight, ref action @ ..] if action.len() <= 1 => {
                let choice = (state(from)?, words::integer(choice).ok_or_else(malformed)?);
                let action = action.first().copied().unwrap_or("");
                entries.push((
                    number,
                    choice,
                    state(to)?,
                    model::weight(weight, &numbers)?,
                    action,
                ));
            }
            _ => return Err(malformed()),
        }
        Ok(())
    })?;
    let mentioned =
        entries.iter().map(|&(_, (from, _), to, ..)| from.max(to) + 1).max().unwrap_or(1);
    let states = counts.map_or(mentioned, |[states, ..]| states);
    check_size(states, entries.len()).and_then(|()| check_claim(states, entries.len()))?;

    let (mut unfolding, mut listing) =
        (Unfolding::new(states, Names::Numbered { first: 0 }), Listing::default());
    let mut latest: Option<(usize, usize)> = None;
    for (line, (from, choice), to, weight, action) in entries {
        if latest != Some((from, choice)) {
            let is_next = latest.map_or(choice == 0, |(state, last)| {
                (from, choice) == (state, last + 1) || (from > state && choice == 0)
            });
            if !is_next {
                let fault =
                    "sort the lines by source and choice, and number each state's choices from 0";
                return Err(Error::invalid(format!(
                    "choice {choice} of state {from} is out of order; {fault}"
                ))
                .at_line(line));
            }
            unfolding.add(from, action);
            latest = Some((from, choice));
        }
        listing.push(line, unfolding.count() - 1, to, weight);
    }
    match counts {
        Some([_, choices, transitions])
            if transitions != listing.len() + initial.len() || initial.is_empty() =>
        {
            check_count("transitions", transitions, listing.len())?;
            check_count("choices", choices, unfolding.count() - states)?;
        }
        None if latest.is_none_or(|(last, _)| last + 1 < states) => {
            return Err(Error::invalid(
                "the last states have no transitions, so the file may be truncated; export it again",
            ));
        }
        _ => {}
    }
    let mut process = listing.into_process(&unfolding, options, account)?;
    model::set_initial(&mut process, initial);
    Ok(process)
}
