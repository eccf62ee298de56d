import json
import re

import cv2
import numpy as np
import pytest

from rig.core.errors import InvalidInputError, JobError
from rig.core.geometry import Box
from rig.text.models import Network
from rig.text.ocr import RapidReader
from rig.text.settings import TextSettings
from tests.text.pictures import screen


@pytest.fixture(scope="module")
def reader():
    return RapidReader(TextSettings(threads=1))


def test_lines_come_in_reading_order_and_nothing_is_printed(reader, capfd):
    image, boxes = screen({"Quit": (40, 160), "Options": (300, 62), "New Game": (40, 60)})
    elements = reader.read(image)
    assert [element.text for element in elements] == ["New Game", "Options", "Quit"]
    assert all(boxes[element.text].contains(element.box.centre) for element in elements)
    assert capfd.readouterr() == ("", "")


def test_each_word_of_a_row_of_tabs_has_its_own_box(reader):
    image, boxes = screen({"SOUND": (20, 60), "VIDEO": (150, 60), "CONTROLS": (270, 60)})
    (row,) = reader.read_boxes(image, [Box(10, 28, 440, 44)])
    assert [word.text for word in row.words] == list(boxes)
    for word in row.words:
        assert word.box.centre[0] == pytest.approx(boxes[word.text].centre[0], abs=12)


def test_a_label_is_parted_from_its_value_but_a_time_is_whole(reader):
    image, boxes = screen({"FPS:284 at 12:30": (20, 60)})
    (line,) = reader.read_boxes(image, [boxes["FPS:284 at 12:30"].grown(8, 8)])
    assert [word.text for word in line.words] == ["FPS:", "284", "at", "12:30"]


def test_every_box_gets_an_answer_even_if_empty_or_outside(reader):
    image, boxes = screen({"Back": (4, 30)})
    asked = [
        boxes["Back"].grown(12, 10),
        Box(200, 100, 120, 40),
        Box(900, 9, 50, 20),
        Box(5, 5, 0, 0),
    ]
    elements = reader.read_boxes(image, asked)
    assert [element.text for element in elements] == ["Back", "", "", ""]
    assert [element.box for element in elements] == asked
    assert boxes["Back"].contains(elements[0].words[0].box.centre)


def test_a_tilted_line_is_read(reader):
    image, _ = screen({"Upgrade Chance": (100, 110)})
    tilted = cv2.warpAffine(image, cv2.getRotationMatrix2D((240, 100), 12, 1), (480, 200))
    assert [element.text for element in reader.read(tilted)] == ["Upgrade Chance"]


def test_a_picture_cut_close_around_one_label_is_read(reader):
    image, boxes = screen({"OK": (40, 60)})
    assert [e.text for e in reader.read(image[boxes["OK"].grown(3, 3).slices])] == ["OK"]


def test_4k_is_read_in_its_own_pixels(reader):
    image, boxes = screen({"Benchmark": (3000, 2000)}, (3840, 2160), scale=2.5)
    (element,) = reader.read(image)
    assert element.text == "Benchmark"
    assert boxes["Benchmark"].contains(element.box.centre)


@pytest.mark.parametrize(
    "shape", [(0, 0), (1, 1), (5, 5), (2, 4000), (5, 9000), (3000, 6), (64, 64)]
)
def test_a_blank_picture_of_any_shape_has_no_text(reader, shape):
    assert reader.read(np.zeros((*shape, 3), np.uint8)) == []


@pytest.mark.parametrize("image", [None, np.zeros((9, 9), np.uint8), np.zeros((9, 9, 3))])
def test_what_is_not_a_picture_is_refused(reader, image):
    with pytest.raises(InvalidInputError, match="to read"):
        reader.read(image)


def test_a_corrupt_model_is_an_error_that_names_the_fix(tmp_path):
    (tmp_path / "model.onnx").write_bytes(b"half a download")
    with pytest.raises(JobError, match="force-reinstall"):
        Network(tmp_path / "model.onnx", threads=1)


def letters(text):
    return re.sub(r"[\W_]", "", text.lower())


@pytest.mark.slow
@pytest.mark.parametrize("quality", [None, 70])
def test_real_menus_give_every_labelled_text_and_no_absent_one(reader, screenshots, quality):
    wrong = []
    for labels in json.loads((screenshots / "labels.json").read_text()):
        image = cv2.imread(str(screenshots / labels["file"]))
        if quality:
            data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
            image = cv2.imdecode(data, cv2.IMREAD_COLOR)
        lines = [letters(element.text) for element in reader.read(image)]
        for text in labels["texts"] + labels["absent"]:
            if any(letters(text) in line for line in lines) != (text in labels["texts"]):
                wrong.append((labels["file"], text))
    assert wrong == []
