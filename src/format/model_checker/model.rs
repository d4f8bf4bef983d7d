//! What the model checkers' formats share: labels, rewards, and the kinds of model.

use std::collections::{HashMap, HashSet};

use crate::chain::builder::{Amounts, Options};
use crate::chain::{Chain, INIT, Reward, UnreadReward};
use crate::error::{Error, ErrorKind, Result};
use crate::format::Account;
use crate::format::words::{Numbers, expected};
use crate::message::{Message, Warning, counted, listed, quoted};
use crate::number::Number;

/// The number of states that the file has, without one added for the missing mass.
pub(super) fn own_states(chain: &Chain) -> usize {
    chain.state_count() - chain.exits.len().min(1)
}

/// Labels in the order of their declaration.
#[derive(Default)]
pub(super) struct Labels {
    places: HashMap<String, usize>,
    sets: Vec<(String, Vec<usize>)>,
}

impl Labels {
    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    pub(super) fn declare(&mut self, name: &str) -> Result<usize> {
        if self.places.insert(name.to_owned(), self.sets.len()).is_some() {
            return Err(Error::invalid(format!("duplicate label {}; rename one", quoted(name))));
        }
        self.sets.push((name.to_owned(), Vec::new()));
        Ok(self.sets.len() - 1)
    }

    pub(super) fn mark(&mut self, place: usize, state: usize) {
        self.sets[place].1.push(state);
    }
}

pub(super) fn add_labels(chain: &mut Chain, labels: Labels) {
    chain.labels = labels.sets;
    for (_, states) in &mut chain.labels {
        states.sort_unstable();
        states.dedup();
    }
    let initial = chain.labels.iter().find(|(name, states)| name == INIT && !states.is_empty());
    if let Some((_, states)) = initial {
        set_initial(chain, states.clone());
    }
}

pub(super) fn set_initial(chain: &mut Chain, mut states: Vec<usize>) {
    states.sort_unstable();
    states.dedup();
    chain.initial = states.into_iter().map(|state| (state, Number::ONE)).collect();
}

/// Adds a reward structure, or its other half: one name may have state and transition rewards.
pub(super) fn add_reward(chain: &mut Chain, name: &str, reward: Reward) -> Result<()> {
    const MOST_STRUCTURES: usize = 10_000;
    let Some((_, known)) = chain.rewards.iter_mut().find(|(known, _)| known == name) else {
        if chain.rewards.len() == MOST_STRUCTURES {
            let message =
                format!("there are more reward structures than the limit of {MOST_STRUCTURES}");
            return Err(Error::limit(message));
        }
        chain.rewards.push((name.to_owned(), reward));
        return Ok(());
    };
    let kinds = |r: &Reward| {
        [!r.per_state.is_empty(), !(r.per_transition.is_empty() && r.per_choice.is_empty())]
    };
    if kinds(known).into_iter().zip(kinds(&reward)).any(|(old, new)| old && new) {
        let name = quoted(name);
        return Err(Error::invalid(format!("duplicate reward structure {name}; rename one")));
    }
    known.add(reward);
    Ok(())
}

/// The state rewards or the transition rewards of a structure, as they were read.
pub(super) struct Half {
    pub(super) name: String,
    /// It is the same for two halves that belong together, even if one has lost its name.
    pub(super) place: String,
    pub(super) reward: Result<Reward>,
}

/// Rewards may never be asked for, so a bad half does not stop the work. But the rest of its
/// structure would be a wrong reward, and is left out with it.
pub(super) fn add_halves(
    chain: &mut Chain,
    halves: Vec<Half>,
    account: &mut Account,
) -> Result<()> {
    let (mut places, mut faults) = (Vec::new(), HashMap::new());
    for Half { name, place, reward } in halves {
        match reward.and_then(|reward| add_reward(chain, &name, reward)) {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
            Err(error) => {
                account.warn(Warning::new(Message::of("left out ").joined(&error.message())));
                account.left_out(format!("the reward {}", quoted(&name)));
                faults.entry(place.clone()).or_insert(error.message());
            }
        }
        places.push((name, place));
    }
    for (name, place) in places {
        if let Some(fault) = faults.get(&place) {
            chain.unread_rewards.push(UnreadReward { name, fault: fault.clone() });
        }
    }
    let unread: HashSet<_> = chain.unread_rewards.iter().map(|unread| &unread.name).collect();
    chain.rewards.retain(|(name, _)| !unread.contains(name));
    Ok(())
}

/// What the reward structure at this position is called, if it is one of `unnamed` without a name.
pub(super) fn unnamed(position: usize, unnamed: usize) -> String {
    if unnamed == 1 { "default".to_owned() } else { (position + 1).to_string() }
}

pub(super) fn describe(chain: &Chain, format: &str, account: &mut Account) {
    let (states, transitions) = (own_states(chain), chain.transition_count());
    account.is(format!(
        "a {format} model of {} and {}",
        counted(states, "state"),
        counted(transitions, "transition")
    ));
    let rewards: Vec<_> = chain.rewards.iter().map(|(name, _)| quoted(name)).collect();
    match (chain.labels.len(), rewards.is_empty()) {
        (0, true) => {}
        (labels, true) => account.took(format!("with {}", counted(labels, "label"))),
        (labels, false) => account.took(format!(
            "with {} and rewards called {}",
            counted(labels, "label"),
            listed(rewards)
        )),
    }
}

/// The options for a model of this type, which must be a chain's or a decision process's.
pub(super) fn of_type(kind: &str, options: Options) -> Result<Options> {
    match &*kind.to_uppercase() {
        "DTMC" if options.rates => {
            Err(Error::invalid("this is a DTMC, which holds probabilities; leave out {rates}"))
        }
        "DTMC" | "MDP" => Ok(options),
        "CTMC" => Ok(Options { rates: true, amounts: Amounts::Rates, ..options }),
        _ => Err(unsupported(kind)),
    }
}

pub(super) fn type_of(chain: &Chain) -> &'static str {
    if chain.has_rates { "CTMC" } else { "DTMC" }
}

pub(super) fn unsupported(kind: &str) -> Error {
    const RESOLVE: &str = "fix a strategy and export the DTMC that it induces";
    let upper = kind.to_uppercase();
    let (what, remedy) = match upper.as_str() {
        "POMDP" | "IPOMDP" => ("a partially observable Markov decision process", RESOLVE),
        "MA" | "MARKOV AUTOMATON" => {
            ("a Markov automaton, a continuous-time decision process", RESOLVE)
        }
        "SMG" | "STPG" | "CSG" => ("a stochastic game", RESOLVE),
        "IDTMC" | "IMDP" => ("an interval model", "choose one probability from each interval"),
        "PDTMC" => ("a parametric model", "give each parameter a value"),
        _ => return expected("the model type DTMC, CTMC or MDP", kind),
    };
    Error::invalid(format!(
        "this is {what} ({upper}), but only Markov chains and decision processes are supported; {remedy}"
    ))
}

/// A transition's probability or rate, which must not be an interval.
pub(super) fn weight(word: &str, numbers: &Numbers) -> Result<Number> {
    if word.starts_with('[') { Err(unsupported("IDTMC")) } else { numbers.parse(word) }
}
