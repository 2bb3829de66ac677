// A use inside a function or class is no use of it.
// options: --warn unused
function down(n) { return n && down(n - 1); } // warning: lint-unused
const arrow = () => arrow(); // warning: lint-unused
class Self { static make() { return new Self(); } } // warning: lint-unused
var again; // warning: lint-unused
var again = function () { again(); };
before(); function before() {}
function after() {} after();
