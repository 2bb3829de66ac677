// Only the latest declaration above a point is in view there.
// options: --rules latest-wins
module m;
int /*def global*/n;
f : void -> void {
    /*visible global*/
    int /*def first*/n;
    /*visible first*/
    int /*def second*/n;
    /*visible second*/
}
