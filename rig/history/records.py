"""A run and the entries of its timeline, as they are read back."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any


def dump_json(data: Mapping[str, Any]) -> str:
    return json.dumps(dict(data), separators=(",", ":"), default=_plain, skipkeys=True)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)


def load_json(text: str) -> dict[str, Any]:
    """NaN and infinity, which JSON lacks, come back as None."""
    return dict(json.loads(text, parse_constant=lambda _: None))


def iso_time(unix_s: float | None) -> str | None:
    if unix_s is None:
        return None
    return datetime.fromtimestamp(unix_s, UTC).isoformat(timespec="seconds")


@dataclass(frozen=True)
class Run:
    id: int
    kind: str
    started: float
    ended: float | None
    outcome: str | None
    """None while the run is going on."""
    params: dict[str, Any]
    result: dict[str, Any]
    complete: bool
    """False if any of its timeline or evidence was dropped, or has since been pruned."""

    def to_json(self) -> dict[str, Any]:
        return {
            **self.result,
            "id": self.id,
            "kind": self.kind,
            "outcome": self.outcome,
            "started": iso_time(self.started),
            "ended": iso_time(self.ended),
            "params": self.params,
            "evidence_complete": self.complete,
        }


@dataclass(frozen=True)
class Entry:
    """An event of a timeline. Its times are on the job's clock."""

    seq: int
    time: float
    kind: str
    data: dict[str, Any]
    picture: str | None = None
    picture_time: float | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
