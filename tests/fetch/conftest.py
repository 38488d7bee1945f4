import os
from contextlib import ExitStack

import pytest

from fetch.chromium import find_chromium
from fetch.fetcher import Fetcher
from study.errors import Unavailable
from study.machine import Machine
from study.settings.fetch import FetchSettings
from tests.fetch.sites import Site


@pytest.fixture(scope="session")
def chromium():
    try:
        return find_chromium(Machine())
    except Unavailable as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture
def site():
    """A site that the operator has allowed."""
    with Site() as site:
        yield site


@pytest.fixture
def private():
    """A site that nobody has allowed."""
    with Site({"/": "secret"}) as site:
        yield site


@pytest.fixture
def fetcher_with(site):
    """Opens a fetcher with some settings of the study and of the machine."""
    with ExitStack() as opened:

        def open_fetcher(machine=None, contact="", **settings):
            machine = Machine(**{"allow_hosts": [site.host]} | (machine or {}))
            return opened.enter_context(
                Fetcher(FetchSettings(**{"host_pause_seconds": 0} | settings), machine, contact)
            )

        yield open_fetcher
