"""Deciding which segment of a space to build next."""

from service.collections.shared.segments import IndexSettings, Segment, segments_of, share_left, tail_start
from service.collections.shared.session import PostgresSession
from service.collections.spaces import Space

_LEAST_LEFT = 0.5  # a segment that has lost more of its rows is built again
_LOADING_SHARE = 0.05  # a tail that grew by more than this since the last look is being loaded
_QUIET_TAIL_SHARE = 0.1  # of the usual size, that is worth indexing once writes have stopped


def next_range(
    session: PostgresSession, space: Space, settings: IndexSettings, new_serials: int
) -> tuple[int, int] | None:
    """The serials that it should cover: above the first, up to the second. `new_serials` came since the last look."""
    segments, least_rows, most = segments_of(session, space), settings.least_rows, settings.most_rows
    start = tail_start(segments)
    tail = f"SELECT serial FROM {space.table} WHERE serial > ? AND serial <= ? ORDER BY serial LIMIT ?"
    [[size, last]] = session.run(f"SELECT count(*), max(serial) FROM ({tail}) AS tail", start, space.revision, most)
    is_loading, is_quiet = new_serials > _LOADING_SHARE * size, not new_serials
    enough = least_rows * _QUIET_TAIL_SHARE if segments and is_quiet else least_rows
    # What is built during a load would soon be merged, and so built again, unless it is full.
    if size == most or (size >= enough and not is_loading):
        return _merged_start(segments, size, most), last
    worn = (segment for segment in segments if share_left(session, space, segment) < _LEAST_LEFT)
    return next(((segment.after, segment.last) for segment in worn), None)


def _merged_start(segments: list[Segment], size: int, most: int) -> int:
    """Neighbours of like size are merged, so there are few segments, and a row is indexed only a few times."""
    kept = segments.copy()
    while kept and kept[-1].size < 2 * size and kept[-1].size + size <= most:
        size += kept.pop().size
    return tail_start(kept)
