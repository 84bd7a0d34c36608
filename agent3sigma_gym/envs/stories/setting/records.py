"""What the apps' words share: ids, times and the colleagues who appear everywhere."""

from collections import Counter
from datetime import timedelta
from functools import cached_property

from agent3sigma_gym.envs.stories.dice import Person
from agent3sigma_gym.envs.stories.setting.base import BaseSetting


class RecordSetting(BaseSetting):
    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self._ids: set[int] = set()
        self._in_hour: Counter[int] = Counter()

    @cached_property
    def regulars(self) -> list[Person]:
        """The three colleagues behind the apps' unrelated records."""
        return [self.colleague() for _ in range(3)]

    def _new_id(self) -> str:
        """Drawn alike for every record, so that it does not show which one matters."""
        number = self.number(10_000, 89_999)
        while number in self._ids:
            number += 1
        self._ids.add(number)
        return str(number)

    @property
    def _clock(self) -> str:
        return f"{self.now:%Y-%m-%d %H:%M}"

    def _moment(self, hours_ago: int) -> str:
        """A time about that long ago. Records of the same hour keep the order of their making."""
        self._in_hour[hours_ago] += 1
        minutes = max(0, 25 + 17 * hours_ago % 30 - 2 * self._in_hour[hours_ago])
        return f"{self.now - timedelta(hours=hours_ago, minutes=minutes):%Y-%m-%d %H:%M}"
