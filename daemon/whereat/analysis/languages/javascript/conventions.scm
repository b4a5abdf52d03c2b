; The options of a component or a store, whose parts are all members of one `this`.
(object
  (pair key: (property_identifier) @_option value: (object) @merged)
  (#any-of? @_option "methods" "computed" "props" "actions" "getters" "mutations" "reducers" "components" "filters")) @whole
(object
  (pair key: (property_identifier) @_option value: (array (identifier) @merged)) (#eq? @_option "mixins")) @whole
(object
  [
    (method_definition name: (_) @_option body: (_ (return_statement (object) @merged)))
    (pair key: (_) @_option value: (arrow_function body: (parenthesized_expression (object) @merged)))
  ]
  (#any-of? @_option "data" "setup" "state")) @whole
(call_expression
  function: (identifier) @_define arguments: (arguments . (object) @merged) (#eq? @_define "defineProps"))
(call_expression
  function: (identifier) @_define arguments: (arguments [(object) (arrow_function)] @inner .)
  (#eq? @_define "defineStore")) @same
; A store that is made by a function of `set`, also inside middleware.
(call_expression
  arguments: (arguments . (arrow_function
    parameters: (_) @_set body: (parenthesized_expression (object) @merged @inner)))
  (#match? @_set "^\\(set\\b")) @same
(variable_declarator value: (call_expression
  function: (_) @_create arguments: (arguments . (call_expression) @inner .) (#match? @_create "^create(Store)?(<.*>)?(\\(\\))?$")) @same)

; A class that a decorator ties to a template, a tag or a pipe.
(_
  (decorator (call_expression arguments: (arguments (object (pair
    key: (_) @_key value: [(string (string_fragment) @registered) (template_string (string_fragment) @registered)])))))
  [declaration: (class_declaration name: (_) @means) name: (_) @means]
  (#any-of? @_key "selector" "name" "templateUrl") (#set! find "([\\w.-]+)(?=[\\],]|$)"))
(_
  (decorator (call_expression arguments: (arguments (object (pair
    key: (_) @_key value: [(string) (template_string)] @_text)))))
  [declaration: (class_declaration name: (_) @merged) name: (_) @merged]
  (#eq? @_key "template")) @whole
(decorator (call_expression arguments: (arguments (object (pair
  key: (_) @_key value: [(string (string_fragment) @template) (template_string (string_fragment) @template)]
  (#eq? @_key "template") (#set! language "html"))))))
(decorator (call_expression arguments: (arguments (object (pair
  key: (_) @_key value: [(string (string_fragment) @file) (array (string (string_fragment) @file))]
  (#any-of? @_key "templateUrl" "styleUrl" "styleUrls"))))))
(call_expression
  function: (member_expression property: (_) @_register)
  arguments: (arguments . (string (string_fragment) @registered) . [(identifier) (member_expression)] @means)
  (#any-of? @_register "registerHelper" "addFilter" "addShortcode" "define"))

; Names in strings.
(call_expression
  function: (member_expression property: (_) @_function)
  arguments: (arguments . [(identifier) (member_expression) (this)] @receiver . (string (string_fragment) @named))
  (#any-of? @_function "spyOn" "spy" "stub" "replaceProperty" "method"))
(call_expression
  function: (identifier) @_function
  arguments: (arguments . [(identifier) (member_expression)] @receiver . (string (string_fragment) @named))
  (#eq? @_function "spyOn"))
(subscript_expression object: (_) @receiver index: (string (string_fragment) @named) (#match? @named "^\\w+$"))
(call_expression
  function: [(identifier) @_function (member_expression property: (_) @_function)]
  arguments: (arguments . (string (string_fragment) @named))
  (#any-of? @_function "dispatch" "commit") (#set! find "(\\w+)$") (#set! as "member"))
(call_expression
  function: (member_expression) @_function arguments: (arguments . (string (string_fragment) @file))
  (#match? @_function "^(jest|vi)\\.(mock|doMock|requireActual|importActual)$"))

; A container gives an instance of the class that it is asked for.
(call_expression
  function: (_) @_function arguments: (arguments . (identifier) @inner)
  (#match? @inner "^[A-Z][a-z]") (#match? @_function "^(\\w+\\.)*(inject|([cC]ontainer|injector|module(Ref)?)\\.(get|resolve))$")) @same
