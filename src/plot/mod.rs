//! Charts and drawings. Each is drawn once, as SVG, and the PNG is rendered from that.

mod board;
mod canvas;
mod chart;
mod distribution;
mod heatmap;
mod picture;
mod sweep;

pub use board::rook_table;
pub use distribution::distribution;
pub use heatmap::{Shading, heatmap};
pub use picture::Picture;
pub use sweep::{save_sweep, sweep};
