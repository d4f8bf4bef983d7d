//! The search for the slowest maze on a plot of tiles.
