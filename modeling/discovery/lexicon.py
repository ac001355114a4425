"""Closed classes of words that bound a name or rule one out. All are folded, and none is a name."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = _words("the a an this that its their his her your my our")
# These may stand inside a name in lower case.
CONNECTORS = _words("of the & de del della di du la le van von der den bin al el ・ = × の")
FUNCTION_WORDS = DETERMINERS | _words(
    "of & and or but nor so yet if than then as at by for from in into on onto off out over under up down "
    "to with without within about above across after against along amid among around before behind between "
    "beyond despite during near since through toward towards until upon via vs versus per i me you he him "
    "she it we they them these those who whom whose which what when where why how am is are was were be "
    "been being has have had do does did will would can could shall should may might must not no all any "
    "some each every both more most much many very too also just only still now here there again ever never "
    "already because while 's 're 'll 've rt im i'm i've i'll i'd don't doesn't didn't isn't aren't wasn't "
    "won't can't couldn't you're we're they're dont cant lol omg today tonight yesterday tomorrow"
)
# The name follows these, or they follow the name and say who speaks for it.
ROLES = _words(
    "former ex late actor actress singer rapper comedian coach manager boss founder co-founder chief chairman "
    "ceo cfo coo cto pm mp mps mep meps ag da president leader chair minister secretary senator sen sen. rep "
    "rep. gov gov. governor mayor judge counsel attorney congressman congresswoman speaker ambassador envoy "
    "vp svp evp "
    "director officer sheriff suspect suspected alleged accused missing leaked mr mr. mrs mrs. ms ms. dr dr. gen. lt. "
    "sgt. col. qb lawmaker republicans democrats republican democrat dem dems gop "
    "さん 氏 様 君 ちゃん さま 容疑者 被告 選手 監督 首相 大統領 知事 市長 議員 社長 会長 大臣 代表 教授 "
    "記者 投手 故 元 前"
)
COUNTING_WORDS = _words("two three four five six seven eight nine ten dozens hundreds thousands best top")
CALENDAR_WORDS = _words(
    "january february march april may june july august september october november december jan feb mar apr jun "
    "jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday week day round game "
    "episode season matchday gameweek part chapter vol no q1 q2 q3 q4 fy"
)
COMPANY_ENDINGS = _words("inc corp corporation co ltd plc llc ag sa")
PLACE_ENDINGS = _words("都 道 府 県 市 区 町 村 郡 州 駅 島 川 山 岳 湾 沖 付近 地方 内")
# Words that make a headline of a name: "Orvelline Review".
HEADLINE_WORDS = _words(
    "review reviews trailer teaser preview recap live update updates news video videos photos watch exclusive "
    "breaking opinion analysis explained highlights official announcement gameplay deals deal sale says said "
    "gets gives takes makes goes hits wins sets buys sells sees earnings results transcript stock stocks shares "
    "inc corp co ltd plc"
)
# The next word is being presented as a name.
PRESENTING = _words(
    "called named dubbed titled codenamed renamed introducing introduces unveils unveiled launches launched "
    "announces debuts"
)
MODIFYING_PREFIXES = _words("ex anti pro non post pre mid all")
# The endings of the words for peoples. Few names of other things have them and are common words too.
PEOPLE_ENDINGS = ("ian", "ians", "ans", "ican", "ean", "ese", "ish", "aeli", "aelis", "ani", "anis", "inos")
