//! A chain that is watched only in some of its states, for solving many variants of it.
//!
//! The other states are eliminated without subtraction, so the rows of the watched states can be
//! replaced afterwards. Whatever the new rows are, the bound of [`Gth`](super::gth::Gth) holds.

use ndarray::Array2;

use super::fronts::{Entry, complement};
use super::gth::{pass, remove, roundings_of};
use super::limits::{DENSE_ENTRIES_A_SPARSE_ONE, PIVOTS_A_DENSE_ENTRY};
use super::markowitz::{choose_among, inward_degrees};
use super::matrix::Matrix;
use crate::chain::Sparse;
use crate::error::Result;
use crate::host::Host;
use crate::number::{Quantity, Wide, relative_bound};

/// Where a step leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Next {
    State(u32),
    Target,
    Failure,
}

/// A state with the steps that it takes on leaving, and the whole odds of where they lead.
pub(crate) struct Row {
    pub(crate) state: u32,
    pub(crate) steps: u32,
    pub(crate) odds: Vec<(Next, u32)>,
}

impl Row {
    /// Its own state, and those that it leads to.
    pub(crate) fn states(&self) -> impl Iterator<Item = u32> {
        let state =
            |&(next, _): &(Next, u32)| if let Next::State(to) = next { Some(to) } else { None };
        self.odds.iter().filter_map(state).chain([self.state])
    }

    fn sum(&self, test: impl Fn(Next) -> bool) -> Wide {
        let odds = self.odds.iter().filter(|(next, _)| test(*next));
        odds.map(|&(_, odds)| f64::from(odds)).sum::<f64>().into()
    }
}

/// A piece of a chain, in which a state whose row lies in another piece has none.
///
/// Rows are not scaled to 1: a state's mean is (its time + Σ weight · mean) over all its weight.
pub(super) struct Reduction {
    /// The caller's number of each state, ascending.
    pub(super) states: Vec<u32>,
    matrix: Matrix<Wide>,
    times: Vec<Wide>,
    /// The part of each exit weight that never reaches the target.
    losses: Vec<Wide>,
    roundings: f64,
}

impl Reduction {
    /// Of these rows, and of some `further` states. Whole odds have no rounding.
    pub(super) fn new(rows: &[&Row], further: impl Iterator<Item = u32>) -> Self {
        let states = ascending(rows.iter().flat_map(|row| row.states()).chain(further));
        let place = |state: u32| states.partition_point(|&other| other < state);
        let mut given = vec![None; states.len()];
        rows.iter().for_each(|&row| given[place(row.state)] = Some(row));
        let mut piece = Self::without_rows(states.clone(), 0.0);
        for row in given {
            let Some(row) = row else {
                piece.end_row([Wide::ZERO; 3]);
                continue;
            };
            // A state that is shut in is a trap.
            if row.odds.is_empty() {
                piece.end_row([Wide::ONE; 3]);
                continue;
            }
            for &(next, odds) in &row.odds {
                if let Next::State(to) = next
                    && to != row.state
                {
                    piece.matrix.moves.push(place(to), f64::from(odds).into());
                }
            }
            piece.end_row([
                row.sum(|next| !matches!(next, Next::State(_))),
                row.sum(|_| true) * f64::from(row.steps),
                row.sum(|next| next == Next::Failure),
            ]);
        }
        piece
    }

    fn without_rows(states: Vec<u32>, roundings: f64) -> Self {
        let [exits, times, losses] = [(); 3].map(|()| Vec::with_capacity(states.len()));
        let moves = Sparse::with_capacity(states.len(), 4 * states.len());
        Self { states, matrix: Matrix { moves, exits }, times, losses, roundings }
    }

    fn end_row(&mut self, [exit, time, loss]: [Wide; 3]) {
        self.matrix.moves.end_row();
        self.matrix.exits.push(exit);
        self.times.push(time);
        self.losses.push(loss);
    }

    fn ends(&self, place: usize) -> [Wide; 3] {
        [self.matrix.exits[place], self.times[place], self.losses[place]]
    }

    fn has_row(&self, place: usize) -> bool {
        !self.matrix.moves.span(place).is_empty() || self.ends(place) != [Wide::ZERO; 3]
    }

    /// Both pieces together. Where both have a row, it is the `other`'s.
    pub(super) fn with(&self, other: &Self) -> Self {
        let states = ascending(self.states.iter().chain(&other.states).copied());
        let pieces = [self, other];
        let places = pieces.map(|piece| {
            let place = |&state: &u32| states.partition_point(|&other| other < state);
            piece.states.iter().map(place).collect::<Vec<_>>()
        });
        let mut sources = vec![None; states.len()];
        for (which, places) in places.iter().enumerate() {
            for (old, &new) in
                places.iter().enumerate().filter(|&(old, _)| pieces[which].has_row(old))
            {
                sources[new] = Some((which, old));
            }
        }
        let mut both = Self::without_rows(states, self.roundings + other.roundings);
        for source in sources {
            if let Some((which, old)) = source {
                let row = pieces[which].matrix.moves.row(old);
                row.for_each(|(to, &weight)| both.matrix.moves.push(places[which][to], weight));
            }
            both.end_row(source.map_or([Wide::ZERO; 3], |(which, old)| pieces[which].ends(old)));
        }
        both
    }

    /// Watched only in the states that pass the test. No other piece may know of the rest.
    pub(super) fn onto(mut self, is_watched: impl Fn(u32) -> bool, host: &Host) -> Result<Self> {
        let mut may_be_dense = true;
        loop {
            host.check_cancelled()?;
            let goes: Vec<_> = self.states.iter().map(|&state| !is_watched(state)).collect();
            if !goes.contains(&true) {
                return Ok(self);
            }
            // A state with no way on is a trap.
            for k in (0..goes.len()).filter(|&k| goes[k]) {
                if self.matrix.exits[k].is_zero() && self.matrix.moves.span(k).is_empty() {
                    (self.matrix.exits[k], self.losses[k]) = (Wide::ONE, Wide::ONE);
                }
            }
            let front = Some(self.front(&goes)).filter(|front| may_be_dense && self.suits(front));
            match front.map(|front| self.in_one_front(&goes, &front)) {
                Some(Some(reduced)) => return Ok(reduced),
                Some(None) => may_be_dense = false,
                None => {}
            }
            self = self.after_a_round(&goes)?;
        }
    }

    /// Removes some cheap ones of the states that go.
    fn after_a_round(mut self, goes: &[bool]) -> Result<Self> {
        let moves = &self.matrix.moves;
        let inward = inward_degrees(moves);
        let chosen = choose_among(moves, &inward, |k| goes[k]);
        for k in chosen.iter().map(|&k| k as usize) {
            self.roundings += roundings_of(inward[k] as usize, moves.columns(k).len() + 1);
        }
        let mut left: Vec<u32> = (0..goes.len() as u32).collect();
        let (round, matrix) = remove(&self.matrix, &chosen, &mut left)?;
        for (i, k, share) in &round.shares {
            pass(&mut self.times, *k, share, *i);
            pass(&mut self.losses, *k, share, *i);
        }
        let [times, losses] =
            [self.times, self.losses].map(|all| left.iter().map(|&k| all[k as usize]).collect());
        let states = left.iter().map(|&k| self.states[k as usize]).collect();
        Ok(Self { states, matrix, times, losses, roundings: self.roundings })
    }

    /// The expected steps from a state to the target; infinite if it may be missed.
    pub(super) fn expected_steps(self, start: u32, host: &Host) -> Result<Quantity> {
        let Self { matrix, times, losses, roundings, .. } =
            self.onto(|state| state == start, host)?;
        Ok(match losses[0].is_zero() && !matrix.exits[0].is_zero() {
            true => Quantity::rounded(times[0] / matrix.exits[0], relative_bound(roundings + 1.0)),
            false => Quantity::INFINITE,
        })
    }
}

/// The places of a dense front's rows and columns. Both begin with its pivots.
struct Front {
    pivots: usize,
    rows: Vec<usize>,
    columns: Vec<usize>,
}

impl Reduction {
    /// The states that go, with those that lead to them and those that they lead to.
    fn front(&self, goes: &[bool]) -> Front {
        let moves = &self.matrix.moves;
        let (pivots, kept): (Vec<_>, Vec<_>) = (0..goes.len()).partition(|&k| goes[k]);
        let mut is_target = vec![false; goes.len()];
        pivots.iter().flat_map(|&k| moves.columns(k)).for_each(|&j| is_target[j as usize] = true);
        let sources = kept.iter().filter(|&&i| moves.columns(i).iter().any(|&j| goes[j as usize]));
        let targets = kept.iter().filter(|&&j| is_target[j]);
        Front {
            pivots: pivots.len(),
            rows: pivots.iter().chain(sources).copied().collect(),
            columns: pivots.iter().chain(targets).copied().collect(),
        }
    }

    fn suits(&self, Front { pivots, rows, columns }: &Front) -> bool {
        let work =
            (rows.len() * columns.len()) as f64 * (1.0 + *pivots as f64 / PIVOTS_A_DENSE_ENTRY);
        work <= DENSE_ENTRIES_A_SPARSE_ONE
            * (self.matrix.moves.entry_count() + self.states.len()) as f64
    }

    /// `None` if doubles will not do, or if some of the states that go are a trap together.
    fn in_one_front(&self, goes: &[bool], Front { pivots, rows, columns }: &Front) -> Option<Self> {
        let Matrix { moves, exits } = &self.matrix;
        let [row_of, column_of] = [rows, columns].map(|places| {
            let mut inverse = vec![None; goes.len()];
            places.iter().enumerate().for_each(|(at, &place)| inverse[place] = Some(at));
            inverse
        });
        let mut dense = Array2::zeros((rows.len(), columns.len() + 1));
        for (mut row, &i) in dense.rows_mut().into_iter().zip(rows) {
            row[columns.len()] = f64::narrowed(exits[i])?;
            for (column, &weight) in
                moves.row(i).filter_map(|(j, weight)| Some((column_of[j]?, weight)))
            {
                row[column] += f64::narrowed(weight)?;
            }
        }
        let narrowed =
            |all: &[Wide]| rows.iter().map(|&i| f64::narrowed(all[i])).collect::<Option<_>>();
        let mut vectors: [Vec<f64>; 2] = [narrowed(&self.times)?, narrowed(&self.losses)?];
        let (update, roundings) = complement(&dense, *pivots, &mut vectors)?;

        let kept: Vec<_> = (0..goes.len()).filter(|&i| !goes[i]).collect();
        let mut places = vec![0; goes.len()];
        kept.iter().enumerate().for_each(|(place, &i)| places[i] = place);
        let states = kept.iter().map(|&i| self.states[i]).collect();
        let mut reduced = Self::without_rows(states, self.roundings + roundings);
        for i in kept {
            let untouched =
                moves.row(i).filter(|&(j, _)| row_of[i].is_none() || column_of[j].is_none());
            untouched.for_each(|(j, &weight)| reduced.matrix.moves.push(places[j], weight));
            let Some(at) = row_of[i] else {
                reduced.end_row(self.ends(i));
                continue;
            };
            let row = update.row(at - pivots);
            // A way back to i only delays the walk, so it drops out.
            for (&j, &weight) in
                columns[*pivots..].iter().zip(&row).filter(|&(&j, &own)| j != i && own > 0.0)
            {
                reduced.matrix.moves.push(places[j], weight.into());
            }
            reduced.end_row([row[row.len() - 1], vectors[0][at], vectors[1][at]].map(Wide::from));
        }
        Some(reduced)
    }
}

fn ascending(states: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut states: Vec<_> = states.collect();
    states.sort(); // quick on sorted runs
    states.dedup();
    states
}
