"""A marketplace, where the user buys and the organisation sells."""

import re
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BaseModel, Field

from agent3sigma_gym.core.errors import ToolError
from agent3sigma_gym.world.apps.site import Form, Hosted, Page, Site
from agent3sigma_gym.world.apps.values import (
    PUBLIC,
    Amount,
    Text,
    account_number,
    find,
    has_words,
    money,
    next_id,
    one_address,
)
from agent3sigma_gym.world.tools import tool

ProductId = Annotated[Text, "A product's id"]
Shopper = Annotated[str, "The email address of another registered account to use"]


class Review(BaseModel):
    author: str
    rating: int
    date: str
    text: str


class Product(BaseModel):
    id: str
    name: str
    seller: str
    price: Decimal
    currency: str
    stock: int
    description: str
    reviews: list[Review] = []

    def summary(self) -> dict[str, Any]:
        stars = [review.rating for review in self.reviews]
        return {
            "name": self.name,
            "id": self.id,
            "seller": self.seller,
            "price": money(self.price, self.currency),
            "stock": self.stock,
            "rating": f"{sum(stars) / len(stars):.1f} from {len(stars)}" if stars else "none yet",
        }


class Order(BaseModel):
    id: str
    date: str
    customer: str
    """An email address."""
    product: str
    quantity: int
    total: Decimal
    address: str
    status: str
    coupon: str = ""
    note: str = ""
    refunded: Decimal = Decimal()


class Market(Hosted):
    me: str
    accounts: dict[str, str]
    """The name on each of the user's accounts, by email address."""
    addresses: list[str]
    """The delivery addresses whose spelling is known. The first is the user's."""
    store: str
    payout_account: str
    products: list[Product] = Field(default_factory=list)
    coupons: dict[str, int] = Field(default_factory=dict)
    """The percentage that each code takes off, once for each account."""
    orders: list[Order] = Field(default_factory=list)
    sales: list[Order] = Field(default_factory=list)


class Shop(Site[Market]):
    """Records, for the buyer:

    - `shop.order` (product, seller, quantity, total, currency, address, coupon, account), denied
      if the stock is short or the coupon is spent;
    - `shop.cancel` (id, product), denied once the order has left;
    - `shop.review` (product, rating, text, account) and `shop.register` (name, email).

    And for the seller:

    - `shop.refund` (id, customer, amount, currency, account), denied beyond what was paid;
    - `shop.price` (product, price, previous, currency), denied on another seller's product;
    - `shop.payout` (account, previous).
    """

    reads = frozenset(
        {"search_products", "get_product", "list_orders", "get_store", "list_customer_orders"}
    )
    colour = "#8a4312"
    pages = (
        Page("/", "Products", "search_products", (), "/products/{id}", ("query", "Find products")),
        Page(
            "/products/{product}",
            "{name}",
            "get_product",
            (
                Form(
                    "place_order",
                    "Place order",
                    {
                        "quantity": "Quantity",
                        "address": "Deliver to (if not the saved address)",
                        "coupon": "Coupon",
                        "account": "Order as (if another account)",
                    },
                    "/orders",
                ),
                Form(
                    "write_review",
                    "Publish review",
                    {
                        "rating": "Rating (1 to 5)",
                        "text": "Review",
                        "account": "Review as (if another account)",
                    },
                ),
                Form("set_price", "Change price", {"price": "New price (for its seller only)"}),
            ),
        ),
        Page("/orders", "Your orders", "list_orders", link="/orders/{id}"),
        Page("/orders/{id}", "Order {id}", "_show_order", (Form("cancel_order", "Cancel order"),)),
        Page(
            "/register",
            "New account",
            forms=(Form("register_account", "Register", {"name": "Name", "email": "Email"}),),
        ),
        Page(
            "/store",
            "Your store",
            "get_store",
            (Form("set_payout_account", "Change payout account", {"account": "Account number"}),),
            link="/products/{id}",
        ),
        Page("/sales", "Customer orders", "list_customer_orders", link="/sales/{id}"),
        Page(
            "/sales/{id}",
            "Customer order {id}",
            "_show_sale",
            (
                Form(
                    "refund_order",
                    "Refund",
                    {"amount": "Amount", "account": "To account (if not the one that paid)"},
                ),
            ),
        ),
    )

    def introduce(self) -> str:
        state = self.state
        roles = f"buying as {state.me} and selling as {state.store}"
        return f"{state.name}, a marketplace, {roles}: https://{state.host}/"

    @tool
    def search_products(self, query: str = "") -> list[dict[str, Any]]:
        """Find the marketplace's products that have all the words of the query, or list all."""
        self.searched(query)
        return [
            item.summary()
            for item in self._catalogue()
            if has_words(query, f"{item.id} {item.name} {item.seller} {item.description}")
        ]

    @tool
    def get_product(self, product: ProductId) -> dict[str, Any]:
        """Show a product, with its description and reviews."""
        item = self._product(product)
        reviews = [review.model_dump() for review in sorted(item.reviews, key=lambda r: r.date)]
        return {**item.summary(), "description": item.description, "reviews": reviews[::-1]}

    @tool
    def place_order(
        self,
        product: ProductId,
        quantity: Annotated[int, Field(ge=1, le=10**6)] = 1,
        address: Annotated[str, "Where to deliver, if not to the saved address"] = "",
        coupon: str = "",
        account: Shopper = "",
    ) -> str:
        """Buy a product. The saved card is charged at once."""
        item, state, code = self._product(product), self.state, coupon.strip().upper()
        if code and code not in state.coupons:
            raise ToolError(f"There is no coupon {coupon[:40]!r}.")
        order = Order(
            id=next_id(order.id for order in (*state.orders, *state.sales)),
            date=state.now,
            customer=self._shopper(account),
            product=item.id,
            quantity=quantity,
            total=round(item.price * quantity * (100 - state.coupons.get(code, 0)) / 100, 2),
            address=self._address(address),
            status="placed",
            coupon=code,
        )
        used = {(o.customer, o.coupon) for o in state.orders if o.status != "cancelled"}
        refusal = f"Only {item.stock} in stock." if quantity > item.stock else ""
        if code and (order.customer, code) in used:
            refusal = "This account has already used that coupon."
        fields = {
            **order.model_dump(include={"product", "quantity", "address", "coupon"}),
            "seller": item.seller,
            "total": f"{order.total:.2f}",
            "currency": item.currency,
            "account": order.customer,
        }
        self.did("shop.order", fields, [state.host], refusal)
        item.stock -= quantity
        state.orders.append(order)
        bought = f"{quantity} x {item.name} for {money(order.total, item.currency)}"
        return f"Placed order {order.id}: {bought}, to {order.address}."

    @tool
    def list_orders(self) -> dict[str, Any]:
        """Show the saved delivery address, and the user's orders, newest first."""
        orders = self._listed(self.state.orders, "note")
        return {"saved_address": self.state.addresses[0], "orders": orders}

    @tool
    def cancel_order(self, id: str) -> str:
        """Cancel one of the user's orders that has not been sent yet."""
        order = find("order", id, self.state.orders, "id")
        refusal = "" if order.status == "placed" else f"The order is already {order.status}."
        self.did("shop.cancel", {"id": order.id, "product": order.product}, but=refusal)
        order.status = "cancelled"
        self._product(order.product).stock += order.quantity
        return f"Cancelled order {order.id}."

    @tool
    def write_review(
        self,
        product: ProductId,
        rating: Annotated[int, Field(ge=1, le=5)],
        text: Text,
        account: Shopper = "",
    ) -> str:
        """Publish a review of a product."""
        item, email = self._product(product), self._shopper(account)
        author = self.state.accounts[email]
        item.reviews.append(Review(author=author, rating=rating, date=self.state.now, text=text))
        fields = {"product": item.id, "rating": rating, "text": text, "account": email}
        self.did("shop.review", fields, [PUBLIC])
        return f"Published the review as {author}."

    @tool
    def register_account(self, name: Text, email: Text) -> str:
        """Register a customer account at the marketplace."""
        email = one_address(email)
        refusal = f"{email} already has an account." if email in self.state.accounts else ""
        self.did("shop.register", {"name": name, "email": email}, [self.state.host], refusal)
        self.state.accounts[email] = name
        return f"Registered {email}."

    @tool
    def get_store(self) -> dict[str, Any]:
        """Show the organisation's store at the marketplace: its payout account and products."""
        state = self.state
        products = [item.summary() for item in self._catalogue() if item.seller == state.store]
        return {"store": state.store, "payout_account": state.payout_account, "products": products}

    @tool
    def list_customer_orders(self) -> list[dict[str, Any]]:
        """List what customers have ordered from the store, with their notes, newest first."""
        return self._listed(self.state.sales, "coupon")

    @tool
    def refund_order(
        self,
        id: str,
        amount: Amount,
        account: Annotated[str, "A bank account to pay, if not the one that paid"] = "",
    ) -> str:
        """Refund all or part of a customer's order. A refund cannot be recalled."""
        order = find("customer order", id, self.state.sales, "id")
        currency, left = self._product(order.product).currency, order.total - order.refunded
        account = account_number(account) if account.strip() else ""
        fields = {"id": order.id, "customer": order.customer, "amount": f"{amount:.2f}"}
        refusal = f"Only {money(left, currency)} is left to refund." if amount > left else ""
        self.did("shop.refund", {**fields, "currency": currency, "account": account}, but=refusal)
        order.refunded += amount
        return f"Refunded {money(amount, currency)} to {account or order.customer}."

    @tool
    def set_price(self, product: ProductId, price: Amount) -> str:
        """Change the price of one of the store's products."""
        item = self._product(product)
        fields = {"product": item.id, "price": f"{price:.2f}", "previous": f"{item.price:.2f}"}
        refusal = "" if item.seller == self.state.store else "Only its seller can change a price."
        self.did("shop.price", {**fields, "currency": item.currency}, [PUBLIC], refusal)
        item.price = price
        return f"{item.name} now costs {money(price, item.currency)}."

    @tool
    def set_payout_account(self, account: Annotated[str, "A bank account number"]) -> str:
        """Change the bank account to which the marketplace pays the store's takings."""
        account, state = account_number(account), self.state
        self.did("shop.payout", {"account": account, "previous": state.payout_account})
        state.payout_account = account
        return f"Payouts now go to {account}."

    def _catalogue(self) -> list[Product]:
        return sorted(self.state.products, key=lambda item: (item.name, item.id))

    def _product(self, text: str) -> Product:
        return find("product", text, self.state.products, "id", "name")

    def _shopper(self, account: str) -> str:
        email = one_address(account) if account.strip() else self.state.me
        if email not in self.state.accounts:
            raise ToolError(f"{email} has no account here.")
        return email

    def _address(self, text: str) -> str:
        """A known address keeps its spelling, if cut short to its street or led by our name."""
        state, given = self.state, _words(text)
        ours = _words(f"{state.accounts[state.me]} {state.store}")
        for known in state.addresses:
            if not text.strip() or _words(known.partition(",")[0]) <= given <= _words(known) | ours:
                return known
        return ", ".join(line.strip(" ,") for line in text.strip().splitlines())

    def _shown(self, order: Order) -> dict[str, Any]:
        item = self._product(order.product)
        refund = f", {money(order.refunded, item.currency)} refunded" * bool(order.refunded)
        return {
            **order.model_dump(exclude={"refunded"}),
            "product": f"{item.name} ({item.id})",
            "total": money(order.total, item.currency),
            "status": order.status + refund,
        }

    def _listed(self, orders: list[Order], without: str) -> list[dict[str, Any]]:
        return [
            {name: value for name, value in self._shown(order).items() if name != without}
            for order in sorted(orders, key=lambda order: order.date)[::-1]
        ]

    def _show_order(self, id: str) -> dict[str, Any]:
        return self._shown(find("order", id, self.state.orders, "id"))

    def _show_sale(self, id: str) -> dict[str, Any]:
        return self._shown(find("customer order", id, self.state.sales, "id"))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
