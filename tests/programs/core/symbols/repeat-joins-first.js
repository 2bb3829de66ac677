// A legal repeat is one symbol with the first, which only the symbol table shows.
var /*def first*/a;
var /*def second*/a;
// holds: joins(@second, @first)
// never: joins(@first, _)
