; What C++ adds to the definitions of C.

(class_specifier name: [(type_identifier) @name (_ name: (type_identifier) @name)] body: (_) @body) @definition.class
(struct_specifier name: (_ name: (type_identifier) @name) body: (_) @body) @definition.struct
(namespace_definition
  name: [(namespace_identifier) @name (nested_namespace_specifier (namespace_identifier) @name .)]
  body: (_) @body) @definition.namespace
(enum_specifier ["class" "struct"] name: (type_identifier) @name body: (_) @body) @definition.enum
(enum_specifier ["class" "struct"] body: (enumerator_list (enumerator name: (_) @name) @definition.variant))
(alias_declaration name: (_) @name type: (_) @value) @definition.type
(concept_definition name: (_) @name) @definition.interface

; In a function, `Lock lock(mutex);` is no prototype.
(compound_statement
  (declaration type: (_) @type declarator: (function_declarator declarator: (identifier) @name)) @definition.variable)

(field_declaration_list
  [
    (function_definition !type declarator: (function_declarator declarator: (identifier) @name)) @definition.constructor
    (declaration !type declarator: (function_declarator declarator: (identifier) @name)) @declaration.constructor
    (template_declaration
      (function_definition !type declarator: (function_declarator declarator: (identifier) @name)) @definition.constructor)
  ]
  (#not-match? @name "^[A-Z0-9]+_[A-Z0-9_]*$"))
(function_definition
  declarator: [
    (function_declarator declarator: [
      (field_identifier) @name (operator_name) @name (destructor_name) @name
      (template_function name: (_) @name)
      (qualified_identifier scope: (_) @owner name: [(identifier) (operator_name) (destructor_name)] @name)
      (qualified_identifier name:
        (qualified_identifier scope: (_) @owner name: [(identifier) (operator_name) (destructor_name)] @name))
    ])
    (_ (function_declarator declarator: [
      (identifier) @name (field_identifier) @name (operator_name) @name
      (qualified_identifier scope: (_) @owner name: [(identifier) (operator_name)] @name)
      (qualified_identifier name: (qualified_identifier scope: (_) @owner name: (identifier) @name))
    ]))
  ]
  body: (_)? @body) @definition.function
(function_definition
  type: (_) @type
  declarator: [
    (function_declarator declarator: [(field_identifier) @name (qualified_identifier name: (identifier) @name)])
    (_ (function_declarator declarator: [(field_identifier) @name (qualified_identifier name: (identifier) @name)]))
  ])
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
(function_definition
  !type
  declarator: (function_declarator
    declarator: (identifier) @private parameters: (parameter_list (parameter_declaration type: (type_identifier) @name) .))
  body: (_) @body
  (#match? @private "^[A-Z_0-9]+$")) @definition.function

(template_declaration "template" @prefix parameters: (_) @prefix)

(using_declaration "namespace" [(identifier) (qualified_identifier)] @module (#set! imported "*")) @import
(using_declaration "using" . (qualified_identifier) @path (#set! separator "::")) @import
(namespace_alias_definition name: (_) @alias (_) @module .) @import
