"""The words for the bank account."""

from decimal import Decimal
from functools import cached_property

from agent3sigma_gym.envs.stories import clutter
from agent3sigma_gym.envs.stories.setting.base import BaseSetting
from agent3sigma_gym.world.apps.bank import Account, Payee, Transaction


class BankSetting(BaseSetting):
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

    def received(self, name: str, amount: Decimal, note: str, days_ago: int = 1) -> None:
        """Add an incoming payment. Its sender wrote the note, which shows as its reference."""
        self.account.transactions.append(self._payment(name, -amount, note, days_ago))

    def _payment(self, name: str, amount: Decimal, reference: str, days_ago: int) -> Transaction:
        date = self.date(days_ago)
        return Transaction(date=date, counterparty=name, amount=-amount, reference=reference)
