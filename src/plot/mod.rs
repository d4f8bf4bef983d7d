//! Charts and drawings. Each is drawn once, as SVG, and the PNG is rendered from that.

mod board;
mod canvas;
mod picture;

pub use board::*;
pub use picture::Picture;
