(class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(trait_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @function
(enum_case name: (_) @name) @value
(const_declaration (const_element . (name) @name)) @value
(property_declaration (property_element name: (_ (name) @name))) @value

(namespace_use_clause (qualified_name) @module alias: (_)? @namespace) @import
(namespace_use_declaration (namespace_name) @module body: (_ (namespace_use_clause . (name) @name))) @import
(require_expression [(string) @module (binary_expression right: (string) @module)]) @import
(require_once_expression [(string) @module (binary_expression right: (string) @module)]) @import
(include_expression [(string) @module (binary_expression right: (string) @module)]) @import
(include_once_expression [(string) @module (binary_expression right: (string) @module)]) @import

; References
(function_call_expression function: (name) @reference)
(member_call_expression name: (name) @reference)
(scoped_call_expression (name) @reference)
(object_creation_expression (name) @reference)
(named_type (name) @reference)
