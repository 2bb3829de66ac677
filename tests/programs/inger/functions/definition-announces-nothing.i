// A function with no prototype is found at once, with no step from an announcement to a definition.
module m;
/*def f*/f : void -> void { /*use f*//*steps climb nearest*/f(); }
