//! One candidate maze, changed at random and kept by the Metropolis rule.

use multiversion::multiversion;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

use super::change::Changer;
use super::front::{Choices, Front};
use super::walls::{Walls, Window};

/// The changes made in one window. They share the work of absorbing the cells outside it.
const CHANGES_A_WINDOW: u64 = 200;

/// A merit from which a maze is as near to the aim as is worth seeking.
const NEAR_ENOUGH: f64 = 0.998;

/// A maze with its merit, or 0 until that is known: its expected steps, or how near those are to
/// the aim, as a ratio of at most 1.
#[derive(Clone, Debug)]
struct Scored {
    walls: Walls,
    merit: f64,
}

#[derive(Debug)]
pub(super) struct Annealer {
    current: Scored,
    best: Scored,
    changer: Changer,
    aim: Option<f64>,
}

impl Annealer {
    pub(super) fn population(
        members: usize,
        start: &Walls,
        aim: Option<f64>,
        seed: u64,
    ) -> Vec<Self> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let start = Scored { walls: start.clone(), merit: 0.0 };
        let member = |_| {
            random.jump();
            Self {
                current: start.clone(),
                best: start.clone(),
                changer: Changer(random.clone()),
                aim,
            }
        };
        (0..members).map(member).collect()
    }

    pub(super) fn has_arrived(&self) -> bool {
        self.aim.is_some() && self.best.merit >= NEAR_ENOUGH
    }

    pub(super) fn restart(&mut self, start: &Walls) {
        self.current = Scored { walls: start.clone(), merit: 0.0 };
    }

    /// Tries some changes, in windows of at most `side` × `side` cells.
    pub(super) fn run(&mut self, choices: &Choices, side: usize, temperature: f64, changes: u64) {
        for done in (0..changes).step_by(CHANGES_A_WINDOW as usize) {
            if self.has_arrived() {
                return;
            }
            let Walls { rows, columns, .. } = self.current.walls;
            let window = Window {
                rows: self.changer.span(rows, side),
                columns: self.changer.span(columns, side),
            };
            let run = match rows.min(columns) {
                ..=2 => run_in::<8>,
                3..=12 => run_in::<16>,
                13..=24 => run_in::<32>,
                _ => run_in::<64>,
            };
            // A front with too many ports costs this window its turn, and nothing more.
            run(self, choices, &window, temperature, CHANGES_A_WINDOW.min(changes - done));
        }
    }

    fn accept(&mut self, walls: &Walls, merit: f64) {
        self.current.walls.reset_to(walls);
        self.current.merit = merit;
        if merit > self.best.merit {
            self.best = self.current.clone();
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1"))]
fn run_in<const N: usize>(
    annealer: &mut Annealer,
    choices: &Choices,
    window: &Window,
    temperature: f64,
    changes: u64,
) -> Option<()> {
    let mut trial = annealer.current.walls.clone();
    let (mut outside, mut border) = (Front::<N>::new(), vec![[0; 4]; trial.ways.len()]);
    for cell in trial.cells_in(&trial.whole()) {
        if !trial.is_in(window, cell) {
            outside.absorb(&trial, choices, cell, &mut border)?;
        }
    }
    let (cells, places) = (trial.cells_in(window), trial.places_for_doorways(window));
    let (mut front, mut ports) = (outside.clone(), border.clone());
    'changes: for _ in 0..changes {
        trial.reset_to(&annealer.current.walls);
        if annealer.current.merit > 0.0 {
            annealer.changer.change(&mut trial, window, &places);
        }
        if !trial.is_buildable() {
            continue;
        }
        front.reset_to(&outside);
        cells.iter().for_each(|&cell| ports[cell] = border[cell]);
        for &cell in &cells {
            if front.absorb(&trial, choices, cell, &mut ports).is_none() {
                continue 'changes;
            }
        }
        let least = annealer.current.merit * annealer.changer.uniform().powf(temperature);
        let steps = front.steps();
        let merit = annealer.aim.map_or(steps, |aim| (steps / aim).min(aim / steps));
        if steps.is_finite() && merit > least {
            annealer.accept(&trial, merit);
        }
    }
    Some(())
}

/// Replaces the worst quarter of the mazes with the best.
pub(super) fn select(population: &mut [Annealer]) {
    population.sort_by(|one, other| other.current.merit.total_cmp(&one.current.merit));
    let (kept, dropped) = population.split_at_mut(population.len() - population.len() / 4);
    dropped.iter_mut().zip(kept).for_each(|(dropped, kept)| dropped.current = kept.current.clone());
}

/// The best maze that any member has met.
pub(super) fn best(population: Vec<Annealer>) -> Walls {
    let bests = population.into_iter().map(|member| member.best);
    bests.max_by(|one, other| one.merit.total_cmp(&other.merit)).expect("there are members").walls
}
