"""Deciding which segment of a space to build next."""

from service.collections.shared.segments import Segment, most_rows, segments_of, share_left, tail_start
from service.collections.shared.session import PostgresSession
from service.collections.spaces import Space

_LEAST_LEFT = 0.5  # a segment that has lost more of its rows is built again
_LOADING_SHARE = 0.05  # a tail that grew by more than this since the last look is being loaded
_QUIET_TAIL_SHARE = 0.1  # of the usual size, that is worth indexing once writes have stopped


def next_range(
    session: PostgresSession, space: Space, dim: int, least_rows: int, new_serials: int
) -> tuple[int, int] | None:
    """The serials that it should cover: above the first, up to the second. `new_serials` came since the last look."""
    segments, most = segments_of(session, space), most_rows(dim)
    start = tail_start(segments)
    tail = f"SELECT serial FROM {space.table} WHERE serial > ? AND serial <= ? ORDER BY serial LIMIT ?"
    [[size, last]] = session.run(f"SELECT count(*), max(serial) FROM ({tail}) AS tail", start, space.revision, most)
    enough = max(1, least_rows * (_QUIET_TAIL_SHARE if segments and not new_serials else 1))
    if size == most or (size >= enough and new_serials <= _LOADING_SHARE * size):
        return _merged_start(segments, size, most), last
    worn = (segment for segment in segments if share_left(session, space, segment) < _LEAST_LEFT)
    return next(((segment.after, segment.last) for segment in worn), None)


def _merged_start(segments: list[Segment], size: int, most: int) -> int:
    """Neighbours of like size are merged, so there are few segments, and a row is indexed only a few times."""
    kept = segments.copy()
    while kept and kept[-1].size < 2 * size and kept[-1].size + size <= most:
        size += kept.pop().size
    return tail_start(kept)
