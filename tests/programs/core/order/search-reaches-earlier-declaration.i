// An explanation tells of the order of both the declaration that is passed and the one that is found.
module m;
int /*def global*/n;
f : void -> void {
    /*use global*//*steps variables-in-order climb-to-earlier variables-in-order declared-above-scope*/n = 1;
    int n;
}
