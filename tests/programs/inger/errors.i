module errors;
int count;
int count; // error: duplicate-declaration
count : void -> void { } // error: duplicate-declaration
extern float ratio;
int ratio; // error: conflicting-declaration
extern int size = 1; // warning: extern-with-definition
orphan : int a, a -> void; // warning: undefined-prototype // error: duplicate-declaration
start first : int a -> void { // warning: start-signature
    int a; // error: duplicate-declaration
    absent = 1; // error: undeclared-name
    vanish(); // error: undeclared-function
    { soon = 1; } // error: use-before-declaration
    int soon;
    last = 1; // error: use-before-declaration
    a(); // error: not-a-function
    first = 1; // error: assignment-to-function
    first(1, 2); // error: argument-count
    label here;
    switch (a) { case 16 { } case 0x10 { } default { } } // error: duplicate-case
    goto_considered_harmful there; // error: undeclared-label
}
start second : void -> void { // error: duplicate-start
    label here; // error: duplicate-label
    label there;
}
int last;
