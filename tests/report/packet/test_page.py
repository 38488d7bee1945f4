from playwright.sync_api import sync_playwright

from fetch.chromium import find_chromium
from report.packet.page import packet_page
from report.packet.sheet import read_sheet
from study.machine import read_machine
from study.readings import Reader, ReaderKind, Reading
from tests.report.packet.items import ITEMS, MARKUP


def test_a_reader_fills_in_the_page_over_two_sittings_and_its_sheet_is_accepted(tmp_path):
    packet = tmp_path / "packet.html"
    packet.write_text(packet_page("Fees", ITEMS), encoding="utf-8")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium(read_machine())).new_page(offline=True)
        page.goto(packet.as_uri())
        page.fill("#reader", "A reader")
        page.check("#A1 [value=holds]")
        page.locator("#A1 .take").first.click()
        page.check("#A2 [value=holds]")
        page.fill("#A2 .quote", "The club’s fee is $66.")
        assert page.inner_text("#A2 .state") == "The quote is on none of the saved pages."
        page.reload()
        assert page.inner_text("#progress") == "1 of 3 done"
        page.click("#A2 summary")
        page.locator("#A2 pre", has_text=MARKUP).wait_for()
        page.fill("#A2 .quote", "The club’s fee is $60.")
        page.check("#A3 [value=absent]")
        with page.expect_download() as download:
            page.click("#save")
        download.value.save_as(tmp_path / "readings.csv")
        assert (page.title(), page.locator("img").count()) == ("Blind reading: Fees", 0)
    assert "\"'-20%" in (tmp_path / "readings.csv").read_text(encoding="utf-8")
    reader, readings = read_sheet(tmp_path / "readings.csv", ITEMS)
    assert reader == Reader("A reader", ReaderKind.PERSON)
    assert readings == [
        Reading("A1", "holds", 1, '-20% for "juniors"'),
        Reading("A2", "holds", 1, "The club’s fee is $60."),
        Reading("A3", "absent"),
    ]
