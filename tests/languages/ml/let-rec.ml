(* `let rec` is visible in all its bindings, and not before them. *)
let (*def old*)odd = 0
let before = (*use old*)odd
let rec (*def even*)even n = (*use odd*)odd n and (*def odd*)odd n = (*use even*)even n
(* never: shadows(@even, @even) *)
