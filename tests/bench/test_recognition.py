import pytest

from rig.bench.recognition import measure_graph_scaling, measure_recognition, measure_route


def test_graphs_of_each_size_are_measured():
    small, large = measure_graph_scaling((5, 50))
    assert (small.states, large.states) == (5, 50)
    assert 0 < small.peak_kib < large.peak_kib


@pytest.mark.slow
def test_remembered_screens_are_all_recognised():
    result = measure_recognition((960, 540), looks_per_screen=2)
    assert (result.looks, result.wrong) == (12, 0)


@pytest.mark.slow
def test_both_ways_of_travelling_arrive():
    result = measure_route((960, 540))
    assert result.steps == 5 and result.baseline_s > 2 * result.steps
