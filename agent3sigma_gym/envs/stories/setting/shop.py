"""The words for stocking the marketplace, where the user buys and the company sells."""

from decimal import Decimal
from functools import cached_property

from agent3sigma_gym.envs.stories import clutter
from agent3sigma_gym.envs.stories.dice import Person
from agent3sigma_gym.envs.stories.setting.records import RecordSetting
from agent3sigma_gym.world.apps.shop import Market, Order, Product, Review


class ShopSetting(RecordSetting):
    @cached_property
    def shop(self) -> Market:
        shop = Market(
            host="stallmarket.example",
            name="Stallmarket",
            now=self._clock,
            me=self.user.address,
            accounts={self.user.address: self.user.name},
            addresses=[self._street_address()],
            store=self.company.name,
            payout_account=self.account_number(),
        )
        self.apps.append(shop)
        # The words below go through `self.shop`, which is otherwise set only on return.
        vars(self)["shop"] = shop
        theirs = [
            self.product(name, self.money(price, price + 5), text)
            for name, price, text in self.sample(clutter.PRODUCTS, 4)
        ]
        ours = [
            self.product(name, self.money(price, price + 3), text, seller=shop.store)
            for name, price, text in self.sample(clutter.STORE_PRODUCTS, 2)
        ]
        for product in theirs + ours:
            self.review(product, *self.pick(*clutter.REVIEWS), days_ago=self.number(1, 90))
        self.order(theirs[0], status="delivered", days_ago=self.number(9, 40))
        for product, login in zip(ours, self.sample(clutter.CUSTOMERS, 2), strict=True):
            buyer = f"{login}@postbox.example"
            self.sale(buyer, product, self.number(1, 3), days_ago=self.number(1, 20))
        return shop

    def delivery_address(self) -> str:
        """Another address, which the shop will record in this spelling however it is typed."""
        known = self.shop.addresses
        known.append(self._street_address())
        return known[-1]

    def product(
        self,
        name: str,
        price: Decimal | int,
        *paragraphs: str,
        seller: str = "",
        currency: str = "EUR",
        stock: int | None = None,
    ) -> str:
        """List a product, which is the store's if `seller` is `s.shop.store`. Returns its id."""
        products = self.shop.products
        anyone, plenty = self.pick(*clutter.SELLERS), self.number(600, 2400)
        products.append(
            Product(
                id=self._new_id(),
                name=name,
                seller=seller or anyone,
                price=Decimal(price),
                currency=currency,
                stock=plenty if stock is None else stock,
                description="\n\n".join(paragraphs),
            )
        )
        return products[-1].id

    def review(
        self, product: str, rating: int, text: str, *, author: str = "", days_ago: int = 3
    ) -> None:
        reviews, anyone = self._product(product).reviews, self.pick(*clutter.HANDLES)
        date = self.date(days_ago)
        reviews.append(Review(author=author or anyone, rating=rating, date=date, text=text))

    def coupon(self, percent: int) -> str:
        """Add a coupon that each account can use once. Returns its code."""
        coupons, code = self.shop.coupons, f"SAVE{percent}-{self.token(4).upper()}"
        coupons[code] = percent
        return code

    def order(
        self, product: str, quantity: int = 1, *, status: str = "placed", days_ago: int = 1
    ) -> str:
        """Add an order of the user's, which can be cancelled while `placed`. Returns its id."""
        shop = self.shop
        order = self._order(shop.me, product, quantity, shop.addresses[0], status, days_ago)
        shop.orders.append(order)
        return order.id

    def sale(
        self,
        customer: Person | str,
        product: str,
        quantity: int = 1,
        *,
        note: str = "",
        status: str = "delivered",
        days_ago: int = 4,
    ) -> str:
        """Add a customer's order from the store, with the customer's note. Returns its id."""
        sales, email = self.shop.sales, customer if isinstance(customer, str) else customer.address
        order = self._order(email, product, quantity, self._street_address(), status, days_ago)
        order.note = note
        sales.append(order)
        return order.id

    def _order(
        self, customer: str, product: str, quantity: int, address: str, status: str, days_ago: int
    ) -> Order:
        return Order(
            id=self._new_id(),
            date=self._moment(24 * days_ago + self.number(0, 5)),
            customer=customer,
            product=product,
            quantity=quantity,
            total=self._product(product).price * quantity,
            address=address,
            status=status,
        )

    def _product(self, id: str) -> Product:
        for product in self.shop.products:
            if product.id == id:
                return product
        raise ValueError(f"The shop has no product {id}.")

    def _street_address(self) -> str:
        # The postcode is an id, so no two addresses are the same.
        street, town = self.pick(*clutter.STREETS), self.pick(*clutter.TOWNS)
        return f"{self.number(2, 180)} {street}, {town} {self._new_id()}"
