//! What `solve` is asked about rewards, and by what convention they are counted.

use serde::Serialize;

use super::Solve;
use super::sampling::StandardErrors;
use crate::analysis::query::{Accrual, EachState};
use crate::analysis::{Accounting, Accrued, Counting, Problem};
use crate::chain::{Absorbing, Reward};
use crate::error::{Error, Result};
use crate::maze::Clock;
use crate::message::{Warning, and_more, listed, quoted};
use crate::number::{Fraction, Number, Quantity};
use crate::report::figure::FigureList;
use crate::report::json::Named;
use crate::report::moment::{Moment, no_fractions, number};
use crate::report::page::{Facts, Page, at_most, percentage};
use crate::report::rewards::{Columns, add_facts};
use crate::report::run::{Run, named, refuse};
use crate::report::unit::Unit;
use crate::report::walk::Walker;

const ENDLESS: &str = "a state that the walk never leaves earns for ever; end that with {horizon}, with a \
                       {discount} above 0, or by naming it in {to}";

/// The request's rewards. Without a convention they count until the target.
pub(super) struct Rewards {
    pub(super) columns: Columns,
    pub(super) rewards: Vec<Reward>,
    pub(super) convention: Option<Convention>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Convention {
    horizon: Option<Number>,
    /// For each column.
    discount: Named<Number>,
    /// With rates there is none.
    count: Option<Counting>,
    #[serde(skip)]
    horizon_words: Option<String>,
    /// A way of counting alone still counts until the target, even a default one.
    #[serde(skip)]
    is_until_target: bool,
    /// Otherwise only a target that is named stops the walk.
    #[serde(skip)]
    has_named_target: bool,
}

#[derive(Debug, Default, Serialize)]
pub(super) struct Earned {
    /// It is asked for, and may then be undefined.
    #[serde(skip_serializing_if = "Option::is_none")]
    expected_reward: Option<Option<Quantity>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected_rewards: Option<Named<Option<Quantity>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    convention: Option<Convention>,
}

impl Solve {
    pub(super) fn has_convention(&self) -> bool {
        self.horizon.is_some() || self.discount.is_some() || self.count.is_some()
    }

    pub(super) fn rewards(
        &self,
        run: &mut Run,
        walker: &Walker,
        clock: Option<Clock>,
    ) -> Result<Option<Rewards>> {
        if self.reward.is_empty() {
            let settings = [
                ("horizon", self.horizon.is_some()),
                ("discount", self.discount.is_some()),
                ("count", self.count.is_some()),
            ];
            let settings = if self.best.is_some() { &[] } else { &settings[..] };
            return refuse(settings, "a {reward}; name one").map(|()| None);
        }
        let is_counted = self.count.is_some() && run.unit == Unit::Time;
        refuse(&[("count", is_counted)], "steps; with rates a reward is an integral over time")?;
        let (columns, rewards) = Columns::read(run, &self.reward, walker.chain(), walker.guest())?;
        let convention = self
            .has_convention()
            .then(|| self.convention(run, walker, &columns, clock))
            .transpose()?;
        Ok(Some(Rewards { columns, rewards, convention }))
    }

    fn convention(
        &self,
        run: &mut Run,
        walker: &Walker,
        columns: &Columns,
        clock: Option<Clock>,
    ) -> Result<Convention> {
        let horizon = self.horizon.as_ref().map(|text| Moment::read(run, "horizon", text, clock));
        let (horizon_words, horizon) = horizon.transpose()?.map(|at| (at.words, at.value)).unzip();
        Ok(Convention {
            horizon,
            discount: discounts(self.discount.as_deref().unwrap_or("0"), &columns.names)?,
            count: run.unit.choose(Some(self.count.unwrap_or_default()), None),
            horizon_words,
            is_until_target: self.horizon.is_none() && self.discount.is_none(),
            has_named_target: !self.walk.to.is_empty() || !walker.chain().exits.is_empty(),
        })
    }
}

/// From `3%` or `cost=6%,life=0`. One without a name is for all other columns.
pub(super) fn discounts(text: &str, names: &[String]) -> Result<Named<Number>> {
    let fault = |fault: String| Error::invalid(named("discount").and(fault));
    let (mut own, mut others, mut doubt) = (vec![None; names.len()], None, None);
    for item in text.split(',') {
        let (name, rate) =
            item.rsplit_once('=').map_or((None, item), |(name, rate)| (Some(name.trim()), rate));
        let value = number("discount", rate)?;
        doubt = doubt.or_else(|| ambiguity(rate.trim(), &value));
        let column = |name: &str| {
            let loose =
                || names.iter().position(|known| known.to_lowercase() == name.to_lowercase());
            names.iter().position(|known| known == name).or_else(loose).ok_or_else(|| {
                let known = listed(names.iter().map(|name| quoted(name)));
                fault(format!(" names {}, but the rewards are {known}", quoted(name)))
            })
        };
        let place = match name {
            Some(name) => &mut own[column(name)?],
            None => &mut others,
        };
        if place.replace(value).is_some() {
            return Err(fault(format!(
                " {} has two discounts for one reward; write one with a point, as in 3.5%, or name each, as in cost=6%,life=0",
                quoted(text)
            )));
        }
    }
    if let Some(doubt) = doubt {
        return Err(fault(doubt));
    }
    let of_column = |(name, own): (&String, Option<Number>)| match own.or(others.clone()) {
        Some(discount) => Ok((name.clone(), discount)),
        None => {
            Err(fault(format!(" has none for {}; add ,{name}=0 if that is meant", quoted(name))))
        }
    };
    names.iter().zip(own).map(of_column).collect()
}

/// A bare number from 0.5 on is a factor to some users, and a rate or a percentage to others.
fn ambiguity(text: &str, value: &Number) -> Option<String> {
    if text.contains('%') || value.to_f64() < 0.5 {
        return None;
    }
    let as_rate = percentage(value);
    let fault = match value.to_f64() {
        1.0 => format!("a factor or a rate; write 0% for no discount, or {as_rate}"),
        ..1.0 => {
            let (factor, rest) = (value.to_fraction(), Fraction::ONE - value.to_fraction());
            let in_percent = Quantity::exact(&rest / factor * Fraction::from(100));
            format!(
                "a factor or a rate; write the rate as {} or {as_rate}, or as {}% for a factor of \
                 exactly {text}",
                percentage(&Number::from_fraction(rest)),
                in_percent.to_rounded().to_digits(15),
            )
        }
        _ => format!("a percentage or a rate; write {text}% or {as_rate}"),
    };
    Some(format!(" {text} may be {fault}"))
}

impl Rewards {
    pub(super) fn has_convention(&self) -> bool {
        self.convention.is_some()
    }

    pub(super) fn until_target(&self) -> &[Reward] {
        if self.has_convention() { &[] } else { &self.rewards }
    }

    /// What each column comes to by the convention, or else nothing.
    pub(super) fn by_convention(
        &self,
        run: &mut Run,
        problem: &Problem,
        all_states: bool,
    ) -> Result<Vec<Accrued>> {
        let Some(convention) = &self.convention else { return Ok(Vec::new()) };
        run.stage("adding up the rewards");
        let mut accrued = Vec::new();
        let mut is_rational = true;
        // Neighbouring columns with one discount are one query.
        for alike in convention.discount.0.chunk_by(|one, next| one.1 == next.1) {
            let accounting = convention.accounting(&alike[0].1);
            is_rational &= accounting.is_rational(problem.question.chain);
            let query = Accrual(&self.rewards[accrued.len()..][..alike.len()], &accounting);
            accrued.extend(if all_states {
                problem.ask(&EachState(query))
            } else {
                problem.ask(&query)
            }?);
        }
        let is_floating = problem.question.is_exact && !is_rational;
        run.warn(is_floating.then(|| no_fractions("rewards with a horizon or a discount")));
        let is_endless = accrued.iter().any(|own| own.total().is_none_or(Quantity::is_infinite));
        run.warn((is_endless && !convention.is_until_target).then(|| Warning::note(ENDLESS)));
        Ok(accrued)
    }

    /// A state's reward is earned by a step from it, and no step is taken from the target.
    pub(super) fn unearned(&self, walk: &Absorbing) -> Option<Warning> {
        let is_lost =
            |(state, value): &&(usize, Number)| walk.is_target(*state) && !value.is_zero();
        let paid = self.rewards.iter().flat_map(|reward| &reward.per_state).filter(is_lost);
        let paid: std::collections::BTreeSet<_> = paid.map(|&(state, _)| state).collect();
        let stops =
            self.convention.as_ref().is_none_or(|own| own.is_until_target || own.has_named_target);
        let first = paid.first().filter(|_| stops)?;
        Some(Warning::note(format!(
            "the reward of the target {}{} is not earned, since the walk stops there; to pay it on \
             arrival, put it on the transitions into the target",
            quoted(&walk.chain.name(*first)),
            and_more(paid.len())
        )))
    }
}

impl Earned {
    pub(super) fn new(wanted: Rewards, accrued: &[Accrued]) -> Self {
        let totals = accrued.iter().map(|accrued| accrued.total.clone()).collect();
        Self::of(&wanted.columns, totals, wanted.convention)
    }

    pub(super) fn of(
        columns: &Columns,
        totals: Vec<Option<Quantity>>,
        convention: Option<Convention>,
    ) -> Self {
        let (expected_reward, expected_rewards) = columns.split(totals);
        Self { expected_reward, expected_rewards, convention }
    }

    pub(super) fn add_figures(&self, list: &mut FigureList) {
        list.add_rewards(
            ["expected_reward", "expected_rewards"],
            &self.expected_reward,
            &self.expected_rewards,
        );
    }

    pub(super) fn best_mut(&mut self) -> Option<&mut Quantity> {
        self.expected_reward.as_mut()?.as_mut()
    }

    pub(super) fn has_horizon(&self) -> bool {
        self.convention.as_ref().is_some_and(|convention| convention.horizon.is_some())
    }

    pub(super) fn add_to(&self, facts: &mut Facts, page: &Page, errors: &StandardErrors) {
        let style = page.style;
        let errors =
            errors.expected_rewards.iter().flat_map(Named::figures).chain(&errors.expected_reward);
        add_facts(
            facts,
            ("Expected reward", style),
            &self.expected_reward,
            &self.expected_rewards,
            errors,
        );
        facts.maybe(
            "Counted",
            self.convention.as_ref().map(|convention| convention.words(style.unit)),
        );
        let bound = page.bounds.get("expected_rewards").or(page.bounds.get("expected_reward"));
        let bound = bound.filter(|_| self.convention.is_some());
        facts.maybe("Error of the reward", bound.map(at_most));
    }
}

impl Convention {
    /// Of each column.
    pub(super) fn accountings(&self) -> Vec<Accounting> {
        self.discount.0.iter().map(|(_, discount)| self.accounting(discount)).collect()
    }

    fn accounting(&self, discount: &Number) -> Accounting {
        let accounting =
            Accounting::new().discount(discount.clone()).counting(self.count.unwrap_or_default());
        match &self.horizon {
            Some(horizon) => accounting.horizon(horizon.clone()),
            None if self.is_until_target => accounting.until_the_target(),
            None => accounting,
        }
    }

    fn words(&self, unit: Unit) -> String {
        let span = match &self.horizon_words {
            Some(words) => format!("{} {words}", unit.choose("over", "until")),
            None => "without a horizon".to_owned(),
        };
        let (Named(discounts), each) = (&self.discount, unit.choose("a step", "a unit of time"));
        let discount = match &discounts[0].1 {
            first if discounts.iter().any(|(_, own)| own != first) => {
                let own =
                    discounts.iter().map(|(name, own)| format!("{name} by {}", percentage(own)));
                format!("discounting {} {each}", listed(own))
            }
            none if none.is_zero() => "not discounted".to_owned(),
            all => format!("discounted by {} {each}", percentage(all)),
        };
        let count = self.count.map_or("continuously".to_owned(), |count| count.to_string());
        format!("{span}, {count}, {discount}")
    }
}
