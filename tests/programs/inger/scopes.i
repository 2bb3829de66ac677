// Functions are visible throughout the module. Variables must be declared first.
module scopes;
int /*def global*/n;
/* a comment /* within a comment */ // and more */
twice : int value -> int;
start main : void -> void {
    /*use global*/n = /*use body*/twice(/*use later*/later());
    {
        /*use global*/n = 1;
        { /*use global*/n = 2; }
        int /*def inner*/n = /*use inner*/n, /*def next*/m = /*use inner*/n;
        { { /*use inner*/n = /*use next*/m; } }
        { /*use inner*/n = 3; int n; }
    }
    label /*def again*/n;
    if (n > 0) { goto_considered_harmful /*use again*/n; } else { goto_considered_harmful /*use done*/done; } // warning: label-used-before-declaration
    while (true) do { label /*def done*/done; }
}
/*def body*/twice : int /*def value*/value -> int { int /*def shadow*/twice = /*use value*/value; return (/*use shadow*/twice * 2); }
/*def later*/later : void -> int { return (0x1F); }
