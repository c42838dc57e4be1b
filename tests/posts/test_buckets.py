from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from chatterscope.dumps.catalog import SHARD_POSTS, shard_ranges
from chatterscope.posts.buckets import BucketSize, main_stretch

SIZES = st.sampled_from(["1 hour", "5 hours", "1 day", "3 days", "1 week", "2 months", "1 year"])
ZONES = st.sampled_from(["UTC", "America/New_York", "Asia/Kolkata", "America/Sao_Paulo"])
# Around New York's two changes of the clock in 2012, and any time at all.
SECONDS = st.one_of(
    st.integers(1331440000, 1331480000),
    st.integers(1351990000, 1352030000),
    st.integers(10**8, 2**31),
)


def named(size, moment, timezone="UTC"):
    buckets = BucketSize.parse(size, timezone)
    return buckets.name(buckets.at(int(moment.replace(tzinfo=UTC).timestamp())))


def test_buckets_count_from_1970_on_the_studys_clock():
    assert named("2 months", datetime(2020, 2, 29)) == "2020-01-01"
    assert named("1 week", datetime(2012, 10, 31)) == "2012-10-29"
    assert named("1 day", datetime(2012, 10, 30, 2), "America/New_York") == "2012-10-29"
    assert named("6 hours", datetime(2012, 10, 30, 2), "America/New_York") == "2012-10-29T18"


@given(SIZES, ZONES, SECONDS)
def test_a_moment_lies_in_its_bucket(size, zone, second):
    buckets = BucketSize.parse(size, zone)
    span = buckets.span(number := buckets.at(second))
    assert span.start <= second < span.end == buckets.span(number + 1).start
    assert buckets.named(buckets.name(number)) == number
    assert buckets.name(number)[:10] <= str(datetime.fromtimestamp(second, ZoneInfo(zone)).date())


def test_a_stray_date_does_not_stretch_the_study_but_a_thin_new_day_does():
    days = {"1999-01-01": 1, "2020-01-05": 900, "2020-02-05": 900, "2020-03-01": 1, "2021-06-01": 2}
    assert main_stretch(days) == ("2020-01-05", "2020-03-01")


@given(
    st.dictionaries(st.dates(date(2019, 12, 1), date(2020, 4, 1)), st.integers(1, 2 * SHARD_POSTS))
)
def test_shards_are_small_and_a_later_day_moves_no_earlier_shard_that_was_full(days):
    ranges = list(shard_ranges(days))
    for first, last, slices in ranges:
        assert sum(n for day, n in days.items() if first <= day <= last) <= slices * SHARD_POSTS
    assert all(sum(first <= day <= last for first, last, _ in ranges) == 1 for day in days)
    later = list(shard_ranges(days | {date(2020, 4, 2): 1000}))
    assert {*ranges[:-1]} <= {*later}
