"""The commands, a few to a module. Only the module of the command that was typed is imported.

A command NAME is a row of `cli.table.GROUPS`, and a function `define_NAME(parser)` in the row's module. That
adds the arguments, and names the function that runs the command and returns its exit status: 0 found or done,
1 nothing found. A `WhereatError` that escapes is printed with its hint, and the status is 2.

    def define_deps(parser: Parser) -> None:
        parser.runs(_deps, examples=["deps shop/tax.py --depth 2"])
        parser.add_argument("target", help="a path or a symbol")
        flags.add(parser, methods.DEPENDENCIES)  # --depth, --branch, -n and all else that has a `help`

    def _deps(args: Namespace) -> int:
        answer = asking.about_code(args, methods.DEPENDENCIES, target=args.target)
        return hits.show(args, answer)  # --json, piped or grouped; notes on what is cut or pending

`-C DIR` (already the current folder) and `args.json` come with every parser. `parser.action(NAME, SUMMARY)`
gives the parser of a sub-command, as in `whereat repo add`. `asking.about_code` sends the current folder and
the method's flags, leaves out parameters that are None, and waits for the text tier; `asking.call` sends just
what it is given; `options.absolute` makes a typed path fit to send. For what is not a list of hits:

    return output.report(args, result, lambda: output.fields({"removed": result["removed"]}))

Hits that are best first go through `hits.show_ranked`, which keeps the best in view. An argument whose
`metavar` is `PATH`, `FILE`, `DIR` or `REV` is completed as such by the shell.

Print only through `output` (`line`, `note`, `fields`, `table`, `paint`), which keeps escape codes as text.
"""
