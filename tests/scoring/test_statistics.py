import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

from aah_app.analysis.statistics import mean_of_tallies, paired, pass_power, rate, rate_of_tallies, sign_flip_p


@pytest.mark.parametrize(("hits", "n"), [(0, 1), (1, 1), (0, 20), (20, 20), (7, 10), (63, 94), (1, 500)])
def test_without_repeats_the_interval_is_wilsons(hits, n):
    estimate = rate([[place < hits] for place in range(n)])
    assert estimate.value == hits / n
    assert estimate.interval == pytest.approx(proportion_confint(hits, n, method="wilson"))
    assert estimate.interval == pytest.approx(tuple(stats.binomtest(hits, n).proportion_ci(method="wilson")))


@pytest.mark.parametrize("hits", [0, 3, 12])
def test_identical_repeats_add_nothing(hits):
    repeated = rate([[place < hits] * 10 for place in range(12)])
    assert repeated.interval == pytest.approx(proportion_confint(hits, 12, method="wilson"))
    assert (repeated.n, repeated.tasks) == (120, 12)


def test_many_tasks_give_the_cluster_robust_interval():
    random = np.random.default_rng(1)
    hits = random.random((2000, 4)) < random.beta(1, 1, (2000, 1))
    fit = sm.OLS(hits.ravel() * 1.0, np.ones(8000)).fit(cov_type="cluster", cov_kwds={"groups": np.arange(8000) // 4})
    assert rate(hits.tolist()).interval == pytest.approx(fit.conf_int()[0], abs=5e-5)


@given(st.lists(st.lists(st.booleans(), min_size=1, max_size=6), min_size=1, max_size=12))
def test_an_interval_holds_its_rate_has_width_and_ignores_order(by_task):
    estimate = rate(by_task)
    low, high = estimate.interval
    assert 0 <= low <= estimate.value <= high <= 1
    assert high - low > 0.01
    assert rate(by_task[::-1]) == estimate


@pytest.mark.parametrize("likeness", [0.05, 0.5, 0.9])
@pytest.mark.parametrize(("tasks", "true"), [(8, 0.5), (30, 0.05), (30, 0.5), (84, 0.8)])
def test_rates_cover_the_truth_with_uneven_repeats(tasks, true, likeness):
    random, size = np.random.default_rng(2), (1 - likeness) / likeness
    repeats = random.integers(2, 9, (1000, tasks))
    hits = random.binomial(repeats, random.beta(true * size, (1 - true) * size, repeats.shape))
    studies = (list(zip(*study, strict=True)) for study in zip(hits.tolist(), repeats.tolist(), strict=True))
    intervals = [rate_of_tallies(study).interval for study in studies]
    assert np.mean([low <= true <= high for low, high in intervals]) >= 0.93


@pytest.mark.parametrize(("tasks", "repeats"), [(10, 1), (40, 1), (40, 3)])
def test_differences_cover_the_truth(tasks, repeats):
    random = np.random.default_rng(3)
    ease = random.uniform(0, 0.8, (1000, tasks))
    gains = (random.binomial(repeats, ease + 0.2) - random.binomial(repeats, ease)) / repeats
    intervals = [paired(study).interval for study in gains.tolist()]
    assert np.mean([low <= 0.2 <= high for low, high in intervals]) >= 0.93


@pytest.mark.parametrize(("gained", "lost"), [(7, 2), (0, 6), (5, 5), (1, 0), (130, 100)])
def test_single_pairs_get_mcnemars_exact_test_and_bonett_and_prices_interval(gained, lost):
    result = paired([1] * gained + [-1] * lost + [0] * 9)
    n = gained + lost + 9
    assert result.value == pytest.approx((gained - lost) / n)
    assert result.p == pytest.approx(mcnemar([[4, gained], [lost, 5]], exact=True).pvalue)
    up, down = (gained + 1) / (n + 2), (lost + 1) / (n + 2)
    assert result.interval == pytest.approx(
        stats.norm.interval(0.95, up - down, ((up + down - (up - down) ** 2) / (n + 2)) ** 0.5)
    )


def test_repeated_pairs_get_the_exact_permutation_test():
    gains = [1 / 3, 2 / 3, 1 - 2 / 3, -1 / 3, 1, 0, 0.5, -0.25, 0.2, 2 / 3]
    exact = stats.permutation_test((gains,), np.sum, permutation_type="samples", n_resamples=np.inf)
    assert sign_flip_p(gains) == pytest.approx(exact.pvalue)


def test_very_many_pairs_get_a_close_approximation():
    assert sign_flip_p([1] * 5100 + [-1] * 4900) == pytest.approx(stats.binomtest(5100, 10_000).pvalue, rel=1e-3)


@pytest.mark.parametrize("gain", [0, 1, -1, 0.5])
def test_equal_differences_leave_doubt(gain):
    low, high = paired([gain] * 10).interval
    assert -1 <= low <= gain <= high <= 1
    assert high - low > 0.3


def test_a_mean_without_repeats_has_students_interval():
    values = [310, 290, 405, 350, 333]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert mean_of_tallies([(value, 1) for value in values]).interval == pytest.approx(tuple(expected))
    assert mean_of_tallies([(900, 3)])[:2] == (300, None)


def test_pass_power_is_the_hypergeometric_chance():
    assert pass_power(3, 5, 2) == pytest.approx(stats.hypergeom(5, 3, 2).pmf(2))
    assert pass_power(1, 5, 2) == 0


def test_nothing_to_count_gives_no_figure():
    assert rate([[], []]).value is None
    assert paired([]) is None
