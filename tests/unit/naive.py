"""The local and directed methods straight from their definitions, on sets, to check the kernels against."""

from itertools import combinations
from math import comb, floor, log, log1p, log2, sqrt


def ratio(a, b):
    return a / b if b else 0.0


def local_scores(graph, x, y):
    """Every local method's score of one pair of a networkx graph, which has weights and communities."""
    near = {v: set(graph[v]) for v in graph}
    k = {v: len(near[v]) for v in graph}
    n, m = len(graph), graph.number_of_edges()
    common = near[x] & near[y]
    c, kbar = len(common), 2 * m / n
    inner = [(i, j) for i, j in combinations(common, 2) if j in near[i]]
    g = {z: len(near[z] & common) for z in common}
    t = {v: sum(j in near[i] for i, j in combinations(near[v], 2)) for v in graph}
    ra = sum(1 / k[z] for z in common)
    odds = comb(n, 2) / m - 1
    bayes = {z: log(odds * (t[z] + 0.5) / (comb(k[z], 2) - t[z] + 0.5)) if odds else 0 for z in common}
    community = dict(graph.nodes(data="community"))
    within = [z for z in common if community[z] is not None and community[x] == community[z] == community[y]]
    both = {z: graph[x][z]["weight"] + graph[z][y]["weight"] for z in common}
    strength = dict(graph.degree(weight="weight"))
    outside = {z: len(near[z] - common - {x, y}) for z in common}
    mean_clustering = sum(ratio(t[v], comb(k[v], 2)) for v in graph) / n

    def surprise(a, b):
        return -log2(1 - comb(m - a, b) / comb(m, b) if a and b else 1 / (2 * m))

    def told(z):
        pairs = list(combinations(near[z], 2))
        return (
            sum(surprise(k[u], k[v]) for u, v in pairs) / len(pairs) + log2(t[z] / len(pairs)) if t[z] else 0
        )

    def overlap(weights, a, b):
        sums = {v: sum(weights[frozenset((v, u))] for u in near[v]) for v in graph}
        mean = sum(sums.values()) / n
        shared = sum(weights[frozenset((a, z))] + weights[frozenset((z, b))] for z in near[a] & near[b])
        return ratio(shared, max(sums[a], mean) + max(sums[b], mean))

    ones = {frozenset(edge): 1 for edge in graph.edges}
    return {
        "common_neighbors": c,
        "adamic_adar": sum(1 / log(k[z]) for z in common),
        "resource_allocation": ra,
        "ra_cni": ra + sum(abs(1 / k[i] - 1 / k[j]) for i, j in inner),
        "preferential_attachment": k[x] * k[y],
        "jaccard": ratio(c, len(near[x] | near[y])),
        "salton": ratio(c, sqrt(k[x] * k[y])),
        "sorensen": ratio(2 * c, k[x] + k[y]),
        "hub_promoted": ratio(c, min(k[x], k[y])),
        "hub_depressed": ratio(c, max(k[x], k[y])),
        "local_lhn": ratio(c, k[x] * k[y]),
        "individual_attraction": sum((g[z] + 2) / k[z] for z in common),
        "simple_individual_attraction": ratio(ra * (len(inner) + 2), c),
        "mutual_information": sum(map(told, common)) - surprise(k[x], k[y]),
        "lnb_cn": sum(bayes.values()),
        "lnb_aa": sum(bayes[z] / log(k[z]) for z in common),
        "lnb_ra": sum(bayes[z] / k[z] for z in common),
        "car_cn": c + len(inner),
        "car_aa": sum(g[z] / log2(k[z]) for z in common),
        "car_ra": sum(g[z] / k[z] for z in common),
        "functional_similarity_weight": 4 * c * c / (max(k[x], kbar) + c) / (max(k[y], kbar) + c),
        "local_interacting_score(iterations=1)": overlap(ones, x, y),
        "total_neighbors": len(near[x] | near[y]),
        "adaptive_degree_penalization": sum(k[z] ** (-2.5 * mean_clustering) for z in common),
        "ch2_l2": sum((1 + g[z]) / (1 + outside[z]) for z in common),
        "ch3_l2": sum(1 / (1 + outside[z]) for z in common),
        "weighted_common_neighbors": sum(both.values()),
        "weighted_adamic_adar": sum(both[z] / log1p(strength[z]) for z in common),
        "weighted_resource_allocation": sum(both[z] / strength[z] for z in common),
        "same_community": int(community[x] is not None and community[x] == community[y]),
        "cn_soundarajan_hopcroft": c + len(within),
        "ra_soundarajan_hopcroft": sum(1 / k[z] for z in within),
        "within_inter_cluster": len(within) / (c - len(within) + 0.001),
        "formula('sum(min(wxz, wzy) / max(kx, ky))')": sum(
            min(graph[x][z]["weight"], graph[z][y]["weight"]) / max(k[x], k[y]) for z in common
        ),
        "formula('sum(kx * ky - wxz * wzy / kz) - tx')": sum(
            k[x] * k[y] - graph[x][z]["weight"] * graph[z][y]["weight"] / k[z] for z in common
        )
        - t[x],
    }


def voting_scores(graph, u, vote, mix, max_followers, seed):
    """The positive scores from u in a weighted networkx DiGraph."""
    n, out = len(graph), {v: set(graph[v]) for v in graph}

    def sample(v):
        followers = sorted(graph.predecessors(v))
        if len(followers) <= max_followers:
            return followers
        start = 0.6180339887 * (seed + 1) % 1
        return [followers[floor((i + start) * len(followers) / max_followers)] for i in range(max_followers)]

    def value(v):
        shared, du, dv = len(out[u] & out[v]), len(out[u]), len(out[v])
        pearson = max(0, ratio(n * shared - du * dv, sqrt(du * (n - du) * dv * (n - dv))))
        votes = {"uniform": 1, "inverse_degree": 1 / dv, "cosine": shared / sqrt(du * dv), "pearson": pearson}
        return votes[vote]

    sets = [out[u], {w for v in out[u] for w in out[v]} - {u}, {w for v in out[u] for w in sample(v)} - {u}]
    scores = {}
    for weight, voters in zip(mix, sets, strict=True):
        for v in voters:
            for y in out[v] - out[u] - {u}:
                scores[y] = scores.get(y, 0) + weight * value(v) * graph[v][y]["weight"]
    return {y: score for y, score in scores.items() if score > 0}
