(decorated_definition
  (decorator [(identifier) @_decorator (attribute attribute: (_) @_decorator)])
  definition: (function_definition name: (_) @name) @definition.property
  (#match? @_decorator "(property|^setter|^deleter|^reify)$"))
(decorated_definition
  (decorator (identifier) @static) definition: (function_definition name: (_) @name) (#eq? @static "staticmethod"))
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(class_definition name: (_) @name body: (_) @body) @definition.class
(function_definition name: (_) @name body: (block . (expression_statement . (string) @doc .))) @definition.function
(class_definition name: (_) @name body: (block . (expression_statement . (string) @doc .))) @definition.class
(type_alias_statement
  left: (type [(identifier) @name (generic_type (identifier) @name)]) right: (_) @value) @definition.type

(assignment left: (identifier) @name type: (_)? @type right: (_)? @value) @definition.variable
(assignment
  left: [(pattern_list (identifier) @name) (tuple_pattern (identifier) @name) (list_pattern (identifier) @name)])
  @definition.variable
(assignment
  left: (attribute object: (identifier) @_self attribute: (_) @name) type: (_)? @type right: (_)? @value
  (#any-of? @_self "self" "cls")) @definition.field
(assignment
  left: [
    (pattern_list (attribute object: (identifier) @_self attribute: (_) @name))
    (tuple_pattern (attribute object: (identifier) @_self attribute: (_) @name))
  ]
  (#any-of? @_self "self" "cls")) @definition.field

(comment) @comment
(decorator) @prefix

(import_statement name: (dotted_name) @module (#set! binds "first")) @import
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias)) @import
(import_from_statement module_name: (_) @module name: (dotted_name) @imported) @import
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @imported alias: (_) @alias)) @import
(assignment
  left: (identifier) @alias right: (call function: (_) @_import arguments: (argument_list . (string (string_content) @module) .))
  (#any-of? @_import "import_module" "importlib.import_module")) @import
(import_from_statement module_name: (_) @module (wildcard_import) (#set! imported "*")) @import
