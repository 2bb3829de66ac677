(* A name is used before its declaration, or inside it. *)
let a = b (* error: used-too-early *)
let b = 1
let c = c (* error: used-in-declaration *)
