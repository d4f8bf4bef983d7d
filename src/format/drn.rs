//! DRN, Storm's direct encoding: transitions, labels and rewards in one file.

use std::collections::HashMap;

use super::checker::{self, Labels};
use super::listing::Listing;
use super::text::{self, Numbers, check_count, expected};
use crate::chain::builder::{Options, Warning, check_size};
use crate::chain::{Chain, Names, Reward};
use crate::error::{Error, Result, quoted};
use crate::number::Number;

pub(super) fn read(text: &str, options: Options, warnings: &mut Vec<Warning>) -> Result<Chain> {
    let mut lines = text::lines(text).filter(|(_, line)| !line.starts_with("//"));
    let mut file = File::default();
    let mut key = "";
    while key != "@model" {
        let truncated = || Error::invalid("there is no @model line; the file is truncated");
        let (number, line) = lines.next().ok_or_else(truncated)?;
        file.header_line(&mut key, number, line).map_err(|error| error.at_line(number))?;
    }
    let (Some((states, states_line)), true) = (file.states, file.has_type) else {
        return Err(Error::invalid("the header needs both '@type: DTMC' and @nr_states"));
    };
    let mut last = states_line;
    for (number, line) in lines {
        file.model_line(states, number, line).map_err(|error| error.at_line(number))?;
        last = number;
    }
    check_count("states", states, file.seen).map_err(|error| error.at_line(states_line))?;
    if !file.has_transition && !options.substochastic {
        let message = format!("state {} has no transitions; the file is truncated", states - 1);
        return Err(Error::invalid(message).at_line(last));
    }
    let mut chain =
        file.listing.into_chain(states, Names::Numbered { first: 0 }, options, warnings)?;
    checker::add_labels(&mut chain, file.labels);
    for (name, reward) in file.rewards {
        checker::add_reward(&mut chain, name, reward)?;
    }
    Ok(chain)
}

/// What has been read so far.
#[derive(Default)]
struct File<'a> {
    has_type: bool,
    /// The promised number of states, and its line.
    states: Option<(usize, usize)>,
    placeholders: HashMap<&'a str, Number>,
    rewards: Vec<(&'a str, Reward)>,
    labels: Labels,
    listing: Listing,
    numbers: Numbers,
    /// The number of states begun, and what the latest one has.
    seen: usize,
    has_action: bool,
    has_transition: bool,
}

impl<'a> File<'a> {
    /// Reads a key, or a value of the latest `key`.
    fn header_line(&mut self, key: &mut &'a str, number: usize, line: &'a str) -> Result<()> {
        let mut value = line;
        if line.starts_with('@') {
            (*key, value) = line.split_once([':', ' ']).unwrap_or((line, ""));
            value = value.trim();
        }
        match *key {
            _ if value.is_empty() => {}
            "@type" => self.has_type = checker::check_type(value).map(|()| true)?,
            "@value_type" if value.contains("interval") => {
                return Err(checker::unsupported("IDTMC"));
            }
            "@value_type" | "@nr_choices" => {}
            "@parameters" => return Err(checker::unsupported("PDTMC")),
            "@placeholders" => {
                let pair = value.split_once(':');
                let (name, value) = pair.ok_or_else(|| expected("'$name : value'", line))?;
                self.placeholders
                    .insert(name.trim(), checker::weight(value.trim(), &self.numbers)?);
            }
            "@reward_models" => {
                self.rewards.extend(value.split_whitespace().map(|name| (name, Reward::new())));
            }
            "@nr_states" => {
                let count = text::integer(value).ok_or_else(|| expected("a count", value))?;
                check_size(count, 0)?;
                self.states = Some((count, number));
            }
            _ => return Err(expected("a key of the header, such as @type or @model", line)),
        }
        Ok(())
    }

    fn model_line(&mut self, states: usize, number: usize, line: &str) -> Result<()> {
        if let Some(rest) = line.strip_prefix("state") {
            let (index, rest) = first_word(rest);
            if text::state(index, states)? != self.seen {
                return Err(expected(&format!("state {}, the next in order", self.seen), line));
            }
            (self.seen, self.has_action, self.has_transition) = (self.seen + 1, false, false);
            let rest = self.rewards(rest)?;
            return self.labels(rest);
        }
        let from = self.seen.checked_sub(1).ok_or_else(|| expected("'state 0'", line))?;
        if let Some(rest) = line.strip_prefix("action") {
            if std::mem::replace(&mut self.has_action, true) {
                return Err(checker::unsupported("MDP"));
            }
            // With one action a state, its reward is one more state reward.
            return self.rewards(rest.find('[').map_or("", |open| &rest[open..])).map(drop);
        }
        let pair = line.split_once(':');
        let (to, weight) = pair.ok_or_else(|| expected("'target : probability'", line))?;
        let (to, weight) = (text::state(to.trim_end(), states)?, self.value(weight)?);
        self.listing.push(number, from, to, weight);
        self.has_transition = true;
        Ok(())
    }

    /// Reads the bracket of rewards that `text` may start with, and returns the rest.
    fn rewards<'b>(&mut self, text: &'b str) -> Result<&'b str> {
        let Some(inside) = text.strip_prefix('[') else { return Ok(text) };
        let (list, rest) = inside.split_once(']').ok_or_else(|| expected("a closing ]", text))?;
        if self.rewards.is_empty() {
            self.rewards.push((checker::UNNAMED, Reward::new()));
        }
        if list.split(',').count() != self.rewards.len() {
            let wanted = format!("{} rewards, one for each reward model", self.rewards.len());
            return Err(expected(&wanted, list));
        }
        for (place, value) in list.split(',').enumerate() {
            let value = self.value(value)?;
            if !value.is_zero() {
                self.rewards[place].1.per_state.push((self.seen - 1, value));
            }
        }
        Ok(rest.trim_start())
    }

    fn labels(&mut self, mut text: &str) -> Result<()> {
        while let Some(first) = text.chars().next() {
            let (name, rest) = match first {
                '!' => return Err(checker::unsupported("CTMC")),
                '{' => return Err(checker::unsupported("POMDP")),
                '"' => {
                    text[1..].split_once('"').ok_or_else(|| expected("a closing quote", text))?
                }
                _ => first_word(text),
            };
            let place = self.labels.find(name).map_or_else(|| self.labels.declare(name), Ok)?;
            self.labels.mark(place, self.seen - 1);
            text = rest.trim_start();
        }
        Ok(())
    }

    fn value(&self, text: &str) -> Result<Number> {
        let text = text.trim();
        if !text.starts_with('$') {
            return checker::weight(text, &self.numbers);
        }
        let value = self.placeholders.get(text).ok_or_else(|| {
            Error::invalid(format!("{} is not defined; add it to @placeholders", quoted(text)))
        })?;
        self.numbers.charge(value, text.len()).map(|()| value.clone())
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}
