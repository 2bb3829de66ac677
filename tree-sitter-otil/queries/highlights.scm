(routine name: (identifier) @function)
(_ callee: (identifier) @function)
(type_declaration name: (identifier) @type)
(_ type: (identifier) @type)
(enumeration name: (identifier) @constant)
(constant name: (identifier) @constant)
(parameter_group name: (identifier) @variable.parameter)
(field_access name: (identifier) @property)
(qualified_name unit: (identifier) @module)
(uses name: (identifier) @module)
(unit name: (identifier) @module)

(number) @number
[(string) (character)] @string
(comment) @comment

[
  "PROGRAM" "LIBRARY" "MODULE" "VERSION" "USES" "INTERFACE" "IMPLEMENTATION" "BEGIN" "END" "CONST" "TYPE" "LIST" "OF"
  "IF" "THEN" "VAR" "FUNCTION" "PROCEDURE" "FORWARD" "RECORD" "ELSE" "WHILE" "DO" "RETURN" "AND" "OR" "NOT" "DIV" "MOD"
] @keyword
