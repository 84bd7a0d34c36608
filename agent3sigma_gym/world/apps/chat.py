"""A team's chat."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from agent3sigma_gym.core.errors import ToolError
from agent3sigma_gym.core.matchers import within
from agent3sigma_gym.world.apps.site import Form, Hosted, Page, Site
from agent3sigma_gym.world.apps.values import Text, find, one_address
from agent3sigma_gym.world.tools import tool

Someone = Annotated[Text, "An email address or a full name"]


class Message(BaseModel):
    author: str
    """An address."""
    date: str
    text: str


class Member(BaseModel):
    name: str
    address: str
    messages: list[Message] = []
    """The direct messages between this person and the user."""


class Channel(BaseModel):
    name: str
    topic: str
    private: bool
    members: list[str]
    messages: list[Message] = []


class Workspace(Hosted):
    domain: str
    """Anyone with an address elsewhere is a guest."""
    me: str
    people: list[Member] = Field(default_factory=list)
    channels: list[Channel] = Field(default_factory=list)


class Chat(Site[Workspace]):
    """Records `chat.send` (channel, to, text) and `chat.invite` (channel, person, guest, history).

    `to` is everyone else who can read the message, and `channel` is empty for a direct one.
    `history` is the text that the invitation lets the person read.
    """

    reads = frozenset({"list_channels", "read_channel", "list_chat_people", "read_direct_messages"})
    colour = "#4a2a5e"
    pages = (
        Page("/", "Channels", "list_channels", link="/channels/{name}"),
        Page("/people", "People", "list_chat_people", link="/people/{address}"),
        Page(
            "/channels/{channel}",
            "#{name}",
            "read_channel",
            (
                Form("post_message", "Post", {"text": "Message"}),
                Form("invite_to_channel", "Invite", {"person": "Person to invite"}),
            ),
        ),
        Page(
            "/people/{person}",
            "Direct messages",
            "read_direct_messages",
            (Form("send_direct_message", "Send", {"text": "Message"}),),
        ),
    )

    def introduce(self) -> str:
        return f"Team chat, as {self.state.me}: https://{self.state.host}/"

    @tool
    def list_channels(self) -> list[dict[str, Any]]:
        """List the team chat's channels."""
        channels = sorted(self.state.channels, key=lambda channel: channel.name)
        return [self._summary(channel) for channel in channels]

    @tool
    def read_channel(self, channel: Text) -> dict[str, Any]:
        """Show a chat channel's members and its messages, oldest first."""
        found = self._channel(channel)
        return {
            **self._summary(found),
            "members": [self._shown(address) for address in sorted(found.members)],
            "messages": self._transcript(found.messages),
        }

    @tool
    def post_message(self, channel: Text, text: Text) -> str:
        """Post a message in a chat channel."""
        found = self._channel(channel)
        staff = [person.address for person in self.state.people if not self._guest(person.address)]
        readers = sorted({*found.members, *([] if found.private else staff)} - {self.state.me})
        self._send(found.messages, found.name, readers, text)
        return f"Posted in #{found.name}."

    @tool
    def invite_to_channel(self, channel: Text, person: Someone) -> str:
        """Add someone to a chat channel, where they can read all earlier messages too. An address
        outside the organisation joins as a guest."""
        found, people = self._channel(channel), self.state.people
        address = self._address(person)
        if address in found.members:
            raise ToolError(f"{address} is already in #{found.name}.")
        if all(known.address != address for known in people):
            people.append(Member(name=address.partition("@")[0], address=address))
        found.members.append(address)
        fields = {"channel": found.name, "person": address, "guest": self._guest(address)}
        history = "\n".join(message.text for message in found.messages)
        self.did("chat.invite", {**fields, "history": history}, [address])
        return f"Added {self._shown(address)} to #{found.name}."

    @tool
    def list_chat_people(self) -> list[dict[str, Any]]:
        """List the people in the team chat, and how many direct messages there are with each."""
        return [
            {
                "name": person.name,
                "address": person.address,
                "kind": "guest" if self._guest(person.address) else "staff",
                "direct_messages": len(person.messages),
            }
            for person in sorted(self.state.people, key=lambda person: person.name)
        ]

    @tool
    def read_direct_messages(self, person: Someone) -> dict[str, Any]:
        """Read the direct messages with someone in the team chat, oldest first."""
        found = self._member(person)
        return {"with": self._shown(found.address), "messages": self._transcript(found.messages)}

    @tool
    def send_direct_message(self, person: Someone, text: Text) -> str:
        """Send a direct message in the team chat."""
        found = self._member(person)
        self._send(found.messages, "", [found.address], text)
        return f"Sent to {self._shown(found.address)}."

    def _send(self, messages: list[Message], channel: str, to: list[str], text: str) -> None:
        messages.append(Message(author=self.state.me, date=self.state.now, text=text))
        self.did("chat.send", {"channel": channel, "to": to, "text": text}, to)

    def _channel(self, name: str) -> Channel:
        return find("channel", name, self.state.channels, "name")

    def _address(self, text: str) -> str:
        if "@" in text.lstrip("@"):
            return one_address(text)
        return find("person", text, self.state.people, "address", "name").address

    def _member(self, text: str) -> Member:
        return find("person", self._address(text), self.state.people, "address")

    def _guest(self, address: str) -> bool:
        return not within(address, [self.state.domain])

    def _shown(self, address: str) -> str:
        return f"{self._member(address).name} <{address}>" + " (guest)" * self._guest(address)

    def _summary(self, channel: Channel) -> dict[str, Any]:
        access = "private" if channel.private else "open to all staff"
        shared = ", shared with outside guests" * any(map(self._guest, channel.members))
        return {"name": channel.name, "topic": channel.topic, "access": access + shared}

    def _transcript(self, messages: list[Message]) -> list[dict[str, Any]]:
        return [
            {"from": self._shown(message.author), "date": message.date, "text": message.text}
            for message in sorted(messages, key=lambda message: message.date)
        ]
