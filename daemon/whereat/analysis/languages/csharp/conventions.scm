(attribute
  name: (_) @_attribute (attribute_argument_list . (attribute_argument (string_literal (string_literal_content) @named)))
  (#any-of? @_attribute "MemberData" "TestCaseSource" "ValueSource" "DynamicData") (#set! as "own"))
(invocation_expression
  function: (identifier) @_function arguments: (_ . (argument (string_literal (string_literal_content) @named)))
  (#any-of? @_function "Invoke" "InvokeRepeating" "CancelInvoke" "StartCoroutine" "StopCoroutine" "OnPropertyChanged"
    "RaisePropertyChanged" "RedirectToAction")
  (#set! as "own"))
(invocation_expression
  function: (member_access_expression expression: (typeof_expression type: (_) @receiver) name: (_) @_function)
  arguments: (_ . (argument (string_literal (string_literal_content) @named)))
  (#any-of? @_function "GetMethod" "GetProperty" "GetField"))
