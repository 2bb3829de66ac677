// A name that the language declares is implicit, and only one that the text declares is resolved.
function count(first) {
  return /*status implicit*//*mark implied*/arguments.length + /*status resolved*/first;
}
// never: binding_status(@implied, "resolved")
