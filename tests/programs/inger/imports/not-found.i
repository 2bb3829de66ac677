// An import that fails gives one message, and the rest is still resolved.
module m;
int /*def own*/own;
#import "absent.ih" // error: import-not-found
f : void -> void { /*status failed-import*/fromAbsent(/*use own*/own, /*status failed-import*/alsoAbsent); }
