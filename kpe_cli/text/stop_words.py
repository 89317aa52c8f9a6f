"""Words that neither open nor close a keyphrase."""

from functools import cache

from kpe_cli.text import arabic
from kpe_cli.text.normalize import folded

_ENGLISH = frozenset(
    """
    a about above according across after again against all allow allows almost along already also although always
    am among an and another any are around as at based be became because become becomes been before being below
    between beyond both but by called can cannot cf. compared considered could demonstrate demonstrated describe
    described describes developed did discuss discussed discusses do does doing done due during e.g. each either
    especially et etc even ever every few find finds for found from further furthermore get give given gives had has
    have having he hence her here him his how however i i.e. if in include includes including instead into
    introduce introduced introduces is it its itself just least less like made make makes many may me might more
    moreover most much must my namely neither never new no nor not now obtain obtained of off often on once one only
    onto or other others our out over own paper per present presented presents propose proposed proposes provide
    provided provides quite rather respectively 's same several shall she should show showed shown shows since so
    some still such than that the their them themselves then there thereby therefore these they this those though
    three through throughout thus to together too toward towards two under until up upon us use used uses using
    various very via vs. was we well were what when where whereas whether which while who whom whose why will with
    within without would yet you your
    """.split()
)
_ARABIC = """
    في من إلى على عن مع حتى منذ خلال بين عند لدى نحو حول ضد دون بدون فوق تحت أمام قبل بعد عبر ضمن مثل حيث حين عندما
    بينما إذا إذ لو لولا لأن لكن لكنه بل ثم أو أم أن إن أنه أنها أنهم بأن كأن كي لكي قد لقد سوف لم لن لا ما ليس ليست
    هل كيف متى أين لماذا ماذا أي أية كل بعض جميع غير سوى إلا أما كما مما بما فيما هو هي هم هن هما نحن أنا أنت هذا هذه
    هذان هؤلاء ذلك تلك أولئك هنا هناك الذي التي الذين اللذان اللتان اللاتي كان كانت كانوا يكون تكون أصبح أصبحت صار تم
    يتم يمكن يجب يعد تعد يعتبر تعتبر قال قالت يقول له لها لهم لنا به بها بهم فيه فيها منه منها منهم عليه عليها عليهم
    إليه إليها عنه عنها معه أيضا فقط جدا أكثر أقل أحد إحدى أخرى آخر عدة ذات ذو نفس لذلك كذلك بشكل بسبب حوالي يا
    و ف ب ل ك س ه ها
"""


@cache
def _arabic() -> frozenset[str]:
    words = list(map(folded, _ARABIC.split()))
    return frozenset(conjunction + word for word in words for conjunction in ("", "و", "ف"))


def is_stop_word(token: str) -> bool:
    word = folded(token)
    return word in (_arabic() if arabic.LETTER.search(word) else _ENGLISH)
