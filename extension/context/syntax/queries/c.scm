; C++ uses these too.
(struct_specifier name: (_) @name body: (_)) @type
(union_specifier name: (_) @name body: (_)) @type
(enum_specifier name: (_) @name body: (_)) @enum
(type_definition declarator: [
  (type_identifier) @name
  (pointer_declarator declarator: (type_identifier) @name)
  (function_declarator declarator: (_ (_ declarator: (type_identifier) @name)))]) @type
(function_definition declarator: [
  (function_declarator declarator: (identifier) @name)
  (_ (function_declarator declarator: (identifier) @name))
  (_ (_ (function_declarator declarator: (identifier) @name)))]) @function
(declaration declarator: [
  (function_declarator declarator: (identifier) @name)
  (_ (function_declarator declarator: (identifier) @name))]) @function
(preproc_function_def name: (_) @name) @function
(preproc_def name: (_) @name value: (_)) @value
(enumerator name: (_) @name) @value
(field_declaration declarator: [(field_identifier) @name (_ declarator: (field_identifier) @name)]) @value
(translation_unit (declaration declarator: [(identifier) @name (init_declarator declarator: (identifier) @name)]) @value)

(preproc_include path: (_) @module) @import

; References
(call_expression function: [(identifier) @reference (field_expression field: (_) @reference)])
(type_identifier) @reference
