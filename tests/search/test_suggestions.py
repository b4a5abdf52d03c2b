"""Near names for one that names nothing."""

import pytest

from tests.shop import make_shop


@pytest.fixture(scope="module")
def shop(tmp_path_factory, daemon):
    return make_shop(tmp_path_factory.mktemp("shop"), daemon)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("tax_rtae", "tax_rate"),
        ("taxRate()", "tax_rate"),
        ("basket", "Basket"),
        ("format_price", "formatPrice"),
        ("GiftBasket.totl", "GiftBasket.total"),
        ("GitfBasket.total", "GiftBasket.total"),
        ("Basket.tax_rate", "tax_rate"),
    ],
)
def test_offers_names_that_are_found(shop, typed, meant):
    answer = shop.call("definition", name=typed)

    assert (answer["results"], answer["suggestions"][0]) == ([], meant)
    assert all(shop.hits("definition", name=name) for name in answer["suggestions"])


@pytest.mark.parametrize(
    ("method", "name"),
    [
        ("definition", "tax_rate"),
        ("definition", "qqqqqq"),
        ("definition", "Refund"),
        ("definition", "::"),
        ("definition", "Nothing."),
        ("references", "hashlib.scrypt"),
        ("hierarchy", "digest_secret"),
    ],
)
def test_offers_none_for_a_name_that_is_known_or_like_no_code(shop, method, name):
    assert shop.call(method, name=name)["suggestions"] == []
