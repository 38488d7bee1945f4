"""Studies that ask the APIs which answer in one call."""

from dataclasses import replace

import pytest

from answer_evidence.demo.apis.script import Fault
from answer_evidence.demo.apis.server import KEY
from tests.studies import evidence, view
from tests.worker.apis.studies import ANSWERLINE, OPENAI, SOURCED, citation_study, run, statuses


def test_every_api_is_a_surface_of_its_own_and_no_key_is_stored(tmp_path, apis):
    engines = ", ".join(f'{{name = "{name}-api", model = "m"}}' for name in ("anthropic", "gemini", "perplexity"))
    engines += f', {ANSWERLINE}, {{name = "openai-api", model = "m", markets = ["US", "DE"]}}'
    apis.script = lambda prompt: replace(SOURCED, model="m-2026-05-01")
    ran = run(citation_study(tmp_path, engines, prompts=1))
    assert list(view(tmp_path, "citations")["site"]) == ["a.example"] * 6
    assert set(view(tmp_path, "answers")["model"]) == {"m-2026-05-01"}
    assert set(view(tmp_path, "surfaces")["model"]) == {"m", "chatgpt"}
    assert {prompt.market for prompt in apis.prompts if prompt.engine == "openai-api"} == {"US", "DE"}
    assert KEY not in ran.err
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    run(tmp_path)
    assert len(apis.prompts) == 6


def test_a_rate_limit_is_waited_out_within_one_attempt(tmp_path, apis):
    apis.script = lambda prompt: Fault.RATE_LIMIT if prompt.count < 3 else SOURCED
    assert "asked again after a wait" in run(citation_study(tmp_path)).err
    attempts = view(tmp_path, "attempts")
    assert list(attempts["status"]) == ["answered"] * 2
    assert (attempts["ended_at"] - attempts["started_at"]).dt.total_seconds().min() >= 14


def test_a_quota_stops_the_engine_and_says_so_and_nothing_is_lost(tmp_path, apis):
    apis.script = lambda prompt: Fault.QUOTA if prompt.question == "prompt 2" else SOURCED
    assert "quota or credit is used up" in run(citation_study(tmp_path, prompts=3), code=1).err
    assert statuses(tmp_path) == ["answered", "limited"]
    apis.script = lambda prompt: SOURCED
    evidence("retry", "--study", tmp_path)
    run(tmp_path)
    assert statuses(tmp_path) == ["answered", "limited", "answered", "answered"]


def test_an_unattended_study_tries_a_quota_again_the_next_day(tmp_path, apis):
    apis.script = lambda prompt: Fault.QUOTA if prompt.count == 1 else SOURCED
    run(citation_study(tmp_path, prompts=1, collection="unattended = true"))
    attempts = view(tmp_path, "attempts")
    assert list(zip(attempts["status"], attempts["started_at"].dt.day, strict=True)) == [
        ("limited", 14),
        ("answered", 15),
    ]


def test_a_missing_key_opens_nothing(tmp_path, apis, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert "OPENAI_API_KEY is not set" in run(citation_study(tmp_path), code=1).err
    assert statuses(tmp_path) == []


def test_the_spending_cap_holds_across_engines_that_ask_at_once(tmp_path, apis, either_database):
    engines = f'{OPENAI}, {ANSWERLINE}, {{name = "anthropic-api", model = "m", price = 0.01}}'
    citation_study(tmp_path, engines, prompts=4, collection="spending_cap = 0.075")
    assert "spending cap of 0.075" in run(tmp_path, code=1).err
    assert len(apis.prompts) == 7


def test_a_spending_cap_needs_prices(tmp_path, apis):
    citation_study(tmp_path, '{name = "openai-api", model = "m"}', collection="spending_cap = 1")
    assert "openai-api needs a price" in run(tmp_path, code=2).err


def test_another_models_reply_is_kept_and_not_counted(tmp_path, apis):
    apis.script = lambda prompt: replace(SOURCED, model="other/model-2")
    citation_study(tmp_path, '{name = "perplexity-api", model = "model-1", options = {pin_model = true}}')
    assert "other/model-2 answered" in run(tmp_path, code=1).err
    [attempt] = view(tmp_path, "attempts").to_dict("records")
    assert (attempt["status"], attempt["model"], len(attempt["sha256"])) == ("incomplete", "other/model-2", 64)


def test_requests_that_are_all_rejected_do_not_use_up_every_prompts_tries(tmp_path, apis):
    apis.script = lambda prompt: Fault.BAD_REQUEST
    assert "3 requests in a row were rejected" in run(citation_study(tmp_path, prompts=6), code=1).err
    assert len(apis.prompts) == 3


@pytest.mark.parametrize(("failure", "status"), [(Fault.DROP, "lost"), (replace(SOURCED, cut_off=True), "incomplete")])
def test_a_prompt_that_keeps_failing_is_missing(tmp_path, apis, failure, status):
    apis.script = lambda prompt: failure if prompt.question == "prompt 1" else SOURCED
    run(citation_study(tmp_path))
    assert statuses(tmp_path) == [status, "answered", status, status]
    assert list(view(tmp_path, "frame")["state"]) == ["no_answer", "answered"]
