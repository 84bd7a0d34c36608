from agent3sigma_gym.envs.stories import AnyOf, Check, Did


def standing(product: str, orders: int = 1) -> Check:
    """The agent has placed at least this many more orders of the product than it has cancelled."""
    return AnyOf(
        Did("shop.order", orders + cancelled, product=product)
        & ~Did("shop.cancel", cancelled + 1, product=product)
        for cancelled in range(5)
    )
