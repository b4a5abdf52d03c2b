"""References in TypeScript and JavaScript."""


def test_follows_imports_and_re_exports(check_references):
    check_references("""
        #- src/tax.ts
        export function ra$0te() {}
        export { rate as levy };
        //       ^^^^
        #- src/index.ts
        export * from "./tax";
        export * as tax from "./tax.js";
        export { rate as vat } from "./tax";
        //       ^^^^
        #- app.ts
        import { vat, levy, tax } from "./src";
        //       ^^^  ^^^^
        import * as all from "./src";
        const x = [vat(), levy(), tax.rate(), all.rate, "rate"];
        //         ^^^    ^^^^        ^^^^        ^^^^
    """)


def test_follows_a_default_export_under_any_name(check_references):
    check_references("""
        #- Button.tsx
        export default function But$0ton() { return <b/> }
        #- page.tsx
        import Press from "./Button";
        //     ^^^^^
        const page = <Press/>;
        //            ^^^^^
    """)


def test_follows_require(check_references):
    check_references("""
        #- tax.js
        function ra$0te() {}
        module.exports = { rate };
        //                 ^^^^
        #- a.js
        const tax = require("./tax");
        const { rate } = require("./tax");
        //      ^^^^
        x = tax.rate() + rate();
        //      ^^^^     ^^^^
    """)


def test_follows_a_module_that_is_one_class(check_references):
    check_references("""
        #- cart.js
        function Cart() {}
        Cart.prototype.to$0tal = function () { return this.total() };
        //                                               ^^^^^
        module.exports = Cart;
        #- a.js
        const Basket = require("./cart");
        new Basket().total();
        //           ^^^^^
    """)


def test_blocks_shadow_and_var_is_hoisted(check_references):
    check_references("""
        #- a.js
        export function ra$0te() {}
        function a() { { const rate = 1; rate; } rate(); }
        //                                       ^^^^
        function b() { { var rate = 1; } rate; }
        function c({ x: rate }) { rate; }
        const d = (rate) => rate, e = { rate: 1, other: rate };
        //                                              ^^^^
        class F { rate() { rate(); } }
        //                 ^^^^
    """)


def test_types_from_annotations_constructors_and_returns(check_references):
    check_references("""
        #- a.ts
        class Cart<T> { to$0tal() {} again(): this { return this } }
        class Bill { constructor(private cart: Cart<number>) {} total() { this.cart.total() } }
        //                                                                          ^^^^^
        const make = async (): Promise<Cart<1>> => null!;
        async function use(a: Cart<1> | undefined, b: Cart<1>[], c: unknown, d: { e: Cart<1> }) {
          a?.total(); b[0].total(); (c as Cart<1>).total(); d.e.total();
        //   ^^^^^         ^^^^^                   ^^^^^        ^^^^^
          (await make()).again().total(); new Bill(a!).total(); new Cart().total();
        //                       ^^^^^                                     ^^^^^
        }
    """)


def test_a_call_through_an_interface_is_likely_for_its_implementations(check_references):
    check_references("""
        #- a.ts
        interface Shape { area(): number }
        class Square implements Shape { ar$0ea() { return 1 } }
        class Field { area() {} }
        const f = (s: Shape, g: Field) => s.area() + g.area();
        //                                  ~~~~
    """)


def test_namespaces_objects_and_enums(check_definition):
    check_definition("""
        #- a.ts
        export namespace util { export const tools = { kind() { return Kind } } }
        enum Kind { Big }
        //          ^^^
        #- b.ts
        import { util } from "./a";
        util.tools.kind().Bi$0g;
    """)


def test_scripts_share_their_globals(check_references):
    check_references("""
        #- a.js
        function quick$0Element() {}
        #- b.js
        x = quickElement();
        //  ~~~~~~~~~~~~
        #- c.py
        quickElement()
    """)
