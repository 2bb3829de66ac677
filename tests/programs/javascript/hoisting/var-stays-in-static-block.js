// A static block keeps its `var`s, as a function does.
class Table { static { { var /*def local*/rows; } /*use local*/rows; } }
rows; // error: not-defined
