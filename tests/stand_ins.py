"""For tests that drive a real browser against the stand-in web."""

import os
from unittest.mock import patch

from answer_evidence.demo.web.script import Reply
from study.machine import read_machine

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
