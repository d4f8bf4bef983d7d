//! The last stage: the numbers in the cells that the headings chose.

pub(super) mod edges;
mod lines;
pub(super) mod matrix;
pub(super) mod values;
mod weights;
