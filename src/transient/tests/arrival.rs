//! Each method against exact fractions, and against the others where fractions cannot go.

use dashu_int::UBig;
use proptest::prelude::*;

use crate::analysis::{Question, sum};
use crate::chain::{Absorbing, Chain};
use crate::error::ErrorKind;
use crate::maze::{Corridor, Rule};
use crate::number::{Fraction, Number, Quantity, Real, Wide};
use crate::solve::FirstPassage;
use crate::testing::{Dice, assert_within_bound, seeded};
use crate::transient::limits::{FIRST_BUDGET, MOST_WORK};
use crate::transient::phase_type::{CdfMethod, PhaseType};
use crate::transient::race::Race;
use crate::transient::uniformized::Count;

pub(super) fn number(text: &str) -> Number {
    text.parse().unwrap()
}

fn chain_of(states: usize, edges: &[(usize, usize, &str)]) -> Chain {
    Dice::new(0).shuffled(states, edges.iter().map(|&(i, j, p)| (i, j, number(p))).collect())
}

/// P(T ≤ time) by squaring in long floats, which shares nothing with the four methods.
fn reference(question: &Question, time: &str) -> Quantity {
    question.after(&number(time)).unwrap()[question.chain.exits[0]].clone()
}

pub(super) fn passage<'a>(question: &Question<'a>) -> FirstPassage<'a> {
    FirstPassage::new(Absorbing::new(question.walk().unwrap()).unwrap(), false, 30, &question.host)
}

pub(super) fn finish(method: &mut dyn CdfMethod, phase_type: &PhaseType, budget: f64) {
    while method.advance(phase_type, budget).unwrap() {}
}

/// What each method reads with plenty of work: forwards, backwards, by squaring, by strides.
fn readings(question: &Question, time: &str) -> [Option<Quantity>; 4] {
    let passage = passage(question);
    let Race { phase_type, methods, .. } = &mut Race::new(&passage).unwrap();
    let mut budgets = [1e6, 1e6, 1e6, 3.05e8].into_iter();
    methods.each_mut().map(|(method, _)| {
        finish(&mut **method, phase_type, budgets.next().unwrap());
        Some(
            method
                .read(phase_type, &phase_type.uniformized.count(&number(time).to_fraction()))?
                .cdf
                .to_quantity(),
        )
    })
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn chances_and_quantiles_match_exact_fractions(
        seed: u64, size in 1..8usize, extra in 0..3usize, time in 0..60u64, percent in 1..100u32, with_trap: bool
    ) {
        let dice = &mut Dice::new(seed);
        let chain = dice.chain(size, extra, 1);
        let trap = Some(dice.below(size)).filter(|trap| with_trap && !chain.exits.contains(trap));
        let question = Question::new(&chain).avoid(trap);
        let exact = question.clone().exact();
        let (floating, exactly) = (question.distribution().unwrap(), exact.distribution().unwrap());
        let time = Number::from(time);
        assert_within_bound(&floating.within(&time).unwrap(), &exactly.within(&time).unwrap(), 1e-11);
        for (got, want) in question.after(&time).unwrap().iter().zip(exact.after(&time).unwrap().iter()) {
            assert_within_bound(got, want, 1e-12);
        }

        let share = Number::ratio(percent, 100);
        let reaches = |chance: Quantity| *chance.as_fraction().unwrap() >= share.to_fraction();
        match floating.quantile(&share).unwrap().to_f64() {
            f64::INFINITY => prop_assert!(exact.solve().unwrap().reach_probability().to_f64() <= share.to_f64()),
            steps @ ..2000.0 => {
                let reaches_by = |steps: f64| steps >= 0.0 && reaches(exactly.within(&(steps as u64).into()).unwrap());
                prop_assert!(reaches_by(steps) && !reaches_by(steps - 1.0));
            }
            _ => {}
        }
    }

    #[test]
    fn every_method_lies_within_its_bound_on_stiff_chains(seed: u64, size in 2..8usize, power in 0..40u32) {
        let chain = Dice::new(seed).chain(size, 2, 15);
        let (question, time) = (Question::new(&chain), format!("7e{power}"));
        let truth = reference(&question, &time);
        let readings = readings(&question, &time);
        prop_assert!(truth.is_zero() || readings.iter().flatten().any(|own| own.error_bound() < 1e-8));
        for reading in readings.iter().flatten() {
            assert_within_bound(reading, &truth, f64::INFINITY);
        }
        assert_within_bound(&question.distribution().unwrap().within(&number(&time)).unwrap(), &truth, 1e-8);
    }

    #[test]
    fn every_method_lies_within_its_bound_on_stiff_rates(
        seed: u64, size in 2..8usize, stiffness in 0..15usize, power in -6..30i32, with_trap: bool
    ) {
        let dice = &mut Dice::new(seed);
        let chain = dice.rates(size, 2, stiffness);
        let trap = Some(dice.below(size)).filter(|trap| with_trap && !chain.exits.contains(trap));
        let (question, time) = (Question::new(&chain).avoid(trap), format!("7e{power}"));
        let (truth, readings) = (reference(&question, &time), readings(&question, &time));
        prop_assert!(truth.is_zero() || readings.iter().flatten().any(|own| own.error_bound() < 1e-8));
        readings.iter().flatten().for_each(|reading| assert_within_bound(reading, &truth, f64::INFINITY));
    }

    #[test]
    fn a_quantile_of_stiff_rates_has_its_share_within_its_bound(
        seed: u64, size in 1..7usize, stiffness in 0..15usize, share in 0..5usize
    ) {
        let chain = Dice::new(seed).rates(size, 2, stiffness);
        let (question, share) = (Question::new(&chain), number(["1e-40", "1e-9", "0.3", "0.99", "0.999999999999"][share]));
        let distribution = question.distribution().unwrap();
        let time = distribution.quantile(&share).unwrap();
        prop_assert!(time.error_bound() < 1e-8);
        let [early, late] = [-1.0, 1.0].map(|side| {
            let time = (time.to_wide().unwrap() * (1.0 + side * (time.error_bound() + 1e-14))).into_number();
            match share.to_f64() < 0.5 {
                true => distribution.within(&time).unwrap().to_wide().unwrap().to_fraction(),
                false => Fraction::ONE - distribution.beyond(&time).unwrap().to_wide().unwrap().to_fraction(),
            }
        });
        prop_assert!(early < share.to_fraction() && share.to_fraction() < late);
    }
}

#[test]
fn the_tail_keeps_the_phase_of_a_periodic_chain() {
    // A ring of three that is left only from one state, entered through a state that lingers.
    let chain = chain_of(
        5,
        &[(0, 0, "1e-3"), (0, 1, "1"), (1, 2, "1"), (2, 3, "1"), (3, 1, "1"), (3, 4, "1e-6")],
    );
    let question = Question::new(&chain);
    for time in ["1000000", "1000001", "1000002"] {
        let [forwards, ..] = readings(&question, time);
        assert_within_bound(&forwards.unwrap(), &reference(&question, time), 1e-10);
    }
}

#[test]
fn wells_of_like_depth_are_told_apart() {
    let chain = chain_of(
        4,
        &[(0, 1, "1"), (0, 2, "1"), (1, 1, "1"), (1, 3, "1e-30"), (2, 2, "1"), (2, 3, "3e-30")],
    );
    let chance = Question::new(&chain).distribution().unwrap().within(&number("1e30")).unwrap();
    let truth = 1.0 - ((-1f64).exp() + (-3f64).exp()) / 2.0;
    assert!((chance.to_f64() / truth - 1.0).abs() < 1e-12 && chance.error_bound() < 1e-10);
}

#[test]
fn ties_and_shares_never_reached_are_settled_exactly() {
    let quantile = |chain: &Chain, share: &str| {
        Question::new(chain).distribution().unwrap().quantile(&number(share)).unwrap().to_string()
    };
    let tenths = chain_of(2, &[(0, 0, "0.9"), (0, 1, "0.1")]);
    let shares = ["0", "0.1", "0.19", "0.271", "0.27100000000000000000001", "1"];
    assert_eq!(shares.map(|share| quantile(&tenths, share)), ["0", "1", "2", "3", "4", "inf"]);
    assert_eq!(quantile(&tenths, &format!("0.{}", "9".repeat(100))), "2186");

    let trap = chain_of(3, &[(0, 0, "0.4"), (0, 1, "0.3"), (0, 2, "0.3")]);
    assert_eq!(["0.42", "0.5", "0.6"].map(|share| quantile(&trap, share)), ["2", "inf", "inf"]);
    let acyclic = chain_of(4, &[(0, 1, "0.7"), (0, 3, "0.3"), (1, 2, "1"), (2, 3, "1")]);
    assert_eq!(["0.3", "0.31", "1"].map(|share| quantile(&acyclic, share)), ["1", "3", "3"]);
}

#[test]
fn a_share_at_which_the_curve_rests_is_settled_exactly() {
    let chain = chain_of(3, &[(0, 1, "1"), (0, 2, "1"), (1, 1, "1"), (1, 2, "1e-30")]);
    let quantile = |question: Question, share: &str| {
        question.distribution().unwrap().quantile(&number(share)).unwrap().to_string()
    };
    assert_eq!(quantile(Question::new(&chain), "0.5"), "1");
    assert_eq!(quantile(Question::new(&chain).exact(), "0.5000000000000000000000000000012"), "4");
    let well = (0..3).find(|&state| chain.weights.columns(state).contains(&(state as u32)));
    assert_eq!(quantile(Question::new(&chain).from([well.unwrap(), chain.exits[0]]), "0.5"), "0");
}

#[test]
fn a_tiny_chance_after_very_many_steps_keeps_its_digits() {
    let chain = Corridor::new(400).unwrap().chain(Rule::Rct2);
    let question = Question::new(&chain);
    let mean = question.solve().unwrap().expected_steps().to_f64();
    let chance = question.distribution().unwrap().within(&number("1e20")).unwrap();
    assert!((chance.to_f64() * mean / 1e20 - 1.0).abs() < 1e-9, "{chance}");
    assert_within_bound(&reference(&question, "1e20"), &chance, 1e-9);
}

#[test]
fn a_large_closed_chain_settles_into_its_long_run() {
    const SIZE: usize = 256;
    let edges =
        (0..SIZE).flat_map(|from| (0..8).map(move |bit| (from, from ^ 1 << bit, Number::ONE)));
    let mut cube = Dice::new(0).shuffled(SIZE, edges.collect());
    cube.exits.clear();
    let chances = Question::new(&cube).after(&number("1e40")).unwrap();
    assert!((chances[cube.initial[0].0].to_f64() * 128.0 - 1.0).abs() < 1e-12);
    assert_eq!(chances.iter().filter(|chance| chance.is_zero()).count(), SIZE / 2);
}

#[test]
fn strides_match_single_steps_on_grids_and_on_chains_without_parity() {
    let dice = &mut Dice::new(8);
    // Three copies of a grid, which the walk takes in turn, have period 6.
    let grid = dice.grid(7, 0);
    let copy = |state: usize, turn: usize| {
        if grid.exits == [state] {
            150
        } else {
            3 * ((state + 50 - grid.initial[0].0) % 50) + turn % 3
        }
    };
    let edges = grid.weights.entries().flat_map(|(i, j, weight)| {
        (0..3).map(move |turn| (copy(i, turn), copy(j, turn + 1), weight.clone()))
    });
    let in_turn = dice.shuffled(151, edges.collect());
    let at_rates = Chain { has_rates: true, ..dice.grid(12, 1) };
    for chain in [in_turn, dice.grid(12, 0), dice.grid(7, 2), dice.chain(100, 1, 0), at_rates] {
        let passage = passage(&Question::new(&chain));
        let Race { phase_type, methods: [(steps, _), _, _, (strides, _)], .. } =
            &mut Race::new(&passage).unwrap();
        steps.advance(phase_type, 3e7).unwrap();
        finish(&mut **strides, phase_type, 3.2e8);
        for time in [2048u32, 2049, 2500, 3001, 4000, 9999, 30_000] {
            let count = match chain.has_rates {
                true => Count::Poisson((f64::from(time) + 0.3).into()),
                false => Count::Exactly(UBig::from(time)),
            };
            let [truth, reading] = [&mut *steps, &mut *strides]
                .map(|method| method.read(phase_type, &count).unwrap().survival);
            assert!(
                reading.low <= truth.high && truth.low <= reading.high,
                "at {time}: {reading:?} is not {truth:?}"
            );
            assert!(
                (reading.middle() - truth.middle()).abs().to_f64() < 1e-7
                    && reading.width().to_f64() < 1e-6
            );
        }
    }
}

#[test]
fn strides_cross_the_powers_of_ten_between_two_wells() {
    let chain = chain_of(
        4,
        &[(0, 1, "1"), (0, 2, "1"), (1, 1, "1"), (1, 3, "1e-5"), (2, 2, "1"), (2, 3, "1e-300")],
    );
    let question = Question::new(&chain);
    for time in ["1e5", "1e150", "2e300"] {
        let [.., strides] = readings(&question, time);
        assert_within_bound(&strides.unwrap(), &reference(&question, time), 1e-6);
    }
}

#[test]
fn strides_wait_until_a_long_cycle_has_stopped_ringing() {
    // Two loops of 40 and 41 steps through one state, which is rarely left.
    let mut edges = vec![(0, 1, "1"), (0, 40, "1"), (0, 80, "1e-9"), (39, 0, "1"), (79, 0, "1")];
    edges.extend((1..39).chain(40..79).map(|state| (state, state + 1, "1")));
    let chain = chain_of(81, &edges);
    let question = Question::new(&chain);
    let passage = passage(&question);
    let Race { phase_type, methods: [.., (strides, _)], .. } = &mut Race::new(&passage).unwrap();
    finish(&mut **strides, phase_type, 1e9);
    let reading = strides.read(phase_type, &Count::Exactly(50_000_000_000u64.into())).unwrap();
    assert_within_bound(&reading.cdf.to_quantity(), &reference(&question, "5e10"), 1e-5);
}

#[test]
fn a_small_chain_gets_the_quantiles_that_doubles_cannot_tell() {
    let quantile = |chain: &Chain, share: &str| {
        Question::new(chain).distribution().unwrap().quantile(&number(share)).unwrap()
    };
    // Half of the walks are out long before the others begin to leave.
    let wells = |slow| {
        chain_of(
            4,
            &[(0, 1, "1"), (0, 2, "1"), (1, 1, "1"), (1, 3, "1e-5"), (2, 2, "1"), (2, 3, slow)],
        )
    };
    let median = quantile(&wells("1e-30"), "0.5");
    let (steps, ratio) = (median.to_f64(), |t: f64| (-t * 1e-5f64.ln_1p()).exp() / (t * 1e-30));
    assert!(ratio(steps - 1.0) < 1.0 && ratio(steps - 2.0) > 1.0 && median.error_bound() == 0.0);

    let last = quantile(&wells("1.000001e-5"), &format!("0.{}", "9".repeat(40))).to_f64();
    let survival =
        |t: f64| [1e-5f64, 1.000001e-5].map(|p| (-t * p.ln_1p()).exp()).iter().sum::<f64>() / 2.0;
    assert!(survival(last - 1.0) <= 1e-40 && survival(last - 2.0) > 1e-40);
}

/// Parts fail at 1e-9 each and are repaired at 1e3, or at `slow` once half are down.
fn bank_of_parts(parts: usize, slow: &str) -> Chain {
    let failures = (0..parts).map(|down| (down, down + 1, number(&format!("{}e-9", parts - down))));
    let repairs = (1..parts)
        .map(|down| (down, down - 1, number(if 2 * down < parts { "1e3" } else { slow })));
    Chain { has_rates: true, ..Dice::new(1).shuffled(parts + 1, failures.chain(repairs).collect()) }
}

#[test]
fn tiny_chances_on_both_sides_keep_their_digits_past_the_size_for_long_floats() {
    for chain in [bank_of_parts(30, "1e3"), bank_of_parts(30, "50")] {
        let question = Question::new(&chain);
        let distribution = question.distribution().unwrap();
        let mean = question.solve().unwrap().expected_steps().to_wide().unwrap();
        for time in [number("0.001"), number("0.7"), number("8760"), (mean * 90.0).into_number()] {
            let chances = question.after(&time).unwrap();
            let outside = (0..chances.len()).filter(|state| !chain.exits.contains(state));
            let outside = outside.map(|state| &chances[state]);
            assert_within_bound(
                &distribution.within(&time).unwrap(),
                &chances[chain.exits[0]],
                1e-8,
            );
            assert_within_bound(&distribution.beyond(&time).unwrap(), &sum(outside), 1e-8);
        }
    }
}

#[test]
fn repairs_of_very_different_speeds_are_left_to_squaring() {
    let chain = bank_of_parts(26, "1e-5");
    let (question, time) = (Question::new(&chain), "1e9");
    let chance = question.distribution().unwrap().within(&number(time)).unwrap();
    assert_within_bound(&chance, &reference(&question, time), 1e-8);
}

#[test]
fn late_chances_of_a_large_chain_of_rates_come_from_its_tail() {
    let chain = bank_of_parts(200, "1e3");
    let question = Question::new(&chain);
    let mean = question.solve().unwrap().expected_steps().to_wide().unwrap();
    let chances = question.after(&mean.into_number()).unwrap();
    let stays = Quantity::rounded((-1f64).exp().into(), 1e-9);
    assert_within_bound(&chances[chain.initial[0].0], &stays, 1e-8);
    assert_within_bound(&chances[chain.exits[0]], &Wide::certain(true).minus(&stays), 1e-8);
}

#[test]
fn a_race_refuses_when_its_work_is_spent_and_goes_on_with_more() {
    let chain = bank_of_parts(200, "1e3");
    let question = Question::new(&chain);
    let mean = question.solve().unwrap().expected_steps().to_wide().unwrap().to_fraction();
    let passage = passage(&question);
    let mut race = Race::new(&passage).unwrap();
    let refusal = race.within(&mean, FIRST_BUDGET).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Limit);
    assert!(refusal.to_string().contains("no method can vouch"), "{refusal}");
    let chance = race.within(&mean, MOST_WORK).unwrap().to_f64();
    assert!((chance - (1.0 - (-1f64).exp())).abs() < 1e-8);
}
