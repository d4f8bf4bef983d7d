//! The simulator's steps per second, beside a plain loop that walks one guest at a time.

use std::time::Instant;

use hedgewalk::Question;
use hedgewalk::maze::{Corridor, Rule};
use hedgewalk::study::Simulation;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const INLETS: usize = 20;

/// The steps of some walks through the corridor, each step drawn from cumulative chances.
fn plain(walks: u64) -> u64 {
    let mut rows = vec![vec![(1.0, 1)]];
    for forward in (1..4 * INLETS).step_by(4) {
        let (onward, back, inlet) = (forward + 4, forward.saturating_sub(3), forward + 2);
        rows.push(vec![(0.25, onward), (1.0, inlet)]);
        rows.push(vec![(0.75, back), (1.0, inlet)]);
        rows.push(vec![(1.0, inlet + 1)]);
        rows.push(vec![(0.5, onward), (1.0, back)]);
    }
    let (mut random, mut steps) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
    for _ in 0..walks {
        let mut state = 0;
        while let Some(row) = rows.get(state) {
            let uniform = (random.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
            state = row
                .iter()
                .find(|&&(cumulative, _)| uniform < cumulative)
                .map_or(state, |step| step.1);
            steps += 1;
        }
    }
    steps
}

fn rate(work: impl FnOnce() -> u64) -> f64 {
    let began = Instant::now();
    work() as f64 / began.elapsed().as_secs_f64()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let chain = Corridor::new(INLETS)?.chain(Rule::Rct2);
    let plain = rate(|| plain(20_000));
    println!("plain loop, one thread: {:.0} M steps/s", plain / 1e6);
    for threads in [1, rayon::current_num_threads()] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let quiet = &|_| ();
        let run = || Simulation::new().walks(400_000).run(&Question::new(&chain), quiet);
        let ours = rate(|| pool.install(run).expect("the walks can finish").steps);
        println!(
            "simulator, {threads} of the threads: {:.0} M steps/s, {:.1} times",
            ours / 1e6,
            ours / plain
        );
    }
    Ok(())
}
