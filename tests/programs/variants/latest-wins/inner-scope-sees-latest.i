// An inner scope sees, and hides, the latest declaration above it.
// options: --rules latest-wins
module m;
int /*def global*/n;
f : void -> void {
    { /*use global*/n = 0; int /*def before*/n; }
    int /*def first*/n;
    { /*use first*/n = 1; int /*def between*/n; }
    int /*def second*/n;
    { /*use second*/n = 2; int /*def after*/n; }
}
// holds: shadows(@between, @first)
// holds: shadows(@after, @second)
// never: shadows(@before, @first)
// never: shadows(@between, @second)
// never: shadows(@after, @first)
