//! Nested dissection along graph distances.
//!
//! Distances from a few far-apart states, and their differences, serve as coordinates. Cutting a
//! part at a value of one coordinate needs no further search, so each level of the dissection is
//! a pass over an array. On mesh-like graphs this finds good separators at a small part of a
//! multilevel partitioner's cost. On others it can be poor, and the caller compares.

use super::symbolic::Supernodes;
use crate::chain::Sparse;
use crate::chain::graph::{UNREACHED, distances, distances_among};
use crate::parallel;
use crate::solve::limits::{DISSECTION_LEAF, PARALLEL_DISSECTION};

const AXES: usize = 4;
/// Coordinates count half steps. Neighbours differ by at most 4, and smoothing moves each by 4.
const MOST_REACH: usize = 12;

#[derive(Clone, Copy)]
struct Vertex {
    state: u32,
    at: [i32; AXES],
    /// How far the highest neighbour lies above it on each axis.
    reach: [u8; AXES],
}

/// Two halves, each dissected likewise, and then the front of the states that separate them.
pub(super) fn fronts(graph: &Sparse<()>) -> Supernodes {
    let coordinates = coordinates(graph);
    let vertex = |state: usize| {
        let at = coordinates[state];
        let mut highest = at;
        for &neighbour in graph.columns(state) {
            highest = std::array::from_fn(|axis| {
                highest[axis].max(coordinates[neighbour as usize][axis])
            });
        }
        Vertex {
            state: state as u32,
            at,
            reach: std::array::from_fn(|axis| (highest[axis] - at[axis]) as u8),
        }
    };
    let mut vertices = parallel::tabulate(graph.row_count(), 1, vertex);
    let mut shape = Vec::new();
    dissect(&mut vertices, &mut shape, &mut Vec::new());

    let mut fronts = Supernodes {
        order: vertices.iter().map(|vertex| vertex.state).collect(),
        sizes: vec![],
        parents: vec![],
    };
    let mut orphans: Vec<usize> = Vec::new();
    for (front, (size, children)) in shape.into_iter().enumerate() {
        orphans
            .drain(orphans.len() - children..)
            .for_each(|child| fronts.parents[child] = Some(front));
        orphans.push(front);
        fronts.sizes.push(size);
        fronts.parents.push(None);
    }
    fronts
}

/// On a square grid the landmarks are three corners, and the axes are its diagonals and sides.
fn coordinates(graph: &Sparse<()>) -> Vec<[i32; AXES]> {
    let from = |state: usize| distances(graph, [state]);
    let farthest = |distances: &[u32], among: &dyn Fn(usize) -> bool| {
        let candidates = (0..distances.len()).filter(|&s| distances[s] != UNREACHED && among(s));
        candidates.max_by_key(|&state| distances[state]).unwrap_or(0)
    };
    // A search from anywhere ends at a first landmark. The level that halves the states, seen
    // from there, is a curve across the graph, and the third landmark is at one end of it.
    let first = from(farthest(&from(0), &|_| true));
    let across = || {
        let middle = *first.clone().select_nth_unstable(first.len() / 2).1;
        let on_curve = first.iter().position(|&distance| distance == middle).unwrap_or(0);
        let along = distances_among(graph, [on_curve], |state| first[state].abs_diff(middle) <= 2);
        from(farthest(&along, &|state| first[state] == middle))
    };
    let (third, second) = rayon::join(across, || from(farthest(&first, &|_| true)));
    let at = |state: usize| {
        let [a, b, c] =
            [&first, &second, &third].map(|distances| 2 * (distances[state] % UNREACHED) as i32);
        [a, c, a - c, b - c]
    };
    // States of one place can differ by a step or two, as a guest's headings do. That would
    // thicken every separator, so each state takes the mean of itself and its neighbours.
    let smoothed = |state: usize| {
        let neighbours = graph.columns(state);
        let (own, mut sum) = (at(state), [0i64; AXES]);
        for other in neighbours.iter().map(|&neighbour| at(neighbour as usize)) {
            sum = std::array::from_fn(|axis| sum[axis] + i64::from(other[axis] - own[axis]));
        }
        let share = 1.0 / (neighbours.len() + 1) as f32;
        std::array::from_fn(|axis| own[axis] + (sum[axis] as f32 * share + 8.5) as i32 - 8)
    };
    parallel::tabulate(first.len(), 1, smoothed)
}

/// Orders the part, and appends each of its fronts' size and number of children to `shape`.
fn dissect(part: &mut [Vertex], shape: &mut Vec<(usize, usize)>, counts: &mut Vec<[u32; 2]>) {
    let Some((axis, level)) =
        (part.len() > DISSECTION_LEAF).then(|| best_cut(part, counts)).flatten()
    else {
        return shape.push((part.len(), 0));
    };
    let (below, rest) =
        partition(part, |vertex| vertex.at[axis] + i32::from(vertex.reach[axis]) <= level);
    let (above, separator) = partition(rest, |vertex| vertex.at[axis] > level);
    // In the order of their places, a separator's states that one front needs lie side by side.
    separator.sort_unstable_by_key(|vertex| (vertex.at[axis ^ 1], vertex.state));
    if below.len().min(above.len()) >= PARALLEL_DISSECTION {
        let mut other = Vec::new();
        rayon::join(
            || dissect(below, shape, counts),
            || dissect(above, &mut other, &mut Vec::new()),
        );
        shape.extend(other);
    } else {
        dissect(below, shape, counts);
        dissect(above, shape, counts);
    }
    shape.push((separator.len(), 2));
}

/// The axis and the level whose separator is smallest for the balance that it gives.
fn best_cut(part: &[Vertex], counts: &mut Vec<[u32; 2]>) -> Option<(usize, i32)> {
    let (mut lowest, mut highest) = ([i32::MAX; AXES], [i32::MIN; AXES]);
    for vertex in part {
        lowest = std::array::from_fn(|axis| lowest[axis].min(vertex.at[axis]));
        highest = std::array::from_fn(|axis| highest[axis].max(vertex.at[axis]));
    }
    // For each axis and level, the vertices that stop being above it, and that start to be below.
    let levels =
        (0..AXES).map(|axis| (highest[axis] - lowest[axis]) as usize + MOST_REACH + 1).max()?;
    counts.clear();
    counts.resize(AXES * levels, [0, 0]);
    for vertex in part {
        for axis in 0..AXES {
            let level = axis * levels + (vertex.at[axis] - lowest[axis]) as usize;
            counts[level][0] += 1;
            counts[level + usize::from(vertex.reach[axis])][1] += 1;
        }
    }
    let mut best = (f64::INFINITY, None);
    for (axis, counts) in counts.chunks(levels).enumerate() {
        let (mut above, mut below) = (part.len() as u32, 0);
        for (level, [leaving, arriving]) in (lowest[axis]..).zip(counts) {
            (above, below) = (above - leaving, below + arriving);
            // A cut that takes off less than an eighth would let the recursion run deep.
            if above.min(below) as usize * 8 >= part.len() {
                let separator = part.len() as u32 - above - below;
                let cost = f64::from(separator) / (f64::from(above) * f64::from(below));
                if cost < best.0 {
                    best = (cost, Some((axis, level)));
                }
            }
        }
    }
    best.1
}

/// Moves the vertices that pass the test to the front, and splits there.
fn partition(
    part: &mut [Vertex],
    test: impl Fn(&Vertex) -> bool,
) -> (&mut [Vertex], &mut [Vertex]) {
    let (mut low, mut high) = (0, part.len());
    loop {
        low += part[low..high].iter().take_while(|vertex| test(vertex)).count();
        high -= part[low..high].iter().rev().take_while(|vertex| !test(vertex)).count();
        if low == high {
            return part.split_at_mut(low);
        }
        part.swap(low, high - 1);
    }
}
