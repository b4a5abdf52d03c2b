(composite_literal
  type: (qualified_type name: (_) @_type)
  body: (literal_value (keyed_element
    . (literal_element (interpreted_string_literal (_) @registered)) . (literal_element (_) @means)))
  (#eq? @_type "FuncMap"))
(call_expression
  function: (selector_expression field: (_) @_function) arguments: (_ . (interpreted_string_literal (_) @named))
  (#any-of? @_function "MethodByName" "FieldByName" "On" "AssertCalled" "AssertNotCalled") (#set! as "member"))
