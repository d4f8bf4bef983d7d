//! The rook game's table, drawn as a board.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::Picture;
use super::canvas::{Anchor, Canvas, Font, INK, MARGIN, Point, SMALL, hex, runs};
use crate::game::Play;
use crate::game::rook::{Cell, Entry, Table};
use crate::message::grouped;
use crate::number::round_numbers;

/// Red, green and blue.
type Colour = [u8; 3];

const OBSTACLE: Colour = [0x38, 0x38, 0x38];
const LOSING: Colour = [0xf0, 0xa0, 0x30];
const WINNING: Colour = [0xe0, 0xe8, 0xf8];
const LARGEST: Colour = [0x48, 0x88, 0xd0];
const START: &str = "#c01830";

/// The most that the board's longer side measures.
const EXTENT: usize = 720;
const LARGEST_TILE: usize = 44;
/// Smaller tiles have no room for a label or a border.
const LABELLED_TILE: f64 = 14.0;
/// The top left corner of the board.
const ORIGIN: Point = (76.0, 86.0);

/// Draws a table of the rook game as its board, with the start outlined and the winning moves
/// ringed.
///
/// Cells are labelled while there is room. On a board with a side above 720, each point is the
/// mean colour of a block of cells.
///
/// ```
/// use hedgewalk::game::rook::Table;
/// use hedgewalk::game::{Measure, Play};
///
/// let board = "..#\n...".parse()?;
/// let picture = hedgewalk::plot::rook_table(&Table::new(&board, Measure::Outcome, Play::Normal)?);
/// assert!(picture.svg().contains(">L<"));
/// # Ok::<(), hedgewalk::Error>(())
/// ```
pub fn rook_table(table: &Table) -> Picture {
    let tiling = Tiling::new(table);
    let (title, subtitle) = tiling.titles();
    let heading = Font::new(16.0, Anchor::Start);
    let legend = tiling.legend();
    let legend_width = legend.iter().map(|(_, label)| key_width(label)).sum::<f64>();
    let text_width = heading.width_of(&title).max(SMALL.width_of(&subtitle)).max(legend_width);
    let (right, bottom) = tiling.corner_of(tiling.down.tiles, tiling.across.tiles);

    let mut canvas = Canvas::new(right.max(MARGIN + text_width) + MARGIN, bottom + 52.0, &title);
    canvas.text((MARGIN, 24.0), heading, &title);
    canvas.text((MARGIN, 46.0), SMALL, &subtitle);
    tiling.fill_tiles(&mut canvas);
    tiling.label_tiles(&mut canvas);
    tiling.number_axes(&mut canvas);
    tiling.outline_start(&mut canvas);
    tiling.ring_winning_moves(&mut canvas);
    let mut x = MARGIN;
    for (key, label) in legend {
        match key {
            Key::Move => ring(&mut canvas, (x + 6.0, bottom + 28.0), 5.5),
            Key::Fill(colour) => canvas.rectangle((x, bottom + 22.0), (12.0, 12.0), &hex(colour)),
            Key::Start => outline(&mut canvas, (x + 1.0, bottom + 23.0), (x + 11.0, bottom + 33.0)),
        }
        canvas.text((x + 17.0, bottom + 28.0), SMALL, &label);
        x += key_width(&label);
    }
    canvas.finish()
}

enum Key {
    Fill(Colour),
    Start,
    Move,
}

fn key_width(label: &str) -> f64 {
    26.0 + SMALL.width_of(label)
}

/// How one side of the board is cut into tiles.
#[derive(Clone, Copy)]
struct Axis {
    cells: usize,
    cells_per_tile: usize,
    tiles: usize,
    /// A whole number, so that tiles meet without seams.
    tile_size: f64,
}

impl Axis {
    /// Tiles are square, unless that would leave a thin board too thin to see.
    fn new(cells: usize, longest: usize) -> Self {
        const THINNEST: usize = 24;
        let cells_per_tile = longest.div_ceil(EXTENT).min(cells.div_ceil(THINNEST));
        let tiles = cells.div_ceil(cells_per_tile);
        let square = (EXTENT / longest).clamp(1, LARGEST_TILE);
        Self { cells, cells_per_tile, tiles, tile_size: square.max(THINNEST / tiles) as f64 }
    }

    /// The rows or columns of a tile. They count from 1, and tiles from 0.
    fn cells_of(self, tile: usize) -> std::ops::Range<usize> {
        tile * self.cells_per_tile + 1..((tile + 1) * self.cells_per_tile).min(self.cells) + 1
    }

    fn tile_of(self, cell: usize) -> usize {
        (cell - 1) / self.cells_per_tile
    }

    /// Round row or column numbers at least `room` apart, each with its distance along the side.
    fn ticks(self, room: f64) -> impl Iterator<Item = (usize, f64)> {
        let cell_size = self.tile_size / self.cells_per_tile as f64;
        let step =
            round_numbers().find(|&step| step as f64 * cell_size >= room).expect("steps grow");
        let round = (step..=self.cells).step_by(step).filter(|&cell| cell > 1);
        std::iter::once(1).chain(round).map(move |cell| (cell, (cell as f64 - 0.5) * cell_size))
    }
}

struct Tiling<'a> {
    table: &'a Table,
    down: Axis,
    across: Axis,
}

impl<'a> Tiling<'a> {
    fn new(table: &'a Table) -> Self {
        let (rows, columns) = (table.board().rows(), table.board().columns());
        let longest = rows.max(columns);
        Self { table, down: Axis::new(rows, longest), across: Axis::new(columns, longest) }
    }

    /// The top left corner of a tile.
    fn corner_of(&self, down: usize, across: usize) -> Point {
        (
            ORIGIN.0 + across as f64 * self.across.tile_size,
            ORIGIN.1 + down as f64 * self.down.tile_size,
        )
    }

    fn titles(&self) -> (String, String) {
        let kind = if self.table.largest().is_some() { "Grundy numbers" } else { "outcomes" };
        let play = if self.table.play() == Play::Misere { "misère" } else { "normal" };
        let size = format!("{} × {} cells", grouped(self.down.cells), grouped(self.across.cells));
        let blocks = match (self.down.cells_per_tile, self.across.cells_per_tile) {
            (1, 1) => String::new(),
            (rows, columns) => format!("; each point is the mean of {rows} × {columns}"),
        };
        let is_lost = is_losing(self.table.entry(self.table.board().start()));
        let winner = if is_lost { "B, who moves second, wins" } else { "A, who moves first, wins" };
        let on_board =
            self.table.name.iter().map(|name| format!(" on {}", SMALL.fitted(name, 300.0)));
        let on_board: String = on_board.collect();
        (
            format!("Rook game{on_board}: {winner}"),
            format!("The {kind} of {size}, in {play} play{blocks}"),
        )
    }

    /// The losing cells that the rook can move to.
    fn winning_moves(&self) -> Vec<Cell> {
        let moves = self.table.board().options(self.table.board().start());
        moves.filter(|&cell| is_losing(self.table.entry(cell))).collect()
    }

    fn ring_winning_moves(&self, canvas: &mut Canvas) {
        let radius = (0.4 * self.down.tile_size.min(self.across.tile_size)).max(5.5);
        self.winning_moves()
            .into_iter()
            .for_each(|cell| ring(canvas, self.middle_of(cell), radius));
    }

    /// The middle of a cell's tile.
    fn middle_of(&self, cell: Cell) -> Point {
        let (x, y) =
            self.corner_of(self.down.tile_of(cell.row()), self.across.tile_of(cell.column()));
        (x + self.across.tile_size / 2.0, y + self.down.tile_size / 2.0)
    }

    /// Each colour and mark, with its meaning.
    fn legend(&self) -> Vec<(Key, String)> {
        let entries = match self.table.largest() {
            None => vec![Entry::Losing, Entry::Winning],
            Some(largest @ ..=2) => (0..=largest).map(Entry::Grundy).collect(),
            Some(largest) => [0, 1, largest.div_ceil(2), largest].map(Entry::Grundy).to_vec(),
        };
        let label = |entry| match entry {
            Entry::Obstacle => "obstacle".to_owned(),
            Entry::Losing | Entry::Grundy(0) => format!("{entry}: mover loses"),
            Entry::Winning => format!("{entry}: mover wins"),
            Entry::Grundy(number) => grouped(number),
        };
        let entries = entries.into_iter().chain([Entry::Obstacle]);
        let keys = entries.map(|entry| (Key::Fill(self.colour(entry)), label(entry)));
        let moves =
            (!self.winning_moves().is_empty()).then(|| (Key::Move, "winning move".to_owned()));
        keys.chain([(Key::Start, "start".to_owned())]).chain(moves).collect()
    }

    fn colour(&self, entry: Entry) -> Colour {
        match entry {
            Entry::Obstacle => OBSTACLE,
            Entry::Losing | Entry::Grundy(0) => LOSING,
            Entry::Winning | Entry::Grundy(1) => WINNING,
            Entry::Grundy(number) => {
                let largest = self.table.largest().unwrap_or(number);
                let share = (number - 1) as f32 / (largest - 1) as f32;
                let mix =
                    |low: u8, high: u8| f32::from(low) * (1.0 - share) + f32::from(high) * share;
                std::array::from_fn(|channel| mix(WINNING[channel], LARGEST[channel]) as u8)
            }
        }
    }

    /// The mean colour of a tile's cells, rounded so that fewer colours occur.
    fn tile_colour(&self, down: usize, across: usize) -> Colour {
        const STEP: u64 = 2;
        let (mut sums, mut count) = ([0; 3], 0);
        for row in self.down.cells_of(down) {
            for column in self.across.cells_of(across) {
                let colour = self.colour(self.table.entry(Cell::new(row, column)));
                sums = std::array::from_fn(|channel| sums[channel] + u64::from(colour[channel]));
                count += 1;
            }
        }
        sums.map(|sum| ((sum / count + STEP / 2) / STEP * STEP) as u8)
    }

    /// One path for each colour, with one stroke for each run of it, keeps the file small.
    fn fill_tiles(&self, canvas: &mut Canvas) {
        let mut paths = BTreeMap::<Colour, String>::new();
        for down in 0..self.down.tiles {
            let row = (0..self.across.tiles).map(|across| Some(self.tile_colour(down, across)));
            for (across, length, colour) in runs(&row.collect::<Vec<_>>()) {
                let path = paths.entry(colour).or_default();
                write!(path, "M{across} {down}h{length}").expect("a string takes any text");
            }
        }
        let (width, height) = (self.across.tile_size, self.down.tile_size);
        let (x, y) = (ORIGIN.0, ORIGIN.1 + height / 2.0);
        canvas.add(format!(
            r#"<g transform="matrix({width} 0 0 {height} {x} {y})" fill="none" shape-rendering="crispEdges">"#
        ));
        for (colour, path) in paths {
            canvas.add(format!(r#"<path stroke="{}" d="{path}"/>"#, hex(colour)));
        }
        canvas.add("</g>");
    }

    fn label_tiles(&self, canvas: &mut Canvas) {
        let (Axis { tiles: rows, .. }, Axis { tiles: columns, .. }) = (self.down, self.across);
        let size = self.down.tile_size.min(self.across.tile_size);
        if size < LABELLED_TILE {
            return;
        }
        for row in 1..rows {
            canvas.line(&[self.corner_of(row, 0), self.corner_of(row, columns)], "white", 1.0);
        }
        for column in 1..columns {
            canvas.line(&[self.corner_of(0, column), self.corner_of(rows, column)], "white", 1.0);
        }
        let font = Font { size: (0.5 * size).min(17.0), anchor: Anchor::Middle, colour: INK };
        for cell in (1..=rows).flat_map(|row| (1..=columns).map(move |at| Cell::new(row, at))) {
            let entry = self.table.entry(cell);
            if entry != Entry::Obstacle {
                canvas.text(self.middle_of(cell), font, &entry.to_string());
            }
        }
    }

    fn number_axes(&self, canvas: &mut Canvas) {
        let (above, beside) =
            (Font { anchor: Anchor::Middle, ..SMALL }, Font { anchor: Anchor::End, ..SMALL });
        for (column, x) in self.across.ticks(SMALL.width_of(&self.across.cells.to_string()) + 20.0)
        {
            canvas.text((ORIGIN.0 + x, ORIGIN.1 - 12.0), above, &column.to_string());
        }
        for (row, y) in self.down.ticks(26.0) {
            canvas.text((ORIGIN.0 - 8.0, ORIGIN.1 + y), beside, &row.to_string());
        }
    }

    fn outline_start(&self, canvas: &mut Canvas) {
        let start = self.table.board().start();
        let (down, across) = (self.down.tile_of(start.row()), self.across.tile_of(start.column()));
        let ((left, top), (right, bottom)) =
            (self.corner_of(down, across), self.corner_of(down + 1, across + 1));
        // Around a tiny tile the outline stands off, so as to be seen and not to hide it.
        let gap = if (right - left).min(bottom - top) < LABELLED_TILE { 4.0 } else { 0.0 };
        outline(canvas, (left - gap, top - gap), (right + gap, bottom + gap));
    }
}

fn is_losing(entry: Entry) -> bool {
    matches!(entry, Entry::Losing | Entry::Grundy(0))
}

fn ring(canvas: &mut Canvas, (x, y): Point, radius: f64) {
    canvas.add(format!(r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius:.2}" fill="none" stroke="{START}" stroke-width="2"/>"#));
}

fn outline(canvas: &mut Canvas, (left, top): Point, (right, bottom): Point) {
    let corners =
        [(left, top), (right, top), (right, bottom), (left, bottom), (left, top), (right, top)];
    canvas.line(&corners, START, 2.0);
}
