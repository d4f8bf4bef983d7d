//! The third stage: what each row and column of a matrix stands for.

mod labelled;
mod matrix;
pub(super) mod totals;

pub(super) use labelled::Labelled;
pub(super) use matrix::Matrix;
