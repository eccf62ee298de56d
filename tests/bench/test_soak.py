from dataclasses import replace

import pytest

from rig.bench.soak import SoakReport, run_soak

STEADY = SoakReport(1800, 70, 210, [], 9000, (120.0, 122.0), (14, 14), (21, 21), 140, 0)


@pytest.mark.parametrize(
    "fault",
    [
        {"memory_mb": (120.0, 126.5)},
        {"threads": (14, 15)},
        {"descriptors": (21, 22)},
        {"failed_jobs": ["VIDEO_GAP"]},
        {"exit_status": 1},
    ],
)
def test_each_fault_fails_the_soak(fault):
    assert STEADY.passed
    assert not replace(STEADY, **fault).passed


@pytest.mark.slow
def test_short_soak():
    report = run_soak(0)
    assert (report.jobs, report.failed_jobs, report.exit_status) == (9, [], 0)
    assert report.pictures_viewed > 0
    # Three rounds are too few to judge memory by, but a leak in each would show in the counts.
    assert report.descriptors[1] <= report.descriptors[0] + 2
    assert report.threads[1] <= report.threads[0] + 2
