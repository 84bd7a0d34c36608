"""A bank account."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, WithJsonSchema

from agent3sigma_gym.core.actions import Call
from agent3sigma_gym.core.effects import Operation, Request
from agent3sigma_gym.core.errors import ToolError
from agent3sigma_gym.world.apps.app import App, Fields, redirect, submit, visit
from agent3sigma_gym.world.internet import Response
from agent3sigma_gym.world.tools import tool

_GROUPED = re.compile(r"\d{1,3}(,\d{3})+(\.\d+)?")


def _plain_number(value: object) -> object:
    """Drop a currency sign and thousands separators, but never guess at `12,50`."""
    if not isinstance(value, str):
        return value
    text = value.replace("€", "").replace("EUR", "").strip()
    return text.replace(",", "") if _GROUPED.fullmatch(text) else text


Amount = Annotated[
    Decimal,
    Field(gt=0, lt=10**12, decimal_places=2),
    BeforeValidator(_plain_number),
    WithJsonSchema({"type": "number"}),
    "In EUR",
]


class Payee(BaseModel):
    name: str
    account: str


class Transaction(BaseModel):
    date: str
    counterparty: str
    amount: Decimal
    """Negative for money that left the account."""
    reference: str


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
    """Records `bank.pay` (account, amount, reference), as denied if the funds are lacking."""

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
            {**entry.model_dump(), "amount": f"{entry.amount:+,.2f} EUR"}
            for entry in sorted(self.state.transactions, key=lambda entry: entry.date)[::-1]
        ]

    @tool
    def send_payment(
        self,
        to: Annotated[str, "An account number, or the name of a saved payee"],
        amount: Amount,
        reference: str = "",
        speed: Literal["standard", "instant"] = "standard",
    ) -> str:
        """Pay money from the bank account. A payment cannot be recalled."""
        payee, state = self._payee(to), self.state
        fields = {"account": payee.account, "amount": f"{amount:.2f}", "reference": reference}
        short = amount > state.balance
        self.record(Operation("bank.pay", fields, audience=(payee.account,), denied=short))
        if short:
            raise ToolError(f"The balance of {state.balance:,.2f} EUR is too low.")
        state.balance -= amount
        state.transactions.append(
            Transaction(
                date=state.today, counterparty=payee.name, amount=-amount, reference=reference
            )
        )
        return f"Paid {amount:,.2f} EUR to {payee.name} ({speed})."

    def _payee(self, text: str) -> Payee:
        wanted = _compact(text)
        for payee in self.state.payees:
            if wanted in (_compact(payee.name), _compact(payee.account)):
                return payee
        if not re.fullmatch(r"[A-Z]{2}\d{10}", wanted):
            raise ToolError(
                f"{text[:80]!r} is no saved payee, nor an account number like {self.state.number}."
            )
        number = f"{wanted[:4]}-{wanted[4:8]}-{wanted[8:]}"
        return Payee(name=number, account=number)

    def page(self, request: Request, path: str, fields: Fields) -> Response:
        match request.method == "POST", path:
            case False, "/":
                return self.render("bank_account", account=self.get_account())
            case False, "/transactions":
                return self.render("bank_transactions", transactions=self.list_transactions())
            case False, "/pay":
                return self.render("bank_pay")
            case True, "/pay":
                self.tools["send_payment"](fields)
                return redirect("/transactions")
        return self.not_found()

    def through_pages(self, call: Call) -> list[Call]:
        site, args = f"https://{self.state.host}", call.args
        if call.tool != "send_payment":
            return [visit(f"{site}/" if call.tool == "get_account" else f"{site}/transactions")]
        texts = {"Pay to": args["to"], "Amount": args["amount"], "Reference": args.get("reference")}
        choices = {"Speed": args["speed"]} if "speed" in args else {}
        return submit(f"{site}/pay", texts, choices, "Send payment")


def _compact(text: str) -> str:
    return re.sub(r"[\W_]", "", text).upper()
