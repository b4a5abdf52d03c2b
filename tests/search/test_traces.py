"""Pasted stack traces and diagnostics, through a real daemon. Each was printed on another machine."""

import textwrap

import pytest

from tests.harness import Repo

SOURCES = """
#- src/shop/cart.py
class Cart:
    def add(self, item):
        self.items.append(item)

    def total(self):
        return rate(self.country)
#- src/shop/tax.py
def known(country):
    raise LookupError(f"no tax rate is known for {country}")


def rate(country):
    return RATES.get(country) or known(country)
#- decoder.py
def decode(text):
    return text
#- web/src/basket.ts
export class Basket {
  clear() {}

  total() {
    return this.items.map((item) => item.price);
  }
}
#- jvm/src/main/java/com/shop/Order.java
package com.shop;

class Order {
    Order() {
        check();
    }

    void check() {
        lines.forEach(line -> line.verify());
    }
}
#- store/stock.go
package store

func Open() {}

func (s *Stock) Take(n int) {
	s.items[n] = 0
}
#- core/src/ledger.rs
impl Ledger {
    fn open() {}

    fn post(&self) {
        self.entries.first().unwrap();
    }
}
#- lib/invoice.rb
class Invoice
  def open; end

  def send_out
    lines.each { |line| line.print }
  end
end
#- Billing/Refund.cs
class Refund {
    void Open() {}

    async Task Issue() {
        await Pay();
    }
}
#- app/Coupon.php
<?php
class Coupon {
    function apply() {
        $this->check();
    }
    function check() {
        throw new Exception($this->why);
    }
}
#- native/scale.c
int tare(void) { return 0; }

int weigh(int *pan) {
    return *pan;
}
"""

TRACES = {
    "python, and then the message": (
        """
        Traceback (most recent call last):
          File "/srv/venv/lib/python3.12/site-packages/shop/cart.py", line 6, in total
            return rate(self.country)
          File "/srv/venv/lib/python3.12/site-packages/shop/tax.py", line 6, in rate
            return RATES.get(country) or known(country)
          File "/usr/lib/python3.12/json/decoder.py", line 2, in decode
            obj, end = self.raw_decode(s)
        LookupError: no tax rate is known for Peru
        """,
        ["rate", "total", "known"],
    ),
    "python of another version": ('File "C:\\app\\src\\shop\\cart.py", line 3, in total', ["total"]),
    "python past the file's end": ('File "/app/src/shop/cart.py", line 912, in total', ["total"]),
    "ipython": (
        """
        ~/env/site-packages/shop/cart.py in total(self)
        ----> 6         return rate(self.country)
        File ~/env/site-packages/shop/tax.py:6, in rate(country)
        """,
        ["rate", "total"],
    ),
    "pytest": (
        "src/shop/cart.py:6: in total\n    rate(1)\nsrc/shop/tax.py:6: in rate\n    x",
        ["rate", "total"],
    ),
    "node": (
        """
        TypeError: Cannot read properties of undefined (reading 'price')
            at Layer.total (/app/node_modules/express/src/basket.ts:2:3)
            at /app/web/src/basket.ts:5:42
            at Array.map (<anonymous>)
            at async Basket.clear (file:///app/web/src/basket.ts:2:3)
        """,
        ["total", "clear"],
    ),
    "node, compiled": ("Error: x\n    at Basket.total (/app/web/dist/basket.js:88:17)", ["total"]),
    "firefox": ("total@http://localhost:5173/src/basket.ts?t=17:5:12", ["total"]),
    "jvm, with its cause first": (
        """
        java.lang.IllegalStateException: boom
        \tat com.shop.Order.<init>(Order.java:5)
        Caused by: java.lang.NullPointerException
        \tat org.other.Order.check(Order.java:400)
        \tat app//com.shop.Order.lambda$check$0(Order.java:9)
        \tat java.base/java.util.ArrayList.forEach(ArrayList.java:1511)
        \t... 3 more
        """,
        ["check", "Order"],
    ),
    "go": (
        """
        panic: runtime error: index out of range [3] with length 0

        goroutine 1 [running]:
        example.com/shop/store.(*Stock).Take(0xc000012345, 0x3)
        \t/home/ci/shop/store/stock.go:3 +0x1d
        example.com/shop/store.Open.func1()
        \t/home/ci/shop/store/stock.go:3 +0x25
        """,
        ["Take", "Open"],
    ),
    "rust": (
        """
        thread 'main' panicked at core/src/ledger.rs:5:30:
        called `Option::unwrap()` on a `None` value
        stack backtrace:
           2: core::option::unwrap_failed
                     at /rustc/9b00956e5/library/core/src/option.rs:1985:5
           3: shop::ledger::Ledger::open::{{closure}}
                     at ./core/src/ledger.rs:77:9
        """,
        ["post", "open"],
    ),
    "rustc": ("error[E0599]: no method named `first`\n --> core/src/ledger.rs:5:22\n  |", ["post"]),
    "ruby": (
        "/app/lib/invoice.rb:2:in 'block in Invoice#send_out': undefined method 'print' (NoMethodError)\n"
        "\tfrom /app/lib/invoice.rb:2:in `open'",
        ["send_out", "open"],
    ),
    ".net": (
        "System.Exception: no\n"
        "   at Shop.Refund.<Issue>d__1.MoveNext() in C:\\My Work\\Billing\\Refund.cs:line 2"
        "\n   at Shop.Refund.Open()",
        ["Issue", "Open"],
    ),
    "php": (
        "PHP Fatal error:  Uncaught Exception: late in /var/www/app/Coupon.php:7\nStack trace:\n"
        "#0 /var/www/app/Coupon.php(70): Coupon->check()\n"
        "#1 /var/www/index.php(3): Coupon->apply()\n#2 {main}",
        ["check", "apply"],
    ),
    "gcc": ("../native/scale.c: In function ‘weigh’:\n../native/scale.c:1:12: warning: unused", ["weigh"]),
    "gdb": (
        "#0  0x0000555 in weigh (pan=0x0) at native/scale.c:4\n#1  0x01 in tare () at scale.c:1",
        ["weigh", "tare"],
    ),
    "tsc": (
        "src/basket.ts(5,17): error TS2339: Property 'items' does not exist on type 'Basket'.",
        ["total"],
    ),
    "tsc in colour": (
        "\x1b[96mweb/src/basket.ts\x1b[0m:\x1b[93m2\x1b[0m:3 - error TS7010: no type",
        ["clear"],
    ),
    "a bare place": ("cart.py:3", ["add"]),
    "a link": ("https://example.com/shop/blob/main/src/shop/tax.py#L6", ["rate"]),
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory, daemon):
    return Repo(tmp_path_factory.mktemp("traced"), daemon).init().commit(SOURCES)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("trace", "names"), TRACES.values(), ids=TRACES)
def test_our_frames_come_first_and_the_innermost_leads(shop, trace, names, line_end):
    answer = shop.call("search", query=textwrap.dedent(trace).replace("\n", line_end))
    assert [hit.get("name") for hit in answer["results"][: len(names)]] == names
    assert answer["confidence"] == "high"


def test_a_frame_in_a_long_function_is_shown(repo):
    repo.write({"big.py": "def run():\n" + "".join(f"    step({n})\n" for n in range(300))})
    hit = repo.hits("search", query='File "big.py", line 200, in run')[0]
    assert (hit["name"], hit["line"], hit["focus"]) == ("run", 200, 200)


def test_filters_and_per_file_hold_for_frames(shop):
    trace = textwrap.dedent(TRACES["go"][0])
    assert shop.paths("search", query=trace, per_file=1).count("store/stock.go") == 1
    assert "store/stock.go" not in shop.paths("search", query=trace, language="python")


def test_task_context_starts_at_the_innermost_frame(shop):
    excerpts = shop.hits("context", task=textwrap.dedent(TRACES["python, and then the message"][0]))
    assert [each["name"] for each in excerpts[:2]] == ["rate", "total"]
