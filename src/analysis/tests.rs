//! Floating answers against exact ones, and exact ones against identities.

use proptest::prelude::*;

use super::*;
use crate::chain::{Chain, Reward};
use crate::maze::{Corridor, Rule};
use crate::number::{Fraction, Number, Quantity};
use crate::testing::{Dice, assert_within_bound, seeded};

fn figures(answer: &Answer) -> Vec<Quantity> {
    let table = answer.per_state().unwrap();
    let columns = [&table.expected_steps, &table.reach_probability, &table.visits];
    let columns = columns.into_iter().chain(table.endings.iter().flatten());
    let mut figures = vec![answer.expected_steps(), answer.reach_probability()];
    figures.extend(
        [answer.variance(), answer.steps_given_reached(), answer.expected_reward()]
            .into_iter()
            .flatten(),
    );
    figures.extend(answer.endings().iter().map(|ending| &ending.probability));
    figures.extend(answer.accrued().iter().flat_map(|own| own.per_state().iter().flatten()));
    figures.extend(columns.flat_map(|column| column.iter()));
    figures.into_iter().cloned().collect()
}

fn fraction(quantity: &Quantity) -> Fraction {
    quantity.as_fraction().unwrap().clone()
}

fn chain_of(states: usize, edges: &[(usize, usize, &str)]) -> Chain {
    Dice::new(0)
        .shuffled(states, edges.iter().map(|&(i, j, p)| (i, j, p.parse().unwrap())).collect())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_floating_figure_lies_within_its_bound(
        seed: u64, size in 3..14usize, extra in 0..4usize, stiffness in 0..30usize, with_trap: bool,
        has_rates: bool
    ) {
        let dice = &mut Dice::new(seed);
        let chain = Chain { has_rates, ..dice.chain(size, extra, stiffness) };
        let starts: Vec<_> = (0..2).map(|_| (dice.below(size + 1), dice.weight(3))).collect();
        let trap = Some(dice.below(size + 1)).filter(|trap| with_trap && !chain.exits.contains(trap));
        let (from, to, _) = chain.weights.entries().next().unwrap();
        let reward = Reward::new().in_state(1, dice.weight(2)).on_transition(from, to, "-0.3".parse().unwrap());
        let question = Question::new(&chain).from_mix(starts).avoid(trap).reward(reward).all_states();
        let (floating, exact) = (question.solve().unwrap(), question.clone().exact().solve().unwrap());
        let (floating_figures, exact_figures) = (figures(&floating), figures(&exact));
        prop_assert_eq!(floating_figures.len(), exact_figures.len());
        for (floating, exact) in floating_figures.iter().zip(&exact_figures) {
            assert_within_bound(floating, exact, 1e-10);
        }
        let chances = exact.endings().iter().map(|ending| fraction(&ending.probability));
        prop_assert_eq!(chances.fold(Fraction::ZERO, |sum, chance| sum + chance), Fraction::ONE);
    }

    /// Without the exact fallback, on chains that nearly always take the same number of steps.
    #[test]
    fn the_variance_of_a_nearly_constant_time_lies_within_its_bound(
        seed: u64, size in 2..40usize, rarity in 2..12usize
    ) {
        let dice = &mut Dice::new(seed);
        let mut edges = Vec::new();
        for from in 0..size {
            edges.push((from, dice.below(size), format!("1e-{rarity}/3").parse().unwrap()));
            edges.push((from, from + 1, Number::ONE));
        }
        let chain = dice.shuffled(size + 1, edges);
        let question = Question::new(&chain);
        let floating = question.pose(&[]).unwrap().floating(false).unwrap().answer(false).unwrap();
        let exact = question.exact().solve().unwrap();
        assert_within_bound(floating.variance().unwrap(), exact.variance().unwrap(), 1e-5);
    }

    #[test]
    fn the_long_run_is_unchanged_by_a_step(seed: u64, size in 2..10usize, stiffness in 0..30usize) {
        let dice = &mut Dice::new(seed);
        let mut edges = Vec::new();
        for from in 0..size {
            edges.extend([dice.below(size), (from + 1) % size].map(|to| (from, to, dice.weight(stiffness))));
        }
        let chain = dice.shuffled(size, edges);
        let (floating, exact) = (LongRun::new(&chain).unwrap(), LongRun::exact(&chain).unwrap());
        let (floating, exact) = (&floating.classes()[0], &exact.classes()[0]);
        let mut stepped = vec![Fraction::ZERO; size];
        for from in 0..size {
            let share = fraction(&exact.distribution[from]);
            chain.probabilities::<Fraction>(from).for_each(|(to, p)| stepped[to] += &share * p);
            assert_within_bound(&floating.distribution[from], &exact.distribution[from], 1e-12);
            assert_within_bound(&floating.return_times[from], &exact.return_times[from], 1e-12);
        }
        prop_assert_eq!(stepped, exact.distribution.iter().map(fraction).collect::<Vec<_>>());
    }
}

#[test]
fn the_numbering_of_the_corridor_does_not_matter() {
    let chain = Corridor::new(2500).unwrap().chain(Rule::Rct2);
    let exact = Question::new(&chain).exact().solve().unwrap();
    for seed in 0..5 {
        let edges = chain.weights.entries().map(|(i, j, weight)| (i, j, weight.clone())).collect();
        let shuffled = Dice::new(seed).shuffled(chain.state_count(), edges);
        let answer = Question::new(&shuffled).solve().unwrap();
        assert_within_bound(answer.expected_steps(), exact.expected_steps(), 1e-10);
        assert_within_bound(answer.variance().unwrap(), exact.variance().unwrap(), 1e-9);
    }
}

#[test]
fn routes_of_equal_length_have_no_variance() {
    let chain = chain_of(4, &[(0, 1, "0.3"), (0, 2, "0.7"), (1, 3, "1"), (2, 3, "1")]);
    let variance = Question::new(&chain).solve().unwrap().variance().unwrap().clone();
    assert!(variance.is_zero() && variance.error_bound() == 0.0);
}

#[test]
fn what_cancels_is_recovered_exactly() {
    let chain = chain_of(3, &[(0, 1, "1"), (0, 2, "1e-30"), (1, 2, "1")]);
    let variance = Question::new(&chain).solve().unwrap().variance().unwrap().clone();
    assert_eq!(variance.to_string(), "1e-30");

    let chain = chain_of(2, &[(0, 0, "0.7"), (0, 1, "0.3")]);
    let (start, exit) = (chain.initial[0].0, chain.exits[0]);
    let fair = Reward::new().in_state(start, "0.3".parse().unwrap()).on_transition(
        start,
        exit,
        "-1".parse().unwrap(),
    );
    assert!(
        Question::new(&chain).reward(fair).solve().unwrap().expected_reward().unwrap().is_zero()
    );
}

#[test]
fn the_fundamental_matrix_has_the_times_as_row_sums() {
    let chain = Corridor::new(3).unwrap().chain(Rule::Rct2);
    let matrix = Question::new(&chain).fundamental_matrix().unwrap();
    assert!((matrix.to_dmatrix().unwrap().row(0).sum() - 25.816).abs() < 1e-12);
    assert!((matrix.to_array2().unwrap().row(0).sum() - 25.816).abs() < 1e-12);

    let chain = chain_of(2, &[(0, 0, "1"), (0, 1, "1e-400")]);
    assert!(Question::new(&chain).fundamental_matrix().unwrap().to_dmatrix().is_err());
}

#[test]
fn a_long_series_of_stages_has_erlangs_variance() {
    let edges: Vec<_> = (0..30_000).map(|stage| (stage, stage + 1, "1/3")).collect();
    let chain = Chain { has_rates: true, ..chain_of(30_001, &edges) };
    let answer = Question::new(&chain).solve().unwrap();
    assert_within_bound(answer.expected_steps(), &Quantity::exact(90_000.into()), 1e-9);
    assert_within_bound(answer.variance().unwrap(), &Quantity::exact(270_000.into()), 1e-8);
}

#[test]
fn the_long_run_of_stiff_rates_balances_every_state() {
    for seed in 0..40 {
        let dice = &mut Dice::new(seed);
        let ring = (0..7).map(|state| (state, (state + 1) % 7));
        let chords: Vec<_> = (0..6).map(|_| (dice.below(7), dice.below(7))).collect();
        let edges = ring.chain(chords).map(|(from, to)| (from, to, dice.weight(25))).collect();
        let chain = Chain { has_rates: true, ..dice.shuffled(7, edges) };
        let [floating, exact] = [LongRun::new(&chain), LongRun::exact(&chain)].map(Result::unwrap);
        let (floating, exact) = (&floating.classes()[0], &exact.classes()[0]);
        for state in 0..7 {
            let into = chain.weights.entries().filter(|&(from, to, _)| to == state && from != to);
            let flow = |(from, _, rate): (usize, usize, &Number)| {
                fraction(&exact.distribution[from]) * rate.to_fraction()
            };
            let entries = into.map(flow).fold(Fraction::ZERO, |sum, flow| sum + flow);
            assert_eq!(entries * fraction(&exact.return_times[state]), Fraction::ONE);
            assert_within_bound(&floating.distribution[state], &exact.distribution[state], 1e-12);
            assert_within_bound(&floating.return_times[state], &exact.return_times[state], 1e-12);
        }
    }
}
