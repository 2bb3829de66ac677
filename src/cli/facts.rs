pub struct Folder;
impl Folder {
    pub fn open(_: &std::path::Path, _: Option<&crate::languages::Language>) -> super::Outcome<Self> {
        Ok(Folder)
    }
    pub fn languages(&self) -> Vec<&'static str> {
        vec![]
    }
    pub fn load(self, _: &super::rulebook::Rulebook) -> super::Outcome<Vec<(&'static str, crate::facts::Facts)>> {
        Ok(vec![])
    }
}
