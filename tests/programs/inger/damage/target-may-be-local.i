// An assignment to a function's name is not reported if a damaged line may declare a local of that name.
module m;
total : void -> void {
    number total; // error: syntax
    int other;
    total = 1;
}
