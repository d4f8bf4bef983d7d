//! Ordinary shapes of chain, at sizes that reach dissection, fronts and iteration. Each answer is
//! held to its residual, which is taken here from the edges alone.

use hedgewalk::maze::{Guest, Maze, Route, Rule};
use hedgewalk::{Chain, ChainBuilder, Question};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

type Edges = Vec<(usize, usize, f64)>;

fn dice(seed: u64) -> impl FnMut(usize) -> usize {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    move |limit| (rng.next_u64() % limit as u64) as usize
}

fn both_ways(links: impl Iterator<Item = (usize, usize)>) -> Edges {
    links.flat_map(|(a, b)| [(a, b, 1.0), (b, a, 1.0)]).collect()
}

/// With side 2 it is the hypercube.
fn grid(side: usize, dimensions: u32) -> Edges {
    let along = |step: usize| {
        let inner = (0..side.pow(dimensions)).filter(move |state| state / step % side < side - 1);
        inner.map(move |state| (state, state + step))
    };
    both_ways((0..dimensions).flat_map(|axis| along(side.pow(axis))))
}

/// Queues in series, which are all full in the last state.
fn tandem(room: usize, queues: u32, arrivals: f64) -> Edges {
    let mut edges = Vec::new();
    for state in 0..room.pow(queues) {
        let length = |queue: u32| state / room.pow(queue) % room;
        edges.extend((length(0) < room - 1).then_some((state, state + 1, arrivals)));
        for queue in (0..queues).filter(|&queue| length(queue) > 0) {
            let served = state - room.pow(queue);
            if queue + 1 == queues {
                edges.push((state, served, 4.0));
            } else if length(queue + 1) < room - 1 {
                edges.push((state, served + room.pow(queue + 1), 4.0));
            }
        }
    }
    edges
}

fn birth_death(states: usize, up: f64, down: f64) -> Edges {
    (1..states).flat_map(|state| [(state - 1, state, up), (state, state - 1, down)]).collect()
}

/// Preferential attachment, with three links for each new node.
fn power_law(states: usize) -> Edges {
    let (mut below, mut ends) = (dice(1), vec![0, 1, 2]);
    for node in 3..states {
        for other in [(); 3].map(|()| ends[below(ends.len())]) {
            ends.extend([node, other]);
        }
    }
    both_ways(ends[3..].chunks(2).map(|link| (link[0], link[1])))
}

/// Clusters in a ring, each a ring with four random successors a state. One alone is scattered.
fn clusters(states: usize, count: usize, leak: f64) -> Edges {
    let (mut below, size, mut edges) = (dice(2), states / count, Vec::new());
    for state in 0..states {
        let first = state / size * size;
        edges.extend([(); 4].map(|()| (state, first + below(size), 1.0)));
        edges.push((state, first + (state + 1) % size, 1.0));
        edges.push((state, (state + size) % states, 5.0 * leak));
    }
    edges
}

/// A depth-first maze in thin walls, with this percentage of its inner walls then removed.
fn maze(side: usize, gaps: usize) -> Maze {
    let (mut below, size) = (dice(3), 2 * side + 1);
    let line = |y: usize| (0..size).map(|x| b"+-| "[2 * (y % 2) + x % 2]).collect::<Vec<_>>();
    let mut text: Vec<_> = (0..size).map(line).collect();
    let mut path = vec![(1usize, 1usize)];
    text[1][1] = b'S';
    while let Some(&(y, x)) = path.last() {
        let ways = [(y + 2, x), (y.wrapping_sub(2), x), (y, x + 2), (y, x.wrapping_sub(2))];
        let is_new = |&(y, x): &(usize, usize)| y < size && x < size && text[y][x] == b' ';
        let ways: Vec<_> = ways.into_iter().filter(is_new).collect();
        let Some(&(a, b)) = ways.get(below(ways.len().max(1))) else {
            path.pop();
            continue;
        };
        (text[a][b], text[(y + a) / 2][(x + b) / 2]) = (b'.', b' ');
        path.push((a, b));
    }
    for (y, x) in (1..size - 1).flat_map(|y| (1..size - 1).map(move |x| (y, x))) {
        if (x + y) % 2 == 1 && below(100) < gaps {
            text[y][x] = b' ';
        }
    }
    text[size - 2][size - 2] = b'E';
    String::from_utf8(text.join(&b'\n')).unwrap().parse().unwrap()
}

/// The last state is the target.
fn chain(mut edges: Edges) -> Chain {
    let last = edges.iter().map(|&(from, to, _)| from.max(to)).max().unwrap();
    edges.sort_by_key(|&(from, to, _)| (from, to));
    edges.dedup_by_key(|&mut (from, to, _)| (from, to));
    let mut builder = ChainBuilder::numbered(last + 1).normalize(true);
    for (from, to, weight) in edges.into_iter().filter(|&(from, ..)| from != last) {
        builder.transition(from, to, weight.try_into().unwrap());
    }
    builder.build().unwrap().0
}

/// If |1 − (I − P) t| ≤ ρ in every row, each time t is within a share ρ of the truth.
#[track_caller]
fn assert_solved(chain: &Chain) {
    let (plain, full) = (Question::new(chain), Question::new(chain).all_states());
    let (plain, full) = (plain.solve().unwrap(), full.solve().unwrap());
    let table = full.per_state().unwrap();
    let mut times = vec![0.0; chain.state_count()];
    for (&state, time) in table.states.iter().zip(&table.expected_steps) {
        times[state] = time.to_f64();
    }
    for &state in &table.states {
        let gain: f64 =
            chain.transitions(state).map(|(to, p)| p.to_f64() * (times[state] - times[to])).sum();
        assert!((gain - 1.0).abs() < 1e-5, "state {state} has the residual {}", gain - 1.0);
    }
    let visits: f64 = table.visits.iter().map(|visits| visits.to_f64()).sum();
    for steps in [plain.expected_steps().to_f64(), visits] {
        assert!((steps / times[plain.starts()[0].0] - 1.0).abs() < 1e-8);
    }
}

#[test]
fn grids_and_hypercubes_are_solved() {
    for (side, dimensions) in [(103, 2), (22, 3), (23, 3), (7, 4), (2, 11)] {
        assert_solved(&chain(grid(side, dimensions)));
    }
}

#[test]
fn queues_are_solved() {
    for edges in [tandem(105, 2, 4.0), tandem(22, 3, 4.0), tandem(24, 3, 5.0), tandem(7, 4, 4.0)] {
        assert_solved(&chain(edges));
    }
    assert_solved(&chain(birth_death(20_000, 1.0, 1.0)));
}

#[test]
fn well_connected_graphs_are_solved() {
    for edges in [power_law(4000), clusters(4000, 1, 1.0), clusters(12_000, 24, 1e-2)] {
        assert_solved(&chain(edges));
    }
}

#[test]
fn perfect_looped_and_open_mazes_are_solved() {
    for (side, gaps) in [(100, 0), (150, 10), (100, 30), (70, 60), (60, 100)] {
        for rule in [Rule::Rct2, Rule::OpenRct2] {
            assert_solved(Guest::new(&maze(side, gaps), rule, &Route::new()).unwrap().chain());
        }
    }
}
