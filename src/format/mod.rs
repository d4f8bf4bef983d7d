//! Reading and writing the files that people have. One file a format.
//!
//! A [`Reader`] tells a file's [`Format`] by its content and makes a [`Model`] of it.

mod checker;
mod csv;
mod detect;
mod drn;
mod export;
mod kind;
mod listing;
mod matrix_market;
mod maze;
mod prism;
mod reader;
mod rewards;
mod sink;
mod source;
mod storm;
mod table;
mod text;
mod tra;
mod values;
mod xlsx;

pub use csv::write_table;
pub use export::{write_chain, write_chain_to};
pub use kind::Format;
pub use maze::{write_maze, write_maze_to};
pub use reader::{Model, Reader};
