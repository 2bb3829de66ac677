// An arrow function may never repeat a parameter.
(size, size) => {}; // error: redeclaration
