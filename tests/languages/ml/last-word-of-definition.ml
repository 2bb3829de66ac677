(* The last word of a definition does not see the name being defined. *)
let (*def outer*)x = 1
let f y = let (*def inner*)x = (*use outer*)(*rejected inner:reject-later*)x in 0
