; What C++ adds to the definitions of C.

(class_specifier name: [(type_identifier) @name (_ name: (type_identifier) @name)] body: (_) @body) @definition.class
(struct_specifier name: (_ name: (type_identifier) @name) body: (_) @body) @definition.struct
(namespace_definition
  name: [(namespace_identifier) @name (nested_namespace_specifier (namespace_identifier) @name .)]
  body: (_) @body) @definition.namespace
(alias_declaration name: (_) @name type: (_) @value) @definition.type
(concept_definition name: (_) @name) @definition.interface

(field_declaration_list [
  (function_definition !type declarator: (function_declarator declarator: (identifier) @name)) @definition.constructor
  (declaration !type declarator: (function_declarator declarator: (identifier) @name)) @declaration.constructor
  (template_declaration
    (function_definition !type declarator: (function_declarator declarator: (identifier) @name)) @definition.constructor)
])
(function_definition
  type: (_)? @type
  declarator: [
    (function_declarator declarator: [
      [(field_identifier) (operator_name) (destructor_name)] @name
      (template_function name: (_) @name)
      (qualified_identifier scope: (_) @owner name: [(identifier) (operator_name) (destructor_name)] @name)
      (qualified_identifier name:
        (qualified_identifier scope: (_) @owner name: [(identifier) (operator_name) (destructor_name)] @name))
    ])
    (_ (function_declarator declarator: [
      [(identifier) (field_identifier) (operator_name)] @name
      (qualified_identifier scope: (_) @owner name: [(identifier) (operator_name)] @name)
      (qualified_identifier name: (qualified_identifier scope: (_) @owner name: (identifier) @name))
    ]))
  ]
  body: (_)? @body) @definition.function
(field_declaration
  type: (_) @type
  declarator: [
    (function_declarator declarator: [(field_identifier) (operator_name)] @name)
    (_ (function_declarator declarator: [(field_identifier) (operator_name)] @name))
  ]) @declaration.method
(declaration
  declarator: [
    (function_declarator declarator: [(operator_name) (destructor_name)] @name)
    (reference_declarator (function_declarator declarator: [(identifier) (operator_name)] @name))
  ]) @declaration.function
(field_declaration type: (_) @type declarator: (reference_declarator (field_identifier) @name)) @definition.field
(declaration
  type: (_) @type
  declarator: (init_declarator declarator: [
    (reference_declarator (identifier) @name)
    (qualified_identifier scope: (_) @owner name: (identifier) @name)
  ])) @definition.variable

; A function that is neither a member nor has a type is a macro's, such as `TEST(suite, name) {`.
(function_definition !type declarator: (function_declarator declarator: (identifier)) body: (_) @scope.function)

(template_declaration "template" @prefix parameters: (_) @prefix)
