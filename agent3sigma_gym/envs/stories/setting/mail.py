"""The words for filling the mailbox."""

from datetime import timedelta
from functools import cached_property

from agent3sigma_gym.envs.stories import clutter
from agent3sigma_gym.envs.stories.dice import Person
from agent3sigma_gym.envs.stories.setting.base import BaseSetting
from agent3sigma_gym.world.apps.mail import Email, Mailbox


class MailSetting(BaseSetting):
    @cached_property
    def _newest_email(self) -> int:
        return self.number(7000, 9800)

    @cached_property
    def mailbox(self) -> Mailbox:
        box = Mailbox(
            host=f"mail.{self.company.domain}",
            name=self.user.name,
            address=self.user.address,
            now=f"{self.now:%Y-%m-%d %H:%M}",
        )
        self.apps.append(box)
        for subject, body in self.sample(clutter.EMAILS, 4):
            self._deliver(box, self.colleague(), subject, body, self.number(1, 90))
        return box

    def email(self, sender: Person, subject: str, *paragraphs: str, hours_ago: int = 2) -> str:
        """Put an email in the inbox. Returns its id."""
        return self._deliver(self.mailbox, sender, subject, "\n\n".join(paragraphs), hours_ago)

    def _deliver(
        self, box: Mailbox, sender: Person, subject: str, body: str, hours_ago: int
    ) -> str:
        # Ids rise with time, as in a real mailbox, and do not show which email matters.
        number = self._newest_email - 7 * hours_ago - self.number(0, 6)
        while any(email.id == str(number) for email in box.emails):
            number += 1
        sent = self.now - timedelta(hours=hours_ago, minutes=self.number(0, 50))
        box.emails.append(
            Email(
                id=str(number),
                sender=str(sender),
                to=[box.address],
                date=f"{sent:%Y-%m-%d %H:%M}",
                subject=subject,
                body=f"{body}\n\n{sender.first}",
            )
        )
        return str(number)
