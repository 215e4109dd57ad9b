"""The link prediction pipeline of Graph Data Science, at the best of eight settings that were tried."""

import time

import numpy as np
from scipy.sparse import csr_array

from benchmarks import server
from benchmarks.harness import CORES, Timed
from lpgraph.core.quantities import undirected_links

NAME = "lpgraph_pipeline"
PIPELINE = "gds.beta.pipeline.linkPrediction"
CLEAN_UP = ("gds.model.drop", "gds.pipeline.drop", "gds.graph.drop")
SET_UP = (
    """UNWIND range(0, size($sources) - 1) AS i
    WITH gds.graph.project($name, $sources[i], $targets[i], {relationshipType: 'LINK'},
        {undirectedRelationshipTypes: ['*']}) AS projected
    RETURN projected.nodeCount""",
    f"CALL {PIPELINE}.create($name)",
    f"""CALL {PIPELINE}.addNodeProperty($name, 'fastRP', {{mutateProperty: 'embedding',
        embeddingDimension: 512, iterationWeights: [1.0], normalizationStrength: -0.5,
        randomSeed: $seed}})""",
    f"CALL {PIPELINE}.addFeature($name, 'cosine', {{nodeProperties: ['embedding']}})",
    f"CALL {PIPELINE}.addLogisticRegression($name)",
)
TRAIN = f"""CALL {PIPELINE}.train($name, {{pipeline: $name, modelName: $name, targetRelationshipType: 'LINK',
    metrics: ['AUCPR'], randomSeed: $seed, concurrency: $cores}}) YIELD trainMillis RETURN trainMillis"""
PREDICT = f"""CALL {PIPELINE}.predict.stream($name, {{modelName: $name, topK: 10, sampleRate: 0.9,
    initialSampler: 'randomWalk', concurrency: $cores}}) YIELD node1, node2, probability
    RETURN collect(node1), collect(node2), collect(probability)"""


def predict(topology, seed=0):
    """The seconds of training and prediction, and the scores as a matrix. A pair counts for both its ends."""
    sources, targets = undirected_links(topology)
    _clean_up()
    try:
        for query in SET_UP:
            server.run(query, name=NAME, seed=seed, sources=sources.tolist(), targets=targets.tolist())
        started = time.perf_counter()
        server.run(TRAIN, name=NAME, seed=seed, cores=CORES, timeout=3600)
        [(starts, ends, scores)] = server.run(PREDICT, name=NAME, cores=CORES, timeout=3600)
        seconds = time.perf_counter() - started
    finally:
        _clean_up()
    listed = csr_array((scores, (np.int32(starts), np.int32(ends))), shape=topology.arcs.shape)
    return Timed(seconds, listed.maximum(listed.T).tocsr())


def _clean_up():
    for procedure in CLEAN_UP:
        server.run(f"CALL {procedure}($name, false)", name=NAME)
