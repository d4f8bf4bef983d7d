//! A chain or a reward whose table has formulas. It has numbers only once the parameters have values.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Account;
use super::listing::Listing;
use crate::chain::builder::Options;
use crate::chain::{Chain, Choices, Names, Reward, Sparse, Unfolding};
use crate::error::{Error, Result};
use crate::language::syntax::{Arithmetic, Expr};
use crate::language::{Amount, Formula, Formulas};
use crate::message::quoted;
use crate::number::Number;

pub(crate) const CHANGES_WITH_TIME: &str = "the model changes with step, but this needs one that does not; \
    such a model serves {!trace}, and {!solve} with {after}, with {reward} and {horizon}, or with {to} and {within}";

#[derive(Clone, Debug)]
pub(crate) enum Cell {
    Fixed(Number),
    /// By its place among the template's.
    Formula(usize),
    /// What the row lacks.
    Rest,
}

/// As it is written, so that a transposed table has its ends swapped.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(super) line: usize,
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) cell: Cell,
}

#[derive(Clone, Debug)]
pub(crate) struct Template {
    pub(crate) entries: Vec<Entry>,
    pub(crate) formulas: Vec<Expr>,
    pub(super) count: usize,
    pub(super) names: Names,
    pub(crate) options: Options,
    /// The formulas give mean times, which are 1 over the rates.
    pub(super) are_means: bool,
    /// Of a decision process, whose choices are among the `count` states.
    pub(super) unfolding: Option<Unfolding>,
}

/// A template with its formulas compiled.
pub(crate) struct Compiled {
    template: Arc<Template>,
    pub(crate) values: Arc<Formulas>,
    pub(crate) formulas: Vec<Formula>,
}

impl Template {
    pub(crate) fn names(&self) -> BTreeSet<String> {
        self.formulas.iter().flat_map(Expr::names).collect()
    }

    pub(crate) fn compile(self: &Arc<Self>, values: &Arc<Formulas>) -> Result<Compiled> {
        let formulas =
            self.formulas.iter().map(|formula| values.compile(formula)).collect::<Result<_>>()?;
        Ok(Compiled { template: Arc::clone(self), values: Arc::clone(values), formulas })
    }

    /// The state that an entry leaves, and the one that it leads to.
    pub(crate) fn ends(&self, entry: &Entry) -> (usize, usize) {
        if self.options.transpose { (entry.to, entry.from) } else { (entry.from, entry.to) }
    }

    /// What a row of probabilities sums to. Any that are written out tell whether they are percentages.
    pub(crate) fn whole(&self) -> Option<i64> {
        let is_large =
            |entry: &Entry| matches!(&entry.cell, Cell::Fixed(number) if number.to_f64() > 1.0);
        (!self.options.takes_any_sum())
            .then(|| if self.entries.iter().any(is_large) { 100 } else { 1 })
    }

    /// One of its chains, with a transition wherever any other may have one.
    pub(crate) fn skeleton(&self, chain: &Chain) -> Chain {
        if self.unfolding.is_some() {
            return chain.clone();
        }
        let listed = self.entries.iter().map(|entry| self.ends(entry));
        let pairs: BTreeSet<_> =
            chain.weights.entries().map(|(from, to, _)| (from, to)).chain(listed).collect();
        let entries = || pairs.iter().map(|&(from, to)| (from, to, Number::ONE));
        Chain {
            weights: Sparse::from_entries(chain.state_count(), Number::ONE, entries),
            ..chain.clone()
        }
    }
}

impl Compiled {
    pub(crate) fn changes_with_time(&self) -> bool {
        self.formulas.iter().any(|formula| formula.changes_with_time)
    }

    /// The chain of the move from this step to the next.
    pub(crate) fn chain(&self, step: usize, account: &mut Account) -> Result<Chain> {
        let Template { entries, count, names, options, .. } = &*self.template;
        let whole = self.template.whole();
        let amounts = self.formulas.iter().map(|formula| self.weight(formula, step, whole));
        let amounts = amounts.collect::<Result<Vec<_>>>()?;
        let numbers: Vec<_> = amounts.iter().map(|(_, number)| number).collect();
        let mut sums = BTreeMap::new();
        for rest in
            entries.iter().filter(|entry| matches!(entry.cell, Cell::Rest) && !options.rates)
        {
            sums.insert(self.template.ends(rest).0, Amount::from(0));
        }
        for entry in entries {
            if let Some(sum) = sums.get_mut(&self.template.ends(entry).0) {
                *sum = match &entry.cell {
                    Cell::Fixed(number) => {
                        sum.apply(Arithmetic::Plus, &number.to_fraction().into())?
                    }
                    Cell::Formula(formula) => sum.apply(Arithmetic::Plus, &amounts[*formula].0)?,
                    Cell::Rest => continue,
                };
            }
        }

        let mut listing = Listing::default();
        for entry in entries {
            let weight = match &entry.cell {
                Cell::Fixed(number) => number.clone(),
                Cell::Formula(formula) => numbers[*formula].clone(),
                Cell::Rest if options.rates => Number::ZERO,
                Cell::Rest => {
                    self.rest(entry, &sums[&self.template.ends(entry).0], whole.unwrap_or(1), step)?
                }
            };
            listing.push(entry.line, entry.from, entry.to, weight);
        }
        let chain = listing.into_chain(*count, names.clone(), *options, account);
        let chain = chain.map_err(|error| self.blame_line(error, step))?;
        if self.template.unfolding.is_some() && self.changes_with_time() {
            return Err(Error::invalid(
                "a decision process cannot change with step; make the time a part of its states",
            ));
        }
        let chain = self.template.unfolding.as_ref().map(|own| own.fold(&chain)).unwrap_or(chain);
        if chain.has_rates && self.changes_with_time() {
            return Err(Error::invalid(
                "step counts steps, but these are rates; take it out of the formulas",
            ));
        }
        Ok(Chain {
            is_rounded: amounts.iter().any(|(amount, _)| amount.exactly().is_none()),
            ..chain
        })
    }

    fn weight(
        &self,
        formula: &Formula,
        step: usize,
        whole: Option<i64>,
    ) -> Result<(Amount, Number)> {
        let blame = |error| self.values.blame(&[formula], step, formula.expr.span.mark(error));
        let mut amount = self.values.value(formula, step)?;
        if self.template.are_means {
            amount = Amount::from(1).apply(Arithmetic::Over, &amount).map_err(blame)?;
        }
        let value = amount.precisely().map_err(blame)?;
        let number = Number::compact(value.clone());
        match whole.filter(|&whole| number.is_negative() || *value > whole.into()) {
            Some(whole) => Err(blame(Error::invalid(format!(
                "this is {}, but a chance is from 0 to {whole}",
                amount.shown()
            )))),
            None => Ok((amount, number)),
        }
    }

    fn rest(&self, entry: &Entry, sum: &Amount, whole: i64, step: usize) -> Result<Number> {
        let rest = Amount::from(whole).apply(Arithmetic::Minus, sum)?;
        let fault = match rest.precisely() {
            _ if rest.is_about_zero() => return Ok(Number::ZERO),
            Ok(value) if *value > 0.into() => return Ok(Number::compact(value.clone())),
            Ok(_) => Error::invalid(format!(
                "the other chances of {} sum to {}, so 'C' would be negative",
                quoted(&self.template.names.of(self.template.ends(entry).0)),
                sum.shown()
            )),
            Err(error) => error,
        };
        Err(self.blame_line(fault.at_line(entry.line), step))
    }

    /// With the values behind the row that an error's line belongs to.
    fn blame_line(&self, error: Error, step: usize) -> Error {
        let entries = self.template.entries.iter();
        let row = entries
            .clone()
            .find(|entry| Some(entry.line) == error.line())
            .map(|own| self.template.ends(own).0);
        let formulas =
            entries.filter(|entry| Some(self.template.ends(entry).0) == row).filter_map(|entry| {
                if let Cell::Formula(formula) = entry.cell {
                    Some(&self.formulas[formula])
                } else {
                    None
                }
            });
        self.values.blame(&formulas.collect::<Vec<_>>(), step, error)
    }
}

/// A reward: what is written out, and for each formula what earns its value.
#[derive(Clone, Debug, Default)]
pub(crate) struct RewardTemplate {
    pub(crate) fixed: Reward,
    pub(crate) formulas: Vec<(Expr, Reward)>,
}

impl From<Reward> for RewardTemplate {
    fn from(fixed: Reward) -> Self {
        Self { fixed, formulas: Vec::new() }
    }
}

impl RewardTemplate {
    pub(crate) fn add(&mut self, other: Self) {
        self.fixed.add(other.fixed);
        self.formulas.extend(other.formulas);
    }

    pub(crate) fn pays_moves(&self) -> bool {
        self.formulas
            .iter()
            .map(|own| &own.1)
            .chain([&self.fixed])
            .any(|own| !own.per_transition.is_empty())
    }

    pub(crate) fn map(&self, change: impl Fn(&Reward) -> Reward) -> Self {
        let formulas =
            self.formulas.iter().map(|(formula, earners)| (formula.clone(), change(earners)));
        Self { fixed: change(&self.fixed), formulas: formulas.collect() }
    }

    pub(crate) fn following(&self, choices: &Choices, picks: &[u32]) -> Self {
        self.map(|reward| reward.following(choices, picks))
    }

    pub(crate) fn compile(&self, values: &Formulas) -> Result<Vec<Formula>> {
        self.formulas.iter().map(|(formula, _)| values.compile(formula)).collect()
    }

    /// With the values of its `compiled` formulas in a step.
    pub(crate) fn reward(
        &self,
        compiled: &[Formula],
        values: &Formulas,
        step: usize,
    ) -> Result<Reward> {
        let mut reward = self.fixed.clone();
        for (formula, (expr, earners)) in compiled.iter().zip(&self.formulas) {
            let amount = values.value(formula, step)?;
            let value = amount
                .precisely()
                .map_err(|error| values.blame(&[formula], step, expr.span.mark(error)))?;
            let value = Number::compact(value.clone());
            // What earns on one outcome of a choice has that outcome's share.
            let share = |share: &Number| match *share == Number::ONE {
                true => value.clone(),
                false => Number::compact(share.to_fraction() * value.to_fraction()),
            };
            reward
                .per_state
                .extend(earners.per_state.iter().map(|&(state, _)| (state, value.clone())));
            reward.per_transition.extend(
                earners.per_transition.iter().map(|(from, to, own)| (*from, *to, share(own))),
            );
            reward.per_choice.extend(
                earners.per_choice.iter().map(|(state, choice, own)| (*state, *choice, share(own))),
            );
            reward.is_rounded |= amount.exactly().is_none();
        }
        Ok(reward)
    }
}
