// A name that is visible from the start of its scope can be replaced too.
// options: --rules latest-wins
module m;
f : int n, /*def second*/n -> void {
    /*use second*/n = 0;
}
