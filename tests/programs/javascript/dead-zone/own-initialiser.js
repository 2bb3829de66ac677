// A variable has no value until its initialiser is complete.
let count = count + 1; // error: dead-zone
