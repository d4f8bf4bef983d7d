//! Multifrontal elimination: the same subtraction-free steps, gathered into dense matrix products.
//!
//! A front is the dense matrix of some pivots and the states that they touch. Eliminating the
//! pivots leaves an update for those states, which is added into the parent front. Each front is
//! tried in doubles, and done again in wide floats only if the range of doubles might have hurt.

mod assembly;
mod entry;
mod front;
mod kernel;
mod schur;
mod store;
mod substitution;
mod wide_product;

use std::ops::Range;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use self::assembly::{Assembly, ensure_room};
pub(crate) use self::entry::{Entry, add_product};
use self::front::{entry_count, roundings};
pub(super) use self::kernel::eliminate_rows;
pub(super) use self::schur::complement;
use self::store::Store;
use self::substitution::{Half, Part, Shared};
use super::limits::{LEAST_FACTOR, PARALLEL_SUBSTITUTION};
use super::matrix::Matrix;
use super::order::{self, Symbolic};
use super::solver::{Factors, Side};
use crate::error::Result;
use crate::host::Host;
use crate::number::Wide;
use crate::parallel;

pub(super) struct Fronts {
    symbolic: Arc<Symbolic>,
    /// Every front's factors in doubles, one after another from these offsets. Those of a wide front have
    /// lost their tiny entries.
    doubles: Store,
    offsets: Vec<usize>,
    /// The factors of the fronts for which doubles were not safe.
    wide: Vec<Option<Vec<Wide>>>,
    /// Runs of fronts. Those of one wave are independent of each other.
    waves: Vec<Vec<Range<usize>>>,
}

impl Fronts {
    pub(super) fn new<S: Entry>(matrix: &Matrix<S>, most_flops: f64, host: &Host) -> Result<Self> {
        let symbolic = order::symbolic(&matrix.moves, most_flops, host)?;
        let mut offsets = vec![0];
        (0..symbolic.front_count())
            .for_each(|front| offsets.push(offsets[front] + entry_count(symbolic.shape(front))));
        let entries = offsets[symbolic.front_count()];
        ensure_room::<f64>(entries, host)?;

        let mut doubles = Store::new(entries);
        let mut rest = &mut doubles[..];
        let own =
            |ends: &[usize]| Some(Mutex::new((rest.split_off_mut(..ends[1] - ends[0])?, None)));
        let stores: Vec<_> = offsets.windows(2).filter_map(own).collect();
        let assembly = Assembly::new(matrix, &symbolic, host);
        let waves = match entries < PARALLEL_SUBSTITUTION {
            true => vec![vec![0..symbolic.front_count(); 1]],
            false => symbolic.waves(),
        };
        for wave in &waves {
            wave.par_iter().cloned().with_max_len(1).flatten_iter().try_for_each(|front| {
                let (doubles, wide) = &mut *stores[front].lock().expect("one task has each front");
                *wide = assembly.factor(front, doubles)?;
                let rounded = wide.iter().flatten().map(|entry: &Wide| flushed(entry.to_f64()));
                doubles.iter_mut().zip(rounded).for_each(|(double, entry)| *double = entry);
                Result::Ok(())
            })?;
        }
        let wide = stores.into_iter().map(|store| store.into_inner().ok()?.1).collect();
        drop(assembly);
        Ok(Self { symbolic, doubles, offsets, wide, waves })
    }

    /// A substitution in doubles on all cores. False if their range might have done harm.
    fn in_doubles(&self, side: Side, x: &mut [f64]) -> bool {
        let ordered = Shared::new(self.symbolic.order.iter().map(|&state| x[state as usize]));
        let mut is_safe = true;
        let gathering = self.waves.iter().map(|wave| (wave, Half::Gather));
        for (wave, half) in
            gathering.chain(self.waves.iter().rev().map(|wave| (wave, Half::Recover)))
        {
            // What a run passes to later fronts is added afterwards, so that its order is fixed.
            for (passed, is_own_safe) in
                parallel::map(wave, |run| self.run(run, side, half, &ordered))
            {
                passed.into_iter().for_each(|(position, value)| ordered.add(position, value));
                is_safe &= is_own_safe;
            }
        }
        x.iter_mut()
            .zip(&self.symbolic.positions)
            .for_each(|(x, &at)| *x = ordered.get(at as usize));
        is_safe
    }

    fn run(
        &self,
        run: &Range<usize>,
        side: Side,
        half: Half,
        x: &Shared,
    ) -> (Vec<(usize, f64)>, bool) {
        let end = self.symbolic.pivots(run.end - 1).end;
        let (mut passed, mut local, mut is_safe) = (Vec::new(), Vec::new(), true);
        for step in 0..run.len() {
            let front = if half == Half::Gather { run.start + step } else { run.end - 1 - step };
            let factors = &self.doubles[self.offsets[front]..self.offsets[front + 1]];
            let pass = |position, value| match position < end {
                true => x.add(position, value),
                false => passed.push((position, value)),
            };
            is_safe &= Part::new(&self.symbolic, front, side, half)
                .in_doubles(factors, x, &mut local, pass);
        }
        (passed, is_safe)
    }

    /// One front after another, each in doubles if it can be.
    pub(super) fn in_wide_floats(&self, side: Side, x: &mut [Wide]) {
        let mut ordered: Vec<Wide> =
            self.symbolic.order.iter().map(|&state| x[state as usize]).collect();
        let (fronts, scratch) = (0..self.symbolic.front_count(), &mut Vec::new());
        fronts
            .clone()
            .for_each(|front| self.apply(front, side, Half::Gather, &mut ordered, scratch));
        fronts
            .rev()
            .for_each(|front| self.apply(front, side, Half::Recover, &mut ordered, scratch));
        x.iter_mut()
            .zip(&self.symbolic.positions)
            .for_each(|(x, &position)| *x = ordered[position as usize]);
    }

    fn all_roundings(&self) -> f64 {
        (0..self.symbolic.front_count()).map(|front| roundings(self.symbolic.shape(front))).sum()
    }

    /// One front's part of that. `x` is in elimination order.
    fn apply(&self, front: usize, side: Side, half: Half, x: &mut [Wide], scratch: &mut Vec<f64>) {
        let part = Part::new(&self.symbolic, front, side, half);
        let doubles = &self.doubles[self.offsets[front]..self.offsets[front + 1]];
        match &self.wide[front] {
            Some(wide) => part.apply(wide, x, &mut Vec::new()),
            None => {
                part.apply(doubles, x, scratch)
                    || part.apply(
                        &doubles.iter().map(|&entry| Wide::from(entry)).collect::<Vec<_>>(),
                        x,
                        &mut Vec::new(),
                    )
            }
        };
    }
}

/// Products of what is left do not underflow, which would be slow.
fn flushed(value: f64) -> f64 {
    if value.abs() < LEAST_FACTOR { 0.0 } else { value }
}

impl Factors<Wide> for Fronts {
    fn substitute(&self, side: Side, x: &mut [Wide]) {
        let unit = Wide::unit_of(x);
        let down = Wide::ONE / unit;
        let narrowed =
            || x.iter().map(|&own| f64::narrowed(own * down)).collect::<Option<Vec<_>>>();
        if let Some(mut doubles) = self.wide.iter().all(Option::is_none).then(narrowed).flatten()
            && self.in_doubles(side, &mut doubles)
        {
            return x.iter_mut().zip(doubles).for_each(|(x, double)| *x = unit * double);
        }
        self.in_wide_floats(side, x);
    }

    fn roundings(&self) -> f64 {
        self.all_roundings()
    }
}

impl Factors<f64> for Fronts {
    fn substitute(&self, side: Side, x: &mut [f64]) {
        self.in_doubles(side, x);
    }

    fn roundings(&self) -> f64 {
        self.all_roundings()
    }
}
