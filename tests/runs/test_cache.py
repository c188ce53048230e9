import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from fakes import FakeProvider, row

from airjudge import (
    AirjudgeError,
    InputError,
    LlamaCppProvider,
    SetupError,
    evaluate,
    parse_llm_score,
)
from airjudge.runs.cache import Cache, default_path

ROWS = [row(id=str(n), answer=f"The museum first opened in {1970 + n}.") for n in range(5)]


def asked(rows, checkpoint, provider=None, **options):
    provider = provider or FakeProvider()
    return evaluate(rows, provider, checkpoint=checkpoint, **options), provider.prompts


def test_a_changed_answer_costs_only_its_own_checks(tmp_path):
    first, _ = asked(ROWS, tmp_path / "c")
    again, prompts = asked(ROWS, tmp_path / "c")
    assert (again.samples, prompts) == (first.samples, [])
    _, prompts = asked(
        [*ROWS[:4], row(id="4", answer="It opened in the spring of 2001.")], tmp_path / "c"
    )
    assert len(prompts) == 2
    assert all("2001" in prompt for prompt in prompts)


def test_another_model_reuses_nothing(tmp_path):
    _, first = asked(ROWS, tmp_path / "c")
    other = FakeProvider()
    other.model = "fake-2"
    assert asked(ROWS, tmp_path / "c", other)[1] == first


def test_written_replies_resume_but_unusable_ones_are_asked_again(tmp_path):
    async def score(input, provider, include_reasoning=False):
        return parse_llm_score(await provider.complete(input.answer))

    options = {"metrics": [SimpleNamespace(name="own", score=score)], "include_reasoning": True}
    good = '{"score": 1, "reasoning": "Fine."}'
    asked(ROWS, tmp_path / "c", FakeProvider(lambda p: "oops" if "1970" in p else good), **options)
    result, prompts = asked(ROWS, tmp_path / "c", FakeProvider(good), **options)
    assert prompts == [ROWS[0]["answer"]]
    assert [sample.reasoning for sample in result.samples] == [{"own": "Fine."}] * 5


def test_a_provider_that_is_not_local_leaves_nothing_on_disk(private_home):
    evaluate(ROWS, FakeProvider())
    assert list(private_home.iterdir()) == []


def test_the_default_cache_is_private_holds_no_text_and_spares_the_model(flan_t5_base):
    rows = [row(), row(answer="博物馆于一九七四年开放。")]
    with LlamaCppProvider(flan_t5_base) as judge:
        first = evaluate(rows, judge, include_reasoning=True)
    again = evaluate(rows, LlamaCppProvider(flan_t5_base), include_reasoning=True)
    assert again.samples == first.samples
    assert (first.meta.judge.device is None, again.meta.judge.device is None) == (False, True)
    assert (
        default_path().stat().st_mode & 0o077 == default_path().parent.stat().st_mode & 0o077 == 0
    )
    assert b"useum" not in b"".join(f.read_bytes() for f in default_path().parent.iterdir())


def test_runs_that_start_together_share_one_file(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        runs = list(pool.map(lambda _: asked(ROWS, tmp_path / "c")[0].samples, range(6)))
    assert runs == [asked(ROWS, None)[0].samples] * 6


def test_damage_never_gives_a_wrong_score(tmp_path):
    right, _ = asked(ROWS, tmp_path / "c")
    whole, rng, refused = (tmp_path / "c").read_bytes(), random.Random(0), 0
    used = [at for at, byte in enumerate(whole) if byte]
    for number in range(150):
        damaged = bytearray(whole)
        damaged[rng.choice(used)] ^= 1 << rng.randrange(8)
        path = tmp_path / f"damaged-{number}"
        path.write_bytes(damaged)
        try:
            assert asked(ROWS, path)[0].samples == right.samples
        except AirjudgeError:
            refused += 1
    assert refused


def test_a_full_disk_ends_the_run_and_keeps_what_was_saved(tmp_path):
    with closing(Cache(tmp_path / "c")) as cache:
        cache.put(b"first", "[0.5]")
        cache._db.execute("PRAGMA max_page_count = 2")
        with pytest.raises(SetupError, match="disk is full"):
            cache.put(b"second", "x" * 100_000)
        assert cache.get(b"first") == "[0.5]"


def test_a_file_that_is_no_checkpoint_is_left_alone(tmp_path):
    (tmp_path / "notes").write_text("Do not lose me. " * 50)
    with closing(sqlite3.connect(tmp_path / "db")) as db:
        db.execute("CREATE TABLE mine (a)")
    for path, error in ((tmp_path / "notes", SetupError), (tmp_path / "db", InputError)):
        before = path.read_bytes()
        with pytest.raises(error, match=path.name):
            asked(ROWS, path)
        assert path.read_bytes() == before


def test_a_version_1_checkpoint_still_opens(tmp_path):
    shutil.copy(Path(__file__).with_name("checkpoint-v1.sqlite"), tmp_path / "c")
    with closing(Cache(tmp_path / "c")) as cache:
        assert (len(cache), cache.get(b"key")) == (1, "[0.25]")
