//! A guest in a maze, as a Markov chain whose every transition is one step.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use dashu_base::Gcd;

use super::route::Gates;
use super::{Clock, Direction, Door, Gate, Ground, Maze, Route, Rule, Stay};
use crate::analysis::{Answer, Figures, Question, sum};
use crate::chain::graph::{UNREACHED, distances};
use crate::chain::{Chain, Names, Reward, Sparse};
use crate::error::Result;
use crate::host::Host;
use crate::message::Warning;
use crate::number::{Number, Quantity};
use crate::solve::{Next, Row};

/// A guest who walks a maze by a rule, along a route.
///
/// Each cell of its chain has a state named `ROW,COL`, for a guest with no previous cell, and one
/// for each heading with which it can be entered, such as `3,4 up`. A cell that ends the walk has
/// only the first. The way out through the outer wall is a state named `exit`.
///
/// ```
/// use hedgewalk::Question;
/// use hedgewalk::maze::{Guest, Maze, Route, Rule};
///
/// let maze: Maze = "#E\n..\n#S".parse()?;
/// let guest = Guest::new(&maze, Rule::Rct2, &Route::new())?;
/// let answer = guest.by_cell(Question::new(guest.chain()).exact().all_states().solve()?);
/// assert_eq!(answer.expected_steps().to_string(), "28/5");
/// assert_eq!(guest.shortest_path(&answer), Some(2));
///
/// let cells = answer.per_state().unwrap();
/// assert_eq!(guest.chain().name(cells.states[0]), "2,1");
/// assert_eq!(cells.visits[0].to_string(), "6/5");
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Guest {
    chain: Chain,
    states: Arc<States>,
    pub(crate) gates: Gates,
    rule: Rule,
    host: Host,
    /// What a picture's title calls its maze.
    pub(crate) maze_name: String,
}

/// The numbering of the states: cell by cell in reading order, and then the ways out.
#[derive(Debug)]
struct States {
    maze: Maze,
    /// Each state's cell and heading.
    list: Vec<(u32, Option<Direction>)>,
    /// Where each cell's states begin in `list`, and where the last cell's end.
    firsts: Vec<u32>,
    /// The gates in the outer wall that end the walk.
    ways_out: Vec<Gate>,
    /// The state outside that each of their doors leads to.
    doors_out: HashMap<Door, usize>,
}

/// Where a step from a cell ends.
#[derive(Clone, Copy)]
enum Step {
    /// In this cell, with this heading.
    Into(usize, Direction),
    /// In this state outside.
    Out(usize),
}

/// The ways that are open from a cell, and where each side leads.
struct Junction {
    open: [bool; 4],
    steps: [Option<Step>; 4],
}

impl Junction {
    /// The odds of each side, for a guest with this heading.
    fn odds(&self, rule: Rule, heading: Option<Direction>) -> [u32; 4] {
        rule.odds(self.open, self.steps.map(|step| step.is_some()), heading)
    }
}

impl Guest {
    /// A guest who follows `rule`.
    ///
    /// # Errors
    /// If a cell of the route is no open cell, or neither the maze nor the route has a start, or
    /// neither has a target.
    pub fn new(maze: &Maze, rule: Rule, route: &Route) -> Result<Self> {
        let gates = route.gates(maze)?;
        let (mut is_end, mut ways_out) = (vec![false; maze.ground.len()], Vec::new());
        for &gate in gates.targets.iter().chain(&gates.failures) {
            match gate {
                Gate::Cell(cell) => is_end[cell] = true,
                _ => ways_out.push(gate),
            }
        }
        let starts: Vec<_> = gates.starts.iter().flat_map(|&gate| stances(maze, gate)).collect();
        let states = Arc::new(States::new(maze, &is_end, &starts, ways_out));

        let names = Arc::clone(&states);
        let names = Names::Derived(Arc::new(move |state| names.name(state)));
        let mut chain = Chain::new(states.steps(rule, &is_end, &gates.starts), names);
        chain.initial =
            starts.iter().map(|&(cell, way)| (states.of(cell, way), Number::ONE)).collect();
        chain.exits = states.behind(&gates.targets);
        chain.failures = states.behind(&gates.failures);
        Ok(Self { chain, states, gates, rule, host: Host::disk(), maze_name: "the maze".into() })
    }

    /// With `host` for all that is asked about its walk.
    pub(crate) fn on(self, host: &Host) -> Self {
        Self { host: host.clone(), ..self }
    }

    pub(crate) fn question(&self) -> Question<'_> {
        Question::new(&self.chain).on(&self.host)
    }

    /// The chain. Its own start and target are those of the route.
    pub fn chain(&self) -> &Chain {
        &self.chain
    }

    /// The chain, for keeping.
    pub fn into_chain(self) -> Chain {
        self.chain
    }

    /// The rule that it follows.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Which unmarked openings were taken for the entrance or the exit, if any were.
    pub fn note(&self) -> Option<&Warning> {
        self.gates.note.as_ref()
    }

    /// An answer about the chain, retold cell by cell: each cell stands as its state `ROW,COL`.
    ///
    /// Visits and endings are summed over headings. A cell's other figures are those of a guest
    /// who starts there.
    pub fn by_cell(&self, answer: Answer) -> Answer {
        answer.lumped(self.chain.state_count(), |state| self.cell_state(state))
    }

    /// The sums of a figure of every state, such as [`Question::after`](crate::Question::after)
    /// gives, over each cell's headings. Each follows its cell's state `ROW,COL`.
    pub fn summed_by_cell(&self, figures: &Figures) -> Vec<(usize, Quantity)> {
        let states: Vec<_> = (0..figures.len()).collect();
        let cells = states.chunk_by(|&one, &next| self.cell_state(one) == self.cell_state(next));
        cells.map(|cell| (cell[0], sum(&figures[cell[0]..][..cell.len()]))).collect()
    }

    /// A reward that names cells, paid whatever the guest's heading there.
    pub fn any_heading(&self, reward: &Reward) -> Reward {
        let alike = |state: usize| match self.states.list.get(state) {
            Some(&(cell, None)) => self.states.in_cell(cell as usize),
            _ => state..state + 1,
        };
        let mut spread = Reward::default();
        for (state, value) in &reward.per_state {
            spread.per_state.extend(alike(*state).map(|state| (state, value.clone())));
        }
        for (from, to, value) in &reward.per_transition {
            let known = alike(*from).filter(|&from| from < self.chain.state_count());
            let steps =
                known.flat_map(|from| self.chain.weights.row(from).map(move |(to, _)| (from, to)));
            let mut steps: Vec<_> = steps.filter(|(_, next)| alike(*to).contains(next)).collect();
            if steps.is_empty() {
                steps.push((*from, *to)); // for the solver to refuse by name
            }
            spread
                .per_transition
                .extend(steps.into_iter().map(|(from, to)| (from, to, value.clone())));
        }
        spread
    }

    /// The fewest steps from a start of `answer` to the target; `None` if there is no way.
    pub fn shortest_path(&self, answer: &Answer) -> Option<usize> {
        let steps = distances(&self.chain.weights, answer.starts().iter().map(|(state, _)| *state));
        let fewest = self.chain.exits.iter().map(|&state| steps[state]).min();
        fewest.filter(|&steps| steps != UNREACHED).map(|steps| steps as usize)
    }

    /// The fewest steps from each state to the target.
    #[cfg(feature = "editor")]
    pub(crate) fn steps_left(&self) -> Vec<u32> {
        distances(&self.chain.weights.reversed(), self.chain.exits.iter().copied())
    }

    /// The state `ROW,COL` of a state's cell. A way out stands for itself.
    pub(crate) fn cell_state(&self, state: usize) -> usize {
        self.cell(state).map_or(state, |cell| self.states.of(cell, None))
    }

    pub(crate) fn cell(&self, state: usize) -> Option<usize> {
        self.states.list.get(state).map(|&(cell, _)| cell as usize)
    }

    /// The maze that it walks.
    pub fn maze(&self) -> &Maze {
        &self.states.maze
    }
}

impl Maze {
    /// The expected steps from the entrance to the exit, and a new guest's mean stay.
    pub(crate) fn steps_and_stay(&self, rule: Rule, host: &Host) -> Result<(Quantity, Stay)> {
        Clock::default().steps_and_stay(&Guest::new(self, rule, &Route::new())?.on(host).question())
    }
}

/// The same walk with a fixed number for each cell and heading, so that hedges can be moved.
impl Guest {
    pub(crate) fn first_stances(&self) -> impl Iterator<Item = Next> {
        let stances = self.gates.starts.iter().flat_map(|&gate| stances(self.maze(), gate));
        stances.map(|(cell, heading)| {
            self.ending(Gate::Cell(cell)).unwrap_or(Next::State(numbered(cell, heading)))
        })
    }

    /// The rows of the stances that occur in a cell, where some cells have other ground.
    pub(crate) fn rows(&self, cell: usize, changed: &[(usize, Ground)]) -> Vec<Row> {
        let ground = |cell| {
            let new = changed.iter().find(|(at, _)| *at == cell);
            new.map_or(self.maze().ground[cell], |&(_, new)| new)
        };
        if !matches!(ground(cell), Ground::Path(_)) || self.ending(Gate::Cell(cell)).is_some() {
            return Vec::new();
        }
        let junction = self.states.junction(cell, ground, &self.gates.starts);
        let next = junction.steps.map(|step| self.after(step?));
        let mut rows = Vec::new();
        for heading in Direction::ALL.map(Some).into_iter().chain([None]) {
            if heading.is_some_and(|way| is_entered(self.maze(), ground, cell, way))
                || self.starts_in(cell, heading)
            {
                let odds = next.into_iter().zip(junction.odds(self.rule, heading));
                let odds = odds.filter_map(|(next, odds)| Some((next.filter(|_| odds > 0)?, odds)));
                rows.push(Row { state: numbered(cell, heading), steps: 1, odds: odds.collect() });
            }
        }
        rows
    }

    fn starts_in(&self, cell: usize, heading: Option<Direction>) -> bool {
        let is_near = |gate: &&Gate| gate.cell().abs_diff(cell) <= self.maze().columns();
        let mut near = self.gates.starts.iter().filter(is_near);
        near.any(|&gate| stances(self.maze(), gate).contains(&(cell, heading)))
    }

    fn after(&self, step: Step) -> Option<Next> {
        match step {
            Step::Into(cell, way) => {
                self.ending(Gate::Cell(cell)).or(Some(Next::State(numbered(cell, Some(way)))))
            }
            Step::Out(state) => self.ending(self.states.ways_out[state - self.states.list.len()]),
        }
    }

    fn ending(&self, gate: Gate) -> Option<Next> {
        let is_among = |gates: &[Gate]| gates.binary_search(&gate).is_ok();
        is_among(&self.gates.targets)
            .then_some(Next::Target)
            .or(is_among(&self.gates.failures).then_some(Next::Failure))
    }
}

fn numbered(cell: usize, heading: Option<Direction>) -> u32 {
    5 * cell as u32 + heading.map_or(4, |way| way as u32)
}

/// Whether a step can lead into a cell with this heading, on this ground.
fn is_entered(maze: &Maze, ground: impl Fn(usize) -> Ground, cell: usize, way: Direction) -> bool {
    let behind = maze.beside(cell, way.opposite());
    behind.is_some_and(|behind| matches!(ground(behind), Ground::Path(open) if open[way as usize]))
}

/// The equally likely cells and headings in which a guest starts from a gate.
fn stances(maze: &Maze, gate: Gate) -> Vec<(usize, Option<Direction>)> {
    match gate {
        // Behind a guest who came in by a plain door is a wall, so its heading rules nothing out.
        Gate::Cell(cell) | Gate::Door(Door { cell, .. }) => vec![(cell, None)],
        // In the game's doorway it faces away from the other cell.
        Gate::Doorway(first) => vec![
            (first.cell, Some(first.side.turned(3))),
            (maze.second_door(first).cell, Some(first.side.turned(1))),
        ],
    }
}

impl States {
    fn new(
        maze: &Maze,
        is_end: &[bool],
        starts: &[(usize, Option<Direction>)],
        ways_out: Vec<Gate>,
    ) -> Self {
        let starts: HashSet<_> = starts.iter().filter(|(_, heading)| heading.is_some()).collect();
        let (mut list, mut firsts) = (Vec::new(), vec![0]);
        for (cell, &is_end) in is_end.iter().enumerate() {
            let occurs = |&heading: &Direction| {
                is_entered(maze, |cell| maze.ground[cell], cell, heading)
                    || starts.contains(&(cell, Some(heading)))
            };
            if maze.is_path(cell) {
                let headings = Direction::ALL.into_iter().filter(|way| !is_end && occurs(way));
                list.push((cell as u32, None));
                list.extend(headings.map(|heading| (cell as u32, Some(heading))));
            }
            firsts.push(list.len() as u32);
        }
        let states = Self { maze: maze.clone(), list, firsts, ways_out, doors_out: HashMap::new() };
        Self { doors_out: states.doors_out(), ..states }
    }

    fn in_cell(&self, cell: usize) -> std::ops::Range<usize> {
        self.firsts[cell] as usize..self.firsts[cell + 1] as usize
    }

    fn of(&self, cell: usize, heading: Option<Direction>) -> usize {
        let found = self.in_cell(cell).find(|&state| self.list[state].1 == heading);
        found.unwrap_or(self.firsts[cell] as usize)
    }

    /// The states in which a walk ends at these gates, which are sorted.
    fn behind(&self, gates: &[Gate]) -> Vec<usize> {
        let cells = gates.iter().filter(|gate| matches!(gate, Gate::Cell(_)));
        let ways_out = (self.list.len()..).zip(&self.ways_out);
        let outside = ways_out.filter(|(_, gate)| gates.binary_search(gate).is_ok());
        cells
            .map(|gate| self.of(gate.cell(), None))
            .chain(outside.map(|(state, _)| state))
            .collect()
    }

    /// A hut takes guests through any gap in its sides.
    fn doors_out(&self) -> HashMap<Door, usize> {
        let (maze, mut doors) = (&self.maze, HashMap::new());
        for (state, &gate) in (self.list.len()..).zip(&self.ways_out) {
            doors.extend(maze.doors(gate).into_iter().map(|door| (door, state)));
            let Gate::Doorway(first) = gate else { continue };
            for (at, side) in
                maze.hut(first).into_iter().flat_map(|at| Direction::ALL.map(|side| (at, side)))
            {
                let cell = maze.cell_at(side.opposite().from(at));
                if let Some(cell) = cell.filter(|&cell| maze.open(cell)[side as usize]) {
                    doors.entry(Door { cell, side }).or_insert(state);
                }
            }
        }
        doors
    }

    fn junction(&self, cell: usize, ground: impl Fn(usize) -> Ground, starts: &[Gate]) -> Junction {
        let Ground::Path(mut open) = ground(cell) else { unreachable!("guests keep to paths") };
        let is_path = |&next: &usize| matches!(ground(next), Ground::Path(_));
        let steps = Direction::ALL.map(|side| {
            let next = self.maze.beside(cell, side).filter(is_path);
            next.map(|next| Step::Into(next, side)).or_else(|| {
                let door = Door { cell, side };
                let outside = self.doors_out.get(&door).copied();
                open[side as usize] &= starts.binary_search(&Gate::Door(door)).is_err();
                open[side as usize] |= outside.is_some();
                outside.map(Step::Out)
            })
        });
        Junction { open, steps }
    }

    fn steps(&self, rule: Rule, is_end: &[bool], starts: &[Gate]) -> Sparse<Number> {
        let maze = &self.maze;
        let mut weights = Sparse::with_capacity(self.list.len(), 2 * self.list.len());
        for cell in maze.paths() {
            let junction = self.junction(cell, |cell| maze.ground[cell], starts);
            let next = junction.steps.map(|step| match step? {
                Step::Into(next, way) => Some(self.of(next, Some(way))),
                Step::Out(state) => Some(state),
            });
            for state in self.in_cell(cell) {
                if !is_end[cell] {
                    push_row(&mut weights, next, junction.odds(rule, self.list[state].1));
                }
                weights.end_row();
            }
        }
        self.ways_out.iter().for_each(|_| weights.end_row());
        weights
    }

    fn name(&self, state: usize) -> String {
        let place = |cell| self.maze.place(cell);
        match self.list.get(state) {
            Some(&(cell, None)) => place(cell as usize).to_string(),
            Some(&(cell, Some(heading))) => format!("{} {heading}", place(cell as usize)),
            None if self.ways_out.len() == 1 => "exit".to_owned(),
            None => {
                let door = self.maze.doors(self.ways_out[state - self.list.len()])[0];
                format!("exit {}", super::described(&self.maze, door))
            }
        }
    }
}

/// Adds the chances of the four directions in lowest terms, by state and without repeats.
fn push_row(weights: &mut Sparse<Number>, next: [Option<usize>; 4], odds: [u32; 4]) {
    let total: u32 = odds.iter().sum();
    let mut steps: [_; 4] = std::array::from_fn(|way| (next[way], odds[way]));
    steps.sort_unstable();
    for same in steps.chunk_by(|one, other| one.0 == other.0) {
        if let (Some(state), odds @ 1..) = (same[0].0, same.iter().map(|step| step.1).sum::<u32>())
        {
            let common = odds.gcd(total);
            weights.push(state, Number::ratio(odds / common, total / common));
        }
    }
}
