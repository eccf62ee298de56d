import cv2
import pytest

from tests.text.pictures import screen


@pytest.mark.slow
def test_each_screenshot_is_measured_beside_its_baseline(rig, tmp_path):
    cv2.imwrite(str(tmp_path / "menu.png"), screen({"New Game": (40, 60)})[0])
    (figure,) = rig("bench", "screenshots", tmp_path / "menu.png", "--json").json["figures"]
    assert figure["measure"] == "menu.png"
    assert figure["ratio"] == pytest.approx(figure["baseline"] / figure["rig"], abs=0.1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--only", "frame"], "did you mean 'frames'"),
        (["campaign", "--without", "hlat"], "did you mean 'halt'"),
        (["screenshots", "missing.png"], "missing.png"),
    ],
)
def test_a_mistyped_name_is_refused_before_anything_is_measured(rig, arguments, words):
    ran = rig("bench", *arguments)
    assert ran.status == 2
    assert words in ran.err
