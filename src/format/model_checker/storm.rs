//! Storm's explicit files, which have PRISM's extensions but no counts.

use crate::chain::builder::{Options, check_size};
use crate::chain::{Chain, Names};
use crate::error::{Error, Result};
use crate::format::Account;
use crate::format::listing::{Listing, check_claim};
use crate::format::model_checker::model::{self, Labels};
use crate::format::words::{self, Numbers, expected};
use crate::message::quoted;

pub(super) const DECLARATION: &str = "#DECLARATION";

pub(super) fn read(text: &str, mut options: Options, account: &mut Account) -> Result<Chain> {
    let mut lines = words::lines(text).filter(|(_, line)| !line.starts_with('#')).peekable();
    let first = lines.peek().map_or(1, |&(number, _)| number);
    let kind = lines.next_if(|(_, line)| line.starts_with(char::is_alphabetic));
    if let Some((_, kind)) = kind {
        options = model::of_type(kind, options).map_err(|error| error.at_line(first))?;
        if kind.eq_ignore_ascii_case("mdp") {
            return super::process::read(lines, None, options, account);
        }
    }

    let (mut listing, numbers) = (Listing::default(), Numbers::default());
    let (mut states, mut states_line, mut sources) = (0, first, 0);
    words::parse_lines(lines, |number, line| {
        let mut words = line.split_ascii_whitespace();
        let mut state = || words.next().and_then(words::integer);
        let (Some(from), Some(to), Some(weight), None) =
            (state(), state(), words.next(), words.next())
        else {
            return Err(expected("'source target probability'", line));
        };
        if from.max(to) >= states {
            (states, states_line) = (from.max(to).saturating_add(1), number);
            check_size(states, 0)?;
        }
        sources = sources.max(from + 1);
        listing.push(number, from, to, model::weight(weight, &numbers)?);
        Ok(())
    })?;
    check_claim(states, listing.len()).map_err(|error| error.at_line(states_line))?;
    if sources < states && !options.transpose {
        // Storm refuses such a file too. Read on, the lost states would pass for endings.
        let fault =
            format!("there are no transitions from state {sources} on, so it may be truncated");
        return Err(Error::invalid(fault).at_line(states_line).advise(match kind {
            Some(_) => "export it again; in Storm's files an absorbing state leads to itself",
            None => "if it is a whole list of edges, use {format=edges}",
        }));
    }
    listing.into_chain(states, Names::Numbered { first: 0 }, options, account)
}

pub(super) fn labels(text: &str, states: usize) -> Result<Labels> {
    let (mut labels, mut is_declaring) = (Labels::default(), true);
    words::parse_lines(words::lines(text), |_, line| {
        let mut words = line.split_ascii_whitespace();
        if is_declaring {
            for word in words {
                match word {
                    DECLARATION => {}
                    "#END" => is_declaring = false,
                    name => _ = labels.declare(name)?,
                }
            }
            return Ok(());
        }
        let state = words::state(words.next().unwrap_or(""), states)?;
        for name in words {
            let undeclared =
                || format!("label {} is not declared; add it above #END", quoted(name));
            labels.mark(labels.find(name).ok_or_else(|| Error::invalid(undeclared()))?, state);
        }
        Ok(())
    })?;
    if is_declaring {
        return Err(Error::invalid("the labels' names have no #END; the file is truncated"));
    }
    Ok(labels)
}

/// Whether a line is `source target weight`.
pub(in crate::format) fn is_transition(line: &str) -> bool {
    let words: Vec<_> = line.split_ascii_whitespace().take(3).collect();
    matches!(words[..], [from, to, _] if words::integer(from).is_some() && words::integer(to).is_some())
}
