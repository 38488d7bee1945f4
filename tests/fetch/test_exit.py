import json

import pytest

from fetch.exit import judge_exit
from study.settings.fetch import ExitSettings

NEW_YORK = ExitSettings(country="us", region="New York")
IPINFO = {"ip": "203.0.113.9", "city": "Buffalo", "region": "New York", "country": "US"}
IP_API = {"query": "203.0.113.9", "city": "Buffalo", "region": "NY", "regionName": "New York", "countryCode": "US"}


@pytest.mark.parametrize("reply", [IPINFO, IP_API])
def test_both_services_are_read(reply):
    reading = judge_exit(json.dumps(reply), NEW_YORK)
    assert (reading.ok, reading.address, reading.place) == (True, "203.0.113.9", "Buffalo, New York, US")


def test_another_place_fails_and_is_named():
    reading = judge_exit(json.dumps(IPINFO | {"city": "Newark", "region": "New Jersey"}), NEW_YORK)
    assert (reading.ok, reading.problem) == (False, "the exit is in Newark, New Jersey, US, not in New York, us")


@pytest.mark.parametrize("reply", ["", "<html>", "[]", '{"status": "fail"}', '{"country": "US"}', '{"city": 5}'])
def test_could_not_check_fails(reply):
    reading = judge_exit(reply, NEW_YORK)
    assert not reading.ok
    assert reading.problem.startswith("could not check")


def test_a_real_reply_is_read(shared):
    reply = (shared / "data/api-replies/geolocation/ip-api.json").read_text()
    assert judge_exit(reply, ExitSettings(country="US", region="NJ", city="Jersey City")).ok
