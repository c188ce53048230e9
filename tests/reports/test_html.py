"""The page, in headless Chromium."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright
from reports.made_up import awkward, full, run, sample, typical

from airjudge.reports.html import to_html
from airjudge.reports.redaction import redact
from airjudge.reports.text import printable
from airjudge.results import Detail, Evidence, Source

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. Any request, dialog, script error or CSP complaint fails the test."""
    page = browser.new_page(offline=True)
    path = tmp_path / "report.html"
    trouble = []
    page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))

    def show(result):
        path.write_text(to_html(result), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert trouble == []


def ids(page):
    return page.locator(".row button").all_text_contents()


def test_the_summary_and_the_judge(show):
    page = show(typical(thresholds={"faithfulness": 0.9}, weak_checks={"support": "2 of 9"}))
    text = " ".join(page.inner_text("main").split())
    assert "50% Answers with an unsupported claim 1 of 2" in text
    assert "answerRelevance 0.85 0.21 to 1.00" in text
    assert "2 scored · 1 failed" in text
    assert "Missed faithfulness is 0.8000" in text
    assert "allowed anyway: 2 of 9" in text
    assert "a-set 0.86" in text
    histogram = page.locator(".histogram").first.get_attribute("aria-label")
    assert histogram.endswith(": 0, 0, 0, 0, 0, 0, 1, 0, 0, 1")
    assert "not measured" in show(typical(judge=None)).inner_text("#judge")


def test_the_keyboard_opens_claims_marked_by_code_point(show):
    page = show(typical())
    page.get_by_role("button", name="hours").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator("mark").all_text_contents() == ["Refunds take 5 days.", "We add a voucher."]
    assert page.inner_text("mark.unsupported") == "We add a voucher."
    assert "Chunk 2…Billing. Refunds take 5 days. Ask us.…" in page.text_content(".verdict")
    page.keyboard.press("Space")
    assert page.locator(".detail").count() == 0


def test_sort_search_and_filter(show):
    page = show(typical())
    for expected in (["refund", "hours", "broken"], ["hours", "refund", "broken"]):
        page.locator("th.score").first.click()
        assert ids(page) == expected
    page.fill("#search", "VOUCHER add")
    assert ids(page) == ["refund"]
    page.fill("#search", "")
    page.select_option("#show", "failed")
    assert ids(page) == ["broken"]
    page.select_option("#show", "all")
    page.select_option("#tenant", label="north")
    assert ids(page) == ["hours"]
    assert page.locator("tfoot .pill").all_text_contents() == ["1.00", "0.80", "0.90"]


@pytest.mark.parametrize(
    "result",
    [
        *map(awkward, range(4)),
        run([full("</script><img src=x onerror=alert(1)>", "<img src=x>", "<img src=x>")]),
        run([full("<!--<script>", "constructor", "__proto__"), sample("b", toString=1.0)]),
    ],
)
def test_markup_stays_text(show, result):
    page = show(result)
    page.locator(".row button").first.click()
    assert page.locator("img, main script, main a").count() == 0
    assert page.locator(".row").count() == len(result.samples)
    assert page.text_content("mark") == printable(result.samples[0].answer, multiline=True)
    assert page.text_content(".cards h3") == printable(result.meta.metrics[0])
    assert str(2**63) in page.text_content(".detail")


def test_chunks_that_two_metrics_share_are_listed_once(show):
    chunks = tuple(Evidence(0.3 * n, source=Source(n, "Text")) for n in (1, 2))
    row = sample("a", best=0.6, all=0.45)
    row.details.update(
        best=Detail("scored", evidence=chunks[1:]), all=Detail("scored", evidence=chunks)
    )
    page = show(run([row]))
    page.click(".row")
    assert page.locator(".detail h3").all_text_contents() == ["Chunks (all, best)"]


def test_a_redacted_sample_keeps_its_verdicts(show):
    page = show(redact(typical()))
    page.get_by_role("button", name="refund").click()
    assert "Unsupported" in page.inner_text(".detail")


def test_a_run_with_no_samples(show):
    assert show(run([], metrics=["m"])).inner_text("#position") == "0 samples"


def test_a_large_run_is_drawn_a_page_at_a_time(show):
    one = sample(m=0.5)
    page = show(run([replace(one, id=f"s{n}") for n in range(10_000)]))
    page.click("#next")
    assert ids(page) == [f"s{n}" for n in range(50, 100)]
    page.fill("#search", "s9999")
    assert page.inner_text("#position") == "1–1 of 1 sample, filtered from 10,000"
    page.fill("#search", "")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.inner_text("#position") == "1–1,000 of 10,000 samples"


def test_light_dark_and_print(show):
    page = show(typical())

    def ink():
        return page.evaluate("getComputedStyle(document.body).color")

    light = ink()
    page.emulate_media(color_scheme="dark")
    assert ink() != light
    page.click("#theme")
    assert ink() == light
    page.click("#theme")
    page.emulate_media(media="print")
    assert ink() == light
    assert not page.is_visible("#search")
