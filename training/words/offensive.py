"""English slurs and obscenities. They keep their vectors, but are never offered as a neighbour.

The lists are in ROT13, so that nobody has to read them by accident.
"""

import codecs
import re

_ANYWHERE = (
    "nffubyr ovgpu pbpxfhpx phag qvpxurnq sntt shpx tbyyvjbt wvtnobb avtt cvpxnavaa enturnq furznyr fuvg "
    "gbjryurnq jrgonpx juber "
)
_WHOLE_WORDS = (
    "nob ornare oybjwbo puvanzna puvanzra puvax pbpx pbbyvr pbba pevccyr phz qntb qnexvr qnexl qlxr snt tvccb "
    "tbbx tevatb tlc tlccb unysoerrq unaqwbo urro ubr ubzb ubaxrl ubaxl ubggragbg ulzvr vawha wnc wrjrff xnssve "
    "xnsve xvxr xenhg yrfob yvogneq zvqtrg zvys zbatbybvq zhynggb arterff arteb artebr artebvq avoon avt avten "
    "bpgbebba cnxv cvxrl cbynpx cbbs cbbsgre chffvr chffl dhnqebba erqfxva ergneq ergneqrq fnzob fxnax fyhg "
    "fyhggl fbqbzvgr fcnm fcvp fcvpx fdhnj gneq gubg gvgf gvggvr gvggl genaavr genaal gjng jnax jnaxre jvttre jbt "
    "jbc lvq "
)


def _either(listed: str) -> str:
    return "|".join(codecs.decode(listed, "rot13").split())


_OFFENSIVE = re.compile(rf"{_either(_ANYWHERE)}|\b(?:{_either(_WHOLE_WORDS)})s?\b")


def is_offensive(text: str) -> bool:
    return _OFFENSIVE.search(text) is not None
