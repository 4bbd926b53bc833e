import gzip
import json
import tracemalloc

import pytest

import rocwise
from rocwise.sources.files.text import records
from tests.loading import load, refusal, rows


def save(tmp_path, items):
    (tmp_path / "t.jsonl").write_text("".join(json.dumps(item) + "\n" for item in items))
    return tmp_path / "t.jsonl"


@pytest.mark.parametrize("batch", [2, 100])
@pytest.mark.parametrize("scores", [(1, 2.5, 3), ("1", "2,5", "3"), (1, "2,5", 3.0)])
def test_cells_keep_their_rows_where_keys_are_left_out(scores, batch, tmp_path, monkeypatch):
    monkeypatch.setattr(records, "BATCH_CELLS", batch)
    a, b, c = scores
    items = [{"y": True, "s": a}, {"y": False}, {"s": 9}, {"y": False, "s": b}]
    path = save(tmp_path, [*items, {"y": True, "s": None}, {"y": True, "s": c}, {"x": 1}])
    assert rows(path) == [(True, 1), (False, 2.5), (True, 3)]
    assert load(path)[1].rows_read == 7


def test_absent_keys_take_no_memory(tmp_path):
    path = save(tmp_path, ({"y": n % 2, "s": n, f"k{n % 2000}": n} for n in range(10_000)))
    tracemalloc.start()
    try:
        assert len(rows(path)) == 10_000
        assert tracemalloc.get_traced_memory()[1] < 2000 * 10_000  # a byte for each cell
    finally:
        tracemalloc.stop()


def test_sparse_columns_are_described(tmp_path):
    path = save(tmp_path, ({"y": n % 2, f"k{n % 3}": ["a", 2.5, True][n % 3]} for n in range(30)))
    columns = rocwise.run("describe_data", data=str(path)).columns
    assert [(each.name, each.missing) for each in columns[1:]] == [(f"k{n}", 20) for n in range(3)]


def test_a_file_cut_inside_a_record_is_refused_with_its_line(tmp_path):
    whole, last = b'{"y":1,"s":2}\n{"y":0,"s":1}\n', b'{"y":true,"s":1.25,"n":"Ann"}'
    for end in range(1, len(last)):
        (tmp_path / "t.jsonl.gz").write_bytes(gzip.compress(whole + last[:end]))
        message = refusal(tmp_path / "t.jsonl.gz")
        assert "line 3" in message
        assert "cut off" in message
