// An earlier announcement of what a use means is no near miss.
module m;
extern int size;
int copy = /*use definition*//*rejected none*/size;
int /*def definition*/size;
