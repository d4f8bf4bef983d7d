//! What a term reads of a state.

use super::state::Field;
use super::term::Test;
use super::{RealTerm, Term, Typed};

#[derive(Default)]
struct Reads {
    fields: Vec<Field>,
    /// It looks something up by the state's number.
    number: bool,
}

impl Typed {
    pub(super) fn reads_state(&self) -> bool {
        let mut reads = Reads::default();
        match self {
            Self::Truth(term) | Self::Whole(term) => reads.add(term),
            Self::Real(term) => reads.add_real(term),
        }
        reads.number || !reads.fields.is_empty()
    }
}

impl Term {
    /// Of its variables, ascending.
    pub(super) fn fields(&self) -> Vec<Field> {
        Reads::fields(|reads| reads.add(self))
    }
}

impl RealTerm {
    pub(super) fn fields(&self) -> Vec<Field> {
        Reads::fields(|reads| reads.add_real(self))
    }
}

impl Reads {
    fn fields(add: impl FnOnce(&mut Self)) -> Vec<Field> {
        let mut reads = Self::default();
        add(&mut reads);
        reads.fields.sort_unstable();
        reads.fields.dedup();
        reads.fields
    }

    fn add(&mut self, term: &Term) {
        match term {
            Term::Constant(_) => {}
            Term::Member(_) => self.number = true,
            Term::Variable(field) | Term::Test(Test { field, .. }) => self.fields.push(*field),
            Term::Not(term) => self.add(term),
            Term::All(terms) | Term::Any(terms) => terms.iter().for_each(|term| self.add(term)),
            Term::Compare(_, sides) => sides.iter().for_each(|side| self.add(side)),
            Term::CompareReals(_, sides, _) => sides.iter().for_each(|side| self.add_real(side)),
            Term::Run(first, rest, _) => {
                self.add(first);
                rest.iter().for_each(|(_, term)| self.add(term));
            }
            Term::Cases(cases, otherwise) => {
                cases.iter().flat_map(|(test, term)| [test, term]).for_each(|term| self.add(term));
                self.add(otherwise);
            }
            Term::Floor(term, _) => self.add_real(term),
        }
    }

    fn add_real(&mut self, term: &RealTerm) {
        match term {
            RealTerm::Constant(_) => {}
            RealTerm::Figures(figures, _) => self.number |= figures.len() > 1,
            RealTerm::Whole(term) => self.add(term),
            RealTerm::Run(first, rest, _) => {
                self.add_real(first);
                rest.iter().for_each(|(_, term)| self.add_real(term));
            }
            RealTerm::Cases(cases, otherwise) => {
                for (test, term) in cases {
                    self.add(test);
                    self.add_real(term);
                }
                self.add_real(otherwise);
            }
            RealTerm::Function(_, term, _) | RealTerm::Lookup(_, term, _) => self.add_real(term),
        }
    }
}
