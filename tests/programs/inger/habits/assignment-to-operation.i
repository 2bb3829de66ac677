// A missing `;` before `*p = …` reads as a product that is assigned to.
module m;
f : int n, *p -> void {
    n = 1
    *p = 2; // error: assignment-to-operation
}
