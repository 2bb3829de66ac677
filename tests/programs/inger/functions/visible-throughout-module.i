// A function is visible in the whole module, above its definition too.
module m;
start main : void -> void { /*use later*/later(); }
/*def later*/later : void -> int { return (0x1F); }
