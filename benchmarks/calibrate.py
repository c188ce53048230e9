"""Fit a judge's constants for models.toml, and measure each file with a fit that left it out.

python benchmarks/calibrate.py MODEL RAW.jsonl LABELLED... [--measure-only LABELLED...]

The judge's raw log-odds are appended to RAW.jsonl, so that a second fit needs no second run.
"""

import argparse
import asyncio
import hashlib
import json
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from airjudge import LlamaCppProvider, Sample, agreement, load_dataset
from airjudge.analysis.statistics import fit_logistic, sigmoid
from airjudge.checks import Check
from airjudge.metrics.builtin import BUILT_IN
from airjudge.providers.calibration import Constants, probability

LABEL_NOISE = 0.1
"""The share of labels taken to be wrong, so that they cannot flatten the curve."""
PRIORS = {"slope": 0.5, "dropped_hedge": -5.0, "absent_item": -2.0, "added_absolute": -2.0}
"""Where a weight stays if the data says little. These cues are rare in public data."""

Row = tuple[list[Check], float]
"""Checks, and whether all of them are true."""


class Replay:
    """A provider that answers from saved log-odds, with any constants."""

    name = "replay"

    def __init__(self, judge: LlamaCppProvider, path: Path) -> None:
        self.model, self.judge, self.path = judge.model, judge, path
        self.constants: Constants = {}
        self.asked: list[Check] | None = None
        self._salt = (judge.file.sha256, judge.describe().prompts)
        path.touch()
        self.raw = dict(json.loads(line) for line in path.read_text().splitlines())

    def key(self, check: Check) -> str:
        read = check.contexts if self.judge.batches_checks() else ()
        return hashlib.sha256(json.dumps([self._salt, check[:3], read]).encode()).hexdigest()

    async def complete(self, prompt: str) -> str:
        raise NotImplementedError

    async def check(self, checks: Sequence[Check]) -> list[str]:
        if self.asked is not None:
            self.asked += checks
            return ['{"score": 0}'] * len(checks)
        scores = (probability(self.constants, self.raw[self.key(c)], c.cues) for c in checks)
        return [json.dumps({"score": score}) for score in scores]

    async def rows(self, samples: list[Sample]) -> list[Row]:
        """Judge what is not yet saved, and pair each label with the checks that it covers."""
        rows, judging, started = [], [], set(self.raw)
        for sample in samples:
            [(metric, label)] = sample.labels.items()
            self.asked = checks = []
            await BUILT_IN[metric].score(sample, self)
            if labels := sample.metadata.get("chunkLabels"):
                by_text = dict(zip(map(str.strip, sample.contexts), labels, strict=True))
                rows += [([check], by_text[check.text]) for check in checks]
            elif checks:
                rows.append((checks, label))
            if new := [check for check in checks if self.key(check) not in started]:
                started.update(map(self.key, new))
                judging.append(self._save(new))
        self.asked = None
        await asyncio.gather(*judging)
        return rows

    async def _save(self, checks: list[Check]) -> None:
        judged = dict(zip(map(self.key, checks), await self.judge.log_odds(checks), strict=True))
        self.raw |= judged
        with self.path.open("a") as file:
            file.writelines(json.dumps(pair) + "\n" for pair in judged.items())


def fit(replay: Replay, rows: list[Row]) -> dict[str, float]:
    """Logistic regression on checks, by expectation maximization.

    A label tells only whether all of a row's checks are true, so each round first estimates
    which of them are false.
    """
    checks = [check for row, _ in rows for check in row]
    names = ["slope", "bias", *dict(checks[0].cues)]
    features = np.array([[replay.raw[replay.key(c)], 1, *dict(c.cues).values()] for c in checks])
    owner = np.repeat(range(len(rows)), [len(row) for row, _ in rows])
    labels = np.array([label for _, label in rows])[owner]
    if_all_true = np.where(labels, 1 - LABEL_NOISE, LABEL_NOISE)
    weights = prior = np.array([PRIORS.get(name, 0.0) for name in names])
    for _ in range(200):
        alone = sigmoid(features @ weights)
        together = np.exp(np.bincount(owner, np.log(alone)))[owner]
        true = if_all_true * together + (1 - if_all_true) * (alone - together)
        true /= if_all_true * together + (1 - if_all_true) * (1 - together)
        weights = fit_logistic(features, true, prior, strength=0.25)
    # Most claims in the data are true. Start from even odds, so that 0.5 divides the two classes.
    weights[1] -= math.log(true.mean() / (1 - true.mean()))
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("raw", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--measure-only", type=Path, nargs="+", default=[])
    arguments = parser.parse_args()
    with LlamaCppProvider(arguments.model) as judge:
        replay = Replay(judge, arguments.raw)
        files = [*arguments.files, *arguments.measure_only]
        rows = {path: asyncio.run(replay.rows(load_dataset(path))) for path in files}
    for kind in dict.fromkeys(found[0][0][0].kind for found in rows.values()):
        alike = [path for path in files if rows[path][0][0][0].kind == kind]
        fitted = [path for path in alike if path in arguments.files]
        constants = fit(replay, [row for path in fitted for row in rows[path]])
        print(f"{kind} = {{ {', '.join(f'{k} = {v}' for k, v in constants.items())} }}")
        for path in alike:
            others = [row for other in fitted if other != path for row in rows[other]]
            replay.constants = fit(replay, others)
            for part in agreement(path, provider=replay, by="language").metrics:
                auroc, balanced = part.auroc, part.balanced_accuracy
                print(
                    f"# {path.stem} {part.part or ''}: AUROC {auroc.value:.3f} ({auroc.low:.2f} to "
                    f"{auroc.high:.2f}), balanced accuracy {balanced.value:.2f}, "
                    f"word overlap {part.baseline_auroc.value:.3f}"
                )


if __name__ == "__main__":
    main()
