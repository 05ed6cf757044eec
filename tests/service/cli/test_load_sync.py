"""phrasevec load --sync"""

import pytest

from phrasevec.errors import UserError
from tests.lists import Remote, ids, titles
from tests.servers import running


@pytest.fixture(scope="module")
def service():
    """With limits low enough that removing takes several requests."""
    with running(max_candidates=300, max_body_bytes=20_000) as started:
        yield started


@pytest.fixture
def jobs(service):
    return Remote(service)


@pytest.fixture
def load(phrasevec, save, jobs):
    def run(lines, *flags):
        file = save("jobs.csv", *lines)
        return phrasevec("load", file, "--url", jobs.server.url, "--collection", jobs.name, *flags).stderr

    return run


def test_only_sync_removes_what_left_the_file(load, jobs):
    first = load(["id,title", "1,chef", "a/b,nurse", "3,poet"], "--id-column", "id", "--sync")
    assert f"into {jobs.name}, removing 0 items. It holds 3 items." in first
    edited = ["id,title", "1,head chef", "3,", "4,pilot"]
    assert "replacing 1 item. It holds 4 items." in load(edited, "--id-column", "id")
    assert "replacing 2 items and removing 2 items. It holds 2 items." in load(edited, "--id-column", "id", "--sync")
    assert {(one["id"], one["text"]) for one in jobs.nearest("nurse")} == {("1", "head chef"), ("4", "pilot")}


def test_without_ids_a_row_that_moved_is_not_counted_as_removed(load, jobs):
    load(["title,city", "poet,Bern", "chef,Rome", "chef,Rome", "nurse,Oslo", "pilot,Riga"])
    said = load(["title,city", "chef,Rome", "chef,Rome", "nurse,Oslo", "pilot,Kyiv"], "--sync")
    assert "replacing 3 items and removing 2 items. It holds 4 items." in said
    assert sorted(item["metadata"]["city"] for item in jobs.items()) == ["Kyiv", "Oslo", "Rome", "Rome"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "empty"),
        (["id,title"], "no phrases"),
        (["id,title", "1,chef", '2,"nur'], "line 3"),
        (["id,title", "1,chef", "4," + "a " * 300], "line 3"),
    ],
)
def test_nothing_is_removed_unless_the_whole_file_was_read_and_written(load, jobs, lines, message):
    flags = "--id-column", "id", "--column", "title", "--sync"
    load(["id,title", "1,chef", "2,nurse", "3,poet"], *flags)
    with pytest.raises(UserError, match=message):
        load(lines, *flags, "--allow-shrink")
    assert ids(jobs.items()) == ["1", "2", "3"]


@pytest.mark.parametrize("id_length", [4, 200])
def test_a_file_that_may_be_cut_off_changes_nothing_until_that_is_allowed(load, jobs, id_length):
    lines = ["id,title", *(f"{i:0{id_length}},{title}" for i, title in enumerate(titles(1200)))]
    flags = "--id-column", "id", "--sync"
    load(lines, *flags)
    before, short = jobs.items(), [*lines[:100], "new,chef"]
    with pytest.raises(UserError, match=r"100 rows would replace the 1,200 items .* give --allow-shrink"):
        load(short, *flags)
    assert jobs.items() == before
    assert "removing 1,101 items. It holds 100 items." in load(short, *flags, "--allow-shrink")
    assert ids(jobs.items()) == [*ids(before[:99]), "new"]


def test_allow_shrink_needs_sync(load):
    with pytest.raises(UserError, match="--allow-shrink is for --sync"):
        load(["title", "chef"], "--allow-shrink")
