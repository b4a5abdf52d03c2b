; What C and C++ define alike. A name is inside its declarator, one level deeper for each `*`.

(function_definition
  type: (_) @type
  declarator: [
    (function_declarator declarator: (identifier) @name)
    (pointer_declarator declarator: [
      (function_declarator declarator: (identifier) @name)
      (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))
    ])
  ]
  body: (_) @body) @definition.function
(declaration
  type: (_) @type
  declarator: [
    (function_declarator declarator: (identifier) @name)
    (pointer_declarator declarator: [
      (function_declarator declarator: (identifier) @name)
      (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))
    ])
  ]
  ; `for_each(item) use(item);` looks like a prototype.
  (#not-match? @type "[)]$")) @declaration.function
(declaration
  type: (_) @type
  declarator: [
    (identifier) @name
    (array_declarator declarator: [(identifier) @name (array_declarator declarator: (identifier) @name)])
    (function_declarator declarator: (parenthesized_declarator (pointer_declarator declarator: (identifier) @name)))
    (pointer_declarator declarator: [(identifier) @name (_ declarator: (identifier) @name !parameters)])
    (init_declarator declarator: [
      (identifier) @name
      (_ declarator: [(identifier) @name (_ declarator: (identifier) @name)])
    ])
  ]) @definition.variable
(field_declaration
  type: (_) @type
  declarator: [
    (field_identifier) @name
    (array_declarator declarator: [(field_identifier) @name (array_declarator declarator: (field_identifier) @name)])
    (function_declarator declarator: (parenthesized_declarator (pointer_declarator declarator: (field_identifier) @name)))
    (pointer_declarator declarator: [
      (field_identifier) @name
      (_ declarator: (field_identifier) @name !parameters)
      (function_declarator declarator: (parenthesized_declarator (pointer_declarator declarator: (field_identifier) @name)))
    ])
  ]) @definition.field

(struct_specifier name: (type_identifier) @name body: (_) @body) @definition.struct
(union_specifier name: (type_identifier) @name body: (_) @body) @definition.union
(enum_specifier "enum" . name: (type_identifier) @name body: (_) @body (#set! scope "none")) @definition.enum
(enumerator name: (_) @name) @definition.constant
(type_definition type: (struct_specifier !name body: (_)) declarator: (type_identifier) @name) @definition.struct
(type_definition
  type: (_) @value
  declarator: [
    (type_identifier) @name (primitive_type) @name
    (_ declarator: (type_identifier) @name)
    (function_declarator declarator: (parenthesized_declarator (type_identifier) @name))
    (pointer_declarator declarator: (function_declarator declarator: [
      (type_identifier) @name (parenthesized_declarator (type_identifier) @name)
    ]))
    (function_declarator declarator: (parenthesized_declarator (pointer_declarator declarator: (type_identifier) @name)))
    (pointer_declarator declarator:
      (function_declarator declarator: (parenthesized_declarator (pointer_declarator declarator: (type_identifier) @name))))
  ]
  (#set! scope "none")) @definition.type
(preproc_def name: (_) @name) @definition.macro
(preproc_function_def name: (_) @name) @definition.macro

(comment) @comment
(type_definition "typedef" @prefix type: (_ body: (_)))

(preproc_include path: [(string_literal) (system_lib_string)] @module (#set! imported "*")) @import
