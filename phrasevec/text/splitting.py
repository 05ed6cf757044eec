"""How one model splits text into its words."""

from collections.abc import Mapping, Sequence

from phrasevec.text.tokeniser import split_on_spaces, tokenise_all


class Splitter:
    """The tokeniser, then the multiword tokens that the model learned from its treebank: German "im" is "in dem"."""

    def __init__(self, *, splits_text: bool = True, multiword_tokens: Mapping[str, Sequence[str]] = {}) -> None:
        self._splits_text = splits_text
        surfaces = map(tuple, self._tokens(list(multiword_tokens)))
        self._expansions = dict(zip(surfaces, multiword_tokens.values(), strict=True))
        self._longest = max(map(len, self._expansions), default=0)

    def __call__(self, texts: Sequence[str]) -> list[list[str]]:
        tokens = self._tokens(texts)
        return list(map(self._expand, tokens)) if self._expansions else tokens

    def _tokens(self, texts: Sequence[str]) -> list[list[str]]:
        """For a language that the tokeniser cannot split, the user puts spaces between the words."""
        return tokenise_all(texts) if self._splits_text else list(map(split_on_spaces, texts))

    def _expand(self, tokens: list[str]) -> list[str]:
        """To the tokeniser, one multiword token may be several, as Italian "dell'" is. The longest wins."""
        words: list[str] = []
        start = 0
        while start < len(tokens):
            runs = (tuple(tokens[start : start + length]) for length in range(self._longest, 0, -1))
            run = next((run for run in runs if run in self._expansions), (tokens[start],))
            words += self._expansions.get(run, run)
            start += len(run)
        return words
