//! The product from outside: its command line and its public library. One crate links once, and runs
//! all its tests side by side.
#![cfg(feature = "cli")]

mod common;

mod advice;
mod ambiguous;
mod api;
mod chains;
mod cohorts;
mod corridor;
mod decisions;
mod docs;
mod flags;
mod formats_builder;
mod formats_files;
mod formats_properties;
mod formats_tables;
mod formats_values;
mod games;
mod language;
mod mazes;
mod mazes_drawings;
mod mazes_parks;
mod observed;
mod parameters;
mod players;
mod promise;
mod queries;
mod rates;
mod records;
mod reports;
mod shapes;
mod stress;
