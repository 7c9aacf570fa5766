"""SciPy and scikit-learn on ndcore's arrays and on NumPy's. It needs SCIPY_ARRAY_API=1."""

import ndcore as xp
import numpy as np
import sklearn
from scipy import cluster, fft, integrate, signal, special, stats
from sklearn import decomposition, discriminant_analysis, linear_model, metrics, preprocessing

USES = {
    "softmax": lambda x, _: special.softmax(x, axis=1),
    "logsumexp": lambda x, _: special.logsumexp(x, axis=0),
    "rfft": lambda x, _: fft.rfft(x, axis=0),
    "zscore": lambda x, _: stats.zscore(x),
    "skew": lambda x, _: stats.skew(x),
    "t-test": lambda x, _: stats.ttest_ind(x[:30, :], x[30:, :]).pvalue,
    "trapezoid": lambda x, _: integrate.trapezoid(x, axis=0),
    "whiten": lambda x, _: cluster.vq.whiten(x),
    "fftconvolve": lambda x, _: signal.fftconvolve(x[:, 0], x[:5, 1]),
    "PCA": lambda x, _: decomposition.PCA(2, svd_solver="full").fit_transform(x),
    "LDA": lambda x, y: discriminant_analysis.LinearDiscriminantAnalysis().fit(x, y).predict_proba(x),
    "Ridge": lambda x, _: linear_model.Ridge(solver="svd").fit(x[:, 1:], x[:, 0]).predict(x[:, 1:]),
    "MinMaxScaler": lambda x, _: preprocessing.MinMaxScaler().fit_transform(x),
    "StandardScaler": lambda x, _: preprocessing.StandardScaler().fit_transform(x),
    "cosine_similarity": lambda x, _: metrics.pairwise.cosine_similarity(x),
}

if __name__ == "__main__":
    labels = np.arange(60) % 3
    samples = np.random.default_rng(0).normal(size=(60, 4)) + labels[:, None]
    for name, use in USES.items():
        expected = use(samples, labels)
        with sklearn.config_context(array_api_dispatch=True):
            found = use(xp.asarray(samples, copy=True), xp.asarray(labels, copy=True))
        assert isinstance(found, xp.NDArray), name
        np.testing.assert_allclose(np.asarray(found), expected, 1e-9, 1e-12, err_msg=name, strict=True)
    print(len(USES), "agree")
