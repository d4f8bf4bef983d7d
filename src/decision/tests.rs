//! The optimum against the enumeration of all strategies, in exact arithmetic.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::{Action, Decision, Objective, Process};
use crate::analysis::{Accounting, Question};
use crate::chain::Best;
use crate::number::{Fraction, Number, Quantity};

/// State 0 is the start and state 1 the goal. It has end components, free actions, and weights across
/// `decades`.
fn random(seed: u64, decades: u32, least_reward: i64) -> Process {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut below = |count: u32| dice.next_u32() % count;
    let states = 3 + below(4);
    let process = Process::explore(0, |&state: &u32| {
        let count = if state == 1 { 0 } else { 1 + below(3) };
        let action = |name: u32| {
            let mut moves: Vec<(u32, Number)> = Vec::new();
            for _ in 0..=below(3) {
                let weight = format!("{}e{}", 1 + below(3), below(decades + 1));
                moves.push((below(states), weight.parse().unwrap()));
            }
            if state == 0 && name == 0 {
                moves.insert(0, (1, Number::ONE));
            }
            let earned = if below(2) == 0 { 0 } else { least_reward + i64::from(below(14)) };
            Action::new(name, moves).earning(earned.into())
        };
        (0..count).map(action).collect::<Vec<_>>()
    });
    process.unwrap()
}

fn all_strategies(process: &Process) -> Vec<Vec<u32>> {
    let choices = process.chain.choices.as_deref().unwrap();
    (0..process.state_count()).fold(vec![Vec::new()], |so_far, state| {
        let longer = |picks: &Vec<u32>| {
            choices
                .of(state)
                .map(|choice| [&picks[..], &[choice as u32]].concat())
                .collect::<Vec<_>>()
        };
        so_far.iter().flat_map(longer).collect()
    })
}

/// By the chain's own solver. `None` is infinite.
fn value_of(decision: &Decision, picks: &[u32]) -> Option<Fraction> {
    let process = decision.question.chain;
    let (chain, reward) =
        (process.following(picks), decision.reward.following(process.choices.as_ref()?, picks));
    let question = Question::new(&chain).to([1]).exact();
    let figure = match (&decision.discount, decision.objective) {
        (Some(discount), _) => question
            .accrued(&reward, &Accounting::new().discount(discount.clone()))
            .unwrap()
            .total()
            .cloned(),
        (None, Objective::Chance) => Some(question.solve().unwrap().reach_probability().clone()),
        (None, Objective::Steps) => Some(question.solve().unwrap().expected_steps().clone()),
        (None, Objective::Reward) => {
            let answer = question.reward(reward).solve().unwrap();
            answer.expected_reward().filter(|_| !answer.expected_steps().is_infinite()).cloned()
        }
    };
    figure?.as_fraction().cloned()
}

#[track_caller]
fn assert_near(figure: &Quantity, truth: &Option<Fraction>, loosest: f64) {
    let (Some(value), Some(truth)) = (figure.to_wide(), truth) else {
        return assert!(figure.is_infinite() && truth.is_none(), "{figure} {truth:?}");
    };
    let error = Quantity::exact(value.to_fraction() - truth).to_wide().unwrap().abs();
    let allowed =
        Quantity::exact(truth.clone()).to_wide().unwrap().abs() * figure.error_bound().min(1e300);
    assert!(
        (error <= allowed || figure.error_bound() >= 1.0) && figure.error_bound() <= loosest,
        "{figure:?} {truth}"
    );
}

/// Gives whether there was an answer. A signed one may cancel, and a profit needs a strategy that arrives.
fn agrees(process: &Process, decision: &Decision, is_signed: bool) -> bool {
    let Ok(exact) = decision.clone().exact().solve() else {
        assert!(is_signed);
        return false;
    };
    let values: Vec<_> =
        all_strategies(process).iter().map(|picks| value_of(decision, picks)).collect();
    let has_costs = decision.reward.per_choice.iter().any(|(.., earned)| earned.is_negative());
    let finite = values.iter().flatten().cloned();
    let truth = match decision.best {
        Best::Min => finite.min(),
        Best::Max if values.contains(&None) && !(has_costs && decision.discount.is_none()) => None,
        Best::Max => finite.max(),
    };
    assert_eq!(
        (exact.value.as_fraction().cloned(), value_of(decision, &exact.picks)),
        (truth.clone(), truth.clone())
    );
    let floating = decision.solve().unwrap();
    for figure in [truth, value_of(decision, &floating.picks)] {
        assert_near(&floating.value, &figure, if is_signed { f64::INFINITY } else { 1e-11 });
    }
    true
}

#[test]
fn the_optimum_is_that_of_all_strategies() {
    for seed in 0..240 {
        let process = random(seed, [0, 3, 40][seed as usize % 3], 1);
        for best in [Best::Min, Best::Max] {
            let decide = |objective| process.decide(best, objective).to([1]);
            let discounted = ["0", "0.05", "1e-30"]
                .map(|rate| decide(Objective::Reward).discount(rate.parse().unwrap()));
            let plain = [Objective::Steps, Objective::Chance, Objective::Reward].map(decide);
            assert!(
                plain.iter().chain(&discounted).all(|decision| agrees(&process, decision, false)),
                "{seed}"
            );
        }
    }
}

#[test]
fn so_it_is_with_gains_and_losses() {
    let mut answered = 0;
    for seed in 0..150 {
        let process = random(seed, [0, 20][seed as usize % 2], -9);
        for best in [Best::Min, Best::Max] {
            let decision = process.decide(best, Objective::Reward).to([1]);
            answered += usize::from(agrees(&process, &decision, true));
            assert!(agrees(&process, &decision.discount("1e-3".parse().unwrap()), true));
        }
    }
    assert!(answered > 100);
}

/// The best total of so many steps from a state, by its definition.
fn by_recursion(process: &Process, best: Best, state: usize, steps: u32) -> Fraction {
    let choices = process.chain.choices.as_deref().unwrap();
    let earnings = process.reward.by_choice(choices);
    let totals = choices.of(state).filter(|_| steps > 0).map(|choice| {
        let later = |(to, _)| {
            choices.chance(choice, to) * by_recursion(process, best, to, steps - 1)
                / Fraction::from(2)
        };
        choices
            .rows
            .row(choice)
            .map(later)
            .fold(earnings[choice].to_fraction(), |sum, part| sum + part)
    });
    if best == Best::Min { totals.min() } else { totals.max() }.unwrap_or_default()
}

#[test]
fn a_horizon_is_met_by_the_plan_that_is_given() {
    const STEPS: u64 = 4;
    for seed in 0..60 {
        let (process, best) = (
            random(seed, 5, [1, -9][seed as usize % 2]),
            [Best::Min, Best::Max][seed as usize / 30],
        );
        let decision = Decision {
            horizon: Some(STEPS.into()),
            ..process.decide(best, Objective::Reward).discount(1.into())
        };
        let truth = by_recursion(&process, best, 0, STEPS as u32);
        assert_near(&decision.solve().unwrap().value, &Some(truth.clone()), f64::INFINITY);

        let exact = decision.exact().solve().unwrap();
        let choices = process.chain.choices.as_deref().unwrap();
        let earnings = process.reward.by_choice(choices);
        let mut values = vec![Fraction::ZERO; process.state_count()];
        for step in (0..STEPS).rev() {
            let mut picks = choices.firsts();
            for stretch in exact
                .plan
                .iter()
                .flatten()
                .filter(|own| (own.steps[0]..=own.steps[1]).contains(&step))
            {
                picks[stretch.state] = stretch.choice as u32;
            }
            let total = |choice: usize| {
                let later = choices
                    .rows
                    .row(choice)
                    .map(|(to, _)| choices.chance(choice, to) * &values[to] / Fraction::from(2));
                later.fold(earnings[choice].to_fraction(), |sum, part| sum + part)
            };
            values = picks.iter().map(|&choice| total(choice as usize)).collect();
        }
        assert_eq!((exact.value.as_fraction(), &values[0]), (Some(&truth), &truth));
    }
}

#[test]
fn a_large_slow_block_agrees_with_exact_arithmetic() {
    for (rungs, slip) in [(600u32, 0u32), (150, 1000)] {
        let climb = Process::explore(0, |&rung: &u32| {
            let hold = |way: u32| {
                Action::new(
                    way,
                    [(rung + 1, 1000 + (rung + way) % 2), (rung.saturating_sub(1), 1000 + slip)],
                )
            };
            (0..2).filter(|_| rung < rungs).map(hold).collect::<Vec<_>>()
        });
        let climb = climb.unwrap();
        for best in [Best::Min, Best::Max] {
            let decision = climb.decide(best, Objective::Steps);
            let is_right = |rung: usize, action: String| {
                (rung + action.parse::<usize>().unwrap()) % 2 == usize::from(best == Best::Min)
            };
            let (floating, exact) = (decision.solve().unwrap(), decision.exact().solve().unwrap());
            assert!((0..rungs as usize).all(|rung| is_right(rung, floating.action(rung).unwrap())));
            assert_near(&floating.value, &exact.value.as_fraction().cloned(), 1e-9);
        }
    }
}
