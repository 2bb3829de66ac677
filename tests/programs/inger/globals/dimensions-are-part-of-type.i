// The declarations of one array must agree in its sizes, in whatever base they are written.
module m;
extern int row[16], grid[2][3];
int /*def row*/row[0x10];
int grid[3][2]; // error: conflicting-declaration
// holds: detail(@row, "int[16]")
