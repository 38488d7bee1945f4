"""Asking in a chat interface: a new chat, the question typed and sent, and the sign that the answer is finished."""

from abc import abstractmethod
from contextlib import suppress

from playwright.sync_api import Locator
from playwright.sync_api import TimeoutError as TimedOut

from engines.browser.driver import PATIENCE, BrowserDriver
from engines.browser.sight import Sight
from engines.browser.watch import Ended, Watch
from study.collection import AttemptStatus


class ChatDriver(BrowserDriver):
    """What ChatGPT and Gemini share."""

    @abstractmethod
    def new_chat(self) -> str:
        """The address of a new chat."""

    def start(self, watch: Watch) -> None:
        """Open a new chat and wait for its input box."""
        self.go(watch, self.new_chat())
        watch.until(lambda sight: sight.input, self.settings.answer_seconds, "the page showed no input box")
        self.refuse_login(watch.sight)
        if watch.sight.has_answer:
            raise Ended(AttemptStatus.INCOMPLETE, "the page opened an earlier chat, so nothing was asked")

    def send(self, watch: Watch, question: str) -> None:
        """Type the question, and send it only once the box holds exactly that."""
        self.start(watch)
        box = watch.page.locator(self.selectors.input).filter(visible=True).first
        submit = watch.page.locator(self.selectors.submit).filter(visible=True).first if self.selectors.submit else None

        def ready(sight: Sight) -> bool:
            self.refuse_login(sight)
            with suppress(TimedOut), self.window.call():
                # A page that is still starting up can empty its box again.
                if not _same_words(_typed(box), question):
                    box.fill(question, timeout=2000)
                (submit or box).click(trial=True, timeout=2000)
                return _same_words(_typed(box), question)
            return False

        watch.until(ready, self.settings.answer_seconds, "the question could not be sent")
        with self.window.call():
            if submit:
                submit.click()
            else:
                box.press("Enter")

    def outcome(self, watch: Watch) -> AttemptStatus | None:
        """Answered when the interface says so and the text has settled, whatever the text is."""
        sight, settle = watch.sight, self.settings.settle_seconds
        if sight.writing:
            return None
        if sight.finished:
            return AttemptStatus.ANSWERED if watch.answer_still >= settle else None
        if sight.answer and watch.answer_still >= PATIENCE * settle:
            raise Ended(AttemptStatus.INCOMPLETE, "the text stopped, and was never shown as finished")
        return None

    def asked(self, sight: Sight, question: str) -> bool:
        """Whether the chat repeats the question on a line of its own, and holds no other."""
        lines = [" ".join(line.split()) for line in sight.question.splitlines()]
        return sight.questions == 1 and " ".join(question.split()) in (*lines, " ".join(filter(None, lines)))


def _typed(box: Locator) -> str:
    return str(box.evaluate("box => box.value ?? box.innerText", timeout=2000))


def _same_words(typed: str, question: str) -> bool:
    """Editors keep spaces as no-break spaces and end with a line break."""
    return typed.split() == question.split()
