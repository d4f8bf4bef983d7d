//! The likelihood against plain matrix exponentials, and the fits against the rates that made their data.

use nalgebra::DMatrix;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::likelihood::{Cell, Likelihood};
use super::{Estimate, History, Observation, embed, fit_events, fit_visits};
use crate::chain::{Chain, Names, Sparse};
use crate::host::Host;
use crate::number::Number;

/// Well, ill and dead.
const RATES: [(usize, usize, f64); 4] = [(0, 1, 0.4), (0, 2, 0.1), (1, 0, 0.3), (1, 2, 0.5)];

fn rates(scale: f64) -> DMatrix<f64> {
    let mut rates = DMatrix::zeros(3, 3);
    RATES.iter().for_each(|&(from, to, rate)| rates[(from, to)] = rate * scale);
    rates
}

/// By squaring a very short step.
fn exponential(rates: &DMatrix<f64>, time: f64) -> DMatrix<f64> {
    let short = (rates - DMatrix::from_diagonal(&rates.column_sum())) * (time / 2f64.powi(20));
    let step =
        DMatrix::identity(3, 3) + &short + &short * &short / 2.0 + &short * &short * &short / 6.0;
    (0..20).fold(step, |power, _| &power * &power)
}

#[test]
fn the_likelihood_and_its_slopes_are_the_plain_ones() {
    let cell = |from, to, is_exact| Cell {
        from,
        to,
        is_exact,
        intervals: vec![(1e-3, 1.0), (0.7, 3.0), (9.0, 2.0)],
    };
    let likelihood = Likelihood {
        states: 3,
        cells: vec![cell(0, 0, false), cell(1, 0, false), cell(1, 2, false), cell(0, 2, true)],
    };
    let plain = |rates: &DMatrix<f64>| -> f64 {
        let term = |cell: &Cell, &(length, count): &(f64, f64)| {
            let chances = exponential(rates, length);
            count * if cell.is_exact { chances * rates } else { chances }[(cell.from, cell.to)].ln()
        };
        likelihood
            .cells
            .iter()
            .flat_map(|cell| cell.intervals.iter().map(move |own| term(cell, own)))
            .sum()
    };
    for scale in [0.05, 1.0, 100.0] {
        let rates = rates(scale);
        let point = likelihood.at(&rates).unwrap();
        assert!((point.log / plain(&rates) - 1.0).abs() < 1e-8, "{scale}");
        for (from, to, _) in RATES {
            let [up, down] = [1e-3, -1e-3].map(|change: f64| {
                let mut nearby = rates.clone();
                nearby[(from, to)] *= change.exp();
                plain(&nearby)
            });
            let slope = point.jumps[(from, to)] - rates[(from, to)] * point.stays[from];
            assert!(
                (slope - (up - down) / 2e-3).abs() < 1e-4 * (1.0 + slope.abs()),
                "{scale} {from} {to}"
            );
        }
    }
}

/// Subjects are watched for five years. Without `visits` each change is written down, and with them
/// only a death is exactly dated.
fn simulated(seed: u64, subjects: u32, visits: bool) -> Estimate {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut wait = |rate: f64| -((dice.next_u64() >> 11) as f64 / 2f64.powi(53)).ln() / rate;
    let mut lines = Vec::new();
    for subject in 0..subjects {
        let (mut time, mut state) = (0.0, 0);
        lines.push((subject, time, state));
        while state < 2 {
            let jumps = RATES
                .iter()
                .filter(|own| own.0 == state)
                .map(|own| (wait(own.2), own.1))
                .collect::<Vec<_>>();
            let visit = visits.then(|| (wait(1.2), state));
            let (length, next) =
                jumps.into_iter().chain(visit).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            time += length;
            if time > 5.0 {
                lines.extend(visits.then_some((subject, 5.0, state)));
                break;
            }
            lines.extend((!visits || next == state || next == 2).then_some((subject, time, next)));
            state = next;
        }
    }
    let times: Vec<_> = lines.iter().map(|line| line.1).collect();
    let entry = |(&(subject, _, state), time): (&(u32, f64, usize), u32)| Observation {
        subject,
        time,
        line: 0,
        state: state as u32,
    };
    let entries: Vec<_> = lines.iter().zip(0..).map(entry).collect();
    let count = |from, to| {
        lines
            .windows(2)
            .filter(|two| two[0].0 == two[1].0 && (two[0].2, two[1].2) == (from, to))
            .count()
    };
    let counts =
        || RATES.iter().map(|&(from, to, _)| (from, to, Number::from(count(from, to) as u64)));
    let pairs =
        &Chain::new(Sparse::from_entries(3, Number::ONE, counts), Names::Numbered { first: 0 });
    let history = History { pairs, entries: &entries, times: &times, unit: 1 };
    if visits { fit_visits(&history, None, &[2]) } else { fit_events(&history, Some(5.0)) }.unwrap()
}

fn covered(estimate: &Estimate, errors: f64) -> usize {
    let is_covered = |&at: &usize| {
        (estimate.rates[at].2.to_f64() / RATES[at].2).ln().abs() < errors * estimate.spread(at)
    };
    (0..RATES.len()).filter(is_covered).count()
}

#[test]
fn intervals_cover_the_true_rates_about_95_times_in_100() {
    for visits in [false, true] {
        let covered: usize =
            (0..100).map(|seed| covered(&simulated(seed, 400, visits), 1.96)).sum();
        assert!((366..=394).contains(&covered), "{covered} of 400");
    }
}

#[test]
fn many_visits_are_fitted_by_way_of_merged_ones() {
    let estimate = simulated(1, 15_000, true);
    assert!(covered(&estimate, 3.5) == 4 && estimate.spread(0) < 0.02);
}

#[test]
fn a_periods_matrix_gives_its_rates_back() {
    for time in [0.01, 1.0, 6.0] {
        let matrix = exponential(&rates(1.0), time);
        let (chain, change) =
            embed(&Chain::try_from(&matrix).unwrap(), &Host::in_memory()).unwrap();
        let found = chain.weights.entries().map(|(.., rate)| rate.to_f64() / time);
        assert!(chain.transition_count() == 4 && change < 1e-13);
        assert!(found.zip(RATES).all(|(found, (.., rate))| (found / rate - 1.0).abs() < 1e-6));
    }
}
