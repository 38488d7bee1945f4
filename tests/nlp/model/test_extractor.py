from decimal import Decimal

import pytest

from nlp.model.client import Model, ModelFailed
from nlp.model.extractor import BATCH_CHARACTERS, BATCH_VALUES, extract_with_model
from nlp.model.prompt import load_prompt
from study.answers import Segment
from study.settings.instrument import InstrumentSettings
from tests.nlp.model.servers import ScriptedOllama, chat, list_prices, listing


def extract(texts, *replies, respond=None):
    with (
        ScriptedOllama(*replies, respond=respond) as server,
        Model(server.url, InstrumentSettings(model="tiny")) as model,
    ):
        return extract_with_model(model, [Segment(text) for text in texts]), server.requests


def test_a_listed_figure_gets_its_place_and_the_values_that_the_answer_wrote():
    figures, _ = extract(["Prices", "Solo is free. Team costs $1.2K a year."], listing((3, "$1.2K")))
    [figure] = figures
    assert (figure.segment, figure.start, figure.sentence) == (1, 25, "Team costs $1.2K a year.")
    assert (figure.values, figure.unit) == ((Decimal(1200),), "USD")


@pytest.mark.parametrize("listed", ["5", "$2", "$25.00", "25 dollars", "$9", "two"])
def test_a_changed_form_is_kept_as_a_gap(listed):
    [figure], _ = extract(["The network costs $25."], listing((1, listed), (1, listed)))
    assert (figure.text, figure.start, figure.values) == (listed, None, ())


def test_a_figure_of_another_sentence_is_a_gap_and_so_are_words_that_are_no_value():
    figures, _ = extract(["Solo is free. Team is $9."], listing((1, "$9"), (1, "free")))
    assert [(figure.text, figure.start, figure.values) for figure in figures] == [("free", 8, ()), ("$9", None, ())]


@pytest.mark.parametrize(
    ("sentence", "listed", "expected"),
    [
        ("Pay $9 now and $9 later.", ["$9", "$9", "$9"], [("$9", 4), ("$9", 15)]),
        ("It is $10–20, or $10 flat.", ["$10", "$10–20"], [("$10–20", 6), ("$10", 17)]),
        ("It is $10–20.", ["$10", "20"], [("$10–20", 6)]),
        ("Cards cost 2.9% + 30¢.", ["2.9% + 30¢"], [("2.9%", 11), ("30¢", 18)]),
        ("It is $25 a month.", ["25"], [("$25", 6)]),
    ],
)
def test_each_position_is_one_whole_figure(sentence, listed, expected):
    figures, _ = extract([sentence], listing(*((1, text) for text in listed)))
    assert [(figure.text, figure.start) for figure in figures] == expected


@pytest.mark.parametrize("reply", [chat({"figures": []}, "length"), chat(""), chat("It is $9."), listing((2, "$9"))])
def test_only_a_valid_empty_list_means_without_figures(reply):
    with pytest.raises(ModelFailed):
        extract(["It is $9."], reply, reply)
    assert extract(["It is $9."], reply, listing())[0] == []


def test_a_long_answer_goes_in_several_calls_and_loses_no_figure():
    texts = [f"Plan | ${n} | ${n + 1000}" for n in range(200)] + ["word " * 2000 + "and $7 at the end"]
    figures, requests = extract(texts, respond=list_prices)
    assert [figure.text for figure in figures] == [*(f"${n + k}" for n in range(200) for k in (0, 1000)), "$7"]
    assert all(texts[figure.segment].startswith(figure.text, figure.start) for figure in figures)
    tasks = [request["messages"][-1]["content"] for request in requests]
    assert all(task.count("$") <= BATCH_VALUES and len(task) < BATCH_CHARACTERS + 100 for task in tasks)


def test_the_two_worked_examples_keep_the_briefings_rules():
    examples = load_prompt("extractor").examples
    assert len(examples) == 2
    for given, reply in examples:
        figures, _ = extract([sentence["text"] for sentence in given["sentences"]], chat(reply))
        assert [figure.text for figure in figures if figure.values] == [entry["text"] for entry in reply["figures"]]
