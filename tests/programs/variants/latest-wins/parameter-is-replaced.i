// A name that is visible from the start of its scope can be replaced too.
// options: --rules latest-wins
module m;
f : int /*def first*/n, /*def second*/n -> void {
    /*use second*/n = 0;
    { /*use second*/n = 1; }
    /*visible second*/
}
// never: finds(_, _, "n", @first)
