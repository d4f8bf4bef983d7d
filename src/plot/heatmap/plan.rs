//! The maze itself: its cells, hedges, gates and numbered sides.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::brief;
use super::scale::Scale;
use crate::maze::{Direction, Door, Gate, Ground, Guest, Maze};
use crate::number::{Quantity, round_numbers};
use crate::plot::canvas::{Anchor, Canvas, Font, GREY, HEADING, HEDGE, MARGIN, Point, SMALL, runs};

pub(super) const ENTRANCE: &str = "#0072b2";
pub(super) const EXIT: &str = "#009e73";

/// The top left corner of the maze.
const LEFT: f64 = 80.0;
pub(super) const TOP: f64 = 108.0;
/// The room around the maze for the badges of its gates.
const APRON: f64 = 26.0;
const BADGE: f64 = 9.0;
/// The most that the longer side measures before the zoom.
const EXTENT: f64 = 720.0;
const LARGEST_CELL: f64 = 64.0;
/// Smaller cells have no room for their figure.
const LABELLED_CELL: f64 = 44.0;

pub(super) struct Plan<'a> {
    guest: &'a Guest,
    maze: &'a Maze,
    /// A cell's width and height. Zoomed, they are whole pixels.
    cell: (f64, f64),
    /// A large maze enlarges the whole picture, so that its text can be read with all in view.
    zoom: f64,
}

impl<'a> Plan<'a> {
    pub(super) fn new(guest: &'a Guest) -> Self {
        const THINNEST: f64 = 48.0;
        let maze = guest.maze();
        let (rows, columns) = (maze.rows() as f64, maze.columns() as f64);
        let smallest: f64 = match rows.max(columns) {
            _ if maze.is_blocks => 1.5,
            ..=720.0 => 3.0,
            _ => 2.0,
        };
        let zoom = (smallest * rows.min(columns) / EXTENT).max(1.0).ceil();
        let size = |room: f64| (2.0 * zoom * room).floor().max(2.0 * smallest) / (2.0 * zoom);
        let square = size(LARGEST_CELL.min(EXTENT / rows.max(columns)));
        // Cells are square, unless that would leave a long maze too thin to see.
        let cell = (square.max(size(THINNEST / columns)), square.max(size(THINNEST / rows)));
        Self { guest, maze, cell, zoom }
    }

    /// A canvas with room for the plan and a `legend` of this size. The maze's name ends the title.
    pub(super) fn sheet(&self, title: &str, subtitle: &str, legend: Point) -> Canvas {
        let title = HEADING.fitted(&format!("{title} {}", self.guest.maze_name), 900.0);
        let text_width = HEADING.width_of(&title).max(SMALL.width_of(subtitle));
        let (right, bottom) = self.far_corner();
        let width = (right + legend.0).max(text_width + 2.0 * MARGIN);
        let mut canvas = Canvas::zoomed((width, bottom.max(legend.1) + MARGIN), self.zoom, &title);
        canvas.text((MARGIN, 24.0), HEADING, &title);
        canvas.text((MARGIN, 46.0), SMALL, subtitle);
        canvas
    }

    /// The canvas point at a row and column, which are whole at the cells' corners.
    pub(super) fn point(&self, row: f64, column: f64) -> Point {
        (LEFT + column * self.cell.0, TOP + row * self.cell.1)
    }

    pub(super) fn far_corner(&self) -> Point {
        let (right, bottom) = self.point(self.maze.rows() as f64, self.maze.columns() as f64);
        (right + APRON, bottom + APRON)
    }

    fn centre(&self, cell: usize) -> Point {
        let (row, column) = self.maze.position(cell);
        self.point(row as f64 + 0.5, column as f64 + 0.5)
    }

    fn middle(&self, door: Door) -> Point {
        let (row, column) = self.maze.spot(door);
        self.point(row as f64 / 2.0, column as f64 / 2.0)
    }

    fn cell_size(&self) -> f64 {
        self.cell.0.min(self.cell.1)
    }

    pub(super) fn draw<'c>(&self, canvas: &mut Canvas, colour: impl Fn(usize) -> &'c str) {
        let gates = &self.guest.gates;
        let marks = [
            (&gates.failures, GREY, "X"),
            (&gates.targets, EXIT, "E"),
            (&gates.starts, ENTRANCE, "S"),
        ];
        let marks = || {
            marks.iter().flat_map(|&(gates, colour, letter)| {
                gates.iter().map(move |&gate| (gate, colour, letter))
            })
        };
        self.fill_cells(canvas, |cell| match self.maze.ground[cell] {
            Ground::Outside => None,
            Ground::Hedge => Some(HEDGE),
            Ground::Path(_) => Some(colour(cell)),
        });
        self.draw_walls(canvas, marks().flat_map(|(gate, ..)| self.maze.doors(gate)).collect());
        self.number_sides(canvas);
        marks().for_each(|(gate, colour, letter)| self.draw_badge(canvas, gate, colour, letter));
    }

    /// Writes each cell's figure in it, if there is room.
    pub(super) fn label(&self, canvas: &mut Canvas, figures: &[Option<&Quantity>], scale: &Scale) {
        let gates = &self.guest.gates;
        let figures =
            figures.iter().enumerate().filter_map(|(cell, figure)| Some((cell, (*figure)?)));
        for (cell, figure) in figures.filter(|_| self.cell_size() >= LABELLED_CELL) {
            let (x, y) = self.centre(cell);
            let below_badge =
                if gates.starts.contains(&Gate::Cell(cell)) { BADGE + 6.0 } else { 0.0 };
            let font = Font { size: 10.0, anchor: Anchor::Middle, colour: scale.ink(figure) };
            canvas.text((x, y + below_badge), font, &brief(figure, 3));
        }
    }

    /// One path for each colour, with one rectangle for each run of it, keeps the file small.
    fn fill_cells<'c>(&self, canvas: &mut Canvas, colour: impl Fn(usize) -> Option<&'c str>) {
        let mut paths = BTreeMap::<&str, String>::new();
        let colours: Vec<_> = (0..self.maze.ground.len()).map(colour).collect();
        for (row, colours) in colours.chunks(self.maze.columns()).enumerate() {
            for (column, length, colour) in runs(colours) {
                let path = paths.entry(colour).or_default();
                write!(path, "M{column} {row}h{length}v1h-{length}z")
                    .expect("a string takes any text");
            }
        }
        let (width, height) = self.cell;
        canvas.add(format!(r#"<g transform="matrix({width} 0 0 {height} {LEFT} {TOP})" shape-rendering="crispEdges">"#));
        paths.iter().for_each(|(colour, path)| {
            canvas.add(format!(r#"<path fill="{colour}" d="{path}"/>"#))
        });
        canvas.add("</g>");
    }

    fn draw_walls(&self, canvas: &mut Canvas, mut doors: Vec<Door>) {
        let maze = self.maze;
        doors.sort_unstable();
        // Whether each wall stands, by its row and column on the grid of spots.
        let mut across = vec![vec![None; maze.columns()]; maze.rows() + 1];
        let mut down = vec![vec![None; maze.rows()]; maze.columns() + 1];
        let has_walls = |&cell: &usize| match maze.ground[cell] {
            Ground::Hedge => !maze.is_blocks,
            ground => ground != Ground::Outside,
        };
        let cells = (0..maze.ground.len()).filter(has_walls);
        for door in cells.flat_map(|cell| Direction::ALL.map(|side| Door { cell, side })) {
            let Door { cell, side } = door;
            let next = maze.beside(cell, side);
            let is_hedge = next.is_some_and(|next| maze.ground[next] == Ground::Hedge);
            if maze.open(cell)[side as usize]
                || doors.binary_search(&door).is_ok()
                || (is_hedge && maze.is_blocks)
            {
                continue;
            }
            match maze.spot(door) {
                _ if next.is_some_and(|next| maze.open(next)[side.opposite() as usize]) => {
                    let size = 0.22 * self.cell_size();
                    self.draw_arrow(canvas, door, side.opposite(), size, HEDGE);
                }
                (row, column) if row % 2 == 0 => across[row / 2][column / 2] = Some(()),
                (row, column) => down[column / 2][row / 2] = Some(()),
            }
        }
        let mut path = String::new();
        for (lines, is_across) in [(across, true), (down, false)] {
            for (line, walls) in lines.iter().enumerate() {
                for (start, length, ()) in runs(walls) {
                    let (line, start, length) = (line as f64, start as f64, length as f64);
                    let ((x, y), way, length) = match is_across {
                        true => (self.point(line, start), 'h', length * self.cell.0),
                        false => (self.point(start, line), 'v', length * self.cell.1),
                    };
                    write!(path, "M{} {}{way}{}", x as f32, y as f32, length as f32)
                        .expect("a string takes any text");
                }
            }
        }
        let width = (0.14 * self.cell_size()).clamp(0.5 / self.zoom, 6.0);
        canvas.add(format!(r#"<path fill="none" stroke="{HEDGE}" stroke-width="{width:.3}" stroke-linecap="square" d="{path}"/>"#));
    }

    fn draw_arrow(&self, canvas: &mut Canvas, at: Door, way: Direction, size: f64, colour: &str) {
        let (x, y) = self.middle(at);
        let degrees = 90 * way as usize;
        canvas.add(format!(
            r#"<path fill="{colour}" transform="translate({x:.2} {y:.2})rotate({degrees})scale({size:.3})" d="M0 -1L1 .6H-1z"/>"#
        ));
    }

    /// A lettered disc on a gate's cell, or just outside its doors, with an arrow through each.
    fn draw_badge(&self, canvas: &mut Canvas, gate: Gate, colour: &str, letter: &str) {
        let doors = self.maze.doors(gate);
        let (mut x, mut y) = self.centre(gate.cell());
        if let (Some(&first), Some(&last)) = (doors.first(), doors.last()) {
            let ((down, across), (from, to)) =
                (first.side.from((0, 0)), (self.middle(first), self.middle(last)));
            x = (from.0 + to.0) / 2.0 + across as f64 * (BADGE + 6.0);
            y = (from.1 + to.1) / 2.0 + down as f64 * (BADGE + 6.0);
        }
        for door in doors {
            let way = if colour == ENTRANCE { door.side.opposite() } else { door.side };
            self.draw_arrow(canvas, door, way, (0.3 * self.cell_size()).clamp(3.0, 7.0), colour);
        }
        canvas.disc((x, y), BADGE + 0.5, "white");
        canvas.disc((x, y), BADGE - 0.5, colour);
        canvas.text((x, y), Font { size: 12.0, anchor: Anchor::Middle, colour: "#ffffff" }, letter);
    }

    fn number_sides(&self, canvas: &mut Canvas) {
        let numbers = |count: usize, size: f64| {
            let step =
                round_numbers().find(|&step| step as f64 * size >= 36.0).expect("steps grow");
            (1..=count).filter(move |number| number % step == 0 || (*number == 1 && step != 2))
        };
        for column in numbers(self.maze.columns(), self.cell.0) {
            let at = (self.point(0.0, column as f64 - 0.5).0, TOP - APRON - 8.0);
            canvas.text(at, Font { anchor: Anchor::Middle, ..SMALL }, &column.to_string());
        }
        for row in numbers(self.maze.rows(), self.cell.1) {
            let at = (LEFT - APRON - 4.0, self.point(row as f64 - 0.5, 0.0).1);
            canvas.text(at, Font { anchor: Anchor::End, ..SMALL }, &row.to_string());
        }
    }
}
