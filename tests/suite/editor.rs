//! The language server, through its protocol.

use std::collections::HashMap;
use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use resolve::Resolver;
use serde_json::{Value as Json, json};

use crate::properties::shape;
use crate::random::{self, LANGUAGES};
use crate::support::{Folder, RESOLVE};

struct Editor {
    folder: Folder,
    server: Child,
    output: BufReader<ChildStdout>,
    texts: HashMap<String, String>,
    diagnostics: HashMap<String, Json>,
}

fn offset(text: &str, position: &Json) -> usize {
    let start: usize = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize).map(str::len).sum();
    let units: Vec<u16> = text[start..].encode_utf16().take(position["character"].as_u64().unwrap() as usize).collect();
    start + String::from_utf16(&units).unwrap().len()
}

impl Editor {
    fn start(options: &[&str]) -> Self {
        let mut server = Command::new(RESOLVE)
            .arg("lsp")
            .args(options)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor =
            Self { folder: Folder::new(), server, output, texts: HashMap::new(), diagnostics: HashMap::new() };
        editor.request("initialize", json!({ "capabilities": {}, "rootUri": editor.uri("") })).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}/{name}", self.folder.path().display())
    }

    fn notify(&mut self, method: &str, parameters: Json) {
        Message::from(Notification::new(method.into(), parameters)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn request(&mut self, method: &str, parameters: Json) -> Result<Json, String> {
        Message::from(Request::new(1.into(), method.into(), parameters))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        loop {
            match Message::read(&mut self.output).unwrap().unwrap() {
                Message::Notification(mut note) => {
                    _ = self
                        .diagnostics
                        .insert(note.params["uri"].as_str().unwrap().into(), note.params["diagnostics"].take())
                }
                Message::Response(response) => return response.response_result.map_err(|error| error.message),
                Message::Request(request) => panic!("the server asked for {}", request.method),
            }
        }
    }

    fn open(&mut self, name: &str, text: &str) -> &mut Self {
        self.texts.insert(self.uri(name), text.into());
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": self.uri(name), "version": 1, "text": text } }),
        );
        self
    }

    /// The server publishes what is due before it answers any request.
    fn messages(&mut self, name: &str) -> Vec<String> {
        self.request("unknown", Json::Null).unwrap_err();
        self.diagnostics[&self.uri(name)]
            .as_array()
            .unwrap()
            .iter()
            .map(|diagnostic| diagnostic["message"].as_str().unwrap().into())
            .collect()
    }

    /// A request at the start of `marker`: at the end of the buffer if it is there, and otherwise the first.
    fn ask(&mut self, method: &str, name: &str, marker: &str, mut parameters: Json) -> Result<Json, String> {
        let text = &self.texts[&self.uri(name)];
        let before = text.strip_suffix(marker).unwrap_or_else(|| &text[..text.find(marker).unwrap()]);
        parameters["position"] = json!({ "line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().encode_utf16().count() });
        parameters["textDocument"] = json!({ "uri": self.uri(name) });
        self.request(&format!("textDocument/{method}"), parameters)
    }

    /// The text of each file that a rename changes, in order of name.
    fn renamed(&mut self, name: &str, marker: &str, new: &str) -> Result<Vec<String>, String> {
        let answer = self.ask("rename", name, marker, json!({ "newName": new }))?;
        let apply = |(uri, edits): (&String, &Json)| {
            let old = self.texts.get(uri).cloned().unwrap_or_else(|| self.folder.read(uri.rsplit('/').next().unwrap()));
            edits.as_array().unwrap().iter().rev().fold(old.clone(), |mut text, edit| {
                text.replace_range(
                    offset(&old, &edit["range"]["start"])..offset(&old, &edit["range"]["end"]),
                    edit["newText"].as_str().unwrap(),
                );
                text
            })
        };
        Ok(answer["changes"].as_object().unwrap().iter().map(apply).collect())
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).unwrap();
    }
}

#[test]
fn diagnostics_follow_edits_and_unsaved_imports() {
    let mut editor = Editor::start(&[]);
    editor.folder.write("util.js", "export const old = 1;");
    assert_eq!(
        editor.open("main.js", "import { fresh } from './util.js';\n'😀', fresh(absent);").messages("main.js").len(),
        2
    );
    assert_eq!(
        editor.open("util.js", "/* 😀 */ export const fresh = 1;").messages("main.js"),
        ["cannot find `absent` in this scope"]
    );
    let definition = editor.ask("definition", "main.js", "fresh(", json!({})).unwrap();
    assert_eq!(
        (&definition["uri"], &definition["range"]["start"]["character"]),
        (&json!(editor.uri("util.js")), &json!(22))
    );
    assert_eq!(editor.ask("references", "util.js", "fresh", json!({})).unwrap().as_array().unwrap().len(), 3);
    let change = json!({ "range": { "start": { "line": 1, "character": 12 }, "end": { "line": 1, "character": 18 } }, "text": "fresh" });
    editor.notify(
        "textDocument/didChange",
        json!({ "textDocument": { "uri": editor.uri("main.js"), "version": 2 }, "contentChanges": [change] }),
    );
    assert_eq!(editor.messages("main.js"), [""; 0]);
}

#[test]
fn hover_outline_highlights_and_completion_work_on_half_typed_code() {
    let mut editor = Editor::start(&[]);
    editor.open("a.decaf", "class Main {\n int size;\n void other() { int hidden; }\n void main() {\n  int count;\n  count = size + 1;\n  count = co");
    let hover = editor.ask("hover", "a.decaf", "size +", json!({})).unwrap()["contents"]["value"].to_string();
    assert!(
        hover.contains("size: int") && hover.contains("the field declared at 2:6") && hover.contains("moves out"),
        "{hover}"
    );
    let labels = |list: &Json, field: &str| {
        list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap().to_string()).collect::<Vec<_>>()
    };
    assert_eq!(
        labels(&editor.ask("completion", "a.decaf", "count = co", json!({})).unwrap(), "label"),
        ["Main", "size", "other", "main", "count"]
    );
    assert_eq!(
        labels(&editor.ask("documentSymbol", "a.decaf", "", json!({})).unwrap()[0]["children"], "name"),
        ["size", "other", "main"]
    );
    assert_eq!(editor.ask("documentHighlight", "a.decaf", "size", json!({})).unwrap().as_array().unwrap().len(), 2);
}

#[test]
fn edited_rules_apply() {
    assert_eq!(
        Editor::start(&["--rules", "no-hoisting"]).open("a.js", "f(); function f() {}").messages("a.js"),
        ["`f` is used before its declaration"]
    );
}

#[test]
fn rename_keeps_properties_imports_exports_and_closing_tags() {
    let mut editor = Editor::start(&[]);
    editor.open("a.jsx", "import { View } from 'ui';\nexport const size = 1, other = { size };\nconst { depth } = <View>{size}</View>;\nexport { depth };");
    let lines = |texts: Vec<String>| texts[0].lines().map(str::to_string).collect::<Vec<_>>();
    let view = lines(editor.renamed("a.jsx", "View", "Panel").unwrap());
    assert_eq!(
        [&view[0], &view[2]],
        ["import { View as Panel } from 'ui';", "const { depth } = <Panel>{size}</Panel>;"]
    );
    assert_eq!(
        lines(editor.renamed("a.jsx", "size", "width").unwrap())[1..3],
        ["const width = 1, other = { size: width };", "export { width as size, other };"]
    );
    assert_eq!(
        lines(editor.renamed("a.jsx", "depth", "level").unwrap())[2..],
        ["const { depth: level } = <View>{size}</View>;", "export { level as depth };"]
    );
    assert!(editor.renamed("a.jsx", "View", "panel").unwrap_err().contains("would no longer be a use"));
}

#[test]
fn rename_refuses_a_capture_and_says_why() {
    let mut editor = Editor::start(&[]);
    editor.open("a.js", "let outer, spare;\nfunction f(inner) { return outer + inner + Math.PI; }");
    let refusal = editor.renamed("a.js", "inner", "outer").unwrap_err();
    assert!(refusal.ends_with("`outer` at 2:28 is the `let` variable declared at 1:5, and would be captured: it would be the parameter declared at 2:12"), "{refusal}");
    for (marker, new, reason) in [
        ("outer", "inner", "captured"),
        ("spare", "Math", "captured"),
        ("spare", "outer", "already declared"),
        ("spare", "class", "not a valid name"),
        ("Math", "M", "no source text"),
    ] {
        let refusal = editor.renamed("a.js", marker, new).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn rename_reaches_constructors_and_every_module_that_shares_a_header() {
    let mut editor = Editor::start(&[]);
    editor.folder.write("a.ih", "extern int size;").write("c.i", "module c;\n#import \"a.ih\"\nint size = 1;");
    let renamed =
        editor.open("b.i", "module b;\n#import \"a.ih\"\nint other = size;").renamed("b.i", "size", "width").unwrap();
    assert!(
        renamed.len() == 3 && renamed.iter().all(|text| text.contains("width") && !text.contains("size")),
        "{renamed:?}"
    );
    let renamed = editor
        .open("a.decaf", "class A { A() {} void main() { A a; a = new A(); } }")
        .renamed("a.decaf", "A()", "Box")
        .unwrap();
    assert_eq!(renamed, ["class Box { Box() {} void main() { Box a; a = new Box(); } }"]);
}

#[test]
fn a_rename_that_is_accepted_changes_no_binding() {
    let (mut accepted, mut refused) = (0, 0);
    for (language, extension) in LANGUAGES {
        let (mut editor, resolver, file) =
            (Editor::start(&["--lang", language]), Resolver::new(language).unwrap(), format!("a.{extension}"));
        for seed in random::seeds(25) {
            let text = random::program(language, seed);
            let before = resolver.analyse(&file, &text).unwrap();
            let bindings = before.bindings();
            let Some(binding) = fastrand::Rng::with_seed(seed)
                .choice(bindings.iter().filter(|binding| binding.declaration.is_some()).collect::<Vec<_>>())
            else {
                continue;
            };
            // A fresh name can be refused only where a duplicate would take the old one's place.
            let has_errors = before.diagnostics().iter().any(|diagnostic| diagnostic.code != "missing-declaration");
            for new in ["fresh", "a", "b"] {
                match editor.open(&file, &text).renamed(&file, &text[binding.place.byte as usize..], new) {
                    Ok(texts) => {
                        assert_eq!(
                            shape(&resolver.analyse(&file, &texts[0]).unwrap()),
                            shape(&before),
                            "{text}\n{}",
                            texts[0]
                        );
                        accepted += 1;
                    }
                    Err(refusal) => {
                        assert!(
                            refusal.starts_with("cannot rename") && (new != "fresh" || has_errors),
                            "{refusal}\n{text}"
                        );
                        refused += 1;
                    }
                }
            }
        }
    }
    assert!(accepted > 30 && refused > 30, "{accepted} accepted, {refused} refused");
}
