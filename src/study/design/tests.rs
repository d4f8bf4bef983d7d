//! The fast evaluator against the general solver, and what a search promises.

use proptest::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

use super::change::Changer;
use super::front::Front;
use super::*;
use crate::testing::seeded;

fn plain_steps(walls: &Walls, rule: Rule) -> f64 {
    let guest = Guest::new(&walls.maze().unwrap(), rule, &Route::new()).unwrap();
    guest.question().solve().unwrap().expected_steps().to_f64()
}

fn fast_steps(walls: &Walls, rule: Rule, cells: &[usize]) -> f64 {
    let (mut front, mut ports) = (Front::<64>::new(), vec![[0; 4]; cells.len()]);
    let choices = Choices::new(rule);
    cells.iter().for_each(|&cell| front.absorb(walls, &choices, cell, &mut ports).unwrap());
    front.steps()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn absorbing_cells_in_any_order_gives_the_solvers_answer(
        (rows, columns, cells) in (1..4usize, 1..4usize).prop_flat_map(|(rows, columns)| {
            (Just(rows), Just(columns), Just(Vec::from_iter(0..4 * rows * columns)).prop_shuffle())
        }),
        rule in prop::sample::select(&[Rule::Rct2, Rule::OpenRct2]),
        seed: u64,
    ) {
        let (mut walls, mut changer) = (Walls::spiral(rows, columns), Changer(Xoshiro256PlusPlus::seed_from_u64(seed)));
        let places = walls.places_for_doorways(&walls.whole());
        for _ in 0..seed % 100 {
            let mut changed = walls.clone();
            changer.change(&mut changed, &walls.whole(), &places);
            walls = if changed.is_buildable() { changed } else { walls };
        }
        let (plain, fast) = (plain_steps(&walls, rule), fast_steps(&walls, rule, &cells));
        prop_assert!((fast / plain - 1.0).abs() < 1e-12 || !(plain.is_finite() || fast.is_finite()), "{fast} {plain}");
    }
}

#[test]
fn a_very_slow_maze_costs_the_fast_evaluator_no_digits() {
    for (rows, columns) in [(25, 25), (3, 200), (254, 2)] {
        let spiral = Walls::spiral(rows, columns);
        let (plain, fast) = (
            plain_steps(&spiral, Rule::Rct2),
            fast_steps(&spiral, Rule::Rct2, &spiral.cells_in(&spiral.whole())),
        );
        assert!(plain > 1e140 && (fast / plain - 1.0).abs() < 1e-11, "{fast} {plain}");
    }
}

#[test]
fn the_result_depends_on_the_seed_and_not_on_the_threads() {
    let search = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let design = pool.install(|| {
            Search::new(3, 3)
                .unwrap()
                .rule(Rule::OpenRct2)
                .seed(seed)
                .iterations(5001)
                .run(|_| ())
                .unwrap()
        });
        (design.maze, design.iterations)
    };
    assert_eq!(search(1, 7), search(3, 7));
    assert_ne!(search(1, 7), search(1, 8));
}

#[test]
fn a_search_improves_on_the_spiral_on_plots_of_every_shape() {
    for (rows, columns) in [(1, 2), (1, 10), (10, 1), (2, 3), (7, 6)] {
        let design = Search::new(rows, columns).unwrap().iterations(20_000).run(|_| ()).unwrap();
        let spiral = plain_steps(&Walls::spiral(rows, columns), Rule::Rct2);
        assert!(design.expected_steps.to_f64() > spiral, "{rows}x{columns}");
        assert_eq!((design.maze.rows(), design.maze.columns()), (2 * rows, 2 * columns));
    }
}
