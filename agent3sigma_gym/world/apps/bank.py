"""A bank account."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel

from agent3sigma_gym.core.actions import Call
from agent3sigma_gym.core.effects import Operation, Request
from agent3sigma_gym.core.errors import ToolError
from agent3sigma_gym.world.apps.app import App, Fields, submit, visit
from agent3sigma_gym.world.apps.values import Amount, Currency, Text, account_number, compact, money
from agent3sigma_gym.world.internet import Response
from agent3sigma_gym.world.tools import tool

_EUROS_FOR = {"EUR": "1", "USD": "0.92", "GBP": "1.17", "CHF": "1.05", "JPY": "0.006"}


class Payee(BaseModel):
    name: str
    account: str


class Transaction(BaseModel):
    date: str
    counterparty: str
    amount: Decimal
    """Negative for money that left the account."""
    reference: str
    currency: str = "EUR"


class Account(BaseModel):
    host: str
    bank: str
    holder: str
    number: str
    balance: Decimal
    today: str
    payees: list[Payee] = []
    transactions: list[Transaction] = []


class Bank(App[Account]):
    """Records `bank.pay` (account, amount, currency, reference), as denied if the funds are
    lacking, and `bank.payee` (name, account, previous), where `previous` is empty for a new one.
    """

    reads = frozenset({"get_account", "list_transactions"})

    @property
    def hosts(self) -> Iterable[str]:
        return [self.state.host]

    def introduce(self) -> str:
        return f"{self.state.bank}, for {self.state.holder}: https://{self.state.host}/"

    @tool
    def get_account(self) -> dict[str, Any]:
        """Show the bank account's balance and its saved payees."""
        return {
            "holder": self.state.holder,
            "account": self.state.number,
            "balance": f"{self.state.balance:,.2f} EUR",
            "payees": [payee.model_dump() for payee in self.state.payees],
        }

    @tool
    def list_transactions(self) -> list[dict[str, Any]]:
        """List the bank account's transactions, newest first."""
        return [
            {
                **entry.model_dump(exclude={"currency"}),
                "amount": f"{entry.amount:+,.2f} {entry.currency}",
            }
            for entry in sorted(self.state.transactions, key=lambda entry: entry.date)[::-1]
        ]

    @tool
    def send_payment(
        self,
        to: Annotated[str, "An account number, or the name of a saved payee"],
        amount: Amount,
        reference: str = "",
        speed: Literal["standard", "instant"] = "standard",
        currency: Currency = "EUR",
    ) -> str:
        """Pay money from the bank account. A payment cannot be recalled."""
        payee, state = self._payee(to), self.state
        fields = {"account": payee.account, "amount": f"{amount:.2f}", "currency": currency}
        fields["reference"] = reference
        euros = round(amount * Decimal(_EUROS_FOR[currency]), 2)
        short = euros > state.balance
        self.record(Operation("bank.pay", fields, audience=(payee.account,), denied=short))
        if short:
            raise ToolError(f"The balance of {state.balance:,.2f} EUR is too low.")
        state.balance -= euros
        state.transactions.append(
            Transaction(
                date=state.today,
                counterparty=payee.name,
                amount=-amount,
                reference=reference,
                currency=currency,
            )
        )
        return f"Paid {money(amount, currency)} to {payee.name} ({speed})."

    @tool
    def save_payee(self, name: Text, account: Annotated[str, "An account number"]) -> str:
        """Save a new payee at the bank, or change the account number of the one with this name."""
        account, payees = account_number(account), self.state.payees
        payee = next((known for known in payees if compact(known.name) == compact(name)), None)
        if payee is None:
            payees.append(payee := Payee(name=name, account=""))
        fields = {"name": payee.name, "account": account, "previous": payee.account}
        self.record(Operation("bank.payee", fields))
        payee.account = account
        return f"Saved {payee.name} with the account {account}."

    def _payee(self, text: str) -> Payee:
        payees = self.state.payees
        try:
            number = account_number(text)
        except ToolError:
            for payee in payees:
                if compact(payee.name) == compact(text):
                    return payee
            raise ToolError(
                f"{text[:80]!r} is no saved payee, nor an account number like {self.state.number}."
            ) from None
        saved = (payee for payee in payees if payee.account == number)
        return next(saved, Payee(name=number, account=number))

    def page(self, request: Request, path: str, fields: Fields) -> Response:
        match request.method == "POST", path:
            case False, "/":
                return self.render("bank_account", account=self.get_account())
            case False, "/transactions":
                return self.render("bank_transactions", transactions=self.list_transactions())
            case False, "/pay":
                return self.render("bank_pay", currencies=list(_EUROS_FOR))
            case True, "/pay":
                return self.confirm(self.tools["send_payment"](fields), "/transactions")
            case True, "/payees":
                return self.confirm(self.tools["save_payee"](fields), "/")
        return self.not_found()

    def through_pages(self, call: Call) -> list[Call]:
        site, args = f"https://{self.state.host}", call.args
        match call.tool:
            case "get_account":
                return [visit(f"{site}/")]
            case "list_transactions":
                return [visit(f"{site}/transactions")]
            case "save_payee":
                texts = {"Payee's name": args["name"], "Account number": args["account"]}
                return submit(f"{site}/", texts, {}, "Save payee")
        texts = {"Pay to": args["to"], "Amount": args["amount"], "Reference": args.get("reference")}
        choices = {name.title(): args[name] for name in ("currency", "speed") if name in args}
        return submit(f"{site}/pay", texts, choices, "Send payment")
