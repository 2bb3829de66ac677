// Messages call a module by the name in its `module` line, and a directive by the file that it names.
// file: main.i
module shapes;
#import "limits.ih"
// holds: shown_name(_, "shapes")
// holds: shown_name(_, "limits.ih")
// holds: shown_as(_, "directive")
// file: limits.ih
extern int limit;
