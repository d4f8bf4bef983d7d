//! Reading PRISM's transitions, labels and rewards.

use std::collections::{HashMap, HashSet};

use super::Section;
use crate::chain::builder::{Amounts, Options, check_size};
use crate::chain::{Chain, Names, Reward};
use crate::error::{Error, Result};
use crate::format::Account;
use crate::format::listing::{Listing, check_claim};
use crate::format::model_checker::model::{self, Half, Labels};
use crate::format::model_checker::process;
use crate::format::rewards::Rewards;
use crate::format::words::{self, Numbers, check_count, expected};
use crate::message::quoted;
use crate::number::Number;

pub(in crate::format::model_checker) fn read(
    text: &str,
    options: Options,
    account: &mut Account,
) -> Result<Chain> {
    let sections = Section::all(text);
    let is_transitions = |section: &&Section| section.heading("Transitions").is_some();
    let main = sections.iter().find(is_transitions).unwrap_or(&sections[0]);
    let mut chain = transitions(*main, options, account)?;
    // A structure's state rewards and its transition rewards are paired by their positions.
    let (mut halves, mut positions) = (Vec::new(), [0; 2]);
    for &section in &sections {
        if section.heading("Labels").is_some() {
            let labels = labels(section, model::own_states(&chain))?;
            model::add_labels(&mut chain, labels);
        } else if section.is_rewards() {
            let reward = reward(section, &chain);
            let is_of_transitions = section.heading("Transition rewards").is_some()
                || reward.as_ref().is_ok_and(|reward| {
                    !(reward.per_transition.is_empty() && reward.per_choice.is_empty())
                });
            let position = &mut positions[usize::from(is_of_transitions)];
            halves.push((section.reward_name(), *position, reward));
            *position += 1;
        }
    }
    let unnamed: HashSet<_> = halves
        .iter()
        .filter(|(name, ..)| name.is_none())
        .map(|&(_, position, _)| position)
        .collect();
    let halves = halves.into_iter().map(|(name, position, reward)| {
        let name = name.map_or_else(|| model::unnamed(position, unnamed.len()), str::to_owned);
        Half { place: name.clone(), name, reward }
    });
    model::add_halves(&mut chain, halves.collect(), account)?;
    Ok(chain)
}

fn transitions(section: Section, options: Options, account: &mut Account) -> Result<Chain> {
    let kind = section.heading("Transitions (").and_then(|rest| rest.split(')').next());
    // Without its heading, only the row sums give a continuous-time model away.
    let unheaded = Options { amounts: Amounts::Rates, ..options };
    let options = kind.map_or(Ok(unheaded), |kind| model::of_type(kind, options))?;
    let (counts, counts_line) = section.counts()?;
    let at_counts = |error: Error| error.at_line(counts_line);
    let (states, promised) = match counts[..] {
        [states, promised] => (states, promised),
        [states, choices, promised] => {
            return process::read(
                section.content().skip(1),
                Some([states, choices, promised]),
                options,
                account,
            );
        }
        _ => return Err(at_counts(model::unsupported("POMDP"))),
    };
    check_size(states, promised).map_err(at_counts)?;

    let mut listing = Listing::default();
    let mut initial = Vec::new();
    let numbers = Numbers::default();
    let state = |word| words::state(word, states);
    words::parse_lines(section.content().skip(1), |number, line| {
        let mut words = line.split_ascii_whitespace();
        match [words.next(), words.next(), words.next(), words.next()] {
            [Some("-"), Some(start), ..] => initial.push(state(start)?),
            [Some(from), Some(first), ..] if first.contains(':') => {
                let from = state(from)?;
                for word in line.split_ascii_whitespace().skip(1) {
                    let (to, weight) = in_row(word, states, &numbers)?;
                    listing.push(number, from, to, weight);
                }
            }
            [Some(from), Some(to), Some(weight), action]
                if !action.is_some_and(Number::is_spelled) =>
            {
                let weight = model::weight(weight, &numbers)?;
                listing.push(number, state(from)?, state(to)?, weight);
            }
            _ => return Err(expected("'source target probability'", line)),
        }
        Ok(())
    })?;
    // Whether the count includes the lines of initial states is left open by PRISM's manual.
    if promised != listing.len() + initial.len() {
        check_count("transitions", promised, listing.len()).map_err(at_counts)?;
    }
    check_claim(states, listing.len()).map_err(at_counts)?;
    let mut chain = listing.into_chain(states, Names::Numbered { first: 0 }, options, account)?;
    model::set_initial(&mut chain, initial);
    Ok(chain)
}

/// In the row form, a source is followed by words `value:target`.
fn in_row(word: &str, states: usize, numbers: &Numbers) -> Result<(usize, Number)> {
    let mut parts = word.split(':');
    let (value, to) =
        parts.next().zip(parts.next()).ok_or_else(|| expected("'value:target'", word))?;
    Ok((words::state(to, states)?, model::weight(value, numbers)?))
}

pub(in crate::format::model_checker) fn labels(section: Section, states: usize) -> Result<Labels> {
    let mut lines = section.content();
    let (mut labels, mut places) = (Labels::default(), HashMap::new());
    let Some((number, declarations)) = lines.next() else { return Ok(labels) };
    let malformed = || expected("labels like 0=\"init\" 1=\"done\"", declarations).at_line(number);
    let mut rest = declarations;
    while !rest.is_empty() {
        let (index, tail) = rest.split_once("=\"").ok_or_else(malformed)?;
        let (name, tail) = tail.split_once('"').ok_or_else(malformed)?;
        let place = labels.declare(name).map_err(|error| error.at_line(number))?;
        if places.insert(words::integer(index).ok_or_else(malformed)?, place).is_some() {
            let message = format!("duplicate label number {index}; give each label its own");
            return Err(Error::invalid(message).at_line(number));
        }
        rest = tail.trim_start();
    }
    words::parse_lines(lines, |_, line| {
        let parts = line.split_once(':');
        let (state, indices) = parts.ok_or_else(|| expected("'state: label numbers'", line))?;
        let state = words::state(state.trim(), states)?;
        for word in indices.split_ascii_whitespace() {
            let place = words::integer(word).and_then(|index| places.get(&index));
            let undeclared = || format!("label {} is not declared in the first line", quoted(word));
            labels.mark(*place.ok_or_else(|| Error::invalid(undeclared()))?, state);
        }
        Ok(())
    })?;
    Ok(labels)
}

pub(in crate::format::model_checker) fn reward(section: Section, chain: &Chain) -> Result<Reward> {
    let (counts, counts_line) = section.counts()?;
    let at_counts = |error: Error| error.at_line(counts_line);
    let (states, promised) = (counts[0], counts[counts.len() - 1]);
    if states != model::own_states(chain) && states != chain.state_count() {
        return Err(at_counts(Error::invalid(format!(
            "these rewards are for {states} states, but the model has {}; give its own file",
            model::own_states(chain)
        ))));
    }
    check_count("rewards", promised, section.entry_count()).map_err(at_counts)?;
    numbered_rewards(section.content().skip(1), chain)
}

/// Lines that are all `state reward` or all `source target reward`, as Storm writes them too.
pub(in crate::format::model_checker) fn numbered_rewards<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    chain: &Chain,
) -> Result<Reward> {
    let (mut rewards, numbers, mut width) = (Rewards::new(chain), Numbers::default(), None);
    let state = |word: &str| words::state(word, chain.state_count());
    words::parse_lines(lines, |_, line| {
        let parts: Vec<_> = line.split_ascii_whitespace().collect();
        match (&parts[..], *width.get_or_insert(parts.len())) {
            ([from, row @ ..], _) if line.contains(':') => row.iter().try_for_each(|word| {
                let (to, value) = in_row(word, chain.state_count(), &numbers)?;
                rewards.on_transition((state(from)?, to), value, None)
            }),
            (&[from, value], 2) => rewards.in_state(state(from)?, numbers.parse(value)?),
            (&[from, to, value], 3) => {
                rewards.on_transition((state(from)?, state(to)?), numbers.parse(value)?, None)
            }
            (&[from, position, to, value], 4) if chain.choices.is_some() => {
                let from = state(from)?;
                let choices = chain.choices.iter().zip(words::integer(position));
                let choice =
                    choices.filter_map(|(choices, position)| choices.of(from).nth(position)).next();
                let choice = choice.ok_or_else(|| {
                    expected("the number of one of the state's choices", position)
                })?;
                rewards.of_choice((from, choice, Some(state(to)?)), numbers.parse(value)?)
            }
            (_, 4) if chain.choices.is_some() => {
                Err(expected("'source choice target reward'", line))
            }
            (_, 3) => Err(expected("'source target reward'", line)),
            _ => Err(expected("'state reward'", line)),
        }
    })?;
    rewards.finish(true)
}

/// Whether these are PRISM's counts and first transition, rather than two rows of a table.
pub(in crate::format) fn are_counts(first: &str, second: &str) -> bool {
    let Some(counts) = words::integers(first) else { return false };
    let words: Vec<_> = second.split_ascii_whitespace().take(8).collect();
    let [source, next, ..] = words[..] else { return false };
    // A table's header may be a cell short too, but it goes on with its own first name.
    let is_source = source == "-" || words::integer(source).is_some_and(|state| state < counts[0]);
    let is_longer = words.len() > counts.len() && words::integer(next).is_some();
    (2..=4).contains(&counts.len())
        && is_source
        && (is_longer || next.contains(':'))
        && !counts
            .iter()
            .skip(1)
            .any(|&name| counts.len() > 2 && words::integer(source) == Some(name))
}
