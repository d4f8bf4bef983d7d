"""Rates from frames with real dates."""

from datetime import date
from fractions import Fraction

import pandas as pd
import pytest

import hedgewalk

DAYS = pd.to_datetime(["2024-03-01", "2024-03-05", "2024-03-02", "2024-03-04", "2024-03-03"])
LOG = pd.DataFrame(
    {"id": [1, 1, 2, 2, 3], "time": DAYS, "state": ["open", "done", "open", "done", "open"]}
)

pytestmark = pytest.mark.filterwarnings("ignore::hedgewalk.InputWarning")


def test_events_count_open_records_until_the_closing_date():
    for closed in [date(2024, 3, 7), pd.Timestamp("2024-03-07"), "2024-03-07"]:
        fit = hedgewalk.fit(LOG, records="events", per="day", closed=closed, exact=True)
        assert (fit.rates["open"]["done"], fit.exposure["open"]) == (Fraction(1, 5), 10)


def test_visits_take_their_jumps_as_pairs():
    settings = {"records": "visits", "per": "day", "exact_entry": "done"}
    found = hedgewalk.solve(LOG, allow=[("open", "done")], **settings)
    assert float(found.expected_time) == pytest.approx(3)
    assert float(found.standard_errors.expected_time) == pytest.approx(3 / 2**0.5, rel=1e-4)
