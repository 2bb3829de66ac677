// A name that is not yet visible cannot be hidden.
// options: --rules no-shadowing
module m;
f : void -> void {
    { int later; }
    int later;
}
