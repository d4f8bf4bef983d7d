//! Searches on a chain's graph. None recurses, since paths can be millions of states long.

use rayon::prelude::*;

use super::Sparse;

/// The distance of a state that a search did not reach.
pub(crate) const UNREACHED: u32 = u32::MAX;

/// The fewest edges from any of `sources` to each state.
pub(crate) fn distances<T>(
    graph: &Sparse<T>,
    sources: impl IntoIterator<Item = usize>,
) -> Vec<u32> {
    search(graph, sources, |_, _| true)
}

/// The same, by paths that go no further than a state that `stops` them.
pub(crate) fn distances_until<T>(
    graph: &Sparse<T>,
    sources: impl IntoIterator<Item = usize>,
    stops: impl Fn(usize) -> bool,
) -> Vec<u32> {
    search(graph, sources, |from, _| !stops(from))
}

/// The same, by paths through states that pass the test.
pub(crate) fn distances_among<T>(
    graph: &Sparse<T>,
    sources: impl IntoIterator<Item = usize>,
    test: impl Fn(usize) -> bool,
) -> Vec<u32> {
    search(graph, sources, |_, to| test(to))
}

fn search<T>(
    graph: &Sparse<T>,
    sources: impl IntoIterator<Item = usize>,
    is_open: impl Fn(usize, usize) -> bool,
) -> Vec<u32> {
    let mut distance = vec![UNREACHED; graph.row_count()];
    let mut queue = Vec::with_capacity(graph.row_count());
    for source in sources {
        distance[source] = 0;
        queue.push(source as u32);
    }
    let mut done = 0;
    while let Some(&state) = queue.get(done) {
        let further = distance[state as usize] + 1;
        for &next in graph.columns(state as usize) {
            if distance[next as usize] == UNREACHED && is_open(state as usize, next as usize) {
                distance[next as usize] = further;
                queue.push(next);
            }
        }
        done += 1;
    }
    distance
}

/// The strongly connected components of a graph.
#[derive(Debug)]
pub(crate) struct Components {
    /// Each state's component. Edges lead only to the same or a lower number.
    pub(crate) of: Vec<u32>,
    /// Each component's states, ascending.
    pub(crate) members: Sparse<()>,
}

impl Components {
    /// Tarjan's algorithm.
    pub(crate) fn new<'a>(states: usize, successors: impl Fn(usize) -> &'a [u32]) -> Self {
        // A state's mark is 0 before its visit, then its lowest link, then DONE − its component.
        // Finished states so have higher marks than open ones, and never lower a link.
        const DONE: u32 = u32::MAX;
        let mut marks = vec![0; states];
        let mut open: Vec<u32> = Vec::new();
        let mut path: Vec<(u32, u32, &[u32])> = Vec::new(); // state, its own mark, edges left
        let mut count = 0;
        for root in 0..states {
            let mut entering = (marks[root] == 0).then_some(root as u32);
            loop {
                if let Some(state) = entering.take() {
                    open.push(state);
                    marks[state as usize] = open.len() as u32;
                    path.push((state, open.len() as u32, successors(state as usize)));
                }
                let Some((state, own, left)) = path.last_mut() else { break };
                let mut lowest = marks[*state as usize];
                let tried =
                    left.iter().map(|&next| marks[next as usize]).take_while(|&mark| mark != 0);
                *left = &left[tried.inspect(|&mark| lowest = lowest.min(mark)).count()..];
                entering = left.first().copied(); // this edge is tried again on the way back
                marks[*state as usize] = lowest;
                if entering.is_none() {
                    if lowest == *own {
                        open.drain(*own as usize - 1..)
                            .for_each(|s| marks[s as usize] = DONE - count);
                        count += 1;
                    }
                    path.pop();
                }
            }
        }
        let of: Vec<u32> = marks.into_iter().map(|mark| DONE - mark).collect();
        let members = || of.iter().enumerate().map(|(state, &of)| (of as usize, state, ()));
        Self { members: Sparse::from_entries(count as usize, (), members), of }
    }

    /// The other components that each one has an edge to, some of them more than once.
    pub(crate) fn links<'a>(&self, successors: impl Fn(usize) -> &'a [u32] + Sync) -> Sparse<()> {
        let add = |mut links: Vec<[u32; 2]>, (state, &own): (usize, &u32)| {
            let others = successors(state).iter().map(|&to| self.of[to as usize]);
            for link in others.filter(|&other| other != own).map(|other| [own, other]) {
                if links.last() != Some(&link) {
                    links.push(link);
                }
            }
            links
        };
        let states = self.of.par_iter().enumerate().with_min_len(256);
        let parts: Vec<_> = states.fold(Vec::new, add).collect();
        let links = || parts.iter().flatten().map(|&[from, to]| (from as usize, to as usize, ()));
        Sparse::from_entries(self.count(), (), links)
    }

    pub(crate) fn count(&self) -> usize {
        self.members.row_count()
    }

    pub(crate) fn states(&self, component: usize) -> impl Iterator<Item = usize> {
        self.members.columns(component).iter().map(|&state| state as usize)
    }
}

/// The components that no edge leaves: the states of each ascending, and all in the order of their first states.
pub(crate) fn closed_classes<T: Sync>(graph: &Sparse<T>) -> Vec<Vec<usize>> {
    let components = Components::new(graph.row_count(), |state| graph.columns(state));
    let links = components.links(|state| graph.columns(state));
    let closed = (0..components.count()).filter(|&component| links.span(component).is_empty());
    let mut classes: Vec<Vec<_>> = closed.map(|class| components.states(class).collect()).collect();
    classes.sort_unstable_by_key(|states| states[0]);
    classes
}

/// The greatest period p, and a phase below p for each state, such that every edge leads from one
/// phase to the next. If any p would do, as in a tree, it is 1.
pub(crate) fn phases<T>(graph: &Sparse<T>) -> (usize, Vec<u32>) {
    let reversed = graph.reversed();
    let mut level: Vec<Option<i64>> = vec![None; graph.row_count()];
    let mut period = 0;
    for root in 0..graph.row_count() {
        let mut pending = vec![(root, level[root].unwrap_or(0))];
        while let Some((state, proposed)) = pending.pop() {
            if let Some(known) = level[state] {
                let mut other = known.abs_diff(proposed);
                while other != 0 {
                    (period, other) = (other, period % other);
                }
                continue;
            }
            level[state] = Some(proposed);
            pending.extend(graph.row(state).map(|(next, _)| (next, proposed + 1)));
            pending.extend(reversed.row(state).map(|(previous, _)| (previous, proposed - 1)));
        }
    }
    let period = period.max(1) as i64;
    (period as usize, level.iter().flatten().map(|level| level.rem_euclid(period) as u32).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn graph(states: usize, edges: &[(usize, usize)]) -> Sparse<()> {
        Sparse::from_entries(states, (), || edges.iter().map(|&(from, to)| (from, to, ())))
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn components_are_mutual_reachability(
            edges in prop::collection::vec((0..12usize, 0..12usize), 0..24)
        ) {
            let graph = graph(12, &edges);
            let components = Components::new(12, |state| graph.columns(state));
            let reaches = |from, to: usize| distances(&graph, [from])[to] != UNREACHED;
            for (a, b) in (0..12).flat_map(|a| (0..12).map(move |b| (a, b))) {
                let (of_a, of_b) = (components.of[a], components.of[b]);
                prop_assert_eq!(of_a == of_b, reaches(a, b) && reaches(b, a));
                prop_assert!(!reaches(a, b) || of_b <= of_a);
            }
        }
    }

    #[test]
    fn the_period_divides_every_cycle() {
        let ring: Vec<_> = (0..6).map(|state| (state, (state + 1) % 6)).collect();
        assert_eq!(phases(&graph(6, &ring)), (6, vec![0, 1, 2, 3, 4, 5]));
        assert_eq!(phases(&graph(6, &[&ring[..], &[(3, 0)]].concat())).0, 2);
        assert_eq!(phases(&graph(6, &[&ring[..], &[(2, 2)]].concat())).0, 1);
    }
}
