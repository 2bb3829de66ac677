// A declaration is not unused if a damaged line may use it.
// options: --warn unused
module m;
int size;
start main : void -> void {
    int int size; // error: syntax
}
