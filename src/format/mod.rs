//! Reading and writing the files that people have. Each format has a folder or a file.
//!
//! A [`Reader`] tells a file's [`Format`] by its content and makes a [`Model`] of it.

mod account;
mod detect;
mod file;
mod kind;
mod listing;
mod losses;
pub(crate) mod probabilities;
mod rewards;
mod words;

mod dot;
mod held;
mod matrix_market;
mod maze;
mod model_checker;
mod sweep;
mod table;

mod reader;
pub(crate) mod values;
mod writer;

pub(crate) use account::Account;
pub(crate) use file::{bytes_of, extension, is_picture};
pub use kind::Format;
pub use maze::write_maze;
pub(crate) use maze::{Ride, fits_a_design, maze_output};
#[cfg(feature = "editor")]
pub(crate) use maze::{link, read_link, read_own};
#[cfg(feature = "editor")]
pub(crate) use reader::maze_in;
pub(crate) use reader::park_or_none;
pub use reader::{Model, Reader};
pub(crate) use sweep::sweep_output;
pub(crate) use table::{Declared, Values, table_output};
pub use table::{Records, write_table};
pub(crate) use writer::store_chain;
pub use writer::{write_chain, write_chain_to};
