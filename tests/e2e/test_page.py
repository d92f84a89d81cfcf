"""The web page, in Chromium."""

import csv

import pytest
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)> 🍣 I used to be a banker, but I lost interest."


@pytest.fixture
def page(stack, browser):
    origin = str(stack.http.base_url)
    with browser.new_context(
        base_url=origin, permissions=["clipboard-read", "clipboard-write"]
    ) as context:
        page, surprises = context.new_page(), []
        page.on("pageerror", lambda error: surprises.append(error))
        page.on("dialog", lambda dialog: surprises.append(dialog.message))
        page.on("request", lambda r: r.url.startswith(origin) or surprises.append(r.url))
        yield page
    assert surprises == []


def test_pairs_can_be_pinned_kept_copied_and_shared(page):
    page.goto("/")
    pairs = page.locator("#pairs .finds button")
    expect(pairs.first.locator("mark")).to_have_count(2)

    page.get_by_label("First category").fill("colors")
    page.get_by_label("Second category").fill("cars")
    page.keyboard.press("Enter")
    page.locator(".left").get_by_role("button", name="amber", exact=True).click()
    expect(page.get_by_role("heading", name="Pairs with “amber”")).to_be_visible()
    page.goto(page.url)
    expect(pairs.first).to_contain_text("amber")

    pairs.first.focus()
    for key in ("Enter", "ArrowDown", "Space"):
        page.keyboard.press(key)
    page.get_by_role("button", name="Copy").click()
    copied = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert [line.split()[:2] for line in copied] == [["amber", "~"]] * 2
    page.emulate_media(media="print")
    assert (page.locator("#kept li").first.is_visible(), pairs.first.is_visible()) == (True, False)


def test_topic_puns_and_domains_have_tabs_and_empty_and_error_states(page):
    page.goto("/?view=topic&topic=cheese&texts=Have+a+great+day")
    expect(page.locator("#topic .finds button").first).to_contain_text("Have a grate day")
    page.get_by_label("Your own sentences").fill("寿司")
    page.get_by_role("button", name="Make puns").click()
    expect(page.locator("#topic .state")).to_contain_text("No word of that topic fits")

    page.get_by_role("link", name="Domain names").click()
    expect(page.locator("#domains .finds button").first).to_contain_text(".")
    page.locator("#domains input").fill("zzqqxx")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("is not a known word")


def test_analyse_marks_the_pun_and_shows_markup_as_text(page):
    page.goto("/?view=analyse")
    page.get_by_label("Texts, one to a line").fill(MARKUP)
    page.get_by_role("button", name="Analyse").click()
    expect(page.locator("#analyse .quote")).to_have_text([MARKUP])
    expect(page.locator("#analyse mark")).to_have_text("interest")
    expect(page.locator("#analyse .meanings p")).to_have_count(2)
    expect(page.locator("main img")).to_have_count(0)


def test_augment_shows_differences(page):
    page.goto("/?view=augment")
    expect(page.locator("#augment .loading")).to_be_visible()
    expect(page.locator("#augment .variant ins").first).to_be_visible()


def test_a_file_goes_from_drop_to_download(page):
    page.goto("/?view=jobs")
    content = b"no;<b>line</b>\n1;I used to be a banker, but I lost interest.\n"
    file = {"name": "<i>mine.csv", "mimeType": "text/csv", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_label("Text column").select_option("<b>line</b>")
    page.get_by_role("button", name="Start job").click()
    card = page.locator("#jobs .card", has_text="<i>mine.csv")
    expect(card).to_contain_text("1 of 1 rows · 1 with a pun")
    with page.expect_download() as download:
        card.get_by_role("button", name="CSV").click()
    (row,) = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert row["candidate_word"] == "interest"


@pytest.mark.parametrize("view", ["pairs", "topic", "analyse", "jobs"])
def test_nothing_is_wider_than_a_phone(page, view):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"/?view={view}")
    expect(page.locator(f"#{view} .result")).to_have_attribute("aria-busy", "false")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
