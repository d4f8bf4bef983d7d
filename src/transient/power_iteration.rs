//! Multiplying a vector by the transition matrix, one step at a time.

use rayon::prelude::*;

use super::limits::LEAST_IN_DOUBLES;
use super::uniformized::Uniformized;
use crate::chain::{Packed, Sparse};
use crate::number::{PART, Scalar, Wide, relative_bound, sum_roundings};
use crate::solve::{Entry, Side};

/// Either Pᵐ v, a figure for each start, or v Pᵐ, where the walk is. Nothing is subtracted, so
/// tiny entries are as accurate as large ones.
pub(super) struct PowerIteration {
    /// Row i lists what entry i is the weighted sum of.
    pub(super) sources: Sparse<Wide>,
    /// The same, if all are moderate.
    doubles: Option<Packed>,
    pub(super) vector: Vec<Wide>,
    pub(super) steps: usize,
    /// Those of the steps that doubles could not take.
    pub(super) wide_steps: usize,
    /// Whether to drop what is too small for doubles, rather than go on in wide floats.
    pub(super) is_lossy: bool,
    /// The most that all entries together have lost by that.
    pub(super) lost: Wide,
    roundings_a_step: f64,
    start_roundings: f64,
}

impl PowerIteration {
    /// `moves` are steps of `uniformized`. Each entry of `vector` has at most `start_roundings` roundings.
    pub(super) fn new(
        uniformized: &Uniformized,
        moves: &Sparse<Wide>,
        side: Side,
        vector: Vec<Wide>,
        start_roundings: f64,
    ) -> Self {
        let sources = if side == Side::Backward { moves.clone() } else { moves.transposed() };
        let roundings_a_step = uniformized.roundings() + sum_roundings(sources.widest_row());
        let are_moderate = sources.entries().all(|(.., p)| p.moderate().is_some());
        let (doubles, lost) =
            (are_moderate.then(|| Packed::new(&sources, |p| p.to_f64())), Wide::ZERO);
        Self {
            sources,
            doubles,
            vector,
            steps: 0,
            wide_steps: 0,
            is_lossy: false,
            lost,
            roundings_a_step,
            start_roundings,
        }
    }

    /// The work of one step, in multiplications.
    pub(super) fn cost(&self) -> f64 {
        (self.sources.entry_count() + self.vector.len() + 20) as f64
    }

    pub(super) fn step(&mut self) {
        self.advance(1, &[], &mut []);
    }

    /// Takes `count` steps. Any `weights` are one for each, by which its vector is added to `sum`.
    pub(super) fn advance(&mut self, count: usize, weights: &[Wide], sum: &mut [Wide]) {
        let (unit, mut added) = (Wide::unit_of(weights), vec![0.0; sum.len()]);
        let taken = moderate(weights.iter().map(|&weight| weight / unit)).map_or(0, |weights| {
            let mut weights = weights.into_iter();
            self.in_doubles(count, |vector| {
                f64::add_multiple(&mut added, weights.next().unwrap_or(0.0), vector)
            })
        });
        sum.iter_mut().zip(added).for_each(|(sum, added)| *sum += unit * added);
        for step in taken..count {
            self.step_in_wide_floats();
            let weight = weights.get(step).copied().unwrap_or(Wide::ZERO);
            sum.iter_mut().zip(&self.vector).for_each(|(sum, &entry)| *sum += weight * entry);
        }
    }

    /// Takes `count` steps, and gives the products of each step's vector with some `probes`.
    pub(super) fn watch(&mut self, count: usize, probes: &[&Probe]) -> Vec<Wide> {
        let mut products = Vec::with_capacity(count * probes.len());
        let doubles: Option<Vec<_>> = probes.iter().map(|probe| probe.doubles.as_ref()).collect();
        let taken = doubles.map_or(0, |doubles| {
            self.in_doubles(count, |vector| {
                let product = |(probe, own): (&&Probe, &&Vec<f64>)| {
                    f64::inner(own, &vector[probe.first..][..own.len()])
                };
                products.extend(probes.iter().zip(&doubles).map(product).map(Wide::from))
            })
        });
        for _ in taken..count {
            self.step_in_wide_floats();
            products.extend(probes.iter().map(|probe| probe.of(&self.vector)));
        }
        products
    }

    /// One step of any vector, if the matrix fits doubles.
    pub(super) fn product(&self, vector: &[f64]) -> Option<Vec<f64>> {
        let (sources, mut product) = (self.doubles.as_ref()?, vec![0.0; vector.len()]);
        sources.in_pieces([&mut product], |rows, [part]| sources.multiply(&rows, vector, part));
        Some(product)
    }

    /// Takes as many of the steps as the range of doubles allows, and says how many.
    fn in_doubles(&mut self, count: usize, mut each: impl FnMut(&[f64])) -> usize {
        let (Some(sources), is_lossy) = (&self.doubles, self.is_lossy) else { return 0 };
        let fits = |x: &Wide| match x.to_f64() {
            ..LEAST_IN_DOUBLES => is_lossy || x.is_zero(),
            double => double < 1e100,
        };
        if !self.vector.iter().all(fits) {
            return 0;
        }
        let kept = |x: f64| if x < LEAST_IN_DOUBLES { 0.0 } else { x };
        let mut old: Vec<f64> = self.vector.iter().map(|x| kept(x.to_f64())).collect();
        let (mut new, mut taken) = (old.clone(), 0);
        while taken < count {
            // Says whether some entry is too small for another step.
            let are_tiny = sources.in_pieces([&mut new], |rows, [new]| {
                sources.multiply(&rows, &old, new);
                if is_lossy {
                    new.iter_mut().for_each(|x| *x = kept(*x));
                }
                !is_lossy
                    && new.iter().fold(false, |any, &x| any | ((x < LEAST_IN_DOUBLES) & (x > 0.0)))
            });
            if are_tiny.contains(&true) {
                break;
            }
            each(&new);
            (old, new, taken) = (new, old, taken + 1);
        }
        self.vector.iter_mut().zip(&old).for_each(|(x, &double)| *x = double.into());
        let floor = if is_lossy { LEAST_IN_DOUBLES } else { 0.0 };
        self.lost += Wide::from(floor * ((taken + 1) * old.len()) as f64);
        self.steps += taken;
        taken
    }

    fn step_in_wide_floats(&mut self) {
        let entry = |i: usize| {
            let parts =
                self.sources.columns(i).chunks(PART).zip(self.sources.values(i).chunks(PART));
            let part = |(columns, values): (&[u32], &[Wide])| {
                Wide::sum_of_products(
                    values.iter().zip(columns).map(|(&p, &j)| (p, self.vector[j as usize])),
                )
            };
            parts.map(part).reduce(|sum, part| sum + part).unwrap_or(Wide::zero())
        };
        let rows = (0..self.vector.len()).into_par_iter();
        self.vector = rows.with_min_len(4096).map(entry).collect();
        (self.steps, self.wide_steps) = (self.steps + 1, self.wide_steps + 1);
    }

    /// The relative error, after this many steps, of a sum of `terms` products with the vector.
    pub(super) fn bound(&self, steps: usize, terms: usize) -> f64 {
        relative_bound(
            self.start_roundings + (steps + 1) as f64 * self.roundings_a_step + terms as f64,
        )
    }
}

/// Weights that a vector is multiplied with.
pub(super) struct Probe {
    /// Those that are not zero.
    pub(super) weights: Vec<(usize, Wide)>,
    /// All from the `first` of them to the last, if they are moderate.
    first: usize,
    doubles: Option<Vec<f64>>,
}

impl Probe {
    pub(super) fn new(all: &[Wide]) -> Self {
        let weights: Vec<_> =
            all.iter().copied().enumerate().filter(|own| !own.1.is_zero()).collect();
        let (first, end) =
            weights.first().zip(weights.last()).map_or((0, 0), |(a, b)| (a.0, b.0 + 1));
        Self { weights, first, doubles: moderate(all[first..end].iter().copied()) }
    }

    pub(super) fn of(&self, vector: &[Wide]) -> Wide {
        Wide::sum_of_products(self.weights.iter().map(|&(at, weight)| (weight, vector[at])))
    }
}

fn moderate(values: impl Iterator<Item = Wide>) -> Option<Vec<f64>> {
    values.map(Wide::moderate).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Dice;

    #[test]
    fn doubles_agree_with_wide_floats_as_entries_leave_their_range() {
        for (size, extra) in [(40, 1), (9000, 3), (200, 150)] {
            let chain = Dice::new(1).chain(size, extra, 30);
            let moves = chain.weights.map(|weight| weight.to_wide() * 0.001);
            let [mut quick, mut plain] = [(); 2].map(|()| {
                let ones = vec![Wide::ONE; size + 1];
                PowerIteration::new(&Uniformized::whole(&chain), &moves, Side::Backward, ones, 0.0)
            });
            assert!(quick.doubles.is_some());
            plain.doubles = None;
            let probe =
                Probe::new(&Vec::from_iter((0..size).map(|at| Wide::from((at % 3) as f64))));
            for _ in 0..30 {
                let seen = [&mut quick, &mut plain].map(|power| power.watch(3, &[&probe]));
                let [mut got, mut want] = [(); 2].map(|()| vec![Wide::ZERO; size + 1]);
                quick.advance(10, &[Wide::ONE; 10], &mut got);
                plain.advance(10, &[Wide::ONE; 10], &mut want);
                let pairs = got.iter().zip(&want).chain(quick.vector.iter().zip(&plain.vector));
                let pairs = pairs.chain(seen[0].iter().zip(&seen[1]));
                pairs.for_each(|(&got, &want)| assert!((got - want).abs() <= want * 1e-12));
            }
            assert!(quick.vector.iter().any(|x| !x.is_zero() && x.to_f64() < LEAST_IN_DOUBLES));
        }
    }
}
