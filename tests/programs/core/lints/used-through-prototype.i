// A prototype is used when a call means its definition.
// options: --warn unused
module m;
run : void -> void;
start main : void -> void { run(); }
run : void -> void { }
