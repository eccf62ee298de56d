import cv2
import numpy as np

from rig.core.geometry import Box


def screen(labels, size=(480, 200), scale=1.0):
    """A dark screen with labels at the given origins, and the box of each."""
    image = np.full((size[1], size[0], 3), 30, np.uint8)
    boxes = {}
    for text, (x, y) in labels.items():
        alone = np.zeros_like(image)
        for canvas in (image, alone):
            font, colour = cv2.FONT_HERSHEY_SIMPLEX, (240, 240, 240)
            cv2.putText(canvas, text, (x, y), font, scale, colour, round(2 * scale), cv2.LINE_AA)
        boxes[text] = Box(*cv2.boundingRect(alone[:, :, 0]))
    return image, boxes
