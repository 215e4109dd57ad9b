"""When a job is due, and what state it is in."""

from dataclasses import replace
from datetime import datetime

import pytest

from lpgraph import InputError
from lpgraph.jobs.listing import state
from lpgraph.jobs.schedule import back_off, due_at, next_time
from lpgraph.store.jobs import Job


def at(text):
    return datetime.fromisoformat(text + "+00:00").timestamp()


NIGHTLY = Job(
    "people",
    "people",
    "PREDICTED",
    at("2026-01-01 12:00"),
    cron="0 3 * * *",
    served_at=at("2026-01-01 03:00:01"),
)


@pytest.mark.parametrize(
    ("cron", "after", "expected"),
    [
        ("0 3 * * *", "2026-01-10 12:00", "2026-01-11 02:00"),
        ("0 3 * * *", "2026-07-10 12:00", "2026-07-11 01:00"),
        ("30 2 * * *", "2026-03-28 12:00", "2026-03-29 01:00"),  # the clocks skip 02:30, and it runs at 03:00
        ("30 2 * * *", "2026-10-25 00:30", "2026-10-26 01:30"),  # they repeat it, and it runs once
    ],
)
def test_times_follow_their_zone(cron, after, expected):
    assert next_time(cron, "Europe/Paris", at(after)) == at(expected)


def test_the_next_time_is_never_past_while_the_clocks_go_back():
    for minutes in range(0, 180, 5):
        after = at("2026-10-24 23:30") + 60 * minutes
        for cron in ("30 2 * * *", "*/10 * * * *", "0,45 2 * * *"):
            assert next_time(cron, "Europe/Paris", after) > after


@pytest.mark.parametrize(
    ("cron", "zone", "words"),
    [
        ("nightly", "UTC", "no cron line"),
        ("61 3 * * *", "UTC", "bad minute"),
        ("0 3 30 2 *", "UTC", "bad day-of-month"),
        ("0 3 * * *", "Europe/Pariss", "did you mean 'Europe/Paris'"),
        ("0 3 * * *", "Europe", "unknown time zone"),
    ],
)
def test_bad_times_are_refused(cron, zone, words):
    with pytest.raises(InputError, match=words):
        next_time(cron, zone, 0)


def test_retries_back_off_to_an_hour():
    assert [back_off(count) for count in (1, 2, 3, 8, 10_000)] == [30, 60, 120, 3600, 3600]
    assert due_at(replace(NIGHTLY, failures=2, failed_at=at("2026-01-02 03:10"))) == at("2026-01-02 03:11")


def test_a_job_that_keeps_killing_its_worker_backs_off_too():
    died = replace(NIGHTLY, now=at("2026-01-02 03:11"), holder="gone", lease_until=at("2026-01-02 03:10"))
    assert due_at(died) == at("2026-01-02 03:00")
    assert due_at(replace(died, failures=3)) == at("2026-01-02 03:12")


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, "new"),
        ({"succeeded_at": 1.0, "now": at("2026-01-02 03:04")}, "ok"),
        ({"succeeded_at": 1.0, "now": at("2026-01-02 03:06")}, "overdue"),
        ({"succeeded_at": 1.0, "now": at("2030-01-01 00:00"), "cron": None}, "ok"),
        ({"failures": 1}, "failed"),
        ({"holder": "alive", "lease_until": NIGHTLY.now + 1}, "running"),
        ({"holder": "dead", "lease_until": NIGHTLY.now - 1}, "failed"),
    ],
)
def test_states(changes, expected):
    assert state(replace(NIGHTLY, **changes)) == expected
