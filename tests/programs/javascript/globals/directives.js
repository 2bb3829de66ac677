// Only a comment is a directive.
/* globals one, two : writable, three: off -- four */
/* eslint-env jquery */
// holds: global("fetch", "browser")
// never: global("fetch", "node")
one; two; $; fetch;
three; // error: not-defined
four; // error: not-defined
"/* global five */"; five; // error: not-defined
Mongo; // error: not-defined
