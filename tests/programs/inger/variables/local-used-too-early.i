// A local cannot be used above its declaration, even from an inner block.
module m;
f : void -> void {
    { soon = 1; } // error: use-before-declaration
    int soon;
}
