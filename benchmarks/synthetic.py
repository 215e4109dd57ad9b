"""A seeded, synthetic follower network of the size that Yu and Wang had from Tencent Weibo."""

import numpy as np
from scipy.sparse import csr_array

USERS, FOLLOWS = 2_320_895, 50_655_143
# Out-degrees are log-normal, and a user's chance of being followed falls as a power of their rank.
SPREAD, MOST_FOLLOWED, RANK_POWER = 1.1, 5_000, 0.8
# Beside each follow by popularity, so many close a triangle, and so many follow back.
CLOSING, RETURNED = 0.35, 0.05


def follows(share=1.0, seed=0):
    """The boolean matrix of who follows whom, with this share of Weibo's users and of its follows."""
    users, wanted = round(USERS * share), round(FOLLOWS * share)
    random = np.random.default_rng(seed)
    activity = random.lognormal(0, SPREAD, users)
    drawn = 1.03 * wanted / (1 + CLOSING + RETURNED)  # a few more, since some are loops or repeats
    degrees = np.clip(np.rint(activity * drawn / activity.sum()), 1, MOST_FOLLOWED).astype(np.int64)
    popularity = random.permutation(np.arange(1.0, users + 1) ** -RANK_POWER)
    sources = np.repeat(np.arange(users, dtype=np.int32), degrees)
    audience = random.multinomial(len(sources), popularity / popularity.sum())
    targets = random.permutation(np.repeat(np.arange(users, dtype=np.int32), audience))

    closing = np.flatnonzero(random.random(len(sources)) < CLOSING)
    middles = targets[closing]
    onward = (np.cumsum(degrees) - degrees)[middles] + random.integers(degrees[middles])
    returned = np.flatnonzero(random.random(len(sources)) < RETURNED)
    # A celebrity follows back no more than anyone follows.
    returned = returned[random.random(len(returned)) * audience[targets[returned]] * RETURNED < 100]
    sources, targets = (
        np.concatenate([sources, sources[closing], targets[returned]]),
        np.concatenate([targets, targets[onward], sources[returned]]),
    )
    arcs = csr_array((sources != targets, (sources, targets)), shape=(users, users))
    arcs.eliminate_zeros()
    arcs.data[random.choice(arcs.nnz, arcs.nnz - wanted, replace=False)] = False
    arcs.eliminate_zeros()
    return arcs
