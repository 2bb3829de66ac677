// Nothing but the syntax error is reported on a damaged line.
module m;
f : void -> void {
    int n;
    int n; n = * ; // error: syntax
}
