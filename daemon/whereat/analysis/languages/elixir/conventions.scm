; A module with the name of one of its functions, as in a route, `apply` or `{Module, :function, arguments}`.
(call
  target: (identifier) @_macro (arguments (alias) @receiver . (atom) @named)
  (#any-of? @_macro "get" "post" "put" "patch" "delete" "options" "head" "apply" "spawn" "spawn_link"))
(tuple . (alias) @receiver . (atom) @named . (list) .)
(call target: (identifier) @_macro (arguments . (atom) @named) (#eq? @_macro "plug"))
(sigil (sigil_name) @_sigil (quoted_content) @template (#eq? @_sigil "H") (#set! language "heex"))
