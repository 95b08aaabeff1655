"""Prints reference.json, the values that the statistics are tested against. It needs scipy and statsmodels."""

import json

import numpy as np
import scipy
import statsmodels
from scipy.stats import binomtest, hypergeom
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import DescrStatsW


def interval(hits, sizes, confidence):
    """Taking half a trial off the count is the continuity correction."""
    effective = sizes.sum() ** 2 / (sizes**2).sum()

    def low(rates):
        moments = DescrStatsW(rates, weights=sizes)
        if moments.mean == 0:
            return 0.0
        height = (moments.var + moments.mean**2) / moments.mean
        count = moments.mean / height * effective
        return height * proportion_confint(max(0, count - 0.5), effective, 1 - confidence, "wilson")[0]

    return low(hits / sizes), 1 - low(1 - hits / sizes)


def gap(first, second, sizes):
    """Newcombe's square-and-add for paired rates."""
    both = DescrStatsW(np.column_stack([first / sizes, second / sizes]), weights=sizes)
    (a, b), covariance = both.mean, both.cov[0, 1]
    if covariance > 0:
        covariance = max(0, covariance - (sizes**2).sum() / sizes.sum() ** 2 / 2)
    spread = np.sqrt(a * (1 - a) * b * (1 - b))
    phi = covariance / spread if spread > 1e-9 else 0
    (low_a, high_a), (low_b, high_b) = interval(first, sizes, 0.95), interval(second, sizes, 0.95)

    def margin(x, y):
        return np.sqrt(x**2 + y**2 - 2 * phi * x * y)

    return b - a - margin(b - low_b, high_a - a), b - a + margin(high_b - b, a - low_a)


random = np.random.default_rng(1)
cases = []
for sizes in map(np.array, [[5] * 5, [3] * 5, [1, 2, 5, 5, 20], [100] * 5, [1] * 12, [7], [4] * 10]):
    ease = random.beta(0.7, 0.7, len(sizes))
    first, second = random.binomial(sizes, ease), random.binomial(sizes, ease**0.5)
    powers = [hypergeom.pmf(3, n, c, 3) for c, n in zip(second, sizes) if n >= 3]
    cases.append(
        {
            "sizes": sizes.tolist(),
            "first": first.tolist(),
            "second": second.tolist(),
            "interval": interval(second, sizes, 0.95),
            "gap": gap(first, second, sizes),
            "pass3": np.mean(powers) if powers else None,
        }
    )
binomials = [
    [hits, n, level, *binomtest(hits, n).proportion_ci(level, "wilsoncc")]
    for hits, n, level in [(0, 1, 0.95), (0, 5, 0.95), (2, 5, 0.95), (5, 5, 0.95), (81, 263, 0.95), (7, 9, 0.999)]
]
versions = {"scipy": scipy.__version__, "statsmodels": statsmodels.__version__}
print(json.dumps({**versions, "binomials": binomials, "cases": cases}))
