import csv
import io
import random

import pytest

from airjudge.datasets import limits
from airjudge.datasets.loading import load_dataset
from airjudge.errors import InputError
from airjudge.samples import Sample

HEADER = "question,answer,contexts\n"


@pytest.mark.parametrize("seed", range(40))
def test_however_a_table_is_saved_it_reads_the_same(saved, seed):
    rng = random.Random(seed)
    words = ["question", "answer", ",", ";", "\t", "|", '"', "'", "\n", " ", "é", "日本", "\\", "="]

    def text():
        return f"x{''.join(rng.choices(words, k=8))}x"

    samples = [Sample(text(), text(), (text(), text()), id=f"00{n}") for n in range(4)]
    header = [
        rng.choice([str.upper, str.title, " {} ".format])(name)
        for name in ("id", "question", "answer", "context 1", "context 2")
    ]
    rows = rng.choice(
        [[], [["sep=x"]], [["Questions", ""], []], [["Review, May; draft"], ["", ""]]]
    )
    rows.append(header)
    for sample in samples:
        rows.append([sample.id, sample.question, sample.answer, *sample.contexts])
        rows += rng.choice([[], [[]], [[""] * 5], [header]])
    out = io.StringIO()
    quoting = rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
    writer = csv.writer(out, delimiter=rng.choice(",;\t|"), quoting=quoting, lineterminator="\n")
    writer.writerows(rows)
    content = rng.choice(["", "\ufeff"]) + out.getvalue()
    content = content.replace("\n", rng.choice(["\n", "\r\n", "\r"]))
    assert load_dataset(saved(rng.choice(["a.csv", "a.TSV", "a.txt"]), content)) == samples


def test_empty_cells_mean_absent_and_words_stay_text(saved):
    path = saved("a.csv", "question,answer,contexts,reference,note\nq,,,NaN,nan\nq,None,NA\n,,,,ok")
    assert load_dataset(path) == [Sample("q"), Sample("q", "None", ("NA",))]


def test_a_blank_chunk_keeps_the_numbers_of_those_after_it(saved):
    path = saved("a.csv", "question,answer,chunk_1,chunk_2,chunk_3,chunk_4\nq,a,one,,three,")
    assert load_dataset(path)[0].contexts == ("one", "", "three")


def test_all_bad_rows_are_reported_by_their_line(saved):
    rows = 'q,"two\nlines",c\n,a,c\nq,a,c,more\nq,cut\nq,a,"[\'x"\nq,"open,c\n'
    with pytest.raises(InputError) as caught:
        load_dataset(saved("a.csv", f"Title\n{HEADER}{rows}"))
    first, *problems = str(caught.value).splitlines()
    assert first.endswith("a.csv has 5 bad rows:")
    starts = [
        "line 5: has no question",
        "line 6: has 4 cells, but the header has 3",
        "line 7: has only 2",
        "line 8: 'contexts' starts like a list",
        "line 9: has a double quote that is never closed",
    ]
    assert [
        line[2 : len(start) + 2] for line, start in zip(problems, starts, strict=True)
    ] == starts


def test_a_stray_quote(saved):
    with pytest.raises(InputError, match="line 2: has a stray double quote"):
        load_dataset(saved("a.csv", HEADER + 'q,"Plus" is longer,c'))


def test_a_cell_of_megabytes(saved):
    chunk = "A long text. " * 300_000
    [sample] = load_dataset(saved("a.csv", f"{HEADER}q,a,{[chunk]}"))
    assert sample.contexts == (chunk,)


def test_a_row_over_the_limit(saved, monkeypatch):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 100)
    with pytest.raises(InputError, match="line 2: is over the limit"):
        load_dataset(saved("a.csv", f"{HEADER}q,a,{'c' * 200}"))


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 3), ("utf-16", 1), ("utf-16-le", 1)])
def test_another_encoding_is_named_not_guessed(saved, encoding, line):
    answer = "cafe" if encoding == "utf-16-le" else "café"
    path = saved("a.csv", f"{HEADER}q,a,c\nq,{answer},c".encode(encoding))
    with pytest.raises(InputError, match=f"line {line}: the text is not UTF-8.*--encoding"):
        load_dataset(path)
    assert load_dataset(path, encoding=encoding)[1].answer == answer
