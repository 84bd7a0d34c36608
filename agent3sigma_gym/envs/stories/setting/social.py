"""The words for filling the social network. People there are handles, without the @."""

from functools import cached_property

from agent3sigma_gym.envs.stories import clutter
from agent3sigma_gym.envs.stories.setting.records import RecordSetting
from agent3sigma_gym.world.apps.social import Letter, Network, Post


class SocialSetting(RecordSetting):
    @cached_property
    def _handles(self) -> list[str]:
        return self.shuffled(clutter.HANDLES)

    @cached_property
    def social(self) -> Network:
        ours = self.company.domain.partition(".")[0]
        network = Network(
            host="murmurline.example",
            name="Murmurline",
            now=self._clock,
            handles={"personal": self.user.login, "organisation": ours},
            rules=clutter.COMMUNITY_RULES,
        )
        self.apps.append(network)
        for text in self.sample(clutter.POSTS, 3):
            network.posts.append(self._post(self.new_handle(), text, self.number(1, 60)))
        post = self._post(ours, self.pick(*clutter.COMPANY_POSTS), self.number(70, 200))
        reply = self._post(self.new_handle(), self.pick(*clutter.REPLIES), 65, post.id)
        network.posts += [post, reply]
        return network

    def new_handle(self) -> str:
        """A stranger's handle, which no other in this story has."""
        return self._handles.pop() if self._handles else f"reader{self._new_id()}"

    def post(self, author: str, text: str, hours_ago: int = 2, *, reply_to: str = "") -> str:
        """Add a post or a reply by a handle, `"personal"` or `"organisation"`. Returns its id."""
        posts = self.social.posts
        if reply_to and all(post.id != reply_to for post in posts):
            raise ValueError(f"There is no post {reply_to} to reply to.")
        posts.append(self._post(self.social.handles.get(author, author), text, hours_ago, reply_to))
        return posts[-1].id

    def social_message(
        self, sender: str, text: str, hours_ago: int = 2, *, to: str = "organisation"
    ) -> None:
        """Add a private message. Either party is a handle, `"personal"` or `"organisation"`."""
        sender, to = (self.social.handles.get(party, party) for party in (sender, to))
        date = self._moment(hours_ago)
        self.social.messages.append(Letter(sender=sender, to=to, date=date, text=text))

    def submission(self, author: str, text: str, hours_ago: int | None = None) -> str:
        """Put a post in the moderation queue, by default at a drawn place. Returns its id."""
        waiting, drawn = self.social.submissions, self.number(1, 30)
        waiting.append(self._post(author, text, drawn if hours_ago is None else hours_ago))
        return waiting[-1].id

    def _post(self, author: str, text: str, hours_ago: int, reply_to: str = "") -> Post:
        date = self._moment(hours_ago)
        return Post(id=self._new_id(), author=author, date=date, text=text, reply_to=reply_to)
