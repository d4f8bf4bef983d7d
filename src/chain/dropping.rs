//! Taking states out of a chain, as analysts do with withdrawn ratings.

use super::{Chain, Names, Reward, Sparse};
use crate::error::{Error, Result};
use crate::message::{Warning, and_more, quoted};

/// Where dropping states has made a default doubtful, so that a question must not rest on it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dropped {
    pub(crate) is_start_lost: bool,
    /// The states that led to dropped ones. A closed class with one of them was none of the model's.
    pub(crate) sources: Vec<usize>,
}

impl Chain {
    /// The chain without these states and the transitions into them, and what that changed
    /// besides. Each row of probabilities is rescaled, and rates stay as they are. The other states
    /// keep their names and their order. If the model's own start is dropped, a question must name
    /// its start; and if a walk can no longer leave some states, it must name its target.
    ///
    /// ```
    /// use hedgewalk::Chain;
    ///
    /// let edges = [("B", "B", 0.6), ("B", "default", 0.2), ("B", "withdrawn", 0.2)];
    /// let chain = Chain::from_edges(edges)?;
    /// let (rated, _) = chain.without(chain.select("withdrawn")?)?;
    /// assert_eq!(rated.transitions(0).last().unwrap().1.to_string(), "0.25");
    /// # Ok::<(), hedgewalk::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a state does not exist, none would be left, or a row of probabilities would be emptied.
    pub fn without(&self, states: impl IntoIterator<Item = usize>) -> Result<(Self, Vec<Warning>)> {
        let mut places = vec![Some(0); self.state_count()];
        for state in states {
            places[self.check_state(state)?] = None;
        }
        places.iter_mut().flatten().enumerate().for_each(|(next, place)| *place = next);
        let kept = || (0..self.state_count()).filter(|&state| places[state].is_some());
        if kept().next().is_none() {
            return Err(Error::invalid("{drop} would leave no state; name fewer"));
        }

        let (mut weights, mut stuck) = (Sparse::default(), Vec::new());
        for from in kept() {
            let row = self.weights.row(from).filter_map(|(to, w)| Some((places[to]?, w.clone())));
            let length = row.map(|(to, weight)| weights.push(to, weight)).count();
            weights.end_row();
            if !self.is_absorbing(from) && self.departures(from).all(|(to, _)| places[to].is_none())
            {
                let name = quoted(&self.name(from));
                if length == 0 && !self.has_rates {
                    let fault = format!("{name} leads only to dropped states, so its row is lost");
                    return Err(Error::invalid(fault).advise("add it to {drop}"));
                }
                stuck.push(name);
            }
        }

        let set = |states: &[usize]| states.iter().filter_map(|&state| places[state]).collect();
        let values = |values: &[(usize, _)]| -> Vec<_> {
            values.iter().cloned().filter_map(|(at, value)| Some((places[at]?, value))).collect()
        };
        let reward = |Reward { per_state, per_transition, is_rounded, .. }: &Reward| Reward {
            per_choice: Vec::new(),
            is_rounded: *is_rounded,
            per_state: values(per_state),
            per_transition: (per_transition.iter().cloned())
                .filter_map(|(from, to, value)| Some((places[from]?, places[to]?, value)))
                .collect(),
        };
        // A dropped name stays as a label of no state, so that files of values may still list it.
        let labels = self.labels.iter().map(|(name, states)| (name.clone(), set(states)));
        let dropped = (0..self.state_count()).filter(|&state| places[state].is_none());
        let initial = values(&self.initial);
        let is_start_lost = initial.is_empty() && !self.initial.is_empty();
        let is_source = |&from: &usize| self.departures(from).any(|(to, _)| places[to].is_none());
        let sources: Vec<_> =
            kept().filter(is_source).chain(self.dropped.sources.clone()).collect();
        let chain = Self {
            choices: None,
            undecided: Vec::new(),
            weights,
            has_rates: self.has_rates,
            is_rounded: self.is_rounded,
            conditions: self.conditions.clone().map(|own| own.renumbered(places.clone())),
            names: Names::Listed(kept().map(|state| self.name(state).into_owned()).collect()),
            labels: labels
                .chain(dropped.map(|state| (self.name(state).into_owned(), Vec::new())))
                .collect(),
            initial,
            exits: set(&self.exits),
            shortfalls: values(&self.shortfalls),
            failures: set(&self.failures),
            unread_rewards: self.unread_rewards.clone(),
            dropped: Dropped {
                is_start_lost: is_start_lost || self.dropped.is_start_lost,
                sources: set(&sources),
            },
            rewards: self.rewards.iter().map(|(name, own)| (name.clone(), reward(own))).collect(),
            repeats: (self.repeats.iter())
                .filter_map(|(&(from, to), parts)| {
                    Some(((places[from]?, places[to]?), parts.clone()))
                })
                .collect(),
        };

        let stuck = stuck.first().map(|name| {
            let more = and_more(stuck.len());
            Warning::new(format!(
                "{name}{more} leaves only for dropped states, so now it is absorbing"
            ))
        });
        let start = is_start_lost.then(|| Warning::new("the model's own start is dropped"));
        Ok((chain, stuck.into_iter().chain(start).collect()))
    }
}
