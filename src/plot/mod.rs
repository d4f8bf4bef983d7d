//! Charts and drawings. Each is drawn once, on a canvas, which becomes SVG or PNG.

mod axis;
mod backend;
mod board;
mod canvas;
mod chart;
mod distribution;
mod font;
mod heatmap;
mod picture;
mod sketch;
mod study;
mod sweep;
mod trace;

pub use board::rook_table;
pub(crate) use distribution::distribution;
pub(crate) use heatmap::hedges;
pub use heatmap::{Shading, heatmap};
pub use picture::Picture;
pub(crate) use study::{Strategy, Swing, bars, curves, histograms, plane, round_above, tornado};
pub(crate) use sweep::sweep_outputs;
pub(crate) use trace::trace;
