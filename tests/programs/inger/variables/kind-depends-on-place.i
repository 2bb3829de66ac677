// A variable is a global, a parameter or a local by where it is declared, and is only one of them.
module m;
int /*def global*/total;
add : int /*def parameter*/n -> void {
    int /*def local*/sum;
}
// holds: decl_kind(@global, "global")
// holds: decl_kind(@parameter, "parameter")
// holds: decl_kind(@local, "local")
// never: decl_kind(@global, "local")
// never: decl_kind(@parameter, "local")
