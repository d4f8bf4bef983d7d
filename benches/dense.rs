//! The solve of a dense chain of 4000 transient states, without building it. `benches/compare`
//! holds the time against LAPACK's.

use std::time::Instant;

use hedgewalk::{Chain, Question};
use ndarray::Array2;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const STATES: usize = 4000;

fn main() -> hedgewalk::Result<()> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut matrix =
        Array2::from_shape_simple_fn((STATES + 1, STATES + 1), || random.next_u64() as f64);
    matrix.rows_mut().into_iter().for_each(|mut row| row /= row.sum());
    matrix.row_mut(STATES).fill(0.0);
    let chain = Chain::try_from(&matrix)?;
    let mut best = f64::INFINITY;
    for _ in 0..7 {
        let began = Instant::now();
        let answer = Question::new(&chain).solve()?;
        best = best.min(began.elapsed().as_secs_f64());
        assert!(answer.expected_steps().error_bound() < 1e-7);
    }
    println!("dense, {STATES} states: {best:.4} s");
    Ok(())
}
