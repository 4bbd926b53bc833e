import pytest

from rocwise.plugin.labels import label_key


@pytest.mark.parametrize(
    "spellings",
    [
        ["2", "2.0", " 2.00", "+2", "2,0", "2.000e+00"],
        ["-1", "\N{MINUS SIGN}1.0"],
        ["Décès tôt", "DE\u0301CE\u0300S\u00a0 TÔT ", "\ufeffdécès tôt"],
    ],
)
def test_spellings_of_one_label_share_a_key(spellings):
    assert len(set(map(label_key, spellings))) == 1


def test_labels_that_only_look_alike_do_not():
    labels = ["1", "01", "-1", "1,000", "1.1", "1.10", "1e+01", "+", ""]
    assert len(set(map(label_key, labels))) == len(labels)
