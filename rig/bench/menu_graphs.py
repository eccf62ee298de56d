"""Graphs made for measuring: one with every kind of edge, and a tree of any size."""

from itertools import product
from pathlib import Path

from rig.core.documents import parse_document
from rig.menus.graph import Graph

_OBSTACLE_COURSE = """
name: obstacle-course
home: main
states:
  title:
    identifiers: [Press any key, Winter Rally]
    transitions:
      main: {action: key, value: space}
  main:
    identifiers: [Continue, Garage, Options, Quit]
    transitions:
      garage: {action: click, target: Garage}
      options: {action: click, target: Options}
      desktop: {action: click, target: Quit, dangerous: true}
  garage:
    identifiers: [Your cars, Paint shop, Sell car]
    back_to: main
    transitions:
      paint: {action: click, target: Paint shop}
      dealer: {action: click, target: Sell car, dangerous: true}
  paint:
    identifiers: [Body colour, Wheels, Stickers]
    back_to: garage
    transitions:
      stickers: {action: click, target: Stickers}
  stickers:
    identifiers: [Sticker album, Sponsors]
    back_to: paint
    back_action: {action: click, target: Back}
    transitions:
      dealer: {action: click, target: Visit dealer}
  dealer:
    identifiers: [Car dealer, Special offers]
    back_to: garage
    transitions:
      options: {action: click, target: Buy now, dangerous: true}
  options:
    identifiers: [Video, Audio, Controls]
    back_to: main
    transitions:
      video: {action: click, target: Video}
      audio: {action: click, target: Audio}
      controls: {action: click, target: Controls}
  video:
    identifiers: [Resolution, Shadows, {text: Ray tracing, forbidden: true}]
    back_to: options
    transitions:
      video_advanced: {action: key, value: ctrl+tab}
  video_advanced:
    identifiers: [Resolution, Shadows, {text: Ray tracing, required: true}]
    back_to: video
  audio:
    identifiers: [Music volume, Speech volume]
    back_to: options
    transitions:
      credits:
        action: sequence
        actions: [{action: scroll, target: Credits}, {action: click, target: Credits}]
  credits:
    identifiers: [Thanks for playing]
    back_to: audio
  controls:
    identifiers: [Steering, Pedals, Gamepad, Erase profile]
    back_to: options
    transitions:
      gamepad: {action: select, target: Gamepad}
      title: {action: select, target: Erase profile, dangerous: true}
  gamepad:
    identifiers: [Vibration, Dead zone]
    back_to: controls
  desktop:
    identifiers: [Recycle Bin]
popups:
  news:
    identifiers: [Season news, Later]
    dismiss: {action: click, target: Later}
  friend:
    identifiers: [A friend is online]
"""
_ADJECTIVES = "Amber Brave Crimson Dusty Eager Frozen Golden Humble Ivory Jagged Lunar Misty"
_NOUNS = "Anchor Bridge Castle Desert Engine Forest Garden Island Jungle Market Palace River"
_KINDS = "Cup Trial Shop Quest Arena Gallery Route Lobby Story Vault Camp Depot"
_BRANCHES = 4


def obstacle_course() -> Graph:
    """Look-alike screens, dangerous short cuts, pop-ups, scrolling and keyboard selection."""
    return Graph(parse_document(_OBSTACLE_COURSE, "obstacle-course"), Path())


def tree_text(states: int) -> str:
    """A graph file in which every screen has three labels of its own and opens four others."""
    words = product(_KINDS.split(), _ADJECTIVES.split(), _NOUNS.split())
    labels = [f"{adjective} {noun} {kind}" for kind, adjective, noun in words]
    rows = ["home: s0", "states:"]
    for n in range(states):
        rows += [f"  s{n}:", f"    identifiers: [{', '.join(labels[3 * n : 3 * n + 3])}]"]
        rows += [f"    back_to: s{(n - 1) // _BRANCHES}"] * bool(n) + ["    transitions:"]
        children = range(n * _BRANCHES + 1, min((n + 1) * _BRANCHES + 1, states))
        rows += [f"      s{child}: {{action: click, target: Door {child}}}" for child in children]
    return "\n".join(rows)
