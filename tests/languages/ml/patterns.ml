(* Every name in a pattern is declared, in the function or the case that has the pattern. *)
let f ((*def a*)a, (*def b*)b :: _) = match (*use a*)a with (*def head*)b :: _ -> (*use head*)b | _ -> (*use b*)b
let g = fun (*def c*)c -> (*use c*)c
let h = c (* error: missing-declaration *)
