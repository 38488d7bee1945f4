"""For tests that drive a real browser against the stand-in web."""

import os
from unittest.mock import patch

import pytest

from answer_evidence.demo.web.publishers import article
from answer_evidence.demo.web.script import Reply
from answer_evidence.demo.web.server import StandInWeb
from study.machine import read_machine
from tests.studies import write_study

QUICK = {"settle_seconds": 0.05, "check_page_seconds": 0.2, "operator_wait_seconds": 0.2, "answer_seconds": 60}
PRICES = "http://shop.example/prices"
REVIEW = "http://review.example/shop"


def priced(**changes):
    """An answer of four paragraphs that cites two pages."""
    text = "Plans start at $14.[1]\n\nSetup costs $90.[2]\n\nSupport is free.\n\nThe top plan is $48.[1]"
    return Reply(**{"text": text, "sources": [PRICES, REVIEW]} | changes)


def machine_for(web):
    with patch.dict(os.environ, web.environment()):
        return read_machine()


def browser_study(folder, engines, questions, collection="", more="", figures=False):
    """A study on a simulated clock, with the method's pauses and quick waits. Without `figures` nothing is fetched."""
    defaults = QUICK | {"repeat_questions": 0}
    waits = "\n".join(f"{name} = {value}" for name, value in defaults.items() if name not in collection)
    listed = "\n".join(f'[[engines]]\nname = "{engine}"' for engine in engines)
    settings = f"""
        simulated_clock = 2026-03-02T09:00:00Z
        check_figures = {str(figures).lower()}
        questions.shuffle = false
        statistics.draws = 100
        fetch.host_pause_seconds = 0
        exit.region = "New York"
        {listed}
        {more}
        [collection]
        {waits}
        {collection}
    """
    return write_study(folder, settings, questions)


@pytest.fixture
def web():
    """The stand-in web, with this process and its children pointed at it."""
    pages = {PRICES: article("Prices", "Plans start at $14."), REVIEW: article("Review", "Setup costs $90.")}
    with StandInWeb(lambda asked: priced(), pages) as web, patch.dict(os.environ, web.environment()):
        yield web
    assert web.engines.clicks == 0, "the script clicked a challenge, a consent dialog or a login"
