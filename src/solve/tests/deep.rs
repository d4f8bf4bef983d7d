//! The methods for deep chains, and the quick substitutions, against elimination in wide floats.

use super::*;
use crate::solve::anchored::Anchored;
use crate::solve::conditioned::Conditioned;
use crate::solve::pilot::bottom_of_the_well;

const BUDGET: IterationBudget = IterationBudget::LAST_RESORT;

#[track_caller]
fn assert_agrees_with_factors(solver: &dyn Solver<Wide>, system: &System, loosest: f64) {
    let matrix = &system.matrix::<Wide>();
    let factored = &Factorisation::new(system, matrix, f64::INFINITY).unwrap();
    assert_agree(solver, &Elimination { system, matrix, factored }, system.size(), loosest);
}

/// A scattered chain with one way out, of this weight.
fn rare_exit(size: usize, weight: &str) -> Chain {
    let (dice, mut edges) = (&mut Dice::new(3), vec![(size - 1, size, weight.parse().unwrap())]);
    for state in 0..size {
        edges.extend((0..3).map(|_| (state, dice.below(size), dice.weight(0))));
        edges.push((state, (state + 1) % size, Number::ONE));
    }
    dice.shuffled(size + 1, edges)
}

#[test]
fn an_anchor_answers_a_well_of_any_depth() {
    let queues = [queues(14, 3, 1), queues(7, 4, 1), queues(45, 2, 1)];
    for chain in queues.into_iter().chain(["1e-25", "1e-400"].map(|exit| rare_exit(700, exit))) {
        let system = &system(&chain);
        let matrix = &system.matrix::<Wide>();
        let anchor = bottom_of_the_well(matrix, system.largest_block()).unwrap();
        assert_agrees_with_factors(
            &Anchored::new(system, matrix, anchor, BUDGET, 1e-7),
            system,
            1e-7,
        );
    }
}

#[test]
fn a_chain_that_is_soon_left_has_no_well() {
    for chain in [queues(14, 3, 5), rare_exit(700, "1")] {
        let system = &system(&chain);
        assert_eq!(bottom_of_the_well(&system.matrix::<Wide>(), system.largest_block()), None);
    }
}

#[test]
fn conditioning_keeps_the_digits_of_entries_far_past_the_doubles() {
    // Each step on has a chance of 1e-30 or less.
    let (dice, mut edges) = (&mut Dice::new(5), Vec::new());
    for state in 0..600usize {
        edges.extend([1, 7].map(|ahead| (state, (state + ahead) % 600, "3e-30".parse().unwrap())));
        edges.extend([(state, state / 2, dice.weight(0)), (state, 600, dice.weight(0))]);
    }
    let chain = dice.shuffled(601, edges);
    let system = &system(&chain);
    let solver =
        Conditioned { system, matrix: &system.doubles().unwrap(), budget: BUDGET, tolerance: 1e-9 };
    assert_agrees_with_factors(&solver, system, 1e-9);
    let [_, single] = right_hand_sides(system.size());
    let visits = solver.solve(Side::Forward, single).unwrap().values;
    assert!(visits.iter().any(|own| !own.is_zero() && own.log10() < -400.0));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn conditioning_and_anchors_are_right_or_refuse(
        seed: u64, size in 2..12usize, stiffness in stiffnesses(), anchor: usize
    ) {
        let chain = Dice::new(seed).chain(size, 2, stiffness);
        let system = &system(&chain);
        let matrix = &system.matrix::<Wide>();
        let conditioned = Conditioned { system, matrix, budget: BUDGET, tolerance: 1e-7 };
        let anchored = Anchored::new(system, matrix, anchor % size, BUDGET, 1e-7);
        let answered = [right_or_refused(&conditioned, system, 3e-7), right_or_refused(&anchored, system, 1e-5)];
        prop_assert!(stiffness > 0 || answered == [true; 2]);
    }
}

#[test]
fn a_rare_exit_needs_no_factors_on_any_number_of_threads() {
    let chain = rare_exit(6000, "1e-25");
    let mut system = system(&chain);
    system = System::among(&chain, |state| system.place(state).is_some(), &Host::disk().memory(0));
    let [alone, together] = [1, 3].map(|threads| {
        on_threads(threads, || {
            times(&*Wide::solver(&system, Method::Elimination, 2).unwrap(), &system)
        })
    });
    assert_eq!(alone, together);
    assert!(alone.iter().all(|time| (27.0..31.0).contains(&time.log10())));
}

#[test]
fn substitution_in_doubles_is_that_in_wide_floats() {
    for (side_length, stiffness) in [(9, 0), (110, 0), (110, 3), (40, 300)] {
        let chain = Dice::new(6).grid(side_length, stiffness);
        let system = &system(&chain);
        let fronts = Fronts::new(&system.matrix::<Wide>(), f64::INFINITY, &system.host).unwrap();
        for side in SIDES {
            for mut quick in right_hand_sides::<Wide>(system.size()) {
                let mut plain = quick.clone();
                fronts.substitute(side, &mut quick);
                fronts.in_wide_floats(side, &mut plain);
                assert!(quick.iter().zip(&plain).all(|(&a, &b)| (a - b).abs() <= b * 1e-12));
            }
        }
    }
}

#[test]
fn estimates_in_doubles_are_within_their_bound_in_sum() {
    let corridor = Corridor::new(900).unwrap().chain(Rule::Rct2);
    for chain in [Dice::new(7).grid(70, 2), Dice::new(7).chain(3000, 1, 8), corridor] {
        for leak in [0.5, 1e-9] {
            let system = &system(&chain).with_leak(leak.into(), None);
            let [_, single] = right_hand_sides::<Wide>(system.size());
            let mut found: Vec<f64> = single.iter().map(|own| -own.to_f64()).collect();
            let solver = estimator(system, usize::MAX).unwrap();
            let bound = solver.estimate(Side::Forward, &mut found, leak.into()).unwrap();
            let truth = Wide::solver(system, Method::Elimination, usize::MAX).unwrap();
            let truth = truth.solve(Side::Forward, single).unwrap();
            let errors =
                found.iter().zip(&truth.values).map(|(x, &y)| (x + (y * leak).to_f64()).abs());
            assert!(errors.sum::<f64>() <= bound + truth.bound && bound < 1e-8);
        }
    }
}
