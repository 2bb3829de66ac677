// A function in a value counts as a use only if other code may get hold of it.
// options: --warn unused
let passed; passed = alert(() => passed);
let tagged; tagged = (() => tagged)``;
let kept; kept = window.a = [() => kept];
let plain; plain = () => plain; // warning: lint-unused
let called; called = (() => called)(); // warning: lint-unused
let made; made = new function () { made; }; // warning: lint-unused
let dropped; dropped = alert((() => dropped, 1)); // warning: lint-unused
let returned; returned = function () { return () => returned; };
let listed; listed = [() => listed]; // warning: lint-unused
