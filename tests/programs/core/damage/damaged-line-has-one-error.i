// Nothing but the syntax error is reported of a damaged statement, though the one beside it is checked.
module m;
f : void -> void {
    int n;
    int n; absent = * ; // error: duplicate-declaration, syntax
}
