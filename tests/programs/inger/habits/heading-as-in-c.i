// A heading as C writes it is told as Inger writes it, and the function is declared all the same.
module m;
int /*def add*/add(int a, char *b) { return (a); } // error: heading-as-in-c
void /*def run*/run() { /*use add*/add(1, 2); } // error: heading-as-in-c
// holds: habit(@add, "heading", "add: int a; char *b -> int")
// holds: habit(@run, "heading", "run: void -> void")
