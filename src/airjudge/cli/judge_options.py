"""The options that choose a judge and its metrics, for every command that judges."""

import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from airjudge.errors import InputError

if TYPE_CHECKING:
    from airjudge.metrics.protocol import Metric

_FILE = click.Path(dir_okay=False, path_type=Path)

engine_options = [
    click.option("--threads", type=int, metavar="N", help="CPU threads. [default: all cores]"),
    click.option(
        "--gpu-layers",
        type=int,
        metavar="N",
        help="Layers to put on the GPU: 0 for none, -1 for all. [default: all, if there is a GPU]",
    ),
    click.option(
        "--context-size",
        type=int,
        metavar="TOKENS",
        help="The judge's window. [default: 512 for T5, up to 8192 for chat judges]",
    ),
]
_OPTIONS = [
    click.option("-m", "--model", help="A judge's name, or the path of a GGUF file."),
    click.option("--pull", is_flag=True, help="Download the judge first, if it is missing."),
    click.option(
        "--metrics",
        "metric_names",
        metavar="A,B",
        multiple=True,
        help="Built-in names, or module:object for your own. [default: the built-in five]",
    ),
    click.option("--criteria", type=_FILE, help="Add the yes/no metrics of a TOML file."),
    click.option("--calibration", type=_FILE, help="Apply a file from `agreement --save`."),
    click.option("--checkpoint", type=_FILE, help="Save all judgements here, not in the cache."),
    click.option("--no-cache", is_flag=True, help="Neither read nor write the default cache."),
    click.option("--allow-weak-judge", is_flag=True, help="Use a judge that fails its checks."),
    click.option("--workers", type=click.IntRange(1), metavar="N", help="Judge in N processes."),
    click.option("--scheduler", metavar="ADDRESS", help="Judge on this Dask cluster."),
    *engine_options,
]


@dataclass(frozen=True)
class Judging:
    model: str | None
    pull: bool
    metric_names: Sequence[str]
    criteria: Path | None
    calibration: Path | None
    checkpoint: Path | None
    no_cache: bool
    allow_weak_judge: bool
    workers: int | None
    scheduler: str | None
    threads: int | None
    gpu_layers: int | None
    context_size: int | None

    @property
    def files(self) -> list[Path]:
        """What no report may overwrite."""
        model = Path(self.model) if self.model else None
        return [path for path in (self.criteria, self.calibration, self.checkpoint, model) if path]

    def metrics(self) -> "list[Metric]":
        from airjudge.metrics.builtin import BUILT_IN
        from airjudge.metrics.criterion import load_criteria

        criteria = {c.name: c for c in load_criteria(self.criteria)} if self.criteria else {}
        names = [name.strip() for given in self.metric_names for name in given.split(",")]
        names = list(filter(None, names)) or list(BUILT_IN)
        return [*(_metric(name) for name in names if name not in criteria), *criteria.values()]

    @contextmanager
    def run(self) -> Iterator[dict[str, Any]]:
        """Yield `evaluate`'s options, with an open judge and a progress bar."""
        from airjudge.providers.llamacpp import LlamaCppProvider

        _show_notices()
        if self.pull:
            self._pull()
        provider: Any = LlamaCppProvider(
            self.model,
            threads=self.threads,
            gpu_layers=self.gpu_layers,
            context_size=self.context_size,
        )
        if self.scheduler or (self.workers or 1) > 1:
            from airjudge.runs.workers import JudgePool

            provider = JudgePool(provider, workers=self.workers, scheduler=self.scheduler)
        with provider, _progress() as on_progress:
            try:
                yield {
                    "provider": provider,
                    "on_progress": on_progress,
                    "calibration": self.calibration,
                    "checkpoint": self.checkpoint,
                    "cache": not self.no_cache,
                    "allow_weak_judge": self.allow_weak_judge,
                }
            except KeyboardInterrupt:
                advice = "Finished judgements are saved: run the same command again to resume."
                if self.no_cache and not self.checkpoint:
                    advice = "Nothing was saved. Without --no-cache, a stopped run resumes."
                click.echo(f"\nInterrupted. {advice}", err=True)
                raise

    def _pull(self) -> None:
        from airjudge.models.catalogue import catalogue, default_judge
        from airjudge.models.install import pull

        if (name := self.model or default_judge()) in catalogue():
            pull(name)


def with_options(options: Sequence[Callable[[Any], Any]]) -> Callable[[Any], Any]:
    return lambda command: functools.reduce(lambda c, option: option(c), options[::-1], command)


def judge_options(command: Callable[..., Any]) -> Any:
    """Add the options of `Judging`, which reach `command` as `judging`."""

    @with_options(_OPTIONS)
    @functools.wraps(command)
    def gathered(**given: Any) -> Any:
        judging = Judging(**{field.name: given.pop(field.name) for field in fields(Judging)})
        return command(judging=judging, **given)

    return gathered


def built_in_name(name: str) -> str:
    """A built-in metric's own spelling of `name`, such as contextRecall for context_recall."""
    from airjudge.metrics.builtin import BUILT_IN

    folded = name.casefold().replace("_", "").replace("-", "")
    return next((known for known in BUILT_IN if known.casefold() == folded), name)


def _metric(name: str) -> Any:
    from airjudge.metrics.builtin import BUILT_IN

    module, colon, attribute = name.partition(":")
    if not colon:
        if built_in_name(name) in BUILT_IN:
            return BUILT_IN[built_in_name(name)]
        raise InputError(
            f"No metric is named {name!r}. Use {', '.join(BUILT_IN)}, or module:object."
        )
    # Last, so that a file in the working folder cannot stand in for an installed package.
    sys.path.append(str(Path.cwd()))
    try:
        metric = getattr(import_module(module), attribute)
        metric = metric() if isinstance(metric, type) else metric
    except Exception as error:
        raise InputError(
            f"Cannot load the metric {name}: {type(error).__name__}: {error}"
        ) from error
    if not hasattr(metric, "name") or not hasattr(metric, "score"):
        raise InputError(f"{name} is not a metric: one has a `name` and a `score` method.")
    return metric


@functools.cache
def _show_notices() -> None:
    import logging

    class Echo(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            click.echo(record.getMessage(), err=True)

    logging.getLogger("airjudge").addHandler(Echo())
    logging.getLogger("airjudge").setLevel(logging.INFO)


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    from tqdm import tqdm

    # In a log, a line a minute is enough, and a short run needs none.
    pause = 0.1 if sys.stderr.isatty() else 60
    with tqdm(
        desc="Judging", unit="sample", mininterval=pause, delay=pause, smoothing=0.05, leave=False
    ) as bar:

        def on_progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield on_progress
