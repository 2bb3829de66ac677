// The `start` function, an `extern` and the parameters of a prototype need no use.
// options: --warn unused
module m;
extern print : int value -> void;
int spare; // warning: unused
start main : void -> void { }
