from scripts import write_reference


def test_the_schemas_and_the_tool_reference_are_current():
    expected = write_reference.files()
    stale = [path.name for path, text in expected.items() if path.read_text("utf-8") != text]
    assert stale == [], "run: python scripts/write_reference.py"
    assert set((write_reference.ROOT / "schemas").iterdir()) <= set(expected)
