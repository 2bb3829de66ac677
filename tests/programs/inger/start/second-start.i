// A module has at most one `start` function.
module m;
start first : void -> void { }
start second : void -> void { } // error: duplicate-start
