//! A row's probabilities or rates, and a reward's values, as they are written.

use std::collections::BTreeMap;

use dashu_base::{Gcd, UnsignedAbs};
use dashu_int::UBig;

use crate::chain::Chain;
use crate::message::Warning;
use crate::number::{Fraction, Number, Quantity, Wide};

pub(crate) type WrittenRow = Vec<(usize, Number)>;

/// The number of entries in all rows.
pub(super) fn count(chain: &Chain) -> usize {
    (0..chain.state_count()).map(|state| chain.weights.columns(state).len().max(1)).sum()
}

/// The probabilities or the rates. A state without any stays put, with a weight of 1.
pub(crate) fn exact(chain: &Chain, state: usize) -> WrittenRow {
    match chain.has_rates && !chain.weights.span(state).is_empty() {
        true => as_given(chain, state),
        false => chain.transitions(state).collect(),
    }
}

fn as_given(chain: &Chain, state: usize) -> WrittenRow {
    chain.weights.row(state).map(|(to, weight)| (to, weight.clone())).collect()
}

pub(super) fn sum(row: &WrittenRow) -> Number {
    row.iter().fold(Number::ZERO, |sum, (_, weight)| sum.plus(weight))
}

/// A state's `row` as a matrix has it. With rates the diagonal is minus the rest, which tells a
/// reader what they are.
pub(crate) fn in_matrix(chain: &Chain, state: usize, mut row: WrittenRow) -> WrittenRow {
    if chain.has_rates {
        row.retain(|&(to, _)| to != state);
        let diagonal = (state, Number::from_fraction(-sum(&row).to_fraction()));
        row.insert(row.partition_point(|&(to, _)| to < state), diagonal);
    }
    row
}

/// The exact entries, except that decimals whose sum is 1 to a double's precision stay as
/// they were written. Reading them back rescales them just as before.
pub(super) fn plain(chain: &Chain, state: usize) -> WrittenRow {
    let weights = chain.weights.values(state);
    let sum: f64 = weights.iter().map(Number::to_f64).sum();
    if weights.len() > 1 && (sum - 1.0).abs() < 1e-14 && weights.iter().all(Number::is_decimal) {
        return as_given(chain, state);
    }
    exact(chain, state)
}

/// Numbers for a format that has no fractions.
#[derive(Default)]
pub(super) struct Decimals {
    has_rounded: bool,
}

impl Decimals {
    pub(super) fn row(&mut self, chain: &Chain, state: usize) -> WrittenRow {
        let (row, keeps_proportions) = decimal(chain, state);
        self.has_rounded |= !keeps_proportions;
        row
    }

    pub(super) fn warning(&self, format: &str) -> Option<Warning> {
        self.has_rounded.then(|| {
            Warning::new(format!(
                "{format} cannot hold fractions, so the longest were rounded to 17 digits"
            ))
        })
    }
}

/// Like [`plain`], with decimals only. Returns whether they keep the row's exact proportions.
///
/// Thirds have no decimals, but multiples of one rounded third have the same proportions, so a
/// reader that rescales the row gets 1/3 and 2/3 back, and any other gets the nearest doubles.
fn decimal(chain: &Chain, state: usize) -> (WrittenRow, bool) {
    const LONGEST_DENOMINATOR: u128 = 10u128.pow(38);
    let mut row = plain(chain, state);
    if row.iter().all(|(_, p)| p.is_decimal()) {
        return (row, true);
    }
    let common = row.iter().try_fold(UBig::ONE, |common, (_, p)| {
        let denominator = p.to_fraction().into_parts().1;
        let common = &denominator / (&common).gcd(&denominator) * common;
        (common <= LONGEST_DENOMINATOR.into()).then_some(common)
    });
    let Some(common) = common.filter(|_| !chain.has_rates) else {
        let long = row.iter_mut().filter(|(_, p)| !chain.has_rates || !p.is_decimal());
        long.for_each(|(_, p)| *p = rounded(p.to_wide()));
        return (row, false);
    };
    let power = UBig::from(10u8).pow(17 + common.ilog(&10u8.into()));
    let unit = Fraction::from_parts(((&power + &common / 2u8) / &common).into(), power);
    for (_, p) in &mut row {
        let parts = (p.to_fraction() * &common).numerator().unsigned_abs();
        *p = Number::from_fraction(&unit * parts);
    }
    (row, true)
}

/// To 17 digits.
pub(super) fn rounded(value: Wide) -> Number {
    let digits = format!("{:#}", Quantity::rounded(value, f64::EPSILON));
    digits.parse().unwrap_or_else(|_| Number::from_fraction(value.to_fraction()))
}

/// The values of each key added up, in the order of the keys and without zeros.
pub(super) fn totals<K: Ord>(values: impl Iterator<Item = (K, Number)>) -> BTreeMap<K, Number> {
    let mut totals = BTreeMap::<K, Number>::new();
    for (key, value) in values {
        let add = |sum: &mut Number| *sum = sum.plus(&value);
        totals.entry(key).and_modify(add).or_insert(value);
    }
    totals.retain(|_, total| !total.is_zero());
    totals
}
