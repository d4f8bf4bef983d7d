//! `fit`: the chain that observations suggest.

use std::fmt;
use std::iter::once;

use serde::{Deserialize, Serialize};

use super::fitted_rates::FittedRates;
#[cfg(feature = "clap")]
use super::flags;
use super::json::Named;
use super::model::{Model, Subject};
use super::page::{Facts, Page};
use super::run::{Run, refuse};
use crate::analysis::sum;
use crate::error::{Error, Result};
use crate::number::{Fraction, Quantity, relative_bound};
use crate::records::Basis;

/// The most transitions that the text lists.
const MOST_LISTED: usize = 1000;

/// The chain that observations suggest: counts, chances or rates, and standard errors.
///
/// Every other command works on that chain when it is given `--observed`.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(mut_args(flags::for_observations)))]
#[cfg_attr(
    feature = "clap",
    command(after_help = "Examples:
  hedgewalk fit customers.csv
  hedgewalk fit tickets.csv --columns id=ticket,time=changed,state=queue --records order
  hedgewalk fit tickets.csv --records events --per day --closed 2025-06-30
  hedgewalk fit patients.csv --records visits --exact-entry dead --allow jumps.csv
  hedgewalk solve customers.csv --observed --sensitivity
  hedgewalk convert customers.csv --observed -o matrix.csv")
)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Fit {
    /// Give the chances as exact fractions.
    #[cfg_attr(feature = "clap", arg(long))]
    pub exact: bool,
    /// The observations. They need not be marked as `observed`.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub model: Model,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(super) enum Findings {
    Chances(Chances),
    Rates(FittedRates),
}

/// Each table has the moves that were seen, by source and target.
#[derive(Debug, Serialize)]
pub(super) struct Chances {
    counts: Named<Named<u64>>,
    probabilities: Named<Named>,
    standard_errors: Named<Named>,
    log_likelihood: Quantity,
}

impl Fit {
    pub(super) fn find(&self, run: &mut Run) -> Result<Findings> {
        let Subject::Chain(chain) = Model { observed: true, ..self.model.clone() }.load(run)?
        else {
            unreachable!("a maze is refused as observations");
        };
        if let Some(estimate) = &run.estimate {
            let is_searched = matches!(estimate.basis, Basis::Visits(_));
            refuse(
                &[("exact", self.exact && is_searched)],
                "counts and events; rates from visits are no fractions",
            )?;
            return Ok(Findings::Rates(FittedRates::new(&chain, estimate, self.exact)));
        }
        refuse(&[("embed", self.model.embed)], "other commands, such as {!solve}")?;
        let row = |from| {
            let count = |(to, weight): (usize, &crate::Number)| {
                let count = weight.to_fraction().try_into().ok()?;
                Some((chain.name(to).into_owned(), count))
            };
            Some((
                chain.name(from).into_owned(),
                chain.weights.row(from).map(count).collect::<Option<_>>()?,
            ))
        };
        let counts: Named<Named<u64>> = (0..chain.state_count())
            .map(row)
            .collect::<Option<_>>()
            .ok_or_else(|| Error::limit("a count is past the limit of 1.8e19"))?;
        let probabilities =
            for_each(&counts, |count, total| match Quantity::exact(count / total) {
                chance if self.exact => chance,
                chance => chance.to_rounded(),
            });
        let errors = for_each(&counts, |count, total| {
            Quantity::exact(count * (total - count) / total.cubic()).sqrt()
        });
        let terms = for_each(&counts, log_likelihood);
        let log_likelihood = sum(figures(&terms).chain([&Quantity::rounded(0.0.into(), 0.0)]));
        Ok(Findings::Chances(Chances {
            counts,
            probabilities,
            standard_errors: errors,
            log_likelihood,
        }))
    }
}

/// A figure for each count, from that and its row's total.
fn for_each(
    counts: &Named<Named<u64>>,
    figure: impl Fn(&Fraction, &Fraction) -> Quantity,
) -> Named<Named> {
    let row = |(from, Named(row)): &(String, Named<u64>)| {
        let total = Fraction::from(row.iter().map(|&(_, count)| u128::from(count)).sum::<u128>());
        let cell = |(to, count): &(String, u64)| (to.clone(), figure(&(*count).into(), &total));
        (from.clone(), row.iter().map(cell).collect())
    };
    counts.0.iter().map(row).collect()
}

fn figures(table: &Named<Named>) -> impl Iterator<Item = &Quantity> {
    table.0.iter().flat_map(|(_, row)| row.figures())
}

/// n ln(n/N) = −n ln(1 + (N − n)/n), which keeps its digits where n is nearly N.
fn log_likelihood(count: &Fraction, total: &Fraction) -> Quantity {
    let [count, odds] = [count, &((total - count) / count)].map(|own| own.to_f64().value());
    Quantity::rounded((-count * libm::log1p(odds)).into(), relative_bound(6.0))
}

impl Findings {
    pub(super) fn write(&self, page: &mut Page) -> fmt::Result {
        match self {
            Self::Chances(chances) => chances.write(page),
            Self::Rates(rates) => rates.write(page),
        }
    }
}

impl Chances {
    fn write(&self, page: &mut Page) -> fmt::Result {
        let (style, hundred) = (page.style, Quantity::exact(100.into()));
        let moves =
            self.counts.0.iter().flat_map(|(from, row)| row.0.iter().map(move |own| (from, own)));
        let figures = figures(&self.probabilities).zip(figures(&self.standard_errors));
        let mut lines = moves.zip(figures).map(|((from, (to, count)), (chance, error))| {
            let [percent, error] = style.sampled(&chance.times(&hundred), &error.times(&hundred));
            let chance = if chance.is_exact() { chance.to_string() } else { percent + "%" };
            vec![from.clone(), to.clone(), count.to_string(), chance, error + "%"]
        });
        let header = ["from", "to", "moves", "chance", "standard error"].map(String::from).into();
        page.table(2, &once(header).chain(lines.by_ref().take(MOST_LISTED)).collect::<Vec<_>>())?;
        page.more(lines.count(), "more transition")?;
        writeln!(page)?;
        let mut facts = Facts::default();
        facts.add("Log-likelihood", style.decimal(&self.log_likelihood));
        page.summary(facts)
    }
}
