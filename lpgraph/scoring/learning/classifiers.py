"""scikit-learn's models, set up as the survey lists them."""

import warnings
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from threadpoolctl import threadpool_limits
lazy import scipy

from lpgraph.core.arrays import Array, Floats
from lpgraph.core.blas import one_blas_thread
from lpgraph.core.errors import import_extra
from lpgraph.scoring.blocks import thread_count
from lpgraph.scoring.learning.examples import Examples
from lpgraph.scoring.learning.learned import Model

Member = Literal["random_forest", "decision_tree", "svm", "knn", "mlp", "rbf_network", "naive_bayes"]
Kernel = Literal["rbf", "linear"]

MOST_KERNEL_PAIRS = 20_000
MOST_VALIDATION_PAIRS = 5_000
# A chance of 0 or 1 has these log-odds instead of infinite ones.
SUREST = 1e-6


class Classifier(Model):
    """The score is the chance of a link, or the margin of a model that gives no chance."""

    def __init__(self, estimator: Any, examples: Examples) -> None:
        self.scaler = _sklearn("preprocessing").StandardScaler().fit(examples.columns.T.astype(float))
        with threadpool_limits(1, "openmp"), warnings.catch_warnings():
            warnings.simplefilter("ignore", _sklearn("exceptions").ConvergenceWarning)
            self.estimator = estimator.fit(self._inputs(examples.columns), examples.linked)
        if "n_jobs" in estimator.get_params():
            estimator.set_params(n_jobs=None)  # blocks are spread over the threads, and sums keep their order

    @one_blas_thread()
    def scores(self, columns: Array) -> Floats:
        inputs = self._inputs(columns)
        if self._gives_chances():
            return np.asarray(self.estimator.predict_proba(inputs)[:, 1])
        return np.asarray(self.estimator.decision_function(inputs))

    def log_odds(self, columns: Array) -> Floats:
        scores = self.scores(columns)
        return (
            np.asarray(scipy.special.logit(scores.clip(SUREST, 1 - SUREST)))
            if self._gives_chances()
            else scores
        )

    def _gives_chances(self) -> bool:
        return hasattr(self.estimator, "predict_proba")

    def _inputs(self, columns: Array) -> Floats:
        return np.asarray(self.scaler.transform(columns.T.astype(float, order="C")))


def fit_classifier(
    examples: Examples, *, model: str, members: Sequence[Member], kernel: Kernel, seed: int
) -> Classifier:
    def single(name: str, chances: bool = False) -> Any:
        estimator = _estimator(name, len(examples.linked), kernel, seed)
        needs_calibration = chances and name == "svm"
        return (
            _sklearn("calibration").CalibratedClassifierCV(estimator, cv=3)
            if needs_calibration
            else estimator
        )

    ensemble = _sklearn("ensemble")
    if model == "bagging":
        # Behind a pipeline, a member gets a bootstrap sample as rows, which its class weights can balance.
        member = _sklearn("pipeline").make_pipeline(single(members[0], chances=True))
        estimator = ensemble.BaggingClassifier(member, 25, random_state=seed)
    elif model == "voting":
        named = [(name, single(name, chances=True)) for name in dict.fromkeys(members)]
        estimator = ensemble.VotingClassifier(named, voting="soft")
    else:
        estimator = single(model)
        if model == "random_forest":
            estimator.set_params(n_jobs=thread_count())
    return Classifier(estimator, examples)


def fit_validated_forest(examples: Examples, *, seed: int) -> Classifier:
    """A random forest whose depth and number of trees are chosen by five-fold cross-validation."""
    forest = _estimator("random_forest", len(examples.linked), "rbf", seed)
    sample = examples.take(
        np.random.default_rng(seed).permutation(len(examples.linked))[:MOST_VALIDATION_PAIRS]
    )
    grid = {"max_depth": [5, 10], "n_estimators": [20, 60]}
    search = _sklearn("model_selection").GridSearchCV(
        forest, grid, scoring="average_precision", cv=5, refit=False
    )
    best = search.fit(sample.columns.T, sample.linked).best_params_
    return Classifier(forest.set_params(**best, n_jobs=thread_count()), examples)


def _estimator(name: str, pairs: int, kernel: Kernel, seed: int) -> Any:
    balanced = {"class_weight": "balanced", "random_state": seed}
    match name:
        case "random_forest":
            return _sklearn("ensemble").RandomForestClassifier(200, max_features="sqrt", **balanced)
        case "decision_tree":
            return _sklearn("tree").DecisionTreeClassifier(max_depth=8, min_samples_leaf=20, **balanced)
        case "svm" if kernel == "rbf" and pairs <= MOST_KERNEL_PAIRS:
            return _sklearn("svm").SVC(**balanced)
        case "svm":
            return _sklearn("svm").LinearSVC(**balanced)
        case "knn":
            return _sklearn("neighbors").KNeighborsClassifier(min(25, pairs), algorithm="kd_tree")
        case "mlp":
            options = {"early_stopping": True, "learning_rate_init": 0.01, "random_state": seed}
            return _sklearn("neural_network").MLPClassifier((64,), **options)
        case "rbf_network":
            centres = _sklearn("cluster").KMeans(min(50, pairs), random_state=seed)
            regression = _sklearn("linear_model").LogisticRegression(max_iter=500, **balanced)
            return _sklearn("pipeline").make_pipeline(_RadialUnits(centres), regression)
    return _sklearn("naive_bayes").GaussianNB()


class _RadialUnits:
    """A transformer: a Gaussian round each k-means centre, as wide as the median distance between them."""

    def __init__(self, k_means: Any) -> None:
        self.k_means = k_means

    def get_params(self, deep: bool = False) -> dict[str, Any]:
        return {"k_means": self.k_means}

    def fit(self, inputs: Floats, linked: Array | None = None) -> _RadialUnits:
        self.centres_ = self.k_means.fit(inputs).cluster_centers_
        self.width_ = np.median(scipy.spatial.distance.pdist(self.centres_)) or 1.0
        return self

    def transform(self, inputs: Floats) -> Floats:
        squares = scipy.spatial.distance.cdist(inputs, self.centres_, "sqeuclidean")
        return np.asarray(np.exp(-squares / (2 * self.width_**2)))


def _sklearn(module: str) -> Any:
    return import_extra(f"sklearn.{module}", "learn")
