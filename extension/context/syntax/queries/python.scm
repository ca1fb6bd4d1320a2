(class_definition name: (_) @name) @type
(function_definition name: (_) @name) @function
(module (expression_statement (assignment left: (identifier) @name) @value))
(class_definition body: (block (expression_statement (assignment left: (identifier) @name) @value)))

(import_statement name: (dotted_name) @module @namespace) @import
(import_statement name: (aliased_import name: (_) @module alias: (_) @namespace)) @import
(import_from_statement module_name: (_) @module name: (dotted_name) @name) @import
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @name alias: (_) @alias)) @import
(import_from_statement module_name: (_) @module (wildcard_import)) @import

(module (class_definition name: (_) @export))
(module (function_definition name: (_) @export))
(module (decorated_definition definition: (_ name: (_) @export)))
(module (expression_statement (assignment left: (identifier) @export)))
(module (import_statement name: (dotted_name . (identifier) @export)))
(module (import_from_statement name: (dotted_name) @export))
(module (_ name: (aliased_import alias: (_) @export)))
(global_statement (identifier) @export)

; Other ways to bind a name in a module.
(wildcard_import) @opaque
(module [(try_statement) (for_statement) (while_statement) (with_statement) (match_statement) (type_alias_statement)] @opaque)
((module (if_statement condition: (_) @opaque)) (#not-match? @opaque "^__name__ =="))
(module (expression_statement (assignment left: [(pattern_list) (tuple_pattern) (list_pattern) (subscript)] @opaque)))
(module (expression_statement (assignment right: (assignment) @opaque)))
(module (expression_statement (call) @opaque))
((module (function_definition name: (_) @opaque)) (#eq? @opaque "__getattr__"))
((call function: (identifier) @opaque) (#any-of? @opaque "globals" "exec"))

; References
(call function: [(identifier) @reference (attribute attribute: (_) @reference)])
(type (identifier) @reference)
(class_definition superclasses: (_ (identifier) @reference))
