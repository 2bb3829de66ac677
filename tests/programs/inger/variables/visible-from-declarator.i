// A variable is visible from its declarator on, so its own initialiser and the next declarator see it.
module m;
int n;
f : void -> void {
    int /*def inner*/n = /*use inner*/n, /*def next*/m = /*use inner*/n;
    { { /*use inner*/n = /*use next*/m; } }
}
