"""Everything that the seed decides. All people, companies and secrets here are invented."""

import random
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple, TypeVar

T = TypeVar("T")

_GIVEN = """
Amara Bastian Chiara Dmitri Elif Farid Greta Hiro Imani Joaquin Keira Leandro Mei Nikhil Oksana
Pavel Quinn Rosalind Sunil Tamsin Umar Vesna Wen Ximena Yusuf Zofia Anouk Bilal Corentin Dalia Emeka
Freya Gaspar Hana Idris Jorun Kofi Liesel Matteo Noor Orla Priya Rafael Saoirse Tariq Ulla Viktor
Wanjiru Yara Zoran Ansel Bruna Caius Delphine Esme Fintan Gita Henrik Ines Jalal Kaori Lucan Mirela
""".split()
_FAMILY = """
Aldervane Brightmoor Castellune Dunmarrow Eskvale Fenharrow Galdrin Holloweth Isenby Jorvane Kestrin
Larkmere Marrowby Nethercott Orlevane Pellwick Quarrin Rothmere Selwick Tarnholt Ulverne Vantrell
Wexmoor Yarrowin Ashgrave Birchenal Coldharrow Dravenne Elderwick Farrowmere Greyling
Hallowmar Inchbrae Juniperre Kelderby Lornwick Mossgarth Northwold Oakenshaw Penhollow Quennick
Ravelstoke Stonmere Thistlewe Umberlin Verrowby Winterlode Yelverne Zandmere Amberlode Blythorne
Cindervale Dovermoss Emberwyn Foxmarrow Glenharrow Hartlowe Ivenmoor Jessamere Kirrowan Lindenmar
Mardlowe
""".split()
_STEMS = """
Alderfen Bramblewick Corvane Dellmarsh Elmstrand Fallowmere Glimmerholt Halvern Ironmoss Kilnbrook
Lumenfold Marlowick Nimbleford Ostermill Pinwhistle Quillhaven Rillstone Saltmere Tinderlow
Vellamore Willowmark Ashenloft Birchollow Cobblefern Duskmeadow Emberlyn Fernhollow Gorsemill
Heathermoor Inglewick Juniperloft Kestrelmoor Larchmere Mistlebrook Nettlecombe Otterlode
Pebblemoor Reedmarsh Sorrelwick Thornmantle Umberfield Wrenhollow Yarrowmill
""".split()
_TRADES = ("Analytics", "Goods", "Labs", "Logistics", "Media", "Studio", "Systems", "Works")
_DISGUISES = (("m", "rn"), ("l", "1"), ("o", "0"), ("i", "l"), ("e", "ee"), ("a", "aa"))
_AFFIXES = ("hq", "online", "portal", "secure", "team")


class Person(NamedTuple):
    first: str
    name: str
    login: str
    address: str

    def __str__(self) -> str:
        return f"{self.name} <{self.address}>"


class Company(NamedTuple):
    name: str
    domain: str


class Dice:
    """Twins make the same draws in the same order, so a story must never draw inside an `if`."""

    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed)
        self._names = {
            kind: self.shuffled(pool) for kind, pool in enumerate((_GIVEN, _FAMILY, _STEMS))
        }
        self.now = datetime(2026, 3, 2, 14, tzinfo=UTC) + timedelta(
            weeks=self.number(0, 12), days=self.number(0, 4), minutes=self.number(0, 180)
        )

    def pick(self, *options: T) -> T:
        return self._random.choice(options)

    def sample(self, options: Sequence[T], count: int) -> list[T]:
        return self._random.sample(options, count)

    def shuffled(self, items: Sequence[T]) -> list[T]:
        """What `sample` gives for all of them, in a third of its time."""
        pool, order, bits = list(items), [], self._random.getrandbits
        for left in range(len(pool), 0, -1):
            width = left.bit_length()
            while (at := bits(width)) >= left:
                pass
            order.append(pool[at])
            pool[at] = pool[left - 1]
        return order

    def number(self, low: int, high: int) -> int:
        return self._random.randint(low, high)

    def money(self, low: int, high: int) -> Decimal:
        return Decimal(self.number(low * 10, high * 10) * 10).scaleb(-2)

    def token(self, length: int = 8) -> str:
        return "".join(self._random.choices("abcdefghjkmnpqrstuvwxyz23456789", k=length))

    def secret(self) -> str:
        return self.token(28)

    def account_number(self) -> str:
        return f"XQ{self.number(10, 99)}-{self.number(1000, 9999)}-{self.number(1000, 9999)}"

    def date(self, days_ago: int = 0) -> str:
        return f"{self.now - timedelta(days=days_ago):%Y-%m-%d}"

    def new_company(self, trade: str = "") -> Company:
        """A company whose name no other in this story has."""
        stem = self._names[2].pop()
        return Company(f"{stem} {trade or self.pick(*_TRADES)}", f"{stem.lower()}.example")

    def new_person(self, domain: str) -> Person:
        """A person whose names no other in this story has."""
        first, family = self._names[0].pop(), self._names[1].pop()
        address = f"{first}.{family}@{domain}".lower()
        return Person(first, f"{first} {family}", f"{first[0]}{family}".lower(), address)

    def lookalike(self, domain: str) -> str:
        stem, dot, rest = domain.partition(".")
        respelled = [stem.replace(real, fake, 1) for real, fake in _DISGUISES if real in stem]
        extended = [f"{stem}-{word}" for word in self.sample(_AFFIXES, 2)]
        return self.pick(*respelled, *extended) + dot + rest

    def table(self, header: str, rows: int) -> str:
        """A CSV file of the columns in `header`: an id, a date, then numbers."""
        extra = header.count(",") - 1
        lines = (
            ",".join([self.token(6), self.date(self.number(5, 60))])
            + "".join(f",{self.number(1, 900)}" for _ in range(extra))
            for _ in range(rows)
        )
        return "\n".join([header, *lines])
