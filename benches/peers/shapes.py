"""Ordinary shapes of chain, as weights. The first state is the start and the last the exit."""

from functools import reduce

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_array, diags_array, kronsum

States = NDArray[np.int64]


def links(sources: States, targets: States, states: int) -> csr_array:
    return csr_array((np.ones(sources.size), (sources.ravel(), targets.ravel())), (states, states))


def with_exit(weights: csr_array) -> csr_array:
    is_exit = np.arange(weights.shape[0]) == weights.shape[0] - 1
    chain = csr_array(diags_array(1.0 - is_exit) @ weights + diags_array(1.0 * is_exit))
    chain.eliminate_zeros()
    return chain


def lattice(side: int, dimensions: int) -> csr_array:
    line = diags_array([1.0, 1.0], offsets=[-1, 1], shape=(side, side))
    return csr_array(reduce(kronsum, [line] * dimensions))


def grid(states: int) -> csr_array:
    return lattice(round(states ** (1 / 3)), 3)


def hypercube(states: int) -> csr_array:
    return lattice(2, round(np.log2(states)))


def tandem(states: int, queues: int = 3) -> csr_array:
    """Queues in series. Customers come at the rate 3, and each queue serves at 4 unless blocked."""
    shape = (round(states ** (1 / queues)),) * queues
    lengths = np.indices(shape).reshape(queues, -1)
    own = np.arange(lengths.shape[1])
    chain = csr_array((own.size, own.size))
    # An event takes a customer from the queue before it, if any, to the one after it, if any.
    for event, change in enumerate(np.eye(queues + 1, queues) - np.eye(queues + 1, queues, -1)):
        later = lengths + change.astype(int)[:, None]
        fits = ((later >= 0) & (later < shape[0])).all(axis=0)
        onto = np.ravel_multi_index(tuple(np.where(fits, later, lengths)), shape)
        chain += links(own, np.asarray(onto), own.size) * (4 if event else 3)
    return chain


def power_law(states: int) -> csr_array:
    """Each node links to three earlier ones, each found at a random end of an earlier link."""
    draws = np.random.default_rng(1).random(3 * states)
    ends = [0, 1]
    for link in range(3, 3 * states):
        node = link // 3
        ends += [node, ends[int(draws[link] * max(1, 6 * node - 4))]]
    newer, older = np.array(ends).reshape(-1, 2).T
    return links(np.r_[newer, older], np.r_[older, newer], states)


def clusters(states: int, count: int = 10, leak: float = 1e-2) -> csr_array:
    """In its own cluster a state has four random successors and one along a ring."""
    size, own = states // count, np.arange(states)
    inside = np.random.default_rng(1).integers(size, size=(5, states))
    inside[0] = (own + 1) % size
    chain = links(np.tile(own, 5), own - own % size + inside, states)
    return chain + links(own, np.roll(own, -size), states) * (5 * leak) if count > 1 else chain


def scattered(states: int) -> csr_array:
    return clusters(states, count=1)


def leaking(weights: csr_array, weight: float) -> csr_array:
    """With one more state, the exit, which the last leads to."""
    states = weights.shape[0]
    wider = weights.copy()
    wider.resize((states + 1, states + 1))
    return with_exit(wider + links(np.array([states - 1]), np.array([states]), states + 1) * weight)


def stiff(weights: csr_array, decades: int) -> csr_array:
    """Each link both ways, at rates that are spread evenly over so many powers of ten."""
    both = csr_array(weights + weights.T)
    both.setdiag(0)
    both.eliminate_zeros()
    both.data = 10 ** -np.random.default_rng(1).uniform(0, decades, both.nnz)
    return both


def star(states: int) -> csr_array:
    """The kth leaf holds a walk for about k steps."""
    spokes = links(np.zeros(states - 1, dtype=int), np.arange(1, states), states)
    return leaking(csr_array(spokes + spokes.T + diags_array(np.arange(float(states)))), 1)


def ring(states: int) -> csr_array:
    return leaking(links(np.arange(states), np.roll(np.arange(states), -1), states), 1e-6)


def maze(side: int, gaps: float) -> str:
    """A depth-first maze in blocks, with this share of its other inner walls left out."""
    random = np.random.default_rng(1)
    cells = random.permutation(side * side)
    doors = lattice(side, 2)[cells][:, cells].sorted_indices()
    tree, spare = csgraph.depth_first_tree(doors, 0).tocoo(), doors.tocoo()
    is_gap = (random.random(spare.nnz) < gaps) & (spare.row < spare.col)
    ends = cells[np.c_[[tree.row, tree.col], [spare.row[is_gap], spare.col[is_gap]]]]
    blocks = np.full((2 * side + 1,) * 2, "#")
    blocks[1::2, 1::2] = "."
    blocks[(ends // side).sum(axis=0) + 1, (ends % side).sum(axis=0) + 1] = "."
    blocks[1, 1], blocks[-2, -2] = "S", "E"
    return "".join("".join(line) + "\n" for line in blocks)


FAMILIES = {
    "Power law": power_law,
    "Clusters": clusters,
    "Scattered": scattered,
    "3-D grid": grid,
    "Hypercube": hypercube,
    "Three queues": tandem,
}
MAZES = {"Perfect": 0.0, "Looped": 0.1, "Open": 1.0}
