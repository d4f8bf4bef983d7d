//! The second stage: which rows of a grid are the table, and which are titles, notes and asides.

pub(super) mod deviations;
pub(super) mod frame;
pub(super) mod header;
pub(super) mod leftovers;
pub(super) mod margins;
