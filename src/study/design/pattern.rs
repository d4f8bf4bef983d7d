//! Mazes to begin from.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde::Deserialize;

use super::walls::Walls;
use crate::error::Result;
use crate::maze::{Direction, Door, Maze};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Pattern {
    Empty,
    Comb,
    /// One way between any two cells, carved by a depth-first search.
    Random,
}

impl Pattern {
    /// On a plot of at least one tile.
    pub(crate) fn maze(self, tile_rows: usize, tile_columns: usize, seed: u64) -> Result<Maze> {
        let (rows, columns) = (2 * tile_rows, 2 * tile_columns);
        let doorways = [
            Door { cell: (rows - 1) * columns + 1, side: Direction::Down },
            Door { cell: columns - 2, side: Direction::Up },
        ];
        let plot = Maze::empty(rows, columns)?;
        let mut walls = Walls::closed(rows, columns, doorways);
        let ways = |cell| Direction::ALL.map(|way| Some((way, plot.beside(cell, way)?)));
        match self {
            Self::Comb => walls = Walls::spiral(tile_rows, tile_columns),
            Self::Empty => (0..rows * columns).for_each(|cell| {
                ways(cell)[1..3].iter().flatten().for_each(|&(way, _)| walls.toggle(cell, way))
            }),
            Self::Random => {
                let (mut random, mut path) = (Xoshiro256PlusPlus::seed_from_u64(seed), vec![0]);
                while let Some(cell) = path.pop() {
                    let fresh =
                        ways(cell).into_iter().flatten().filter(|&(_, to)| walls.ways[to] == 0);
                    if let Some((way, next)) =
                        fresh.map(|way| (random.next_u64(), way)).min().map(|own| own.1)
                    {
                        walls.toggle(cell, way);
                        path.extend([cell, next]);
                    }
                }
            }
        }
        walls.maze()
    }
}
