; Fixtures.
(decorated_definition
  (decorator) @_decorator definition: (function_definition name: (_) @injectable)
  (#match? @_decorator "^@([\\w.]*[._])?fixture\\b") (#not-match? @_decorator "\\bname\\s*="))
(decorated_definition
  (decorator (call
    function: (_) @_decorator
    arguments: (argument_list (keyword_argument name: (_) @_key value: (string (string_content) @injectable)))))
  definition: (function_definition name: (_) @means)
  (#match? @_decorator "fixture$") (#eq? @_key "name"))
(decorated_definition
  (decorator) @_decorator
  definition: (function_definition parameters: (_ [(identifier) @injected (typed_parameter (identifier) @injected)]))
  (#match? @_decorator "^@([\\w.]*[._])?fixture\\b") (#not-eq? @injected "self"))
(function_definition
  name: (_) @_test parameters: (_ [(identifier) @injected (typed_parameter (identifier) @injected)])
  (#match? @_test "^test") (#not-eq? @injected "self"))
(decorated_definition
  (decorator (call function: (attribute attribute: (_) @_mark) arguments: (argument_list . (_) @supplied)) @_call)
  (#eq? @_mark "parametrize") (#not-match? @_call "indirect")) @whole

; Filters, tags and globals of templates.
(decorated_definition
  (decorator) @_decorator definition: (function_definition name: (_) @registered)
  (#match? @_decorator "^@(register\\.(filter|\\w*tag)|\\w+\\.(app_)?template_(filter|global|test))\\b")
  (#not-match? @_decorator "^@[\\w.]*\\b(filter|tag|\\w*template_\\w+)\\([\"']|\\bname="))
(decorated_definition
  (decorator (call
    function: (attribute) @_decorator
    arguments: (argument_list [(string (string_content) @registered) (keyword_argument value: (string (string_content) @registered))])))
  definition: (function_definition name: (_) @means)
  (#match? @_decorator "^(register\\.(filter|\\w*tag)|\\w+\\.(app_)?template_(filter|global|test))$") (#match? @registered "^\\w+$"))
(assignment
  left: (subscript value: (attribute attribute: (_) @_table) subscript: (string (string_content) @registered))
  right: [(identifier) (attribute)] @means (#any-of? @_table "filters" "globals"))
(expression_statement (call
  function: (attribute) @_register
  arguments: (argument_list . (string (string_content) @registered) . (identifier) @means .)
  (#any-of? @_register "register.filter" "register.tag")))

; Names in strings. A dotted path is found wherever it stands, by the row's `paths`.
(call
  function: (_) @_function arguments: (argument_list . [(identifier) (attribute) (call)] @receiver . (string (string_content) @named))
  (#match? @_function "^((get|set|has|del)attr|monkeypatch\\.(set|del)attr|(\\w+\\.)*patch\\.object|mocker\\.spy)$"))
(call
  function: (attribute attribute: (_) @_function) arguments: (argument_list . (string)) @injected
  (#any-of? @_function "usefixtures" "getfixturevalue") (#set! find "[\"'](\\w+)[\"']"))
(assignment
  right: (call function: (_) @_field arguments: (argument_list . (string (string_content) @named)))
  (#match? @_field "(ForeignKey|OneToOneField|ManyToManyField|relationship)$") (#set! find "(?:(?<=[\"'.]))([A-Z]\\w*)$"))
(decorator
  (call function: (identifier) @_validator arguments: (argument_list (string (string_content) @named)))
  (#any-of? @_validator "validator" "field_validator" "field_serializer" "validates") (#set! as "own"))
(class_definition body: (block (expression_statement (assignment
  left: (identifier) @_option right: [(list) (tuple)] @named
  (#any-of? @_option "actions" "list_display" "readonly_fields") (#set! find "[\"'](\\w+)[\"']") (#set! as "own")))))

; A relation is read as the model that it leads to.
(class_definition body: (block (expression_statement (assignment right: (call
  function: (attribute) @_field arguments: (argument_list . [(identifier) @inner (string (string_content) @inner)])
  (#match? @_field "\\.(ForeignKey|OneToOneField)$")) @same))))
