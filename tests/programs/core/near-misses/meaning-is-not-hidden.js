// What a use means is no near miss, even if another binding of it is hidden.
try {} catch (/*def parameter*/f) {
  { function /*def function*/f() {} /*use function*//*rejected parameter:reject-hidden*/f; }
}
