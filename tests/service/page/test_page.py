"""The page's phrase tools and the API reference, in a real browser."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.programs import require
from tests.servers import environment, running

KEY = "a-key-for-tests"
MARKUP = "<img src=x onerror=alert(1)> <b>it's</b>"


@pytest.fixture(scope="module")
def locked(browser):
    with running(api_key=KEY) as started:
        yield started


def settled(page, section):
    expect(page.locator(section)).to_have_attribute("aria-busy", "false")
    return page.locator(section)


def figures(scope):
    return [float(text) for text in scope.locator(".figure").all_text_contents()]


def test_the_page_says_what_words_were_read_as(visit, server):
    page = visit(server)
    settled(page, "#explore")
    page.get_by_label("Phrase", exact=True).fill("sr managment role")
    expect(settled(page, "#explore")).to_contain_text("Read as: sr → senior, managment → management")


def test_a_phrase_shows_its_arcs_weights_and_neighbours(visit, server):
    page, phrase = visit(server), "the old truck driver"
    settled(page, "#explore")
    page.get_by_label("Phrase", exact=True).fill(phrase)
    explore = settled(page, "#explore")
    tokens = server.post("/compose", phrases=[phrase], explain=True)["results"][0]["tokens"]
    assert explore.locator(".form").all_text_contents() == phrase.split()
    assert sorted(explore.locator(".arc").all_text_contents()) == sorted(t["relation"] for t in tokens if t["head"])
    assert explore.locator(".weight").all_text_contents() == [f"{token['weight']:.0%}" for token in tokens]
    neighbors = server.post("/nearest", queries=[phrase], k=8, distinct=True)["results"][0]["neighbors"]
    assert explore.locator("ol button").all_text_contents() == [neighbor["text"] for neighbor in neighbors]

    page.get_by_label("Phrase", exact=True).fill("a " * 300)
    expect(explore.get_by_role("alert")).to_contain_text("300 tokens, but the limit is 256")
    expect(explore.locator(".parse")).to_have_count(0)


def test_two_phrases_are_compared(visit, server):
    page, pair = visit(server), ["vast amount", "large quantity"]
    settled(page, "#compare")
    page.get_by_label("First phrase").fill(pair[0])
    page.get_by_label("Second phrase").fill(pair[1])
    composers = server.client.get("/info").json()["composers"]
    scores = [server.post("/similarity", pairs=[pair], composer=name)["scores"][0] for name in composers]
    assert figures(settled(page, "#compare")) == pytest.approx(scores, abs=6e-4)


def test_what_is_typed_stays_text_and_fits_a_narrow_screen(visit, server):
    page, typed = visit(server, width=320), f"{MARKUP} {'x' * 80}"
    settled(page, "#explore")
    for field in page.get_by_role("textbox").all():
        field.fill(typed)
    page.get_by_role("button", name="Runners-up").click()
    assert page.locator("#match .phrase").all_text_contents() == [typed] * 3
    assert "".join(settled(page, "#explore").locator(".form").all_text_contents()) == typed.replace(" ", "")
    expect(page.locator("main img, main b")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_keyboard_alone_gives_the_key_and_follows_a_neighbour(visit, locked):
    page = visit(locked)
    for key, cue in [("wrong", "This service needs its key"), (KEY, "The service refused that key")]:
        expect(page.get_by_text(cue)).to_be_visible()
        page.keyboard.type(key)
        page.keyboard.press("Enter")
    first = settled(page, "#explore").locator("ol button").first
    neighbour = first.text_content()
    for _ in range(20):
        if first.evaluate("button => button === document.activeElement"):
            break
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#phrase")).to_have_value(neighbour)
    expect(page.locator("#phrase")).to_be_focused()
    assert page.evaluate("localStorage.length + document.cookie + location.search") == "0"


def test_every_example_in_the_reference_runs_from_top_to_bottom(visit, locked):
    page = visit(locked, "/docs")
    page.get_by_role("button", name="Authorize").first.click()
    dialog = page.locator(".modal-ux")
    dialog.get_by_role("textbox").fill(KEY)
    dialog.get_by_role("button", name="Apply credentials").click()
    dialog.get_by_role("button", name="Close").click()

    operations = page.locator(".opblock")
    expect(operations).to_have_count(sum(map(len, locked.client.get("/openapi.json").json()["paths"].values())))
    for operation in operations.all():
        # A real click would wait for the section to finish sliding open.
        operation.locator(".opblock-summary-control").dispatch_event("click")
        # The button comes before Swagger UI has resolved the operation, and does nothing until then.
        operation.locator(".responses-table").wait_for(state="attached")
        operation.locator("button.execute").dispatch_event("click")
        expect(operation.locator(".live-responses-table tbody .response-col_status")).to_have_text(re.compile("^20"))

    compose = operations.first
    compose.locator("textarea").fill(json.dumps({"phrases": ["it's $HOME"], "explain": True}))
    compose.get_by_role("button", name="Execute").click()
    expect(curl := compose.locator(".curl")).to_contain_text("$HOME")
    require("curl")
    env = environment() | {"no_proxy": "*"}
    reply = json.loads(subprocess.run(curl.text_content(), shell=True, env=env, capture_output=True).stdout)
    assert [token["text"] for token in reply["results"][0]["tokens"]] == ["it", "'s", "$", "home"]


@pytest.mark.parametrize("path", ["/static/missing.js", "/static/..%2Fapp.py", "/static/"])
def test_only_the_pages_own_files_are_served(server, path):
    reply = server.client.get(path)
    assert (reply.status_code, reply.json()["error"]["code"]) == (404, "not_found")
