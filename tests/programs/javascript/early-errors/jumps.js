// `break` and `continue` stay within their function.
for (;;) { if (1) break; switch (1) { case 1: continue; } }
switch (1) { case 1: break; }
label: { break label; }
switch (1) { case 1: continue; } // error: early-error
break; // error: early-error
for (;;) (() => { break; }); // error: early-error
for (;;) (class { static { continue; } }); // error: early-error
