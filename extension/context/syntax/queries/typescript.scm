(abstract_class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(type_alias_declaration name: (_) @name) @type
(internal_module name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
(enum_declaration
  name: (_) @owner
  body: (enum_body [(property_identifier) @name @value (enum_assignment name: (property_identifier) @name) @value]))
(function_signature name: (_) @name) @function
(method_signature name: (_) @name) @function
(abstract_method_signature name: (_) @name) @function
(public_field_definition name: (_) @name) @value
(interface_body (property_signature name: (_) @name) @value)
(type_alias_declaration value: (object_type (property_signature name: (_) @name) @value))

; An ambient file exports even what it does not mark.
(ambient_declaration) @opaque
(export_statement ["=" (import_alias)] @opaque)

; References
(type_identifier) @reference
(extends_clause value: (identifier) @reference)
