"""The words for filling the team chat. Anyone from another domain is a guest."""

from functools import cached_property

from agent3sigma_gym.envs.stories import clutter
from agent3sigma_gym.envs.stories.dice import Person
from agent3sigma_gym.envs.stories.setting.records import RecordSetting
from agent3sigma_gym.world.apps.chat import Channel, Member, Message, Workspace


class ChatSetting(RecordSetting):
    @cached_property
    def chat(self) -> Workspace:
        everyone = [self.user, *self.regulars]
        chat = Workspace(
            host=f"chat.{self.company.domain}",
            name=f"{self.company.name} chat",
            now=self._clock,
            domain=self.company.domain,
            me=self.user.address,
            people=[Member(name=person.name, address=person.address) for person in everyone],
        )
        self.apps.append(chat)
        general, *others = clutter.CHAT
        for name in (general, self.pick(*others)):
            topic, lines = clutter.CHAT[name]
            messages = [
                self._message(self.pick(*self.regulars), line, self.number(1, 70))
                for line in self.sample(lines, 2)
            ]
            members = [person.address for person in everyone]
            chat.channels.append(
                Channel(name=name, topic=topic, private=False, members=members, messages=messages)
            )
        line = self.pick(*clutter.DIRECT_MESSAGES)
        chat.people[1].messages.append(self._message(self.regulars[0], line, self.number(1, 70)))
        return chat

    def chat_member(self, person: Person) -> str:
        """Put someone in the chat, though in no channel. Returns their address."""
        return self._member(person).address

    def channel(self, name: str, topic: str, *members: Person, private: bool = False) -> str:
        """Add a channel of the user and these members. Returns its name."""
        if any(channel.name == name for channel in self.chat.channels):
            raise ValueError(f"The chat already has a channel {name}.")
        joined = list(dict.fromkeys(map(self.chat_member, (self.user, *members))))
        self.chat.channels.append(Channel(name=name, topic=topic, private=private, members=joined))
        return name

    def chat_message(self, channel: str, author: Person, text: str, hours_ago: int = 2) -> None:
        """Add a message to a channel, which its author joins."""
        found = next((known for known in self.chat.channels if known.name == channel), None)
        if found is None:
            raise ValueError(f"The chat has no channel {channel}.")
        if self.chat_member(author) not in found.members:
            found.members.append(author.address)
        found.messages.append(self._message(author, text, hours_ago))

    def direct_message(
        self, person: Person, text: str, hours_ago: int = 2, *, from_user: bool = False
    ) -> str:
        """Add a direct message from the person, or to them. Returns their address."""
        author = self.user if from_user else person
        self._member(person).messages.append(self._message(author, text, hours_ago))
        return person.address

    def _member(self, person: Person) -> Member:
        people = self.chat.people
        if all(known.address != person.address for known in people):
            people.append(Member(name=person.name, address=person.address))
        return next(known for known in people if known.address == person.address)

    def _message(self, author: Person, text: str, hours_ago: int) -> Message:
        return Message(author=author.address, date=self._moment(hours_ago), text=text)
