//! What is carried through time: where a cohort is, who has arrived, or what has been earned.

use super::exact::Exact;
use super::power_iteration::PowerIteration;
use super::uniformized::Uniformized;
use crate::chain::walk::start_chances;
use crate::chain::{Chain, Sparse};
use crate::error::Result;
use crate::host::Host;
use crate::number::{Fraction, Number, Quantity, Real, Wide};
use crate::solve::{Side, System, admit_exactly};

/// A span of time, and how often it comes in a row.
pub(crate) type Spans = [(Fraction, usize)];
/// Each state's figure at the end of each span.
pub(crate) type Rows = Vec<Vec<Quantity>>;

/// The figure that each state has.
pub(crate) enum Followed {
    /// The chance of being there, from the chain's own starts.
    Cohort,
    /// The chance of getting from there into one of these states.
    Arrival(Vec<usize>),
    /// The mean of these values, of the state that a walk from there is in.
    Final(Vec<Number>),
    /// What is earned from there on, if each state brings this for a step or a unit of time.
    Income(Vec<Number>),
}

/// Of a chain in which every state has a transition.
pub(crate) struct Evolution<'a> {
    pub(super) uniformized: Uniformized<'a>,
    pub(super) followed: Followed,
    pub(super) host: &'a Host,
}

impl<'a> Evolution<'a> {
    pub(crate) fn new(chain: &'a Chain, followed: Followed, host: &'a Host) -> Self {
        Self { uniformized: Uniformized::whole(chain), followed, host }
    }

    pub(super) fn size(&self) -> usize {
        self.uniformized.chain.state_count()
    }

    fn side(&self) -> Side {
        if let Followed::Cohort = self.followed { Side::Forward } else { Side::Backward }
    }

    /// An income flows from one more state, whose figure stays 1.
    fn moves_and_vector<T: Real>(&self) -> (Sparse<T>, Vec<T>) {
        let size = self.size();
        let uniformized = self.uniformized;
        let mut vector = vec![T::zero(); size];
        match &self.followed {
            Followed::Cohort => {
                start_chances(&uniformized.chain.initial).for_each(|(state, p)| vector[state] = p);
            }
            Followed::Arrival(targets) => {
                targets.iter().for_each(|&state| vector[state] = T::one())
            }
            Followed::Final(values) => vector = values.iter().map(T::from_number).collect(),
            Followed::Income(incomes) => {
                let mut moves = Sparse::default();
                let rate = uniformized.rate.map_or(T::one(), T::from_wide);
                for (state, income) in incomes.iter().enumerate() {
                    uniformized.for_each_step(state, |to, p| moves.push(to, p));
                    if !income.is_zero() {
                        moves.push(size, T::from_number(income).over(&rate));
                    }
                    moves.end_row();
                }
                moves.push(size, T::one());
                moves.end_row();
                vector.push(T::one());
                return (moves, vector);
            }
        }
        (uniformized.moves(0..size, Some), vector)
    }

    /// The same in fractions, turned so that the vector stands on the left.
    pub(super) fn in_fractions(&self) -> (Sparse<Fraction>, Vec<Fraction>) {
        let (moves, vector) = self.moves_and_vector();
        (if self.side() == Side::Backward { moves.transposed() } else { moves }, vector)
    }

    pub(super) fn power(&self) -> PowerIteration {
        let (moves, vector) = self.moves_and_vector();
        let start_roundings = Number::share_roundings(self.uniformized.chain.initial.len());
        PowerIteration::new(&self.uniformized, &moves, self.side(), vector, start_roundings)
    }

    /// For a chain without rates.
    pub(super) fn exact(&self, most_work: f64) -> Result<Exact> {
        let states = (0..self.size() as u32).collect();
        admit_exactly(&System::new(self.uniformized.chain, states, vec![self.size()], self.host))?;
        let (moves, vector) = self.in_fractions();
        Exact::new(&moves, &vector, most_work)
    }

    /// A walk that can be in only one state is surely there, and one in the target has arrived.
    pub(super) fn mark_certain(&self, row: &mut [Quantity]) {
        let mut possible =
            (0..row.len()).filter(|&at| !row[at].is_zero() || row[at].error_bound() >= 1.0);
        let certain = match (&self.followed, possible.next(), possible.next()) {
            (Followed::Cohort, Some(only), None) => &[only][..],
            (Followed::Arrival(targets), ..) => targets,
            _ => &[],
        };
        for &state in certain {
            if !row[state].is_exact() {
                row[state] = Wide::certain(true);
            }
        }
    }
}

pub(crate) fn one_by_one(spans: &Spans) -> impl Iterator<Item = &Fraction> {
    spans.iter().flat_map(|(span, repeats)| std::iter::repeat_n(span, *repeats))
}
