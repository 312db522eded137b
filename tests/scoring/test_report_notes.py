"""What a report counts, keeps apart, and says of that."""

from contextlib import closing

from aah_app.store import search
from aah_app.store.sessions import Store
from tests.support.reports import made, report_of, stored


def test_what_is_included_counts_beside_an_origin_filter():
    sessions = [made(0, "pass", origin=origin) for origin in ("live", "batch", "fork", "fork", "practice")]
    report = report_of(sessions, filters=[("origin", "live")], include=["fork"])
    assert report.size == 3
    assert report.notes() == ["Only sessions with origin=live, origin=fork.", "Included on request: 2 fork sessions."]
    rates = report.table("rates")
    with closing(Store(stored(sessions))) as store:
        assert len(search.find(store, report.query.behind(rates.rows[0], rates.keys)).rows) == 3
