"""scikit-learn as a candidate: a class needs a short function for each task."""

import numpy as np
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor


def knn_predict(X, y, U, k):
    return KNeighborsClassifier(n_neighbors=k).fit(X, y).predict(U)


def knn_loo(X, y, max_k):
    # With no queries, predict() leaves each training object out in turn.
    models = [KNeighborsClassifier(k).fit(X, y) for k in range(1, max_k + 1)]
    return [np.sum(model.predict(None) != y) for model in models]


def ranked_knn_scores(X, y, U, weights):
    model = KNeighborsClassifier(len(weights), weights=lambda rho: weights + 0 * rho)
    return model.fit(X, y).predict_proba(U) * weights.sum()


def best_stump(X, r):
    return DecisionTreeRegressor(max_depth=1, random_state=0).fit(X, r).predict(X)


def z_score_queries(X, U):
    return StandardScaler().fit(X).transform(U)


def minkowski_table(X, U, p):
    return pairwise_distances(U, X, metric="minkowski", p=p)
