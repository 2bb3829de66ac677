// A search moves out past a declaration that is further down, and says so.
module m;
f : void -> void {
    /*use function*//*steps variables-in-order climb-past-later nearest*/g();
    int g;
}
/*def function*/g : void -> void { }
