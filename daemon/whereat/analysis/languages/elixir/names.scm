[(identifier) (alias)] @name
(dot left: (_) @receiver right: (identifier) @member)

(stab_clause) @scope

(binary_operator left: (identifier) @local operator: ["=" "<-" "\\\\"])
(stab_clause left: (arguments (identifier) @local))
(call
  target: (identifier) @_keyword
  (arguments . [
    (call (arguments (identifier) @local))
    (binary_operator left: (call (arguments (identifier) @local)) operator: "when")
  ])
  (#any-of? @_keyword "def" "defp" "defmacro" "defmacrop"))

(unary_operator operand: (call target: (identifier) @_keyword (arguments (alias) @base)) (#eq? @_keyword "behaviour"))

(call target: [(identifier) @callee (dot right: (identifier) @callee)]) @call
(binary_operator operator: "|>" right: (identifier) @callee) @call
(dot left: (atom) @literal)
