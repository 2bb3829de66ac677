// In strict code the functions of one block may not repeat each other.
"use strict";
{ function step() {} function step() {} } // error: redeclaration
