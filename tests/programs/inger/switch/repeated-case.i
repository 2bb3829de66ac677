// The cases of a `switch` must differ in value, however they are written.
module m;
f : int a -> void {
    switch (a) {
        case 16 { }
        case 0x10 { } // error: duplicate-case
        default { }
    }
}
