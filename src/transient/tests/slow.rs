//! Chains that are slow to forget their start, or never do, and the chooser at its thresholds.

use crate::chain::Chain;
use crate::number::{Fraction, Number, Quantity};
use crate::testing::{Dice, assert_within_bound};
use crate::transient::choice::{shortcut_work, work_before_long_floats};
use crate::transient::direct::Direct;
use crate::transient::far_survival::far_survival;
use crate::transient::limits::MOST_WORK;
use crate::transient::race::Race;
use crate::transient::{Evolution, Extent, Followed, Reachable};
use crate::{Host, Question};

use super::arrival::{finish, number, passage};

fn median(chain: &Chain) -> Quantity {
    Question::new(chain).distribution().unwrap().quantile(&number("0.5")).unwrap()
}

/// It is left only from its last state. Each state may have a `stay`.
fn ring(size: usize, exit: &str, stay: Option<u64>) -> Chain {
    let mut edges: Vec<_> = (0..size).map(|at| (at, (at + 1) % size, Number::ONE)).collect();
    edges.extend((0..size).filter_map(|at| Some((at, at, stay?.into()))));
    edges.push((size - 1, size, number(exit)));
    Dice::new(0).shuffled(size + 1, edges)
}

#[test]
fn the_median_of_a_ring_is_a_whole_number_of_laps() {
    for size in [70, 1000, 6000] {
        let laps = (2f64.ln() / 1e-6f64.ln_1p()).ceil();
        let found = median(&ring(size, "1e-6", None));
        assert_eq!((found.to_f64(), found.error_bound()), (laps * size as f64, 0.0));
    }
}

#[test]
fn a_ring_without_a_period_is_left_at_nearly_one_rate() {
    let truth = Quantity::rounded((2f64.ln() * 3000.0 * 1e9).into(), 1e-8);
    assert_within_bound(&median(&ring(1500, "1e-9", Some(1))), &truth, 3e-6);
}

#[test]
fn a_star_has_the_median_of_its_few_kinds_of_leaf() {
    // The small star has one leaf for each kind, with the weight of them all.
    let star = |copies: usize| {
        let (exit, mut edges) = (3 * copies + 2, Vec::new());
        for leaf in 1..=3 * copies {
            let stay = Number::from([30, 900, 20_000][leaf % 3]);
            edges.extend([
                (0, leaf, (700 / copies).into()),
                (leaf, leaf, stay),
                (leaf, 0, Number::ONE),
            ]);
        }
        edges.extend([(0, exit - 1, Number::ONE), (exit - 1, exit, Number::ONE)]);
        Dice::new(0).shuffled(exit + 1, edges)
    };
    assert_within_bound(&median(&star(700)), &median(&star(1)), 1e-6);
}

#[test]
fn a_tiny_survival_from_strides_is_that_of_single_steps() {
    let dice = &mut Dice::new(8);
    let at_rates = Chain { has_rates: true, ..dice.grid(13, 1) };
    for (chain, has_trap) in
        [(dice.grid(14, 0), false), (dice.grid(16, 1), true), (at_rates, false)]
    {
        let trap = has_trap.then(|| (chain.initial[0].0 + 1) % chain.state_count());
        let passage = passage(&Question::new(&chain).avoid(trap));
        let Race { phase_type, methods: [(steps, _), _, _, (strides, _)], .. } =
            &mut Race::new(&passage).unwrap();
        steps.advance(phase_type, 3e8).unwrap();
        finish(&mut **strides, phase_type, MOST_WORK);
        for time in ["5000000", "5000001", "1e9"] {
            let count = phase_type.uniformized.count(&number(time).to_fraction());
            let truth = steps.read(phase_type, &count).unwrap().survival.to_quantity();
            let found = far_survival(phase_type, strides.landmarks(), &count).unwrap().unwrap();
            assert!(truth.log10() < -12.0);
            assert_within_bound(&found.to_quantity(), &truth, 1e-2);
        }
    }
}

fn plan(chain: &Chain, time: &str) -> Option<(Direct, bool)> {
    let Reachable { chain, host, .. } =
        &Reachable::new(&Question::new(chain).walk().unwrap(), Extent::All, &Host::in_memory());
    let spans: [(Fraction, usize); 1] = [(number(time).to_fraction(), 1)];
    let evolution = Evolution::new(chain, Followed::Cohort, host);
    let plan = evolution.plan(&spans)?;
    let share = shortcut_work(Some(plan), 0.25);
    assert!(share.is_none_or(|work| work == evolution.work(plan.method, &spans) / 4.0));
    Some((plan.method, share.is_some()))
}

#[test]
fn the_plan_is_the_cheapest_method_that_is_tight_enough() {
    let [small, middling, large] = [12, 160, 3000].map(|size| Dice::new(1).chain(size, 3, 0));
    assert_eq!(plan(&small, "100"), Some((Direct::LongFloats, false)));
    assert_eq!(plan(&middling, "100"), Some((Direct::Stepping, false)));
    assert_eq!(plan(&middling, "1e12"), Some((Direct::LongFloats, true)));
    assert_eq!(plan(&large, "1e5"), Some((Direct::Stepping, true)));
    assert_eq!(plan(&Dice::new(1).chain(600, 3, 0), "1e7"), Some((Direct::Squaring, true)));
    assert_eq!(plan(&large, "1e9"), None);
    assert_eq!([24, 25].map(|states| work_before_long_floats(states).is_some()), [true, false]);
    assert_eq!(shortcut_work(None, 0.25), Some(MOST_WORK));
}

#[test]
fn a_trace_is_stepped_until_its_tail_begins() {
    let chain = Dice::new(2).chain(700, 3, 0);
    let question = Question::new(&chain);
    let rows = question.trace(&number("30000"), &number("50")).unwrap().rows;
    assert_eq!(rows.len(), 601);
    for row in [1, 600] {
        let alone = question.after(&Number::from(50 * row)).unwrap();
        rows[row]
            .iter()
            .zip(alone.iter())
            .for_each(|(got, want)| assert_within_bound(got, want, 1e-8));
    }
}
