// `else` needs a block, and a `switch` its `default`. What is in them is checked all the same.
module m;
f : int n -> void {
    if (n > 0) { n = 1; } else if (n < 0) { absent = 2; } // error: no-else-if, missing-declaration
    switch (n) {
        case 1 { }
    } // error: no-default
}
