(class_definition name: (_) @name) @type
(trait_definition name: (_) @name) @type
(object_definition name: (_) @name) @type
(type_definition name: (_) @name) @type
(function_definition name: (_) @name) @function
(function_declaration name: (_) @name) @function
(val_declaration name: (_) @name) @value
(template_body (val_definition pattern: (identifier) @name) @value)
(template_body (var_definition pattern: (identifier) @name) @value)

(import_declaration path: (_) @module .) @import
(import_declaration
  path: (_) @module
  (import_selectors [(identifier) @name (renamed_identifier name: (_) @name alias: (_) @alias)])) @import

; References
(call_expression function: [(identifier) @reference (field_expression field: (_) @reference)])
(type_identifier) @reference
