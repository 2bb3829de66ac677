(* `let` is visible only after all its bindings. *)
let (*def outer*)x = 1
let y = let (*def inner*)x = (*use outer*)x and z = (*use outer*)x in (*use inner*)x
let loop n = loop n (* error: use-before-declaration *)
