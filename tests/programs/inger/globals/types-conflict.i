// The declarations of one global must agree in type.
module m;
extern float ratio;
int ratio; // error: conflicting-declaration
