import pytest

from rig.bench.routes import Route, RoutesReport, run_routes


def report(claimed=True, arrived=True, dangerous=0, times=1):
    good = Route(0, "game", "a", "b", True, True, 0, 1.0, "")
    odd = Route(1, "game", "a", "b", claimed, arrived, dangerous, 1.0, "")
    return RoutesReport([good] * (1000 - times) + [odd] * times)


def test_the_campaign_fails_on_one_false_claim_or_dangerous_edge_or_too_few_arrivals():
    assert report(claimed=False, arrived=False, times=5).passed
    assert not report(claimed=False, arrived=False, times=6).passed
    assert not report(arrived=False).passed
    assert not report(dangerous=1).passed


@pytest.mark.slow
def test_a_short_campaign_through_real_ocr():
    result = run_routes(12, workers=1).to_json()
    assert (result["arrived"], result["failures"]) == (12, [])
