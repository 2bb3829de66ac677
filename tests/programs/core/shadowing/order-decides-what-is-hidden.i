// A block above a local hides the global, and one below it hides the local, as their warnings point out.
// options: --warn shadowing
module m;
int /*def global*/n;
f : void -> void {
    { int /*def above*/n; } // warning: shadowing
    int /*def local*/n; // warning: shadowing
    { int /*def below*/n; } // warning: shadowing
}
// holds: shadows(@above, @global)
// never: shadows(@above, @local)
// holds: shadows(@below, @local)
// never: shadows(@below, @global)
