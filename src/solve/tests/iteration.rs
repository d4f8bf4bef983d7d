//! Certified iteration against elimination, and when it goes first or gives up.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::*;

#[test]
fn iteration_matches_elimination() {
    let scattered = [Dice::new(4).chain(600, 4, 0), Dice::new(4).chain(200, 100, 0)];
    let drifting = [queues(16, 3, 5), queues(9, 4, 5), queues(50, 2, 5)];
    let chains = scattered.map(|own| (own, false)).into_iter();
    for (chain, is_swept) in chains.chain(drifting.map(|own| (own, true))) {
        let system = &system(&chain);
        let matrix = &system.doubles().unwrap();
        let levels = Levels::new(matrix);
        assert_eq!(levels.is_swept(), is_swept, "{} states", system.size());
        let method = &iterative(matrix, &levels, system);
        let solver = Certified { system, matrix, method, tolerance: 1e-8, refusal: "" };
        let factored = &Factorisation::new(system, matrix, f64::INFINITY).unwrap();
        let reference = Elimination { system, matrix, factored };
        assert_agree(&solver, &reference, system.size(), 1e-8);
        let [ones, start] = right_hand_sides::<Wide>(system.size());
        let [got, want] = [&solver as &dyn Solver<Wide>, &reference]
            .map(|solver| solver.moments(&start, ones.clone()).unwrap());
        (0..2).for_each(|which| assert_within_bound(&got[which], &want[which], 1e-9));
    }
}

/// It is too shallow for sweeps, and without them its visits take more patience than they get.
#[test]
fn a_small_chain_with_a_drift_is_solved_although_iteration_is_slow_on_it() {
    let chain = queues(6, 4, 5);
    let system = &system(&chain);
    let matrix = &system.doubles().unwrap();
    let factored = &Factorisation::new(system, matrix, f64::INFINITY).unwrap();
    let solver = floating::solver(system, 1).unwrap();
    assert_agree(&*solver, &Elimination { system, matrix, factored }, system.size(), 1e-8);
}

#[test]
fn iteration_soon_gives_up_on_a_well_that_is_too_deep_for_it() {
    let chain = queues(20, 3, 1);
    let system = &system(&chain);
    let matrix = &system.doubles().unwrap();
    let (levels, budget) = (&Levels::new(matrix), IterationBudget::LAST_RESORT);
    // The host is asked once in each iteration.
    let asked = Arc::new(AtomicUsize::new(0));
    let count = Arc::clone(&asked);
    let host = &Host::in_memory().cancel_when(move || count.fetch_add(1, Relaxed) == usize::MAX);
    let method = &Iterative { matrix, levels, budget, host };
    let solver = Certified { system, matrix, method, tolerance: 1e-7, refusal: "" };
    assert!(solver.solve(Side::Backward, vec![Wide::ONE; system.size()]).is_err());
    assert!(asked.load(Relaxed) < budget.patience, "{asked:?} iterations");
}

/// Scattered clusters in a ring, which each state leaves with this weight. The last leads out.
fn clusters(count: usize, size: usize, leak: &str) -> Chain {
    let (dice, mut edges) = (&mut Dice::new(7), Vec::new());
    for state in 0..count * size {
        let first = state / size * size;
        edges.extend((0..3).map(|_| (state, first + dice.below(size), dice.weight(0))));
        edges.push((state, first + (state + 1) % size, Number::ONE));
        edges.push((state, (state + size).min(count * size), leak.parse().unwrap()));
    }
    dice.shuffled(count * size + 1, edges)
}

#[test]
fn iteration_proves_wells_of_any_depth_that_two_doubles_can_hold() {
    let deep = [clusters(5, 150, "1e-4"), clusters(5, 150, "1e-13"), clusters(1, 700, "1e-19")];
    for chain in deep.into_iter().chain([Dice::new(2).grid(24, 0)]) {
        let system = &system(&chain);
        let matrix = &system.doubles().unwrap();
        let levels = Levels::new(matrix);
        let method = &iterative(matrix, &levels, system);
        let solver = Certified { system, matrix, method, tolerance: 2e-9, refusal: "" };
        let factored = &Factorisation::new(system, matrix, f64::INFINITY).unwrap();
        let [ones, start] = right_hand_sides::<Wide>(system.size());
        let [got, want] = [&solver as &dyn Solver<Wide>, &Elimination { system, matrix, factored }]
            .map(|solver| solver.moments(&start, ones.clone()).unwrap());
        (0..2).for_each(|which| assert_within_bound(&got[which], &want[which], 3e-9));
    }
}

#[test]
fn iteration_is_the_same_on_any_number_of_threads() {
    let chain = clusters(4, 5000, "1e-3");
    let system = &system(&chain);
    let [alone, together] = [1, 3].map(|threads| {
        on_threads(threads, || {
            times(&*Wide::solver(system, Method::Elimination, 2).unwrap(), system)
        })
    });
    assert_eq!(alone, together);
}

#[test]
fn a_right_hand_side_with_a_tiny_entry_is_certified_too() {
    let chain = Dice::new(4).chain(300, 4, 0);
    let system = &system(&chain);
    let matrix = &system.doubles().unwrap();
    let levels = Levels::new(matrix);
    let solver = Certified {
        system,
        matrix,
        method: &iterative(matrix, &levels, system),
        tolerance: 1e-8,
        refusal: "",
    };
    let mut b = vec![Wide::ONE; system.size()];
    (b[1], b[2]) = (1e-20.into(), Wide::two_to(-5000));
    let [got, want] = [&solver as &dyn Solver<Wide>, &Plain::new(system)]
        .map(|solver| solver.solve(Side::Backward, b.clone()).unwrap());
    (0..b.len()).for_each(|i| assert_within_bound(&got.quantity(i), &want.quantity(i), 1e-8));
}

#[test]
fn iteration_goes_first_only_for_few_solves_on_a_graph_without_small_separators() {
    let goes_first = |chain: &Chain, solves| {
        let system = system(chain);
        let matrix = system.matrix::<Wide>();
        let is_beaten =
            |own: &IterationBudget| Factorisation::new(&system, &matrix, own.direct_flops).is_ok();
        IterationBudget::of(&system, &matrix.moves, solves).is_some_and(|own| !is_beaten(&own))
    };
    let scattered = Dice::new(5).chain(6000, 3, 0);
    assert!(goes_first(&scattered, 2));
    assert!(!goes_first(&scattered, 18_000));
    assert!(goes_first(&queues(10, 4, 5), 2));
    assert!(!goes_first(&Dice::new(5).grid(80, 0), 2));
}
