"""Each method's formula in scipy, at its default parameters.

`getattr(Plain(...), method)()` prepares a method, and gives a function from a block of sources to their rows.
A sparse row holds the method's reach. In a dense one, 0 is out of reach.
"""

from functools import cached_property, partialmethod

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph, linalg

BETA, ALPHA = 0.001, 0.5


def diagonal(values):
    return sparse.diags_array(np.asarray(values, float), format="csr")


def inverse(values):
    return np.divide(1.0, values, out=np.zeros(len(values)), where=values != 0)


class Plain:
    """With `dense`, global methods invert a matrix. Without it they solve for each source."""

    def __init__(self, weights, community, dense):
        self.W, self.community, self.dense = weights, community, dense
        self.A = weights.sign()
        self.n, self.m = weights.shape[0], weights.nnz / 2
        self.k = np.diff(weights.indptr).astype(float)

    @cached_property
    def triangles(self):
        upper = sparse.triu(self.A, format="csr")
        return (self.A @ upper).multiply(self.A).sum(axis=1)

    @cached_property
    def walk(self):
        return diagonal(inverse(self.k)) @ self.A

    def _unit(self, block):
        return sparse.eye_array(self.n, format="csr")[block].toarray()

    def _finished(self, finish, rows=None):
        """`finish(sums, x, y)` on each entry of `rows`, by default the counts of common neighbours."""

        def scores(block):
            sums = rows(block) if rows else self.A[block] @ self.A
            sums.data = finish(sums.data, np.repeat(block, np.diff(sums.indptr)), sums.indices)
            return sums

        return scores

    def _by_degrees(self, finish):
        return self._finished(lambda c, x, y: finish(c, self.k[x], self.k[y]))

    def _sum(self, term):
        with np.errstate(all="ignore"):
            onward = diagonal(np.nan_to_num(term(self.k), posinf=0, neginf=0)) @ self.A
        return lambda block: self.A[block] @ onward

    def _inner(self, term):
        """The sum of `term(gz, kz, hz)`, source by source. A tiny addend keeps zeros in the reach."""

        def row(x):
            middles = self.A.indices[self.A.indptr[x] : self.A.indptr[x + 1]]
            onward, k = self.A[middles], self.k[middles]
            inner, k_of_z = onward[:, middles], np.repeat(k, np.diff(onward.indptr))

            def count(weights):
                """The weights of the inner links on each path, kept away from 0 so that none is dropped."""
                sums = (inner._with_data(weights) @ onward).multiply(onward) + self.n * onward
                return sums.sorted_indices().data - self.n

            def signs():
                return count(np.sign(k[inner.indices] - np.repeat(k, np.diff(inner.indptr))))

            ends, y = np.unique(onward.indices, return_inverse=True)
            return np.bincount(y, term(count(inner.data), k_of_z, signs)) + 1e-300, ends

        def scores(block):
            values, ends = zip(*map(row, block), strict=True)
            starts = np.cumsum([0, *map(len, ends)])
            return sparse.csr_array(
                (np.concatenate(values), np.concatenate(ends), starts), (len(block), self.n)
            )

        return scores

    common_neighbors = directed_common_neighbors = partialmethod(_by_degrees, lambda c, kx, ky: c)
    preferential_attachment = partialmethod(_by_degrees, lambda c, kx, ky: kx * ky)
    jaccard = partialmethod(_by_degrees, lambda c, kx, ky: c / (kx + ky - c))
    salton = partialmethod(_by_degrees, lambda c, kx, ky: c / np.sqrt(kx * ky))
    sorensen = partialmethod(_by_degrees, lambda c, kx, ky: 2 * c / (kx + ky))
    hub_promoted = partialmethod(_by_degrees, lambda c, kx, ky: c / np.minimum(kx, ky))
    hub_depressed = partialmethod(_by_degrees, lambda c, kx, ky: c / np.maximum(kx, ky))
    local_lhn = partialmethod(_by_degrees, lambda c, kx, ky: c / (kx * ky))
    total_neighbors = partialmethod(_by_degrees, lambda c, kx, ky: kx + ky - c)
    adamic_adar = partialmethod(_sum, lambda k: 1 / np.log(k))
    directed_adamic_adar = partialmethod(_sum, lambda k: 1 / (np.log(k) + 1e-6))
    resource_allocation = directed_resource_allocation = partialmethod(_sum, lambda k: 1 / k)
    ra_cni = partialmethod(_inner, lambda g, k, h: (1 + h()) / k)
    individual_attraction = partialmethod(_inner, lambda g, k, h: (g + 2) / k)
    car_cn = partialmethod(_inner, lambda g, k, h: 1 + g / 2)
    car_aa = partialmethod(_inner, lambda g, k, h: g / np.log2(np.maximum(k, 2)))
    car_ra = partialmethod(_inner, lambda g, k, h: g / k)
    ch2_l2 = partialmethod(_inner, lambda g, k, h: (1 + g) * inverse(k - g - 1))
    ch3_l2 = partialmethod(_inner, lambda g, k, h: inverse(k - g - 1))

    def simple_individual_attraction(self):
        shares, counts, car = self.resource_allocation(), self.common_neighbors(), self.car_cn()

        def scores(block):
            c = counts(block)
            return shares(block).multiply(car(block) - c + 2 * c.sign()).multiply(c._with_data(1 / c.data))

        return scores

    def functional_similarity_weight(self):
        floored = np.maximum(self.k, self.k.mean())
        return self._finished(lambda c, x, y: 4 * c * c / ((floored[x] + c) * (floored[y] + c)))

    def adaptive_degree_penalization(self):
        power = 2.5 * (2 * self.triangles * inverse(self.k * (self.k - 1))).mean()
        return self._sum(lambda k: k**-power)

    def _bayes(self, discount):
        odds, t = self.n * (self.n - 1) / (2 * self.m) - 1, self.triangles
        return self._sum(lambda k: np.log(odds * (t + 0.5) / (k * (k - 1) / 2 - t + 0.5)) / discount(k))

    lnb_cn = partialmethod(_bayes, np.sign)
    lnb_aa = partialmethod(_bayes, np.log)
    lnb_ra = partialmethod(_bayes, np.abs)

    def mutual_information(self):
        degrees, kind = np.unique(np.maximum(self.k, 1), return_inverse=True)
        steps = np.log1p(-degrees[:, None] / (self.m - np.arange(degrees[-1])))
        surprise = -np.log2(-np.expm1(steps.cumsum(axis=1)[:, degrees.astype(int) - 1]))
        counts = self.A @ sparse.csr_array((np.ones(self.n), (np.arange(self.n), kind)))
        total = counts.multiply(counts @ surprise).sum(axis=1) - counts @ surprise.diagonal()
        t = self.triangles
        rows = self._sum(
            lambda k: np.where(t, total / (k * (k - 1)) + np.log2(2 * t / (k * (k - 1))), 1e-300)
        )
        return self._finished(lambda w, x, y: w - surprise[kind[x], kind[y]], rows)

    def local_interacting_score(self):
        def overlap(weights):
            floored = np.maximum(weights.sum(axis=1), weights.sum() / self.n)
            return self._finished(
                lambda w, x, y: w / (floored[x] + floored[y]),
                lambda block: weights[block] @ self.A + self.A[block] @ weights,
            )

        return overlap(overlap(self.A)(np.arange(self.n)).multiply(self.A).tocsr())

    def _weighted(self, discount):
        share = diagonal(inverse(discount(self.W.sum(axis=1))))
        links, weights = share @ self.A, share @ self.W
        return lambda block: self.W[block] @ links + self.A[block] @ weights

    weighted_common_neighbors = partialmethod(_weighted, np.sign)
    weighted_adamic_adar = partialmethod(_weighted, np.log1p)
    weighted_resource_allocation = partialmethod(_weighted, np.abs)

    def _within(self, weights):
        x, y = self.A.nonzero()
        same = self.community[x] == self.community[y]
        inside = sparse.csr_array((np.ones(same.sum()), (x[same], y[same])), self.A.shape)
        onward = diagonal(weights) @ inside
        return lambda block: inside[block] @ onward

    def same_community(self):
        return self._finished(lambda c, x, y: 1.0 * (self.community[x] == self.community[y]))

    def cn_soundarajan_hopcroft(self):
        within = self._within(np.ones(self.n))
        return lambda block: self.A[block] @ self.A + within(block)

    def ra_soundarajan_hopcroft(self):
        return self._within(inverse(self.k))

    def within_inter_cluster(self):
        within = self._within(np.ones(self.n))

        def scores(block):
            common = self.A[block] @ self.A
            return self._finished(
                lambda w, x, y: w / (common[np.searchsorted(block, x), y] - w + 0.001), within
            )(block)

        return scores

    def popularity(self):
        return lambda block: np.tile(self.k, (len(block), 1))

    def reciprocity(self):
        return self.A.T.tocsr().__getitem__

    def similar_node_voting(self, most=1000):
        followers = self.A.T.tocsr()
        sampled = followers.copy()
        for hub in np.flatnonzero(np.diff(followers.indptr) > most):
            row = sampled.data[sampled.indptr[hub] : sampled.indptr[hub + 1]]
            row[:] = 0
            row[((np.arange(most) + 0.6180339887) * len(row) / most).astype(int)] = 1
        sampled.eliminate_zeros()
        scale = diagonal(np.sqrt(inverse(self.k)))
        scaled_follows, scaled_followers = scale @ self.A, followers @ scale

        def scores(block):
            own = self.A[block]
            # A user is no voter of their own.
            others = (own @ self.A).sign() + (own @ sampled).sign()
            sets = own + others - others.multiply(sparse.eye_array(self.n, format="csr")[block])
            return ((scaled_follows[block] @ scaled_followers).multiply(sets) / 3).tocsr() @ self.W

        return scores

    def _steps(self, step, second, third):
        def scores(block):
            two = self.A[block] @ step
            return second * two + third * (two @ step) if second else third * (two @ step)

        return scores

    def local_path(self):
        return self._steps(self.A, 1, BETA)

    def friendlink(self):
        return self._steps(self.A, 1 / (self.n - 2), 1 / (2 * (self.n - 2) * (self.n - 3)))

    def local_random_walk(self):
        return self._steps(self.walk, 0, 1 / self.m)

    def superposed_random_walk(self):
        return self._steps(self.walk, 1 / self.m, 1 / self.m)

    def l3(self):
        return self._steps(diagonal(np.sqrt(inverse(self.k))) @ self.A, 0, 1)

    def ora_cni(self):
        near, far = self.ra_cni(), self._steps(self.walk, 0, BETA)
        return lambda block: near(block) + far(block)

    def propflow(self):
        def scores(block):
            seen = flow = sparse.eye_array(self.n, format="csr")[block]
            total = 0 * flow
            for _ in range(3):
                received = flow @ self.walk
                total, flow = total + received, received - received.multiply(seen)
                seen = seen + flow.sign()
            return total

        return scores

    directed_friendlink, directed_propflow = friendlink, propflow

    def negated_shortest_path(self):
        return lambda block: (
            -np.nan_to_num(csgraph.shortest_path(self.A, "D", unweighted=True, indices=block), posinf=0)
        )

    def common_neighbor_centrality(self):
        closeness = self.negated_shortest_path()

        def scores(block):
            far = closeness(block)
            return 0.8 * (self.A[block] @ self.A) - 0.2 * self.n * inverse(far.ravel()).reshape(far.shape)

        return scores

    def _solved(self, own, damping, factors=lambda block: 1, tolerance=1e-12):
        """Rows of the inverse of diag(own) - damping A, times `factors`."""
        own = np.maximum(own, 1)  # a filter can leave nodes without links
        matrix, scale = diagonal(own) - damping * self.A, diagonal(1 / own)
        if self.dense:
            inverted = np.linalg.inv(matrix.toarray())
            return lambda block: inverted[block] * factors(block)
        return lambda block: (
            factors(block)
            * np.array([linalg.cg(matrix, unit, rtol=tolerance, M=scale)[0] for unit in self._unit(block)])
        )

    def _leading(self):
        (value,), vector = linalg.eigsh(self.A, 1, which="LA")
        return value, np.abs(vector[:, 0])

    def katz(self):
        """A list can reach three steps away, where scores are about 1e-9."""
        return self._solved(np.ones(self.n), BETA, tolerance=1e-16)

    def global_lhn(self):
        """Far nodes of low degree make its lists, so it needs the tiny entries too."""
        top, k = self._leading()[0], np.maximum(self.k, 1)
        return self._solved(
            np.ones(self.n), 0.1 / top, lambda block: 2 * self.m * top / np.outer(k[block], k), 1e-20
        )

    def random_walk_restart(self):
        return self._solved(self.k, ALPHA, lambda block: (1 - ALPHA) * np.add.outer(self.k[block], self.k))

    def flow_propagation(self):
        return self._solved(self.k, ALPHA, lambda block: np.sqrt(np.outer(self.k[block], self.k)))

    def random_forest_kernel(self):
        return self._solved(self.k + 1, 1)

    def random_walk(self):
        step = diagonal(1 / (self.k + 1)) @ (self.A + sparse.eye_array(self.n))

        def scores(block):
            now, moving = self._unit(block), np.arange(len(block))
            while len(moving):
                after = now[moving] @ step
                changes, now[moving] = ((after - now[moving]) ** 2).sum(axis=1), after
                moving = moving[changes >= 0.001]
            return now

        return scores

    def low_rank(self):
        values, vectors = linalg.eigsh(self.A, 32)
        vectors[np.abs(vectors) < 1e-12] = 0  # rounding noise, outside the large components
        return lambda block: (vectors[block] * values) @ vectors.T

    def unseen_bigrams(self):
        def scores(block):
            common = (self.A[block] @ self.A).tocoo()
            others = np.flatnonzero(block[common.row] != common.col)
            order = others[np.lexsort((common.col[others], -common.data[others], common.row[others]))]
            rows, columns = common.row[order], common.col[order]
            best = np.arange(len(rows)) - np.searchsorted(rows, rows) < 10
            return sparse.csr_array((np.ones(best.sum()), (rows[best], columns[best])), common.shape) @ self.A

        return scores

    def filtering(self):
        x, y = sparse.triu(self.A, format="csr").nonzero()
        kept = np.argsort(self.A[x].multiply(self.A[y]).sum(axis=1), kind="stable")[len(x) // 10 :]
        rest = sparse.csr_array((np.ones(len(kept)), (x[kept], y[kept])), self.A.shape)
        rest = rest + rest.T
        return lambda block: rest[block] @ rest


class SmallPlain(Plain):
    """Adds the methods whose plain form needs a connected network that fits in a dense matrix."""

    def max_entropy_random_walk(self):
        top, psi = self._leading()
        return self._solved(
            np.ones(self.n),
            ALPHA / top,
            lambda b: (np.outer(psi[b], 1 / psi) + np.outer(1 / psi[b], psi)) / 2,
        )

    def _pseudoinverse(self):
        inverted = np.linalg.inv((diagonal(self.k) - self.A).toarray() + 1 / self.n) - 1 / self.n
        return inverted, inverted.diagonal()

    def laplacian_pseudoinverse(self):
        inverted, own = self._pseudoinverse()
        return lambda block: inverted[block] / np.sqrt(np.outer(own[block], own))

    def average_commute_time(self):
        inverted, own = self._pseudoinverse()
        return lambda block: 1 / np.maximum(np.add.outer(own[block], own) - 2 * inverted[block], 1e-300)

    def simrank(self):
        similar = np.eye(self.n)
        for _ in range(5):
            similar = 0.8 * (self.walk @ (self.walk @ similar).T)
            np.fill_diagonal(similar, 1)
        return similar.__getitem__

    def blondel(self):
        power = np.linalg.matrix_power(self.A.toarray(), 10)
        return (power / np.linalg.norm(power)).__getitem__

    def linear_optimization(self):
        square = 0.01 * (self.A @ self.A).toarray()
        solved = np.linalg.solve(square + np.eye(self.n), square)
        return lambda block: self.A[block] @ solved

    def ease(self):
        inverted = np.linalg.inv((self.A @ self.A).toarray() + 100 * np.eye(self.n))
        weights = np.eye(self.n) - inverted / inverted.diagonal()
        return lambda block: self.A[block] @ weights
