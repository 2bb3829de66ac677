(* A name that the language's rules leave outside every scope is not lost in silence. *)
(* options: --without program-scope *)
let a = 1 (* error: no-scope *)
let b = 2
