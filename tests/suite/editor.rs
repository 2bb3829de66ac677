//! The language server, through its protocol.

use std::collections::HashMap;
use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value as Json, json};

use crate::support::{CACHE, Folder, RESOLVE};

pub struct Editor {
    pub folder: Folder,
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
    pub fn start(options: &[&str]) -> Self {
        let mut server = Command::new(RESOLVE)
            .arg("lsp")
            .args(options)
            .env("RESOLVE_CACHE_DIR", CACHE)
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

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}/{name}", self.folder.path().display())
    }

    pub fn notify(&mut self, method: &str, parameters: Json) {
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

    pub fn open(&mut self, name: &str, text: &str) -> &mut Self {
        self.texts.insert(self.uri(name), text.into());
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": self.uri(name), "version": 1, "text": text } }),
        );
        self
    }

    /// The server publishes what is due before it answers any request.
    pub fn messages(&mut self, name: &str) -> Vec<String> {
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
    pub fn renamed(&mut self, name: &str, marker: &str, new: &str) -> Result<Vec<String>, String> {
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
    editor.open("index.js", "export { fresh as renamed } from './util.js';");
    for name in ["fresh", "renamed"] {
        assert_eq!(editor.ask("definition", "index.js", name, json!({})).unwrap(), definition);
    }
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
fn a_rule_that_sees_the_project_has_all_of_its_files() {
    let mut editor = Editor::start(&["--rules", "unused-exports"]);
    editor.folder.write("main.js", "import { used } from './util.js';");
    let messages = editor.open("util.js", "export const used = 1, idle = 2;").messages("util.js");
    assert_eq!(messages, ["no file takes the export `idle`"]);
}
