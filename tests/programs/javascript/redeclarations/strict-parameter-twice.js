// A strict function may not repeat a parameter.
function measure(size, size) { "use strict"; } // error: redeclaration
