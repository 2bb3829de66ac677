// A prototype is not said to lack a body if a damaged line may hold that body.
module m;
run : void -> void;
int between;
run void -> void { } // error: syntax
