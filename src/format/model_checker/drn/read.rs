//! Reading DRN.

use std::collections::HashMap;

use crate::chain::builder::{Options, check_size};
use crate::chain::{Chain, Names, Reward, Unfolding};
use crate::error::{Error, Result};
use crate::format::Account;
use crate::format::listing::Listing;
use crate::format::model_checker::model::{self, Labels};
use crate::format::words::{self, Numbers, check_count, expected};
use crate::message::quoted;
use crate::number::Number;

pub(in crate::format) fn read(
    text: &str,
    options: Options,
    account: &mut Account,
) -> Result<Chain> {
    let mut lines = words::lines(text).filter(|(_, line)| !line.starts_with("//"));
    let mut file = File { reward_names: reward_names(text), options, ..File::default() };
    let mut key = "";
    while key != "@model" {
        let truncated = || Error::invalid("there is no @model line; the file is truncated");
        let (number, line) = lines.next().ok_or_else(truncated)?;
        file.header_line(&mut key, number, line).map_err(|error| error.at_line(number))?;
    }
    let (Some((states, states_line)), true) = (file.states, file.has_type) else {
        return Err(Error::invalid("the header needs both @type and @nr_states"));
    };
    file.unfolding = file.is_process.then(|| Unfolding::new(states, Names::Numbered { first: 0 }));
    let mut last = states_line;
    for (number, line) in lines {
        file.model_line(states, number, line).map_err(|error| error.at_line(number))?;
        last = number;
    }
    check_count("states", states, file.seen).map_err(|error| error.at_line(states_line))?;
    file.check_total()?;
    file.check_action().map_err(|error| error.at_line(last))?;
    if !file.has_transition && !options.substochastic && file.total.is_none() {
        let message = format!("state {} has no transitions; the file is truncated", states - 1);
        return Err(Error::invalid(message).at_line(last));
    }
    let mut chain = match &file.unfolding {
        Some(unfolding) => file.listing.into_process(unfolding, file.options, account),
        None => {
            file.listing.into_chain(states, Names::Numbered { first: 0 }, file.options, account)
        }
    }?;
    for (structure, from, value) in file.on_leaving {
        let jumps = chain.weights.row(from).map(|(to, _)| (from, to, value.clone()));
        file.rewards[structure].1.per_transition.extend(jumps);
    }
    model::add_labels(&mut chain, file.labels);
    if file.rewards.is_empty() {
        file.rewards.extend(file.reward_names.split_whitespace().map(|name| (name, Reward::new())));
    }
    let unnamed = file.rewards.iter().filter(|(name, _)| name.is_empty()).count();
    for (position, (name, reward)) in file.rewards.into_iter().enumerate() {
        let name =
            if name.is_empty() { model::unnamed(position, unnamed) } else { name.to_owned() };
        model::add_reward(&mut chain, &name, reward)?;
    }
    model::describe(&chain, "DRN", account);
    Ok(chain)
}

/// What follows `@reward_models`, with its blanks: each name is followed by one, and may be empty.
fn reward_names(text: &str) -> &str {
    let header = &text[..text.find("@model").unwrap_or(0)];
    let Some((_, rest)) = header.split_once("@reward_models") else { return "" };
    let end = ["\n@", "\n//"].iter().filter_map(|next| rest.find(next)).min();
    let names = &rest[..end.unwrap_or(rest.len())];
    names.strip_prefix(':').unwrap_or(names).trim_matches(['\r', '\n'])
}

/// What has been read so far.
#[derive(Default)]
struct File<'a> {
    has_type: bool,
    is_process: bool,
    unfolding: Option<Unfolding>,
    options: Options,
    /// The promised number of states, and its line.
    states: Option<(usize, usize)>,
    placeholders: HashMap<&'a str, Number>,
    reward_names: &'a str,
    rewards: Vec<(&'a str, Reward)>,
    /// What each jump from a state earns, after the structure and the state.
    on_leaving: Vec<(usize, usize, Number)>,
    labels: Labels,
    listing: Listing,
    numbers: Numbers,
    /// The number of states begun, and what the latest one has.
    seen: usize,
    has_action: bool,
    has_transition: bool,
    /// The total rate that it claims, with its line, and that of its transitions so far.
    total: Option<(Number, usize)>,
    sum: f64,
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
            "@type" => {
                (self.options, self.has_type) = (model::of_type(value, self.options)?, true);
                self.is_process = value.eq_ignore_ascii_case("mdp");
            }
            "@value_type" if value.contains("interval") => {
                return Err(model::unsupported("IDTMC"));
            }
            "@value_type" | "@nr_choices" | "@reward_models" => {}
            "@parameters" => return Err(model::unsupported("PDTMC")),
            "@placeholders" => {
                let pair = value.split_once(':');
                let (name, value) = pair.ok_or_else(|| expected("'$name : value'", line))?;
                self.placeholders.insert(name.trim(), model::weight(value.trim(), &self.numbers)?);
            }
            "@nr_states" => {
                let count = words::integer(value).ok_or_else(|| expected("a count", value))?;
                check_size(count, 0)?;
                self.states = Some((count, number));
            }
            _ => return Err(expected("a key of the header, such as @type or @model", line)),
        }
        Ok(())
    }

    fn model_line(&mut self, states: usize, number: usize, line: &str) -> Result<()> {
        if let Some(rest) = line.strip_prefix("state") {
            let (index, mut rest) = first_word(rest);
            if words::state(index, states)? != self.seen {
                return Err(expected(&format!("state {}, the next in order", self.seen), line));
            }
            self.check_total().and_then(|()| self.check_action())?;
            (self.seen, self.has_action, self.has_transition) = (self.seen + 1, false, false);
            (self.total, self.sum) = (None, 0.0);
            if let Some(claim) = rest.strip_prefix('!').filter(|_| self.options.rates) {
                let (total, after) = first_word(claim);
                (self.total, rest) = (Some((self.value(total)?, number)), after);
            }
            let rest = self.rewards(rest, false)?;
            return self.labels(rest);
        }
        let from = self.seen.checked_sub(1).ok_or_else(|| expected("'state 0'", line))?;
        if let Some(rest) = line.strip_prefix("action") {
            let (name, bracket) = rest.split_at(rest.find('[').unwrap_or(rest.len()));
            if self.has_action && !self.is_process {
                return Err(Error::invalid(
                    "a second action makes this a decision process; write @type: MDP",
                ));
            } else if self.has_action {
                self.check_action()?;
            }
            (self.has_action, self.has_transition) = (true, false);
            let name = name.trim().trim_matches('"').replace("__NOLABEL__", "");
            self.unfolding.iter_mut().for_each(|unfolding| _ = unfolding.add(from, &name));
            // With one action a state and one step a visit, its reward is one more state reward.
            return self.rewards(bracket, self.options.rates || self.is_process).map(drop);
        } else if self.is_process && !self.has_action {
            return Err(expected("'action'", line));
        }
        let from = self.unfolding.as_ref().map_or(from, |unfolding| unfolding.count() - 1);
        let pair = line.split_once(':');
        let (to, weight) = pair.ok_or_else(|| expected("'target : probability'", line))?;
        let (to, weight) = (words::state(to.trim_end(), states)?, self.value(weight)?);
        self.sum += weight.to_f64();
        self.listing.push(number, from, to, weight);
        self.has_transition = true;
        Ok(())
    }

    /// In a process every state has an action, and every action a transition.
    fn check_action(&self) -> Result<()> {
        match self.is_process && self.seen > 0 && !self.has_transition {
            true => Err(Error::invalid(format!(
                "state {} lacks transitions; the file is truncated",
                self.seen - 1
            ))),
            false => Ok(()),
        }
    }

    /// Holds the latest state's rates against its total, which Storm prints to six digits or more.
    fn check_total(&self) -> Result<()> {
        match &self.total {
            Some((total, line)) if (total.to_f64() - self.sum).abs() > 1e-4 * self.sum + 1e-300 => {
                let (state, total) = (self.seen - 1, total.shown());
                let fault = format!(
                    "state {state} has the total rate {total}, but its rates sum to {}; the file \
                     is truncated or damaged",
                    self.sum as f32
                );
                Err(Error::invalid(fault).at_line(*line))
            }
            _ => Ok(()),
        }
    }

    /// Reads the bracket of rewards that `text` may start with, and returns the rest.
    fn rewards<'b>(&mut self, text: &'b str, is_per_jump: bool) -> Result<&'b str> {
        let Some(inside) = text.strip_prefix('[') else { return Ok(text) };
        let (list, rest) = inside.split_once(']').ok_or_else(|| expected("a closing ]", text))?;
        let count = list.split(',').count();
        if self.rewards.is_empty() {
            let named: Vec<_> = self.reward_names.split_whitespace().collect();
            let all: Vec<_> = self.reward_names.split_terminator(' ').collect();
            let names = match named.len() {
                0 => vec![""; count],
                length if length != count && all.len() == count => all,
                _ => named,
            };
            self.rewards.extend(names.into_iter().map(|name| (name, Reward::new())));
        }
        if count != self.rewards.len() {
            let wanted = format!("{} rewards, one for each reward model", self.rewards.len());
            return Err(expected(&wanted, list));
        }
        for (place, value) in list.split(',').enumerate() {
            let value = self.value(value)?;
            match (is_per_jump, &self.unfolding) {
                _ if value.is_zero() => {}
                (true, Some(own)) => self.rewards[place].1.per_choice.push((
                    self.seen - 1,
                    own.count() - own.states - 1,
                    value,
                )),
                (true, None) => self.on_leaving.push((place, self.seen - 1, value)),
                (false, _) => self.rewards[place].1.per_state.push((self.seen - 1, value)),
            }
        }
        Ok(rest.trim_start())
    }

    fn labels(&mut self, mut text: &str) -> Result<()> {
        while let Some(first) = text.chars().next() {
            let (name, rest) = match first {
                '!' => return Err(expected("a label, since only a CTMC has a total rate", text)),
                '{' => return Err(model::unsupported("POMDP")),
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
            return model::weight(text, &self.numbers);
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
