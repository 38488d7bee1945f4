"""The report of 1,000 and of 10,000 invented answers. Exits 1 if the build is not linear or passes 1 GB."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from fetch.chromium import find_chromium
from report.site.build import build_site
from study.machine import Machine
from tests.report.site.sites import report_data
from tests.stats.evidence.views import many

SIZES = (1000, 10_000)
MOST_TIMES, MOST_MEGABYTES = 12, 1024


def build(answers: int, folder: Path) -> tuple[float, float]:
    """The processor seconds of the build, and the peak megabytes of this process, the invented data included."""
    data = report_data(many(answers))
    start = time.process_time()
    build_site(data, folder)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - start, peak / (1024**2 if sys.platform == "darwin" else 1024)


def browse(folder: Path, figures: int) -> tuple[float, float]:
    """The milliseconds of the page's main thread that it takes to load the list of figures, and to search it."""
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=find_chromium(Machine())).new_page()
        tab.set_default_timeout(600_000)
        tab.route(lambda url: not url.startswith("file:"), lambda route: route.abort())
        tools = tab.context.new_cdp_session(tab)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy() -> float:
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        tab.goto((folder / "figures.html").as_uri())
        loading = busy()
        tab.get_by_text(f"{figures:,} of {figures:,} figures", exact=True).wait_for()
        before = busy()
        tab.fill("[name=q]", "monthly gemini 12")
        return loading, busy() - before


def main() -> int:
    """Print one line for each size, and their ratio."""
    seconds, peaks = [], []
    for answers in SIZES:
        with TemporaryDirectory() as scratch, ProcessPoolExecutor(1, get_context("spawn")) as fresh_process:
            took, peak = fresh_process.submit(build, answers, Path(scratch)).result()
            megabytes = sum(path.stat().st_size for path in Path(scratch).rglob("*")) / 1024**2
            loading, search = browse(Path(scratch), 15 * answers)
        seconds.append(took)
        peaks.append(peak)
        print(
            f"{answers:6,} answers: built in {took:.1f} s and {peak:.0f} MB, {megabytes:.0f} MB on disk; "
            f"the figures load in {loading:.0f} ms and are searched in {search:.0f} ms"
        )
    print(f"Ten times the answers take {seconds[1] / seconds[0]:.1f} times as long.")
    return int(seconds[1] > MOST_TIMES * seconds[0] or max(peaks) > MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
