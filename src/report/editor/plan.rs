//! A maze as the page draws it, and the requests that make one.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::format::{Account, link, read_own};
use crate::maze::{Edit, Gate, Ground, Guest, Maze, Route, Rule};
use crate::message::Warning;
use crate::report::run::Run;
use crate::study::Pattern;

const MOST_CELLS: usize = 90_000;
const LONGEST_SIDE: usize = 1000;

/// What most requests are about.
#[derive(Debug, Deserialize)]
pub(super) struct Draft {
    drawing: String,
    pub(super) rule: Rule,
}

#[derive(Debug, Serialize)]
pub(super) struct Plan {
    drawing: String,
    rule: Rule,
    other_rule: Rule,
    link: String,
    rows: usize,
    columns: usize,
    is_blocks: bool,
    is_tiled: bool,
    /// A path has a bit for each open side, from the top clockwise. Hedge is −1, and outside −2.
    cells: Vec<i8>,
    entrances: Vec<Mark>,
    exits: Vec<Mark>,
    /// What the drawing's reader remarks on.
    notes: Vec<String>,
}

/// A gate's cells, and the side of their doors if they have any.
#[derive(Debug, Serialize)]
struct Mark {
    cells: Vec<usize>,
    side: Option<usize>,
}

impl Draft {
    pub(super) fn maze(&self) -> Result<Maze> {
        read_own(&self.drawing, &mut Account::default())
    }

    pub(super) fn guest(&self, run: &Run) -> Result<Guest> {
        Ok(Guest::new(&with_both_ends(self.maze()?)?, self.rule, &Route::new())?.on(&run.host))
    }
}

pub(super) fn with_both_ends(maze: Maze) -> Result<Maze> {
    match maze.ends().map(|gates| gates.is_empty()) {
        [true, _] => Err(Error::invalid("the maze has no entrance; place one with {from}")),
        [_, true] => Err(Error::invalid("the maze has no exit; place one with {to}")),
        _ => Ok(maze),
    }
}

fn check_size(rows: usize, columns: usize) -> Result<()> {
    Maze::check_size([rows, columns], "a browser's", MOST_CELLS, LONGEST_SIDE)
        .map_err(|error| error.advise("{!solve} takes larger ones"))
}

impl Plan {
    /// Of the maze as its drawing holds it, since that is what later requests will solve.
    pub(super) fn new(maze: &Maze, rule: Rule) -> Result<Self> {
        check_size(maze.rows(), maze.columns())?;
        let (drawing, mut account) = (maze.to_string(), Account::default());
        let maze = read_own(&drawing, &mut account)?;
        let code = |ground: &Ground| match ground {
            Ground::Path(open) => (0..4).map(|side| i8::from(open[side]) << side).sum(),
            Ground::Hedge => -1,
            Ground::Outside => -2,
        };
        let mark = |&gate: &Gate| {
            let doors = maze.doors(gate);
            let others = doors.iter().skip(1).map(|door| door.cell);
            let side = doors.first().map(|door| door.side as usize);
            Mark { cells: [gate.cell()].into_iter().chain(others).collect(), side }
        };
        let [entrances, exits] = maze.ends().map(|gates| gates.iter().map(mark).collect());
        Ok(Self {
            link: link(&drawing, rule),
            drawing,
            rule,
            other_rule: rule.other(),
            rows: maze.rows(),
            columns: maze.columns(),
            is_blocks: maze.is_blocks,
            is_tiled: maze.is_tiled(),
            cells: maze.ground.iter().map(code).collect(),
            entrances,
            exits,
            notes: account.warnings.iter().map(|warning| warning.spelled(super::spell)).collect(),
        })
    }
}

/// A new maze of about so many cells, in whole tiles.
#[derive(Debug, Deserialize)]
pub(super) struct Begin {
    pattern: Pattern,
    rows: usize,
    columns: usize,
    seed: u64,
    rule: Rule,
}

impl Begin {
    pub(super) fn find(&self, _: &mut Run) -> Result<Plan> {
        check_size(self.rows, self.columns)?;
        let [rows, columns] = [self.rows, self.columns].map(|side| side.div_ceil(2).max(1));
        Plan::new(&self.pattern.maze(rows, columns, self.seed)?, self.rule)
    }
}

/// If the edits change nothing, a warning says why.
#[derive(Debug, Deserialize)]
pub(super) struct Change {
    #[serde(flatten)]
    draft: Draft,
    edits: Vec<Edit>,
}

impl Change {
    pub(super) fn find(&self, run: &mut Run) -> Result<Plan> {
        let (mut maze, mut reason) = (self.draft.maze()?, None);
        for &edit in &self.edits {
            if let Edit::Resize { rows, columns } = edit {
                check_size(rows, columns)?;
            }
            reason = maze.edit(edit)?.or(reason).or(Some(edit.why_needless()));
        }
        let plan = Plan::new(&maze, self.draft.rule)?;
        run.warn(reason.filter(|_| plan.drawing == self.draft.drawing).map(Warning::new));
        Ok(plan)
    }
}
