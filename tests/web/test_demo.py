import re
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.web.pages import agree, card, expect, field, press

pytestmark = pytest.mark.slow


def test_the_demo_opens_a_working_console_with_no_hardware(visit):
    command = [sys.executable, "-m", "rig", "demo", "--web", "--port", "0"]
    pipes = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as demo:
        try:
            found = (re.search(r"console is at (http://[\d.:]+/)", line) for line in demo.stderr)
            page = visit(SimpleNamespace(url=next(filter(None, found))[1]), "dashboard")
            expect(page.locator(".stage > img")).to_be_visible()
            field(page, "Game").select_option("raid")
            press(page, "Count")
            agree(page, "It is offline: count")
            expect(card(page, "Last job")).to_be_visible()
            expect(field(page, "State")).to_have_text("Count ready", timeout=5000)
        finally:
            demo.terminate()
        assert demo.wait(60) == 0
