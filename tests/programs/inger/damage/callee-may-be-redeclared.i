// A call is not checked against a declaration that a damaged line may have been meant to replace.
module m;
int run;
pair : int a, b -> void { }
run pair : : void; // error: syntax
f : void -> void {
    run();
    pair(1);
}
