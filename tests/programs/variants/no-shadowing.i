// options: --rules no-shadowing
module strict;
int size;
measure : int size -> void { // error: shadowing
    { int later; }
    int later;
}
