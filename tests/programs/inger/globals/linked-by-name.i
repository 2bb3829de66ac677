// The linker knows globals by their names, which only a rename can tell: it needs an `extern`, and is given a definition.
module m;
extern int /*def foreign*/foreign;
int /*def own*/own;
f : void -> void { int /*def local*/local; }
// holds: linkage(@foreign, "needs")
// never: linkage(@foreign, "defines")
// holds: linkage(@own, "defines")
// never: linkage(@local, _)
