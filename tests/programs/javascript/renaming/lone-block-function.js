// A block function that shares its name with nothing is tied to no declaration in a rename, not even itself.
{ function /*def block*/step() {} }
// never: named_as(@block, _)
