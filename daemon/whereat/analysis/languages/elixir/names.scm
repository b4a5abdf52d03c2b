[(identifier) (alias)] @name
(dot left: (_) @receiver right: (identifier) @member)

[(stab_clause) (do_block)] @scope

; Patterns look like expressions.
([
  (binary_operator left: (_) @local operator: ["=" "<-"])
  (stab_clause left: (arguments) @local)
  (stab_clause left: (binary_operator left: (arguments) @local))
] (#set! each "identifier") (#set! except "call unary_operator struct"))
(call
  target: (identifier) @_keyword
  (arguments . [(call (arguments) @local) (binary_operator left: (call (arguments) @local) operator: "when")])
  (#any-of? @_keyword "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp")
  (#set! each "identifier") (#set! except "call unary_operator struct"))

(unary_operator operand: (call target: (identifier) @_keyword (arguments (alias) @base)) (#eq? @_keyword "behaviour"))

(call target: [(identifier) @callee (dot right: (identifier) @callee)]) @call
(binary_operator operator: "|>" right: (identifier) @callee) @call
(dot left: (atom) @literal)
