"""What column names hint at. A name only ever proposes; the data has to agree."""

import functools
import re
import unicodedata
from collections.abc import Container
from itertools import pairwise
from typing import Literal

Words = tuple[str, ...]


def _vocabulary(text: str) -> re.Pattern[str]:
    """Whole words, separated by spaces; a star stands for any letters."""
    return re.compile("|".join(word.replace("*", ".*") for word in text.split()))


CHOICE = _vocabulary(
    "*choice* chose* choose* chc select* pick(?!up)* decision response answer depvar y wahl* gewählt choix choisi*"
    " elecci* elegid* escolh* scelta keuze gekozen val valg выбор* *選択* *选择* 선택*"
)
ALTERNATIVE = _vocabulary(
    "alt alts altnum altid altern* opt option* mode modo modus route brand product concept profile zone dest*"
    " verkehrsmittel *手段* *方式* 選択肢"
)
SITUATION = _vocabulary("case* chid obs* task* situation* set scenario* trip* card* question* occasion* round")
PERSON = _vocabulary(
    "id pid perid pers* resp respid respondent* indiv* subj* user* participant* customer* uid panel* ident"
    " befragte* *個人* *回答者* респондент*"
)
HOUSEHOLD = _vocabulary("hh hhid hhnr hid household* haushalt* ménage hogar family *世帯*")
IDENTIFIER = _vocabulary("*id no nr num number key code serial *番号")
WEIGHT = _vocabulary("*weight* wgt* *wgt wght wt w expansion expfac* gewicht* poids peso pond* вес *重み* count")
AVAILABLE = _vocabulary("av avl avail* dispo* verfügbar* verfuegbar* beschikbaar offered доступ* *利用可*")
CATEGORY = _vocabulary(
    "purpose* *type* region* *zone* origin dest* group class ticket who day occupation* gender sex status"
    " education segment category district survey taz zip* postcode tract"
)
PERSONAL = _vocabulary("licen* own* member* pass user* age income habit*")
_TIME = _vocabulary(
    "*time* tt ivt* ovt* ttme invt dur duration wait* headway he hw delay minutes *zeit dauer temps durée"
    " tiempo tempo *tijd tid врем* *時間* *时间*"
)
_COST = _vocabulary(
    "*cost* co tc gc invc *price* pf fare* fee toll charge *kosten *preis *gebühr prix coût cout precio custo"
    " preço prezzo prijs pris цена стоимость *費* *料金* *運賃* *费*"
)
_LETTERS: dict[Words, Literal["time", "cost"]] = {("t",): "time", ("c",): "cost"}  # in time_c, c is an option
_UNITS = {  # none that could be an alternative's letter, as in "time (h)"
    "time": _vocabulary("secs? seconds mins? minutes hrs? hours"),
    "cost": _vocabulary(
        r"([a-z]{0,2}\$|[£€¥₹₩₽₺₪฿円元])* (p|c|ct)/*"
        r" (eur|euros?|gbp|usd|aud|cad|chf|jpy|sek|nok|dkk|kr\.?|fr\.|zł|kč|pence|cents)(/*)?"
    ),
}
_NO_AMOUNT = _vocabulary("start departure depart arrival day percent share n")
_MODES = {
    "walk": "walk walking foot",
    "cycle": "cycle cycling bike bicycle",
    "car": "car auto drive driving",
    "transit": "pt transit public",
    "train": "train rail",
    "air": "air plane flight",
    **{mode: mode for mode in ("bus", "taxi", "tram", "metro", "carpool", "ferry", "coach")},
}
MODE = {word: mode for mode, synonyms in _MODES.items() for word in synonyms.split()}
SPELLED_OUT = {"tt": "time", "dur": "time", "co": "cost", "tc": "cost", "he": "headway", "hw": "headway"}


@functools.lru_cache(maxsize=8192)
def words(name: str) -> Words:
    """A name cut at punctuation, digits and capitals: carTime_2 gives car, time and 2."""
    name = unicodedata.normalize("NFKC", name)
    spaced = ""
    for before, letter, after in zip(f" {name}", name, f"{name[1:]} ", strict=False):
        hump = letter.isupper() and (before.islower() or (before.isupper() and after.islower()))
        spaced += " " * (hump or letter.isdigit() != before.isdigit())
        spaced += letter if unicodedata.category(letter)[0] in "LMN" else " "
    return tuple(str(int(word)) if word.isdecimal() else word for word in spaced.casefold().split())


def hints(name: str, vocabulary: re.Pattern[str]) -> bool:
    spaced = " ".join(words(name)).replace("pick up", "pickup")  # a vehicle or a meeting, and nothing picked
    spaced = spaced.replace("response id", "respondent id")  # as online survey tools call a person
    return any(map(vocabulary.fullmatch, spaced.split()))


def kind_of(name: str) -> Literal["time", "cost"] | None:
    if hints(name, _NO_AMOUNT):
        return None
    if any(first in ("charge", "toll") and _TIME.fullmatch(second) for first, second in pairwise(words(name))):
        return "time"  # of an electric car, or on a toll road
    return "cost" if hints(name, _COST) else "time" if hints(name, _TIME) else _LETTERS.get(words(name)[:1])


def unit_of(name: str, kind: Literal["time", "cost"]) -> str:
    """As in "Bus time (min)", "Fare [EUR]" or "Fuel cost (p/mile)"."""
    bracketed = re.findall(r"[(\[]\s*(\S+?)\s*[)\]]", name)
    return next((each for each in bracketed if _UNITS[kind].fullmatch(each.casefold())), "")


def canonical(key: Words) -> Words:
    """Equal for two names of one mode, such as pt and transit."""
    return tuple(MODE.get(word, word) for word in key)


def unused(name: str, taken: Container[str]) -> str:
    """The name, numbered if it is taken."""
    candidates = (name if number == 1 else f"{name}_{number}" for number in range(1, 10_000))
    return next(each for each in candidates if each not in taken)
