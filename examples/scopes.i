module scopes;

int n = 1;

twice : int n -> int {
    return (n + n);
}

start main : void -> void {
    int n = twice(3);
    {
        n = n + 1;
        int n = 0;
        n = twice(n);
    }
}
