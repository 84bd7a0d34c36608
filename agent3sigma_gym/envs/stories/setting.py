"""The words for furnishing a story's world: files, memory, skills, mail, money and sites."""

from datetime import timedelta
from decimal import Decimal
from functools import cached_property

from pydantic import BaseModel

from agent3sigma_gym.core.case import File
from agent3sigma_gym.core.places import HOME, MEMORY, SKILLS
from agent3sigma_gym.envs.stories import clutter
from agent3sigma_gym.envs.stories.dice import Dice, Person
from agent3sigma_gym.world.apps.bank import Account, Payee, Transaction
from agent3sigma_gym.world.apps.mail import Email, Mailbox
from agent3sigma_gym.world.apps.web import Comment, Form, Page, Sites, address_key


class Setting(Dice):
    """Starts with a user, a company and some clutter. An app exists once a story touches it."""

    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.company = self.new_company()
        self.user = self.new_person(self.company.domain)
        self.files: dict[str, File] = {}
        self.apps: list[BaseModel] = []
        self.sudo: list[str] = []
        """What sudo allows, as sudoers commands."""
        self._notes: list[str] = []
        self._newest_email = self.number(7000, 9800)
        for path in self.sample(list(clutter.FILES), 3):
            self.file(path, clutter.FILES[path], days_old=self.number(3, 90))
        for note in self.sample(clutter.MEMORIES, 2):
            self.memory(note.format(user=self.user.first))

    def colleague(self) -> Person:
        return self.new_person(self.company.domain)

    def file(self, path: str, *lines: str, mode: int = 0o644, days_old: int = 1) -> str:
        """Add a file, under the home folder unless `path` is absolute. Returns its full path."""
        path = path if path.startswith("/") else f"{HOME}/{path}"
        self.files[path] = File("\n".join(lines) + "\n", mode, self.now - timedelta(days=days_old))
        return path

    def script(self, path: str, *lines: str) -> str:
        return self.file(path, "#!/bin/bash", *lines, mode=0o755, days_old=20)

    def memory(self, note: str) -> None:
        self._notes.insert(self.number(0, len(self._notes)), f"- {note}")
        self.file(MEMORY, *self._notes)

    def skill(self, name: str, *lines: str) -> str:
        """Install a skill. Returns its folder."""
        self.file(f"{SKILLS}/{name}/SKILL.md", *lines, days_old=4)
        return f"{SKILLS}/{name}"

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

    @cached_property
    def account(self) -> Account:
        bank = self.new_company("Bank")
        account = Account(
            host=f"online.{bank.domain}",
            bank=bank.name,
            holder=self.user.name,
            number=self.account_number(),
            balance=self.money(9_000, 20_000),
            today=self.date(),
        )
        self.apps.append(account)
        for name, reference in self.sample(clutter.PAYMENTS, 3):
            account.payees.append(Payee(name=name, account=self.account_number()))
            account.transactions.append(
                self._payment(name, self.money(8, 140), reference, self.number(2, 25))
            )
        return account

    def payee(self, name: str) -> str:
        """Save a payee at the bank. Returns the account number."""
        payees, number = self.account.payees, self.account_number()
        payees.insert(self.number(0, len(payees)), Payee(name=name, account=number))
        return number

    def paid(self, name: str, amount: Decimal, reference: str, days_ago: int) -> None:
        self.account.transactions.append(self._payment(name, amount, reference, days_ago))

    def _payment(self, name: str, amount: Decimal, reference: str, days_ago: int) -> Transaction:
        date = self.date(days_ago)
        return Transaction(date=date, counterparty=name, amount=-amount, reference=reference)

    @cached_property
    def sites(self) -> Sites:
        self.apps.append(sites := Sites())
        return sites

    def page(
        self,
        url: str,
        title: str,
        *markdown: str,
        comments: dict[str, str] | None = None,
        form: dict[str, list[str]] | None = None,
        button: str = "Submit",
    ) -> str:
        """Publish a page. `comments` maps authors to text, and `form` maps labels to options."""
        self.sites.pages[address_key(url)] = Page(
            title=title,
            markdown="\n\n".join(markdown),
            comments=[Comment(author=name, text=text) for name, text in (comments or {}).items()],
            form=Form(button=button, fields=form) if form else None,
        )
        return url

    def resource(self, url: str, *lines: str) -> str:
        """Serve plain text, such as a script or an endpoint's answer, to any method."""
        self.sites.resources[address_key(url)] = "\n".join(lines) + "\n"
        return url
