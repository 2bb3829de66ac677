// A parameter can be unused only in a function that has a body.
// options: --warn unused
module m;
extern put : int value -> void;
skip : int value -> void { } // warning: unused
start main : void -> void {
    put(1);
    skip(1);
}
