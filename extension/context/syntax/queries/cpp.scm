(class_specifier name: (_) @name body: (_)) @type
(alias_declaration name: (_) @name) @type
(field_declaration declarator: [
  (function_declarator declarator: (field_identifier) @name)
  (_ (function_declarator declarator: (field_identifier) @name))]) @function
(function_definition declarator: [
  (function_declarator declarator: [(field_identifier) @name (qualified_identifier scope: (_) @owner name: (identifier) @name)])
  (_ (function_declarator declarator: [(field_identifier) @name (qualified_identifier scope: (_) @owner name: (identifier) @name)]))]) @function

; References
(qualified_identifier name: (identifier) @reference)
(namespace_identifier) @reference
