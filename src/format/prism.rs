//! PRISM's explicit files: `.tra`, `.lab`, `.srew`, `.trew`, and all of them in one `.pexp`.

use std::collections::HashMap;

use super::checker::{self, Labels};
use super::listing::{Listing, check_claim};
use super::rewards::Rewards;
use super::text::{self, Numbers, check_count, expected};
use crate::chain::builder::{Options, Warning, check_size};
use crate::chain::{Chain, Names, Reward};
use crate::error::{Error, Result, quoted};
use crate::number::Number;

/// A file's text from some line on, up to the next heading.
#[derive(Clone, Copy)]
pub(super) struct Section<'a> {
    text: &'a str,
    lines_before: usize,
}

impl<'a> Section<'a> {
    pub(super) fn whole(text: &'a str) -> Self {
        Self { text, lines_before: 0 }
    }

    /// Cuts a `.pexp` file before each heading that follows some content.
    fn all(text: &'a str) -> Vec<Self> {
        const HEADINGS: [&str; 6] = [
            "Transitions",
            "States",
            "Labels",
            "Reward structure",
            "State rewards",
            "Transition rewards",
        ];
        let mut sections = Vec::new();
        let mut rest = Self::whole(text);
        for mark in memchr::memmem::find_iter(text.as_bytes(), b"\n#") {
            let (before, after) = rest.text.split_at(mark + 1 - (text.len() - rest.text.len()));
            let section = Self { text: before, ..rest };
            let heading = after[1..].trim_start_matches(' ');
            let is_heading = HEADINGS.iter().any(|known| heading.starts_with(known));
            // A reward structure has two headings, so look no further back than a few lines.
            let mut recent = before.lines().rev().filter(|line| !line.trim().is_empty()).take(9);
            if is_heading && recent.any(|line| !line.starts_with('#')) {
                sections.push(section);
                rest =
                    Self { text: after, lines_before: rest.lines_before + before.lines().count() };
            }
        }
        sections.push(rest);
        sections
    }

    pub(super) fn content(self) -> impl Iterator<Item = (usize, &'a str)> {
        let lines = text::lines(self.text).filter(|(_, line)| !line.starts_with('#'));
        lines.map(move |(number, line)| (number + self.lines_before, line))
    }

    /// What follows these words in a comment above the content.
    pub(super) fn heading(self, words: &str) -> Option<&'a str> {
        let mut comments = text::lines(self.text).map_while(|(_, line)| line.strip_prefix('#'));
        comments.find_map(|comment| comment.trim_start().strip_prefix(words))
    }

    pub(super) fn reward_name(self) -> Option<&'a str> {
        self.heading("Reward structure")?.split('"').nth(1).filter(|name| !name.is_empty())
    }

    pub(super) fn is_rewards(self) -> bool {
        let headings = ["Reward structure", "State rewards", "Transition rewards"];
        headings.into_iter().any(|words| self.heading(words).is_some())
    }

    /// The counts on the first line, and that line's number.
    pub(super) fn counts(self) -> Result<(Vec<usize>, usize)> {
        let (number, line) = self.content().next().unwrap_or((self.lines_before + 1, ""));
        let counts = text::integers(line).filter(|counts| counts.len() >= 2);
        let counts = counts.ok_or_else(|| expected("the counts 'states entries'", line));
        Ok((counts.map_err(|error| error.at_line(number))?, number))
    }

    /// The number of lines after the counts.
    pub(super) fn entry_count(self) -> usize {
        self.content().skip(1).count()
    }
}

pub(super) fn read(text: &str, options: Options, warnings: &mut Vec<Warning>) -> Result<Chain> {
    let sections = Section::all(text);
    let is_transitions = |section: &&Section| section.heading("Transitions").is_some();
    let main = sections.iter().find(is_transitions).unwrap_or(&sections[0]);
    let mut chain = transitions(*main, options, warnings)?;
    for &section in &sections {
        if section.heading("Labels").is_some() {
            let labels = labels(section, checker::own_states(&chain))?;
            checker::add_labels(&mut chain, labels);
        } else if section.is_rewards() {
            let reward = reward(section, &chain)?;
            checker::add_reward(
                &mut chain,
                section.reward_name().unwrap_or(checker::UNNAMED),
                reward,
            )?;
        }
    }
    Ok(chain)
}

fn transitions(section: Section, options: Options, warnings: &mut Vec<Warning>) -> Result<Chain> {
    let kind = section.heading("Transitions (").and_then(|rest| rest.split(')').next());
    kind.map_or(Ok(()), checker::check_type)?;
    let (counts, counts_line) = section.counts()?;
    let at_counts = |error: Error| error.at_line(counts_line);
    let [states, promised] = counts[..] else {
        return Err(at_counts(checker::unsupported(if counts.len() == 3 {
            "MDP"
        } else {
            "POMDP"
        })));
    };
    check_size(states, promised).map_err(at_counts)?;

    let (mut listing, mut initial, numbers) = (Listing::default(), Vec::new(), Numbers::default());
    for (number, line) in section.content().skip(1) {
        let mut words = line.split_ascii_whitespace();
        let mut parse = || match (words.next(), words.next()) {
            (Some("-"), Some(state)) => text::state(state, states).map(|state| initial.push(state)),
            (Some(from), Some(first)) if first.contains(':') => {
                let from = text::state(from, states)?;
                [first].into_iter().chain(&mut words).try_for_each(|word| {
                    let mut parts = word.split(':');
                    let pair = parts.next().zip(parts.next());
                    let (weight, to) =
                        pair.ok_or_else(|| expected("'probability:target'", word))?;
                    listing.push(
                        number,
                        from,
                        text::state(to, states)?,
                        checker::weight(weight, &numbers)?,
                    );
                    Ok(())
                })
            }
            (from, to) => {
                let (from, to, weight) = match (from, to, words.next(), words.next()) {
                    (Some(from), Some(to), Some(weight), action)
                        if action.is_none_or(|name| !Number::is_spelled(name)) =>
                    {
                        (from, to, checker::weight(weight, &numbers)?)
                    }
                    _ => return Err(expected("'source target probability'", line)),
                };
                listing.push(number, text::state(from, states)?, text::state(to, states)?, weight);
                Ok(())
            }
        };
        parse().map_err(|error| error.at_line(number))?;
    }
    // Whether the count includes the lines of initial states is left open by PRISM's manual.
    if promised != listing.len() + initial.len() {
        check_count("transitions", promised, listing.len()).map_err(at_counts)?;
    }
    check_claim(states, listing.len()).map_err(at_counts)?;
    let chain = listing.into_chain(states, Names::Numbered { first: 0 }, options, warnings);
    let mut chain = chain.map_err(|error| if kind.is_none() { or_rates(error) } else { error })?;
    checker::set_initial(&mut chain, initial);
    Ok(chain)
}

/// Without its heading, only the row sums give a continuous-time model away.
fn or_rates(error: Error) -> Error {
    if !error.to_string().contains(" sums to ") {
        return error;
    }
    let rates = "rates would make it a continuous-time model (CTMC), which is not supported";
    text::reworded(&error, |message| format!("{message}; {rates}"))
}

pub(super) fn labels(section: Section, states: usize) -> Result<Labels> {
    let mut lines = section.content();
    let (mut labels, mut places) = (Labels::default(), HashMap::new());
    let Some((number, declarations)) = lines.next() else { return Ok(labels) };
    let malformed = || expected("labels like 0=\"init\" 1=\"done\"", declarations).at_line(number);
    let mut rest = declarations;
    while !rest.is_empty() {
        let (index, tail) = rest.split_once("=\"").ok_or_else(malformed)?;
        let (name, tail) = tail.split_once('"').ok_or_else(malformed)?;
        let place = labels.declare(name).map_err(|error| error.at_line(number))?;
        if places.insert(text::integer(index).ok_or_else(malformed)?, place).is_some() {
            let message = format!("duplicate label number {index}; give each label its own");
            return Err(Error::invalid(message).at_line(number));
        }
        rest = tail.trim_start();
    }
    for (number, line) in lines {
        let mut parse = || {
            let parts = line.split_once(':');
            let (state, indices) = parts.ok_or_else(|| expected("'state: label numbers'", line))?;
            let state = text::state(state.trim(), states)?;
            indices.split_ascii_whitespace().try_for_each(|word| {
                let place = text::integer(word).and_then(|index| places.get(&index));
                place.map(|&place| labels.mark(place, state)).ok_or_else(|| {
                    Error::invalid(format!(
                        "label {} is not declared in the first line",
                        quoted(word)
                    ))
                })
            })
        };
        parse().map_err(|error| error.at_line(number))?;
    }
    Ok(labels)
}

pub(super) fn reward(section: Section, chain: &Chain) -> Result<Reward> {
    let (counts, counts_line) = section.counts()?;
    let at_counts = |error: Error| error.at_line(counts_line);
    let [states, promised] = counts[..] else { return Err(at_counts(checker::unsupported("MDP"))) };
    if states != checker::own_states(chain) && states != chain.state_count() {
        return Err(at_counts(Error::invalid(format!(
            "these rewards are for {states} states, but the model has {}; give its own file",
            checker::own_states(chain)
        ))));
    }
    check_count("rewards", promised, section.entry_count()).map_err(at_counts)?;
    numbered_rewards(section.content().skip(1), chain)
}

/// Lines that are all `state reward` or all `source target reward`, as Storm writes them too.
pub(super) fn numbered_rewards<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    chain: &Chain,
) -> Result<Reward> {
    let (mut rewards, numbers, mut width) = (Rewards::new(chain), Numbers::default(), None);
    let state = |word| text::state(word, chain.state_count());
    for (number, line) in lines {
        let words: Vec<_> = line.split_ascii_whitespace().take(4).collect();
        let mut parse = || match (&words[..], *width.get_or_insert(words.len())) {
            (&[from, value], 2) => rewards.add(state(from)?, None, numbers.parse(value)?),
            (&[from, to, value], 3) => {
                rewards.add(state(from)?, Some(state(to)?), numbers.parse(value)?)
            }
            (_, 3) => Err(expected("'source target reward'", line)),
            _ => Err(expected("'state reward'", line)),
        };
        parse().map_err(|error| error.at_line(number))?;
    }
    Ok(rewards.finish())
}
