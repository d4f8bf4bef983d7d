//! What `fit` shows of rates.

use std::fmt;
use std::iter::once;

use serde::Serialize;

use super::bounds::left_out;
use super::json::Named;
use super::page::{Facts, Page};
use crate::chain::Chain;
use crate::number::{Fraction, Quantity, Wide, relative_bound};
use crate::records::{Basis, Estimate};

/// So many standard errors to either side hold 95% of a normal distribution.
const Z: f64 = 1.959_963_984_540_054;
/// The digits that a search and its differences are good for. That is no proof, so it is given as no bound.
const OF_A_SEARCH: f64 = 1e-6;
const MOST_LISTED: usize = 1000;

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(super) enum FittedRates {
    Events(Rates),
    #[serde(serialize_with = "left_out")]
    Visits(Rates),
}

#[derive(Debug, Serialize)]
pub(super) struct Rates {
    rates: Named<Named>,
    standard_errors: Named<Named>,
    intervals: Named<Named<[Quantity; 2]>>,
    /// Of the states that can be left.
    mean_stay: Named,
    log_likelihood: Quantity,
    #[serde(skip_serializing_if = "Option::is_none")]
    counts: Option<Named<Named<u64>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exposure: Option<Named>,
}

/// A value for each rate, given its place.
fn by_ends<T>(chain: &Chain, estimate: &Estimate, value: impl Fn(usize) -> T) -> Named<Named<T>> {
    let (name, mut places) = (|state| chain.name(state).into_owned(), 0..);
    let rows = estimate.rates.chunk_by(|one, next| one.0 == next.0).map(|row| {
        (
            name(row[0].0),
            row.iter().zip(&mut places).map(|(own, place)| (name(own.1), value(place))).collect(),
        )
    });
    rows.collect()
}

impl FittedRates {
    pub(super) fn new(chain: &Chain, estimate: &Estimate, is_exact: bool) -> Self {
        let events = if let Basis::Events { counts, exposure } = &estimate.basis {
            Some((counts, exposure))
        } else {
            None
        };
        let bound = if events.is_some() { 1e-13 } else { OF_A_SEARCH };
        let shown = |value: Fraction| match Quantity::exact(value) {
            exact if is_exact => exact,
            exact => exact.to_rounded().loosened(if events.is_some() { 0.0 } else { bound }),
        };
        let scaled = |rate: usize, factor: Wide| {
            Quantity::rounded(estimate.rates[rate].2.to_wide() * factor, bound)
        };
        let end = |rate: usize, side: f64| {
            scaled(rate, Wide::exp2(side * Z * estimate.spread(rate) * std::f64::consts::LOG2_E))
        };
        let name = |state| chain.name(state).into_owned();
        let left = (0..chain.state_count()).filter(|&state| !chain.is_absorbing(state));
        let rates = Rates {
            rates: by_ends(chain, estimate, |rate| shown(estimate.rates[rate].2.to_fraction())),
            standard_errors: by_ends(chain, estimate, |rate| {
                scaled(rate, estimate.spread(rate).into())
            }),
            intervals: by_ends(chain, estimate, |rate| [end(rate, -1.0), end(rate, 1.0)]),
            mean_stay: left.map(|state| (name(state), shown(chain.holding_time(state)))).collect(),
            log_likelihood: Quantity::within(
                estimate.log_likelihood.into(),
                rounding_of_the_likelihood(estimate).into(),
            ),
            counts: events.map(|(counts, _)| by_ends(chain, estimate, |rate| counts[rate])),
            exposure: events.map(|(_, exposure)| {
                let spent = exposure.iter().enumerate().filter(|(_, time)| !time.is_zero());
                spent.map(|(state, time)| (name(state), shown(time.clone()))).collect()
            }),
        };
        if events.is_some() { Self::Events(rates) } else { Self::Visits(rates) }
    }

    pub(super) fn write(&self, page: &mut Page) -> fmt::Result {
        let (Self::Events(own) | Self::Visits(own)) = self;
        let style = page.style;
        let has_counts = own.counts.is_some();
        let mut counts = own
            .counts
            .iter()
            .flat_map(|table| &table.0)
            .flat_map(|(_, row)| &row.0)
            .map(|(_, count)| count.to_string());
        let rates =
            own.rates.0.iter().flat_map(|(from, row)| row.0.iter().map(move |own| (from, own)));
        let errors = own.standard_errors.0.iter().flat_map(|(_, row)| row.figures());
        let intervals = own.intervals.0.iter().flat_map(|(_, row)| &row.0).map(|(_, ends)| ends);
        let mut lines =
            rates.zip(errors.zip(intervals)).map(|((from, (to, rate)), (error, [low, high]))| {
                let [sampled, error] = style.sampled(rate, error);
                let rate = if rate.is_exact() { rate.to_string() } else { sampled };
                let figures = [rate, error, format!("{low:.3} to {high:.3}")];
                [from.clone(), to.clone()].into_iter().chain(counts.next()).chain(figures).collect()
            });
        let header = ["from", "to", "moves", "rate", "standard error", "95% interval"];
        let header = header
            .into_iter()
            .filter(|&own| has_counts || own != "moves")
            .map(String::from)
            .collect();
        page.table(2, &once(header).chain(lines.by_ref().take(MOST_LISTED)).collect::<Vec<_>>())?;
        page.more(lines.count(), "more rate")?;

        writeln!(page)?;
        let stays = own.mean_stay.0.iter().take(MOST_LISTED).map(|(state, stay)| {
            let spent = own.exposure.iter().flat_map(|own| &own.0).find(|(name, _)| name == state);
            [state.clone(), stay.to_digits(3)]
                .into_iter()
                .chain(spent.map(|(_, time)| style.brief(time)))
                .collect()
        });
        let header = ["state", "mean stay"].into_iter().chain(has_counts.then_some("time watched"));
        page.table(1, &once(header.map(String::from).collect()).chain(stays).collect::<Vec<_>>())?;
        writeln!(page)?;
        let mut facts = Facts::default();
        facts.add("Log-likelihood", style.decimal(&own.log_likelihood));
        page.summary(facts)
    }
}

/// For events it is Σ n (ln rate − 1), whose terms may cancel.
fn rounding_of_the_likelihood(estimate: &Estimate) -> f64 {
    match &estimate.basis {
        Basis::Events { counts, .. } => {
            let sizes =
                estimate.rates.iter().zip(counts).map(|(own, &count)| {
                    count as f64 * (3.0 * own.2.to_wide().log10().abs() + 200.0)
                });
            sizes.sum::<f64>() * relative_bound(counts.len() as f64 + 16.0)
        }
        Basis::Visits(_) => estimate.log_likelihood.abs() * 1e-10,
    }
}
