"""Asking one question of an API that answers in the same call."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeVar

from pydantic import ValidationError

from engines.api.connection import CallFailed, Connection, Provider, Trouble
from study.answers import AnswerStatus, ParsedAnswer
from study.collection import AttemptStatus, Capture
from study.errors import BadInput
from study.settings.collection import EngineSettings
from study.settings.section import Section
from study.settings.study_file import STUDY_FILE, describe

Sleep = Callable[[float, str], None]
"""Waits for some seconds, for a reason."""
Post = Callable[[str, object], bytes]
"""Sends a JSON value to a path and gives the reply's body."""

BACK_OFF = (2, 5, 15, 30, 60, 60)
LONGEST_WAIT = 600
OTHER_MODEL = "other model"
_RELEASE = re.compile(r"-(\d{4}-\d{2}-\d{2}|\d{8}|\d{3})$")
_STATUS = {
    Trouble.BUSY: AttemptStatus.LIMITED,
    Trouble.QUOTA: AttemptStatus.LIMITED,
    Trouble.KEY: AttemptStatus.LIMITED,
    Trouble.LOST: AttemptStatus.LOST,
    Trouble.REJECTED: AttemptStatus.INCOMPLETE,
}


class ApiOptions(Section):
    """The `options` that every API engine takes."""

    pin_model: bool | str = False
    """True: the served model must be the requested one or a dated release of it. A name: it must be exactly that."""


class PlaceOptions(ApiOptions):
    """For APIs that take a place within the market."""

    region: str | None = None
    city: str | None = None

    def place(self, market: str) -> dict[str, str]:
        """The parts of the place that are set."""
        parts = {"country": market, "region": self.region, "city": self.city}
        return {name: part for name, part in parts.items() if part}


Options = TypeVar("Options", bound=ApiOptions)


def read_options(kind: type[Options], engine: EngineSettings) -> Options:
    """An engine's options, or a message that names each wrong one."""
    try:
        return kind.model_validate(engine.options)
    except ValidationError as error:
        raise BadInput(f"{STUDY_FILE}: the options of {engine.name} need mending:\n{describe(error)}") from None


class Client(Provider, ABC):
    """One `[[engines]]` entry of an API. Making one checks the entry and needs no key."""

    options: ApiOptions

    def __init__(self, engine: EngineSettings) -> None:
        if not engine.model:
            raise BadInput(f'{STUDY_FILE}: name the model that {engine.name} is to use, as model = "…".')
        self.model = engine.model

    @abstractmethod
    def parse(self, body: bytes) -> ParsedAnswer:
        """Read a reply of this API."""

    def capture(self, body: bytes) -> Capture:
        """A successful reply as the record of an attempt. One that cannot be read is still the record."""
        answer = self.parse(body)
        statuses = {
            AnswerStatus.INCOMPLETE: AttemptStatus.INCOMPLETE,
            AnswerStatus.LIMIT: AttemptStatus.LIMITED,
            AnswerStatus.NO_OVERVIEW: AttemptStatus.NO_OVERVIEW,
        }
        if self.breaks_pin(answer.model):
            note = f"{OTHER_MODEL}: {answer.model} answered, and the study pins the model"
            return Capture(AttemptStatus.INCOMPLETE, body, model=answer.model, note=note)
        status = statuses.get(answer.status, AttemptStatus.ANSWERED)
        return Capture(status, body, model=answer.model, note=answer.problem)

    def breaks_pin(self, served: str | None) -> bool:
        """Whether the study pins a model and this is another. A reply that names none breaks nothing."""
        pin = self.options.pin_model
        if not pin or not served:
            return False
        if isinstance(pin, str):
            return served != pin
        wanted, got = (name.rpartition("/")[2] for name in (self.model.removesuffix("-latest"), served))
        return wanted not in (got, _RELEASE.sub("", got))


class DirectClient(Client):
    """An API that answers in the call that asks."""

    @abstractmethod
    def exchange(self, post: Post, question: str, market: str) -> bytes:
        """Send the question, and give the reply to keep."""

    def ask(self, connection: Connection, question: str, market: str, sleep: Sleep) -> Capture:
        """Ask once, waiting out rate limits. A call that may have been charged is never sent again."""

        def post(path: str, value: object) -> bytes:
            return patiently(lambda: connection.call("POST", path, value), sleep)

        try:
            return self.capture(self.exchange(post, question, market))
        except CallFailed as failure:
            return failed(failure)


def failed(failure: CallFailed) -> Capture:
    """A failed call as the record of an attempt. Its note begins with the trouble."""
    return Capture(_STATUS[failure.trouble], failure.body, note=f"{failure.trouble}: {failure}")


def patiently(call: Callable[[], bytes], sleep: Sleep, again: tuple[Trouble, ...] = (Trouble.BUSY,)) -> bytes:
    """Make a call, and again after each of a few growing waits while it ends in one of these troubles."""
    for seconds in BACK_OFF:
        try:
            return call()
        except CallFailed as failure:
            if failure.trouble not in again or (failure.wait or 0) > LONGEST_WAIT:
                raise
            sleep(max(seconds, failure.wait or 0), str(failure))
    return call()


def cause_of(note: str | None) -> str:
    """What an attempt's note begins with: a `Trouble`, `OTHER_MODEL`, or a parser's own words."""
    return (note or "").partition(": ")[0]
