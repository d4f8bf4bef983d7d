use super::*;
use crate::chain::Chain;
use crate::maze::{Corridor, Rule};
use crate::testing::Dice;

fn corridor(n: usize) -> Chain {
    Corridor::new(n).unwrap().chain(Rule::Rct2)
}

fn chain_of(states: usize, edges: impl IntoIterator<Item = (usize, usize, f64)>) -> Chain {
    Dice::new(0).shuffled(
        states,
        edges.into_iter().map(|(i, j, p)| (i, j, p.try_into().unwrap())).collect(),
    )
}

fn run(simulation: Simulation, chain: &Chain) -> Estimate {
    simulation.run(&Question::new(chain), |_| ()).unwrap()
}

fn splitting(walks: u64) -> Simulation {
    Simulation::new().sampling(Sampling::Splitting).walks(walks)
}

#[test]
fn a_wrong_answer_is_objected_to() {
    for (n, simulation, factor) in
        [(6, Simulation::new().walks(200_000), 1.03), (25, splitting(60_000), 1.15)]
    {
        let chain = corridor(n);
        let (problem, mut answer) = Question::new(&chain).solved(&[]).unwrap();
        assert_eq!(simulation.check(&problem, &answer).unwrap().verdict, Verdict::Agrees);
        answer.expected_steps = answer.expected_steps.times(&measured(factor.into()));
        assert_eq!(simulation.check(&problem, &answer).unwrap().verdict, Verdict::Disagrees);
    }
}

#[test]
fn few_walks_and_rare_wells_raise_no_false_alarm() {
    let rare_well = chain_of(3, [(0, 2, 0.9999), (0, 1, 1e-4), (1, 1, 0.99999), (1, 2, 1e-5)]);
    for seed in 0..300 {
        for (chain, walks) in [(&rare_well, 100), (&corridor(3), 1), (&corridor(3), 5)] {
            assert_eq!(
                run(Simulation::new().walks(walks).seed(seed), chain).verdict,
                Verdict::Agrees
            );
        }
    }
}

#[test]
fn the_result_depends_on_the_seed_alone() {
    let thirds = Corridor::with_inlets(4, "both".parse().unwrap()).unwrap().chain(Rule::OpenRct2);
    let cases = [
        (corridor(6), Simulation::new().walks(5000)),
        (thirds, Simulation::new().walks(5000)),
        (corridor(20), splitting(6400)),
    ];
    let steps = cases.map(|(chain, simulation)| {
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| run(simulation.clone().seed(7), &chain))
        };
        let (alone, together) = (on(1), on(3));
        assert_eq!(
            (&alone.mean, &alone.standard_error),
            (&together.mean, &together.standard_error)
        );
        alone.steps
    });
    // Pinned, so that another processor or a later release cannot differ unnoticed.
    assert_eq!(steps, [556_348, 198_026, 1_657_976]);
}

#[test]
fn splitting_intervals_cover_the_truth_as_often_as_they_claim() {
    const RUNS: u64 = 200;
    let chain = corridor(12);
    let covers = |&seed: &u64| {
        let estimate = run(splitting(6400).seed(seed), &chain);
        assert_eq!(estimate.verdict, Verdict::Agrees);
        let (low, high) = estimate.interval().unwrap();
        (low.to_f64()..high.to_f64()).contains(&estimate.expected_steps.to_f64())
    };
    // 190 are expected, give or take 3.
    assert!((181..=198).contains(&(0..RUNS).filter(covers).count()));
}

#[test]
fn splitting_adds_the_way_to_a_home_that_is_not_the_start() {
    let ladder = (5..20).flat_map(|rung| [(rung, rung + 1, 0.3), (rung, 5, 0.7)]);
    let chain =
        chain_of(21, (0..5).map(|step| (step, step + 1, 0.9)).chain([(0, 20, 0.9)]).chain(ladder));
    let estimate = run(splitting(100_000), &chain);
    assert_eq!(estimate.verdict, Verdict::Agrees);
    assert!(estimate.standard_error.unwrap().to_f64() < 0.03 * estimate.expected_steps.to_f64());
}

#[test]
fn what_splitting_cannot_see_is_inconclusive() {
    // A short route of chance 1e-12 by tenths, and a longer one of 1e-9 that starts with a rare
    // step away.
    let short = (0..12)
        .flat_map(|step| [(step, if step == 11 { 30 } else { step + 1 }, 0.1), (step, 0, 0.9)]);
    let two_routes =
        chain_of(31, short.clone().chain([(0, 12, 1e-9)]).chain((12..30).map(|s| (s, s + 1, 1.0))));
    let hidden_well = chain_of(31, short.chain([(0, 12, 1e-9), (12, 12, 1.0), (12, 0, 1e-12)]));
    let one_leap = chain_of(2, [(0, 0, 1.0), (0, 1, 1e-20)]);
    for chain in [two_routes, hidden_well, one_leap] {
        let verdict = run(splitting(64_000), &chain).verdict;
        assert!(matches!(verdict, Verdict::Inconclusive(_)), "{verdict:?}");
    }
}

#[test]
fn walks_at_rates_cover_the_mean_time_by_either_method() {
    for sampling in [Sampling::Direct, Sampling::Splitting] {
        let misses = (0..100).filter(|&seed| {
            let chain = Dice::new(seed).rates(4, 1, 0);
            let estimate = run(Simulation::new().sampling(sampling).walks(6400).seed(seed), &chain);
            assert_eq!(estimate.verdict, Verdict::Agrees, "{sampling} {seed}");
            estimate.misses()
        });
        assert!((1..=12).contains(&misses.count()), "{sampling}");
    }
}

#[test]
fn splitting_reaches_failures_that_no_walker_would_see() {
    let edges = [(0, 1, 8e-9), (1, 0, 1e3), (1, 2, 7e-9), (2, 1, 1e3), (2, 3, 6e-9)];
    let estimate = run(splitting(64_000), &Chain { has_rates: true, ..chain_of(4, edges) });
    assert_eq!(estimate.verdict, Verdict::Agrees);
    assert!((estimate.mean.unwrap().to_f64() / 2.976e30 - 1.0).abs() < 0.02);
}
