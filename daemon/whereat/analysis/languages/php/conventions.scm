; A callable as an array or a string.
(array_creation_expression
  . (array_element_initializer . [(class_constant_access_expression) (variable_name)] @receiver .)
  . (array_element_initializer . (_ . (string_content) @named .) .) .
  (#match? @receiver "::class$|^\\$this$"))
(argument (string . (string_content) @named .) (#match? @named "^[A-Z]\\w*(@|::)[a-z]\\w*$"))
(function_call_expression
  function: (name) @_function arguments: (arguments . (argument (_ . (string_content) @named .)))
  (#any-of? @_function "call_user_func" "call_user_func_array" "array_map" "is_callable" "register_shutdown_function"
    "set_error_handler" "set_exception_handler" "spl_autoload_register"))
(function_call_expression
  function: (name) @_function arguments: (arguments . (argument) . (argument (_ . (string_content) @named .)))
  (#any-of? @_function "add_action" "add_filter" "add_shortcode" "remove_action" "remove_filter" "array_filter" "array_walk"
    "usort" "uasort" "uksort" "register_activation_hook" "register_deactivation_hook"))
((comment) @named (#set! find "@(?:dataProvider|depends)[ ]+(\\w+)") (#set! as "own"))
(attribute
  (name) @_attribute parameters: (arguments . (argument (_ . (string_content) @named .)))
  (#any-of? @_attribute "DataProvider" "Depends") (#set! as "own"))

(object_creation_expression
  (name) @_class
  (arguments . (argument (_ . (string_content) @registered .))
    . (argument (array_creation_expression (array_element_initializer (_ (string_content) @means)) .)))
  (#any-of? @_class "TwigFilter" "TwigFunction" "TwigTest"))
([
  (function_call_expression function: (name) @_view arguments: (arguments . (argument (_ . (string_content) @file .))))
  (member_call_expression name: (name) @_view arguments: (arguments . (argument (_ . (string_content) @file .))))
] (#any-of? @_view "view" "render"))
(function_call_expression
  function: (name) @_container arguments: (arguments . (argument (class_constant_access_expression) @inner))
  (#any-of? @_container "app" "resolve")) @same
