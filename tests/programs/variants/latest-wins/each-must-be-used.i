// A declaration that replaces another is a symbol of its own, which can be unused.
// options: --rules latest-wins --warn unused
module m;
start main : void -> void {
    int n;
    n = 1;
    int /*def second*/n; // warning: unused
}
// never: joins(@second, _)
