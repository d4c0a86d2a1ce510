"""Decides whether the query string of a run is a navigation, or only a late echo of our own.

The browser reports its query string with every rerun request. A request can cross a write of ours
on the wire, and Streamlit can drop the write of an interrupted run. So the browser may show any
query from the last that it reported to the last that was written, and none of those is a
navigation. Back and Forward always are, and Streamlit marks their requests.
"""

from collections.abc import Mapping
from dataclasses import dataclass

Query = Mapping[str, str]

MAX_KNOWN_QUERIES = 64


@dataclass(frozen=True)
class QuerySync:
    """`known_queries` are those that the browser may be showing, oldest first."""

    known_queries: tuple[Query, ...] = ()

    def receive(self, query: Query, is_history_navigation: bool) -> tuple["QuerySync", bool]:
        """Return the new synchronization state, and whether `query` is a navigation."""
        if is_history_navigation:
            # It goes first, because the earlier writes may still arrive after it.
            return QuerySync((query, *self.known_queries[1 - MAX_KNOWN_QUERIES :])), True
        if query in self.known_queries:
            return QuerySync(self.known_queries[self.known_queries.index(query) :]), False
        return QuerySync((query,)), True

    def record(self, query: Query) -> "QuerySync":
        if self.known_queries[-1:] == (query,):
            return self
        return QuerySync((*self.known_queries, query)[-MAX_KNOWN_QUERIES:])

    def is_confirmed(self, query: Query) -> bool:
        """Whether the browser shows `query`, with no other write on its way."""
        return self.known_queries == (query,)
