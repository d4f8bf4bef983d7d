//! The search for the slowest maze on a plot of tiles.
//!
//! A population of mazes is annealed, and after each stage the fastest give way to copies of the
//! slowest. Each member has random numbers of its own, so threads do not change the result.

mod anneal;
mod change;
mod front;
#[cfg(feature = "editor")]
mod pattern;
#[cfg(test)]
mod tests;
mod walls;

use std::time::Duration;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::host::Host;
use crate::maze::{Guest, Maze, Route, Rule};
use crate::number::Quantity;
use anneal::Annealer;
use front::Choices;
#[cfg(feature = "editor")]
pub(crate) use pattern::Pattern;
use walls::Walls;

/// On larger plots the expected steps could pass the range of a double.
const MOST_TILES: usize = 625;
/// With a hut at each end, a longer plot would not fit a design file.
const LONGEST_SIDE: usize = 254;
/// On larger plots, no affordable search brings a melted maze back to the spiral's level.
const MOST_MELTED: usize = 40;
/// The stages of a round, with a selection after each.
const STAGES: u64 = 100;
const LONGEST_SEARCH: Duration = Duration::from_secs(30 * 86_400);

/// A search for the slowest maze that guests can still finish, on a rectangle of tiles.
///
/// Its walls are two-way, and its one entrance and one exit stand outside the plot.
///
/// ```
/// use hedgewalk::study::Search;
///
/// let design = Search::new(2, 1)?.iterations(2000).run(|_| ())?;
/// assert!(design.expected_steps.to_f64() > 20.0);
/// assert_eq!((design.maze.rows(), design.maze.columns()), (4, 2));
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Search {
    tiles: usize,
    rule: Rule,
    seed: u64,
    budget: Budget,
    start: Walls,
    /// The mean stay to seek, in seconds, in place of the longest.
    pub(crate) aim: Option<f64>,
    host: Host,
}

#[derive(Clone, Copy, Debug)]
enum Budget {
    Iterations(u64),
    Time(Duration),
}

/// The slowest maze that a search found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Design {
    /// The maze, which a design file can hold.
    pub maze: Maze,
    /// Its expected steps, from the general solver.
    pub expected_steps: Quantity,
    /// The number of changes tried.
    pub iterations: u64,
}

impl Search {
    /// A search of ten seconds with seed 0, under the original rule.
    ///
    /// # Errors
    /// If the plot is empty, or has more than 625 tiles or 254 on a side.
    pub fn new(rows: usize, columns: usize) -> Result<Self> {
        if rows == 0 || columns == 0 {
            return Err(Error::invalid(format!(
                "a plot of {rows}x{columns} has no tiles; use at least 1x1"
            )));
        }
        if rows.max(columns) > LONGEST_SIDE || rows * columns > MOST_TILES {
            return Err(Error::limit(format!(
                "a plot of {rows}x{columns} is past the limit of {MOST_TILES} tiles and \
                 {LONGEST_SIDE} a side"
            )));
        }
        Ok(Self {
            tiles: rows * columns,
            rule: Rule::default(),
            seed: 0,
            budget: Budget::Time(Duration::from_secs(10)),
            start: Walls::spiral(rows, columns),
            aim: None,
            host: Host::disk(),
        })
    }

    /// A search that begins from a maze which a design can hold.
    pub(crate) fn starting_from(maze: &Maze) -> Result<Self> {
        Ok(Self { start: Walls::of(maze)?, ..Self::around(maze)? })
    }

    /// A search that keeps a maze's plot and doorways.
    #[cfg(feature = "editor")]
    pub(crate) fn within(maze: &Maze) -> Result<Self> {
        Ok(Self { start: Walls::within(maze)?, ..Self::around(maze)? })
    }

    fn around(maze: &Maze) -> Result<Self> {
        Self::new(maze.rows().div_ceil(2), maze.columns().div_ceil(2))
    }

    /// Takes its clock from `host`, which hears of its progress and may cancel it.
    pub fn on(self, host: &Host) -> Self {
        Self { host: host.clone(), ..self }
    }

    /// Looks for the maze that is slowest under this rule.
    pub fn rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// Seeds the random numbers.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Tries this many changes. The result then depends on the seed alone.
    pub fn iterations(self, iterations: u64) -> Self {
        Self { budget: Budget::Iterations(iterations), ..self }
    }

    /// Searches for this long instead.
    pub fn duration(self, duration: Duration) -> Self {
        Self { budget: Budget::Time(duration), ..self }
    }

    /// Searches on all threads of the current rayon pool. `progress` is told the share that is done.
    ///
    /// # Errors
    /// If the duration is past the limit of 30 days.
    pub fn run(&self, progress: impl Fn(f64) + Send + Sync + 'static) -> Result<Design> {
        if matches!(self.budget, Budget::Time(duration) if duration > LONGEST_SEARCH) {
            return Err(Error::limit("the search is past the limit of 30 days; lower {seconds}"));
        }
        let host = &self.host.also_telling(progress);
        let (walls, iterations) = match self.aim {
            Some(seconds) => self.approach(seconds, host)?,
            None => self.anneal(None, host)?,
        };
        let maze = walls.maze()?;
        let guest = Guest::new(&maze, self.rule, &Route::new())?.on(host);
        let expected_steps = guest.question().solve()?.expected_steps;
        Ok(Design { maze, expected_steps, iterations })
    }

    /// The annealers count steps, and a stay is not in proportion to those. So the aim in steps is
    /// corrected after each try, by how far the stay was off.
    fn approach(&self, seconds: f64, host: &Host) -> Result<(Walls, u64)> {
        const TRIES: u32 = 6;
        /// A new guest's steps in a second.
        const PACE: f64 = 1.875;
        let budget = match self.budget {
            Budget::Iterations(most) => Budget::Iterations(most / u64::from(TRIES)),
            Budget::Time(most) => Budget::Time(most / TRIES),
        };
        let mut search = Self { budget, ..self.clone() };
        let mut aim = seconds * PACE;
        let mut iterations = 0;
        let mut best = (f64::INFINITY, self.start.clone());
        for done in 0..TRIES {
            let [from, to] = [done, done + 1].map(|tries| f64::from(tries) / f64::from(TRIES));
            let (found, tried) = search.anneal(Some(aim), &host.part(from, to))?;
            iterations += tried;
            let (steps, stay) = found.maze()?.steps_and_stay(self.rule, host)?;
            let stay = stay.seconds().to_f64();
            let miss = (stay / seconds).ln().abs();
            if miss < best.0 {
                best = (miss, found.clone());
            }
            if !(0.005..f64::INFINITY).contains(&miss) {
                break;
            }
            // Where guests tire, the stay grows faster than the steps.
            aim = steps.to_f64() * (seconds / stay).powf(0.85);
            search = Self { start: found, seed: search.seed.wrapping_add(1), ..search };
        }
        Ok((best.1, iterations))
    }

    /// Cools the population in round after round, each from the start, until the budget is spent.
    fn anneal(&self, aim: Option<f64>, host: &Host) -> Result<(Walls, u64)> {
        let Self { tiles, ref start, .. } = *self;
        let began = host.now();
        let choices = Choices::new(self.rule);
        let members = if tiles <= MOST_MELTED { 32 } else { 8 };
        let mut population = Annealer::population(members, start, aim, self.seed);
        let mut round = Round::polishing(tiles);
        let mut iterations = 0;
        let (mut done_before, mut spent_before) = (0, 0.0);
        while let spent @ ..1.0 =
            self.budget.share_spent(iterations, host.now().saturating_sub(began))
        {
            host.check_cancelled()?;
            host.progress(spent);
            // The last round cools faster, so as to end with the budget.
            let cooled = (iterations - done_before) as f64 / round.changes;
            let cooled = cooled.max((spent - spent_before) / (1.0 - spent_before));
            if cooled >= 1.0 {
                (round, done_before, spent_before) = (Round::melting(tiles), iterations, spent);
                population.iter_mut().for_each(|member| member.restart(start));
                continue;
            }
            let temperature = round.hottest * (round.coldest / round.hottest).powf(cooled);
            let changes = self.budget.stage(iterations).min((round.changes / STAGES as f64) as u64);
            population.par_iter_mut().enumerate().for_each(|(index, member)| {
                let share = (changes + index as u64) / members as u64;
                member.run(&choices, round.window, temperature, share);
            });
            iterations += changes;
            if population.iter().any(Annealer::has_arrived) {
                break;
            }
            anneal::select(&mut population);
        }
        Ok((anneal::best(population), iterations))
    }
}

impl Budget {
    fn share_spent(self, iterations: u64, elapsed: Duration) -> f64 {
        match self {
            Self::Iterations(most) => iterations as f64 / most as f64,
            Self::Time(most) => elapsed.div_duration_f64(most),
        }
    }

    /// The most changes to make between two looks at the budget, after so many `iterations`.
    fn stage(self, iterations: u64) -> u64 {
        const LONGEST: u64 = 50_000;
        const CHANGES_A_SECOND: f64 = 200_000.0; // on a slow machine
        let (all, left) = match self {
            Self::Iterations(most) => (most, most - iterations),
            Self::Time(most) => ((most.as_secs_f64() * CHANGES_A_SECOND) as u64, u64::MAX),
        };
        (all / STAGES + 1).min(LONGEST).min(left)
    }
}

/// One cooling. The figures come from trials on plots of 3 × 3 to 20 × 20 tiles.
struct Round {
    changes: f64,
    /// A change that divides the steps by e^temperature is kept with chance 1/e.
    hottest: f64,
    coldest: f64,
    /// The side of the square of cells within which a run of changes is made.
    window: usize,
}

impl Round {
    /// Improves the spiral's details.
    fn polishing(tiles: usize) -> Self {
        let changes = if tiles <= MOST_MELTED { 10_000.0 * tiles as f64 } else { f64::INFINITY };
        Self { changes, hottest: 0.08, coldest: 0.02, window: 6 }
    }

    /// Looks for another shape altogether.
    fn melting(tiles: usize) -> Self {
        let changes = 3000.0 * (tiles as f64).powi(2);
        Self { changes, hottest: 0.3, coldest: 0.04, window: 2 * tiles }
    }
}
