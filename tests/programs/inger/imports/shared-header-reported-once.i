// A mistake in a header is reported once, however many modules import it.
// file: main.i
module main;
#import "broken.ih"
// file: other.i
module other;
#import "broken.ih"
// file: broken.ih
int broken = absent; // error: undeclared-name
