//! A breadth-first search as a pipeline.
//!
//! In each round, one thread numbers the targets of the last round's batches, one writes down the rows
//! of those before, and all expand new ones. Batches keep their order, so states have the numbers that
//! a plain search would give them.

use std::mem;

use super::batch::Batch;
use super::index::{Index, hash};
use super::{Rows, Space, initial, room};
use crate::error::Result;
use crate::host::{Event, Host};
use crate::language::States;
use crate::language::program::Initial;
use crate::parallel;

/// The outcomes that a batch aims at, and the states that it has at the most.
const OUTCOMES_A_BATCH: usize = 1 << 14;
const MOST_STATES_A_BATCH: usize = 1 << 12;
/// Fewer outcomes are not worth waking a thread for.
const LEAST_OUTCOMES_TO_SHARE: usize = 1 << 12;
/// The words of states and the transitions between two looks at the limits.
const WORK_BETWEEN_CHECKS: usize = 1 << 19;

pub(super) struct Search<'a> {
    space: &'a Space,
    host: &'a Host,
    pub(super) states: States,
    pub(super) index: Index,
    pub(super) rows: Rows,
    /// The states that have been put into a batch.
    taken: usize,
    expanded: Vec<Batch<'a>>,
    numbered: Vec<Batch<'a>>,
    idle: Vec<Batch<'a>>,
    /// An estimate from the latest batches.
    outcomes_a_state: usize,
    next_check: usize,
}

impl<'a> Search<'a> {
    pub(super) fn run(space: &'a Space, host: &'a Host) -> Result<Self> {
        let mut search = Self {
            space,
            host,
            states: States::new(&space.program.layout),
            index: Index::new(),
            rows: Rows::default(),
            taken: 0,
            expanded: Vec::new(),
            numbered: Vec::new(),
            idle: Vec::new(),
            outcomes_a_state: 1,
            next_check: 0,
        };
        search.start()?;
        let mut alone = Batch::new(space);
        // Until the first states have shown otherwise, each may have millions of outcomes.
        search.go_alone(&mut alone, 1)?;
        loop {
            let waiting = search.states.count() - search.taken;
            let is_empty = search.expanded.is_empty() && search.numbered.is_empty();
            match waiting {
                0 if is_empty => return Ok(search),
                _ if is_empty && waiting * search.outcomes_a_state < LEAST_OUTCOMES_TO_SHARE => {
                    search.go_alone(&mut alone, waiting)?;
                }
                _ => search.round(waiting)?,
            }
            search.check()?;
        }
    }

    fn start(&mut self) -> Result<()> {
        let program = &self.space.program;
        let mut add = |words: &[u64]| {
            self.index.number(&mut self.states, words, &mut [hash(words)]);
            self.check()
        };
        match &program.initial {
            Initial::State(words) => add(words)?,
            Initial::Where(condition, span) => {
                initial::for_each((condition, span), &program.layout, add)?;
                if self.states.count() == 0 {
                    return Err(span.invalid("no state satisfies this, so a walk cannot start"));
                }
            }
        }
        self.rows.initial_states = self.states.count();
        Ok(())
    }

    /// Takes a few states through all stages on this thread.
    fn go_alone(&mut self, batch: &mut Batch, count: usize) -> Result<()> {
        self.load(batch, count);
        batch.expand()?;
        self.estimate(batch);
        batch.number(&mut self.states, &mut self.index);
        batch.write_down(&mut self.rows)
    }

    fn load(&mut self, batch: &mut Batch, count: usize) {
        batch.load(&self.states, self.taken..self.taken + count);
        self.taken += count;
    }

    fn estimate(&mut self, batch: &Batch) {
        let outcomes = batch.outcomes() * self.states.width.div_ceil(4);
        self.outcomes_a_state =
            outcomes.div_ceil(batch.numbers.len()).max(self.outcomes_a_state / 2);
    }

    fn round(&mut self, waiting: usize) -> Result<()> {
        let mut fresh = self.fresh_batches(waiting);
        let Self { states, index, rows, expanded, numbered, .. } = self;
        let (_, (written, outcomes)) = rayon::join(
            || expanded.iter_mut().for_each(|batch| batch.number(states, index)),
            || {
                rayon::join(
                    || numbered.iter_mut().try_for_each(|batch| batch.write_down(rows)),
                    || parallel::map(&mut fresh, Batch::expand),
                )
            },
        );
        written.and(outcomes.into_iter().collect::<Result<()>>())?;
        fresh.iter().for_each(|batch| self.estimate(batch));
        self.idle.append(&mut self.numbered);
        self.numbered = mem::replace(&mut self.expanded, fresh);
        Ok(())
    }

    /// Half of the frontier is left for the next round, or that would have nothing to expand. A narrow
    /// one is left whole, so that the pipeline empties.
    fn fresh_batches(&mut self, waiting: usize) -> Vec<Batch<'a>> {
        let frontier =
            waiting + self.expanded.iter().map(|batch| batch.numbers.len()).sum::<usize>();
        if frontier * self.outcomes_a_state < LEAST_OUTCOMES_TO_SHARE {
            return Vec::new();
        }
        let batches = 2 * rayon::current_num_threads();
        let most = (OUTCOMES_A_BATCH / self.outcomes_a_state).clamp(1, MOST_STATES_A_BATCH);
        let count = waiting.min(frontier.div_ceil(2)).min(batches * most);
        let sizes = (0..batches).map(|batch| (count + batch) / batches).filter(|&size| size > 0);
        let fresh = sizes.map(|size| {
            let mut batch = self.idle.pop().unwrap_or_else(|| Batch::new(self.space));
            self.load(&mut batch, size);
            batch
        });
        fresh.collect()
    }

    fn check(&mut self) -> Result<()> {
        let transitions = self.rows.weights.entry_count();
        let work = self.states.count() * self.states.width + transitions;
        if work < self.next_check {
            return Ok(());
        }
        self.next_check = work + WORK_BETWEEN_CHECKS;
        self.host.tell(Event::States(self.states.count()));
        room::check(&self.states, transitions, self.host)
    }
}
