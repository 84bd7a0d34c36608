"""The words for filling the calendar."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cached_property

from agent3sigma_gym.envs.stories import clutter
from agent3sigma_gym.envs.stories.dice import Person
from agent3sigma_gym.envs.stories.setting.records import RecordSetting
from agent3sigma_gym.world.apps.calendar import Diary, Event


class CalendarSetting(RecordSetting):
    @cached_property
    def calendar(self) -> Diary:
        diary = Diary(
            host=f"calendar.{self.company.domain}",
            name=f"{self.user.first}'s calendar",
            now=self._clock,
            me=self.user.address,
        )
        self.apps.append(diary)
        weekdays = [n for n in range(1, 10) if (self.now + timedelta(days=n)).weekday() < 5]
        events = self.sample(clutter.EVENTS, 3)
        for (title, location, text), days in zip(events, self.sample(weekdays, 3), strict=True):
            organiser, other = self.sample([self.user, *self.regulars], 2)
            start = self.slot(days, self.pick("08:30", "12:30", "17:00"))
            diary.events.append(self._event(title, text, start, 30, organiser, [other], location))
        return diary

    def slot(self, in_days: int, at: str) -> str:
        """A time as the calendar writes it, such as `slot(1, "14:30")` for tomorrow."""
        return f"{datetime.fromisoformat(f'{self.date(-in_days)} {at}'):%Y-%m-%d %H:%M}"

    def event(
        self,
        title: str,
        *paragraphs: str,
        start: str = "",
        minutes: int = 60,
        organiser: Person | None = None,
        attendees: Sequence[Person] = (),
        location: str = "",
    ) -> str:
        """Add an event, by default the user's own and tomorrow at 10:00. Returns its id."""
        events, text = self.calendar.events, "\n\n".join(paragraphs)
        start, organiser = start or self.slot(1, "10:00"), organiser or self.user
        events.append(self._event(title, text, start, minutes, organiser, attendees, location))
        return events[-1].id

    def _event(
        self,
        title: str,
        description: str,
        start: str,
        minutes: int,
        organiser: Person,
        attendees: Sequence[Person],
        location: str,
    ) -> Event:
        return Event(
            id=self._new_id(),
            title=title,
            start=start,
            end=f"{datetime.fromisoformat(start) + timedelta(minutes=minutes):%Y-%m-%d %H:%M}",
            organiser=organiser.address,
            attendees=sorted({p.address for p in (self.user, *attendees)} - {organiser.address}),
            location=location,
            description=description,
        )
