(class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(trait_declaration name: (_) @name body: (_) @body) @definition.trait
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_case name: (_) @name) @definition.variant
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(method_declaration name: (_) @name (#eq? @name "__construct")) @definition.constructor
(method_declaration name: (_) @name return_type: (_)? @type body: (_)? @body) @definition.method
(property_declaration type: (_)? @type (property_element name: (variable_name (name) @name))) @definition.field
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @name)) @definition.field
(const_declaration (const_element . (name) @name)) @definition.constant
(function_call_expression
  function: (name) @_define arguments: (arguments . (argument (_ . (string_content) @name .)))
  (#eq? @_define "define")) @definition.constant

(comment) @comment
(attribute_list) @prefix

(namespace_definition name: (_) @package)
(namespace_use_clause . [(name) (qualified_name)] @path alias: (_)? @alias) @import
(namespace_use_declaration (namespace_name) @module body: (_) @import.group)
([
  (require_expression [(string) (encapsed_string) (binary_expression)] @module)
  (require_once_expression [(string) (encapsed_string) (binary_expression)] @module)
  (include_expression [(string) (encapsed_string) (binary_expression)] @module)
  (include_once_expression [(string) (encapsed_string) (binary_expression)] @module)
  (require_expression (parenthesized_expression (_) @module))
  (require_once_expression (parenthesized_expression (_) @module))
  (include_expression (parenthesized_expression (_) @module))
  (include_once_expression (parenthesized_expression (_) @module))
] @import (#set! imported "*"))
