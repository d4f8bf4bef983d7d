//! Rates from dated changes: each is its count over the time spent in its source.

use super::history::{Basis, Estimate, History, UNSEEN};
use crate::error::{Error, Result};
use crate::message::quoted;
use crate::number::{Fraction, Number};
use crate::parallel;

/// Ten million times of so many digits still add up in an `i128`.
const MOST_DIGITS: i32 = 29;

/// A record that has not ended is watched until the time `closed`, or else until its last line.
pub(crate) fn fit_events(history: &History, closed: Option<f64>) -> Result<Estimate> {
    let exposure = exposure(history, closed);
    let (mut rates, mut counts, mut log_likelihood) = (Vec::new(), Vec::new(), 0.0);
    for (from, to, count) in history.pairs.weights.entries().filter(|(from, to, _)| from != to) {
        if exposure[from].is_zero() {
            let name = quoted(&history.pairs.name(from));
            return Err(Error::invalid(format!(
                "{name} is always left at the instant of its entry, so its rates are infinite; give finer times, \
                 or remove its lines"
            )));
        }
        let rate = Number::compact(count.to_fraction() / &exposure[from]);
        log_likelihood += count.to_f64() * (rate.to_wide().ln() - 1.0);
        rates.push((from, to, rate));
        counts.push(count.to_f64() as u64);
    }
    Ok(Estimate {
        rates,
        log_likelihood,
        basis: Basis::Events { counts, exposure },
        warnings: Vec::new(),
    })
}

/// It is exact, since each time counts as the decimal that it prints as.
fn exposure(history: &History, closed: Option<f64>) -> Vec<Fraction> {
    let times = [history.times, closed.as_slice()].concat();
    let decimals = parallel::tabulate(times.len(), 1 << 14, |at| decimal(times[at]));
    let longest =
        times.iter().fold(0.0, |most: f64, time| most.max(time.abs())).log10().ceil() as i32;
    let finest = decimals.iter().map(|&(_, exponent)| exponent).min().unwrap_or(0);
    let tick = finest.max(longest.saturating_sub(MOST_DIGITS));
    let ticks = |at: usize| match decimals[at] {
        (0, _) => 0,
        (digits, exponent) if exponent >= tick => {
            i128::from(digits) * 10i128.pow((exponent - tick) as u32)
        }
        (digits, exponent) => 10i128
            .checked_pow((tick - exponent) as u32)
            .map_or(0, |power| i128::from(digits) / power),
    };

    let mut spent = vec![0i128; history.pairs.state_count()];
    for [one, next] in history.successive().filter(|[one, _]| one.state != UNSEEN) {
        spent[one.state as usize] += ticks(next.time as usize) - ticks(one.time as usize);
    }
    let lasts =
        history.entries.chunk_by(|one, next| one.subject == next.subject).filter_map(<[_]>::last);
    for last in lasts.filter(|last| closed.is_some() && last.state != UNSEEN) {
        if !history.pairs.is_absorbing(last.state as usize) {
            spent[last.state as usize] += ticks(history.times.len()) - ticks(last.time as usize);
        }
    }
    let length = Fraction::from(10).pow(tick as isize) / Fraction::from(history.unit);
    spent.into_iter().map(|ticks| Fraction::from(ticks) * &length).collect()
}

/// Its digits and their power of ten.
fn decimal(time: f64) -> (i64, i32) {
    if time.fract() == 0.0 && time.abs() < 1e15 {
        return (time as i64, 0);
    }
    let text = format!("{time:e}");
    let (digits, exponent) = text.split_once('e').expect("scientific notation has an e");
    let places = digits.split_once('.').map_or(0, |(_, places)| places.len()) as i32;
    let parsed = digits.replace('.', "").parse().ok().zip(exponent.parse::<i32>().ok());
    parsed.map(|(digits, exponent)| (digits, exponent - places)).expect("a time is finite")
}
