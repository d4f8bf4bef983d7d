//! Every solver against the plain one, on stiff chains in shuffled order.

mod bounds;
mod deep;
mod iteration;

use std::ops::Range;

use proptest::prelude::*;

use super::blocks::Blocks;
use super::certificate::Certified;
use super::elimination::{Elimination, Factorisation};
use super::exact::{Lifting, Thin, WholeNumbers};
use super::fronts::Fronts;
use super::gth::Rest;
use super::iterative::{IterationBudget, Iterative, Levels};
use super::matrix::Matrix;
use super::solver::Factors;
use super::*;
use crate::chain::graph::Components;
use crate::chain::{Chain, Names, Sparse};
use crate::host::Host;
use crate::maze::{Corridor, Rule};
use crate::number::{Number, Quantity, Scalar, relative_bound};
use crate::testing::{Dice, assert_within_bound, seeded};

const SIDES: [Side; 2] = [Side::Backward, Side::Forward];

/// The system of every state but the exit.
fn system(chain: &Chain) -> System<'_> {
    let components = Components::new(chain.state_count(), |state| chain.weights.columns(state));
    let states: Vec<u32> =
        components.members.entries().skip(1).map(|(_, state, _)| state as u32).collect();
    let ends = (1..components.count()).map(|component| components.members.span(component).end - 1);
    System::new(chain, states, ends.collect(), &Host::disk())
}

/// All ones, and a single one.
fn right_hand_sides<T: Scalar>(size: usize) -> [Vec<T>; 2] {
    [
        vec![T::one(); size],
        (0..size).map(|i| if i == size / 2 { T::one() } else { T::zero() }).collect(),
    ]
}

/// Gaussian elimination from the textbook, on the dense matrix of fractions.
fn textbook(system: &System, side: Side, mut x: Vec<Fraction>) -> Vec<Fraction> {
    let (size, matrix) = (system.size(), system.matrix::<Fraction>());
    let mut a = vec![vec![Fraction::ZERO; size]; size];
    (0..size).for_each(|i| a[i][i] = matrix.diagonal(i));
    for (i, j, p) in matrix.moves.entries() {
        *(if side == Side::Backward { &mut a[i][j] } else { &mut a[j][i] }) = -p;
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
    fn new(system: &System) -> Self {
        let (matrix, rest) = (system.matrix(), Rest::Rounds { most_work: f64::INFINITY });
        let factors = Blocks::new(system, &matrix, &rest).unwrap();
        let bound = relative_bound(system.input_roundings(&matrix) + factors.roundings());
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

/// Holds the elimination of the wide matrix to the reference, and that of the doubles if there are
/// any.
#[track_caller]
fn assert_elimination_agrees<T: Real>(system: &System, reference: &dyn Solver<T>, loosest: f64) {
    let matrix = &system.matrix::<Wide>();
    let factored = &Factorisation::new(system, matrix, f64::INFINITY).unwrap();
    assert_agree(&Elimination { system, matrix, factored }, reference, system.size(), loosest);
    if let Some(matrix) = &system.doubles() {
        let factored = &Factorisation::new(system, matrix, f64::INFINITY).unwrap();
        assert_agree(&Elimination { system, matrix, factored }, reference, system.size(), loosest);
    }
}

fn lifting(system: &System) -> Lifting {
    Lifting::new(system, WholeNumbers::new(system, &system.matrix()), f64::INFINITY).unwrap()
}

fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn exact_solvers_match_the_textbook(seed: u64, size in 1..12usize, extra in 0..4usize) {
        let chain = Dice::new(seed).chain(size, extra, 12);
        let system = system(&chain);
        let (thin, lifting) = (Thin::new(&system, system.matrix(), 0.0), lifting(&system));
        let [ones, single] = right_hand_sides::<Fraction>(size);
        for (side, b) in SIDES.into_iter().flat_map(|side| [(side, &ones), (side, &single)]) {
            let want = textbook(&system, side, b.clone());
            prop_assert_eq!(&thin.solve(side, b.clone()).unwrap().values, &want);
            prop_assert_eq!(&lifting.solve(side, b.clone()).unwrap().values, &want);
        }
        let once = textbook(&system, Side::Backward, ones.clone());
        let twice = textbook(&system, Side::Backward, once.clone());
        let want = [once, twice].map(|x| x[size / 2].clone().quantity(0.0));
        prop_assert_eq!(&thin.moments(&single, ones.clone()).unwrap(), &want);
        prop_assert_eq!(&lifting.moments(&single, ones).unwrap(), &want);
    }

    #[test]
    fn floating_answers_lie_within_their_bound(
        seed: u64, size in 1..25usize, extra in 0..5usize, stiffness in stiffnesses()
    ) {
        let chain = Dice::new(seed).chain(size, extra, stiffness);
        let system = system(&chain);
        assert_elimination_agrees(&system, &lifting(&system), 1e-12);
    }

    #[test]
    fn the_inverse_is_right_or_refuses(seed: u64, size in 1..15usize, stiffness in stiffnesses()) {
        let chain = Dice::new(seed).chain(size, 2, stiffness);
        let system = system(&chain);
        let answered = inverse::solver(&system).map(|solver| right_or_refused(&*solver, &system, 3e-6));
        prop_assert!(stiffness > 0 || answered.unwrap());
    }

    #[test]
    fn iteration_is_right_or_refuses(seed: u64, size in 1..15usize, stiffness in stiffnesses()) {
        let chain = Dice::new(seed).chain(size, 2, stiffness);
        let answered = iteration_is_right(&system(&chain));
        prop_assert!(stiffness > 0 || answered);
    }

    /// Doubles keep only a few digits of these weights, and of the answers that they lead to.
    /// The same shape with plain weights must be answered, or refusing everything would pass.
    #[test]
    fn weights_at_the_end_of_the_doubles_deceive_no_certificate(seed: u64, size in 2..8usize) {
        for (tiny_decades, exit_decades) in [(315..327, 20), (1..2, 0)] {
            let chain = loops_with_tiny_links(seed, size, tiny_decades, exit_decades);
            let system = system(&chain);
            assert_elimination_agrees(&system, &lifting(&system), 1e-11);
            let by_iteration = iteration_is_right(&system);
            let by_inverse = inverse::solver(&system).map(|solver| right_or_refused(&*solver, &system, 3e-6));
            prop_assert!(exit_decades > 0 || (by_iteration && by_inverse.unwrap()));
        }
    }
}

/// Each state has a loop of weight 1, a tiny link, and a way out of 1 or 10^−`exit_decades`.
fn loops_with_tiny_links(
    seed: u64,
    size: usize,
    tiny_decades: Range<usize>,
    exit_decades: usize,
) -> Chain {
    let dice = &mut Dice::new(seed);
    let mut edges = Vec::new();
    for from in 0..size {
        let decades = tiny_decades.start + dice.below(tiny_decades.len());
        let tiny = format!("{}.3e-{decades}", 1 + dice.below(9));
        let way_out = format!("1e-{}", exit_decades * dice.below(2));
        edges.extend([(from, from, Number::ONE), (from, dice.below(size), tiny.parse().unwrap())]);
        edges.push((from, size, way_out.parse().unwrap()));
    }
    dice.shuffled(size + 1, edges)
}

/// How many digits apart the weights of a chain may be, up to well past the doubles' range.
fn stiffnesses() -> impl Strategy<Value = usize> {
    prop::sample::select(vec![0, 4, 8, 12, 40, 200, 330])
}

/// Holds whatever a solver vouches for to the exact answer. Says whether it vouched for all.
fn right_or_refused(solver: &dyn Solver<Wide>, system: &System, loosest: f64) -> bool {
    let (exact, size, mut refusals) = (lifting(system), system.size(), 0);
    let mut hold = |got: Result<Vec<Quantity>>, want: Vec<Quantity>| match got {
        Ok(got) => got.iter().zip(&want).for_each(|(x, y)| assert_within_bound(x, y, loosest)),
        Err(_) => refusals += 1,
    };
    for side in SIDES {
        for (b, same_b) in right_hand_sides(size).into_iter().zip(right_hand_sides(size)) {
            let want = exact.solve(side, same_b).unwrap();
            let got = solver.solve(side, b).map(|x| (0..size).map(|i| x.quantity(i)).collect());
            hold(got, (0..size).map(|i| want.quantity(i)).collect());
        }
    }
    let ([ones, start], [same_ones, same_start]) = (right_hand_sides(size), right_hand_sides(size));
    let want = exact.moments(&same_start, same_ones).unwrap();
    hold(solver.moments(&start, ones).map(Vec::from), want.into());
    refusals == 0
}

fn iterative<'a>(matrix: &'a Matrix<f64>, levels: &'a Levels, system: &'a System) -> Iterative<'a> {
    Iterative {
        matrix,
        levels,
        budget: IterationBudget { iterations: 400, patience: 40, ..IterationBudget::LAST_RESORT },
        host: &system.host,
    }
}

fn iteration_is_right(system: &System) -> bool {
    let matrix = &system.matrix::<Wide>();
    let doubles = matrix.map(|p| p.to_f64());
    let levels = Levels::new(&doubles);
    let method = &iterative(&doubles, &levels, system);
    let solver = Certified { system, matrix, method, tolerance: 1e-7, refusal: "" };
    right_or_refused(&solver, system, 3e-7)
}

#[test]
fn fronts_lie_within_their_bound_of_exact_answers() {
    let dice = &mut Dice::new(1);
    for chain in [dice.grid(10, 12), dice.chain(80, 4, 15), dice.chain(50, 30, 6)] {
        let system = system(&chain);
        assert_elimination_agrees(&system, &lifting(&system), 1e-11);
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
            assert_elimination_agrees(&system, &Plain::new(&system), 1e-9);
        }
    }
}

#[test]
fn dissection_matches_plain_elimination_on_any_number_of_threads() {
    let chain = Dice::new(3).grid(105, 25);
    let system = system(&chain);
    let matrix = system.doubles().unwrap();
    let [alone, together] = [1, 3].map(|threads| {
        on_threads(threads, || Factorisation::new(&system, &matrix, f64::INFINITY).unwrap())
    });
    let [alone, together] = [&alone, &together].map(|factored| Elimination {
        system: &system,
        matrix: &matrix,
        factored,
    });
    assert_agree(&together, &Plain::new(&system), system.size(), 1e-8);
    assert_eq!(times(&alone, &system), times(&together, &system));
}

fn times(solver: &dyn Solver<Wide>, system: &System) -> Vec<Wide> {
    solver.solve(Side::Backward, vec![Wide::ONE; system.size()]).unwrap().values
}

#[test]
fn doubles_are_used_only_where_their_range_is_ample() {
    for (weight, fits) in [("1e-90", true), ("1e-200", false), ("1e-400", false), ("1e200", false)]
    {
        let edges = vec![(0, 0, Number::ONE), (0, 1, weight.parse().unwrap())];
        assert_eq!(system(&Dice::new(0).shuffled(2, edges)).doubles().is_some(), fits, "{weight}");
    }
}

/// Queues in series that serve at the rate 4, whose one-way moves are a drift. All are full in the
/// exit.
fn queues(room: usize, count: u32, arrivals: u64) -> Chain {
    let (last, mut edges) = (room.pow(count) - 1, Vec::new());
    for state in 0..last {
        // A customer goes from outside to the first queue, on to each next one, and out again.
        let places: Vec<_> = (0..count).map(|queue| room.pow(queue)).collect();
        for (&from, &to) in [0].iter().chain(&places).zip(places.iter().chain(&[0])) {
            if (from == 0 || state / from % room > 0) && (to == 0 || state / to % room < room - 1) {
                edges.push((
                    state,
                    state + to - from,
                    Number::from(if from == 0 { arrivals } else { 4 }),
                ));
            }
        }
    }
    let entries = || edges.iter().cloned().collect::<std::collections::BTreeSet<_>>().into_iter();
    let weights = Sparse::from_entries(last + 1, Number::ONE, entries);
    Chain { exits: vec![last], ..Chain::new(weights, Names::Numbered { first: 0 }) }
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
                Ok(Box::new(Fronts::new(matrix, f64::INFINITY, &Host::disk())?))
            };
            let system = system(&chain);
            Blocks::new(&system, &system.matrix(), &Rest::Other(&rest)).unwrap();
        }
    }
}
