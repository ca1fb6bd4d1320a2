; What JavaScript and TypeScript share.
(class_declaration name: (_) @name) @type
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(method_definition name: (_) @name) @function
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)]) @function
(program (_ (variable_declarator name: (identifier) @name) @value))
(export_statement (_ (variable_declarator name: (identifier) @name) @value))
(assignment_expression
  left: (member_expression property: (_) @name)
  right: [(arrow_function) (function_expression)]) @function

(import_statement (import_clause (identifier) @name) source: (_) @module) @import
(import_statement (import_clause (namespace_import (identifier) @namespace)) source: (_) @module) @import
(import_statement
  (import_clause (named_imports (import_specifier name: (_) @name alias: (_)? @alias)))
  source: (_) @module) @import
((variable_declarator
  name: [(identifier) @namespace (object_pattern (shorthand_property_identifier_pattern) @name)]
  value: (call_expression function: (identifier) @callee arguments: (arguments (string) @module))) @import
  (#eq? @callee "require"))

(export_statement declaration: (_ name: (_) @export))
(export_statement declaration: (_ (variable_declarator name: (identifier) @export)))
(export_statement "default" @export)
(export_specifier name: (_) @export !alias)
(export_specifier alias: (_) @export)
(namespace_export (identifier) @export)
(export_statement "*" @opaque)
(export_statement declaration: (_ (variable_declarator name: [(object_pattern) (array_pattern)] @opaque)))

; References
(call_expression function: [(identifier) @reference (member_expression property: (_) @reference)])
(new_expression constructor: (identifier) @reference)
