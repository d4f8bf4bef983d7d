//! The files of the model checkers PRISM and Storm.

mod model;
mod naming;
mod process;

pub(super) mod drn;
pub(super) mod prism;
pub(super) mod storm;

pub(super) mod explicit;
