import pandas as pd
import pytest

from stats.sample import draw_sample, measure_sample
from study.settings.study_file import Settings


@pytest.mark.parametrize(
    ("found", "not_found", "expected"), [(99, 99, (20, 20)), (99, 7, (33, 7)), (7, 99, (7, 33)), (9, 3, (9, 3))]
)
def test_the_draw_takes_half_of_each_and_fills_up_from_the_other(found, not_found, expected):
    drawn = draw_sample(range(found), range(-not_found, 0), 40, seed=1)
    assert (len({n for n in drawn if n >= 0}), len({n for n in drawn if n < 0})) == expected
    assert len(drawn) == sum(expected)


def test_the_draw_follows_the_seed():
    first, again, other = (draw_sample(range(99), range(-99, 0), 40, seed) for seed in (1, 1, 2))
    assert first == again != other


def test_agreement_leaves_out_unlabelled_figures_and_keeps_readers_apart():
    pairs = (
        [("rounded", "rounded")] * 2 + [("absent", "absent")] * 2 + [("absent", "derived"), ("unlabelled", "absent")]
    )
    rows = [("R", "person", "not_found", None, ours, theirs) for ours, theirs in pairs]
    rows += [("R", "person", "found", "weak", None, "supports"), ("m@1", "model", "found", "weak", None, "weak")]
    readings = pd.DataFrame(rows, columns=["reader", "reader_kind", "drawn_as", "support", "label", "reading"])
    results = {
        (row.group, row.measure.removeprefix("validation_"), row.subject): (row.count, row.n, row.value)
        for row in measure_sample({"readings": readings}, Settings(), 0)
    }
    assert results["R (person)", "agreement", "label"] == (4, 5, 0.8)
    assert results["R (person)", "confusion", "label: absent / derived"] == (1, 5, 0.2)
    assert results["R (person)", "reading", "absent"] == (3, 6, 0.5)
    assert results["R (person)", "unlabelled", ""][:2] == (1, 6)
    assert results["R (person)", "agreement", "support"] == (0, 1, None)
    assert results["m@1 (model)", "agreement", "support"] == (1, 1, None)
