; To the grammar, every definition is a call.

(call
  target: (identifier) @_keyword (arguments . (alias) @name) (do_block) @body
  (#any-of? @_keyword "defmodule" "defprotocol")) @definition.module
(call target: (identifier) @_keyword (arguments . (alias) @owner) (do_block) (#eq? @_keyword "defimpl")) @scope.type
(call
  target: (identifier) @_keyword
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")
  ])
  (#any-of? @_keyword "defmacro" "defmacrop" "defguard" "defguardp")) @definition.macro
(call
  target: (identifier) @_keyword
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")
  ])
  (#any-of? @_keyword "def" "defp" "defdelegate" "defn" "defnp")) @definition.function
(unary_operator
  operand: (call target: (identifier) @_keyword (arguments (binary_operator left: [(identifier) @name (call target: (_) @name)])))
  (#any-of? @_keyword "type" "typep" "opaque")) @definition.type
(unary_operator
  operand: (call target: (identifier) @_keyword (arguments [
    (binary_operator left: (call target: (_) @name))
    (binary_operator left: (binary_operator left: (call target: (_) @name)))
  ]))
  (#any-of? @_keyword "callback" "macrocallback")) @declaration.function
(unary_operator
  operator: "@" operand: (call target: (identifier) @name)
  (#not-match? @name "^(behaviour|compile|deprecated|derive|dialyzer|enforce_keys|impl|opaque|spec|typep?)$")
  (#not-match? @name "^((macro)?callback|optional_callbacks|(module|type)?doc|(module|describe)?tag)$")) @definition.constant
(call
  target: (identifier) @_keyword
  (arguments [(keywords (pair key: (_) @name)) (list [(atom) @name (keywords (pair key: (_) @name))])])
  (#any-of? @_keyword "defstruct" "defexception") (#set! trim ": \n")) @definition.variable

(comment) @comment
(call
  (arguments . (alias) @name)
  (do_block (unary_operator operand: (call target: (_) @_keyword (arguments [(string) (sigil)] @doc))))
  (#eq? @_keyword "moduledoc")) @definition.module
(do_block
  (unary_operator operand: (call target: (identifier) @_keyword (arguments [(string) (sigil)] @doc)))
  . (unary_operator)* .
  (call (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: (call target: (identifier) @name) operator: "when")
  ])) @definition.function
  (#eq? @_keyword "doc") (#match? @definition.function "^def"))
(unary_operator
  operand: (call target: (identifier) @_keyword)
  (#any-of? @_keyword "doc" "typedoc" "spec" "impl" "deprecated")) @prefix

(call
  target: (identifier) @_keyword (arguments . (alias) @module (keywords (pair value: (alias) @alias)))
  (#any-of? @_keyword "alias" "require")) @import
(call target: (identifier) @_keyword (arguments . (alias) @module .) (#eq? @_keyword "alias") (#set! binds "last")) @import
(call target: (identifier) @_keyword (arguments (dot left: (alias) @module right: (tuple) @import.group)) (#eq? @_keyword "alias"))
(dot right: (tuple (alias) @module @import) (#set! binds "last"))
(call target: (identifier) @_keyword (arguments . (alias) @module) (#eq? @_keyword "import") (#set! imported "*")) @import
(call target: (identifier) @_keyword (arguments . (alias) @module) (#any-of? @_keyword "require" "use")) @import
