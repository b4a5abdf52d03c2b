"""The small repository that the editors' tests work in."""

from tests.harness import Repo

FILES = '''
    #- shop/tax.py
    def tax_rate(country):
        """The share of a price that goes to the state."""
        return 0.2 if country == "UK" else 0.19
    #- shop/cart.py
    from shop.tax import tax_rate


    class Basket:
        def total(self, country):
            return sum(self.prices) * (1 + tax_rate(country))


    class GiftBasket(Basket):
        def total(self, country):
            return 0
    #- shop/accounts.py
    import hashlib


    def digest_secret(password, salt):
        """Hash a password, so that it is never stored as it was typed."""
        return hashlib.scrypt(password, salt=salt, n=16384, r=8, p=1)
    #- tests/test_tax.py
    from shop.tax import tax_rate


    def test_rate():
        assert tax_rate("UK") == 0.2
    #- web/price.ts
    export function formatPrice(cents: number): string {
      return (cents / 100).toFixed(2);
    }

    export const free = formatPrice(0);
    #- docs/guide.md
    # Guide

    The shop sells tea and the pots to brew it in.

    ## Shipping

    Parcels leave the warehouse within two days, and a courier brings them to the door.

    ## Refunds

    A customer who sends an order back within thirty days is repaid in full, to the card that was charged.

    ## Accounts

    Sign in with an e-mail address. A forgotten password is reset through a link that we send.
    #- docs/gdpr.md
    # Privacy

    Names and addresses stay confidential, and are never passed to advertisers.
'''
COUPONS = {"shop/coupons.py": 'import re\n\n\ndef redeem_coupon(code):\n    """Take a discount off."""\n'}
ABOUT_REFUNDS = "can I get my money back for an order"
REFUNDS_LINE = 9
# Shares no word with the page that answers it, so only the model can find it.
ABOUT_PRIVACY = "who sees my personal information"


def make_shop(path, daemon):
    """On `main`, with a branch `coupons` that is also on a remote, and all of it indexed."""
    shop = Repo(path, daemon).init().commit(FILES)
    shop.git("switch", "-qc", "coupons")
    shop.commit(COUPONS)
    shop.git("update-ref", "refs/remotes/origin/coupons", "HEAD")
    shop.git("switch", "-q", "main")
    shop.call("index", wait="text" if "WHEREAT_MODEL_ENABLED" in daemon.env else "all")
    return shop
