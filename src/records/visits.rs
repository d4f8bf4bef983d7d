//! Rates from irregular visits, by maximum likelihood.
//!
//! Some steps of expectation maximisation, which cannot go astray, start Newton's method on the rates'
//! logarithms. Its last matrix is the information, whose inverse is their covariance.

use std::collections::BTreeMap;

use nalgebra::{DMatrix, DVector};

use super::history::{Basis, Estimate, History, UNSEEN};
use super::likelihood::{Cell, Likelihood, MOST_JUMPS, Point};
use crate::chain::Sparse;
use crate::chain::graph::{UNREACHED, distances};
use crate::error::{Error, Result};
use crate::message::{Warning, counted, listed};
use crate::number::Number;
use crate::parallel;

const MOST_STATES: usize = 30;
const MOST_RATES: usize = 200;
const FIRST_STEPS: usize = 30;
const MOST_STEPS: usize = 150;
/// With more distinct intervals, those within a share of one another are merged until the last steps.
const MANY_INTERVALS: usize = 30_000;
const NEARLY_ALIKE: f64 = 0.02;
/// A fit has converged if Newton's step would add less to the logarithm of the likelihood.
const LEAST_GAIN: f64 = 1e-11;
/// A falling rate runs to 0 once fewer jumps than this are put down to it.
const FEWEST_JUMPS: f64 = 1e-4;
/// A rate is not told by the data if its logarithm has a greater standard error.
const WIDEST_SPREAD: f64 = 5.0;

/// A search among the rates of some jumps.
struct Search<'a> {
    history: &'a History<'a>,
    jumps: Vec<(usize, usize)>,
    logs: DVector<f64>,
    /// The jumps whose rates have run to 0.
    vanished: Vec<(usize, usize)>,
}

/// Without any `allowed` jumps, they are the pairs that were seen in succession. Entries into the
/// states that are `exact` are exactly dated.
pub(crate) fn fit_visits(
    history: &History,
    allowed: Option<Vec<(usize, usize)>>,
    exact: &[usize],
) -> Result<Estimate> {
    let seen = || history.pairs.weights.entries().map(|(from, to, _)| (from, to)).collect();
    let mut jumps: Vec<_> = allowed.unwrap_or_else(seen);
    jumps.retain(|(from, to)| from != to);
    jumps.sort_unstable();
    jumps.dedup();
    let states = history.pairs.state_count();
    if states > MOST_STATES || jumps.len() > MOST_RATES {
        let size = format!("{} and {}", counted(states, "state"), counted(jumps.len(), "jump"));
        let fault =
            format!("{size} are past the limit of {MOST_STATES} and {MOST_RATES} for visits");
        return Err(Error::limit(fault).advise("merge some states, or list fewer jumps in {allow}"));
    }
    let whole = likelihood(history, &jumps, exact)?;
    let coarse = (whole.size() > MANY_INTERVALS).then(|| whole.coarse(NEARLY_ALIKE));
    let mut search = Search::new(history, &whole, jumps);
    search.approach(coarse.as_ref().unwrap_or(&whole))?;
    let covariance = search.converge(coarse.as_ref().unwrap_or(&whole))?;
    let point = search.polish(&whole, &covariance)?;
    search.finish(&point, covariance)
}

/// Refuses a pair that the `jumps` make impossible.
fn likelihood(history: &History, jumps: &[(usize, usize)], exact: &[usize]) -> Result<Likelihood> {
    let states = history.pairs.state_count();
    let graph = Sparse::from_entries(states, (), || jumps.iter().map(|&(from, to)| (from, to, ())));
    let distance: Vec<_> = (0..states).map(|from| distances(&graph, [from])).collect();
    let mut lengths = BTreeMap::<_, Vec<f64>>::new();
    for [one, next] in
        history.successive().filter(|[one, next]| one.state.max(next.state) != UNSEEN)
    {
        let (from, to) = (one.state as usize, next.state as usize);
        if distance[from][to] == UNREACHED {
            let fault = format!(
                "no allowed jumps lead {}, as seen since line {}",
                history.name((from, to)),
                one.line
            );
            return Err(Error::invalid(fault)
                .advise("add a jump to {allow}, or correct the line")
                .at_line(next.line as usize));
        }
        let length = (history.times[next.time as usize] - history.times[one.time as usize])
            / f64::from(history.unit);
        if length > 0.0 && !graph.span(from).is_empty() {
            lengths.entry((from, to)).or_default().push(length);
        }
    }
    let cells = parallel::map(lengths, |((from, to), mut lengths)| {
        lengths.sort_unstable_by(f64::total_cmp);
        let intervals =
            lengths.chunk_by(|one, next| one == next).map(|same| (same[0], same.len() as f64));
        Cell {
            from,
            to,
            is_exact: from != to && exact.contains(&to),
            intervals: intervals.collect(),
        }
    });
    match cells.iter().any(|cell| cell.from != cell.to) {
        true => Ok(Likelihood { states, cells }),
        false => Err(Error::invalid("no change of state was seen, so there is no rate to find")),
    }
}

impl<'a> Search<'a> {
    /// It starts as if each change had been one jump at the end of its interval.
    fn new(history: &'a History, likelihood: &Likelihood, jumps: Vec<(usize, usize)>) -> Self {
        let sum = |test: &dyn Fn(&Cell) -> bool, term: fn(&(f64, f64)) -> f64| -> f64 {
            likelihood
                .cells
                .iter()
                .filter(|cell| test(cell))
                .flat_map(|cell| &cell.intervals)
                .map(term)
                .sum()
        };
        let usual =
            sum(&|_| true, |(length, count)| length * count) / sum(&|_| true, |(_, count)| *count);
        let stay =
            |state| usual + sum(&|cell| cell.from == state, |(length, count)| length * count);
        let stays: Vec<_> = (0..likelihood.states).map(stay).collect();
        let logs = jumps.iter().map(|&(from, to)| {
            libm::log(
                (0.5 + sum(&|cell| (cell.from, cell.to) == (from, to), |(_, count)| *count))
                    / stays[from],
            )
        });
        Self {
            history,
            logs: DVector::from_iterator(jumps.len(), logs),
            jumps,
            vanished: Vec::new(),
        }
    }

    /// The point at some logarithms, with its slopes by them.
    fn at(&self, likelihood: &Likelihood, logs: &DVector<f64>) -> Option<(Point, DVector<f64>)> {
        let mut rates = DMatrix::zeros(likelihood.states, likelihood.states);
        self.jumps.iter().zip(logs).for_each(|(&jump, &log)| rates[jump] = libm::exp(log));
        let point = likelihood.at(&rates)?;
        let slopes =
            self.jumps.iter().map(|&jump| point.jumps[jump] - rates[jump] * point.stays[jump.0]);
        let slopes = DVector::from_iterator(self.jumps.len(), slopes);
        Some((point, slopes))
    }

    fn here(&self, likelihood: &Likelihood) -> Result<(Point, DVector<f64>)> {
        self.at(likelihood, &self.logs).ok_or_else(|| {
            let (rate, longest) = (self.history.name(self.jumps[self.logs.imax()]), likelihood.longest());
            Error::limit(format!(
                "the rate {rate} cannot be told within the limit of {MOST_JUMPS} jumps in the longest interval, which is {longest:.4}"
            ))
            .advise("check the times, or merge states that are left so soon")
        })
    }

    fn untold(&self, rate: usize, reason: &str) -> Error {
        let fault = format!(
            "the rate {} cannot be told from the data: {reason}",
            self.history.name(self.jumps[rate])
        );
        Error::invalid(fault).advise("merge some states, or list fewer jumps in {allow}")
    }

    /// Each rate becomes its expected jumps over its source's expected stay.
    fn approach(&mut self, likelihood: &Likelihood) -> Result<()> {
        for _ in 0..FIRST_STEPS {
            let (point, _) = self.here(likelihood)?;
            if let Some(unseen) = self.jumps.iter().position(|&(from, _)| point.stays[from] <= 0.0)
            {
                return Err(self.untold(unseen, "no interval can have been spent in its source"));
            }
            let log = |&jump: &(usize, usize)| {
                libm::log(point.jumps[jump].max(FEWEST_JUMPS) / point.stays[jump.0])
            };
            self.logs = DVector::from_iterator(self.jumps.len(), self.jumps.iter().map(log));
        }
        Ok(())
    }

    /// Newton's method, damped where a step would lose. It gives the covariance.
    fn converge(&mut self, likelihood: &Likelihood) -> Result<DMatrix<f64>> {
        let mut steepest = 0;
        for _ in 0..MOST_STEPS {
            self.drop_vanishing(likelihood)?;
            let (point, slopes) = self.here(likelihood)?;
            let information = self.information(likelihood, &slopes)?;
            let scales = DVector::from_iterator(
                self.jumps.len(),
                self.jumps.iter().map(|&jump| point.jumps[jump]),
            );
            let damped = |damping: f64| {
                (&information + DMatrix::from_diagonal(&(&scales * damping))).cholesky()
            };
            if let Some(factors) =
                damped(0.0).filter(|own| own.solve(&slopes).dot(&slopes) < LEAST_GAIN)
            {
                return Ok(factors.inverse());
            }
            // Near the top, rounding hides what a step gains.
            let least = point.log - 1e-13 * point.log.abs();
            let dampings = std::iter::once(0.0).chain((-8..6).map(|power| 10f64.powi(power)));
            let steps = dampings.filter_map(|damping| Some(damped(damping)?.solve(&slopes)));
            let gains = |step: &DVector<f64>| {
                self.at(likelihood, &(&self.logs + step)).is_some_and(|(own, _)| own.log >= least)
            };
            let Some(step) = steps.map(|step| step.map(|own| own.clamp(-2.0, 2.0))).find(gains)
            else {
                break;
            };
            steepest = step.iamax();
            if step.amax() < 1e-12 {
                break;
            }
            self.logs += step;
        }
        Err(self.untold(
            steepest.min(self.jumps.len() - 1),
            "the fit does not converge to one value of it",
        ))
    }

    fn drop_vanishing(&mut self, likelihood: &Likelihood) -> Result<()> {
        let (point, slopes) = self.here(likelihood)?;
        for rate in (0..self.jumps.len()).rev() {
            if point.jumps[self.jumps[rate]] < FEWEST_JUMPS && slopes[rate] < 0.0 {
                self.vanished.push(self.jumps.remove(rate));
                self.logs = self.logs.clone().remove_row(rate);
            }
        }
        Ok(())
    }

    /// Minus the second derivatives, from the slopes nearby.
    fn information(&self, likelihood: &Likelihood, slopes: &DVector<f64>) -> Result<DMatrix<f64>> {
        const NUDGE: f64 = 1e-6;
        let columns = parallel::map(0..self.jumps.len(), |rate| {
            let mut logs = self.logs.clone();
            logs[rate] -= NUDGE;
            self.at(likelihood, &logs).map(|(_, nearby)| (nearby - slopes) / NUDGE)
        });
        let columns: Option<Vec<_>> = columns.into_iter().collect();
        let matrix = DMatrix::from_columns(
            &columns.ok_or_else(|| self.untold(self.logs.imin(), "it is too slow"))?,
        );
        Ok((&matrix + matrix.transpose()) / 2.0)
    }

    /// The last steps, on all intervals as they are.
    fn polish(&mut self, likelihood: &Likelihood, covariance: &DMatrix<f64>) -> Result<Point> {
        for _ in 0..FIRST_STEPS {
            let (point, slopes) = self.here(likelihood)?;
            let step = covariance * &slopes;
            if step.dot(&slopes) < LEAST_GAIN {
                return Ok(point);
            }
            self.logs += step.map(|own| own.clamp(-1.0, 1.0));
        }
        Err(self
            .untold(covariance.diagonal().imax(), "the fit does not converge to one value of it"))
    }

    fn finish(mut self, point: &Point, covariance: DMatrix<f64>) -> Result<Estimate> {
        let vague: Vec<_> = (0..self.jumps.len())
            .filter(|&rate| covariance[(rate, rate)].sqrt() > WIDEST_SPREAD)
            .collect();
        let spread = |rate: &&usize| covariance[(**rate, **rate)] * point.jumps[self.jumps[**rate]];
        let busy = vague.iter().filter(|&&rate| {
            point.jumps[self.jumps[rate]] >= 1.0 && self.is_loose(rate, point, &covariance)
        });
        if let Some(&rate) = busy.max_by(|one, other| spread(one).total_cmp(&spread(other))) {
            return Err(self.untold(rate, "far higher or lower values fit as well"));
        }
        self.vanished.sort_unstable();
        let remarks = [
            (self.vanished.clone(), "the likeliest rate is 0, so the chain has no jump, "),
            (
                vague.iter().map(|&rate| self.jumps[rate]).collect(),
                "the rate cannot be told from 0 ",
            ),
        ];
        let warnings =
            remarks.into_iter().filter(|(jumps, _)| !jumps.is_empty()).map(|(jumps, words)| {
                Warning::new(
                    words.to_owned()
                        + &listed(jumps.into_iter().map(|jump| self.history.name(jump))),
                )
            });
        let rates = self
            .jumps
            .iter()
            .zip(&self.logs)
            .map(|(&(from, to), &log)| Ok((from, to, Number::try_from(libm::exp(log))?)));
        let (rates, warnings) = (rates.collect::<Result<_>>()?, warnings.collect());
        Ok(Estimate {
            rates,
            log_likelihood: point.log,
            basis: Basis::Visits(covariance),
            warnings,
        })
    }

    /// Whether a rate's doubt is also large beside all that leaves its source. Otherwise it is only small.
    fn is_loose(&self, rate: usize, point: &Point, covariance: &DMatrix<f64>) -> bool {
        let jump = self.jumps[rate];
        covariance[(rate, rate)].sqrt() * point.jumps[jump] > point.jumps.row(jump.0).sum()
    }
}
