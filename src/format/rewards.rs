//! Collecting a file's rewards.

use std::collections::{BTreeMap, HashSet};

use crate::chain::builder::exact_sum;
use crate::chain::{Chain, Reward};
use crate::error::{Error, Result};
use crate::message::{counted, quoted};
use crate::number::{Fraction, Number};

/// A value, with its weight if the file has any.
type Weighted = (Number, Option<Number>);

/// A state and its choice, with the target if only that outcome earns.
type Taken = (usize, usize, Option<usize>);

/// Rewards as they are read, held against the chain.
pub(super) struct Rewards<'a> {
    chain: &'a Chain,
    seen: HashSet<usize>,
    per_state: Vec<(usize, Number)>,
    per_transition: BTreeMap<(usize, usize), Vec<Weighted>>,
    per_choice: BTreeMap<Taken, Number>,
}

impl<'a> Rewards<'a> {
    pub(super) fn new(chain: &'a Chain) -> Self {
        let (seen, per_state, per_transition, per_choice) = Default::default();
        Self { chain, seen, per_state, per_transition, per_choice }
    }

    /// An outcome's value counts by its chance.
    pub(super) fn of_choice(
        &mut self,
        taken @ (state, choice, to): Taken,
        value: Number,
    ) -> Result<()> {
        let choices = self.chain.choices.as_deref().expect("it is a process");
        let subject = || {
            format!(
                "the action {} of {}",
                quoted(&choices.name(state, choice)),
                quoted(&self.chain.name(state))
            )
        };
        let earned = to.map_or(value.clone(), |to| {
            Number::compact(value.to_fraction() * choices.chance(choice, to))
        });
        if let Some(to) = to.filter(|_| earned.is_zero() && !value.is_zero()) {
            let to = quoted(&self.chain.name(to));
            return Err(Error::invalid(format!(
                "{} does not lead to {to}; remove this reward",
                subject()
            )));
        }
        match self.per_choice.insert(taken, earned) {
            Some(_) => Err(Error::invalid(format!("duplicate value for {}; keep one", subject()))),
            None => Ok(()),
        }
    }

    pub(super) fn in_state(&mut self, state: usize, value: Number) -> Result<()> {
        if !self.seen.insert(state) {
            let name = quoted(&self.chain.name(state));
            return Err(Error::invalid(format!("duplicate value for the state {name}; keep one")));
        }
        self.per_state.push((state, value));
        Ok(())
    }

    /// A transition may come again if it has a `weight`, or as often as in the model's file.
    pub(super) fn on_transition(
        &mut self,
        (from, to): (usize, usize),
        value: Number,
        weight: Option<Number>,
    ) -> Result<()> {
        let targets = self.chain.weights.columns(from);
        if targets.binary_search(&(to as u32)).is_err() {
            let is_idle = weight.as_ref().is_some_and(Number::is_zero);
            if value.is_zero() || is_idle || (targets.is_empty() && to == from) {
                return Ok(());
            }
            let subject = self.subject((from, to));
            return Err(Error::invalid(format!("the model has no {subject}; remove this reward")));
        }
        let most = self.chain.repeats.get(&(from, to)).map_or(1, Vec::len);
        let values = self.per_transition.entry((from, to)).or_default();
        values.push((value, weight));
        if values.len() > most && values.iter().any(|(_, weight)| weight.is_none()) {
            let subject = self.subject((from, to));
            return Err(Error::invalid(format!("duplicate value for the {subject}; keep one")));
        }
        Ok(())
    }

    /// With each repeated transition's values averaged by weight. A model checker's file
    /// `omits_zeros`, so there a lone value does not stand for all the repeats.
    pub(super) fn finish(self, omits_zeros: bool) -> Result<Reward> {
        let mut per_transition = Vec::with_capacity(self.per_transition.len());
        for (&(from, to), values) in &self.per_transition {
            let repeats = self.chain.repeats.get(&(from, to)).map_or(&[][..], Vec::as_slice);
            if let [(only, _)] = &values[..]
                && (repeats.is_empty() || !omits_zeros)
            {
                per_transition.push((from, to, only.clone()));
                continue;
            }
            let own: Option<Vec<_>> = values.iter().map(|(_, weight)| weight.clone()).collect();
            let weights = own.as_deref().unwrap_or(repeats);
            let total = exact_sum(weights);
            let are_alike = omits_zeros && weights.iter().all(|weight| *weight == weights[0]);
            if (values.len() < weights.len() && !are_alike)
                || weights.iter().any(Number::is_negative)
                || total.is_zero()
            {
                let fault = format!(
                    "the {} has {} for {}, so their mean is not known",
                    self.subject((from, to)),
                    counted(values.len(), "value"),
                    counted(weights.len(), "line")
                );
                return Err(Error::invalid(fault).advise(match omits_zeros {
                    true => {
                        "zeros are left out, and nothing says which action earns; give {reward} a \
                         table from,to,value with the mean"
                    }
                    false => "give a value for each",
                }));
            }
            let parts = values.iter().zip(weights);
            let earned = parts.fold(Fraction::ZERO, |sum, ((value, _), weight)| {
                sum + value.to_fraction() * weight.to_fraction()
            });
            per_transition.push((from, to, Number::from_fraction(earned / total)));
        }
        let per_choice =
            self.per_choice.into_iter().map(|((state, choice, _), value)| (state, choice, value));
        Ok(Reward {
            per_state: self.per_state,
            per_transition,
            per_choice: per_choice.collect(),
            ..Reward::new()
        })
    }

    fn subject(&self, (from, to): (usize, usize)) -> String {
        let [from, to] = [from, to].map(|state| quoted(&self.chain.name(state)));
        format!("transition from {from} to {to}")
    }
}
