; What holds in C and not in C++.

; A `static inline` function is not private: it is mostly in a header, for other files.
(function_definition
  . (storage_class_specifier "static") @private . (type_qualifier)? . type: (_)
  declarator: (_ declarator: [(identifier) @name (_ declarator: (identifier) @name)]))
(translation_unit (declaration
  . (storage_class_specifier "static") @private . (type_qualifier)? . type: (_)
  declarator: [(identifier) @name (_ declarator: [(identifier) @name (_ declarator: (identifier) @name)])]))

; Macros that define: `TEST(name) {`, `static DEFINE_MUTEX(name);`, and the body after `SYSCALL(name, int, a)`.
(function_definition
  type: (_) @private declarator: (parenthesized_declarator (identifier) @name) body: (_) @body
  (#match? @private "^[A-Z_0-9]+$")) @definition.function
(declaration
  (storage_class_specifier) @private declarator: (parenthesized_declarator (identifier) @name)) @definition.variable
(translation_unit (compound_statement) @scope.function)
(preproc_ifdef (compound_statement) @scope.function)

(variadic_parameter) @parameter.rest
