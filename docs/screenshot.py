"""Make the README's picture: python docs/screenshot.py RESULT.json [PICTURE.png]

It needs the `dev` extra, and `chromium` on the PATH.
"""

import shutil
import tempfile
from pathlib import Path

import click
from playwright.sync_api import sync_playwright

from airjudge.reports.html import to_html
from airjudge.reports.json import load_result

WIDTH = 1240
MARGIN = 12


@click.command()
@click.argument("result", type=click.Path(exists=True, path_type=Path))
@click.argument("picture", type=Path, default=Path(__file__).with_name("report.png"))
def main(result: Path, picture: Path) -> None:
    """Picture the report of RESULT, down to the evidence for its weakest answer."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = Path(folder, "report.html")
        report.write_text(to_html(load_result(result)), encoding="utf-8")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 900}, device_scale_factor=1.5)
        page.goto(report.as_uri())
        page.locator("th.score").first.click()
        page.locator(".row", has_text="unsupported claim").first.click()
        page.mouse.move(0, 0)
        bottom = page.locator(".sample > *").first.evaluate(
            "node => node.getBoundingClientRect().bottom + scrollY"
        )
        page.set_viewport_size({"width": WIDTH, "height": round(bottom) + MARGIN})
        page.evaluate("scrollTo(0, 0)")
        page.screenshot(path=picture)


if __name__ == "__main__":
    main()
