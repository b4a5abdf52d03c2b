(annotation
  name: (_) @_annotation arguments: (_) @named
  (#any-of? @_annotation "MethodSource" "FieldSource" "EnabledIf" "DisabledIf")
  (#set! find "\"(\\w+)\"") (#set! as "own"))
(element_value_pair
  key: (_) @_key value: (_) @named
  (#any-of? @_key "dataProvider" "dependsOnMethods" "fallbackMethod") (#set! find "\"(\\w+)\"") (#set! as "own"))
(method_invocation
  object: (class_literal (_) @receiver) name: (_) @_function arguments: (_ . (string_literal (string_fragment) @named))
  (#match? @_function "^get(Declared)?(Method|Field)$"))
