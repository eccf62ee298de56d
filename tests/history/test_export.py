import csv
import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.core.errors import InvalidInputError
from rig.core.events import Event
from rig.history import bars
from rig.history.export import export_run, is_export, load_export
from rig.history.recorder import Recorder
from rig.history.store import History
from rig.history.tables import flatten, to_csv
from tests.history.runs import bar, noise, record, shot


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("history")
    events = [shot("screenshot", 1), bar(1.5, noise(1, 8, 4)), Event("failure", 2, {"count": 1})]
    with Recorder(folder) as recorder:
        evidence = History(folder).evidence(record(recorder, "count", events, fail_count=1))
    export_run(evidence, folder / "bug.rigrun")
    return evidence, folder / "bug.rigrun"


def edited(path, target, **changes):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, json.dumps(json.loads(data) | changes) if "json" in name else data)
    return target


def test_a_run_survives_the_round_trip(exported):
    original, path = exported
    loaded = load_export(path)
    assert is_export(path)
    assert (loaded.run, loaded.timeline) == (original.run, original.timeline)
    assert loaded.events()[0].frame.jpeg() == original.events()[0].frame.jpeg()
    ((time, image),) = loaded.bar_frames()
    assert (time, loaded.bars_complete) == (1.5, True)
    assert np.array_equal(image, noise(1, 8, 4))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "version 2"),
        ({"format": "other"}, "not a run"),
        ({"timeline": [{"seq": 1}]}, "timeline.0.time"),
        ({"bar_packs": ["000009.bars"]}, "missing"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(exported, tmp_path, changes, message):
    with pytest.raises(InvalidInputError, match=message):
        load_export(edited(exported[1], tmp_path / "edited", **changes))


def test_missing_files_and_folders_are_named(exported, tmp_path):
    assert not is_export(tmp_path / "none")
    with pytest.raises(InvalidInputError, match="No such file"):
        load_export(tmp_path / "none")
    with pytest.raises(InvalidInputError, match="Cannot write"):
        export_run(exported[0], tmp_path / "none" / "bug.rigrun")


@given(back=st.integers(1, 900), value=st.integers(0, 255), cut=st.booleans())
def test_damage_is_refused_or_harmless(exported, back, value, cut):
    original, path = exported
    data = bytearray(path.read_bytes())
    data[-back] = value
    damaged = path.with_name("damaged")
    damaged.write_bytes(data[:-back] if cut else data)
    try:
        loaded = load_export(damaged)
        loaded.events()
        ((_, image),) = loaded.bar_frames()
    except InvalidInputError:
        return
    assert loaded.run == original.run
    assert np.array_equal(image, noise(1, 8, 4))


def test_a_pack_is_not_inflated_past_the_limit():
    (pack,) = bars.pack([(0.0, noise(0))])
    with pytest.raises(ValueError, match="claims"):
        bars.unpack(pack[:6] + b"\xff\xff\xff\x7f" + pack[10:])


def test_csv_keeps_text_as_text_and_numbers_as_numbers():
    rows = [{"gpu": "=1+1", "fps": -3.5}, {"gpu": ' @x,"y"\n', "fps": None, "+note": "fine"}]
    assert list(csv.reader(io.StringIO(to_csv(rows), newline=""))) == [
        ["gpu", "fps", "'+note"],
        ["'=1+1", "-3.5", ""],
        ['\' @x,"y"\n', "", "fine"],
    ]


def test_a_number_named_like_a_column_does_not_replace_it():
    row = flatten({"job": "a", "values": {"job": 1, "time": 2, "fps": 3}}, taken=["time"])
    assert row == {"job": "a", "values.job": 1, "values.time": 2, "fps": 3}
