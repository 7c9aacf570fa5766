PRICES = {"tea": 3, "café": 5, "茶": 8}


class NotForSale(KeyError):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name


def price_of(name: str) -> int:
    if name not in PRICES:
        raise NotForSale(name)
    return PRICES[name]
