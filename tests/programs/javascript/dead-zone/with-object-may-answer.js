// A use under `with` may mean a property, and so need not reach the variable in its dead zone.
with ({ early: 1 }) /*status resolved uncertain*/early;
let early;
