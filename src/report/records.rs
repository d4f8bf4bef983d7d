//! The settings by which records or a period's matrix become rates, and the way back.

use super::model::Model;
use super::run::{Run, refuse};
use super::unit::Unit;
use crate::analysis::Question;
use crate::chain::{Chain, Sparse};
use crate::error::{Error, Result};
use crate::format::{Reader, Records, jumps};
use crate::message::{Warning, grouped};
use crate::number::{Number, Quantity};
use crate::parallel;
use crate::records::embed;

/// The most states whose matrix for a time is worked out. It is dense.
const MOST_STATES: usize = 2000;
/// A smaller change to an entry is usual for rounded and sampled chances.
const GREAT_CHANGE: f64 = 0.01;

impl Model {
    pub(super) fn check_records(&self) -> Result<()> {
        let gives_rates = self.records.is_some_and(Records::give_rates);
        let of_both = [("per", self.per.is_some()), ("censored", !self.censored.is_empty())];
        refuse(if gives_rates { &[] } else { &of_both }, "{records=events} or {records=visits}")?;
        refuse(
            &[("closed", self.closed.is_some() && self.records != Some(Records::Events))],
            "{records=events}",
        )?;
        let of_visits =
            [("allow", self.allow.is_some()), ("exact_entry", !self.exact_entry.is_empty())];
        refuse(
            if self.records == Some(Records::Visits) { &[] } else { &of_visits },
            "{records=visits}",
        )?;
        refuse(
            &[("drop", gives_rates && !self.drop.is_empty())],
            "a finished chain; for records, use {censored}",
        )
    }

    pub(super) fn for_rates(&self, run: &mut Run, mut reader: Reader) -> Result<Reader> {
        let names = |lists: &[String]| {
            lists
                .iter()
                .flat_map(|list| list.split(','))
                .map(|name| name.trim().to_owned())
                .collect()
        };
        let declared = reader.declared();
        (declared.per, declared.closed) = (self.per, self.closed.clone());
        (declared.censored, declared.exact_entries) =
            (names(&self.censored), names(&self.exact_entry));
        declared.allowed =
            self.allow.as_ref().map(|file| run.read_values("", file, jumps::read)).transpose()?;
        Ok(reader)
    }
}

pub(super) fn embedded(run: &mut Run, chain: &Chain) -> Result<Chain> {
    refuse(
        &[(
            "embed",
            chain.choices.is_some() || run.followed.is_some() || run.what_if.chain_at.is_some(),
        )],
        "one fixed matrix",
    )?;
    let (embedded, change) = embed(chain, &run.host)?;
    run.took(format!(
        "taken as rates for its period, which changes no entry by more than {change:.1e}"
    ));
    run.warn(
        (!chain.rewards.is_empty())
            .then(|| Warning::new("the model's own rewards are for steps, and are left out")),
    );
    run.warn((change >= GREAT_CHANGE).then(|| {
        Warning::new(format!("no rates fit this matrix well: an entry changes by {change:.2}, and the figures are of the changed one"))
    }));
    run.embedding_error = Some(Quantity::within(change.into(), 1e-14.into()));
    (run.unit, run.what_if.skeleton) = (Unit::Time, None);
    Ok(embedded)
}

/// The chain whose step is so much time of a chain of rates.
pub(super) fn stepped(run: &mut Run, chain: &Chain, time: &Number) -> Result<Chain> {
    refuse(
        &[("step", !chain.has_rates)],
        "a chain of rates; for another period of a matrix, add {embed}",
    )?;
    if chain.state_count() > MOST_STATES {
        let fault =
            format!("the matrix for a time is past the limit of {} states", grouped(MOST_STATES));
        return Err(Error::limit(fault));
    }
    let silent = run.host.clone().on_event(|_| ());
    let rows = parallel::map(0..chain.state_count(), |from| {
        Question::new(chain).from([from]).on(&silent).after(time)
    });
    let (mut weights, mut bound) = (Sparse::default(), 0.0f64);
    for row in rows {
        for (to, chance) in row?.into_iter().enumerate().filter(|(_, chance)| !chance.is_zero()) {
            bound = bound.max(chance.bound_as_number());
            weights.push(to, format!("{chance:#}").parse().unwrap_or_else(|_| chance.to_number()));
        }
        weights.end_row();
    }
    run.took(format!("as its matrix for the time {time}, to a relative {bound:.0e}"));
    run.warn(
        (!chain.rewards.is_empty())
            .then(|| Warning::new("the model's own rewards are for rates, and are left out")),
    );
    Ok(Chain { weights, has_rates: false, ..chain.with_rates(&[]) })
}
