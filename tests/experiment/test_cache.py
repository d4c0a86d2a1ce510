from dataclasses import replace

import playground as pg
from playground.data.split_dataset import SplitDataset
from playground.experiment.cache import Cache
from playground.i18n import translate, use_language


def allocate(size, index):
    return bytearray(size)


def get_language_name():
    return translate("English")


def sum_inputs(dataset):
    return dataset.data.X.sum()


def test_least_recently_used_results_are_evicted_by_size():
    cache = Cache(max_bytes=350_000)
    results = [cache.get_or_compute(allocate, 100_000, index) for index in range(4)]
    assert all(cache.get_or_compute(allocate, 100_000, i) is results[i] for i in (1, 2, 3))
    assert cache.get_or_compute(allocate, 100_000, 0) is not results[0]


def test_result_larger_than_the_cache_is_returned():
    assert len(Cache(max_bytes=1000).get_or_compute(allocate, 5000, 0)) == 5000


def test_languages_do_not_share_results():
    cache = Cache()
    assert cache.get_or_compute(get_language_name) == "English"
    with use_language("zh"):
        assert cache.get_or_compute(get_language_name) == "中文"


def test_large_data_sets_that_differ_in_one_value_do_not_share_results():
    cache, data = Cache(), pg.generate("moons", rows=50_000)
    changed = replace(data, X=data.X.copy())
    changed.X[31_415, 1] += 1
    for each in (data, changed):
        assert cache.get_or_compute(sum_inputs, SplitDataset.from_dataset(each)) == each.X.sum()
