"""A model's tags and relations, and finding a caller's among them."""

from collections.abc import Sequence

# Universal Dependencies and spaCy's English models name some relations differently.
_SYNONYMS = [
    ("obj", "dobj"),
    ("iobj", "dative"),
    ("nsubj:pass", "nsubjpass"),
    ("csubj:pass", "csubjpass"),
    ("aux:pass", "auxpass"),
    ("nmod:poss", "poss"),
    ("acl:relcl", "relcl"),
    ("compound:prt", "prt"),
    ("det:predet", "predet"),
    ("cc:preconj", "preconj"),
    ("obl:npmod", "npadvmod"),
    ("nn", "compound"),
    ("flat", "compound"),
    ("ROOT", "root"),
    ("CONJ", "CCONJ"),
]
_ALIASES = {second: first for first, second in reversed(_SYNONYMS)} | dict(_SYNONYMS)


class Labels:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.unknown = len(names)
        self._ids = {name: i for i, name in enumerate(names)}

    def __len__(self) -> int:
        """The number of ids, `unknown` included."""
        return self.unknown + 1

    def find(self, name: str) -> int:
        """As given, then by alias, then without its subtype."""
        base = name.partition(":")[0]
        for candidate in (name, _ALIASES.get(name), base, _ALIASES.get(base)):
            if candidate in self._ids:
                return self._ids[candidate]
        return self.unknown

    def knows(self, name: str) -> bool:
        return name in self._ids or _ALIASES.get(name) in self._ids
