//! Stepping against long floats, and both against sums and series in exact fractions.

use proptest::prelude::*;

use crate::chain::{Chain, Reward};
use crate::number::{Fraction, Number, Quantity};
use crate::testing::{Dice, assert_within_bound, seeded};
use crate::transient::direct::{Direct, Vector};
use crate::transient::{Evolution, Extent, Followed, Reachable};
use crate::{Accounting, Counting, Host, Question};

fn number(text: &str) -> Number {
    text.parse().unwrap()
}

fn in_all_states(chain: &Chain) -> Reachable {
    Reachable::new(&Question::new(chain).walk().unwrap(), Extent::All, &Host::in_memory())
}

fn total(terms: impl Iterator<Item = Fraction>) -> Fraction {
    terms.fold(Fraction::ZERO, |sum, term| sum + term)
}

/// v e^(Qt) by 150 terms of its series, which leaves out less than 1e-100 where ‖Qt‖ is below 10.
fn series(chain: &Chain, time: &Fraction) -> Vec<Fraction> {
    let mut term = vec![Fraction::ZERO; chain.state_count()];
    term[chain.initial[0].0] = Fraction::ONE;
    let mut sum = term.clone();
    for order in 1..150 {
        let mut next = vec![Fraction::ZERO; term.len()];
        for (from, to, rate) in chain.weights.entries() {
            let flow = &term[from] * rate.to_fraction() * time / Fraction::from(order);
            next[to] += &flow;
            next[from] -= flow;
        }
        sum.iter_mut().zip(&next).for_each(|(sum, term)| *sum += term);
        term = next;
    }
    sum
}

#[test]
fn chances_at_a_time_match_the_series_of_the_exponential() {
    for seed in 0..8 {
        let (chain, time) = (Dice::new(seed).rates(4, 2, 12), number("0.3"));
        let chances = Question::new(&chain).after(&time).unwrap();
        for (got, want) in chances.iter().zip(series(&chain, &time.to_fraction())) {
            assert_within_bound(got, &Quantity::exact(want), 1e-15);
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn stepping_and_squaring_match_long_floats(
        seed: u64, size in 1..9usize, stiffness in 0..40usize, has_rates: bool, span in 1..40u32, kind in 0..3
    ) {
        let dice = &mut Dice::new(seed);
        let whole = Chain { has_rates, ..dice.chain(size, 2, stiffness) };
        let Reachable { chain, host, .. } = &in_all_states(&whole);
        let followed = match kind {
            0 => Followed::Cohort,
            1 => Followed::Arrival(whole.exits.clone()),
            _ => Followed::Income((0..=size).map(|_| dice.weight(stiffness)).collect()),
        };
        let spans = [(Number::ratio(span, 3).to_fraction(), 3), (Number::ratio(1, 1000).to_fraction(), 1)];
        let evolution = Evolution::new(chain, followed, host);
        let rows = |way, may_lose| {
            let rows = evolution.run(way, &spans, may_lose).unwrap();
            rows.into_iter().flat_map(Vector::into_quantities).collect::<Vec<_>>()
        };
        let truth = rows(Direct::LongFloats, false);
        for (way, may_lose) in [(Direct::Stepping, false), (Direct::Squaring, false), (Direct::Stepping, true)] {
            let figures = rows(way, may_lose);
            prop_assert_eq!(figures.len(), truth.len());
            let loosest = if may_lose { f64::INFINITY } else { 1e-11 };
            figures.iter().zip(&truth).for_each(|(got, want)| assert_within_bound(got, want, loosest));
        }
    }

    #[test]
    fn the_tail_matches_long_floats_in_both_directions(
        seed: u64, size in 2..7usize, has_rates: bool, power in 5..14u32, kind in 0..3
    ) {
        // All states lead to each other quickly, and only rarely to one of two endings.
        let dice = &mut Dice::new(seed);
        let mut edges = vec![(0, size, number("1e-12")), (1, size + 1, number("3e-20"))];
        edges.extend((0..size * size).map(|at| (at / size, at % size, (1 + dice.below(9) as u64).into())));
        let whole = Chain { has_rates, ..dice.shuffled(size + 2, edges) };
        let Reachable { chain, host, .. } = &in_all_states(&whole);
        let earns = |state| !chain.is_absorbing(state);
        let followed = match kind {
            0 => Followed::Cohort,
            1 => Followed::Arrival(whole.exits.clone()),
            _ => Followed::Income((0..size + 2).map(|at| if earns(at) { dice.weight(9) } else { Number::ZERO }).collect()),
        };
        let spans = [(number(&format!("3e{power}")).to_fraction(), 2)];
        let evolution = Evolution::new(chain, followed, host);
        let late = evolution.late(&spans, 1e7).unwrap();
        prop_assert_eq!(late.len(), 2);
        for (row, truth) in late.iter().zip(evolution.run(Direct::LongFloats, &spans, false).unwrap()) {
            for (state, (got, want)) in row.iter().zip(truth.into_quantities()).enumerate() {
                assert_within_bound(got, &want, if earns(state) { 1e-9 } else { f64::INFINITY });
            }
        }
    }

    #[test]
    fn each_way_of_counting_is_its_own_sum(
        seed: u64, size in 1..6usize, horizon in 0..12u32, percent in 0..40u32, way in 0..4usize, stops: bool
    ) {
        let dice = &mut Dice::new(seed);
        let mut chain = dice.chain(size, 2, 8);
        let exit = chain.exits[0];
        chain.exits.retain(|_| stops);
        let mut values: Vec<_> = (0..=size).map(|_| dice.weight(3)).collect();
        let reward = values.iter().cloned().enumerate().fold(Reward::new(), |all, (at, r)| all.in_state(at, r));
        values[exit] = if stops { Number::ZERO } else { values[exit].clone() };

        let question = Question::new(&chain).all_states();
        let trace = question.clone().exact().trace(&horizon.into(), &Number::ONE).unwrap();
        let y = |t: u32| {
            let shares = trace.rows[t as usize].iter().map(|share| share.as_fraction().unwrap());
            total(shares.zip(&values).map(|(share, value)| share * value.to_fraction()))
        };
        let v = |t: u32| Number::ratio(100, 100 + percent).to_fraction().pow(t as isize);
        let (half, ways) = (Number::ratio(1, 2).to_fraction(), [Counting::Start, Counting::End, Counting::Half, Counting::LifeTable]);
        let truth = total((0..horizon).map(|t| match ways[way] {
            Counting::Start => v(t) * y(t),
            Counting::End => v(t + 1) * y(t + 1),
            Counting::Half => (v(t) * y(t) + v(t + 1) * y(t + 1)) * &half,
            _ => v(t) * (y(t) + y(t + 1)) * &half,
        }));

        let accounting = Accounting::new().discount(Number::ratio(percent, 100)).counting(ways[way]);
        let limited = accounting.clone().horizon(horizon.into());
        let exact = question.clone().exact().accrued(&reward, &limited).unwrap();
        prop_assert_eq!(exact.total().unwrap().as_fraction(), Some(&truth));
        for accounting in [limited, accounting] {
            let [floating, exact] = [question.clone(), question.clone().exact()]
                .map(|question| question.accrued(&reward, &accounting).unwrap());
            let each = floating.per_state.iter().zip(&exact.per_state);
            for (got, want) in each.chain([(&floating.total, &exact.total)]) {
                assert_within_bound(got.as_ref().unwrap(), want.as_ref().unwrap(), 1e-12);
            }
        }
    }
}

#[test]
fn a_reward_with_rates_is_its_integral() {
    // One state that is left at the rate 2, earns 3 until then, and 5 on leaving.
    let chain = Chain { has_rates: true, ..Dice::new(0).shuffled(2, vec![(0, 1, 2.into())]) };
    let (from, to) = (chain.initial[0].0, chain.exits[0]);
    let reward = Reward::new().in_state(from, 3.into()).on_transition(from, to, 5.into());
    let fall = 2.0 + 0.1f64.ln_1p();
    for (horizon, share) in
        [("0.7", -(-0.7 * fall).exp_m1()), ("1e-30", 1e-30 * fall), ("1e12", 1.0)]
    {
        let accounting = Accounting::new().horizon(number(horizon)).discount(number("10%"));
        let accrued = Question::new(&chain).accrued(&reward, &accounting).unwrap();
        let truth = Quantity::rounded((13.0 * share / fall).into(), 1e-15);
        assert_within_bound(accrued.total().unwrap(), &truth, 1e-13);
    }
}

#[test]
fn a_horizon_too_far_to_step_to_is_answered_once_the_earnings_have_settled() {
    let mut chain = Dice::new(3).grid(26, 0);
    let (start, exit) = (chain.initial[0].0, chain.exits.remove(0));
    let far = |reward, discount| {
        let accounting = Accounting::new().discount(number(discount));
        [accounting.clone().horizon(number("1e12")), accounting].map(|accounting| {
            Question::new(&chain).accrued(&Reward::new().in_state(reward, 1.into()), &accounting)
        })
    };
    for [limited, endless] in [far(start, "0"), far(exit, "1e-6")] {
        assert_within_bound(
            limited.unwrap().total().unwrap(),
            endless.unwrap().total().unwrap(),
            1e-9,
        );
    }
    let [limited, endless] = far(exit, "0");
    assert!(endless.unwrap().total().unwrap().is_infinite());
    // Every step earns 1, except those before the walk is out.
    let outside = Question::new(&chain).to([exit]).solve().unwrap().expected_steps().to_f64();
    let truth = Quantity::rounded((1e12 - outside).into(), 1e-15);
    assert_within_bound(limited.unwrap().total().unwrap(), &truth, 1e-8);
}

#[test]
fn states_too_far_to_step_to_get_an_absolute_bound() {
    let edges = (0..200_000).map(|state| (state, state + 1, Number::ONE)).collect();
    let chain = Chain { has_rates: true, ..Dice::new(0).shuffled(200_001, edges) };
    let chances = Question::new(&chain).after(&Number::ONE).unwrap();
    let stays = Quantity::rounded((-1f64).exp().into(), 1e-15);
    assert_within_bound(&chances[chain.initial[0].0], &stays, 1e-11);
    assert!(chances[chain.exits[0]].is_zero() && chances[chain.exits[0]].error_bound() >= 1.0);
}
