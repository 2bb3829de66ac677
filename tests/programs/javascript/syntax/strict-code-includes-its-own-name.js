// The name of a class, or of a function that says "use strict", is strict code too.
{ class eval {} } // error: restricted-name
(class arguments {}); // error: restricted-name
function arguments() { "use strict"; } // error: restricted-name
function sloppy() { function eval() {} }
