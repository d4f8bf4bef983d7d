//! Nested dissection along graph distances.
//!
//! Distances from a few far-apart states, and their differences, serve as coordinates. Cutting a
//! part at a value of one coordinate needs no further search, so each level of the dissection is
//! a pass over an array. On mesh-like graphs this matches a multilevel partitioner at a small
//! part of its cost; on others it can be poor, and the caller compares.

use rayon::prelude::*;

use crate::chain::Sparse;
use crate::chain::graph::{UNREACHED, distances};

const AXES: usize = 4;
/// A part this small is not cut further.
const LEAF: usize = 8;
/// A part this large is worth a task of its own.
const PARALLEL: usize = 4096;

#[derive(Clone, Copy)]
struct Vertex {
    state: u32,
    at: [i32; AXES],
    /// How far the highest neighbour lies above it on each axis: 0, 1 or 2.
    reach: [u8; AXES],
}

/// The states in elimination order: two halves, each ordered likewise, then what separates them.
pub(super) fn order(graph: &Sparse<()>) -> Vec<u32> {
    let coordinates = coordinates(graph);
    let vertex = |state: usize| {
        let at = coordinates[state];
        let mut reach = [0; AXES];
        for &neighbour in graph.columns(state) {
            for axis in 0..AXES {
                reach[axis] = reach[axis].max(coordinates[neighbour as usize][axis] - at[axis]);
            }
        }
        Vertex { state: state as u32, at, reach: reach.map(|reach| reach as u8) }
    };
    let mut vertices: Vec<Vertex> = (0..graph.row_count()).into_par_iter().map(vertex).collect();
    dissect(&mut vertices, &mut Vec::new());
    vertices.iter().map(|vertex| vertex.state).collect()
}

/// On a square grid the landmarks are three corners, and the axes are its diagonals and sides.
fn coordinates(graph: &Sparse<()>) -> Vec<[i32; AXES]> {
    let from = |state: usize| distances(graph, [state]);
    let farthest = |distances: &[u32], among: &dyn Fn(usize) -> bool| {
        let candidates = (0..distances.len()).filter(|&s| distances[s] != UNREACHED && among(s));
        candidates.max_by_key(|&state| distances[state]).unwrap_or(0)
    };
    let first = from(farthest(&from(0), &|_| true));
    let end = farthest(&first, &|_| true);
    let is_midway = |state: usize| first[state] == first[end] / 2;
    let midway = (0..first.len()).find(|&state| is_midway(state)).unwrap_or(0);
    let (second, third) = rayon::join(|| from(end), || from(farthest(&from(midway), &is_midway)));
    let at = |state: usize| {
        let [a, b, c] = [&first, &second, &third].map(|distances| distances[state] as i32);
        [a, c, a - c, b - c]
    };
    (0..first.len()).into_par_iter().map(at).collect()
}

fn dissect(part: &mut [Vertex], counts: &mut Vec<[u32; 2]>) {
    if part.len() <= LEAF {
        return;
    }
    let Some((axis, level)) = best_cut(part, counts) else { return };
    let is_above = |vertex: &Vertex| vertex.at[axis] > level;
    let is_below = |vertex: &Vertex| vertex.at[axis] + i32::from(vertex.reach[axis]) <= level;
    let (below, rest) = partition(part, is_below);
    let (above, separator) = partition(rest, is_above);
    // In the order of their places, a separator's states that one front needs lie side by side.
    separator.sort_unstable_by_key(|vertex| (vertex.at[axis ^ 1], vertex.state));
    if below.len().min(above.len()) >= PARALLEL {
        rayon::join(|| dissect(below, counts), || dissect(above, &mut Vec::new()));
    } else {
        dissect(below, counts);
        dissect(above, counts);
    }
}

/// The axis and the level whose separator is smallest for the balance that it gives.
fn best_cut(part: &[Vertex], counts: &mut Vec<[u32; 2]>) -> Option<(usize, i32)> {
    let (mut lowest, mut highest) = ([i32::MAX; AXES], [i32::MIN; AXES]);
    for vertex in part {
        for axis in 0..AXES {
            lowest[axis] = lowest[axis].min(vertex.at[axis]);
            highest[axis] = highest[axis].max(vertex.at[axis]);
        }
    }
    let mut best = (f64::INFINITY, None);
    for axis in 0..AXES {
        // At each level, the vertices that stop being above it, and that start to be below it.
        counts.clear();
        counts.resize((highest[axis] - lowest[axis]) as usize + 3, [0, 0]);
        for vertex in part {
            let level = (vertex.at[axis] - lowest[axis]) as usize;
            counts[level][0] += 1;
            counts[level + usize::from(vertex.reach[axis])][1] += 1;
        }
        let (mut above, mut below) = (part.len() as u32, 0);
        for (level, [leaving, arriving]) in (lowest[axis]..).zip(&*counts) {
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
    let mut passed = 0;
    for index in 0..part.len() {
        let passes = test(&part[index]);
        part.swap(passed, index);
        passed += usize::from(passes);
    }
    part.split_at_mut(passed)
}
