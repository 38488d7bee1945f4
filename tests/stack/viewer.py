"""The operator at the viewer, in a real browser."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from fetch.chromium import find_chromium
from study.machine import Machine


@contextmanager
def open_viewer(address, password):
    """The viewer's page, once the password has been typed."""
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium(Machine())) as browser,
    ):
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.goto(address)
        page.fill("#noVNC_password_input", password)
        page.click("#noVNC_credentials_button")
        yield page


def press_space(page):
    """The stand-in's check page has its box in focus."""
    page.wait_for_selector("html.noVNC_connected")
    page.hover("#noVNC_container canvas")
    page.locator("#noVNC_container canvas").press("Space")
