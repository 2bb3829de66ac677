// A constant cannot be assigned to.
const limit = 1;
limit = 2; // error: constant-assigned
