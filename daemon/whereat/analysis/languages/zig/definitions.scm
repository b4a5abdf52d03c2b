(function_declaration name: (_) @name type: (_) @type body: (_)? @body) @definition.function
(variable_declaration . (identifier) @name [(struct_declaration "{" @body) (opaque_declaration)]) @definition.struct
(variable_declaration . (identifier) @name [(enum_declaration "{" @body) (error_set_declaration)]) @definition.enum
(variable_declaration . (identifier) @name (union_declaration "{" @body)) @definition.union
; An alias of a type is a constant too, and only its name tells. `@This()` must stay outside the alias's scope.
(struct_declaration (variable_declaration . (identifier) @name @definition.type (_) @value (#eq? @value "@This()")))
(variable_declaration
  "const" . (identifier) @name "=" . (_) @value
  (#match? @name "^[A-Z].*[a-z]") (#not-eq? @value "@This()")) @definition.type
(variable_declaration "const" . (identifier) @name "=" . (_) @value) @definition.constant
(variable_declaration "var" . (identifier) @name "=" . (_) @value) @definition.variable
(enum_declaration (container_field name: (identifier) @name) @definition.variant)
(error_set_declaration (identifier) @name @definition.variant)
(source_file (container_field name: (identifier) @name) @definition.variable)
(container_field name: (identifier) @name type: (_)? @type) @definition.field

(comment) @comment

(variable_declaration
  . (identifier) @alias
  [
    (builtin_function (builtin_identifier) @_import (arguments (string) @module))
    (field_expression object: (builtin_function (builtin_identifier) @_import (arguments (string) @module)) member: (_) @imported)
  ]
  (#eq? @_import "@import")) @import
(using_namespace_declaration (builtin_function (arguments (string) @module)) (#set! imported "*")) @import
(builtin_function (builtin_identifier) @_import (arguments (string) @module) (#eq? @_import "@import")) @import
