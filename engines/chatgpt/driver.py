"""Asks ChatGPT as a guest, in a temporary chat."""

from urllib.parse import urljoin, urlsplit

from engines.browser.chat import ChatDriver
from engines.browser.sight import Sight
from engines.browser.watch import Stop


class Driver(ChatDriver):
    """The interface takes its language from the browser."""

    name = "chatgpt"
    live_address = "https://chatgpt.com/"

    def new_chat(self) -> str:
        """Guests' chats were reported to ignore the parameter in late 2026; they are not kept in any case."""
        return urljoin(self.address, "?temporary-chat=true")

    def stop_on(self, sight: Sight) -> Stop | None:
        """Cloudflare's page hides its frame from scripts, so its title counts where there is no chat."""
        if sight.title.startswith("Just a moment") and not (sight.input or sight.questions):
            return Stop.VERIFICATION
        if urlsplit(sight.address).path.startswith("/auth/"):
            return Stop.LIMIT
        return super().stop_on(sight)
