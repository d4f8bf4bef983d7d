//! Models written as rules, in the PRISM language.
//!
//! | Stage | From | To |
//! |---|---|---|
//! | [`parse`] | Text | [`syntax`], with a [`Span`] on everything |
//! | [`compile`], [`program`] | Syntax, and the [`Scope`] of its names | Typed [`term`]s with their constants folded |
//! | [`explore`] | A [`Program`] | The [`Space`] of its reachable states |
//! | [`instance`], [`rewards`] | A space | A chain, with its labels and rewards |
//!
//! The [`formulas`] in a table's cells are expressions of this language, over some [`parameters`].
//! Properties are parsed and compiled here too, but their operators are answered in `check`.

mod amount;
mod limits;
mod source;
mod state;

mod parse;
pub(crate) mod syntax;

mod compile;
mod lookup;
mod operators;
mod parameters;
mod reads;
mod scope;
mod selection;
mod set;
mod term;

mod formulas;
mod program;
mod quick;

mod explore;
mod instance;
mod rewards;
#[cfg(test)]
mod tests;

pub(crate) use self::amount::Amount;
pub(crate) use self::compile::{Compiler, Oracle};
pub(crate) use self::explore::{DEADLOCK, Rows, Space};
pub(crate) use self::formulas::{Formula, Formulas};
pub(crate) use self::instance::Settings;
pub(crate) use self::lookup::{Column, Lookups};
pub(crate) use self::parameters::{Parameter, Parameters, STEP, Setting};
pub(crate) use self::program::Program;
pub(crate) use self::quick::{Double, Quick};
pub(crate) use self::scope::Scope;
pub(crate) use self::set::Set;
pub(crate) use self::source::{Source, Span};
pub(crate) use self::state::{State, States};
pub(crate) use self::term::{RealTerm, Term, Typed};
