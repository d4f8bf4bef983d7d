//! Some transient states of a chain, as a linear system.

use std::ops::Deref;

use super::limits::MODERATE;
use super::matrix::Matrix;
use super::structure::Structure;
use crate::chain::graph::Components;
use crate::chain::{Absorbing, Chain, Class, Sparse};
use crate::host::Host;
use crate::number::{Number, Real, Scalar, Wide};
use crate::parallel;

/// The place of a state that is not part of the system.
const OUTSIDE: u32 = u32::MAX;

/// States from each of which a walk can leave them, in block triangular order. It holds no
/// numbers: each solver takes its matrix in the kind that suits it.
#[derive(Clone, Debug)]
pub(crate) struct System<'a> {
    pub(super) chain: &'a Chain,
    pub(crate) states: Vec<u32>,
    /// Each of the chain's states' index in `states`, or [`OUTSIDE`].
    places: Vec<u32>,
    structure: Structure,
    /// What is added to the diagonal.
    leak: Wide,
    /// What takes the place of each row's total, to make the steps of a uniformised chain.
    pace: Option<Wide>,
}

impl<'a> System<'a> {
    pub(crate) fn new(
        chain: &'a Chain,
        states: Vec<u32>,
        block_ends: Vec<usize>,
        host: &Host,
    ) -> Self {
        let mut places = vec![OUTSIDE; chain.state_count()];
        states.iter().zip(0..).for_each(|(&state, place)| places[state as usize] = place);
        let widths = states.iter().map(|&state| chain.weights.span(state as usize).len());
        let (transitions, widest_row) = (widths.clone().sum(), widths.max().unwrap_or(0));
        let structure = Structure {
            block_ends: block_ends.into(),
            transitions,
            widest_row,
            has_strong_blocks: true,
            host: host.clone(),
        };
        Self { chain, states, places, structure, leak: Wide::ZERO, pace: None }
    }

    /// The system of A + `leak` · I, where with a `pace` Λ that A is −Q/Λ.
    pub(crate) fn with_leak(&self, leak: Wide, pace: Option<Wide>) -> Self {
        Self { leak, pace, ..self.clone() }
    }

    /// The system of the states that pass the test. Walks stop at all others.
    pub(crate) fn among(chain: &'a Chain, is_kept: impl Fn(usize) -> bool, host: &Host) -> Self {
        let successors = |state| if is_kept(state) { chain.weights.columns(state) } else { &[] };
        let components = Components::new(chain.state_count(), successors);
        let (mut states, mut block_ends) = (Vec::new(), Vec::new());
        let blocks = (0..components.count()).map(|block| components.members.columns(block));
        for members in blocks.filter(|members| is_kept(members[0] as usize)) {
            states.extend(members);
            block_ends.push(states.len());
        }
        Self::new(chain, states, block_ends, host)
    }

    /// The system of a walk's transient states whose class passes the test.
    pub(crate) fn of_classes(
        walk: &Absorbing<'a>,
        is_kept: impl Fn(Class) -> bool,
        host: &Host,
    ) -> Self {
        let mut states = Vec::new();
        let mut block_ends = Vec::new();
        for (_, members) in walk.transient_classes().filter(|&(class, _)| is_kept(class)) {
            states.extend(members);
            block_ends.push(states.len());
        }
        Self::new(walk.chain, states, block_ends, host)
    }

    /// The system in which walks stop at one more state.
    pub(crate) fn without(&self, stop: usize) -> Self {
        Self::among(self.chain, |state| state != stop && self.place(state).is_some(), &self.host)
    }

    /// A state's index in the system, if it is in it.
    pub(crate) fn place(&self, state: usize) -> Option<usize> {
        Some(self.places[state]).filter(|&place| place != OUTSIDE).map(|place| place as usize)
    }

    /// The part of a sparse vector over the chain's states that lies in the system.
    pub(crate) fn gather<T: Scalar>(&self, entries: impl Iterator<Item = (usize, T)>) -> Vec<T> {
        let mut vector = vec![T::zero(); self.size()];
        for (place, value) in entries.filter_map(|(state, value)| Some((self.place(state)?, value)))
        {
            vector[place].increase(&value);
        }
        vector
    }

    /// The transitions from a place to states outside the system, with their probabilities.
    pub(crate) fn steps_out<T: Real>(&self, place: usize) -> impl Iterator<Item = (usize, T)> {
        let state = self.states[place] as usize;
        let leaves = |to: usize| self.places[to] == OUTSIDE;
        let has_any = self.chain.weights.row(state).any(|(to, _)| leaves(to));
        has_any.then(|| self.chain.probabilities_where(state, leaves)).into_iter().flatten()
    }

    /// For each place, the chance that the next step leaves the system for a state that passes.
    pub(crate) fn chances_into<T: Real>(&self, test: impl Fn(usize) -> bool + Sync) -> Vec<T> {
        let chance = |place| {
            let mut sum = T::zero();
            self.steps_out(place).filter(|&(to, _)| test(to)).for_each(|(_, p)| sum.increase(&p));
            sum
        };
        parallel::tabulate(self.size(), 1 << 12, chance)
    }

    pub(crate) fn weights(&self) -> impl Iterator<Item = &'a Number> {
        self.states.iter().flat_map(|&state| self.chain.weights.values(state as usize))
    }

    pub(super) fn matrix<T: Real>(&self) -> Matrix<T> {
        self.matrix_by(T::from_number, T::from_wide(self.leak), self.pace.map(T::from_wide))
    }

    /// The same matrix in doubles, if their range can do it no harm.
    pub(super) fn doubles(&self) -> Option<Matrix<f64>> {
        // A NaN spreads through its row's total to its exit chance.
        let moderate = |value: f64| if MODERATE.contains(&value) { value } else { f64::NAN };
        let leak = if self.leak.is_zero() { 0.0 } else { moderate(self.leak.to_f64()) };
        let matrix = self.matrix_by(
            |weight| moderate(weight.to_f64()),
            leak,
            self.pace.map(|pace| moderate(pace.to_f64())),
        );
        let is_moderate = |(.., p): (usize, usize, &f64)| !p.is_nan();
        let has_nan = matrix.exits.iter().any(|exit| exit.is_nan());
        (!has_nan && (self.pace.is_none() || matrix.moves.entries().all(is_moderate)))
            .then_some(matrix)
    }

    fn matrix_by<T: Scalar>(
        &self,
        convert: impl Fn(&Number) -> T + Sync,
        leak: T,
        pace: Option<T>,
    ) -> Matrix<T> {
        let Self { chain, states, places, .. } = self;
        let is_move = |row: usize, to: usize| places[to] != row as u32 && places[to] != OUTSIDE;
        let weights = |row: usize| chain.weights.row(states[row] as usize);
        let length = |row| weights(row).filter(|&(to, _)| is_move(row, to)).count();
        let fill = |row: usize, columns: &mut [u32], values: &mut [T]| {
            let (mut exit, mut total, mut filled) = (T::zero(), T::zero(), 0);
            for (to, weight) in weights(row) {
                let weight = convert(weight);
                total.increase(&weight);
                if is_move(row, to) {
                    (columns[filled], values[filled]) = (places[to], weight);
                    filled += 1;
                } else if places[to] == OUTSIDE {
                    exit.increase(&weight);
                }
            }
            let total = pace.as_ref().unwrap_or(&total);
            values.iter_mut().for_each(|weight| *weight = weight.over(total));
            exit = exit.over(total);
            exit.increase(&leak);
            exit
        };
        let (moves, exits) = Sparse::from_rows(self.size(), (T::zero(), T::zero()), length, fill);
        Matrix { moves, exits }
    }
}

impl Deref for System<'_> {
    type Target = Structure;

    fn deref(&self) -> &Structure {
        &self.structure
    }
}
