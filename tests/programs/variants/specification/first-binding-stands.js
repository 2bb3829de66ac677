// The first of a scope's bindings of a name stands for them all.
// options: --rules specification
var /*def first*/a;
var a;
/*use first*/a;
