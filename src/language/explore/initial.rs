//! The states that satisfy an `init` block, by backtracking over the variables in turn.

use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::language::limits::MOST_TRIALS;
use crate::language::state::{Field, Layout, State};
use crate::language::{Span, Term};
use crate::message::grouped;

/// A condition, cut into parts that are settled as soon as their last variable has a value.
enum Clause<'a> {
    All(Vec<Clause<'a>>),
    Any(Vec<Clause<'a>>),
    Part { term: &'a Term, last: Option<Field> },
}

impl<'a> Clause<'a> {
    fn new(term: &'a Term) -> Self {
        match term {
            Term::All(terms) => Self::All(terms.iter().map(Self::new).collect()),
            Term::Any(terms) => Self::Any(terms.iter().map(Self::new).collect()),
            _ => Self::Part { term, last: term.fields().last().copied() },
        }
    }

    /// The values of a variable for which it may hold, given those of the variables before it.
    fn values(&self, field: Field, state: State) -> Option<RangeInclusive<i64>> {
        let every = field.low..=field.high;
        match self {
            Self::All(clauses) => clauses.iter().try_fold(every, |so_far, clause| {
                let own = clause.values(field, state)?;
                Some(*own.start().max(so_far.start())..=*own.end().min(so_far.end()))
                    .filter(|both| !both.is_empty())
            }),
            Self::Any(clauses) => (clauses.iter().filter_map(|clause| clause.values(field, state)))
                .reduce(|a, b| *a.start().min(b.start())..=*a.end().max(b.end())),
            Self::Part { term: Term::Test(test), .. } if test.field == field => {
                Some(test.low..=test.high)
            }
            Self::Part { term, last } if *last < Some(field) => {
                term.holds(state).unwrap_or(true).then_some(every)
            }
            Self::Part { .. } => Some(every),
        }
    }
}

/// Shows them to `visit`, in the order of their variables.
pub(super) fn for_each(
    (condition, span): (&Term, &Span),
    layout: &Layout,
    mut visit: impl FnMut(&[u64]) -> Result<()>,
) -> Result<()> {
    let clause = Clause::new(condition);
    let mut words = vec![0; layout.width()];
    // The values that are left to try, for each variable that has one.
    let mut untried = Vec::new();
    for _ in 0..MOST_TRIALS {
        let state = State { words: &words, number: 0 };
        match layout.variables.get(untried.len()) {
            Some(next) => untried.extend(clause.values(next.field, state)),
            None if condition.holds(state)? => visit(&words)?,
            None => {}
        }
        loop {
            let Some(values) = untried.last_mut() else { return Ok(()) };
            if let Some(value) = values.next() {
                layout.variables[untried.len() - 1].field.set(&mut words, value);
                break;
            }
            untried.pop();
        }
    }
    let fault =
        format!("the search for these states is past the limit of {} trials", grouped(MOST_TRIALS));
    Err(span.mark(Error::limit(fault).advise("give each variable a narrow range here, as in x<=5")))
}
