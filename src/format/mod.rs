//! Reading and writing the files that people have. Each format has a folder or a file.
//!
//! A [`Reader`] tells a file's [`Format`] by its content and makes a [`Model`] of it.

mod account;
mod file;
mod foreign;
mod listing;
mod losses;
mod model;
pub(crate) mod probabilities;
mod rewards;
mod template;
mod words;

mod dot;
mod held;
mod matrix_market;
mod maze;
mod model_checker;
mod rules;
pub(crate) mod strategy;
mod sweep;
mod table;

pub(crate) mod jumps;
mod kind;
pub(crate) mod parameters;
mod reader;
pub(crate) mod values;
mod writer;

pub(crate) use account::Account;
pub(crate) use file::{bytes_of, extension, is_picture};
pub use kind::Format;
pub(crate) use maze::{Ride, fits_a_design, park_or_none};
#[cfg(feature = "editor")]
pub(crate) use maze::{link, maze_in, read_link, read_own};
pub(crate) use model::Description;
pub use model::Model;
pub use reader::Reader;
pub(crate) use rules::read_properties;
pub(crate) use sweep::sweep_output;
pub(crate) use table::{Declared, Values, long_table_output, table_output};
pub use table::{Per, Records, write_table};
pub(crate) use template::{CHANGES_WITH_TIME, Cell, RewardTemplate, Template};
pub(crate) use writer::{maze_output, store_chain};
pub use writer::{write_chain, write_chain_to, write_maze};
