"""Each formula on a dense matrix, as plainly as it can be written. `a` is the adjacency matrix."""

import math
from itertools import product

import numpy as np
from numpy.linalg import inv, matrix_power
from scipy.sparse.csgraph import shortest_path


def over(numerator, denominator):
    numerator, denominator = np.broadcast_arrays(numerator, denominator)
    return np.divide(numerator, denominator, out=np.zeros(numerator.shape), where=denominator != 0)


def hops(a):
    return shortest_path(a, unweighted=True)


def transition(a):
    return over(a, a.sum(axis=1, keepdims=True))


def components(a):
    return [np.array(nodes) for nodes in {tuple(np.flatnonzero(np.isfinite(row))) for row in hops(a)}]


def inner_nodes(a, x, y):
    """Those of each path x - p - q - y."""
    ends = product(np.flatnonzero(a[x]), np.flatnonzero(a[y]))
    return [(p, q) for p, q in ends if a[p, q] and len({x, p, q, y}) == 4]


def by_pair(a, score):
    return np.array([[score(x, y) for y in range(len(a))] for x in range(len(a))], dtype=float)


def local_path(a, beta=0.001, max_length=3):
    return sum(beta ** (i - 2) * matrix_power(a, i) for i in range(2, max_length + 1))


def local_random_walk(a, steps=3):
    one_way = a.sum(axis=1, keepdims=True) * matrix_power(transition(a), steps)
    return (one_way + one_way.T) / a.sum()


def superposed_random_walk(a, steps=3):
    return sum(local_random_walk(a, t) for t in range(1, steps + 1))


def ora_cni(a, beta=0.001):
    k = a.sum(axis=1)

    def score(x, y):
        common = np.flatnonzero(a[x] * a[y])
        among = sum(abs(1 / k[i] - 1 / k[j]) for i, j in product(common, common) if i < j and a[i, j])
        return sum(1 / k[common]) + among + beta * sum(1 / (k[p] * k[q]) for p, q in inner_nodes(a, x, y))

    return by_pair(a, score)


def friendlink(a, max_length=3):
    n = len(a)
    return sum(
        matrix_power(a, i) / ((i - 1) * math.prod(n - j for j in range(2, i + 1)))
        for i in range(2, min(max_length, n - 1) + 1)
    )


def propflow(a, max_length=3):
    scores, m = np.zeros(a.shape), transition(a)
    for x, levels in enumerate(hops(a)):
        flow = (levels == 0).astype(float)
        for level in range(max_length):
            scores[x] += flow @ m
            flow = flow @ m * (levels == level + 1)
    return scores


directed_friendlink, directed_propflow = friendlink, propflow


def l3(a):
    k = a.sum(axis=1)
    return by_pair(a, lambda x, y: sum((k[p] * k[q]) ** -0.5 for p, q in inner_nodes(a, x, y)))


def ch2_l3(a, reward=1):
    def score(x, y):
        paths = inner_nodes(a, x, y)
        inside = a[:, list({node for path in paths for node in path})].sum(axis=1)
        outside = a.sum(axis=1) - inside - a[x] - a[y]
        return sum(
            math.prod((1 + reward * inside[v]) / (1 + outside[v]) for v in path) ** 0.5 for path in paths
        )

    return by_pair(a, score)


def ch3_l3(a):
    return ch2_l3(a, reward=0)


def negated_shortest_path(a, max_depth=1000):
    return np.where(hops(a) <= max_depth, -hops(a), -len(a))


def common_neighbor_centrality(a, alpha=0.8):
    return alpha * a @ a + (1 - alpha) * over(len(a), hops(a))


def katz(a, beta=0.001):
    return inv(np.eye(len(a)) - beta * a)


def global_lhn(a, phi=0.1):
    largest, k = np.linalg.eigvalsh(a)[-1], a.sum(axis=1)
    return over(a.sum() * largest * katz(a, phi / largest), np.outer(k, k))


def _restarts(m, alpha):
    one_way = (1 - alpha) * inv(np.eye(len(m)) - alpha * m)
    return one_way + one_way.T


def random_walk_restart(a, alpha=0.5):
    return _restarts(transition(a), alpha)


def flow_propagation(a, alpha=0.5):
    return _restarts(over(a, np.sqrt(np.outer(a.sum(axis=1), a.sum(axis=1)))), alpha)


def max_entropy_random_walk(a, alpha=0.5):
    psi = np.zeros(len(a))
    for nodes in components(a):
        psi[nodes] = np.abs(np.linalg.eigh(a[np.ix_(nodes, nodes)])[1][:, -1])
    return _restarts(transition(a * psi), alpha)


def random_forest_kernel(a):
    return inv(np.diag(1 + a.sum(axis=1)) - a)


def random_walk(a, tol=0.001, max_steps=150, lazy=True):
    m, scores = transition(a + lazy * np.eye(len(a))), np.eye(len(a))
    for p in scores:
        for _ in range(max_steps):
            change = p @ m - p
            p[:] = p @ m
            if change @ change < tol:
                break
    return scores


def simrank(a, decay=0.8, iterations=5, directed=False):
    m, s = transition(a.T), np.eye(len(a))
    for _ in range(iterations):
        s = decay * m @ s @ m.T
        np.fill_diagonal(s, 1)
    return s


def _by_component(a, score):
    scores = np.zeros(a.shape)
    for nodes in components(a):
        block = a[np.ix_(nodes, nodes)]
        pseudo = np.linalg.pinv(np.diag(block.sum(axis=1)) - block, 1e-10)
        scores[np.ix_(nodes, nodes)] = score(pseudo.diagonal()[:, None], pseudo.diagonal(), pseudo)
    return scores


def laplacian_pseudoinverse(a):
    return _by_component(a, lambda xx, yy, xy: over(xy, np.sqrt(xx * yy)))


def average_commute_time(a):
    return _by_component(a, lambda xx, yy, xy: over(1, xx + yy - 2 * xy))


def blondel(a, iterations=5):
    s = np.eye(len(a))
    for _ in range(iterations or 2000):
        s = 2 * a @ s @ a
        s /= np.linalg.norm(s)
    return np.where(s < 1e-40, 0, s)


def linear_optimization(a, alpha=0.01):
    return alpha * a @ inv(alpha * a.T @ a + np.eye(len(a))) @ a.T @ a


def ease(a, l2=100):
    p = inv(a.T @ a + l2 * np.eye(len(a)))
    b = -p / p.diagonal()
    np.fill_diagonal(b, 0)
    return a @ b


def structural_perturbation(a, runs=10, seed=0):
    starts, ends = np.nonzero(np.triu(a))
    scores = np.zeros(a.shape)
    for run in range(runs):
        gone = np.random.default_rng([seed, run]).permutation(len(starts))[: math.ceil(len(starts) / 10)]
        removed = np.zeros(a.shape)
        removed[starts[gone], ends[gone]] = removed[ends[gone], starts[gone]] = 1
        values, vectors = np.linalg.eigh(a - removed)
        for value in np.unique(values.round(7)):
            space = vectors[:, values.round(7) == value]
            for u in (space @ np.linalg.eigh(space.T @ removed @ space)[1]).T:
                scores += u @ a @ u * np.outer(u, u) / runs
    return scores


def wtf_salsa(a, circle=500, restart=0.2):
    scores, eye = np.zeros(a.shape), np.eye(len(a))
    for u in np.flatnonzero(a.sum(axis=1)):
        m = transition(a)
        m[a.sum(axis=1) == 0, u] = 1
        trust = inv(eye - 0.85 * m)[u].round(11)
        ranked = [v for v in np.argsort(-trust, kind="stable") if v != u and trust[v] > 0]
        arcs = a * np.isin(np.arange(len(a)), [u, *ranked[:circle]])[:, None]
        held = restart * eye[u] @ inv(eye - (1 - restart) * transition(arcs) @ transition(arcs.T))
        scores[u] = held @ transition(arcs)
    return scores
