// A constant fixes the variable, and not the object that it holds.
const counter = { field: 0 };
counter.field++;
