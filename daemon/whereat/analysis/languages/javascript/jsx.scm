(jsx_opening_element name: (_) @callee) @call
(jsx_self_closing_element name: (_) @callee) @call
(jsx_opening_element name: (_) @receiver attribute: (jsx_attribute . (property_identifier) @key))
(jsx_self_closing_element name: (_) @receiver attribute: (jsx_attribute . (property_identifier) @key))
(jsx_attribute . (property_identifier) @assigned (jsx_expression (_) @value))
