//! Every solver against the plain one, on stiff chains in shuffled order.

use proptest::prelude::*;

use super::blocks::Blocks;
use super::certificate::Certified;
use super::exact::{Lifting, Thin, WholeNumbers};
use super::floating::Elimination;
use super::fronts::Fronts;
use super::iterative::{Iterative, is_well_connected};
use super::rounds::Rest;
use super::solver::Factors;
use super::system::Matrix;
use super::*;
use crate::chain::graph::Components;
use crate::maze::{Corridor, Rule};
use crate::number::{Scalar, relative_bound};
use crate::testing::{Dice, assert_within_bound, seeded};

const SIDES: [Side; 2] = [Side::Direct, Side::Transposed];

/// The system of every state but the exit.
fn system<T: Real>(chain: &Chain) -> System<T> {
    let components = Components::new(chain.state_count(), |state| chain.weights.columns(state));
    let states: Vec<u32> =
        components.members.entries().skip(1).map(|(_, state, _)| state as u32).collect();
    let mut places = vec![OUTSIDE; chain.state_count()];
    states.iter().zip(0..).for_each(|(&state, place)| places[state as usize] = place);
    let ends = (1..components.count()).map(|component| components.members.span(component).end - 1);
    System::new(chain, &states, &places, ends.collect())
}

/// All ones, and a single one.
fn right_hand_sides<T: Scalar>(size: usize) -> [Vec<T>; 2] {
    [
        vec![T::one(); size],
        (0..size).map(|i| if i == size / 2 { T::one() } else { T::zero() }).collect(),
    ]
}

/// Gaussian elimination from the textbook, on the dense matrix of fractions.
fn textbook(system: &System<Fraction>, side: Side, mut x: Vec<Fraction>) -> Vec<Fraction> {
    let size = system.size();
    let mut a = vec![vec![Fraction::ZERO; size]; size];
    (0..size).for_each(|i| a[i][i] = system.matrix.diagonal(i));
    for (i, j, p) in system.matrix.moves.entries() {
        *(if side == Side::Direct { &mut a[i][j] } else { &mut a[j][i] }) = -p;
    }
    for k in 0..size {
        for i in (0..size).filter(|&i| i != k) {
            let factor = &a[i][k] / &a[k][k];
            a[i] = a[i].iter().zip(&a[k]).map(|(own, other)| own - &factor * other).collect();
            x[i] = &x[i] - factor * &x[k];
        }
    }
    (0..size).map(|i| &x[i] / &a[i][i]).collect()
}

/// One state at a time to the end, in wide floats.
struct Plain(Blocks<Wide>, f64);

impl Plain {
    fn new(system: &System<Wide>) -> Self {
        let factors = Blocks::new(system, &Rest::Rounds { most_work: f64::INFINITY }).unwrap();
        let bound = relative_bound(system.input_roundings() + factors.roundings());
        Self(factors, bound)
    }
}

impl Solver<Wide> for Plain {
    fn solve(&self, side: Side, mut values: Vec<Wide>) -> Result<Solution<Wide>> {
        self.0.substitute(side, &mut values);
        Ok(Solution { values, bound: self.1 })
    }
}

#[track_caller]
fn assert_agree<T: Real>(
    solver: &dyn Solver<Wide>,
    reference: &dyn Solver<T>,
    size: usize,
    loosest: f64,
) {
    for side in SIDES {
        for (b, same_b) in right_hand_sides(size).into_iter().zip(right_hand_sides(size)) {
            let (got, want) =
                (solver.solve(side, b).unwrap(), reference.solve(side, same_b).unwrap());
            (0..size)
                .for_each(|i| assert_within_bound(&got.quantity(i), &want.quantity(i), loosest));
        }
    }
}

fn lifting(system: &System<Fraction>) -> Lifting {
    Lifting::new(system, WholeNumbers::new(system), f64::INFINITY).unwrap()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn exact_solvers_match_the_textbook(seed: u64, size in 1..12usize, extra in 0..4usize) {
        let system = system(&Dice::new(seed).chain(size, extra, 12));
        let (thin, lifting) = (Thin::new(&system, 0.0), lifting(&system));
        let [ones, single] = right_hand_sides::<Fraction>(size);
        for (side, b) in SIDES.into_iter().flat_map(|side| [(side, &ones), (side, &single)]) {
            let want = textbook(&system, side, b.clone());
            prop_assert_eq!(&thin.solve(side, b.clone()).unwrap().values, &want);
            prop_assert_eq!(&lifting.solve(side, b.clone()).unwrap().values, &want);
        }
        let once = textbook(&system, Side::Direct, ones.clone());
        let twice = textbook(&system, Side::Direct, once.clone());
        let want = [once, twice].map(|x| x[size / 2].clone().quantity(0.0));
        prop_assert_eq!(&thin.moments(&single, ones.clone()).unwrap(), &want);
        prop_assert_eq!(&lifting.moments(&single, ones).unwrap(), &want);
    }

    #[test]
    fn floating_answers_lie_within_their_bound(
        seed: u64, size in 1..25usize, extra in 0..5usize, stiffness in prop::sample::select(vec![0, 8, 40, 200])
    ) {
        let chain = Dice::new(seed).chain(size, extra, stiffness);
        let (floating, exact) = (system(&chain), system(&chain));
        let solver = Elimination::new(&floating, f64::INFINITY).unwrap();
        assert_agree(&solver, &lifting(&exact), size, 1e-12);
    }

    #[test]
    fn the_inverse_is_right_or_refuses(seed: u64, size in 1..15usize, stiffness in 0..12usize) {
        let chain = Dice::new(seed).chain(size, 2, stiffness);
        let (floating, exact) = (system(&chain), system(&chain));
        for (side, which) in SIDES.into_iter().flat_map(|side| [(side, 0), (side, 1)]) {
            let b = right_hand_sides(size)[which].clone();
            let Ok(got) = inverse::solver(&floating).and_then(|solver| solver.solve(side, b)) else {
                prop_assert!(stiffness > 0);
                continue;
            };
            let want = lifting(&exact).solve(side, right_hand_sides(size)[which].clone()).unwrap();
            (0..size).for_each(|i| assert_within_bound(&got.quantity(i), &want.quantity(i), 1e-6));
        }
    }
}

#[test]
fn fronts_lie_within_their_bound_of_exact_answers() {
    let dice = &mut Dice::new(1);
    for chain in [dice.grid(10, 12), dice.chain(80, 4, 15), dice.chain(50, 30, 6)] {
        let (floating, exact) = (system(&chain), system(&chain));
        let solver = Elimination::new(&floating, f64::INFINITY).unwrap();
        assert_agree(&solver, &lifting(&exact), floating.size(), 1e-11);
    }
}

#[test]
fn fronts_match_plain_elimination_at_any_range() {
    let dice = &mut Dice::new(2);
    for stiffness in [0, 30, 160, 2000] {
        for chain in [
            dice.grid(30, stiffness),
            dice.chain(500, 3, stiffness),
            dice.chain(150, 90, stiffness),
        ] {
            let system = system(&chain);
            let solver = Elimination::new(&system, f64::INFINITY).unwrap();
            assert_agree(&solver, &Plain::new(&system), system.size(), 1e-9);
        }
    }
}

#[test]
fn dissection_matches_plain_elimination_on_any_number_of_threads() {
    let system = system(&Dice::new(3).grid(105, 25));
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Elimination::new(&system, f64::INFINITY).unwrap())
    };
    let (alone, together) = (on(1), on(3));
    assert_agree(&together, &Plain::new(&system), system.size(), 1e-8);
    let times = |solver: &Elimination| {
        solver.solve(Side::Direct, vec![Wide::ONE; system.size()]).unwrap().values
    };
    assert_eq!(times(&alone), times(&together));
}

#[test]
fn iteration_matches_elimination() {
    let system = system(&Dice::new(4).chain(600, 4, 0));
    let method = Iterative::new(&system.matrix, 50);
    let solver = Certified { system: &system, method, tolerance: 1e-8, refusal: "" };
    assert_agree(&solver, &Elimination::new(&system, f64::INFINITY).unwrap(), 600, 1e-8);
}

#[test]
fn only_graphs_without_small_separators_count_as_well_connected() {
    assert!(is_well_connected(&system(&Dice::new(5).chain(6000, 3, 0))));
    assert!(!is_well_connected(&system(&Dice::new(5).grid(80, 0))));
}

#[test]
fn rounds_take_nearly_all_of_a_corridor_apart() {
    for inlets in ["left", "right", "both", "left,none,both,right"] {
        let corridor =
            Corridor::with_inlets(500, inlets.parse().unwrap()).unwrap().chain(Rule::Rct2);
        let edges =
            corridor.weights.entries().map(|(i, j, weight)| (i, j, weight.clone())).collect();
        for chain in [Dice::new(6).shuffled(corridor.state_count(), edges), corridor] {
            let rest = |matrix: &Matrix<Wide>| -> Result<Box<dyn Factors<Wide>>> {
                assert!(
                    matrix.size() < chain.state_count() / 20,
                    "{inlets}: {} states are left",
                    matrix.size()
                );
                Ok(Box::new(Fronts::new(matrix, f64::INFINITY)?))
            };
            Blocks::new(&system(&chain), &Rest::Other(&rest)).unwrap();
        }
    }
}
