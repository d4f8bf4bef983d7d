//! The bounds against errors that are put in on purpose, and the choice of a method at its thresholds.

use super::*;
use crate::number::UNIT_ROUNDOFF;
use crate::solve::certificate::{Approximate, Approximation};
use crate::solve::residual::{Guess, Residuals};

/// The true solution, with every entry too large by a share.
struct Inflated<'a>(&'a dyn Solver<Wide>, f64);

impl Approximate for Inflated<'_> {
    /// The rough solve that bounds an error comes out too small instead.
    fn approximate(
        &self,
        side: Side,
        b: &[f64],
        _: Option<Vec<f64>>,
        tolerance: f64,
    ) -> Approximation {
        let factor = if tolerance > 1e-3 { 0.8 } else { 1.0 + self.1 };
        let x = self.0.solve(side, b.iter().map(|&b| b.into()).collect()).unwrap().values;
        Approximation { high: x.iter().map(|x| x.to_f64() * factor).collect(), low: Vec::new() }
    }
}

#[test]
fn a_certificate_covers_a_known_error_and_little_more() {
    for (seed, share) in [(1, 1e-8), (2, 1e-5), (3, 1e-3)] {
        let chain = Dice::new(seed).chain(30, 3, 0);
        let system = &system(&chain);
        let (matrix, plain) = (&system.doubles().unwrap(), &Plain::new(system));
        let method = &Inflated(plain, share);
        for side in SIDES {
            for b in right_hand_sides::<Wide>(system.size()) {
                let solver =
                    |tolerance| Certified { system, matrix, method, tolerance, refusal: "" };
                let bound = solver(0.1).solve(side, b.clone()).unwrap().bound;
                assert!((share..3.0 * share).contains(&bound), "{bound:e} for {share:e}");
                assert!(solver(share / 2.0).solve(side, b).is_err());
            }
        }
        let certified = Certified { system, matrix, method, tolerance: 0.1, refusal: "" };
        let longest = times(plain, system).into_iter().fold(Wide::ZERO, Wide::max).to_f64();
        let greatest = certified.greatest(&vec![Wide::ONE; system.size()]).unwrap();
        assert!((longest..1.01 * longest).contains(&greatest));
    }
}

#[test]
fn a_residual_has_room_for_the_rounding_of_its_terms() {
    let chain = Dice::new(4).chain(40, 6, 0);
    let system = &system(&chain);
    let (doubles, fractions) = (&system.doubles().unwrap(), system.matrix::<Fraction>());
    let b = vec![Wide::ONE; system.size()];
    for side in SIDES {
        let high = &Plain::new(system).solve(side, b.clone()).unwrap().values;
        let x: Vec<_> = high.iter().map(|own| own.to_fraction()).collect();
        let mut truth: Vec<_> =
            (0..x.len()).map(|i| Fraction::ONE - fractions.diagonal(i) * &x[i]).collect();
        for (i, j, p) in fractions.moves.entries() {
            let (row, column) = if side == Side::Backward { (i, j) } else { (j, i) };
            truth[row] += p * &x[column];
        }
        let Residuals(rows) = Residuals::new(system, doubles, side, &b, Guess { high, low: &[] });
        for (i, [residual, size]) in rows.into_iter().enumerate() {
            let rounding = ((residual - Wide::from(&truth[i]).abs()) / (size - Wide::ONE)).to_f64();
            let terms = doubles.moves.span(i).len() as f64;
            assert!(
                (terms + 4.0..terms + 60.0).contains(&(rounding / UNIT_ROUNDOFF)),
                "{rounding:e}"
            );
        }
    }
}

#[test]
fn rows_that_dwarf_their_right_hand_side_are_charged_together() {
    let chain = Dice::new(4).chain(3, 1, 0);
    let row = |residual: f64, size: f64| [residual, size].map(Wide::from);
    let residuals = Residuals(vec![row(1e-9, 1.0), row(1.0, 1e8), row(1.0, 1e8)]);
    let bound = |side| residuals.bound(&system(&chain), side, &[Wide::ONE; 3]);
    assert!((4.1e-8..4.2e-8).contains(&bound(Side::Backward)));
    assert!(bound(Side::Forward) >= 1.0);
    // Without any residual, the rounding of the rows' totals and of the solution is left.
    let (system, exact) = (&system(&chain), Residuals(vec![row(0.0, 1.0); 3]));
    let least = system.entry_bound() + 2.0 * UNIT_ROUNDOFF;
    assert!((least..2.0 * least).contains(&exact.bound(system, Side::Backward, &[Wide::ONE; 3])));
}

#[test]
fn the_budget_of_iteration_follows_the_cost_of_the_factors() {
    let budget = |chain: &Chain, solves| {
        let system = system(chain);
        IterationBudget::of(&system, &system.matrix::<Wide>().moves, solves)
    };
    let (scattered, flat) = (Dice::new(5).chain(6000, 3, 0), Dice::new(5).grid(80, 0));
    let [few, many] = [100, 200].map(|solves| budget(&scattered, solves).unwrap());
    assert!(few.iterations.abs_diff(2 * many.iterations) <= 1 && few.direct_flops == 0.0);
    assert!((300..3000).contains(&few.iterations) && (60..100).contains(&few.patience));

    let [once, twice] = [1, 2].map(|solves| budget(&flat, solves).unwrap());
    assert_eq!((once.iterations, 2.0 * once.direct_flops), (twice.iterations, twice.direct_flops));
    assert_eq!(once.direct_flops, once.iterations as f64 * 30.0 * (4.0 * 80.0 * 79.0));
    assert!(budget(&Dice::new(5).chain(900, 3, 0), 1).is_none());
    // A ring of twenty layers, each of which is a separator of 300 states.
    let dice = &mut Dice::new(5);
    let mut edges = vec![(0, 6000, Number::ONE)];
    for state in 0..6000 {
        let layer = (state / 300 + 1) % 20 * 300;
        let places = [state % 300, dice.below(300), dice.below(300), dice.below(300)];
        edges.extend(places.map(|place| (state, layer + place, Number::ONE)));
    }
    assert!((380..410).contains(&budget(&dice.shuffled(6001, edges), 10).unwrap().iterations));
    // Long rows mix sooner.
    assert!(budget(&Dice::new(5).chain(1500, 40, 0), 1).unwrap().patience < 30);

    let spokes = (1..2000).flat_map(|leaf| [(0, leaf), (leaf, 0), (leaf, leaf)]);
    let star = spokes.chain([(1, 2000)]).map(|(from, to)| (from, to, Number::ONE));
    assert!(budget(&Dice::new(5).shuffled(2001, star.collect()), 1).unwrap().direct_flops > 0.0);
}
