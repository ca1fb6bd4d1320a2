(function_definition_statement name: [
  (identifier) @name
  (variable table: (_) @owner field: (_) @name)
  (variable table: (_) @owner method: (_) @name)]) @function
(local_function_definition_statement name: (_) @name) @function
(variable_assignment
  (variable_list . (variable [name: (_) @name field: (_) @name]))
  (expression_list . (function_definition))) @function
(chunk (variable_assignment (variable_list (variable [name: (_) @name field: (_) @name]))) @value)
(chunk (local_variable_declaration (variable_list (variable name: (_) @name)) (expression_list . (table))) @type)

((local_variable_declaration
  (variable_list . (variable name: (_) @namespace))
  (expression_list . (call
    function: (variable name: (_) @callee)
    arguments: (argument_list [(string) @module (expression_list (string) @module)])))) @import
  (#eq? @callee "require"))

; References
(call function: (variable [name: (_) @reference field: (_) @reference method: (_) @reference]))
