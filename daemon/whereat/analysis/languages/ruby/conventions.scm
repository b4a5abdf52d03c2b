; Macros that define methods.
(call
  !receiver method: (identifier) @_macro arguments: (argument_list . (simple_symbol) @name)
  (#any-of? @_macro
    "has_many" "has_one" "belongs_to" "has_and_belongs_to_many" "has_one_attached" "has_many_attached" "has_rich_text"
    "attribute")
  (#set! trim ":") (#set! scope "none")) @definition.property
(call
  !receiver method: (identifier) @_macro arguments: (argument_list (simple_symbol) @name)
  (#any-of? @_macro "delegate" "class_attribute" "cattr_accessor" "cattr_reader" "mattr_accessor" "mattr_reader")
  (#set! trim ":") (#set! scope "none")) @definition.property
(call
  !receiver method: (identifier) @static arguments: (argument_list . (simple_symbol) @name . [(lambda) (call)])
  (#eq? @static "scope") (#set! trim ":") (#set! scope "none")) @definition.method

; Symbols that name a method of the class around them.
(call
  !receiver method: (identifier) @_macro arguments: (argument_list (simple_symbol) @named)
  (#match? @_macro "^((skip_|prepend_|append_)?(before|after|around)_\\w+|validates?|validates_\\w+_of|helper_method|private|protected|public|module_function|private_class_method|memoize|send|public_send|__send__|method|respond_to\\?)$")
  (#set! as "own"))
(call
  !receiver method: (identifier) @_macro arguments: (argument_list . (simple_symbol) . (simple_symbol) @named .)
  (#eq? @_macro "alias_method") (#set! as "own"))
(call
  !receiver method: (identifier) @_macro
  arguments: (argument_list (pair
    key: (_) @_option value: [(simple_symbol) (array) (symbol_array)] @named))
  (#match? @_macro "(before|after|around)_|^(validate|rescue_from|delegate|layout)")
  (#match? @_option "^:?(if|unless|with|to|only|except)$") (#set! find "%[iI].|(\\w+[?!]?)") (#set! as "own"))
(call
  receiver: (_) @receiver method: (identifier) @_function arguments: (argument_list . (simple_symbol) @named)
  (#any-of? @_function "send" "public_send" "__send__" "try" "try!" "method" "instance_method" "respond_to?" "stub" "stubs" "expects"))
(call
  receiver: (call method: (identifier) @_subject arguments: (argument_list . (_) @receiver .))
  arguments: (argument_list . [
    (call method: (identifier) @_matcher arguments: (argument_list . (simple_symbol) @named))
    (call receiver: (call method: (identifier) @_matcher arguments: (argument_list . (simple_symbol) @named)))
  ])
  (#match? @_subject "^(allow|expect)(_any_instance_of)?$") (#any-of? @_matcher "receive" "have_received"))

; A route's `kilns#show`, and an association's class.
(pair value: (string . (string_content) @named .) (#match? @named "^[a-z_/]+#\\w+$") (#set! find "(\\w+\\#\\w+)"))
(pair key: (hash_key_symbol) @_option value: (string . (string_content) @named .) (#eq? @_option "class_name"))
(call
  !receiver method: (identifier) @_render
  arguments: (argument_list . [(string . (string_content) @file .) (pair value: (string . (string_content) @file .))])
  (#eq? @_render "render"))
(call
  !receiver method: (identifier) @_macro
  arguments: (argument_list . (simple_symbol) @name (pair key: (_) @_option value: (string . (string_content) @type .)))
  (#any-of? @_macro "belongs_to" "has_one") (#eq? @_option "class_name") (#set! trim ":"))
